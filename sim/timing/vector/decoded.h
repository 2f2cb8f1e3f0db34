// What the vector pipeline needs to know of each instruction, looked up once for a launch.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "sim/config/config.h"

namespace aivsim {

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
  bool switches = false;   ///< Its unit needs time to change operation.
  bool indexed = false;    ///< A gather or scatter.
  bool innermost = false;  ///< Of a loop edge.
  uint16_t row = 0;        ///< Its place in DecodedCode::rows.
  int32_t latency = 0;
  int32_t interval = 0;
  /// From its issue to the earliest of a consumer, by that one's `reader`.
  std::array<int32_t, 3> forwarding{};
  Reader reader = kOrdinary;
  uint32_t function = 0;  ///< Its place in Code::functions.
};

struct DecodedCode {
  DecodedCode(const Code& code, const Config& config);

  const Decoded& operator[](const Inst& inst) const { return insts[inst.id]; }

  std::vector<Decoded> insts;
  /// The names of the timing rows in use; the first, empty, is for instructions that have none.
  std::vector<std::string> rows{""};
  uint32_t chains = 0;
};

}  // namespace aivsim
