#include "sim/output/trace/reader.h"

#include <algorithm>

#include "isa/base/strings.h"
#include "isa/ops/threads.h"

namespace aivsim::trace {
namespace {

/// Takes what comes before the next `mark` off the front of `rest`.
std::string_view take(std::string_view& rest, char mark = ' ') {
  const size_t end = std::min(rest.find(mark), rest.size());
  const std::string_view word = rest.substr(0, end);
  rest.remove_prefix(std::min(end + 1, rest.size()));
  return word;
}

bool drop(std::string_view& text, std::string_view prefix) {
  const bool found = text.starts_with(prefix);
  if (found) text.remove_prefix(prefix.size());
  return found;
}

uint64_t number(std::string_view text, uint64_t most, const char* what, int base = 10) {
  const std::optional<uint64_t> value = parse_number<uint64_t>(text, base);
  if (!value || *value > most) throw InputError({}, "'{}' is not a valid {}", printable(text), what);
  return *value;
}

Cycle cycle(std::string_view text) {
  return text == "-" ? kUntimed : static_cast<Cycle>(number(text, kNever, "cycle"));
}

bool suits(EventKind kind, const Inst& inst) {
  const Step step = inst.step;
  const OpInfo& info = *inst.form.info;
  const bool of_threads = info.role == Role::kThread;
  switch (kind) {
    case EventKind::kInstruction: return step == Step::kRun && !of_threads;
    case EventKind::kBeginThreads: return step == Step::kBeginThreads;
    case EventKind::kWarp:
    case EventKind::kDivergentWarp: return of_threads && info.thread_work < ThreadWork::kBegin;
    case EventKind::kEndThreads: return of_threads && info.thread_work == ThreadWork::kEnd;
    case EventKind::kTransfer: return step == Step::kQueue;
    case EventKind::kSync: return step == Step::kSync;
    case EventKind::kBeginFunction: return step == Step::kBeginFunction;
    case EventKind::kEndFunction: return step == Step::kEndFunction;
    case EventKind::kBranch: return step == Step::kJump || step == Step::kBranchUnless;
    case EventKind::kEnqueue:
    case EventKind::kEnqueueBlocked:
      return step == Step::kQueue || step == Step::kSync || step == Step::kBeginFunction ||
             step == Step::kBeginThreads;
    default: return step == Step::kLoopEnter || step == Step::kLoopNext;
  }
}

void check_spans(const Event& event, std::span<const Span> spans) {
  if (event.kind == EventKind::kBeginThreads) {
    if (spans.size() != 1 || spans[0].write || spans[0].space != Space::kUb || event.on.id == 0)
      throw InputError({}, "a SIMT function needs warps, and one span of UB for its cache");
  } else if (is_of_warp(event.kind) && is_access(event.inst->form.info->thread_work)) {
    // A lane may copy a whole struct, but no more than its stack holds.
    const auto is_large = [](const Span& span) { return span.rows > kWarpLanes || span.bytes > 1 << 27; };
    if (spans.empty() || spans.size() > kWarpLanes || std::any_of(spans.begin(), spans.end(), is_large))
      throw InputError({}, "these are not the accesses of one warp");
  } else if (!spans.empty() && event.kind > EventKind::kTransfer) {
    throw InputError({}, "this event touches no bytes");
  }
}

}  // namespace

Reader::Reader(const std::string& path) : lines_(path) {
  std::string_view first = lines_.next().value_or("");
  const SourceLoc start{place().file, 1};
  if (!drop(first, kMagic))
    throw InputError(start, "this is not a trace: it does not begin with '{}{}' in UTF-8", kMagic, kVersion);
  const uint64_t version = parse_number<uint64_t>(first).value_or(0);
  if (version == 0) throw InputError(start, "'{}' is not a version", printable(first));
  if (version > kVersion)
    throw InputError(start,
                     "the trace has format version {}, but this aivsim reads up to {}; use a newer one",
                     version, kVersion);
}

std::string_view Reader::line() {
  const std::optional<std::string_view> text = lines_.next();
  if (!text) throw InputError({}, "the trace is cut short here: it has no 'end trace'");
  return *text;
}

const Item& Reader::next() {
  try {
    item_.text = line();
    read_item();
  } catch (const InputError& error) {
    if (!error.loc().file.empty()) throw;
    const SourceLoc at = place();
    const bool is_last = item_.kind != Item::Kind::kEnd &&
                         !std::string_view(error.what()).starts_with("the trace is cut") && !lines_.next();
    throw InputError(at, "{}{}", is_last ? "the trace is cut short in this line: " : "", error.what());
  }
  return item_;
}

void Reader::read_item() {
  std::string_view rest = item_.text;
  item_.kind = Item::Kind::kLaunch;
  if (level_ == Level::kBlock) return read_in_block();
  if (level_ == Level::kTrace) {
    if (rest.starts_with("launch ")) return read_header();
    if (rest != "end trace") throw InputError({}, "expected 'launch' or 'end trace'");
    item_.kind = Item::Kind::kEnd;
    item_.text = "end trace";
    while (const std::optional<std::string_view> more = lines_.next()) {
      if (!more->empty()) throw InputError({}, "there is more after 'end trace'");
    }
  } else if (drop(rest, "end launch ")) {
    item_.kind = Item::Kind::kEndLaunch;
    item_.times = {cycle(rest), cycle(rest), cycle(rest)};
    if (header_.whole && next_block_ != header_.blocks && !faulted_)
      throw InputError({}, "block {} is missing", next_block_);
    level_ = Level::kTrace;
  } else if (drop(rest, "block ")) {
    item_.kind = Item::Kind::kBlock;
    item_.block = number(rest, header_.blocks - 1, "block of this launch");
    if (item_.block < next_block_ || (header_.whole && item_.block != next_block_ && !faulted_))
      throw InputError({}, "expected block {}", next_block_);
    next_block_ = item_.block + 1;
    checksum_.add(item_.text);
    summed_from_ = place().line;
    open_function_ = nullptr;
    open_warps_ = 0;
    raised_.assign(kSyncSubjects, 0);
    level_ = Level::kBlock;
  } else {
    throw InputError({}, "expected 'block' or 'end launch'");
  }
}

void Reader::require_checksum(std::string_view recorded, std::string_view what) {
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
  if (!checksum_.take().empty()) return;  // Anyone can make a checksum match, but a fuzzer never would.
#endif
  if (recorded != checksum_.take())
    throw InputError({}, "the {} from line {} to here is corrupt: its checksum does not match", what,
                     summed_from_);
}

void Reader::read_header() {
  header_ = {};
  first_line_ = item_.text;
  summed_from_ = place().line;
  std::string_view text = first_line_;
  for (; !drop(text, "end header "); text = line()) {
    checksum_.add(text);
    read_header_line(text, header_);
  }
  require_checksum(text, "header");
  check_header(header_);
  ub_bytes_ = parse_number<uint64_t>(header_.made_for["ub.bytes"]).value_or(0);
  function_of_.assign(header_.code.insts.size(), nullptr);
  for (const VectorFunction& function : header_.code.functions) {
    const Inst& begin = header_.code.insts[function.begin];
    if (begin.step != Step::kBeginFunction) continue;
    std::fill(function_of_.begin() + begin.id + 1, function_of_.begin() + begin.target, &begin);
  }
  item_.text = first_line_;
  next_block_ = 0;
  faulted_ = false;
  level_ = Level::kLaunch;
}

void Reader::read_in_block() {
  std::string_view rest = item_.text;
  if (drop(rest, "end block ")) {
    item_.kind = Item::Kind::kEndBlock;
    item_.progress = static_cast<Progress>(position_in(kEndWords, take(rest), "way for a block to end"));
    faulted_ = faulted_ || item_.progress != Progress::kFinished;
    require_checksum(rest, "block");
    level_ = Level::kLaunch;
  } else if (rest == "--" || drop(rest, "finding ")) {
    item_.kind = rest == "--" ? Item::Kind::kBreak : Item::Kind::kFinding;
    if (item_.kind == Item::Kind::kFinding) item_.finding = read_finding(rest);
    checksum_.add(item_.text);
  } else {
    read_event();
  }
}

void Reader::read_event() {
  std::string_view rest = item_.text;
  item_.kind = Item::Kind::kEvent;
  item_.core = number(take(rest), UINT32_MAX, "core");
  for (Cycle* time : {&item_.times.dispatch, &item_.times.issue, &item_.times.retire})
    *time = cycle(take(rest));
  item_.digest = number(take(rest), UINT32_MAX, "digest", 16);
  number(take(rest), UINT32_MAX, "source line");
  checksum_.add(rest);
  const std::vector<Inst>& insts = header_.code.insts;
  std::string_view index = take(rest);
  if (!drop(index, "#") || insts.empty()) throw InputError({}, "expected # and an instruction's number");
  item_.event = {&insts[number(index, insts.size() - 1, "instruction of this kernel")]};
  item_.what = rest.substr(0, rest.find(" used="));
  const std::string_view pipe = take(rest);
  const std::string_view name = take(rest);
  read_operation(pipe, name, take(rest));
  item_.spans.clear();
  item_.tails.clear();
  while (!rest.empty()) {
    std::string_view word = take(rest);
    if (item_.spans.empty() || !drop(word, "used=")) {
      item_.spans.push_back(read_span(word));
      continue;
    }
    const size_t span = number(take(word, ':'), item_.spans.size() - 1, "span");
    item_.tails.push_back(
        {span, static_cast<uint32_t>(number(word, item_.spans[span].bytes, "part of its span"))});
  }
  check_spans(item_.event, item_.spans);
  item_.event.spans = item_.spans.size();
  if (header_.whole) follow(item_.event);
}

void Reader::read_operation(std::string_view pipe, std::string_view name, std::string_view operands) {
  Event& event = item_.event;
  const Step step = event.inst->step;
  const auto* const word = std::find(kEventWords.begin(), kEventWords.end(), name);
  event.kind = step == Step::kSync    ? EventKind::kSync
               : step == Step::kQueue ? EventKind::kTransfer
                                      : EventKind::kInstruction;
  if (word != kEventWords.end()) {
    event.kind = static_cast<EventKind>(word - kEventWords.begin());
  } else if (event.inst->form.info->role == Role::kThread) {
    const bool is_whole = position_in(kWarpWords, take(operands, ':'), "kind of warp") == 0;
    event.kind = is_whole ? EventKind::kWarp : EventKind::kDivergentWarp;
  }
  if (operands.empty() || !suits(event.kind, *event.inst))
    throw InputError({}, "instruction {} makes no such event", event.inst->id);
  event.on.pipe =
      static_cast<Pipe>(position_in(kPipeWords, event.kind >= EventKind::kEnqueue ? operands : pipe, "pipe"));
  if (is_of_warp(event.kind) || event.kind == EventKind::kBeginThreads)
    event.on.id = number(operands, kMostWarps, "warp");
  if (event.kind != EventKind::kSync) return;
  event.on.kind =
      static_cast<SyncKind>(position_in(kSyncWords, take(operands, ':'), "kind of synchronisation"));
  event.on.peer = static_cast<Pipe>(position_in(kPipeWords, take(operands, ':'), "pipe"));
  event.on.id = number(operands, (event.on.kind <= SyncKind::kWait ? kFlagIds : kBufferIds) - 1, "id");
}

Span Reader::read_span(std::string_view word) const {
  constexpr uint64_t kMostRows = 1 << 20;
  constexpr uint64_t kMostStride = uint64_t{1} << 40U;
  constexpr std::array<std::string_view, 2> kDirections{"r", "w"};
  constexpr std::array<std::string_view, 4> kSpanMarks{"atomic", "bypass", "dirtied", "flush"};
  constexpr std::array kMarked{&Span::atomic, &Span::bypass_l2, &Span::dirtied, &Span::flushes};
  Span span{.write = position_in(kDirections, take(word, ':'), "direction") != 0};
  std::string_view memory = take(word, ':');
  std::string_view shape = take(word, ':');
  std::string_view address = take(shape, '+');
  drop(address, "0x");
  span.address = number(address, kMostStride, "address", 16);
  span.bytes = number(take(shape, '*'), UINT32_MAX, "length");
  if (!shape.empty()) {
    span.rows = number(take(shape, '/'), kMostRows, "number of rows");
    span.stride = number(shape, kMostStride, "stride");
  }
  while (!word.empty()) {
    span.*kMarked[position_in(kSpanMarks, take(word, ':'), "mark of a span")] = true;
  }
  const Buffers::Buffer* buffer = nullptr;
  if (memory != "ub") {
    const std::vector<Buffers::Buffer>& buffers = header_.memory.all();
    if (!drop(memory, "gm") || buffers.empty())
      throw InputError({}, "'{}' is not a memory", printable(memory));
    buffer = &buffers[number(memory, buffers.size() - 1, "buffer")];
  }
  if (span.bytes == 0 || span.rows == 0 ||
      span.end() > (buffer != nullptr ? buffer->bytes.size() : ub_bytes_))
    throw InputError({}, "a span lies outside its memory");
  if (buffer == nullptr) return span;
  span.space = Space::kGm;
  span.address += buffer->address;
  return span;
}

/// The order that consumers of the stream take for granted.
void Reader::follow(const Event& event) {
  const Inst& inst = *event.inst;
  const bool in_threads = is_of_warp(event.kind) || event.kind == EventKind::kEndThreads;
  if (in_threads != (open_warps_ != 0) || (in_threads && event.on.id >= open_warps_))
    throw InputError({}, "this event is on the wrong side of a SIMT function's edge, or it has no such warp");
  if (event.kind == EventKind::kBeginThreads || event.kind == EventKind::kEndThreads)
    open_warps_ = event.on.id;
  const bool on_vector = open_function_ != nullptr || in_threads || event.kind == EventKind::kBeginFunction ||
                         event.kind == EventKind::kBeginThreads;
  const bool queued = event.kind == EventKind::kSync || event.kind >= EventKind::kEnqueue;
  const Pipe own = on_vector                            ? Pipe::kVector
                   : event.kind == EventKind::kTransfer ? inst.form.info->pipe
                                                        : Pipe::kScalar;
  if (function_of_[inst.id] != open_function_ || (!queued && event.on.pipe != own))
    throw InputError({}, "this event is on the wrong pipe, or in the wrong vector function");
  if (event.kind == EventKind::kBeginFunction) open_function_ = &inst;
  if (event.kind == EventKind::kEndFunction) open_function_ = nullptr;
  if (event.kind != EventKind::kSync || event.on.kind > SyncKind::kWait) return;
  uint64_t& raised = raised_[subject_index(event.on)];
  if (event.on.kind == SyncKind::kWait && raised == 0) throw InputError({}, "this wait has no set before it");
  raised = event.on.kind == SyncKind::kWait ? raised - 1 : raised + 1;
}

}  // namespace aivsim::trace
