#include "sim/io/arguments.h"

#include <algorithm>
#include <cctype>
#include <cmath>

#include "isa/base/strings.h"
#include "isa/numerics/convert.h"
#include "isa/text/terms.h"
#include "sim/io/files.h"
#include "sim/io/npy.h"

namespace aivsim {
namespace {

std::string extension_of(const std::string& path) {
  std::string extension = std::filesystem::path(path).extension();
  for (char& letter : extension) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return extension;
}
bool is_npy(const std::string& path) { return extension_of(path) == ".npy"; }

/// Byte pointers are untyped, and integers may stand in for other integers and for floats that NumPy lacks.
bool suits(DType data, DType pointee) {
  if (unpacked(data) == unpacked(pointee) || contains(sets::kInt8, pointee)) return true;
  return !is_float(data) && bytes_of(data) == bytes_of(pointee) &&
         !contains(sets::kHalfAndSingle | set_of(DType::kF64), pointee);
}

/// Any file would pass as raw bytes, so refuse those that are clearly something else.
void require_raw(const std::string& path, const std::vector<uint8_t>& bytes) {
  constexpr std::array<std::string_view, 6> kOtherFormats{".csv", ".tsv", ".npz",
                                                          ".pt",  ".pth", ".safetensors"};
  if (looks_like_npy(bytes)) throw InputError({}, "this is a NumPy file; give it a name that ends in .npy");
  if (std::find(kOtherFormats.begin(), kOtherFormats.end(), extension_of(path)) != kOtherFormats.end())
    throw InputError({}, "{} files are not supported; save the array as .npy or raw bytes",
                     extension_of(path));
}

Tensor read_tensor(const std::string& path, DType pointee) {
  std::vector<uint8_t> bytes = read_bytes(path, kMaxBufferBytes);
  if (is_npy(path)) return decode_npy(std::move(bytes), {intern(path)});
  if (!contains(sets::kInt8, pointee)) require_raw(path, bytes);
  return {pointee, {bytes.size() * 8 / bits_of(pointee)}, std::move(bytes)};
}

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
    const bool in_gm = parameter.type.is(TypeKind::kPointer) && parameter.type.space == Space::kGm;
    try {
      values_.push_back(in_gm ? add_buffer(specs[i], parameter) : read_scalar(specs[i], parameter.type));
    } catch (const InputError& error) {
      throw InputError(code.loc, "argument {} ({}), '{}': {}", i + 1, described[i], printable(specs[i]),
                       error.what());
    }
  }
}

uint64_t Arguments::add_buffer(const std::string& spec, const Value& parameter) {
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
  Buffer& added = buffers_.emplace_back(std::move(buffer));
  return memory_.add(added.name, added.tensor.bytes);
}

void Arguments::save() const {
  FileBatch batch;
  for (const Buffer& buffer : buffers_) {
    if (buffer.is_saved())
      batch.add(buffer.path, is_npy(buffer.path) ? npy_header(buffer.tensor) : "", buffer.tensor.bytes);
  }
  batch.commit();
}

}  // namespace aivsim
