#include "tools/project/definition.h"

#include <cmath>

#include "isa/base/strings.h"
#include "sim/io/json_depth.h"

namespace aivsim::project {
namespace {

constexpr size_t kMostCombinationsShown = 12;

std::vector<Parameter> parameters_from(const Json& list) {
  std::vector<Parameter> all;
  for (const Json& one : list) {
    all.push_back({one.at("name"), one.at("is_optional"), one.at("is_list"), one.at("types"),
                   one.at("takes_any"), one.at("is_read"), one.at("is_array"), one.at("is_scalar"),
                   one.at("is_scalar_list"), one.at("has_computed_shape"), one.at("has_initial_value"),
                   one.at("initial_bits"), one.at("type_from"), one.at("shape_from")});
  }
  return all;
}

Json single_value(std::string_view kind, const std::string& text) {
  const std::optional<double> real = text == "true" ? 1 : text == "false" ? 0 : parse_number<double>(text);
  if (kind == "Float" && real) return *real;
  if (kind == "Bool" && real && (*real == 0 || *real == 1)) return *real == 1;
  if (kind == "Int") {
    if (const auto whole = parse_number<int64_t>(text)) return *whole;
    if (real && *real == std::trunc(*real) && std::abs(*real) < 0x1p53) return static_cast<int64_t>(*real);
    if (const std::optional<DType> type = find_dtype(text)) return info_of(*type).acl;
  }
  throw InputError({}, "'{}' is not {}", printable(text),
                   kind == "Bool"  ? "true or false"
                   : kind == "Int" ? "a whole number"
                                   : "a number");
}

Json attribute_value(std::string_view kind, const std::string& text) {
  if (kind == "String") return text;
  if (!kind.starts_with("List")) return single_value(kind, text);
  Json list = Json::array();
  if (kind != "ListListInt") {
    for (const std::string& item : split(text, "[](), ")) list.push_back(single_value(kind.substr(4), item));
    return list;
  }
  const Json rows = Json::parse(shallow_json(text), nullptr, false);
  if (!rows.is_array())
    throw InputError({}, "'{}' is not a list of lists, such as [[1,2],[3,4]]", printable(text));
  for (const Json& row : rows) list.push_back(attribute_value("ListInt", row.dump()));
  return list;
}

/// The type that a parameter has in a combination, or nothing if its tensors have another.
std::optional<ge::DataType> type_in(size_t combination, const Parameter& parameter,
                                    const std::vector<Operand>& tensors) {
  const std::vector<ge::DataType>& types = parameter.types;
  const ge::DataType given = tensors.empty() ? ge::DT_UNDEFINED : tensors.front().type;
  if (types.empty()) return given;
  const ge::DataType listed = types[std::min(combination, types.size() - 1)];
  if (given == ge::DT_UNDEFINED) return listed;
  const bool fits =
      parameter.takes_any ? std::find(types.begin(), types.end(), given) != types.end() : given == listed;
  return fits ? std::optional(given) : std::nullopt;
}

using Slots = std::vector<std::pair<const Parameter*, const std::vector<Operand>*>>;

[[noreturn]] void refuse_types(const Definition& definition, const Slots& slots, size_t count) {
  Words given;
  std::vector<Words> rows(count);
  for (const auto& [parameter, tensors] : slots) {
    if (tensors->empty() || tensors->front().type == ge::DT_UNDEFINED) continue;
    given.push_back(parameter->name + "=" + type_text(tensors->front().type));
    Words types;
    for (const ge::DataType type : parameter->types) types.push_back(type_text(type));
    for (size_t row = 0; row < count && !types.empty(); ++row)
      rows[row].push_back(parameter->takes_any ? join(types, "|") : types[std::min(row, types.size() - 1)]);
  }
  Words listed;
  for (const Words& row : rows) {
    const std::string text = "(" + join(row) + ")";
    if (std::find(listed.begin(), listed.end(), text) == listed.end()) listed.push_back(text);
  }
  const size_t hidden = listed.size() - std::min(listed.size(), kMostCombinationsShown);
  listed.resize(listed.size() - hidden);
  throw InputError({intern(definition.file)}, "{} does not take the types {}; it takes {}{}", definition.type,
                   join(given), join(listed), hidden == 0 ? "" : fmt::format(" and {} more", hidden));
}

}  // namespace

Definition definition_from(const Json& description) {
  std::vector<Attribute> attributes;
  for (const Json& one : description.at("attributes"))
    attributes.push_back({one.at("name"), one.at("kind"), one.at("is_required"), one.at("value")});
  return {description.at("type"),
          description.at("file"),
          description.at("is_for_this_chip"),
          description.at("settings"),
          description.at("tiling_file"),
          parameters_from(description.at("inputs")),
          parameters_from(description.at("outputs")),
          attributes};
}

std::optional<size_t> position_of(const std::vector<Parameter>& parameters, std::string_view name) {
  const auto found = std::find_if(parameters.begin(), parameters.end(),
                                  [&](const Parameter& one) { return one.name == name; });
  return found == parameters.end() ? std::nullopt : std::optional<size_t>(found - parameters.begin());
}

std::string Definition::snake_name() const {
  const auto is_upper = [&](size_t at) { return std::isupper(static_cast<unsigned char>(type[at])) != 0; };
  std::string name;
  for (size_t at = 0; at < type.size(); ++at) {
    if (at > 0 && is_upper(at) && (!is_upper(at - 1) || (at + 1 < type.size() && !is_upper(at + 1))))
      name += '_';
    name += static_cast<char>(std::tolower(static_cast<unsigned char>(type[at])));
  }
  return name;
}

std::string Definition::setting(const std::string& key) const {
  return settings.contains(key) ? settings.at(key) : snake_name();
}

void Definition::set_attribute(Call& call, const std::string& name, const std::string& text) const {
  Words names;
  for (const Attribute& attribute : attributes) {
    names.push_back(attribute.name);
    if (attribute.name == name) call.attributes[name] = attribute_value(attribute.kind, text);
  }
  if (!call.attributes.contains(name))
    throw InputError({}, "{} has no attribute '{}'; it has {}", type, printable(name),
                     names.empty() ? "none" : join(names));
}

Json Definition::attribute_values(const Call& call) const {
  Json values = Json::array();
  for (const Attribute& attribute : attributes) {
    if (attribute.is_required && !call.attributes.contains(attribute.name))
      throw InputError({intern(file)}, "{} needs the attribute {}", type, attribute.name);
    values.push_back(Json::array({attribute.kind, call.attributes.value(attribute.name, attribute.value)}));
  }
  return values;
}

void Definition::check_presence(const Call& call) const {
  for (size_t i = 0; i < inputs.size(); ++i) {
    if (call.inputs[i].empty() && !inputs[i].is_optional && !inputs[i].is_list)
      throw InputError({intern(file)}, "{} needs the input {}", type, inputs[i].name);
  }
}

std::vector<std::vector<ge::DataType>> Definition::combinations(const Call& call) const {
  Slots slots;
  for (size_t i = 0; i < inputs.size(); ++i) slots.emplace_back(&inputs[i], &call.inputs[i]);
  for (size_t i = 0; i < outputs.size(); ++i) slots.emplace_back(&outputs[i], &call.outputs[i]);
  size_t count = 1;
  for (const auto& slot : slots) count = std::max(count, slot.first->types.size());
  std::vector<std::vector<ge::DataType>> all;
  for (size_t combination = 0; combination < count; ++combination) {
    std::vector<ge::DataType> types;
    for (const auto& [parameter, tensors] : slots) {
      if (const auto own = type_in(combination, *parameter, *tensors)) types.push_back(*own);
    }
    if (types.size() == slots.size()) all.push_back(std::move(types));
  }
  if (all.empty()) refuse_types(*this, slots, count);
  return all;
}

}  // namespace aivsim::project
