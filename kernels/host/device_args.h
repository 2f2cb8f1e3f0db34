// The device memory and descriptors of one Call.
#pragma once

#include <deque>

#include "kernels/host/call.h"

namespace aivsim {

class DeviceArgs {
 public:
  DeviceArgs() = default;
  DeviceArgs(const DeviceArgs&) = delete;
  DeviceArgs& operator=(const DeviceArgs&) = delete;
  ~DeviceArgs();

  /// `value` as a parameter of that kind. Tensors that are `written` are noted for read_back().
  RawArg pass(HostArg& value, const RawArg& kind, bool written);
  /// Null for 0 bytes.
  void* allocate(uint64_t bytes);
  /// Throws CallFault if a kernel wrote between the elements of a view.
  void read_back();

 private:
  struct Written {
    HostTensor* host;
    const aclTensor* descriptor;
    const std::vector<uint8_t>* storage;
  };

  aclTensor* tensor(HostTensor& host, bool written);
  void* freed_later(void* memory);
  template <class T>
  const T* owned(T* handle, aclnnStatus (*destroy)(const T*));

  /// The storage of tensors that are not plain. The device uses the others' own bytes.
  std::deque<std::vector<uint8_t>> spread_;
  std::vector<Written> written_;
  std::vector<std::function<void()>> cleanups_;
};

/// Throws Refusal with the runtime's message unless `status` is 0.
void require_success(int status);

}  // namespace aivsim
