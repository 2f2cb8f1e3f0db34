// The kernel that a command or a study names: `.pto` text, or a source that aivsim-c++ compiles.
#pragma once

#include "runtime/native/loaded_kernel.h"

namespace aivsim {

bool is_compiled_source(const std::string& path);

/// aivsim-c++, beside this program or else on the PATH.
std::string driver_program();

/// Neither text ends with a line break.
struct DriverOutput {
  bool succeeded = false;
  std::string output;
  std::string messages;
};

/// `command` starts with driver_program(). Throws InputError if that is missing.
DriverOutput run_driver(const std::vector<std::string>& command);

struct CompiledKernel {
  std::filesystem::path library;  ///< Its name follows from all that went into it.
  std::string warnings{};
};

/// Takes it from the cache if it is there. Throws InputError, with the compiler's messages.
CompiledKernel compile_kernel(const std::string& path, const std::string& entry,
                              const std::vector<std::string>& flags,
                              const std::string& program = driver_program());

class KernelFile {
 public:
  explicit KernelFile(Code lowered) : kernel_(std::move(lowered)) {}
  explicit KernelFile(const CompiledKernel& compiled) : kernel_(native::LoadedKernel(compiled.library)) {}

  /// Null for a compiled kernel, whose instructions are known only as it runs.
  const Code* code() const { return std::get_if<Code>(&kernel_); }
  KernelSignature signature() const;
  LaunchResult run(const Config& config, const std::vector<RunArgument>& arguments,
                   const LaunchOptions& options) const;
  /// With `warm`, it times a second launch on the same data, which finds L2 as the first left it.
  LaunchResult run_with_flags(const Config& config, const std::vector<RunArgument>& arguments,
                              const CommonOptions& flags) const;

 private:
  std::variant<Code, native::LoadedKernel> kernel_;
};

}  // namespace aivsim
