#include "ascendc/print.h"

#include <cstdlib>
#include <string_view>
#include <vector>

#include "runtime/builtins/misuse.h"

namespace aivsim::ascendc {
namespace {

struct Output {
  bool in_mid_line;
};

std::string text_of(uint64_t bits, DType type) {
  return formatted(is_float(type) ? "%f" : is_signed(type) ? "%d" : "%u", {Printable(bits, type)});
}

std::string type_name(DType type) {
  if (type == DType::kBF16) return "bfloat16";
  if (is_float(type) && bits_of(type) == 8) return std::string(name_of(type));
  return fmt::format("{}{}", is_float(type) ? "float" : is_signed(type) ? "int" : "uint", bits_of(type));
}

/// In brackets by `shape`, with a dash for each value that is missing.
std::string nested(const std::vector<std::string>& values, const AscendC::ShapeInfo& shape, int axis,
                   size_t& next) {
  if (axis == shape.shapeDim) return next < values.size() ? values[next++] : "-";
  std::string text;
  const char* separator = axis + 1 == shape.shapeDim ? "," : ",\n";
  for (uint32_t i = 0; i < shape.shape[axis]; ++i)
    text += (i == 0 ? "" : separator) + nested(values, shape, axis + 1, next);
  return '[' + text + ']';
}

}  // namespace

int print(const char* format, std::initializer_list<Printable> arguments) {
  const std::string text = formatted(format, arguments);
  if (native::in_kernel() && !native::in_thread() && !text.empty()) {
    const bool in_mid_line = std::exchange(native::block_local<Output>().in_mid_line, text.back() != '\n');
    if (!in_mid_line && !native::in_vector_function())
      fmt::print("[AIV Block {}/{}] ", native::block().index, native::block().count);
  }
  return static_cast<int>(std::fwrite(text.data(), 1, text.size(), stdout));
}

void print_dump(const Dump& dump) {
  const uint64_t element = bytes_of(dump.type);
  const uint64_t bytes = dump.count * element;
  const uint64_t ub_offset = native::address_of(dump.data) - native::address_of(native::block().ub);
  const bool in_register = dump.place == Dumped::kRegister;
  const bool in_ub = dump.place == Dumped::kUb || (dump.place == Dumped::kUbOrGm && ub_offset <= UINT32_MAX);
  const uint64_t ub_bytes = native::block().usable_ub_bytes;
  if (in_register ? bytes > AscendC::VECTOR_REG_WIDTH
                  : in_ub && (ub_offset > ub_bytes || bytes > ub_bytes - ub_offset)) {
    refuse(kinds::kOutOfBounds, "a dump of {} elements runs past the end of {}", dump.count,
           in_ub ? "UB" : "the register");
  }
  std::vector<std::string> values;
  for (uint64_t at = 0; at < bytes; at += element) {
    uint64_t bits = 0;
    if (in_register || in_ub) {
      std::memcpy(&bits, static_cast<const uint8_t*>(dump.data) + at, element);
    } else {
      // Only an instruction can tell whether the address is in an allocation.
      bits = load_element({dump.data, static_cast<int64_t>(at), static_cast<uint8_t>(element), false});
    }
    values.push_back(text_of(bits, dump.type));
  }
  std::string text;
  if (dump.shape != nullptr) {
    size_t next = 0;
    text = nested(values, *dump.shape, 0, next);
  } else {
    for (const std::string& value : values) text += (text.empty() ? "" : ", ") + value;
    text = '[' + text + ']';
  }
  fmt::print("DumpTensor: desc={}, addr={:#x}, data_type={}, position={}, dump_size={}\n{}\n", dump.label,
             in_register ? 0
             : in_ub     ? ub_offset
                         : native::address_of(dump.data),
             type_name(dump.type),
             in_register ? "REG"
             : in_ub     ? "UB"
                         : "GM",
             dump.count, text);
}

}  // namespace aivsim::ascendc
