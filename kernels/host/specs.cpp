#include "kernels/host/specs.h"

#include "isa/base/strings.h"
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

/// `PATH`, `PATH:TYPE` or `PATH:TYPE[SHAPE]`.
struct TypedPath {
  explicit TypedPath(const std::string& text) : path(text) {
    const size_t colon = text.rfind(':');
    if (colon == std::string::npos) return;
    const std::string rest = text.substr(colon + 1);
    if (rest.ends_with(']')) shaped = zero_tensor(rest, {});
    type = shaped ? shaped->type : find_dtype(rest);
    if (type) path.resize(colon);
  }

  std::string path;
  std::optional<DType> type;
  std::optional<Tensor> shaped;
};

Tensor read_input(const TypedPath& file) {
  if (!is_npy(file.path) && !file.type)
    throw InputError({}, "raw bytes need a type and shape, as in in:PATH:f32[32,64]");
  Tensor tensor = read_tensor(file.path, file.type.value_or(DType::kU8));
  if (!file.type) return tensor;
  if (!suits(tensor.type, *file.type) || bytes_of(tensor.type) != bytes_of(*file.type))
    throw InputError({}, "the file holds {}, not {}", name_of(tensor.type), name_of(*file.type));
  if (file.shaped && file.shaped->bytes.size() != tensor.bytes.size())
    throw InputError({}, "the file has {} bytes of data, but that shape needs {}", tensor.bytes.size(),
                     file.shaped->bytes.size());
  if (file.shaped) tensor.shape = file.shaped->shape;
  if (data_size_of(*file.type, element_count(*file.type, tensor.shape, {})) != tensor.bytes.size())
    throw InputError({}, "give the shape of the {} elements too", name_of(*file.type));
  tensor.type = *file.type;
  return tensor;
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
  explicit InputReader(SpecifiedCall& specified) : specified_(specified), entry_(specified.call.entry()) {}

  void add(const std::string& spec) {
    if (is_number(spec)) return add_number(spec);
    const size_t at = next(tensors_, takes<aclTensor>, takes<aclTensorList>, "tensors");
    if (spec == "null") return;
    const bool written = entry_.writes(entry_.parameters[at].name);
    const size_t colon = spec.find(':');
    std::string kind = spec.substr(0, colon);
    std::string rest = spec.substr(colon + 1);
    if (kind != "in" && kind != "inout" && kind != "rand" && kind != "zero") {
      if (!is_npy(TypedPath(spec).path))
        throw InputError(
            {}, "expected in:PATH, inout:PATH, rand:TYPE[SHAPE], zero:TYPE[SHAPE], a number or null");
      kind = "in";
      rest = spec;
    }
    if (kind == "inout" && !written)
      throw InputError({}, "aclnn{} does not write {}; use in:", entry_.name, entry_.parameters[at].name);
    Tensor tensor = kind.starts_with("in") ? read_input(TypedPath(rest)) : zero_tensor(rest, {});
    if (kind == "rand") randomize(tensor, seed_);
    ++seed_;
    if (kind.starts_with("in")) specified_.input_paths.push_back(TypedPath(rest).path);
    if (kind == "inout") specified_.output_paths.push_back(specified_.input_paths.back());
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
  size_t tensors_ = 0;
  size_t scalars_ = 0;
  uint64_t seed_ = 0;
  std::vector<std::string> listed_;
};

}  // namespace

SpecifiedCall::SpecifiedCall(const CallSpec& spec) : call(entry_named(spec.name)) {
  const auto explained = [](const char* flag, const std::string& text, const auto& action) {
    try {
      action();
    } catch (const InputError& error) {
      throw InputError({}, "{} '{}': {}", flag, printable(text), error.what());
    }
  };
  InputReader inputs(*this);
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
