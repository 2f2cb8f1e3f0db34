#include "sim/exec/executor.h"

namespace aivsim {
namespace {

/// The piece in which a function begins may grow this far to hold all of it, so that the call can be
/// recognised. One pass over a tile of UB fits.
constexpr uint64_t kStepsPerCall = 1 << 16;
constexpr size_t kSpansPerCall = 1 << 17;
constexpr size_t kStackBytes = 256 << 10;

std::vector<uint64_t> initial_scalars(const Code& code, const std::vector<uint64_t>& arguments) {
  std::vector<uint64_t> scalars(code.values.size());
  for (const Constant& constant : code.constants) scalars[constant.slot] = constant.bits;
  for (size_t i = 0; i < arguments.size(); ++i) scalars[code.parameters[i]] = arguments[i];
  return scalars;
}

}  // namespace

std::vector<bool> scriptable_functions(const LaunchState& launch) {
  const std::vector<Inst>& insts = launch.code.insts;
  std::vector<bool> scriptable(insts.size());
  for (const VectorFunction& function : launch.code.functions) {
    scriptable[function.begin] =
        launch.uses_scripts() && std::all_of(insts.begin() + function.begin,
                                             insts.begin() + insts[function.begin].target, is_scriptable);
  }
  return scriptable;
}

Executor::Executor(const Executable& executable)
    : executable_(executable),
      launch_(executable.launch),
      insts_(launch_.code.insts),
      state_(launch_.code, launch_.ubs->take()),
      core_(launch_, initial_scalars(launch_.code, executable.arguments), [this] { wait(); }) {
  if (executable.lanes) dropped_lanes_.emplace(*executable.lanes, launch_.code.vector_slots);
  state_.attach(core_.x);
  core_.x.index_vectors = core_.x.vectors;
  core_.x.control_masks = core_.x.masks;
}

Executor::~Executor() {
  is_abandoned_ = true;
  if (is_waiting_) coroutine_.resume();
}

void Executor::start(uint64_t block) {
  state_.reset(kPoison);
  core_.start(block);
  pc_ = 0;
  earlier_steps_ = 0;
}

bool Executor::pull(Piece& piece, Turn& turn) {
  if (!std::exchange(is_waiting_, false)) {
    core_.begin_piece(piece, turn);
    piece_ = &piece;
    if (!turn.is_ahead()) {
      fill_piece();
      return true;
    }
    if (stack_.empty()) {
      stack_.resize(kStackBytes);
      coroutine_.start(stack_, [this] { fill_pieces_ahead(); });
    }
  }
  coroutine_.resume();
  if (error_) std::rethrow_exception(error_);
  return !is_waiting_;
}

void Executor::fill_pieces_ahead() {
  for (;; coroutine_.pause()) {
    try {
      fill_piece();
    } catch (...) {
      error_ = std::current_exception();
    }
  }
}

void Executor::wait() {
  is_waiting_ = true;
  coroutine_.pause();
  // The launch has ended without this piece, and the stack must be unwound.
  if (is_abandoned_) throw std::exception();
}

void Executor::fill_piece() {
  Piece& piece = *piece_;
  steps_ = 0;
  try {
    while (piece.progress == Progress::kMore && steps_ < kStepsPerPiece &&
           core_.piece_spans() < kSpansPerPiece) {
      if (function_pc_ == 0) step_scalar();
      if (function_pc_ != 0) run_function();
    }
    earlier_steps_ += steps_;
    if (earlier_steps_ > launch_.step_limit && core_.x.inst != nullptr)
      throw too_many_instructions(launch_.step_limit);
  } catch (const KernelFault& fault) {
    core_.fault(fault);
    if (dropped_lanes_) dropped_lanes_->forget();
  }
  piece.steps = steps_;
  core_.end_piece();
}

/// By the counter of the outermost loop that it is in.
double Executor::share_done() const {
  const uint32_t at = function_pc_ != 0 ? function_pc_ : pc_;
  for (const Inst& inst : std::span(insts_).first(at)) {
    if (inst.step != Step::kLoopEnter || inst.target <= at) continue;
    const auto value = [&](RegId reg) {
      return static_cast<double>(static_cast<int64_t>(core_.scalars[reg.index]));
    };
    const double first = inst.in[0] == inst.out[0] ? 0 : value(inst.in[0]);
    return std::clamp((value(inst.out[0]) - first) / std::max(value(inst.in[1]) - first, 1.0), 0.0, 1.0);
  }
  return 0;
}

uint32_t Executor::step_loop(const Inst& inst, Pipe pipe) {
  const Context& x = core_.x;
  const auto counter = static_cast<int64_t>(x.s(0));
  const auto limit = static_cast<int64_t>(x.s(1));
  const bool entering = inst.step == Step::kLoopEnter;
  if (entering && counter < limit && static_cast<int64_t>(x.s(2)) <= 0) {
    throw KernelFault(kinds::kInvalidOperand, "the step is {}, so the loop would never end",
                      static_cast<int64_t>(x.s(2)));
  }
  const bool another = entering ? counter < limit : x.s(1) - x.s(0) > x.s(2);
  x.out_s() = x.s(0) + (entering ? 0 : x.s(2));
  const EventKind trip = entering ? EventKind::kLoopEnter : EventKind::kLoopRepeat;
  if (!inst.folded) core_.emit(inst, another ? trip : EventKind::kLoopExit, {.pipe = pipe});
  return another == entering ? inst.id + 1 : inst.target;
}

uint32_t Executor::step(const Inst& inst, Pipe pipe) {
  if (inst.step == Step::kRun) {
    core_.execute(EventKind::kInstruction, pipe);
    return inst.id + 1;
  }
  if (inst.step == Step::kLoopEnter || inst.step == Step::kLoopNext) return step_loop(inst, pipe);
  if (!inst.folded) core_.emit(inst, EventKind::kBranch, {.pipe = pipe});
  return inst.step == Step::kJump || core_.x.s(0) == 0 ? inst.target : inst.id + 1;
}

template <bool Checked>
void Executor::run_basic_block() {
  using Kind = Shortcut::Kind;
  Piece& piece = *piece_;
  Context& x = core_.x;
  const Inst* const first = x.inst;
  const Inst* inst = first;
  for (const Shortcut* next = &executable_.shortcuts[inst->id]; next->kind != Kind::kControl;
       ++next, x.inst = ++inst) {
    if (next->kind == Kind::kFolded) {
      next->exec(x);
      continue;
    }
    const bool is_written = script_ && inst->form.info->role != Role::kScalar;
    if (is_written) [[unlikely]]
      script_->before(x, *next);
    if constexpr (Checked) dropped_lanes_->before(x, piece);
    if (next->kind == Kind::kNone) {
      core_.execute(EventKind::kInstruction, Pipe::kVector);
    } else {
      core_.emit(*inst, EventKind::kInstruction, {.pipe = Pipe::kVector}, core_.run<Checked>(*next));
    }
    if (is_written) [[unlikely]]
      script_->after(x);
  }
  steps_ += inst - first;
}

void Executor::run_function() {
  if (piece_->events.empty() || piece_->events.back().kind != EventKind::kBeginFunction) {
    run_until(kStepsPerPiece);
    return;
  }
  const Inst& begin = *piece_->events.back().inst;
  const uint64_t budget = launch_.step_limit - std::min(earlier_steps_, launch_.step_limit);
  const uint64_t last_step = std::clamp(budget, kStepsPerPiece, kStepsPerCall);
  CallScripts::Key key{};
  if (executable_.scriptable[begin.id]) {
    key_words_.assign({begin.id});
    for (const RegId captured : begin.in) key_words_.push_back(core_.x.scalars[captured.index]);
    key = CallScripts::key_of(key_words_, *core_.x.specials);
    const auto [script, is_wanted] = executable_.scripts.find(key);
    if (script != nullptr && run_script(*script, last_step)) return;
    if (is_wanted) script_ = core_.new_script();
  }
  const size_t first_event = piece_->events.size() - 1;
  const size_t first_span = piece_->spans.size();
  const uint64_t first_step = steps_;
  if (run_until(last_step) && script_) {
    executable_.scripts.add(
        key, std::move(*script_).finish(core_.body_of_call(first_event, first_span), steps_ - first_step));
  }
  script_.reset();
}

/// The piece must end where it would without the script.
bool Executor::run_script(const CallScript& script, uint64_t last_step) {
  if (steps_ + script.steps >= last_step || core_.piece_spans() + script.body.spans.size() >= kSpansPerCall)
    return false;
  core_.run(script);
  core_.x.inst = script.body.events.back().inst;
  core_.end_function();
  steps_ += script.steps;
  function_pc_ = 0;
  return true;
}

/// Stops only at a loop edge or branch.
bool Executor::run_until(uint64_t last_step) {
  DroppedLanes* const dropped = dropped_lanes_ ? &*dropped_lanes_ : nullptr;
  while (steps_ < last_step && core_.piece_spans() < kSpansPerCall) {
    const size_t first_event = piece_->events.size();
    core_.x.inst = &insts_[function_pc_];
    dropped != nullptr ? run_basic_block<true>() : run_basic_block<false>();
    const Inst& inst = *core_.x.inst;
    if (dropped != nullptr) dropped->end_block(inst, first_event, *piece_);
    if (inst.step == Step::kEndFunction) {
      function_pc_ = 0;
      core_.emit(inst, EventKind::kEndFunction, {.pipe = Pipe::kVector});
      core_.end_function();
      break;
    }
    function_pc_ = step(inst, Pipe::kVector);
    ++steps_;
  }
  if (dropped != nullptr) dropped->settle(core_.x.masks, *piece_);
  return function_pc_ == 0;
}

void Executor::step_scalar() {
  if (core_.run_queued()) {
    ++steps_;
  } else if (pc_ == insts_.size()) {
    core_.finish();
  } else {
    const Inst& inst = insts_[pc_];
    ++steps_;
    core_.select(inst);
    if (inst.step == Step::kSync) {
      ++pc_;
      core_.synchronize();
    } else if (inst.step == Step::kQueue || inst.step == Step::kBeginFunction) {
      pc_ = inst.step == Step::kQueue ? pc_ + 1 : inst.target;
      core_.enqueue(inst.step == Step::kQueue ? inst.form.info->pipe : Pipe::kVector);
    } else {
      pc_ = step(inst, Pipe::kScalar);
    }
  }
  if (const Inst* begun = core_.take_begun()) function_pc_ = begun->id + 1;
}

}  // namespace aivsim
