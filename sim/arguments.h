// A kernel's arguments, from the `--arg` specifications of docs/cli.md.
#pragma once

#include <deque>

#include "sim/io/tensor.h"
#include "sim/run.h"

namespace aivsim {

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
  Arguments(const Code& code, const std::vector<std::string>& specs);

  /// For run_kernel(), which changes the buffers in place.
  const std::vector<RunArgument>& values() { return values_; }
  const std::deque<Buffer>& buffers() const { return buffers_; }

  /// Replaces the `out` and `inout` files: all of them, or none.
  void save() const;

 private:
  HostBuffer add_buffer(const std::string& spec, const Value& parameter);

  std::deque<Buffer> buffers_;
  std::vector<RunArgument> values_;
};

}  // namespace aivsim
