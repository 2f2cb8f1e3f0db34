// Which register variables the statements of a function read before they write them, and which they write.
#pragma once

#include <set>

#include "runtime/native/function/statements.h"

namespace aivsim::native {

using Variable = std::pair<RegFile, uint32_t>;
using Variables = std::set<Variable>;

inline Variable variable_of(RegId reg) { return {reg.file, reg.index}; }

class Liveness {
 public:
  /// Throws InputError if more unaligned streams are live than the hardware has registers for.
  explicit Liveness(const Statements& function) { before(function, {}); }

  /// Those that a branch or a loop writes and that are read after it, or in its next pass.
  Variables carried_by(const Statement& statement) const;

 private:
  /// Those that are live before the statements, if `live` are after them.
  Variables before(const Statements& statements, Variables live);
  void count_streams(const Inst& inst, const Variables& live);

  std::map<const Statement*, Variables> live_at_end_;
  std::map<const Statement*, Variables> read_by_loops_;
  std::map<Variable, Role> stream_roles_;
};

}  // namespace aivsim::native
