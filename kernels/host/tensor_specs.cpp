#include "kernels/host/tensor_specs.h"

#include "sim/io/tensor_file.h"

namespace aivsim {
namespace {

Tensor read_file(const TypedPath& file) {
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

}  // namespace

TypedPath::TypedPath(const std::string& text) : path(text) {
  const size_t colon = text.rfind(':');
  if (colon == std::string::npos) return;
  const std::string rest = text.substr(colon + 1);
  if (rest.ends_with(']')) shaped = zero_tensor(rest, {});
  type = shaped ? shaped->type : find_dtype(rest);
  if (type) path.resize(colon);
}

SpecifiedInput read_input(const std::string& spec, uint64_t seed, const std::vector<Tensor>& arrays) {
  const size_t colon = spec.find(':');
  const std::string kind = spec.substr(0, colon);
  const std::string rest = spec.substr(colon + 1);
  if (const size_t index = parse_number<size_t>(rest).value_or(SIZE_MAX);
      kind == "array" && index < arrays.size())
    return {arrays[index], {}};
  if (kind == "rand" || kind == "zero") {
    SpecifiedInput input{zero_tensor(rest, {}), {}};
    if (kind == "rand") randomize(input.tensor, seed);
    return input;
  }
  const bool has_kind = kind == "in" || kind == "inout";
  const TypedPath file(has_kind ? rest : spec);
  if (!has_kind && !is_npy(file.path))
    throw InputError({},
                     "expected in:PATH, inout:PATH, rand:TYPE[SHAPE], zero:TYPE[SHAPE], a number or null");
  return {read_file(file), file.path, kind == "inout"};
}

}  // namespace aivsim
