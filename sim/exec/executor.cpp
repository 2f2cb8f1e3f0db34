#include "sim/exec/executor.h"

#include "isa/base/strings.h"
#include "isa/ops/scalar/print.h"
#include "sim/exec/inspection.h"
#include "sim/exec/reserved_ub.h"

namespace aivsim {
namespace {

/// Small enough that a piece stays in the host's cache, and that cores take turns often.
constexpr uint64_t kStepsPerPiece = 2048;
constexpr size_t kSpansPerPiece = 8192;
/// The piece in which a function begins may grow this far to hold all of it, so that the call can be
/// recognised. One pass over a tile of UB fits.
constexpr uint64_t kStepsPerCall = 1 << 16;
constexpr size_t kSpansPerCall = 1 << 17;
/// Far beyond any real queue: a pipe that is this far behind would have stalled the scalar unit for good.
constexpr size_t kMaxQueued = 1 << 16;

[[noreturn]] void refuse_own_flag(Pipe pipe) {
  const std::string cure = pipe == Pipe::kScalar || pipe == Pipe::kVector
                               ? "remove it, as that pipe keeps its own order"
                               : fmt::format("use `pto.barrier #pto.pipe<{}>`", name_of(pipe));
  throw KernelFault(kinds::kDeadlock, "the hardware has no flag from {} to itself; {}", name_of(pipe), cure);
}

}  // namespace

void refuse_more_instructions(uint64_t limit) {
  throw KernelFault(kinds::kInstructionLimit,
                    "the launch has run more than {} instructions; if it does end, raise --max-instructions",
                    limit);
}

Executor::Executor(LaunchState& launch)
    : launch_(launch),
      insts_(launch.code.insts),
      state_(launch.code, launch.ub_bytes),
      scalars_(launch.code.values.size()) {
  for (const Constant& constant : launch.code.constants) scalars_[constant.slot] = constant.bits;
  for (size_t i = 0; i < launch.arguments.size(); ++i)
    scalars_[launch.code.parameters[i]] = launch.arguments[i];
  queued_scalars_ = scalars_;
  state_.attach(x_);
  x_.index_vectors = x_.vectors;
  x_.control_masks = x_.masks;
  x_.blocks = launch.blocks;
  x_.environment = this;
  if (launch.check) definedness_ = std::make_unique<Definedness>(launch.code, launch.ub_bytes, launch.memory);
}

void Executor::start(uint64_t block) {
  state_.reset(kPoison);
  if (definedness_) definedness_->reset();
  specials_ = {};
  sync_ = {};
  x_.block = block;
  first_blocked_ = nullptr;
  pc_ = 0;
  watched_ = 0;
}

void Executor::pull(Piece& piece) {
  piece.block = x_.block;
  piece.events.clear();
  piece.spans.clear();
  piece.tails.clear();
  piece.digests.clear();
  piece.findings.clear();
  piece.progress = Progress::kMore;
  piece_ = &piece;
  x_.spans = &piece.spans;
  steps_ = 0;
  try {
    while (piece.progress == Progress::kMore && steps_ < kStepsPerPiece &&
           piece.spans.size() < kSpansPerPiece) {
      if (function_pc_ == 0 && (queued_ == 0 || !run_queued())) step_scalar();
      if (function_pc_ != 0) run_function();
    }
    launch_.steps += steps_;
    if (launch_.steps > launch_.step_limit && x_.inst != nullptr)
      refuse_more_instructions(launch_.step_limit);
  } catch (const KernelFault& fault) {
    const std::string block = launch_.blocks > 1 ? fmt::format(" (block {})", x_.block) : "";
    piece.findings.push_back({Severity::kError,
                              fault.kind(),
                              fmt::format("{}: {}{}", x_.form().info->name, fault.what(), block),
                              {x_.form().loc}});
    piece.progress = Progress::kFaulted;
  }
  if (launch_.digests) piece.digests.resize(piece.events.size());
  if (definedness_) definedness_->take_findings(piece.findings);
}

/// By the counter of the outermost loop that it is in.
double Executor::share_done() const {
  const uint32_t at = function_pc_ != 0 ? function_pc_ : pc_;
  for (const Inst& inst : std::span(insts_).first(at)) {
    if (inst.step != Step::kLoopEnter || inst.target <= at) continue;
    const auto value = [&](RegId reg) {
      return static_cast<double>(static_cast<int64_t>(scalars_[reg.index]));
    };
    const double first = inst.in[0] == inst.out[0] ? 0 : value(inst.in[0]);
    return std::clamp((value(inst.out[0]) - first) / std::max(value(inst.in[1]) - first, 1.0), 0.0, 1.0);
  }
  return 0;
}

void Executor::warn(const char* kind, const Inst& inst, std::string message) {
  if (kind == std::string_view(kPrintKind)) {
    if (launch_.blocks > 1) message += fmt::format(" (block {})", x_.block);
    piece_->findings.push_back({Severity::kNote, kind, std::move(message), {inst.form.loc}});
  } else if (launch_.check) {
    piece_->findings.push_back(
        {Severity::kWarning, kind, inst.form.info->name + ": " + std::move(message), {inst.form.loc}});
  }
}

void Executor::recall(Context& x) {
  for (const Aside& aside : launch_.recollection->recall(x)) {
    std::copy(aside.bytes.begin(), aside.bytes.end(), x.ub + aside.address);
    if (definedness_ && !aside.bytes.empty()) definedness_->define(aside.address, aside.bytes.size());
    if (!aside.finding) continue;
    const bool fails = aside.finding->severity == Severity::kError;
    // What went wrong behind a wait that never ends would not have run.
    if (fails && queued_ != 0) return report_deadlock(nullptr);
    if (fails || launch_.check) piece_->findings.push_back(*aside.finding);
    if (fails) piece_->progress = Progress::kFaulted;
  }
}

void Executor::emit(const Inst& inst, EventKind kind, Sync on, size_t spans) {
  piece_->events.push_back({&inst, static_cast<uint32_t>(spans), kind, on});
}

void Executor::execute(const Inst& inst, EventKind kind, Pipe pipe) {
  const size_t first_span = piece_->spans.size();
  const bool tracked = definedness_ && definedness_->concerns(inst);
  if (tracked) definedness_->before(x_);
  inst.binding.exec(x_);
  const std::span<const Span> spans = std::span(piece_->spans).subspan(first_span);
  if (launch_.check && !spans.empty()) check_reserved_ub(x_, launch_.code, launch_.usable_ub_bytes, spans);
  if (tracked) definedness_->after(x_, spans);
  if (!inst.folded) emit(inst, kind, {.pipe = pipe}, spans.size());
  if (launch_.digests || launch_.watched_line != 0) inspect(spans);
}

void Executor::inspect(std::span<const Span> spans) {
  constexpr uint64_t kMostShown = 8;
  const Inst& inst = *x_.inst;
  if (launch_.digests && !inst.folded) {
    piece_->digests.resize(piece_->events.size());
    piece_->digests.back() = digest_of(x_, spans, launch_.memory);
  }
  if (inst.form.loc.line != launch_.watched_line || inst.from_allocator ||
      x_.block != launch_.watched_block || watched_ == kMostShown)
    return;
  const std::string registers = registers_text(x_, launch_.code);
  if (registers.empty()) return;
  ++watched_;
  piece_->findings.push_back(
      {Severity::kNote, kPrintKind, disassemble(launch_.code, inst) + "\n" + registers, {inst.form.loc}});
}

uint32_t Executor::step_loop(const Inst& inst, Pipe pipe) {
  const auto counter = static_cast<int64_t>(x_.s(0));
  const auto limit = static_cast<int64_t>(x_.s(1));
  const bool entering = inst.step == Step::kLoopEnter;
  if (entering && counter < limit && static_cast<int64_t>(x_.s(2)) <= 0) {
    throw KernelFault(kinds::kInvalidOperand, "the step is {}, so the loop would never end",
                      static_cast<int64_t>(x_.s(2)));
  }
  const bool another = entering ? counter < limit : x_.s(1) - x_.s(0) > x_.s(2);
  x_.out_s() = x_.s(0) + (entering ? 0 : x_.s(2));
  const EventKind trip = entering ? EventKind::kLoopEnter : EventKind::kLoopRepeat;
  if (!inst.folded) emit(inst, another ? trip : EventKind::kLoopExit, {.pipe = pipe});
  return another == entering ? inst.id + 1 : inst.target;
}

uint32_t Executor::step(const Inst& inst, Pipe pipe) {
  if (inst.step == Step::kRun) {
    execute(inst, EventKind::kInstruction, pipe);
    return inst.id + 1;
  }
  if (inst.step == Step::kLoopEnter || inst.step == Step::kLoopNext) return step_loop(inst, pipe);
  if (!inst.folded) emit(inst, EventKind::kBranch, {.pipe = pipe});
  return inst.step == Step::kJump || x_.s(0) == 0 ? inst.target : inst.id + 1;
}

template <bool Checked>
void Executor::run_stretch() {
  using Kind = Shortcut::Kind;
  Piece& piece = *piece_;
  const Inst* const first = x_.inst;
  const Inst* inst = first;
  for (const Shortcut* next = &launch_.shortcuts[inst->id]; next->kind != Kind::kControl;
       ++next, x_.inst = ++inst) {
    if (next->kind == Kind::kFolded) {
      next->exec(x_);
      continue;
    }
    if constexpr (Checked) launch_.dropped_lanes->before(*inst, x_.masks, x_.scalars, piece);
    if (next->kind == Kind::kNone ||
        (Checked && (definedness_->tainted_registers() & next->registers) != 0)) {
      execute(*inst, EventKind::kInstruction, Pipe::kVector);
    } else if (next->kind == Kind::kCompute) {
      next->exec(x_);
      piece.events.push_back(next->event);
    } else {
      const size_t first_span = piece.spans.size();
      next->exec(x_);
      const std::span<const Span> spans = std::span(piece.spans).subspan(first_span);
      if (Checked && !spans.empty()) {
        if (spans.size() != 1 || spans[0].end() > launch_.usable_ub_bytes)
          check_reserved_ub(x_, launch_.code, launch_.usable_ub_bytes, spans);
        definedness_->after_clean_access(x_, spans);
      }
      piece.events.emplace_back(next->event).spans = spans.size();
    }
  }
  steps_ += inst - first;
}

/// Stops only at a loop edge or branch, so that a load and the masks that drop its lanes are in one piece.
void Executor::run_function() {
  DroppedLanes* const dropped = launch_.dropped_lanes.get();
  const bool begins = !piece_->events.empty() && piece_->events.back().kind == EventKind::kBeginFunction;
  const uint64_t budget = launch_.step_limit - std::min(launch_.steps, launch_.step_limit);
  const uint64_t last_step = begins ? std::clamp(budget, kStepsPerPiece, kStepsPerCall) : kStepsPerPiece;
  while (steps_ < last_step && piece_->spans.size() < kSpansPerCall) {
    const size_t first_event = piece_->events.size();
    x_.inst = &insts_[function_pc_];
    dropped != nullptr ? run_stretch<true>() : run_stretch<false>();
    const Inst& inst = *x_.inst;
    if (dropped != nullptr) dropped->settle(inst, first_event, x_.masks, *piece_);
    if (inst.step == Step::kEndFunction) {
      function_pc_ = 0;
      return emit(inst, EventKind::kEndFunction, {.pipe = Pipe::kVector});
    }
    function_pc_ = step(inst, Pipe::kVector);
    ++steps_;
  }
}

void Executor::step_scalar() {
  if (pc_ == insts_.size()) return finish();
  const Inst& inst = insts_[pc_];
  ++steps_;
  x_.inst = &inst;
  x_.scalars = scalars_.data();
  x_.specials = &specials_;
  if (inst.step == Step::kSync) {
    ++pc_;
    synchronize(inst);
  } else if (inst.step == Step::kQueue || inst.step == Step::kBeginFunction) {
    pc_ = inst.step == Step::kQueue ? pc_ + 1 : inst.target;
    enqueue(inst.step == Step::kQueue ? inst.form.info->pipe : Pipe::kVector, {&inst});
  } else {
    pc_ = step(inst, Pipe::kScalar);
  }
}

/// Everything that could run has run by now, so a scalar unit that must wait will wait for ever.
void Executor::synchronize(const Inst& inst) {
  inst.binding.exec(x_);
  const Sync sync = x_.sync;
  if ((sync.kind == SyncKind::kSet || sync.kind == SyncKind::kWait) && sync.pipe == sync.peer)
    refuse_own_flag(sync.pipe);
  const SyncRequest request = sync_.request(inst, sync);
  if (sync.pipe != Pipe::kScalar) return enqueue(sync.pipe, request);
  const bool drains = sync.kind == SyncKind::kBarrierAll || sync.kind == SyncKind::kAllCores;
  if (drains ? queued_ != 0 : !sync_.may_pass(request)) return report_deadlock(&request);
  run_command(Pipe::kScalar, request);
  if (sync.kind == SyncKind::kAllCores) piece_->progress = Progress::kAllCores;
}

void Executor::enqueue(Pipe pipe, const SyncRequest& request) {
  std::deque<Queued>& queue = queues_[index_of(pipe)];
  const bool blocked = !queue.empty() || !sync_.may_pass(request);
  emit(*request.inst, blocked ? EventKind::kEnqueueBlocked : EventKind::kEnqueue, {.pipe = pipe});
  if (!blocked) return run_command(pipe, request);
  if (first_blocked_ == nullptr) first_blocked_ = request.inst;
  Queued& queued = queue.emplace_back(Queued{request, {}, specials_});
  for (const RegId operand : request.inst->in) queued.operands.push_back(scalars_[operand.index]);
  if (++queued_ > kMaxQueued) report_deadlock(nullptr);
}

void Executor::run_command(Pipe pipe, const SyncRequest& request) {
  const Inst& inst = *request.inst;
  x_.inst = &inst;
  if (inst.step == Step::kQueue) return execute(inst, EventKind::kTransfer, pipe);
  if (inst.step == Step::kBeginFunction) {
    function_pc_ = inst.id + 1;
    return emit(inst, EventKind::kBeginFunction, {.pipe = pipe});
  }
  sync_.pass(request);
  emit(inst, EventKind::kSync, request.sync);
}

bool Executor::run_queued() {
  for (const Pipe pipe : kPipes) {
    std::deque<Queued>& queue = queues_[index_of(pipe)];
    if (queue.empty() || !sync_.may_pass(queue.front().request)) continue;
    const Queued queued = std::move(queue.front());
    queue.pop_front();
    --queued_;
    ++steps_;
    for (size_t i = 0; i < queued.operands.size(); ++i)
      queued_scalars_[queued.request.inst->in[i].index] = queued.operands[i];
    queued_specials_ = queued.specials;
    x_.scalars = queued_scalars_.data();
    x_.specials = &queued_specials_;
    run_command(pipe, queued.request);
    return true;
  }
  return false;
}

void Executor::finish() {
  if (queued_ != 0) return report_deadlock(nullptr);
  if (launch_.recollection != nullptr && first_blocked_ != nullptr) {
    x_.inst = first_blocked_;
    throw KernelFault(
        kinds::kDeadlock,
        "this waits for a set or release that comes later in the program. A device allows that, "
        "but a C++ kernel is simulated in program order; put the set first");
  }
  piece_->progress = Progress::kFinished;
  if (!launch_.check) return;
  for (Diagnostic& leftover : sync_.leftovers()) piece_->findings.push_back(std::move(leftover));
}

void Executor::report_deadlock(const SyncRequest* scalar_wait) {
  std::vector<std::string> waits;
  std::vector<SourceLoc> places;
  const auto add = [&](const SyncRequest& request) {
    waits.push_back(sync_.explain(request));
    places.push_back(request.inst->form.loc);
  };
  for (const std::deque<Queued>& queue : queues_) {
    if (!queue.empty()) add(queue.front().request);
  }
  if (scalar_wait != nullptr) add(*scalar_wait);
  piece_->findings.push_back({Severity::kError, kinds::kDeadlock,
                              fmt::format("block {} can never finish: {}. Give every wait_flag a set_flag "
                                          "that can run before it, and every get_buf a rls_buf",
                                          x_.block, join(waits, "; ")),
                              places});
  piece_->progress = Progress::kFaulted;
}

}  // namespace aivsim
