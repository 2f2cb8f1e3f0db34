// A compiled kernel that has no host program: a shared library from `aivsim-c++ --kernel`.
#pragma once

#include "aivsim/native/entry.h"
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

 private:
  Entry entry_;
  KernelSignature signature_;
};

}  // namespace aivsim::native
