// What a kernel's code calls, handed to the machine that runs it.
#include <cstdio>
#include <cstdlib>

#include "aivsim/native/structure.h"
#include "runtime/acl/state.h"
#include "runtime/native/machine.h"

namespace aivsim::native {
namespace {

/// For `#pragma unroll` without a number: a loop of up to so many trips is unrolled whole.
constexpr uint32_t kPeeledTrips = 16;

[[noreturn]] void stop(const std::string& message) {
  std::fprintf(stderr, "%s\n", message.c_str());
  std::exit(2);
}

[[noreturn]] void refuse_host_call(Site site) {
  stop(fmt::format(
      "{}: error: device code was called on the host; launch the kernel with <<<blocks, 0, stream>>>",
      site.file != nullptr ? fmt::format("{}:{}", site.file, site.line) : "aivsim"));
}

Machine& machine(Site site = {nullptr, 0}) {
  Machine* const running = Machine::running();
  if (running == nullptr) refuse_host_call(site);
  return *running;
}

Chip chip_of(const Config& config) {
  return {config.name,
          config.chip.cores,
          config.chip.clock_mhz,
          config.ub.bytes,
          config.ub.bytes - config.ub.reserved_bytes,
          uint64_t{config.memory.l2_mib} << 20U,
          rt::kDeviceBytes};
}

}  // namespace

void issue_words(Site site, const char* name, const ArgTag* tags, const ArgWords* words) {
  machine(site).issue(site, name, tags, words);
}

void copy_register(ArgKind kind, void* to, const void* from, size_t bytes) {
  std::memcpy(to, from, bytes);
  if (in_vector_function()) machine().copy(kind, address_of(to), address_of(from));
}

VectorScope::VectorScope(Site site, const char* instance) {
  machine(site).begin_function(site, instance, address_of(this));
}

VectorScope::~VectorScope() { Machine::running()->end_function(); }

void Loop::note(bool another) {
  Machine* const running = Machine::running();
  if (running == nullptr) return;
  if (!open_ && running->in_function() && (unroll_ != kWhole || (another && ++peeled_ > kPeeledTrips))) {
    running->begin_loop(site_, counted_, unroll_);
    open_ = true;
  }
  if (another) running->begin_trip(site_, open_);
}

void Loop::close() { Machine::running()->end_loop(); }

Chip chip() {
  if (const Machine* running = Machine::running()) return chip_of(running->config());
  try {
    return chip_of(rt::Locked()->settings()->config);
  } catch (const Refusal& refusal) {
    stop(fmt::format("aivsim: error: {}", refusal.what()));
  }
}

bool in_kernel() { return Machine::running() != nullptr; }
bool in_vector_function() { return in_kernel() && Machine::running()->in_function(); }
const Block& block() { return machine().block(); }
void* block_bytes(const void* key, size_t bytes) { return machine().block_bytes(key, bytes); }
void before_vector_functions(void (*hook)(Site)) { machine().set_function_hook(hook); }
uint64_t dynamic_ub_bytes() { return machine().dynamic_ub_bytes(); }

void* static_ub(Site site, const void* key, size_t bytes, size_t alignment) {
  return machine(site).static_ub(site, key, bytes, alignment);
}

void fault(Site site, const char* kind, const std::string& message) {
  machine(site).fault(site, kind, message);
}
void warn(Site site, const char* kind, const std::string& message) {
  machine(site).warn(site, kind, message);
}

}  // namespace aivsim::native
