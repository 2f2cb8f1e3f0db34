// What the compiler of a source keeps of UB's top. The driver defines these macros from its flags.
#pragma once

namespace aivsim::native {

struct ReservedUb {
  bool for_spills = true;
  bool for_ascend_c = true;
  /// A kernel may touch the bytes all the same, unless its spilled registers are there.
  bool is_lent = false;
};

constexpr ReservedUb kReservedUb{
#ifdef __ASC_DISABLE_VF_STACK_RESERVED__
    .for_spills = false,
#endif
#ifdef __ASC_DISABLE_RESERVED_UBUF__
    .for_ascend_c = false,
#endif
#ifdef AIVSIM_LEND_RESERVED_UB
    .is_lent = true,
#endif
};

}  // namespace aivsim::native
