#include "runtime/native/threads/sites.h"

#include <cstring>

#include "runtime/native/symbols.h"
#include "runtime/native/threads/call_marks.h"

namespace aivsim::native {

CallMark::CallMark(uintptr_t return_address) {
  constexpr std::array<uint8_t, 3> kLongNop{0x0f, 0x1f, 0x80};
  const auto* const code =
      reinterpret_cast<const uint8_t*>(return_address);  // NOLINT(performance-no-int-to-ptr)
  if (std::memcmp(code, kLongNop.data(), kLongNop.size()) != 0) return;
  const auto mark = load_as<uint32_t>(code + kLongNop.size());
  rank = mark >> call_marks::kRankShift;
  is_hook = (mark & call_marks::kAlignment) != 0;
  alignment = is_hook ? 1U << ((mark & call_marks::kAlignment) - 1) : 1;
  follows_load = (mark & call_marks::kFollowsLoad) != 0;
  is_volatile = (mark & call_marks::kVolatile) != 0;
}

Inst thread_inst(ThreadWork work, const SourceLoc& loc) {
  Inst inst;
  inst.step = work == ThreadWork::kBegin ? Step::kBeginThreads : Step::kRun;
  inst.form.info = &thread_op(work);
  inst.form.loc = loc;
  return inst;
}

SourceLoc ThreadFunction::place_of(uintptr_t return_address) const {
  std::vector<uintptr_t> addresses{return_address};
  addresses.insert(addresses.end(), callers.begin(), callers.end());
  return locate(addresses);
}

ThreadSite& ThreadFunction::add(uintptr_t key, ThreadSite site) {
  constexpr size_t kMostSites = 200'000;
  if (sites_.size() == kMostSites)
    throw KernelFault(kinds::kInstructionLimit, "the SIMT function has more than {} different instructions",
                      kMostSites);
  return sites_.emplace(key, std::move(site)).first->second;
}

const Inst& ThreadFunction::inst_of(ThreadSite& site, ThreadWork work, GrowingCode& code) {
  const Inst*& known = site.insts[static_cast<size_t>(work)];
  if (known != nullptr) return *known;
  Inst inst = thread_inst(work, site.loc);
  inst.follows_load = site.follows_load;
  inst.in_while = site.is_volatile;
  return *(known = &code.add(std::move(inst)));
}

}  // namespace aivsim::native
