// The launch of a project's kernel that its tiling function has asked for.
#pragma once

#include "runtime/native/loaded_kernel.h"
#include "tools/project/definition.h"

namespace aivsim::project {

struct Tiling {
  TilingReport report;
  uint64_t blocks = 0;
  uint64_t dynamic_ub_bytes = 0;
  std::vector<uint8_t> bytes;
  std::string printed;  ///< By the tiling function.
  fs::path library{};   ///< Of the kernel for its key.
};

/// New memory for a kernel, which starts with `bytes` of `contents` and goes on with zeros.
rt::Range allocated(uint64_t size, std::string name, const void* contents = nullptr, uint64_t bytes = 0);

class Launch {
 public:
  /// Loads the kernel. Throws InputError if that does not suit the definition, or the key.
  Launch(const Project& project, const Definition& definition, const Call& call, Tiling tiling);

  /// Takes the position of a tensor in tensors_of(), and the shape that the kernel has given it.
  using Resize = std::function<void(size_t, const Dims&)>;
  /// `tensors` has the memory of each of tensors_of().
  rt::Call bound(const rt::Memory& device, const std::vector<rt::Range>& tensors, const rt::Range& workspace,
                 const Resize& resize) const;

  /// On the runtime's own stream, with the bytes of `call`, which gets the outputs. Returns false if it
  /// faults.
  bool run(Call& call) const;

  /// Of each of tensors_of(), such as `x` or `x[2]`.
  Words tensor_names() const;

 private:
  struct Argument {
    Parameter parameter;
    std::vector<Dims> shapes;
  };

  std::string type_;
  std::string operands_;
  Tiling tiling_;
  native::LoadedKernel kernel_;
  std::vector<Argument> arguments_;
  /// The tensors whose shapes the kernel gives.
  std::vector<size_t> computed_;
  /// The outputs that start with a value other than 0: each one's position, and the bytes of an element.
  std::vector<std::pair<size_t, std::vector<uint8_t>>> filled_;
};

}  // namespace aivsim::project
