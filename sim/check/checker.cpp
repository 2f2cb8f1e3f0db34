#include "sim/check/checker.h"

#include <optional>

#include "sim/check/needless_sync.h"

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
  explicit Parts(const Code& checked) : code(checked), plans(checked), races(plans) {}

  const Code& code;
  FunctionPlans plans;
  RaceFinder races;
  std::optional<NeedlessSync> needless;
};

Checker::Checker(const Code& code, const Config& config, const Buffers& memory, Findings& findings,
                 bool report_needless_sync)
    : memory_(memory), findings_(findings), parts_(std::make_unique<Parts>(code)) {
  if (report_needless_sync) parts_->needless.emplace(code, parts_->plans);
  check_stacks(code, config, findings);
}

Checker::~Checker() = default;

void Checker::consume(const Piece& piece) {
  parts_->races.consume(piece);
  if (parts_->needless) parts_->needless->consume(piece);
  faulted_ = faulted_ || piece.progress == Progress::kFaulted;
}

void Checker::finish() {
  parts_->races.finish();
  for (Diagnostic& race : parts_->races.describe(parts_->code, memory_)) findings_.add(std::move(race));
  // A run that was cut short has not shown what its barriers are for.
  if (!parts_->needless || faulted_) return;
  for (Diagnostic& note : parts_->needless->finish()) findings_.add(std::move(note));
}

}  // namespace aivsim
