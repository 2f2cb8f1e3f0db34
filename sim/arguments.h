// A kernel's arguments, from the `--arg` specifications of docs/cli.md.
#pragma once

#include <deque>

#include "sim/io/tensor.h"
#include "sim/run.h"

namespace aivsim {

/// What a kernel takes. Names and types are spelled as its language has them.
struct KernelSignature {
  struct Parameter {
    std::string name;
    Type type;
    std::string type_text;
    size_t struct_bytes = 0;  ///< Of a struct that is passed by value, which has no `type`.
  };

  std::string name;
  SourceLoc loc;
  std::vector<Parameter> parameters{};
};

KernelSignature signature_of(const Code& code);

/// The bits of a number for a parameter of that type. Throws InputError if it does not fit.
uint64_t read_scalar(std::string_view text, const Type& type);

class Arguments {
 public:
  struct Buffer {
    std::string name;
    Tensor tensor;
    std::string path;        ///< Empty if the data is generated.
    bool is_result = false;  ///< `inout`, `out` or `zero`.

    bool is_saved() const { return is_result && !path.empty(); }
  };

  /// Reads or makes the data. Throws InputError if a specification is malformed or does not suit its
  /// parameter.
  Arguments(const KernelSignature& kernel, const std::vector<std::string>& specs);
  Arguments(const Code& code, const std::vector<std::string>& specs) : Arguments(signature_of(code), specs) {}

  /// For run_kernel(), which changes the buffers in place.
  const std::vector<RunArgument>& values() { return values_; }
  const std::deque<Buffer>& buffers() const { return buffers_; }

  /// Replaces the `out` and `inout` files: all of them, or none.
  void save() const;

 private:
  RunArgument read(const std::string& spec, const KernelSignature::Parameter& parameter);
  HostBuffer add_buffer(const std::string& spec, const std::string& name, DType element);

  std::deque<Buffer> buffers_;
  std::vector<RunArgument> values_;
};

}  // namespace aivsim
