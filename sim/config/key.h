// How a field of Config declares the key that sets it.
#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

namespace aivsim {

inline constexpr double kMaxCycles = 1e6;
inline constexpr double kMaxPipelineCycles = 1000;

struct Key {
  using Field = std::variant<uint32_t*, double*, bool*, std::string*, std::vector<std::string>*>;

  std::string name;
  Field field;
  double least = 0;
  double most = 0;
  std::string_view meaning;
};

/// Does nothing, except while fixed_keys() makes a Config to learn its keys.
void declare_key(Key::Field field, std::string_view name, std::string_view meaning, double least,
                 double most);

/// The initialiser of a field, which starts as zero. Only numbers have a range.
template <class T>
T config_key(T* field, std::string_view name, std::string_view meaning, double least = 0, double most = 0) {
  declare_key(field, name, meaning, least, most);
  return {};
}

}  // namespace aivsim
