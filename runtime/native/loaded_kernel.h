// A compiled kernel that has no host program: a shared library from `aivsim-c++ --kernel`.
#pragma once

#include "aivsim/native/entry.h"
#include "runtime/acl/launches.h"
#include "runtime/native/device_memory.h"
#include "sim/arguments.h"

namespace aivsim::native {

class LoadedKernel {
 public:
  /// This program must export the runtime's symbols. The library stays loaded. Throws InputError.
  explicit LoadedKernel(const std::filesystem::path& library);

  const KernelSignature& signature() const { return signature_; }

  /// As run_kernel(), with arguments that Arguments has made for signature().
  LaunchResult run(const Config& config, const std::vector<RunArgument>& arguments,
                   const LaunchOptions& options) const;

  /// Null if the library has none of that name.
  const void* symbol(const char* name) const;

  /// For a stream. Every parameter is a pointer, and `pointers` has their host addresses. `ranges` are the
  /// allocations that the kernel uses. Each block calls `prologue` first.
  rt::BoundLaunch bound(const rt::Memory& device, uint64_t blocks, std::vector<uint64_t> pointers,
                        std::vector<rt::Range> ranges, std::function<void()> prologue,
                        uint64_t dynamic_ub_bytes) const;

 private:
  LaunchResult run_on(DeviceMemory memory, const std::function<void()>& body, const rt::Settings& settings,
                      const LaunchOptions& options) const;

  void* library_;
  Entry entry_;
  KernelSignature signature_;
};

}  // namespace aivsim::native
