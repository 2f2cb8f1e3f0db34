// Random small programs, each made twice: as text for the simulator, and as calls to the brute-force
// reference.
#include <random>

#include <gtest/gtest.h>

#include "tests/sim/check/reference.h"
#include "tests/support/script.h"

namespace aivsim::testing {
namespace {

using namespace ops;

/// Where a run stands: the values of `%block`, of the outer loop's `%i` and of a function's `%j`.
struct Place {
  int block = 0;
  int i = 0;
  int j = 0;
};
using Action = std::function<void(Reference&, Place)>;
using Actions = std::vector<Action>;

/// A pointer that may move with one of the three indices.
struct Pointer {
  std::string name;
  std::string definition;
  int base = 0;
  int step = 0;
  int Place::*index = nullptr;

  Reference::Bytes bytes(Place place, int count, int rows = 1, int stride = 0) const {
    const size_t first = base + step * (place.*index) + (name[1] == 'g' ? Reference::kGm : 0);
    Reference::Bytes all;
    for (int k = 0; k < rows * count; ++k) all.set(first + k / count * stride + k % count);
    return all;
  }
};

class RandomProgram {
 public:
  explicit RandomProgram(uint32_t seed) : random_(seed), blocks_(1 + below(3)), spread_(8 << below(4)) {
    const int trips = 1 + below(3);
    script_.push_back(loop("%i", trips));
    for (int left = 4 + below(10); left != 0; --left) add_operation();
    while (!owed_.empty()) pay();
    script_.emplace_back(kEnd);
    for (Place place; place.block < blocks_; ++place.block) {
      reference.begin_block();
      for (place.i = 0; place.i < trips; ++place.i) {
        for (const Action& action : actions_) action(reference, place);
      }
    }
  }

  std::string text() const { return kernel_of(script_); }
  uint64_t blocks() const { return blocks_; }
  bool waits_early() const { return waits_early_; }

  Reference reference;

 private:
  int below(size_t limit) { return static_cast<int>(random_() % limit); }
  std::string one_of(const std::vector<std::string>& choices) { return choices[below(choices.size())]; }
  std::string some_pipe() { return one_of({"S", "V", "V", "MTE2", "MTE2", "MTE3", "MTE3"}); }
  size_t line() const { return script_.size() + 2; }

  void emit(const std::string& text, const Action& action) {
    script_.push_back(text);
    actions_.push_back(action);
  }

  Pointer pointer(char space, int unit, bool in_function = false) {
    Pointer made{fmt::format("%{}p{}", space, ++names_), "", below(spread_) * 32 + below(32 / unit) * unit,
                 32 * below(10), &Place::i};
    std::string index = "%i";
    if (in_function) std::tie(index, made.index) = std::pair("%j", &Place::j);
    if (space == 'g' && below(2) == 0) std::tie(index, made.index) = std::pair("%block", &Place::block);
    made.definition = advance(made.name, fmt::format("%{}{}", space, made.base), index, made.step) + " ";
    return made;
  }

  void add_operation() {
    const int choice = below(20);
    if (choice < 7) return add_access();
    if (choice < 12) return add_flag();
    if (choice < 15 && !owed_.empty()) return pay();
    if (choice < 17) return add_buffer();
    const std::string pipe = one_of({"MTE2", "MTE3", "MTE2", "MTE3", "V", "ALL", ""});
    if (pipe.empty()) return emit(kSyncAll, [](Reference& r, Place) { r.sync_all(); });
    emit(barrier(pipe), [=](Reference& r, Place) { r.barrier(pipe); });
  }

  /// One half now, and the other at once or some lines later.
  void add_flag() {
    const std::string from = some_pipe();
    const std::string to = some_pipe();
    const int id = below(2);
    if (from == to) return;
    std::pair<std::string, Action> first{set_flag(from, to, id),
                                         [=](Reference& r, Place) { r.set_flag(from, to, id); }};
    std::pair<std::string, Action> second{wait_flag(from, to, id),
                                          [=](Reference& r, Place) { r.wait_flag(from, to, id); }};
    if (below(6) == 0) {
      std::swap(first, second);
      waits_early_ = true;
    }
    emit(first.first, first.second);
    owed_.push_back(second);
    if (below(2) == 0) pay();
  }

  void pay() {
    emit(owed_.back().first, owed_.back().second);
    owed_.pop_back();
  }

  void add_buffer() {
    const std::string pipe = some_pipe();
    const int id = below(2);
    emit(get_buf(pipe, id), [=](Reference& r, Place) { r.get_buf(pipe, id); });
    add_access(pipe);
    emit(rls_buf(pipe, id), [=](Reference& r, Place) { r.rls_buf(pipe, id); });
  }

  void add_access(std::string pipe = {}) {
    if (pipe.empty()) pipe = some_pipe();
    if (pipe == "S") return add_scalar_access();
    if (pipe != "V") return add_copy(pipe);
    if (below(4) != 0) return add_function();
    const Pointer from = pointer('u', 32);
    const Pointer to = pointer('u', 32);
    emit(from.definition + to.definition + copy_within(from.name, to.name, 64),
         [=, at = line()](Reference& r, Place p) {
           r.access("V", {at, from.bytes(p, 64), to.bytes(p, 64)});
         });
  }

  void add_scalar_access() {
    const Pointer where = pointer(below(2) == 0 ? 'u' : 'g', 4);
    // What a block loads from another is a signal, and sharing_property_test.cpp covers those.
    const bool writes = below(2) == 0 || blocks_ > 1;
    emit(where.definition + (writes ? store_scalar("%w1", where.name) : load_scalar(fresh(), where.name)),
         [=, at = line()](Reference& r, Place p) { r.access("S", touching(at, writes, where.bytes(p, 4))); });
  }

  void add_copy(const std::string& pipe) {
    const Pointer ub = pointer('u', 32);
    const Pointer gm = pointer('g', 4);
    const Shape shape{4 + 4 * below(24), 1 + below(4), 32 * below(6), 4 * below(50)};
    const bool inward = pipe == "MTE2";
    const bool is_atomic = !inward && below(3) == 0;
    const std::string copy = inward ? copy_in(gm.name, ub.name, shape) : copy_out(ub.name, gm.name, shape);
    emit(ub.definition + gm.definition + (is_atomic ? atomic(copy) : copy),
         [=, at = line()](Reference& r, Place p) {
           const int ub_bytes = inward ? (shape.bytes + 31) / 32 * 32 : shape.bytes;
           const Reference::Bytes in_ub = ub.bytes(p, ub_bytes, shape.rows, shape.ub_stride);
           const Reference::Bytes in_gm = gm.bytes(p, shape.bytes, shape.rows, shape.gm_stride);
           r.access(pipe, {at, inward ? in_gm : in_ub, inward ? in_ub : in_gm, is_atomic});
         });
  }

  void add_function() {
    const int trips = 1 + below(3);
    script_.push_back(function() + " " + loop("%j", trips));
    const Actions outer = std::exchange(actions_, {});
    values_ = {"%ones"};
    for (int left = 1 + below(9); left != 0; --left) add_to_function();
    const Actions body = std::exchange(actions_, outer);
    emit("} }", [=](Reference& r, Place p) {
      r.begin_function();
      for (p.j = 0; p.j < trips; ++p.j) {
        for (const Action& action : body) action(r, p);
      }
    });
  }

  void add_to_function() {
    const int choice = below(12);
    if (choice < 3) return add_mem_bar();
    const std::string a = one_of(values_);
    const std::string b = values_.back();
    const std::string result = fresh();
    if (choice < 5) {
      values_.push_back(result);
      for (const std::string& operand : {a, b}) readers_[operand].push_back(result);
      return emit(add(result, a, b), [=](Reference& r, Place) { r.compute(result, a, b); });
    }
    const bool scalar = choice == 5;
    const bool writes = below(2) == 0;
    const bool half = writes && below(2) == 0;
    const Pointer where = pointer('u', scalar ? 4 : 32, true);
    std::string text = writes ? store(a, where.name, half ? "%half" : "%all") : load(result, where.name);
    if (scalar) {
      text = writes ? store_scalar("%w1", where.name)
                    : fmt::format("{0} {1} = pto.vbr {1}_s : i32 -> {2}",
                                  load_scalar(result + "_s", where.name), result, kVector);
    }
    if (!writes) values_.push_back(result);
    if (writes && !scalar) readers_[a].emplace_back(half ? "%half" : "%all");
    emit(where.definition + text, [=, this, at = line()](Reference& r, Place p) {
      const bool short_one = writes ? half : only_half_is_used(result);
      Reference::Access access = touching(at, writes, where.bytes(p, scalar ? 4 : (short_one ? 128 : 256)));
      if (!scalar) access.through = writes ? a : result;
      r.function_access(std::string(scalar ? "" : "V") + (writes ? "ST" : "LD"), access, writes ? "" : result,
                        writes && !scalar ? a : "");
    });
  }

  void add_mem_bar() {
    const std::string kind =
        one_of({"VST_VLD", "VLD_VST", "VST_VST", "VST_VLD", "VLD_VST", "VST_VST", "VV_ALL", "VS_ALL",
                "SV_ALL", "VST_LD", "VLD_ST", "VST_ST", "ST_VLD", "LD_VST", "ST_VST"});
    const auto side = [&](size_t which) -> std::vector<std::string> {
      if (!kind.ends_with("ALL"))
        return {which == 0 ? kind.substr(0, kind.find('_')) : kind.substr(kind.find('_') + 1)};
      const std::string prefix = kind[which] == 'V' ? "V" : "";
      return {prefix + "LD", prefix + "ST"};
    };
    emit(mem_bar(kind),
         [before = side(0), after = side(1)](Reference& r, Place) { r.mem_bar(before, after); });
  }

  bool only_half_is_used(const std::string& value) {
    const std::vector<std::string>& readers = readers_[value];
    return value == "%half" ||
           (!readers.empty() && std::all_of(readers.begin(), readers.end(), [&](const std::string& reader) {
             return only_half_is_used(reader);
           }));
  }

  std::string fresh() { return fmt::format("%v{}", ++names_); }
  static Reference::Access touching(size_t at, bool writes, const Reference::Bytes& bytes) {
    return writes ? Reference::Access{at, {}, bytes} : Reference::Access{at, bytes};
  }

  std::mt19937 random_;
  int blocks_;
  int spread_;  ///< Of addresses, in blocks of 32 bytes.
  int names_ = 0;
  bool waits_early_ = false;
  Script script_;
  Actions actions_;
  std::vector<std::pair<std::string, Action>> owed_;
  std::vector<std::string> values_;
  /// For each value, the sums made from it and the masks that it is stored under.
  std::map<std::string, std::vector<std::string>> readers_;
};

Reference::LinePairs races_in(const LaunchResult& result) {
  Reference::LinePairs pairs;
  for (const Diagnostic& found : result.diagnostics) {
    if (found.kind == kinds::kRace && found.message.find("nothing orders the two") != std::string::npos)
      pairs.insert(std::minmax<size_t>({found.locations.at(0).line, found.locations.at(1).line}));
  }
  return pairs;
}

/// Which of two unordered blocks finds its line stale depends on which of them ran first.
std::string without_cache_hazards(Outcome outcome) {
  std::erase_if(outcome.result.diagnostics, [](const Diagnostic& found) {
    return found.message.find("data cache") != std::string::npos;
  });
  return outcome.diagnostics();
}

TEST(RaceProperty, NoMissAndNoExtraAgainstBruteForce) {
  // `--gtest_shuffle --gtest_repeat=N` tries other programs.
  const uint32_t first =
      GTEST_FLAG_GET(shuffle) ? ::testing::UnitTest::GetInstance()->random_seed() * 1000 : 0;
  size_t deadlocked = 0;
  size_t silent = 0;
  size_t races = 0;
  for (uint32_t seed = first; seed < first + 600; ++seed) {
    RandomProgram program(seed);
    SCOPED_TRACE(fmt::format("seed {}, {} blocks\n{}", seed, program.blocks(), program.text()));
    // With few registers, values share them and spill; neither may change a finding.
    testing::Setup setup{.buffers = {Bytes(kScriptGmBytes)},
                         .settings = {seed % 2 == 0 ? "vector.registers=32" : "vector.registers=4"},
                         .options = {.blocks = program.blocks(), .timing = false}};
    const Outcome run = run_text(program.text(), setup);
    const bool deadlocks = program.reference.deadlocks();
    ASSERT_EQ(summary_of(run.result, kinds::kDeadlock).starts_with("error"), deadlocks) << run.diagnostics();
    deadlocked += deadlocks ? 1 : 0;
    if (deadlocks) continue;
    const Reference::LinePairs expected = program.reference.races();
    ASSERT_EQ(races_in(run.result), expected) << run.diagnostics();
    races += expected.size();
    silent += expected.empty() ? 1 : 0;

    if (program.blocks() == 1 && !program.waits_early()) {
      const Outcome cured = run_text(with_cures(program.text(), run.result), setup);
      ASSERT_FALSE(cured.result.faulted()) << run.diagnostics() << cured.diagnostics();
    }
    setup.options.timing = true;
    if (seed % 3 == 0) {
      ASSERT_EQ(without_cache_hazards(run_text(program.text(), setup)), without_cache_hazards(run));
    }
  }
  // The programs must be of all sorts for the comparison to mean anything.
  EXPECT_GT(deadlocked, 20U);
  EXPECT_GT(silent, 50U);
  EXPECT_GT(races, 500U);
}

}  // namespace
}  // namespace aivsim::testing
