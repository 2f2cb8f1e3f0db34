#include "kernels/host/device_args.h"

#include "kernels/tiling/views.h"
#include "runtime/acl/session.h"

namespace aivsim {
namespace {

aclDataType acl_type(DType type) { return static_cast<aclDataType>(info_of(type).acl); }

aclScalar* scalar_of(const Number& number) {
  HostTensor bytes(Array{number.type, {}, {number.value}});
  return aclCreateScalar(bytes.dense.bytes.data(), acl_type(number.type));
}

template <class T>
auto plain_array(const std::vector<Number>& numbers) {
  // Not a vector, since vector<bool> has no data().
  auto values = std::make_unique<T[]>(numbers.size());  // NOLINT(modernize-avoid-c-arrays)
  for (size_t i = 0; i < numbers.size(); ++i) values[i] = static_cast<T>(numbers[i].value);
  return values;
}

template <class T>
bool is(const RawArg& kind) {
  return std::holds_alternative<T>(kind);
}

}  // namespace

void require_success(int status) {
  if (status == 0) return;
  const char* message = aclGetRecentErrMsg();
  throw Refusal(status, "{}", message != nullptr ? message : "the runtime gave no cause");
}

DeviceArgs::~DeviceArgs() {
  for (const auto& cleanup : cleanups_) cleanup();
}

template <class T>
const T* DeviceArgs::owned(T* handle, aclnnStatus (*destroy)(const T*)) {
  cleanups_.emplace_back([handle, destroy] { destroy(handle); });
  return handle;
}

void* DeviceArgs::freed_later(void* memory) {
  cleanups_.emplace_back([memory] { aclrtFree(memory); });
  return memory;
}

void* DeviceArgs::allocate(uint64_t bytes) {
  void* memory = nullptr;
  if (bytes == 0) return memory;
  require_success(aclrtMalloc(&memory, bytes, ACL_MEM_MALLOC_HUGE_FIRST));
  return freed_later(memory);
}

aclTensor* DeviceArgs::tensor(HostTensor& host, bool written) {
  std::vector<uint8_t>& bytes = host.is_plain() ? host.dense.bytes : spread_.emplace_back(host.to_storage());
  void* memory = bytes.empty() ? nullptr : freed_later(lend_to_device(bytes));
  const Dims shape = host.shape();
  const Dims storage = host.is_plain() ? shape : Dims{host.storage_elements()};
  aclTensor* descriptor =
      aclCreateTensor(shape.data(), shape.size(), acl_type(host.dense.type), host.strides.data(), host.offset,
                      ACL_FORMAT_ND, storage.data(), storage.size(), memory);
  if (written) written_.push_back({&host, descriptor, &bytes});
  return descriptor;
}

RawArg DeviceArgs::pass(HostArg& value, const RawArg& kind, bool written) {
  if (auto* host = std::get_if<HostTensor>(&value)) return owned(tensor(*host, written), aclDestroyTensor);
  if (auto* hosts = std::get_if<std::vector<HostTensor>>(&value)) {
    std::vector<aclTensor*> tensors;
    for (HostTensor& host : *hosts) tensors.push_back(tensor(host, written));
    return owned(aclCreateTensorList(tensors.data(), tensors.size()), aclDestroyTensorList);
  }
  if (const auto* text = std::get_if<std::string>(&value)) return text->c_str();
  if (const auto* number = std::get_if<Number>(&value)) {
    if (is<const aclScalar*>(kind)) return owned(scalar_of(*number), aclDestroyScalar);
    if (is<aclDataType>(kind)) return static_cast<aclDataType>(static_cast<int>(number->value));
    if (is<bool>(kind)) return number->value != 0;
    return is<double>(kind) ? RawArg(static_cast<double>(number->value))
                            : RawArg(static_cast<int64_t>(number->value));
  }
  const auto* numbers = std::get_if<std::vector<Number>>(&value);
  if (numbers == nullptr) return kind;
  const size_t count = numbers->size();
  if (is<const aclIntArray*>(kind))
    return owned(aclCreateIntArray(plain_array<int64_t>(*numbers).get(), count), aclDestroyIntArray);
  if (is<const aclFloatArray*>(kind))
    return owned(aclCreateFloatArray(plain_array<float>(*numbers).get(), count), aclDestroyFloatArray);
  if (is<const aclBoolArray*>(kind))
    return owned(aclCreateBoolArray(plain_array<bool>(*numbers).get(), count), aclDestroyBoolArray);
  std::vector<aclScalar*> scalars;
  for (const Number& number : *numbers) scalars.push_back(scalar_of(number));
  return owned(aclCreateScalarList(scalars.data(), count), aclDestroyScalarList);
}

void DeviceArgs::read_back() {
  for (const Written& output : written_) {
    HostTensor& host = *output.host;
    if (!host.is_plain() && !host.from_storage(*output.storage))
      throw CallFault("a kernel wrote between the elements of an output");
    const View now = view_of(output.descriptor, "an output");
    if (now.shape == host.shape()) continue;
    host.dense.shape.assign(now.shape.begin(), now.shape.end());
    host.dense.bytes.resize(data_size_of(now.type, count_of(now.shape)));
    host = HostTensor(std::move(host.dense));
  }
}

}  // namespace aivsim
