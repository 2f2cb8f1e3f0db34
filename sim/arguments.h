// A kernel's arguments, from the `--arg` specifications of docs/cli.md.
#pragma once

#include <deque>

#include "isa/lower/code.h"
#include "sim/io/tensor.h"
#include "sim/stream/buffers.h"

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

  Buffers& memory() { return memory_; }
  /// One for each parameter, as a scalar register holds it.
  const std::vector<uint64_t>& values() const { return values_; }
  const std::deque<Buffer>& buffers() const { return buffers_; }

  /// Replaces the `out` and `inout` files: all of them, or none.
  void save() const;

 private:
  uint64_t add_buffer(const std::string& spec, const Value& parameter);

  std::deque<Buffer> buffers_;
  Buffers memory_;
  std::vector<uint64_t> values_;
};

}  // namespace aivsim
