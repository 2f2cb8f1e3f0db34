// Values run ahead of time, so the executor works on a copy of the arguments' bytes. The timed requests then
// carry what it read and wrote.
#include "sim/chip_module.h"

#include "sim/timing/core_array.h"

namespace aivsim {
namespace {

/// Such an access would be timed with its function, ahead of the simulation, and so could not reach the
/// socket.
void refuse_gm_in_functions(const Code& code) {
  bool is_inside = false;
  for (const Inst& inst : code.insts) {
    if (inst.step == Step::kBeginFunction || inst.step == Step::kEndFunction) is_inside = !is_inside;
    if (is_inside && !inst.folded && inst.form.space == Space::kGm &&
        inst.form.info->role == Role::kScalarMemory)
      throw InputError(inst.form.loc,
                       "an embedded chip cannot access GM inside a vector function; do it before or after");
  }
}

/// The bytes of each stretch of memory that the arguments cover, by its address.
std::map<uint64_t, std::vector<uint8_t>> copies_for(const std::vector<ChipArgument>& arguments) {
  constexpr uint64_t kMostBytes = uint64_t{1} << 32U;
  std::multimap<uint64_t, uint64_t> ends;
  for (const ChipArgument& argument : arguments) {
    const auto* const range = std::get_if<MemoryRange>(&argument);
    if (range == nullptr) continue;
    if (range->bytes > kMostBytes || range->address + range->bytes < range->address)
      throw InputError({}, "{} bytes at {:#x} are too many for one argument", range->bytes, range->address);
    ends.emplace(range->address, range->address + range->bytes);
  }
  std::map<uint64_t, std::vector<uint8_t>> copies;
  for (const auto& [begin, end] : ends) {
    if (copies.empty() || begin >= copies.rbegin()->first + copies.rbegin()->second.size()) copies[begin];
    auto& [address, bytes] = *copies.rbegin();
    bytes.resize(std::max(bytes.size(), end - address));
  }
  return copies;
}

}  // namespace

struct ChipModule::Pending {
  const Code& code;
  LaunchOptions options;
  std::map<uint64_t, std::vector<uint8_t>> copies;
  std::vector<RunArgument> arguments{};
};

ChipModule::ChipModule(const sc_core::sc_module_name& name, Config config, const ChipOptions& options)
    : sc_module(name),
      config_(std::move(config)),
      cores_(std::make_unique<CoreArray>("cores", config_, config_.chip.cores,
                                         options.period.value_or(clock_period(config_)), options.transport,
                                         options.parts)) {
  cores_->port.socket.bind(socket);
  using SC_CURRENT_USER_MODULE [[maybe_unused]] = ChipModule;
  SC_THREAD(serve);
  constexpr size_t kStackBytes = 4 << 20;
  set_stack_size(kStackBytes);
}

ChipModule::~ChipModule() = default;

void ChipModule::launch(const Code& code, const std::vector<ChipArgument>& arguments,
                        const LaunchOptions& options) {
  constexpr uint64_t kLargestAlignment = 1 << 20;
  if (is_busy())
    throw InputError({}, "{} is still running @{}; wait for done()", name(), pending_->code.name);
  if (!options.timing) throw InputError({}, "an embedded chip cannot run without timing");
  refuse_gm_in_functions(code);
  auto pending = std::make_unique<Pending>(Pending{code, options, copies_for(arguments)});
  for (const ChipArgument& argument : arguments) {
    if (const auto* const range = std::get_if<MemoryRange>(&argument)) {
      auto& [address, bytes] = *std::prev(pending->copies.upper_bound(range->address));
      pending->arguments.emplace_back(
          HostBuffer{.bytes = std::span(bytes).subspan(range->address - address, range->bytes),
                     .skew = static_cast<uint32_t>(range->address % kLargestAlignment)});
    } else {
      pending->arguments.emplace_back(std::get<uint64_t>(argument));
    }
  }
  require_block_count(options.blocks);
  require_suitable(code, pending->arguments);
  pending_ = std::move(pending);
  launched_.notify(sc_core::SC_ZERO_TIME);
}

void ChipModule::serve() {
  for (;;) {
    while (!is_busy()) wait(launched_);
    try {
      result_ = run(*pending_);
    } catch (const InputError& error) {
      result_ = {};
      result_.diagnostics.push_back({Severity::kError, kinds::kAborted, error.what(), {}});
    }
    pending_.reset();
    done_.notify();
  }
}

LaunchResult ChipModule::run(Pending& launch) {
  MemoryPort& port = cores_->port;
  Ticket loading{&loaded_};
  for (auto& [address, bytes] : launch.copies) port.load(address, bytes, loading);
  while (loading.unfinished != 0) wait(loaded_);

  std::vector<Diagnostic> findings;
  launch.options.timer = [&](const TimedLaunch& timed) {
    // Each buffer's bytes are one whole copy.
    std::vector<uint64_t> addresses;
    for (const Buffers::Buffer& buffer : timed.memory.all()) {
      const auto copy = std::find_if(launch.copies.begin(), launch.copies.end(), [&](const auto& one) {
        return one.second.data() == buffer.bytes.data();
      });
      addresses.push_back(copy == launch.copies.end() ? 0 : copy->first);
    }
    cores_->start(timed, addresses);
    wait(cores_->done());
    findings = port.take_findings();
    cores_->rethrow();
  };
  LaunchResult result = run_kernel(launch.code, config_, launch.arguments, launch.options);
  result.diagnostics.insert(result.diagnostics.end(), findings.begin(), findings.end());
  return result;
}

}  // namespace aivsim
