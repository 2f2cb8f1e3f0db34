#include "runtime/native/machine.h"

#include <atomic>

#include "isa/lower/passes.h"
#include "runtime/native/decode.h"
#include "sim/exec/executor.h"

namespace aivsim::native {
namespace {

// The runtime's lock lets one kernel run at a time, but other threads may ask whether they are in it.
std::atomic<uintptr_t> running_stack = 0;
Machine* running_machine = nullptr;

/// Pointers this near to UB are taken as meant for it, so that an overrun is reported as one.
constexpr uint64_t kNearUb = uint64_t{1} << 31;

bool fits(const Node& node, Site site, const char* name, const ArgTag* tags, const ArgWords* words) {
  if (node.name != name || node.tags != tags || node.site.line != site.line || node.site.file != site.file)
    return false;
  uintptr_t differs = 0;
  for (const Node::Key& key : node.keys) differs |= key.value ^ words[key.argument].value;
  return (differs & Fiber::kStackMask) == 0;
}

void require_place(const Form& form, bool in_function) {
  const OpInfo& info = *form.info;
  if (info.is_vector() && !in_function) {
    throw InputError(form.loc, "{} must be in a vector function: one marked __simd_vf__, or a __VEC_SCOPE__",
                     info.name);
  }
  if (in_function && stands_outside_functions(info))
    throw InputError(form.loc, "{} cannot stand inside a vector function; move it to the caller", info.name);
}

}  // namespace

Machine::Machine(const Config& config, GlobalMemory& memory, Recording& recording, uint64_t budget)
    : config_(config), memory_(memory), recording_(recording), budget_(budget) {
  x_.scalars = scalars_.data();
  x_.ub_bytes = config.ub.bytes;
  x_.environment = this;
  x_.spans = &spans_;
}

Machine* Machine::running() {
  const uintptr_t stack = address_of(__builtin_frame_address(0)) & ~Fiber::kStackMask;
  return stack == running_stack.load(std::memory_order_relaxed) ? running_machine : nullptr;
}

void Machine::run(const std::function<void()>& kernel, uint64_t blocks, Site launch) {
  kernel_ = &kernel;
  launch_ = launch;
  x_.blocks = blocks;
  // One core serves until blocks must wait for each other. The second pass reports a barrier that never
  // opens.
  std::deque<Core> cores;
  size_t waiting = 0;
  for (uint64_t block = 0; block < blocks && waiting < config_.chip.cores; ++block) {
    if (cores.size() == waiting) cores.emplace_back(config_.ub.bytes);
    start(cores[waiting], block);
    if (resume(cores[waiting])) ++waiting;
  }
  while (waiting == blocks)
    waiting = std::count_if(cores.begin(), cores.end(), [&](Core& c) { return resume(c); });
  recording_.close();
}

void Machine::start(Core& core, uint64_t block) {
  std::memset(core.fiber.ub(), kPoison, core.mirror.size());
  std::memset(core.mirror.data(), kPoison, core.mirror.size());
  core.block = {block, x_.blocks, core.fiber.ub(), config_.ub.bytes - config_.ub.reserved_bytes};
  core.specials = {};
  core.vector_specials = {};
  core.function_hook = nullptr;
  core.locals.clear();
  core.static_arrays.clear();
  core.static_ub_begin = core.block.usable_ub_bytes;
  core.fiber.start(enter);
}

void Machine::enter() {
  Machine& machine = *running_machine;
  machine.guarded(machine.launch_, [&] {
    native::issue(machine.launch_, "pto.set_ctrl", static_cast<int64_t>(kCtrlAtLaunch));
    try {
      (*machine.kernel_)();
    } catch (const std::exception& error) {
      throw KernelFault(kinds::kInvalidOperand, "the kernel threw an exception: {}", error.what());
    } catch (...) {
      throw KernelFault(kinds::kInvalidOperand, "the kernel threw an exception");
    }
  });
}

bool Machine::resume(Core& core) {
  core_ = &core;
  x_.index_vectors = x_.vectors = reinterpret_cast<VReg*>(core.fiber.stack());
  x_.control_masks = x_.masks = reinterpret_cast<Mask*>(core.fiber.stack());
  x_.aligns = reinterpret_cast<AlignReg*>(core.fiber.stack());
  x_.ub = core.fiber.ub();
  x_.specials = &core.specials;
  x_.vector_specials = &core.vector_specials;
  x_.block = core.block.index;
  at_barrier_ = false;
  recording_.begin_stretch(x_.block);
  running_machine = this;
  running_stack = address_of(core.fiber.stack());
  core.fiber.resume();
  running_stack = 0;
  recording_.end_stretch(x_.block);
  return at_barrier_;
}

/// The fiber is left without unwinding, as the kernel may be compiled without exceptions.
void Machine::fault(Site site, const char* kind, const std::string& message) {
  if (recording_.in_command()) recording_.end_command();
  function_depth_ = 0;
  const std::string block = x_.blocks > 1 ? fmt::format(" (block {})", x_.block) : "";
  recording_.add_aside({.finding = Diagnostic{Severity::kError, kind, message + block, {loc_of(site)}}});
  for (;;) core_->fiber.pause();
}

void Machine::warn(Site site, const char* kind, const std::string& message) {
  recording_.add_aside({.finding = Diagnostic{Severity::kWarning, kind, message, {loc_of(site)}}});
}

template <class Action>
void Machine::guarded(Site site, const Action& step) {
  const char* kind = kinds::kInvalidOperand;
  // The exception must be over before the fiber is left, and what is on its stack is never destroyed.
  try {
    return step();
  } catch (const KernelFault& error) {
    kind = error.kind();
    problem_ = error.what();
  } catch (const std::exception& error) {
    problem_ = error.what();
  }
  fault(site, kind, problem_);
}

void Machine::spend(Site site) {
  if (++steps_ > budget_) guarded(site, [&] { refuse_more_instructions(budget_); });
}

void Machine::begin_function(Site site, const char* instance, uintptr_t depth) {
  if (function_depth_ == 0 && core_->function_hook != nullptr) core_->function_hook(site);
  if (function_depth_++ != 0) return;
  function_site_ = site;
  recording_.begin_command({site.file, site.line, instance, depth & Fiber::kStackMask}, true);
}

void Machine::end_function() {
  if (--function_depth_ == 0) recording_.end_command();
}

void Machine::begin_loop(Site site, bool counted, uint32_t unroll) {
  guarded(site, [&] { recording_.begin_loop(site, counted, unroll); });
}

void Machine::begin_trip(Site site, bool recorded) {
  spend(site);
  if (recorded) recording_.begin_trip();
}

void Machine::copy(ArgKind kind, uintptr_t to, uintptr_t from) {
  guarded(function_site_, [&] {
    const RegId source = register_at(kind, from, core_->fiber);
    const RegId dest = register_at(kind, to, core_->fiber);
    Node* node = recording_.find([&](const Node& known) {
      return known.kind == Node::Kind::kCopy && known.inst.in[0] == source && known.inst.out[0] == dest;
    });
    if (node == nullptr) {
      node = &recording_.add({.kind = Node::Kind::kCopy, .site = function_site_});
      node->inst.in = {source};
      node->inst.out = {dest};
    }
    recording_.take(*node, nullptr);
  });
}

Node& Machine::node_for(Site site, const char* name, const ArgTag* tags, const ArgWords* words) {
  if (Node* node = recording_.find([&](const Node& known) { return fits(known, site, name, tags, words); }))
    return *node;
  Node node = decode(site, name, tags, words, core_->fiber);
  require_place(node.inst.form, in_function());
  return recording_.add(std::move(node));
}

void Machine::issue(Site site, const char* name, const ArgTag* tags, const ArgWords* words) {
  spend(site);
  if (in_function()) return guarded(site, [&] { execute(node_for(site, name, tags, words), words); });
  recording_.begin_command({site.file, site.line, tags, address_of(name)}, false);
  x_.sync = {};
  guarded(site, [&] { execute(node_for(site, name, tags, words), words); });
  recording_.end_command();
  at_barrier_ = x_.sync.kind == SyncKind::kAllCores;
  if (at_barrier_) core_->fiber.pause();
}

uint64_t Machine::ub_offset(uintptr_t pointer) {
  ub_base_ = pointer + kNearUb < 2 * kNearUb ? 0 : address_of(x_.ub);
  const uint64_t offset = pointer - ub_base_;
  if (offset < x_.ub_bytes) return offset;
  if (offset + kNearUb < 2 * kNearUb && !core_->fiber.is_on_stack(pointer)) return offset;
  throw KernelFault(kinds::kOutOfBounds, "a pointer to UB is needed, but this one points {}",
                    core_->fiber.is_on_stack(pointer) ? "to a local variable" : "to GM or to the host");
}

void Machine::execute(Node& node, const ArgWords* words) {
  uint64_t* value = scalars_.data();
  for (const Node::Scalar& scalar : node.scalars) {
    const ArgWords& word = words[scalar.argument];
    *value++ = scalar.kind == ArgKind::kScalar ? word.value
               : scalar.kind == ArgKind::kUb   ? ub_offset(word.value)
                                               : memory_.address_of(word.value) + word.detail;
  }
  recording_.take(node, scalars_.data());
  x_.inst = &node.inst;
  spans_.clear();
  node.inst.binding.exec(x_);
  if (!spans_.empty()) follow_spans();
  if (!node.scalar_result) return;
  const ArgTag tag = node.tags[node.scalar_result->argument];
  const bool is_pointer = tag.kind == ArgKind::kUbResult;
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  store_bits(reinterpret_cast<uint8_t*>(words[node.scalar_result->argument].value),
             is_pointer ? sizeof(void*) : bytes_of(tag.type),
             scalars_[kResultSlot] + (is_pointer ? ub_base_ : 0));
}

void Machine::follow_spans() {
  for (const Span& span : spans_) {
    for (size_t row = 0; span.space == Space::kUb && row < span.rows; ++row) {
      const uint64_t address = span.address + row * span.stride;
      const uint8_t* real = x_.ub + address;
      uint8_t* mirrored = &core_->mirror[address];
      if (!span.write && std::memcmp(real, mirrored, span.bytes) == 0) continue;
      if (!span.write) note_stores(address, span.bytes);
      std::memcpy(mirrored, real, span.bytes);
    }
  }
}

/// By whole words, since some bytes of a stored number may be what they were.
void Machine::note_stores(uint64_t address, size_t bytes) {
  constexpr uint64_t kWord = 8;
  const uint64_t end = round_up(address + bytes, kWord);
  const auto differs = [&](uint64_t at) {
    return at < end && load_as<uint64_t>(x_.ub + at) != load_as<uint64_t>(&core_->mirror[at]);
  };
  for (uint64_t at = address / kWord * kWord; at < end; at += kWord) {
    const uint64_t first = at;
    while (differs(at)) at += kWord;
    if (at != first) recording_.add_aside({first, {x_.ub + first, x_.ub + at}});
  }
}

void* Machine::block_bytes(const void* key, size_t bytes) {
  return core_->locals.try_emplace(key, bytes).first->second.data();
}

/// From the top down, since allocators of tensors start at 0.
void* Machine::static_ub(Site site, const void* key, size_t bytes, size_t alignment) {
  uint64_t& begin = core_->static_ub_begin;
  if (!core_->static_arrays.contains(key)) {
    if (bytes > begin) {
      fault(site, kinds::kOutOfBounds,
            problem_ = fmt::format("this array needs {} bytes of UB, but {} are left", bytes, begin));
    }
    alignment = std::max(alignment, kBlockBytes);
    core_->static_arrays[key] = begin = (begin - bytes) / alignment * alignment;
  }
  return x_.ub + core_->static_arrays[key];
}

}  // namespace aivsim::native
