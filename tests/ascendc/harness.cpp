#include "tests/ascendc/harness.h"

#include "acl/acl.h"
#include "aivsim/native/launch.h"
#include "aivsim/native/libraries.h"
#include "runtime/acl/session.h"

namespace aivsim::testing {

::testing::AssertionResult NativeOutcome::is_clean() const {
  if (status == 0 && diagnostics.empty()) return ::testing::AssertionSuccess();
  return ::testing::AssertionFailure() << "status " << status << "\n" << diagnostics;
}

::testing::AssertionResult NativeOutcome::says(const std::string& part) const {
  if (diagnostics.find(part) != std::string::npos) return ::testing::AssertionSuccess();
  return ::testing::AssertionFailure() << "no '" << part << "' in:\n" << diagnostics;
}

NativeOutcome run_on_bytes(const NativeOptions& options, const std::vector<Shared>& vectors,
                           const std::function<void(void* const*)>& kernel) {
  constexpr std::array kLibraries{AIVSIM_SOURCE_DIR "/runtime/", AIVSIM_SOURCE_DIR "/tests/ascendc/lanes.h",
                                  AIVSIM_SOURCE_DIR "/tests/ascendc/harness.h",
                                  AIVSIM_SOURCE_DIR "/tests/ascendc/harness.cpp"};
  [[maybe_unused]] static const bool noted =
      (native::note_library_files(kLibraries.data(), kLibraries.size()), true);
  NativeOutcome outcome;
  const RuntimeOptions parsed = parse_runtime_options(options.flags);
  restart_runtime(parsed, parsed.config(),
                  [&](const std::string& line) { outcome.diagnostics += line + "\n"; });
  std::array<void*, kMostShared> device{};
  for (size_t i = 0; i < vectors.size(); ++i)
    device[i] = lend_to_device({static_cast<uint8_t*>(vectors[i].data), vectors[i].bytes});
  std::apply(
      [&](auto... pointers) {
        native::Launch("kernel", {"a", "b", "c", "d", "e", "f"}, options.blocks)(
            [&](auto... bound) { kernel(std::array{bound...}.data()); }, pointers...);
      },
      device);
  outcome.status = aclrtSynchronizeStream(nullptr);
  if (const std::optional<LaunchRecord> record = last_launch(nullptr)) {
    outcome.cycles = record->result.cycles;
    outcome.code_size = record->result.insts.size();
    for (const InstCost& inst : record->result.insts) outcome.instructions.emplace(inst.name);
    outcome.vector_instructions = record->result.vector_instructions;
    for (const FunctionCost& function : record->result.functions) {
      outcome.function_cycles += function.cycles;
      outcome.spills += function.spills;
    }
  }
  finish_outputs();
  restart_runtime({}, parsed.config());
  return outcome;
}

}  // namespace aivsim::testing
