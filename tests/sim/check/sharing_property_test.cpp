// Random programs whose blocks share GM: signals against the brute-force graph, and the data cache against a
// machine with real write-back caches.
#include <random>

#include <gtest/gtest.h>

#include "tests/sim/check/reference.h"
#include "tests/support/script.h"

namespace aivsim::testing {
namespace {

using namespace ops;

std::string in_gm(int byte) { return fmt::format("%g{}", byte); }

/// Blocks copy to and from a few places, and signal to each other. A word is awaited only after its post has
/// been drawn, so nothing hangs.
class SignallingProgram {
 public:
  explicit SignallingProgram(uint32_t seed) : random_(seed), steps_(2 + below(3)) {
    for (int left = 6 + below(24); left != 0; --left) add_step(below(steps_.size()));
    script = {store_scalar("%w1", "%u3968"), barrier("ALL")};
    for (size_t block = 0; block < steps_.size(); ++block) {
      script.push_back(only_block(static_cast<int>(block)));
      reference.begin_block();
      for (const auto& [text, describe] : steps_[block]) {
        describe(script.size() + 2);
        script.push_back(text);
      }
      script.emplace_back(kEnd);
    }
  }

  uint64_t blocks() const { return steps_.size(); }

  Script script;
  Reference reference;

 private:
  using Step = std::pair<std::string, std::function<void(size_t line)>>;

  int below(size_t limit) { return static_cast<int>(random_() % limit); }
  static std::string word_at(int word) { return in_gm(4096 + 64 * word); }

  void add_step(int block) {
    std::vector<Step>& steps = steps_[block];
    const int choice = below(10);
    const std::string pipe = below(2) == 0 ? "MTE2" : "MTE3";
    if (choice < 3) {
      steps.push_back(copy(pipe));
    } else if (choice < 5) {
      const std::string held = below(2) == 0 ? "ALL" : pipe;
      steps.emplace_back(barrier(held), [=, this](size_t) { reference.barrier(held); });
    } else if (choice < 7 || words_ == 0) {
      const int word = words_++;
      const bool by_copy = below(2) == 0;
      steps.emplace_back(
          by_copy ? copy_out("%u3968", word_at(word), {4}) : store_direct("%w1", word_at(word)),
          [=, this](size_t) { reference.post(by_copy ? "MTE3" : "S", word); });
      posters_.push_back(block);
    } else if (const int word = words_ - 1 - below(std::min(words_, 2)); posters_[word] != block) {
      steps.emplace_back(spin_on(word_at(word)), [=, this](size_t) { reference.await(word); });
    }
  }

  /// Each has its own bytes of UB.
  Step copy(const std::string& pipe) {
    const int address = 32 * below(4);
    const std::string ub = fmt::format("%u{}", 64 * copies_++);
    Reference::Bytes bytes;
    for (int at = 0; at < 64; ++at) bytes.set(Reference::kGm + address + at);
    const bool writes = pipe == "MTE3";
    return {writes ? copy_out(ub, in_gm(address), {64}) : copy_in(in_gm(address), ub, {64}),
            [=, this](size_t line) {
              reference.access(pipe,
                               writes ? Reference::Access{line, {}, bytes} : Reference::Access{line, bytes});
            }};
  }

  std::mt19937 random_;
  std::vector<std::vector<Step>> steps_;  ///< By block.
  std::vector<int> posters_;
  int words_ = 0;
  int copies_ = 0;
};

TEST(SharingProperty, SignalsOrderWhatTheBruteForceGraphOrders) {
  size_t silent = 0;
  size_t races = 0;
  for (uint32_t seed = 0; seed < 500; ++seed) {
    SignallingProgram program(seed);
    SCOPED_TRACE(fmt::format("seed {}\n{}", seed, kernel_of(program.script)));
    ASSERT_FALSE(program.reference.deadlocks());
    const Reference::LinePairs expected = program.reference.races();
    // Without timing, a poll spins for long before the next block has its turn.
    const Outcome run =
        run_script(program.script, {.options = {.blocks = program.blocks(), .timing = seed % 100 != 0}});
    Reference::LinePairs found;
    for (const Diagnostic& finding : run.result.diagnostics) {
      if (finding.kind == kinds::kRace)
        found.insert(std::minmax<size_t>({finding.locations.at(0).line, finding.locations.at(1).line}));
    }
    ASSERT_EQ(found, expected) << run.diagnostics();
    races += expected.size();
    silent += expected.empty() ? 1 : 0;
  }
  EXPECT_GT(silent, 30U);
  EXPECT_GT(races, 500U);
}

/// Caches that write a line back as late as they may, beside what a coherent memory would hold. Every write
/// has a new value.
class CachedMachine {
 public:
  static constexpr int kWordsInLine = 16;

  void load(int core, int word) { observe(fetch(core, word).words[word % kWordsInLine], word); }
  void store(int core, int word) {
    Line& line = fetch(core, word);
    line.words[word % kWordsInLine] = coherent_[word] = ++writes_;
    line.is_dirty = true;
  }
  void load_past(int word) { observe(memory_[word], word); }
  void store_past(int word) { memory_[word] = coherent_[word] = ++writes_; }
  void flush(int core, int word) {
    const int first = word - word % kWordsInLine;
    const auto held = lines_.extract({core, first});
    for (int at = 0; held && held.mapped().is_dirty && at < kWordsInLine; ++at)
      memory_[first + at] = held.mapped().words[at];
  }
  /// A dirty line may be evicted at any time.
  void look_at_dirty_lines() {
    for (const auto& [place, line] : lines_) {
      for (int at = 0; line.is_dirty && at < kWordsInLine; ++at) observe(line.words[at], place.second + at);
    }
  }

  /// Whether an outdated value was ever loaded, or could have been written back.
  bool went_wrong = false;

 private:
  struct Line {
    std::array<int, kWordsInLine> words{};
    bool is_dirty = false;
  };

  void observe(int value, int word) { went_wrong = went_wrong || value != coherent_[word]; }
  Line& fetch(int core, int word) {
    const int first = word - word % kWordsInLine;
    const auto [entry, is_new] = lines_.try_emplace({core, first});
    for (int at = 0; is_new && at < kWordsInLine; ++at) entry->second.words[at] = memory_[first + at];
    return entry->second;
  }

  std::map<int, int> memory_;
  std::map<int, int> coherent_;
  std::map<std::pair<int, int>, Line> lines_;
  int writes_ = 0;
};

TEST(SharingProperty, TheDataCacheWarnsExactlyWhenRealCachesGoWrong) {
  size_t wrong = 0;
  for (uint32_t seed = 0; seed < 600; ++seed) {
    std::mt19937 random(seed);
    CachedMachine machine;
    Script script;
    // One block at a time, so that only the caches can go wrong.
    for (uint32_t steps = 2 + random() % 6; steps != 0; --steps) {
      const int core = static_cast<int>(random() % 2);
      const int word = static_cast<int>(random() % 2 + (random() % 4 == 0 ? CachedMachine::kWordsInLine : 0));
      const std::string place = in_gm(4 * word);
      const std::array texts{load_scalar("%v", place), store_scalar("%w1", place), load_direct("%v", place),
                             store_direct("%w1", place), flush(place)};
      const size_t choice = std::array{0, 0, 1, 1, 2, 3, 4, 4}[random() % 8];
      if (choice == 0) machine.load(core, word);
      if (choice == 1) machine.store(core, word);
      if (choice == 2) machine.load_past(word);
      if (choice == 3) machine.store_past(word);
      if (choice == 4) machine.flush(core, word);
      machine.look_at_dirty_lines();
      script.push_back(fmt::format("{} {} {} {}", only_block(core), texts.at(choice), kEnd, kSyncAll));
    }
    const Outcome run = run_script(script, {.options = {.blocks = 2, .timing = false}});
    const std::string found = summary_of(run.result, kinds::kRace);
    ASSERT_EQ(!found.empty(), machine.went_wrong) << "seed " << seed << "\n"
                                                  << kernel_of(script) << run.diagnostics();
    ASSERT_EQ(found.find("error"), std::string::npos);
    wrong += machine.went_wrong ? 1 : 0;
  }
  EXPECT_GT(wrong, 100U);
  EXPECT_LT(wrong, 400U);
}

}  // namespace
}  // namespace aivsim::testing
