#include "sim/check/checker.h"

#include "sim/check/race_finder.h"

namespace aivsim {
namespace {

void check_stacks(const Code& code, const Config& config, Findings& findings) {
  const bool spills = std::any_of(code.functions.begin(), code.functions.end(),
                                  [](const VectorFunction& function) { return function.stack_bytes != 0; });
  const uint64_t room = spills ? config.target().stack_bytes : 0;
  for (const VectorFunction& function : code.functions) {
    if (function.stack_bytes <= room) continue;
    findings.add({Severity::kError,
                  kinds::kOutOfBounds,
                  fmt::format("this vector function spills {} bytes of registers, but its stack has {}; keep "
                              "fewer values live at once, by unrolling less or splitting the function",
                              function.stack_bytes, room),
                  {function.loc}});
  }
}

}  // namespace

struct Checker::Parts {
  explicit Parts(const Code& code) : plans(code), bounds(code), races(plans, nullptr, nullptr, &bounds) {}

  FunctionPlans plans;
  BufferBounds bounds;
  RaceFinder races;
};

Checker::Checker(const Code& code, const Config& config, const Buffers& memory, Findings& findings)
    : code_(code),
      config_(config),
      memory_(memory),
      findings_(findings),
      parts_(std::make_unique<Parts>(code)) {}

Checker::~Checker() = default;

void Checker::consume(const Piece& piece) { parts_->races.consume(piece); }

void Checker::finish() {
  check_stacks(code_, config_, findings_);
  parts_->races.finish();
  parts_->bounds.report(findings_);
  for (Diagnostic& race : parts_->races.describe(code_, memory_)) findings_.add(std::move(race));
}

}  // namespace aivsim
