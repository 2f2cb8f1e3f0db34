// Which vector functions the compiler may fuse into one loop.
//
// Whether two of them are fused also depends on their trips and addresses, so timing decides that as they
// run. Values, checks and traces keep to the functions of the source.
#pragma once

#include "isa/lower/code.h"

namespace aivsim {

/// Sets VectorFunction::may_fuse for each that is straight code around at most one hardware loop, with no
/// barrier and no access whose addresses are data.
void mark_fusable(Code& code);

/// Whether functions with this instruction between them stay apart.
bool separates_functions(const Inst& inst);

/// Whether it may be fused with the one before it in the code.
bool may_join_previous(const Code& code, size_t function);

/// Whether a function that is fused with an earlier one has no need of this: a loop's edge, or the making of
/// a mask.
bool is_shared_when_fused(const Inst& inst);

}  // namespace aivsim
