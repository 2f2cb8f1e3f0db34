#include "kernels/host/specs.h"

#include "isa/base/strings.h"
#include "kernels/host/tensor_specs.h"
#include "kernels/tiling/views.h"
#include "sim/io/tensor_file.h"

namespace aivsim {
namespace {

const Entry& entry_named(const std::string& name) {
  const Entry* entry = find_entry(name);
  if (entry == nullptr) entry = find_entry("Inplace" + name);
  if (entry != nullptr) return *entry;
  std::vector<std::string> names;
  for (const Entry& known : all_entries()) names.push_back(known.name);
  throw InputError({}, "there is no operator '{}'{} (`aivsim list operators` has them all)", printable(name),
                   suggestion(name, names));
}

template <class T>
bool takes(const Entry::Parameter& parameter) {
  return std::holds_alternative<const T*>(parameter.kind);
}

bool is_number(const std::string& spec) {
  const std::string last = spec.substr(spec.find(':') + 1);
  const bool typed = last.size() != spec.size();
  return (!typed || find_dtype(spec.substr(0, spec.find(':')))) &&
         (last == "true" || last == "false" || parse_number<double>(last));
}

/// Hands the inputs to the parameters in order. A list takes all that are left of its kind.
class InputReader {
 public:
  InputReader(SpecifiedCall& specified, const std::vector<Tensor>& arrays)
      : specified_(specified), entry_(specified.call.entry()), arrays_(arrays) {}

  void add(const std::string& spec) {
    if (is_number(spec)) return add_number(spec);
    const size_t at = next(tensors_, takes<aclTensor>, takes<aclTensorList>, "tensors");
    if (spec == "null") return;
    const bool written = entry_.writes(entry_.parameters[at].name);
    auto [tensor, path, is_saved] = read_input(spec, seed_++, arrays_);
    if (is_saved && !written)
      throw InputError({}, "aclnn{} does not write {}; use in:", entry_.name, entry_.parameters[at].name);
    if (!path.empty()) specified_.input_paths.push_back(path);
    if (is_saved) specified_.output_paths.push_back(path);
    HostArg& value = specified_.call.values[at];
    if (takes<aclTensor>(entry_.parameters[at])) {
      value = HostTensor(std::move(tensor));
    } else {
      if (value.index() == 0) value = std::vector<HostTensor>();
      std::get<std::vector<HostTensor>>(value).emplace_back(std::move(tensor));
    }
  }

 private:
  using Test = bool (*)(const Entry::Parameter&);

  size_t next(size_t& cursor, Test single, Test list, const char* what) const {
    for (; cursor < entry_.parameters.size(); ++cursor) {
      const Entry::Parameter& parameter = entry_.parameters[cursor];
      if (!entry_.reads(parameter.name)) continue;
      if (list(parameter)) return cursor;
      if (single(parameter)) return cursor++;
    }
    throw InputError({}, "aclnn{} takes no more {} as inputs", entry_.name, what);
  }

  void add_number(const std::string& spec) {
    const Entry::Parameter& parameter =
        entry_.parameters[next(scalars_, takes<aclScalar>, takes<aclScalarList>, "scalars")];
    if (takes<aclScalarList>(parameter)) listed_.push_back(spec);
    specified_.call.set_from_text(parameter.name, takes<aclScalarList>(parameter) ? join(listed_) : spec);
  }

  SpecifiedCall& specified_;
  const Entry& entry_;
  const std::vector<Tensor>& arrays_;
  size_t tensors_ = 0;
  size_t scalars_ = 0;
  uint64_t seed_ = 0;
  std::vector<std::string> listed_;
};

}  // namespace

SpecifiedCall::SpecifiedCall(const CallSpec& spec) : call(entry_named(spec.name)) {
  InputReader inputs(*this, spec.arrays);
  for (const std::string& input : spec.inputs) explained("--input", input, [&] { inputs.add(input); });
  for (const std::string& attribute : spec.attributes) {
    explained("--attr", attribute, [&] {
      const size_t equals = attribute.find('=');
      if (equals == std::string::npos) throw InputError({}, "expected KEY=VALUE");
      call.set_from_text(attribute.substr(0, equals), attribute.substr(equals + 1));
    });
  }
  for (size_t i = 0; i < call.values.size(); ++i) {
    const Entry::Parameter& parameter = call.entry().parameters[i];
    const bool by_value =
        std::visit([]<class T>(T /*kind*/) { return !std::is_pointer_v<T>; }, parameter.kind);
    if (by_value && call.values[i].index() == 0)
      throw InputError({}, "aclnn{} needs --attr {}=VALUE", call.entry().name, parameter.name);
  }
  std::vector<TypedPath> files;
  for (const std::string& output : spec.outputs)
    explained("--output", output,
              [&] { files.emplace_back(output.starts_with("out:") ? output.substr(4) : output); });
  call.add_outputs([&](const Result& result, size_t i) {
    if (i < files.size() && files[i].shaped) return HostTensor(*files[i].shaped);
    return HostTensor(i < files.size() ? files[i].type.value_or(result.type) : result.type, result.shape);
  });
  const size_t count = call.outputs().size();
  if (files.size() > count || (!files.empty() && !output_paths.empty()))
    throw InputError({}, "aclnn{} has {} output{}, but more are named", call.entry().name, count,
                     count == 1 ? "" : "s");
  for (const TypedPath& file : files) output_paths.push_back(file.path);
  output_paths.resize(count);
}

void SpecifiedCall::save() {
  FileBatch batch;
  const std::vector<HostTensor*> tensors = call.outputs();
  for (size_t i = 0; i < tensors.size(); ++i) {
    if (!output_paths[i].empty()) add_tensor(batch, output_paths[i], tensors[i]->dense);
  }
  batch.commit();
}

}  // namespace aivsim
