#include "isa/types/dtype.h"

#include "isa/base/diagnostic.h"
#include "isa/base/strings.h"

namespace aivsim {

void refuse_unknown_dtype(DType type) {
  throw InputError({}, "unknown data type number {}", static_cast<unsigned>(type));
}

std::optional<DType> find_dtype(std::string_view name) {
  static constexpr std::array<std::pair<std::string_view, DType>, 4> kSynonyms{{
      {"bool", DType::kBool},
      {"f8E4M3", DType::kF8E4M3},
      {"f8E8M0FNU", DType::kF8E8M0},
      {"f4E2M1FN", DType::kF4E2M1},
  }};
  for (const DTypeInfo& info : kDTypes) {
    const bool spelled_signed = is_signed(info.type) && name.starts_with('s') && name.substr(1) == info.name;
    if (name == info.name || name == info.pypto || spelled_signed) return info.type;
  }
  for (const auto& [synonym, type] : kSynonyms) {
    if (name == synonym) return type;
  }
  return std::nullopt;
}

DType dtype_named(std::string_view name) {
  if (const auto type = find_dtype(name)) return *type;
  throw InputError({}, "unknown data type '{}'; the types are {}", printable(name), to_string(~DTypeSet{0}));
}

std::vector<DType> members(DTypeSet set) {
  std::vector<DType> types;
  for (const DTypeInfo& info : kDTypes) {
    if (contains(set, info.type)) types.push_back(info.type);
  }
  return types;
}

std::string to_string(DTypeSet set) {
  std::vector<std::string> names;
  for (const DType type : members(set)) names.emplace_back(name_of(type));
  return join(names);
}

}  // namespace aivsim
