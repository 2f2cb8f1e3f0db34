#include "sim/arguments.h"

#include <cmath>

#include "isa/base/strings.h"
#include "isa/numerics/convert.h"
#include "isa/text/terms.h"
#include "sim/io/files.h"
#include "sim/io/tensor_file.h"

namespace aivsim {
namespace {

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

}  // namespace

Arguments::Arguments(const Code& code, const std::vector<std::string>& specs) {
  std::vector<std::string> described;
  for (const uint32_t slot : code.parameters)
    described.push_back(fmt::format("%{}: {}", code.values[slot].name, to_string(code.values[slot].type)));
  if (specs.size() != described.size()) {
    throw InputError(code.loc, "@{}({}) takes {} argument{}, but got {}; give one --arg for each",
                     printable(code.name), join(described), described.size(),
                     described.size() == 1 ? "" : "s", specs.size());
  }
  for (size_t i = 0; i < specs.size(); ++i) {
    const Value& parameter = code.values[code.parameters[i]];
    try {
      values_.push_back(is_gm_pointer(parameter.type) ? RunArgument(add_buffer(specs[i], parameter))
                                                      : read_scalar(specs[i], parameter.type));
    } catch (const InputError& error) {
      throw InputError(code.loc, "argument {} ({}), '{}': {}", i + 1, described[i], printable(specs[i]),
                       error.what());
    }
  }
}

HostBuffer Arguments::add_buffer(const std::string& spec, const Value& parameter) {
  const size_t colon = spec.find(':');
  const std::string kind = colon == std::string::npos ? "" : spec.substr(0, colon);
  const std::string rest = spec.substr(colon + 1);
  Buffer buffer{"%" + parameter.name, {}, {}, kind != "in" && kind != "rand"};
  if (kind == "in" || kind == "inout") {
    buffer.tensor = read_tensor(rest, parameter.type.element);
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
  if (!suits(buffer.tensor.type, parameter.type.element)) {
    throw InputError({}, "the data is {}, but the kernel takes {}", name_of(buffer.tensor.type),
                     name_of(parameter.type.element));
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
