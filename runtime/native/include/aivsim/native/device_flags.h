// What a source's flags tell the device's compiler. The driver defines these macros from them.
#pragma once

namespace aivsim::native {

struct DeviceFlags {
  // What it keeps of UB's top.
  bool reserves_spills = true;
  bool reserves_ascend_c = true;
  /// A kernel may touch the bytes all the same, unless its spilled registers are there.
  bool lends_reserved = false;
  bool fuses_functions = true;
  /// The driver compiled it, so the runtime sees all that it shares with other blocks.
  bool has_hooks = false;
};

constexpr DeviceFlags kDeviceFlags{
#ifdef __ASC_DISABLE_VF_STACK_RESERVED__
    .reserves_spills = false,
#endif
#ifdef __ASC_DISABLE_RESERVED_UBUF__
    .reserves_ascend_c = false,
#endif
#ifdef AIVSIM_LEND_RESERVED_UB
    .lends_reserved = true,
#endif
#ifdef AIVSIM_NO_FUSION
    .fuses_functions = false,
#endif
#ifdef __AIVSIM__
    .has_hooks = true,
#endif
};

}  // namespace aivsim::native
