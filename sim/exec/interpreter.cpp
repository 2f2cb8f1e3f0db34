#include "sim/exec/interpreter.h"

#include "isa/base/strings.h"
#include "isa/ops/scalar/print.h"
#include "sim/exec/inspection.h"
#include "sim/exec/reserved_ub.h"
#include "sim/stream/cures.h"

namespace aivsim {
namespace {

/// Far beyond any real queue: a pipe that is this far behind would have stalled the scalar unit for good.
constexpr size_t kMaxQueued = 1 << 16;

[[noreturn]] void refuse_own_flag(Pipe pipe, const SourceLoc& loc) {
  const std::string cure = pipe == Pipe::kScalar || pipe == Pipe::kVector
                               ? "remove it, as that pipe keeps its own order"
                               : fmt::format("use `{}`", Cures(loc).pipe_barrier(pipe));
  throw KernelFault(kinds::kDeadlock, "the hardware has no flag from {} to itself; {}", name_of(pipe), cure);
}

}  // namespace

KernelFault too_many_instructions(uint64_t limit) {
  return {kinds::kInstructionLimit,
          "the launch has run more than {} instructions; if it does end, raise --max-instructions", limit};
}

Interpreter::Interpreter(const LaunchState& launch, std::vector<uint64_t> initial_scalars,
                         std::function<void()> wait)
    : scalars(std::move(initial_scalars)),
      launch_(launch),
      wait_(std::move(wait)),
      protocols_(launch.compiled) {
  // The spare one of scripts.
  scalars.push_back(0);
  queued_scalars_ = scalars;
  x.blocks = launch.blocks;
  x.environment = this;
  if (launch.check)
    definedness_ = std::make_unique<Definedness>(launch.code, launch.ubs->take(), launch.memory);
}

void Interpreter::start(uint64_t block, bool resets_ub) {
  if (definedness_ && resets_ub) definedness_->reset();
  specials = {};
  sync_ = {};
  protocols_ = Protocols(launch_.compiled);
  x.block = block;
  watched_ = 0;
  visitor_ = nullptr;
  earlier_events_ = 0;
  trespassers_.clear();
}

void Interpreter::begin_piece(Piece& piece, Turn& turn) {
  turn_ = &turn;
  piece.block = x.block;
  piece.events.clear();
  piece.spans.clear();
  piece.tails.clear();
  piece.calls.clear();
  events_in_bodies_ = spans_in_bodies_ = 0;
  piece.declarations.clear();
  piece.digests.clear();
  piece.masks.clear();
  piece.gm_data.clear();
  piece.findings.clear();
  piece.progress = Progress::kMore;
  piece.ends_turn = false;
  piece_ = &piece;
  x.spans = &piece.spans;
}

void Interpreter::end_piece() {
  if (piece_->progress == Progress::kFinished || piece_->progress == Progress::kFaulted) end_line();
  earlier_events_ += piece_->events.size();
  if (launch_.digests) piece_->digests.resize(piece_->events.size());
  if (launch_.masks) piece_->masks.resize(piece_->events.size());
  if (launch_.gm_data) piece_->gm_data.resize(piece_->spans.size());
  if (definedness_) definedness_->take_findings(piece_->findings);
}

void Interpreter::add_error(const char* kind, const std::string& message, const SourceLoc& loc) {
  std::string where;
  if (launch_.blocks > 1) where = fmt::format(" (block {})", x.block);
  // A host program has many kernels, and they share their helpers.
  if (launch_.compiled) where = fmt::format(" (block {} of {})", x.block, launch_.code.name);
  piece_->findings.push_back({Severity::kError, kind, message + where, {loc}});
}

void Interpreter::fault(const char* kind, const std::string& message, const SourceLoc& loc) {
  add_error(kind, message, loc);
  piece_->progress = Progress::kFaulted;
}

void Interpreter::fault(const KernelFault& fault) {
  this->fault(fault.kind(), fmt::format("{}: {}", as_called(*x.inst), fault.what()), x.form().loc);
}

void Interpreter::end_line() {
  if (!open_line_) return;
  if (launch_.blocks > 1) open_line_->message += fmt::format(" (block {})", x.block);
  piece_->findings.push_back(*std::exchange(open_line_, std::nullopt));
}

void Interpreter::warn(const char* kind, const Inst& inst, std::string message) {
  const bool is_open = kind == std::string_view(kOpenPrintKind);
  if (is_open || kind == std::string_view(kPrintKind)) {
    if (!open_line_) open_line_ = {Severity::kNote, kPrintKind, "", {inst.form.loc}};
    open_line_->message += message;
    if (!is_open || open_line_->message.size() >= kLongestPrint) end_line();
  } else if (launch_.check) {
    piece_->findings.push_back(
        {Severity::kWarning, kind, as_called(inst) + ": " + std::move(message), {inst.form.loc}});
  }
}

/// A compiled kernel goes on where the device would, since its host program checks the values.
void Interpreter::report_trespass(const KernelFault& error) {
  if (trespassers_.insert(x.inst).second)
    add_error(error.kind(), fmt::format("{}: {}", as_called(*x.inst), error.what()), x.form().loc);
}

uint8_t* Interpreter::global(const Span& span) {
  while (!turn_->admits(span)) wait_();
  return resolve(span);
}

bool Interpreter::copy_out(const Span& dest, const uint8_t* from, uint64_t stride) {
  while (turn_->is_ahead() && !turn_->may_stage(dest)) wait_();
  StagedWrites* const staged = turn_->staged();
  uint8_t* const to = staged != nullptr ? resolve(dest) : global(dest);
  const GmCopy copy{to, dest.stride, dest.bytes, dest.rows,
                    launch_.memory.nearest(dest.address)->bytes.size()};
  staged != nullptr ? staged->add(copy, from, stride) : copy.make(from, stride);
  return true;
}

uint8_t* Interpreter::resolve(const Span& span) {
  try {
    return launch_.memory.resolve(span);
  } catch (const KernelFault& error) {
    uint8_t* const bytes = launch_.memory.resolve_overrun(span);
    if (bytes == nullptr) throw;
    if (launch_.compiled) {
      report_trespass(error);
    } else if (trespassers_.insert(x.inst).second) {
      warn(error.kind(), *x.inst,
           fmt::format("{}; that is still in the padding of its allocation", error.what()));
    }
    return bytes;
  }
}

bool Interpreter::is_in_buffer(uint64_t gm_address) const {
  const Buffers::Buffer* const buffer = launch_.memory.nearest(gm_address);
  return buffer != nullptr && gm_address - buffer->address < buffer->bytes.size();
}

void Interpreter::check_reserved(std::span<const Span> spans) {
  if (trespassers_.contains(x.inst)) return;
  try {
    check_reserved_ub(x, launch_, spans);
  } catch (const KernelFault& error) {
    if (!launch_.compiled) throw;
    report_trespass(error);
  }
}

size_t Interpreter::run() {
  const Inst& inst = *x.inst;
  const size_t first_span = x.spans->size();
  const bool tracked = definedness_ && definedness_->concerns(inst);
  const bool in_protocol = launch_.check && Protocols::concerns(inst);
  if (launch_.breakpoint != nullptr) pass(*launch_.breakpoint);
  if (tracked) definedness_->before(x);
  if (in_protocol) protocols_.before(x);
  if (launch_.masks) mask_ = governing_value(x);
  inst.binding.exec(x);
  if (in_protocol) protocols_.after(x);
  const std::span<const Span> spans = std::span(*x.spans).subspan(first_span);
  if (launch_.check && !spans.empty()) check_reserved(spans);
  if (tracked) definedness_->after(x, spans, turn_->staged());
  if (launch_.inspects()) inspect(spans);
  return spans.size();
}

void Interpreter::run(const CallScript::Section& section) {
  const auto for_each_line = [&, registers = x.scalars](const auto& run_line) {
    for (const CallScript::Line& line : section.lines) {
      registers[line.slots[0]] = line.values[0];
      registers[line.slots[1]] = line.values[1];
      x.inst = line.shortcut->inst;
      run_line(*line.shortcut);
    }
  };
  if (section.is_plain && (!definedness_ || definedness_->is_all_defined(section))) {
    x.spans = nullptr;
    for_each_line([&](const Shortcut& shortcut) { shortcut.exec(x); });
    x.spans = &piece_->spans;
    if (definedness_) definedness_->define_writes(section);
  } else {
    for_each_line([&](const Shortcut& shortcut) { run(shortcut); });
  }
}

/// Only addresses and scalars make an instruction fault, and these did not before.
void Interpreter::run(const CallScript& script) {
  const size_t spans = piece_->spans.size();
  for (const CallScript::Section& section : script.sections) {
    run(section);
    piece_->spans.resize(spans);
  }
  piece_->calls.push_back({piece_->events.size() - 1, 2, 0, script.body.digest, &script.body});
  piece_->events.push_back(script.body.events.back());
  events_in_bodies_ += script.body.events.size() - 2;
  spans_in_bodies_ += script.body.spans.size();
}

void Interpreter::execute(EventKind kind, Pipe pipe) {
  const size_t spans = run();
  if (x.inst->folded) return;
  emit(*x.inst, kind, {.pipe = pipe}, spans);
  if (!launch_.digests) return;
  piece_->digests.resize(piece_->events.size());
  piece_->digests.back() = digest_;
  if (!launch_.masks) return;
  piece_->masks.resize(piece_->events.size());
  piece_->masks.back() = mask_;
}

void Interpreter::inspect(std::span<const Span> spans) {
  constexpr uint64_t kMostShown = 8;
  const Inst& inst = *x.inst;
  if (launch_.digests && !inst.folded) digest_ = digest_of(x, spans, launch_.memory);
  if (launch_.masks && (inst.form.info->writes & (state::kMaskSpr | state::kCtrl)) != 0)
    mask_ = MaskSpr{x.specials->mask_spr, x.specials->ctrl.mask_counts()};
  if (launch_.gm_data) {
    piece_->gm_data.resize(x.spans->size() - spans.size());
    for (const Span& span : spans) piece_->gm_data.push_back(gm_data_of(span, launch_.memory));
  }
  if (launch_.watched_line == 0 || inst.from_allocator || x.block != launch_.watched_block ||
      watched_ == kMostShown || !is_on_line(inst.form.loc, launch_.watched_file, launch_.watched_line))
    return;
  const std::string registers = registers_text(x, launch_.code, !launch_.compiled);
  if (registers.empty()) return;
  ++watched_;
  const std::string heading = launch_.compiled ? mnemonic(inst.form) : disassemble(launch_.code, inst);
  piece_->findings.push_back({Severity::kNote, kPrintKind, heading + "\n" + registers, {inst.form.loc}});
}

void Interpreter::pass(Breakpoint& breakpoint) {
  const Inst& inst = *x.inst;
  if (x.block != breakpoint.block || breakpoint.visits == breakpoint.visit || inst.folded ||
      inst.from_allocator)
    return;
  if (!is_on_line(inst.form.loc, breakpoint.file, breakpoint.line)) {
    visitor_ = nullptr;
    return;
  }
  if (visitor_ != nullptr && visitor_ != &inst) return;
  visitor_ = &inst;
  if (++breakpoint.visits != breakpoint.visit) return;
  breakpoint.events = earlier_events_ + piece_->events.size();
  breakpoint.ub.assign(x.ub, x.ub + x.ub_bytes);
  if (definedness_)
    breakpoint.undefined.assign(definedness_->ub_shadow(), definedness_->ub_shadow() + x.ub_bytes);
}

/// Everything that could run has run by now, so a scalar unit that must wait will wait for ever.
void Interpreter::synchronize() {
  const Inst& inst = *x.inst;
  if (launch_.breakpoint != nullptr) pass(*launch_.breakpoint);
  inst.binding.exec(x);
  const Sync sync = x.sync;
  if ((sync.kind == SyncKind::kSet || sync.kind == SyncKind::kWait) && sync.pipe == sync.peer)
    refuse_own_flag(sync.pipe, inst.form.loc);
  if (launch_.check) sync_.check_order(inst, sync, piece_->findings);
  const SyncRequest request = sync_.request(inst, sync);
  if (sync.pipe != Pipe::kScalar) return enqueue(sync.pipe, request);
  const bool drains = sync.kind == SyncKind::kBarrierAll || sync.kind == SyncKind::kAllCores;
  if (drains ? queued_ != 0 : !sync_.may_pass(request)) return report_deadlock(&request);
  run_command(Pipe::kScalar, request);
  if (sync.kind == SyncKind::kAllCores) piece_->progress = Progress::kAllCores;
}

void Interpreter::enqueue(Pipe pipe, const SyncRequest& request) {
  std::deque<Queued>& queue = queues_[index_of(pipe)];
  const bool blocked = !queue.empty() || !sync_.may_pass(request);
  emit(*request.inst, blocked ? EventKind::kEnqueueBlocked : EventKind::kEnqueue, {.pipe = pipe});
  if (!blocked) return run_command(pipe, request);
  Queued& queued = queue.emplace_back(Queued{request, {}, specials});
  for (const RegId operand : request.inst->in) queued.operands.push_back(scalars[operand.index]);
  if (++queued_ > kMaxQueued) report_deadlock();
}

void Interpreter::run_command(Pipe pipe, const SyncRequest& request) {
  const Inst& inst = *request.inst;
  x.inst = &inst;
  if (inst.step == Step::kQueue) return execute(EventKind::kTransfer, pipe);
  if (inst.step == Step::kBeginFunction) {
    begun_ = &inst;
    return emit(inst, EventKind::kBeginFunction, {.pipe = pipe});
  }
  sync_.pass(request);
  emit(inst, EventKind::kSync, request.sync);
}

bool Interpreter::run_first_queued() {
  for (const Pipe pipe : kPipes) {
    std::deque<Queued>& queue = queues_[index_of(pipe)];
    if (queue.empty() || !sync_.may_pass(queue.front().request)) continue;
    const Queued queued = std::move(queue.front());
    queue.pop_front();
    --queued_;
    for (size_t i = 0; i < queued.operands.size(); ++i)
      queued_scalars_[queued.request.inst->in[i].index] = queued.operands[i];
    queued_specials_ = queued.specials;
    x.scalars = queued_scalars_.data();
    x.specials = &queued_specials_;
    run_command(pipe, queued.request);
    return true;
  }
  return false;
}

void Interpreter::finish() {
  if (queued_ != 0) return report_deadlock();
  piece_->progress = Progress::kFinished;
  if (!launch_.check) return;
  protocols_.end_block(x, specials);
  for (Diagnostic& leftover : sync_.leftovers()) piece_->findings.push_back(std::move(leftover));
}

void Interpreter::report_deadlock(const SyncRequest* scalar_wait) {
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
                              fmt::format("block {} can never finish: {}. {}", x.block, join(waits, "; "),
                                          Cures(places.front(), places.back()).for_deadlock()),
                              places});
  piece_->progress = Progress::kFaulted;
}

}  // namespace aivsim
