// The kernel that a command or a study names: `.pto` text, or a source that aivsim-c++ compiles.
#pragma once

#include "runtime/native/loaded_kernel.h"

namespace aivsim {

bool is_compiled_source(const std::string& path);

/// aivsim-c++, beside this program or else on the PATH.
std::string driver_program();

struct CompiledKernel {
  std::filesystem::path library;  ///< Its name follows from all that went into it.
  std::string warnings{};
};

/// Takes it from the cache if it is there. Throws InputError, with the compiler's messages.
CompiledKernel compile_kernel(const std::string& path, const std::string& entry,
                              const std::vector<std::string>& flags);

class KernelFile {
 public:
  explicit KernelFile(Code lowered) : kernel_(std::move(lowered)) {}
  explicit KernelFile(const CompiledKernel& compiled) : kernel_(native::LoadedKernel(compiled.library)) {}

  /// Null for a compiled kernel, whose instructions are known only as it runs.
  const Code* code() const { return std::get_if<Code>(&kernel_); }
  KernelSignature signature() const;
  LaunchResult run(const Config& config, Arguments& arguments, const LaunchOptions& options) const;

 private:
  std::variant<Code, native::LoadedKernel> kernel_;
};

}  // namespace aivsim
