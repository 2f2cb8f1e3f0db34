#include "tools/project/specs.h"

#include "kernels/host/tensor_specs.h"

namespace aivsim::project {
namespace {

/// Gives each `[NAME=]TEXT[@FORMAT]` its parameter. Those without a name go in order, and a list takes the
/// rest.
class Positions {
 public:
  Positions(const std::vector<Parameter>& parameters, const Operands& given)
      : parameters_(parameters), given_(given) {}

  struct Spec {
    size_t parameter = 0;
    std::string text;
    ge::Format format = ge::FORMAT_ND;
  };

  Spec place(const std::string& spec) {
    const size_t equals = spec.find('=');
    const std::optional<size_t> named =
        equals == std::string::npos ? std::nullopt : position_of(parameters_, spec.substr(0, equals));
    Spec placed{named ? *named : next(), named ? spec.substr(equals + 1) : spec};
    if (!parameters_[placed.parameter].is_list && !given_[placed.parameter].empty())
      throw InputError({}, "{} is given twice", parameters_[placed.parameter].name);
    const size_t mark = placed.text.rfind('@');
    if (mark != std::string::npos && placed.text.find_first_of("./:", mark) == std::string::npos) {
      placed.format = format_named(placed.text.substr(mark + 1));
      placed.text.resize(mark);
    }
    return placed;
  }

 private:
  size_t next() {
    while (next_ < parameters_.size() && !parameters_[next_].is_list && !given_[next_].empty()) ++next_;
    if (next_ < parameters_.size()) return parameters_[next_].is_list ? next_ : next_++;
    Words names;
    for (const Parameter& parameter : parameters_) names.push_back(parameter.name);
    throw InputError({}, "this is one too many; the operator has {}", names.empty() ? "none" : join(names));
  }

  const std::vector<Parameter>& parameters_;
  const Operands& given_;
  size_t next_ = 0;
};

struct Literal {
  std::optional<DType> type;
  std::vector<long double> values{};
};

/// `2`, `1,2`, `[1,2]`, or one of these after `TYPE:`. Nothing for any other text.
std::optional<Literal> literal_in(const std::string& text) {
  const size_t colon = text.find(':');
  Literal literal{colon == std::string::npos ? std::nullopt : find_dtype(text.substr(0, colon))};
  for (const std::string& item : split(literal.type ? text.substr(colon + 1) : text, "[], ")) {
    const auto number = item == "true" ? 1 : item == "false" ? 0 : parse_number<long double>(item);
    if (!number) return std::nullopt;
    literal.values.push_back(*number);
  }
  return literal;
}

void fill(Operand& operand, DType type, const std::vector<long double>& values) {
  const HostTensor tensor(Array{type, {std::ssize(values)}, values});
  if (!is_float(type) && tensor.array().values != values)
    throw InputError({}, "these are not all values of {}", name_of(type));
  const ge::Format format = operand.format;
  operand = operand_of(tensor.dense);
  operand.format = format;
}

/// `paths` gets those of `inout:` by the input's name.
void add_inputs(SpecifiedCall& specified, const Definition& definition, const Words& specs,
                const std::vector<Tensor>& arrays, std::map<std::string, Words>& paths) {
  Call& call = specified.call;
  Positions positions(definition.inputs, call.inputs);
  // A number without a type gets the first that goes with the other inputs.
  std::vector<std::function<void()>> afterwards;
  for (const std::string& spec : specs) {
    explained("--input", spec, [&] {
      const Positions::Spec placed = positions.place(spec);
      if (placed.text == "null") return;
      std::vector<Operand>& list = call.inputs[placed.parameter];
      if (const std::optional<Literal> literal = literal_in(placed.text)) {
        list.emplace_back().format = placed.format;
        if (literal->type) return fill(list.back(), *literal->type, literal->values);
        afterwards.emplace_back([&, literal, at = placed.parameter, index = list.size() - 1] {
          const ge::DataType type = definition.combinations(call).front()[at];
          explained("--input", spec,
                    [&] { fill(call.inputs[at][index], dtype_of_acl(type, "it"), literal->values); });
        });
        return;
      }
      auto [tensor, path, is_saved] = read_input(placed.text, &spec - specs.data(), arrays);
      const std::string& name = definition.inputs[placed.parameter].name;
      if (is_saved && !position_of(definition.outputs, name))
        throw InputError({}, "{} does not write {}; use in:", definition.type, name);
      if (!path.empty()) specified.input_paths.push_back(path);
      paths[name].push_back(is_saved ? path : "");
      list.emplace_back(operand_of(std::move(tensor))).format = placed.format;
    });
  }
  for (const auto& step : afterwards) step();
}

void add_outputs(Call& call, const Definition& definition, const Words& specs,
                 std::map<std::string, Words>& paths) {
  Positions positions(definition.outputs, call.outputs);
  std::vector<bool> is_left_out(call.outputs.size());
  for (const std::string& spec : specs) {
    explained("--output", spec, [&] {
      const Positions::Spec placed = positions.place(spec);
      const Parameter& parameter = definition.outputs[placed.parameter];
      is_left_out[placed.parameter] = placed.text == "null";
      if (placed.text == "null" && !parameter.is_optional)
        throw InputError({}, "{} is not optional", parameter.name);
      if (placed.text == "null") return;
      const TypedPath file(placed.text.substr(placed.text.starts_with("out:") ? 4 : 0));
      std::vector<Operand>& list = call.outputs[placed.parameter];
      Operand& output = list.emplace_back(
          file.shaped ? operand_of({file.shaped->type, file.shaped->shape, {}}) : Operand());
      if (file.type) output.type = static_cast<ge::DataType>(info_of(*file.type).acl);
      output.format = placed.format;
      paths[parameter.name].resize(list.size());
      paths[parameter.name].back() = file.path;
    });
  }
  // A list that the user says nothing of is as long as the first list among the inputs.
  const auto list = std::find_if(definition.inputs.begin(), definition.inputs.end(),
                                 [](const Parameter& one) { return one.is_list; });
  for (size_t i = 0; i < call.outputs.size(); ++i) {
    if (!call.outputs[i].empty() || is_left_out[i]) continue;
    if (definition.outputs[i].is_list && list == definition.inputs.end())
      throw InputError({}, "the output {0} is a list; give --output {0}=PATH for each of its tensors",
                       definition.outputs[i].name);
    call.outputs[i].resize(
        definition.outputs[i].is_list ? call.inputs[list - definition.inputs.begin()].size() : 1);
  }
}

}  // namespace

SpecifiedCall::SpecifiedCall(const Definition& definition, const CallSpec& spec,
                             const std::function<void(Call&)>& infer)
    : call{Operands(definition.inputs.size()), Operands(definition.outputs.size())} {
  std::map<std::string, Words> paths;
  add_inputs(*this, definition, spec.inputs, spec.arrays, paths);
  add_outputs(call, definition, spec.outputs, paths);
  for (const std::string& attribute : spec.attributes) {
    explained("--attr", attribute, [&] {
      const size_t equals = attribute.find('=');
      if (equals == std::string::npos) throw InputError({}, "expected KEY=VALUE");
      definition.set_attribute(call, attribute.substr(0, equals), attribute.substr(equals + 1));
    });
  }
  infer(call);
  for (size_t i = 0; i < call.outputs.size(); ++i) {
    const Parameter& parameter = definition.outputs[i];
    paths[parameter.name].resize(call.outputs[i].size());
    for (size_t index = 0; index < call.outputs[i].size(); ++index) {
      output_names.push_back(parameter.is_list ? fmt::format("{}[{}]", parameter.name, index)
                                               : parameter.name);
      output_paths.push_back(paths[parameter.name][index]);
    }
  }
}

}  // namespace aivsim::project
