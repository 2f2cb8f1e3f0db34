// Where the undefined bytes of UB and of registers came from. Each block of UB and each register has one
// origin.
#pragma once

#include <map>

#include "sim/exec/core_state.h"

namespace aivsim {

class Provenance {
 public:
  /// 0 is UB as the block found it.
  using Id = uint16_t;
  enum class Cause : uint8_t {
    kUnwrittenUb,  ///< The place is that of the load.
    kFiller,
    kUnwrittenGm,
    kAllocated
  };

  Provenance(const Code& code, size_t ub_bytes)
      : ub_(ub_bytes / kBlockBytes), vectors_(code.vector_slots), masks_(code.mask_slots) {}

  void reset();
  /// `loc` is told from others by its address. `buffer` is the name of one in GM.
  Id add(Cause cause, const SourceLoc& loc, std::string_view buffer = {});

  Id& of(RegId reg) { return (reg.file == RegFile::kMask ? masks_ : vectors_)[reg.index]; }
  Id of_ub(uint64_t address) const { return ub_[address / kBlockBytes]; }
  void set_ub(uint64_t address, uint64_t bytes, Id id) {
    // By doubling, since the compiler would store one at a time.
    Id* const first = &ub_[address / kBlockBytes];
    const size_t count = (address + bytes - 1) / kBlockBytes + 1 - address / kBlockBytes;
    *first = id;
    for (size_t done = 1; done < count; done *= 2)
      std::copy_n(first, std::min(done, count - done), first + done);
  }

  /// Adds the origin to the finding's message and to its places.
  void explain(Id id, Diagnostic& finding) const;

 private:
  struct Origin {
    Cause cause;
    SourceLoc loc;
    std::string buffer;
  };

  std::vector<Origin> origins_;
  std::map<std::pair<const SourceLoc*, Cause>, Id> ids_;
  std::vector<Id> ub_;
  SparseVector<Id> vectors_;
  SparseVector<Id> masks_;
};

}  // namespace aivsim
