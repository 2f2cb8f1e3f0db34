#include "sim/io/npy.h"

#include <algorithm>

#include "isa/base/strings.h"
#include "isa/types/registers.h"

namespace aivsim {
namespace {

constexpr std::string_view kMagic = "\x93NUMPY";

constexpr std::array<std::pair<std::string_view, DType>, 15> kCodes{{
    {"u1", DType::kU8},
    {"u2", DType::kU16},
    {"u4", DType::kU32},
    {"u8", DType::kU64},
    {"i1", DType::kI8},
    {"i2", DType::kI16},
    {"i4", DType::kI32},
    {"i8", DType::kI64},
    {"f2", DType::kF16},
    {"f4", DType::kF32},
    {"f8", DType::kF64},
    {"b1", DType::kBool},
    {"V1", DType::kU8},
    {"f1", DType::kU8},
    {"V2", DType::kU16},
}};

/// The text after `'key':`, up to one of `ends`.
std::string_view field(std::string_view header, std::string_view key, std::string_view ends,
                       const SourceLoc& loc) {
  const size_t colon = header.find(':', header.find(key));
  const size_t begin = colon == std::string_view::npos ? colon : header.find_first_not_of(" '\"(", colon + 1);
  const size_t end = header.find_first_of(ends, begin);
  if (end == std::string_view::npos) throw InputError(loc, "the .npy header has no '{}'", key);
  return header.substr(begin, end - begin);
}

void to_c_order(Tensor& tensor) {
  const size_t width = bytes_of(tensor.type);
  std::vector<uint8_t> ordered(tensor.bytes.size());
  for (uint64_t from = 0; from < ordered.size() / width; ++from) {
    uint64_t to = 0;
    uint64_t rest = from;
    for (const uint64_t extent : tensor.shape) {
      to = to * extent + rest % extent;
      rest /= extent;
    }
    std::memcpy(&ordered[to * width], &tensor.bytes[from * width], width);
  }
  tensor.bytes = std::move(ordered);
}

}  // namespace

bool looks_like_npy(const std::vector<uint8_t>& file) {
  return std::string_view(reinterpret_cast<const char*>(file.data()), file.size()).starts_with(kMagic);
}

Tensor decode_npy(std::vector<uint8_t> file, const SourceLoc& loc) {
  const std::string_view text(reinterpret_cast<const char*>(file.data()), file.size());
  if (!looks_like_npy(file) || text.size() < 12) throw InputError(loc, "this is not a .npy file");
  if (file[6] < 1 || file[6] > 3) throw InputError(loc, ".npy format version {} is not supported", file[6]);
  const size_t length_bytes = file[6] == 1 ? 2 : 4;
  const size_t start = 8 + length_bytes + load_bits(&file[8], length_bytes);
  if (start > file.size()) throw InputError(loc, "the file ends inside its .npy header");
  const std::string_view header = text.substr(8 + length_bytes, start - 8 - length_bytes);
  const std::string_view descr = field(header, "descr", "'\"", loc);
  const auto* code = std::find_if(kCodes.begin(), kCodes.end(), [&](const auto& row) {
    return descr.size() == 3 && descr.ends_with(row.first);
  });
  if (code == kCodes.end()) throw InputError(loc, "NumPy type '{}' is not supported", printable(descr));
  Tensor tensor{code->second, {}, {}};
  for (const std::string& extent : split(field(header, "shape", ")", loc), ", L")) {
    const std::optional<uint64_t> value = parse_number<uint64_t>(extent);
    if (!value) throw InputError(loc, "'{}' in the .npy shape is not a size", printable(extent));
    tensor.shape.push_back(*value);
  }
  const uint64_t size = data_size_of(tensor.type, element_count(tensor.type, tensor.shape, loc));
  if (size != file.size() - start)
    throw InputError(loc, "the .npy header describes {} bytes of data, but the file has {}", size,
                     file.size() - start);
  const bool big_endian = descr[0] == '>';
  const bool fortran = field(header, "fortran_order", ",}", loc).starts_with("True");
  file.erase(file.begin(), file.begin() + static_cast<ptrdiff_t>(start));
  tensor.bytes = std::move(file);
  const size_t width = bytes_of(tensor.type);
  for (size_t at = 0; big_endian && at < size; at += width)
    std::reverse(&tensor.bytes[at], &tensor.bytes[at] + width);
  if (fortran) to_c_order(tensor);
  return tensor;
}

std::string npy_header(const Tensor& tensor) {
  const auto* code =
      std::find_if(kCodes.begin(), kCodes.end(), [&](const auto& row) { return row.second == tensor.type; });
  const std::string descr =
      code != kCodes.end() ? std::string(code->first) : fmt::format("u{}", bytes_of(tensor.type));
  std::string shape;
  for (const uint64_t extent :
       bits_of(tensor.type) == 4 ? std::vector<uint64_t>{tensor.bytes.size()} : tensor.shape)
    shape += fmt::format("{}, ", extent);
  std::string header = fmt::format("{{'descr': '{}{}', 'fortran_order': False, 'shape': ({}), }}",
                                   bytes_of(tensor.type) == 1 ? '|' : '<', descr, shape);
  constexpr size_t kPreamble = 10;
  header.resize(round_up(kPreamble + header.size() + 1, 64) - kPreamble - 1, ' ');
  header += '\n';
  return std::string(kMagic) + '\x01' + '\x00' + static_cast<char>(header.size() & 0xffU) +
         static_cast<char>(header.size() >> 8U) + header;
}

}  // namespace aivsim
