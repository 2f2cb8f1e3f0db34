#include "sim/io/tensor_file.h"

#include <algorithm>
#include <cctype>

#include "isa/base/strings.h"
#include "sim/io/npy.h"

namespace aivsim {
namespace {

std::string extension_of(const std::string& path) {
  std::string extension = std::filesystem::path(path).extension();
  for (char& letter : extension) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return extension;
}

/// Any file would pass as raw bytes, so refuse those that are clearly something else.
void require_raw(const std::string& path, const std::vector<uint8_t>& bytes) {
  if (looks_like_npy(bytes)) throw InputError({}, "this is a NumPy file; give it a name that ends in .npy");
  require_tensor_name(path);
}

}  // namespace

void require_tensor_name(const std::string& path) {
  static const std::vector<std::string> others = split(
      ".csv .tsv .txt .json .xlsx .npz .pt .pth .safetensors .pkl .pickle .mat .h5 .hdf5 .gz .bz2 .xz .zst "
      ".zip");
  if (std::find(others.begin(), others.end(), extension_of(path)) != others.end())
    throw InputError({intern(path)}, "{} files are not supported; an array is .npy or raw bytes",
                     extension_of(path));
}

bool is_npy(const std::string& path) { return extension_of(path) == ".npy"; }

bool suits(DType data, DType pointee) {
  if (unpacked(data) == unpacked(pointee) || contains(sets::kInt8, pointee)) return true;
  return !is_float(data) && bytes_of(data) == bytes_of(pointee) &&
         !contains(sets::kHalfAndSingle | set_of(DType::kF64), pointee);
}

Tensor read_tensor(const std::string& path, DType pointee) {
  std::vector<uint8_t> bytes = read_bytes(path, kMaxBufferBytes);
  if (is_npy(path)) return decode_npy(std::move(bytes), {intern(path)});
  if (!contains(sets::kInt8, pointee)) require_raw(path, bytes);
  return {pointee, {bytes.size() * 8 / bits_of(pointee)}, std::move(bytes)};
}

void add_tensor(FileBatch& batch, const std::string& path, const Tensor& tensor) {
  batch.add(path, is_npy(path) ? npy_header(tensor) : "", tensor.bytes);
}

}  // namespace aivsim
