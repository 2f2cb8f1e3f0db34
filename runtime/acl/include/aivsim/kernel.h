// Launches your own kernels on a stream. No call throws: after a failure, aclGetRecentErrMsg gives the cause.
#pragma once

#include <concepts>
#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "acl/acl_base.h"
#include "isa/ir/program.h"

namespace aivsim {

struct LoadedKernel;
/// A kernel that is ready to be launched any number of times.
using KernelHandle = std::shared_ptr<const LoadedKernel>;

/// `entry` names the function, if there are several.
aclError load_kernel(const Program& program, KernelHandle* kernel, const std::string& entry = {}) noexcept;
/// The same for a `.pto` file.
aclError load_kernel(const std::string& path, KernelHandle* kernel, const std::string& entry = {}) noexcept;

/// A pointer into memory from aclrtMalloc, or a number, which must fit its parameter's type.
struct KernelArgument {
  KernelArgument(const void* pointer) : value(pointer) {}
  KernelArgument(std::signed_integral auto number) : value(int64_t{number}) {}
  KernelArgument(std::unsigned_integral auto number) : value(uint64_t{number}) {}
  KernelArgument(double number) : value(number) {}

  std::variant<const void*, int64_t, uint64_t, double> value;
};

/// Queues the launch. Through a pointer, the kernel may touch the whole allocation that it points into.
aclError launch_kernel(const KernelHandle& kernel, uint64_t blocks, aclrtStream stream,
                       const std::vector<KernelArgument>& arguments) noexcept;

}  // namespace aivsim
