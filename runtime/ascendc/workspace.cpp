#include "runtime/ascendc/workspace.h"

#include "ascendc/system.h"

namespace aivsim::ascendc {

uint64_t user_workspace(uint64_t address) { return address + AscendC::RESERVED_WORKSPACE; }

void announce_workspace(uint8_t* whole) { AscendC::SetSysWorkspaceForce(whole); }

}  // namespace aivsim::ascendc
