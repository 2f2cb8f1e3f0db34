#include "sim/config/keys.h"

#include <optional>

#include "isa/base/strings.h"

namespace aivsim {
namespace {

thread_local std::vector<Key>* declared = nullptr;

/// A Config, and the keys that its fields declared as it was made.
struct Specimen {
  Specimen() {
    declared = &keys;
    config.emplace();
    declared = nullptr;
  }

  std::optional<Config> config;
  std::vector<Key> keys;
};

}  // namespace

void declare_key(Key::Field field, std::string_view name, std::string_view meaning, double least,
                 double most) {
  if (declared != nullptr) declared->push_back({std::string(name), field, least, most, meaning});
}

std::vector<Key> fixed_keys(Config& config) {
  static const Specimen specimen;
  std::vector<Key> keys = specimen.keys;
  for (Key& key : keys) {
    std::visit(
        [&]<class T>(T*& field) {
          const ptrdiff_t offset =
              reinterpret_cast<const char*>(field) - reinterpret_cast<const char*>(&*specimen.config);
          field = reinterpret_cast<T*>(reinterpret_cast<char*>(&config) + offset);
        },
        key.field);
  }
  return keys;
}

std::vector<Key> row_keys(const std::string& name, InstructionTiming& row) {
  const std::string prefix = "timing." + name + ".";
  return {
      {prefix + "latency", &row.latency, 1, kMaxPipelineCycles, "From issue to retirement"},
      {prefix + "interval", &row.interval, 1, kMaxPipelineCycles, "Until its unit takes another instruction"},
      {prefix + "unit", &row.unit, 0, 0, "The part of a port that it occupies"},
      {prefix + "single_issue", &row.single_issue, 0, 0,
       "Runs only on the first port, or as the cycle's only load"},
      {prefix + "slow_result", &row.slow_result, 0, 0, "Its result is forwarded with slow_forward_lead"},
      {prefix + "slow_operands", &row.slow_operands, 0, 0,
       "Its operands are forwarded with slow_forward_lead"},
  };
}

std::vector<Key> all_keys(Config& config) {
  std::vector<Key> keys = fixed_keys(config);
  for (auto& [name, row] : config.timing) {
    for (Key& key : row_keys(name, row)) keys.push_back(std::move(key));
  }
  return keys;
}

std::string value_text(const Key& key) {
  return std::visit(
      []<class T>(const T* field) {
        if constexpr (std::is_same_v<T, std::vector<std::string>>) {
          return "[" + join(*field) + "]";
        } else {
          return fmt::format("{}", *field);
        }
      },
      key.field);
}

}  // namespace aivsim
