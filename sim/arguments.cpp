#include "sim/arguments.h"

#include <cmath>

#include "isa/base/strings.h"
#include "isa/numerics/convert.h"
#include "isa/text/terms.h"
#include "sim/io/files.h"
#include "sim/io/tensor_file.h"

namespace aivsim {

uint64_t read_scalar(std::string_view text, const Type& type) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  const bool is_pointer = type.is(TypeKind::kPointer);
  const std::optional<uint64_t> bits = scalar_bits(text, is_pointer ? DType::kU32 : type.element);
  if (is_pointer && !bits) throw InputError({}, "expected a byte address in UB");
  if (!bits)
    throw InputError({}, "expected a {}number that fits {}", is_float(type.element) ? "" : "whole ",
                     to_string(type));
  if (!is_pointer && is_float(type.element) && std::isfinite(parse_number<double>(text).value_or(NAN)) &&
      !std::isfinite(to_double(*bits, type.element)))
    throw InputError({}, "this is outside the range of {}", to_string(type));
  return *bits;
}

KernelSignature signature_of(const Code& code) {
  KernelSignature signature{"@" + code.name, code.loc};
  for (const uint32_t slot : code.parameters) {
    const Value& value = code.values[slot];
    signature.parameters.push_back({"%" + value.name, value.type, to_string(value.type)});
  }
  return signature;
}

Arguments::Arguments(const KernelSignature& kernel, const std::vector<std::string>& specs) {
  std::vector<std::string> described;
  for (const KernelSignature::Parameter& parameter : kernel.parameters)
    described.push_back(parameter.name + ": " + parameter.type_text);
  if (specs.size() != described.size()) {
    throw InputError(kernel.loc, "{}({}) takes {} argument{}, but got {}; give one --arg for each",
                     printable(kernel.name), join(described), described.size(),
                     described.size() == 1 ? "" : "s", specs.size());
  }
  for (size_t i = 0; i < specs.size(); ++i) {
    try {
      values_.push_back(read(specs[i], kernel.parameters[i]));
    } catch (const InputError& error) {
      throw InputError(kernel.loc, "argument {} ({}), '{}': {}", i + 1, described[i], printable(specs[i]),
                       error.what());
    }
  }
}

RunArgument Arguments::read(const std::string& spec, const KernelSignature::Parameter& parameter) {
  if (parameter.struct_bytes == 0) {
    return is_gm_pointer(parameter.type)
               ? RunArgument(add_buffer(spec, parameter.name, parameter.type.element))
               : read_scalar(spec, parameter.type);
  }
  if (!spec.starts_with("in:")) throw InputError({}, "expected in:PATH, with the struct's bytes");
  HostBuffer buffer = add_buffer(spec, parameter.name, DType::kU8);
  if (buffer.bytes.size() != parameter.struct_bytes)
    throw InputError({}, "the file has {} bytes", buffer.bytes.size());
  return buffer;
}

HostBuffer Arguments::add_buffer(const std::string& spec, const std::string& name, DType element) {
  const size_t colon = spec.find(':');
  const std::string kind = colon == std::string::npos ? "" : spec.substr(0, colon);
  const std::string rest = spec.substr(colon + 1);
  Buffer buffer{name, {}, {}, kind != "in" && kind != "rand"};
  if (kind == "in" || kind == "inout") {
    buffer.tensor = read_tensor(rest, element);
    buffer.path = rest;
  } else if (const size_t last = rest.rfind(':'); kind == "out" && last != std::string::npos && last != 0) {
    buffer.tensor = zero_tensor(rest.substr(last + 1), {});
    buffer.path = rest.substr(0, last);
  } else if (kind == "rand" || kind == "zero") {
    buffer.tensor = zero_tensor(rest, {});
  } else {
    throw InputError(
        {}, "expected in:PATH, inout:PATH, out:PATH:TYPE[SHAPE], rand:TYPE[SHAPE] or zero:TYPE[SHAPE]");
  }
  if (!suits(buffer.tensor.type, element)) {
    throw InputError({}, "the data is {}, but the kernel takes {}", name_of(buffer.tensor.type),
                     name_of(element));
  }
  if (kind == "rand") randomize(buffer.tensor, values_.size());
  if (buffer.is_saved()) require_writable(buffer.path);
  for (const Buffer& other : buffers_) {
    if (buffer.is_saved() && other.is_saved() && same_file(buffer.path, other.path))
      throw InputError({}, "{} is saved to the same file", other.name);
  }
  return {buffers_.emplace_back(std::move(buffer)).tensor.bytes};
}

void Arguments::save() const {
  FileBatch batch;
  for (const Buffer& buffer : buffers_) {
    if (buffer.is_saved()) add_tensor(batch, buffer.path, buffer.tensor);
  }
  batch.commit();
}

}  // namespace aivsim
