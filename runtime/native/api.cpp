// What a kernel's code calls, handed to the runner of its block. Each hands on its own frame.
#include <cstdio>
#include <cstdlib>

#include <execinfo.h>

#include "aivsim/native/structure.h"
#include "runtime/native/block_runner.h"
#include "runtime/native/chip.h"
#include "runtime/native/sharing.h"
#include "runtime/native/symbols.h"

namespace aivsim::native {
namespace {

[[noreturn]] void end_program(const std::string& message) {
  std::fprintf(stderr, "%s\n", message.c_str());
  std::exit(2);
}

}  // namespace

[[gnu::noinline]] void refuse_host_call() {
  std::array<void*, 64> frames{};
  std::vector<uintptr_t> addresses;
  for (void* frame : std::span(frames).first(backtrace(frames.data(), frames.size())))
    addresses.push_back(address_of(frame));
  const SourceLoc loc = locate(addresses);
  end_program(fmt::format(
      "{}: error: device code was called on the host; launch the kernel with <<<blocks, 0, stream>>>",
      has_line_information(loc) ? fmt::format("{}:{}", loc.file, loc.line) : "aivsim"));
}

[[gnu::flatten]] void issue_words(const char* name, const ArgTag* tags, const ArgWords* words,
                                  uint64_t keys) {
  issuing_block().issue(AIVSIM_FRAME, {name, tags, words, keys});
}

void copy_register(ArgKind kind, void* to, const void* from, size_t bytes) {
  static constexpr std::array<ArgTag, 3> kTags{{{ArgKind::kVector}, {ArgKind::kMask}, {ArgKind::kStream}}};
  if (!in_vector_function()) {
    std::memcpy(to, from, bytes);
    return;
  }
  const std::array<ArgWords, 2> words{{{address_of(from)}, {address_of(to)}}};
  issuing_block().issue(AIVSIM_FRAME, {nullptr, &kTags[static_cast<size_t>(kind)], words.data(),
                                       hash_with_key(hash_with_key(0, words[0].value), words[1].value)});
}

void new_register(void* variable, size_t bytes) {
  std::memset(variable, 0, bytes);
  if (BlockRunner* const running = BlockRunner::running())
    running->note_new_register(address_of(variable), bytes);
}

bool repeat_call(const uint64_t* words, size_t count) {
  return in_kernel() && issuing_block().repeat_call(AIVSIM_FRAME, {words, count});
}

void end_call() {
  if (in_kernel()) issuing_block().end_call();
}

VectorScope::VectorScope(const char* instance, uint32_t line) {
  issuing_block().begin_function(AIVSIM_FRAME, instance, line, address_of(this));
}

VectorScope::~VectorScope() { issuing_block().end_function(AIVSIM_FRAME); }

bool Loop::open(bool counted, uint32_t unroll) {
  if (!in_vector_function()) return false;
  issuing_block().begin_loop(AIVSIM_FRAME, counted, unroll);
  return true;
}

[[gnu::flatten]] void Loop::begin_trip() { issuing_block().begin_trip(AIVSIM_FRAME); }
void Loop::close() { issuing_block().end_loop(AIVSIM_FRAME); }

bool Loop::count_whiles(int change) {
  if (in_kernel()) running_block().storage().open_whiles += change;
  return in_kernel();
}

void Loop::refuse_wrap() {
  if (!in_kernel()) return;
  running_block().fault(
      AIVSIM_FRAME, kinds::kInstructionLimit,
      "this loop's uint16_t counter has wrapped round to 0, so it never ends; keep its bound below 65536");
}

Chip chip() {
  if (BlockRunner* running = BlockRunner::running()) return chip_of(running->kernel().config);
  try {
    return chip_of(rt::Locked()->settings()->config);
  } catch (const Refusal& refusal) {
    end_program(fmt::format("aivsim: error: {}", refusal.what()));
  }
}

bool in_kernel() { return BlockRunner::running() != nullptr; }
bool in_vector_function() { return in_kernel() && BlockRunner::running()->in_function(); }
const Block& block() { return running_block().block(); }
void* block_bytes(const void* key, size_t bytes) { return running_block().storage().bytes(key, bytes); }
void before_vector_functions(void (*hook)()) { running_block().storage().before_function = hook; }
void before_raw_accesses(RawAccessHook hook) { running_block().storage().before_raw_access = hook; }
void declare_queue_buffer(uint64_t offset, uint64_t bytes) {
  running_block().kernel().code.add_queue_buffer({offset, bytes});
}
void declare_buffer(uint64_t offset, uint64_t bytes) {
  running_block().declare_buffer(AIVSIM_FRAME, offset, bytes);
}
void forget_contents(uint64_t offset, uint64_t bytes) {
  running_block().forget_contents(AIVSIM_FRAME, offset, bytes);
}
std::string live_buffers() {
  return running_block().storage().describe_buffers(running_block().place(AIVSIM_FRAME));
}
void release_buffers() { running_block().storage().buffers.clear(); }
uint64_t dynamic_ub_bytes() { return running_block().storage().arrays_begin(); }

const char* place() {
  const SourceLoc loc = running_block().place(AIVSIM_FRAME);
  return intern(fmt::format("{}:{}", loc.file, loc.line)).data();
}

void* static_ub(const void* key, size_t bytes, size_t alignment) {
  return running_block().static_ub(AIVSIM_FRAME, key, bytes, alignment);
}

void fault(const char* kind, const std::string& message) {
  running_block().fault(AIVSIM_FRAME, kind, message);
}
void refuse_unsupported(const char* message) {
  running_block().fault(AIVSIM_FRAME, kinds::kUnsupported, message);
}
uint64_t nanoseconds() { return running_block().nanoseconds(AIVSIM_FRAME); }
uint32_t hardware_loop_trip(size_t level) { return issuing_block().hardware_loop_trip(AIVSIM_FRAME, level); }
void warn(const char* kind, const std::string& message) { running_block().warn(AIVSIM_FRAME, kind, message); }

void warn_of_cut(const char* name, int64_t given, uint64_t kept, size_t bits) {
  if (!in_kernel()) return;
  running_block().warn(AIVSIM_FRAME, kinds::kInvalidOperand,
                       fmt::format("{} is {}, but has only {} bits, which leaves {}; split the call", name,
                                   given, bits, kept));
}

[[gnu::flatten]] void count_work(const void* frame, uint32_t linear, uint32_t other, uint8_t kind) {
  issuing_block().count_work(static_cast<const Frame*>(frame), linear, other, kind);
}

uintptr_t check_access(const void* frame, uintptr_t address, size_t bytes, RawAccess access, LineKind line) {
  return running_block().check_access(static_cast<const Frame*>(frame), address, bytes, access, line);
}

void admit_host_state() { running_block().own_turn().complete_writes(); }

void wait_for_turn() { running_block().wait_for_turn(); }
void hold_other_blocks() { running_block().own_turn().hold_others(); }

void flush_other_blocks() {
  BlockRunner& running = running_block();
  running.own_turn().flush_others();
  ++running.kernel().flushes;
}

void abort_kernel(const void* frame, const std::string& why) {
  running_block().fault(static_cast<const Frame*>(frame), kinds::kAborted, why);
}

}  // namespace aivsim::native
