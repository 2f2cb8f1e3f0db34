// Which register variables a recorded path reads before it writes them, and which it writes.
#pragma once

#include <set>

#include "runtime/native/recording.h"

namespace aivsim::native {

using Variable = std::pair<RegFile, uint32_t>;
using Variables = std::set<Variable>;

inline Variable variable_of(RegId reg) { return {reg.file, reg.index}; }

/// The nodes from `edge` up to the end of the path or the next edge with several ways, which is `fork`.
struct Straight {
  explicit Straight(const Edge& edge);
  explicit Straight(const Node& first);

  std::vector<const Node*> nodes;
  const Edge* fork = nullptr;

 private:
  void extend(const Edge* edge);
};

class Liveness {
 public:
  /// Those that are live before the path, if `after` are live at its end. Notes them for each loop on the
  /// way. Throws InputError if more unaligned streams are live than the hardware has registers for.
  Variables before(const Straight& path, Variables after);
  const Variables& after(const Node& loop) const { return after_loops_.at(&loop); }

  /// Of a loop's body.
  const Variables& read_by(const Node& loop);
  static Variables written_by(const Straight& path);

 private:
  void count_streams(const Node& node, const Variables& live);

  std::map<const Node*, Variables> after_loops_;
  std::map<const Node*, Variables> read_by_loops_;
  std::map<Variable, Role> stream_roles_;
};

}  // namespace aivsim::native
