// Runs every instruction of the table, at every type and in every mode, against its reference.
#include <set>

#include <gtest/gtest.h>

#include "isa/ops/context.h"
#include "isa/ops/simd.h"
#include "isa/ops/table.h"
#include "isa/text/printer.h"
#include "isa/text/reader.h"
#include "tests/isa/generic_form.h"
#include "tests/isa/reference/case.h"
#include "tests/support/kernel.h"

namespace aivsim::testing {
namespace {

using reference::Case;

constexpr size_t kLeastVariants = 3;

const reference::References& references() {
  static const reference::References all = [] {
    reference::References made;
    for (const auto add :
         {reference::add_arithmetic, reference::add_casts, reference::add_control, reference::add_masks,
          reference::add_memory, reference::add_moves, reference::add_reductions, reference::add_scalars,
          reference::add_streams, reference::add_transfers}) {
      add(made);
    }
    return made;
  }();
  return all;
}

/// What the cases of one instruction turned out to contain.
struct Coverage {
  size_t uses = 0;
  DTypeSet types = 0;
  std::set<std::pair<size_t, int64_t>> tokens;

  void add(const Program& program, const OpInfo& info) {
    for (const Function& function : program.functions) {
      walk(function.body, [&](const Operation& op) {
        if (op.form.info != &info) return;
        ++uses;
        types |= set_of(op.form.type);
        for (size_t i = 0; i < info.attrs.size(); ++i) tokens.emplace(i, op.form.attrs[i]);
      });
    }
  }
};

/// Empty if the program does what the case expects, and the same on every SIMD target.
std::string misbehaviour(const Case& c, const std::string& text, bool on_each_target, bool fully) {
  std::vector<Bytes> first;
  for (const SimdTarget target : host_simd_targets()) {
    const bool last = target == host_simd_targets().back();
    if (!on_each_target && !last) continue;
    set_simd_target(target);
    const Outcome outcome = run_text(text, {.buffers = {c.initial_ub(), c.initial_gm()},
                                            .options = {.check = last, .timing = last && fully}});
    const std::string said = outcome.diagnostics();
    if (outcome.result.faulted() == c.fault.empty() || said.find(c.message + c.fault) == std::string::npos)
      return "the diagnostics are: " + said;
    const std::string difference =
        c.fault.empty() ? c.difference(outcome.buffers[0], outcome.buffers[1]) : "";
    if (!difference.empty()) return fmt::format("on {}, {}", name_of(target), difference);
    if (!first.empty() && first != outcome.buffers)
      return fmt::format("{} gives other bits", name_of(target));
    first = outcome.buffers;
  }
  return {};
}

/// The results of `inst` on random registers; result `shared` goes in the register of operand `with`.
std::pair<std::vector<VReg>, std::vector<Mask>> results_of(Inst inst, size_t shared, size_t with) {
  constexpr size_t kRegisters = 8;
  std::minstd_rand random(inst.id + 1);
  std::array<VReg, kRegisters> vectors{};
  std::array<Mask, kRegisters> masks;
  std::array<uint64_t, kRegisters> scalars{};
  std::array<AlignReg, kRegisters> aligns;
  for (uint32_t i = 0; i < inst.in.size(); ++i) {
    inst.in[i].index = i;
    for (uint8_t& byte : vectors[i].bytes) byte = random() >> 8U;
    for (size_t bit = 0; bit < kVectorBytes; ++bit) masks[i].set_bit(bit, vectors[i].bytes[bit] > 64);
    scalars[i] = 1;
  }
  for (size_t i = 0; i < inst.out.size(); ++i) inst.out[i].index = i == shared ? with : inst.in.size() + i;
  ScalarSpecials specials;
  VectorSpecials vector_specials;
  Context x;
  x.inst = &inst;
  x.scalars = scalars.data();
  x.index_vectors = x.vectors = vectors.data();
  x.control_masks = x.masks = masks.data();
  x.aligns = aligns.data();
  x.specials = &specials;
  x.vector_specials = &vector_specials;
  inst.binding.exec(x);
  std::pair<std::vector<VReg>, std::vector<Mask>> results;
  for (const RegId reg : inst.out) {
    if (reg.file == RegFile::kVector) results.first.push_back(vectors[reg.index]);
    if (reg.file == RegFile::kMask) results.second.push_back(masks[reg.index]);
  }
  return results;
}

/// Empty if no result of `op` changes when it takes the register of an operand.
std::string misbehaviour_in_place(const Program& program, const OpInfo& op) {
  const Code code = lower(program, program.functions.front());
  for (const Inst& inst : code.insts) {
    if (inst.form.info != &op) continue;
    const auto apart = results_of(inst, SIZE_MAX, 0);
    for (size_t out = 0; out < inst.out.size(); ++out) {
      for (size_t in = 0; in < inst.in.size(); ++in) {
        const RegFile file = inst.in[in].file;
        if (file == inst.out[out].file && file != RegFile::kScalar && results_of(inst, out, in) != apart)
          return fmt::format("result {} differs in the register of operand {}", out, in);
      }
    }
  }
  return {};
}

/// Empty if the printed and the generic form both read back as `program`.
std::string misprint(const Program& program) {
  const std::string printed = print_program(program);
  for (const std::string& text : {printed, print_generic(program)}) {
    std::string again;
    const std::string error = input_error_of([&] { again = print_program(read_program(text, kTestFile)); });
    if (again != printed) return "this does not read back: " + error + "\n" + text;
  }
  return {};
}

void check(const OpInfo& op, const reference::Reference& reference) {
  // Those that are not vector instructions, but whose references need vector registers.
  const bool in_scope = op.is_vector() || op.name == "arith.select" || op.name.starts_with("aiv.set_mask") ||
                        op.name == "aiv.get_ar";
  Coverage coverage;
  for (const DType type : members(reference.types)) {
    for (size_t variant = 0, variants = kLeastVariants; variant < variants; ++variant) {
      Case c(op.name, type, in_scope, variant);
      reference.build(c);
      variants = std::max(variants, c.variants());
      const std::string text = c.text();
      std::string problem;
      const std::string error = input_error_of([&] {
        const Program program = read_program(text, kTestFile);
        const size_t tokens = coverage.tokens.size();
        coverage.add(program, op);
        const bool novel = variant == 0 || coverage.tokens.size() != tokens;
        problem = misbehaviour(c, text, op.is_vector(), novel);
        if (problem.empty() && (novel || !op.is_vector())) problem = misprint(program);
        // Equal prints would not show what the printer leaves out.
        if (problem.empty() && novel) problem = misbehaviour(c, print_program(program), false, false);
        if (problem.empty() && op.role == Role::kCompute) problem = misbehaviour_in_place(program, op);
        if (!problem.empty() || !c.has_random_mask()) return;
        Case full(op.name, type, in_scope, variant);
        full.full_masks = true;
        reference.build(full);
        problem = misbehaviour(full, full.text(), op.is_vector(), false);
        if (!problem.empty()) problem += ", under full masks";
      });
      ASSERT_EQ(error + problem, "") << op.name << " at " << name_of(type) << ", variant " << variant << ":\n"
                                     << text;
    }
  }
  EXPECT_GT(coverage.uses, 0) << op.name;
  EXPECT_EQ(to_string(op.types & ~coverage.types), "") << op.name << " never ran at these types";
  // Most pairs of pipes differ only in ordering, which is the checker's subject.
  for (size_t i = 0; i < op.attrs.size() && op.role != Role::kSync; ++i) {
    const std::vector<std::string> tokens = tokens_of(op.attrs[i]);
    for (size_t token = 0; token < tokens.size(); ++token)
      EXPECT_TRUE(coverage.tokens.contains({i, token})) << op.name << " never ran with " << tokens[token];
  }
}

std::vector<std::string> groups() {
  std::set<std::string> titles;
  for (const OpInfo& op : all_ops()) titles.emplace(op.group);
  return {titles.begin(), titles.end()};
}

class Instructions : public ::testing::TestWithParam<std::string> {};

TEST_P(Instructions, AgreeWithTheirReferencesAndSurvivePrinting) {
  for (const OpInfo& op : all_ops()) {
    if (op.group != GetParam()) continue;
    const auto found = references().find(op.name);
    ASSERT_NE(found, references().end()) << op.name << " has no reference in tests/isa/reference";
    if (op.types != 0) {
      EXPECT_EQ(to_string(op.types), to_string(found->second.types)) << op.name;
    }
    check(op, found->second);
  }
}

INSTANTIATE_TEST_SUITE_P(Table, Instructions, ::testing::ValuesIn(groups()), [](const auto& instance) {
  std::string name = instance.param;
  std::replace_if(
      name.begin(), name.end(), [](unsigned char letter) { return std::isalnum(letter) == 0; }, '_');
  return name;
});

TEST(References, NameOnlyInstructionsOfTheTable) {
  for (const auto& reference : references()) EXPECT_NE(find_op(reference.first), nullptr) << reference.first;
}

}  // namespace
}  // namespace aivsim::testing
