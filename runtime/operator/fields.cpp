#include "runtime/operator/fields.h"

#include <dlfcn.h>
#include <dwarf.h>
#include <elfutils/libdw.h>

#include "isa/numerics/convert.h"
#include "isa/types/registers.h"
#include "sim/io/files.h"

namespace aivsim::op {
namespace {

using Fields = nlohmann::ordered_json;
using ByteSpan = std::span<const uint8_t>;

/// Without typedefs and qualifiers.
Dwarf_Die type_of(Dwarf_Die die) {
  Dwarf_Attribute attribute;
  Dwarf_Die type{};
  if (dwarf_formref_die(dwarf_attr_integrate(&die, DW_AT_type, &attribute), &type) != nullptr)
    dwarf_peel_type(&type, &type);
  return type;
}

Dwarf_Word number_of(Dwarf_Die die, unsigned name) {
  Dwarf_Attribute attribute;
  Dwarf_Word number = 0;
  dwarf_formudata(dwarf_attr(&die, name, &attribute), &number);
  return number;
}

std::vector<Dwarf_Die> children_of(Dwarf_Die die) {
  std::vector<Dwarf_Die> all;
  for (int ended = dwarf_child(&die, &die); ended == 0; ended = dwarf_siblingof(&die, &die))
    all.push_back(die);
  return all;
}

size_t size_of(Dwarf_Die type) {
  Dwarf_Word size = 0;
  dwarf_aggregate_size(&type, &size);
  return size;
}

Fields value_of(Dwarf_Die type, ByteSpan bytes);

Fields members_of(Dwarf_Die type, ByteSpan bytes) {
  Fields members = Fields::object();
  for (Dwarf_Die member : children_of(type)) {
    const bool is_base = dwarf_tag(&member) == DW_TAG_inheritance;
    const size_t offset = number_of(member, DW_AT_data_member_location);
    if ((!is_base && dwarf_tag(&member) != DW_TAG_member) || dwarf_hasattr(&member, DW_AT_declaration) != 0 ||
        dwarf_hasattr(&member, DW_AT_bit_size) != 0 || offset >= bytes.size())
      continue;
    const Fields value = value_of(type_of(member), bytes.subspan(offset));
    std::string name = is_base || dwarf_diename(&member) == nullptr ? "" : dwarf_diename(&member);
    // As TILING_DATA_FIELD_DEF names them.
    if (name.ends_with('_')) name.pop_back();
    if (name.empty() && value.is_object()) members.update(value);
    if (!name.empty() && !value.is_null()) members[name] = value;
  }
  return members;
}

/// Null for what is no number, or is cut off.
Fields value_of(Dwarf_Die type, ByteSpan bytes) {
  const size_t size = size_of(type);
  switch (dwarf_tag(&type)) {
    case DW_TAG_structure_type:
    case DW_TAG_class_type:
    case DW_TAG_union_type: return members_of(type, bytes);
    case DW_TAG_array_type: {
      const Dwarf_Die element = type_of(type);
      const size_t each = std::max<size_t>(size_of(element), 1);
      Fields elements = Fields::array();
      for (size_t at = 0; at + each <= std::min(size, bytes.size()); at += each)
        elements.push_back(value_of(element, bytes.subspan(at)));
      return elements;
    }
    case DW_TAG_base_type:
    case DW_TAG_enumeration_type: break;
    default: return nullptr;
  }
  if (size > bytes.size() || size == 0 || size > sizeof(uint64_t)) return nullptr;
  const uint64_t bits = load_bits(bytes.data(), size);
  const auto unused = static_cast<unsigned>(64 - 8 * size);
  switch (number_of(type, DW_AT_encoding)) {
    case DW_ATE_float: return to_double(bits, size == 4 ? DType::kF32 : DType::kF64);
    case DW_ATE_boolean: return bits != 0;
    case DW_ATE_signed:
    case DW_ATE_signed_char: return static_cast<int64_t>(bits << unused) >> unused;
    default: return bits;
  }
}

struct Search {
  Dwarf_Addr address;
  std::optional<Dwarf_Die> found{};
};

int try_function(Dwarf_Die* function, void* state) {
  Search& search = *static_cast<Search*>(state);
  if (dwarf_haspc(function, search.address) == 1) search.found = *function;
  return search.found ? DWARF_CB_ABORT : DWARF_CB_OK;
}

}  // namespace

Fields fields_of(void (*marker)(), ByteSpan bytes) {
  Dl_info image{};
  dladdr(reinterpret_cast<void*>(marker), &image);
  Search search{reinterpret_cast<uintptr_t>(marker) - reinterpret_cast<uintptr_t>(image.dli_fbase)};
  const File program(std::fopen("/proc/self/exe", "rbe"));
  const std::unique_ptr<Dwarf, decltype(&dwarf_end)> dwarf(
      program ? dwarf_begin(fileno(program.get()), DWARF_C_READ) : nullptr, dwarf_end);
  Dwarf_CU* unit = nullptr;
  Dwarf_Die top;
  while (!search.found && dwarf_get_units(dwarf.get(), unit, &unit, nullptr, nullptr, &top, nullptr) == 0) {
    if (dwarf_haspc(&top, search.address) == 1) dwarf_getfuncs(&top, try_function, &search, 0);
  }
  for (Dwarf_Die child : search.found ? children_of(*search.found) : std::vector<Dwarf_Die>()) {
    if (dwarf_tag(&child) == DW_TAG_formal_parameter) return members_of(type_of(type_of(child)), bytes);
  }
  return Fields::object();
}

}  // namespace aivsim::op
