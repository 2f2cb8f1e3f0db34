// What the vector pipeline needs to know of each instruction, looked up once for a launch.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "sim/config/config.h"

namespace aivsim {

inline constexpr uint8_t kAddUnit = 0;
static_assert(kUnitNames[kAddUnit] == "add");

enum class UopKind : uint8_t { kCompute, kLoad, kStore, kBarrier, kScalar };

struct Decoded {
  enum Reader : uint8_t { kOrdinary, kSlow, kStore };

  const Inst* inst = nullptr;
  UopKind kind = UopKind::kScalar;
  /// Registers are numbered through the vector file and on through the mask file.
  std::array<uint16_t, 4> sources{};
  std::array<uint16_t, 2> results{};
  uint8_t source_count = 0;
  uint8_t result_count = 0;
  uint8_t vector_results = 0;
  uint8_t mask_results = 0;
  uint8_t unit = 0;  ///< Its place in kUnitNames.
  bool single_issue = false;
  bool switches = false;  ///< Its unit needs time to change operation.
  bool indexed = false;   ///< A gather or scatter.
  bool reads_spr = false;
  bool is_chained = false;  ///< One of its scalar operands comes from a scalar load.
  bool innermost = false;   ///< Of a loop edge.
  uint16_t row = 0;         ///< Its place in DecodedCode::rows().
  int32_t latency = 0;
  int32_t interval = 0;
  /// From its issue to the earliest of a consumer, by that one's `reader`.
  std::array<int32_t, 3> forwarding{};
  Reader reader = kOrdinary;
  /// The same to the next user of its unaligned stream, or to the next step of its sequence.
  int32_t chain_forwarding = 1;
  /// How much sooner the next instruction of its unit has its result, if that has the same row.
  int32_t accumulate_gain = 0;
  /// It wakes its consumers as it moves to its port, and not as it issues.
  bool wakes_early = false;
  int32_t adder_cycles = 0;
  uint32_t steps = 1;
  uint32_t chains = 1;
  /// What it costs the scalar unit beyond an ordinary instruction.
  uint32_t scalar_cycles = 0;
  /// Those that come before it. Of a loop's edge, the pointers are those of the trip that it begins.
  LoopScalars scalars{};
  /// In a basic block whose order the schedule changes: its place there, and their number. Otherwise 0.
  uint32_t place = 0;
  uint32_t block_size = 0;
  bool may_fuse = false;  ///< Of a function's beginning.
  uint32_t function = 0;  ///< Its place in Code::functions.
  uint32_t fetched = 0;   ///< That of the first function that is the same code.
};

class DecodedCode {
 public:
  DecodedCode(const Code& code, const Config& config);

  /// Decodes what the front end has added. Those decoded before stay where they are.
  void catch_up() {
    if (insts_.size() != code_.insts.size()) decode_new();
  }
  const Decoded& operator[](const Inst& inst) const { return insts_[inst.id]; }
  uint32_t chains() const { return code_.chains; }
  uint32_t longest_latency() const { return longest_latency_; }
  /// The names of the timing rows in use; the first, empty, is for instructions that have none.
  const std::vector<std::string>& rows() const { return rows_; }
  size_t most_rows() const { return config_.timing.size() + 1; }

 private:
  void decode_new();
  void follow_loads(Decoded& decoded);
  uint32_t scalar_cycles_of(const Inst& inst) const;
  void decode_row(Decoded& decoded);
  void decode_function(const Inst& begin);

  const Code& code_;
  const Config& config_;
  Target target_;
  std::vector<Decoded> insts_;
  std::vector<std::string> rows_{""};
  /// By scalar slot: whether it comes from a scalar load.
  std::vector<bool> loaded_;
  uint32_t functions_ = 0;
  uint32_t longest_latency_ = 0;
};

}  // namespace aivsim
