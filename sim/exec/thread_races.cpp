#include "sim/exec/thread_races.h"

#include <utility>

namespace aivsim {
namespace {

constexpr uint64_t kThreadBits = 0xffff;

}  // namespace

std::optional<uint32_t> ThreadRaces::rival_in(const Use& earlier, const Use& later, uint32_t thread) const {
  const uint32_t warp = thread / kWarpLanes;
  for (unsigned shift = 0; shift < 64 && earlier.threads != 0 && earlier.threads != later.threads;
       shift += 16) {
    const auto owner = static_cast<uint32_t>(earlier.threads >> shift & kThreadBits);
    if (owner == 0 || owner == thread + 1 || (later.threads >> shift & kThreadBits) == 0) continue;
    const WarpTimes& other = warps_[(owner - 1) / kWarpLanes];
    const bool is_ordered = ((owner - 1) / kWarpLanes == warp && other.joined > earlier.time) ||
                            (other.fenced > earlier.time && warps_[warp].acquired > earlier.time);
    if (!is_ordered) return owner - 1;
  }
  return std::nullopt;
}

void ThreadRaces::compare(const Code& code, Cell& cell, const Access& access, const Use& use,
                          const Span& bytes) {
  const auto first_bit = static_cast<unsigned>(16 * (bytes.address % kWordBytes));
  const auto thread = static_cast<uint32_t>(use.threads >> first_bit & kThreadBits) - 1;
  const auto report = [&](const Use& earlier, std::optional<uint32_t> rival) {
    if (!rival) return;
    const Inst& inst = code.insts[earlier.inst >> 1U];
    found_.try_emplace(std::minmax(inst.id, access.inst->id),
                       Race{&inst, access.inst, *rival, thread, bytes});
  };
  if ((cell.write.inst & use.inst & 1U) == 0) report(cell.write, rival_in(cell.write, use, thread));
  const std::optional<uint32_t> reader = rival_in(cell.read, use, thread);
  if (access.writes) {
    report(cell.read, reader);
    report(cell.rival_read, rival_in(cell.rival_read, use, thread));
  }

  Use& kept = access.writes ? cell.write : reader ? cell.rival_read : cell.read;
  const uint64_t others = kept.threads & ~(~uint64_t{0} >> 16 * (kWordBytes - bytes.bytes) << first_bit);
  kept = {others | use.threads, others != 0 ? kept.time : use.time, use.inst};
}

std::vector<ThreadRaces::Race> ThreadRaces::take() {
  std::vector<Race> all;
  for (const auto& entry : std::exchange(found_, {})) all.push_back(entry.second);
  return all;
}

}  // namespace aivsim
