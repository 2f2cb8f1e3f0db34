// Random vector functions that keep far more values alive than there are registers, against a plain model.
#include <random>

#include <gtest/gtest.h>

#include "isa/base/strings.h"
#include "tests/support/kernel.h"

namespace aivsim::testing {
namespace {

/// A mask has 0 or 1 in each lane.
using Words32 = std::array<uint32_t, 64>;
using Ids = std::vector<size_t>;
using Action = std::function<void()>;

/// Writes the text of a function and, beside it, closures that compute the same values.
class Generator {
 public:
  explicit Generator(unsigned seed) : random_(seed) {
    Ids visible;
    for (size_t i = 0; i < 6 + below(40); ++i) {
      visible.push_back(define(false));
      for (uint32_t& lane : values_.back()) input.push_back(lane = random_());
      text_ += fmt::format("%{} = pto.vlds %ub[{}] -> !v\n", visible.back(), 64 * i);
    }
    visible.push_back(define(true));
    values_.back().fill(1);
    text_ += fmt::format("%{} = pto.pbitcast %all -> !m\n", visible.back());
    block(visible, 0)();
    text_ += "pto.mem_bar \"VLD_VST\"\n";
    for (const size_t id : visible) {
      if (below(4) == 0) continue;
      if (is_mask_[id]) text_ += fmt::format("%bits{0} = pto.vdup 1, %{0} -> !v\n", id);
      text_ +=
          fmt::format("pto.vsts %{}{}, %ub[{}], %all\n", is_mask_[id] ? "bits" : "", id, expected.size());
      expected.insert(expected.end(), values_[id].begin(), values_[id].end());
    }
  }

  std::string text() const {
    return fmt::format(R"(!v = !pto.vreg<64xui32>
!m = !pto.mask<b32>
func.func @f(%in: !pto.ptr<ui32, gm>, %out: !pto.ptr<ui32, gm>) {{
%c0 = arith.constant 0 : i64
%c1 = arith.constant 1 : i64
%c2 = arith.constant 2 : i64
%c3 = arith.constant 3 : i64
%ub = pto.castptr 0 -> !pto.ptr<ui32, ub>
pto.mte_gm_ub %in, %ub, 0, {} nburst(1, 0, 0)
pto.barrier "PIPE_ALL"
pto.vecscope {{
%all = pto.pset_b32 "PAT_ALL" : !m
{}}}
pto.barrier "PIPE_ALL"
pto.mte_ub_gm %ub, %out, {} nburst(1, 0, 0)
return
}})",
                       4 * input.size(), text_, 4 * expected.size());
  }

  std::vector<uint32_t> input;
  std::vector<uint32_t> expected;

 private:
  size_t below(size_t limit) { return random_() % limit; }

  size_t define(bool mask) {
    is_mask_.push_back(mask);
    values_.emplace_back();
    return values_.size() - 1;
  }

  /// Favours recent values, so that there are short lives among the long ones.
  size_t choose(const Ids& visible, bool mask) {
    Ids fitting;
    std::copy_if(visible.begin(), visible.end(), std::back_inserter(fitting),
                 [&](size_t id) { return is_mask_[id] == mask; });
    return fitting[fitting.size() - 1 -
                   below(below(2) == 0 ? fitting.size() : std::min<size_t>(fitting.size(), 4))];
  }

  /// For each of `pattern`: a visible value of its kind, or with nothing visible a new one.
  Ids like(const Ids& pattern, const Ids& visible = {}) {
    Ids ids;
    for (const size_t id : pattern)
      ids.push_back(visible.empty() ? define(is_mask_[id]) : choose(visible, is_mask_[id]));
    return ids;
  }

  /// `format` has the fields value, type and the matching one of `others`.
  std::string listed(const Ids& ids, const char* format = "%{0}", const Ids& others = {}) const {
    std::vector<std::string> items;
    for (size_t i = 0; i < ids.size(); ++i) {
      items.push_back(fmt::format(fmt::runtime(format), ids[i], is_mask_[ids[i]] ? "!m" : "!v",
                                  others.empty() ? 0 : others[i]));
    }
    return join(items);
  }

  void assign(const Ids& to, const Ids& from) {
    std::vector<Words32> copies;
    for (const size_t id : from) copies.push_back(values_[id]);
    for (size_t i = 0; i < to.size(); ++i) values_[to[i]] = copies[i];
  }

  Action instruction(Ids& visible) {
    struct Kind {
      const char* format;
      std::string_view operands;
      std::string_view results;
      std::array<uint32_t, 2> (*lane)(uint32_t, uint32_t, uint32_t, uint32_t);
    };
    using Out = std::array<uint32_t, 2>;
    using U = uint32_t;
    static const std::array<Kind, 7> kinds{{
        {"pto.vadd {}, %all", "vv", "v", [](U a, U b, U, U) { return Out{a + b}; }},
        {"pto.vmula {}, %all", "vvv", "v", [](U a, U b, U c, U) { return Out{a + b * c}; }},
        {"pto.vsel {}", "vvm", "v", [](U a, U b, U m, U) { return Out{m != 0 ? a : b}; }},
        {"pto.vcmp {}, %all, \"lt\"", "vv", "m", [](U a, U b, U, U) { return Out{a < b ? 1U : 0U}; }},
        {"pto.psel {}", "mmm", "m", [](U a, U b, U m, U) { return Out{m != 0 ? a : b}; }},
        {"pto.vmull {}, %all", "vv", "vv",
         [](U a, U b, U, U) {
           return Out{a * b, static_cast<U>(uint64_t{a} * b >> 32U)};
         }},
        {"pto.vaddcs {}", "vvmm", "vm",
         [](U a, U b, U c, U m) {
           return Out{m * (a + b + c), m * static_cast<U>((uint64_t{a} + b + c) >> 32U)};
         }},
    }};
    const Kind& kind = kinds[below(kinds.size())];
    Ids in;
    Ids out;
    for (const char letter : kind.operands) in.push_back(choose(visible, letter == 'm'));
    for (const char letter : kind.results) out.push_back(define(letter == 'm'));
    text_ += listed(out) + " = " + fmt::format(fmt::runtime(kind.format), listed(in)) + "\n";
    visible.insert(visible.end(), out.begin(), out.end());
    in.resize(4);
    return [this, in, out, lane = kind.lane] {
      for (size_t i = 0; i < 64; ++i) {
        const Out results = lane(values_[in[0]][i], values_[in[1]][i], values_[in[2]][i], values_[in[3]][i]);
        for (size_t r = 0; r < out.size(); ++r) values_[out[r]][i] = results[r];
      }
    };
  }

  /// A region's operations and its ending, whose values go to `to`.
  Action region(Ids visible, const Ids& arguments, const Ids& to, const std::string& ending, size_t depth,
                bool counted = false) {
    visible.insert(visible.end(), arguments.begin(), arguments.end());
    const Action body = block(visible, depth + 1);
    const Ids yielded = like(to, below(3) == 0 && !arguments.empty() ? arguments : visible);
    text_ += fmt::format("{}{} : {}{}\n}}", ending, listed(yielded), counted ? "i64, " : "",
                         listed(yielded, "{1}"));
    return [this, body, to, yielded] {
      body();
      assign(to, yielded);
    };
  }

  Action structure(Ids& visible, size_t depth) {
    Ids initial(1 + below(depth == 0 ? 14 : 5));
    for (size_t& id : initial) id = choose(visible, below(3) == 0);
    const Ids carried = like(initial);
    const Ids results = like(initial);
    const Ids outer = visible;
    visible.insert(visible.end(), results.begin(), results.end());
    const std::string types = listed(initial, "{1}");
    const std::string bindings = listed(carried, "%{0} = %{2}", initial);
    const size_t id = results[0];
    const size_t trips = below(4);
    const size_t kind = below(3);
    if (kind == 0) {
      text_ += fmt::format("%if{0} = arith.cmpi ult, %c{1}, %c2\n{2} = scf.if %if{0} -> ({3}) {{\n", id,
                           trips, listed(results), types);
      const Action then = region(outer, {}, results, "scf.yield ", depth);
      text_ += " else {\n";
      const Action otherwise = region(outer, {}, results, "scf.yield ", depth);
      return trips < 2 ? then : otherwise;
    }
    Action test = [this, results, carried] { assign(results, carried); };
    Action body;
    if (kind == 1) {
      text_ += fmt::format("{} = scf.for %i{} = %c0 to %c{} step %c1 iter_args({}) -> ({}) : i64 {{\n",
                           listed(results), id, trips, bindings, types);
      body = region(outer, carried, carried, "scf.yield ", depth);
    } else {
      const Ids passed = like(initial);
      text_ += fmt::format(
          "%n{0}, {1} = scf.while (%i{0} = %c0, {2}) : (i64, {3}) -> (i64, {3}) {{\n%go{0} = arith.cmpi ult, "
          "%i{0}, %c{4}\n",
          id, listed(results), bindings, types, trips);
      test = region(outer, carried, results, fmt::format("scf.condition(%go{0}) %i{0}, ", id), depth, true);
      text_ += fmt::format(" do {{\n^bb0(%j{0}: i64, {1}):\n%k{0} = arith.addi %j{0}, %c1\n", id,
                           listed(passed, "%{0}: {1}"));
      body = [this, passed, results,
              after = region(outer, passed, carried, fmt::format("scf.yield %k{}, ", id), depth, true)] {
        assign(passed, results);
        after();
      };
    }
    return [=, this] {
      assign(carried, initial);
      for (size_t trip = 0; test(), trip < trips; ++trip) body();
    };
  }

  Action block(Ids& visible, size_t depth) {
    std::vector<Action> actions(depth == 0 ? 30 : below(9));
    for (Action& action : actions) {
      action = depth < 3 && below(7) == 0 ? structure(visible, depth) : instruction(visible);
      if (!text_.ends_with('\n')) text_ += '\n';
    }
    return [actions] {
      for (const Action& action : actions) action();
    };
  }

  std::mt19937 random_;
  std::vector<bool> is_mask_;
  std::vector<Words32> values_;
  std::string text_;
};

TEST(Spilling, IsRefusedWithoutAStack) {
  const std::string error = input_error_of([] {
    lower_text(source_file("kernels/softmax.pto"), {"ub.reserved_bytes=0", "vector.registers=4"});
  });
  EXPECT_NE(error.find("must spill registers, but the config leaves it no stack"), std::string::npos)
      << error;
}

TEST(Spilling, LeavesValuesUnchanged) {
  size_t vector_spills = 0;
  size_t mask_spills = 0;
  for (unsigned seed = 0; seed < 150; ++seed) {
    const Generator program(seed);
    for (const std::vector<std::string>& settings :
         {std::vector<std::string>{}, {"vector.registers=5", "vector.mask_registers=5"}}) {
      const Outcome outcome = run_text(
          program.text(), {.buffers = {bytes_from(program.input), Bytes(4 * program.expected.size())},
                           .settings = settings,
                           .options = {.check = false, .timing = seed < 20}});
      ASSERT_EQ(outcome.diagnostics(), "") << "seed " << seed;
      ASSERT_TRUE(outcome.buffers[1] == bytes_from(program.expected)) << "seed " << seed << ":\n"
                                                                      << program.text();
    }
    if (seed >= 20) continue;
    for (const Inst& inst : lower_text(program.text()).insts) {
      if (inst.from_allocator && !inst.in.empty())
        ++(inst.in[0].file == RegFile::kMask ? mask_spills : vector_spills);
    }
  }
  EXPECT_GT(vector_spills, 100);
  EXPECT_GT(mask_spills, 100);
}

}  // namespace
}  // namespace aivsim::testing
