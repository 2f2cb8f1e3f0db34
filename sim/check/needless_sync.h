// Finds the flags and barriers that order nothing, by checking the launch once more without each of them.
#pragma once

#include <list>

#include "sim/check/race_finder.h"

namespace aivsim {

class NeedlessSync {
 public:
  /// `code` must be complete.
  explicit NeedlessSync(const Code& code);

  void consume(const Piece& piece);
  std::vector<Diagnostic> finish();

 private:
  void drop_needed();
  /// `id` and the waits and sets that share a flag with it, directly or through others.
  std::set<uint32_t> partners_of(uint32_t id) const;

  const Code& code_;
  FunctionPlans plans_;
  FlagPairs pairs_;
  RaceFinder as_written_;
  /// One for each wait or barrier whose absence has made no difference yet.
  std::list<RaceFinder> trials_;
  /// The waits and barriers that have run, by Inst::id, with what they were about.
  std::map<uint32_t, std::string> ran_;
};

}  // namespace aivsim
