#include "sim/output/report/tiling.h"

#include "isa/base/strings.h"

namespace aivsim {
namespace {

void add_fields(const std::string& name, const nlohmann::ordered_json& value, std::vector<std::string>& all) {
  constexpr size_t kMostElements = 8;
  if (value.is_object()) {
    for (const auto& [key, member] : value.items())
      add_fields(name.empty() ? key : name + "." + key, member, all);
    return;
  }
  const auto text_of = [](const nlohmann::ordered_json& one) {
    return one.is_number_float() ? fmt::format("{:g}", one.get<double>()) : one.dump();
  };
  std::vector<std::string> elements;
  for (const nlohmann::ordered_json& element : value) {
    if (elements.size() <= kMostElements)
      elements.push_back(elements.size() < kMostElements ? text_of(element) : "...");
  }
  all.push_back(printable(name) + "=" +
                (value.is_array() ? "[" + join(elements, ",") + "]" : text_of(value)));
}

}  // namespace

nlohmann::ordered_json tiling_json(const LaunchResult& result) {
  return {{"key", result.tiling->key},
          {"blocks", result.blocks},
          {"workspace_bytes", result.tiling->workspace_bytes},
          {"data_bytes", result.tiling->data_bytes},
          {"fields", nlohmann::ordered_json::parse(result.tiling->fields)}};
}

std::string tiling_headline(const LaunchResult& result) {
  return fmt::format("key {}, {} block{}, {} bytes of workspace, {} of data", result.tiling->key,
                     result.blocks, result.blocks == 1 ? "" : "s", result.tiling->workspace_bytes,
                     result.tiling->data_bytes);
}

std::vector<std::string> tiling_fields(const LaunchResult& result) {
  std::vector<std::string> all;
  add_fields("", nlohmann::ordered_json::parse(result.tiling->fields), all);
  return all;
}

}  // namespace aivsim
