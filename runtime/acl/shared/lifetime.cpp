// Part of the shared library only. A program may wait for its streams and finalise in the destructor of a
// static, which can run after those of ours. So ours are never destroyed, and the report comes after the
// program's.
#include "runtime/acl/state.h"

// The linker sends this library's registrations of destructors and exit handlers here.
// NOLINTNEXTLINE(bugprone-reserved-identifier)
extern "C" [[gnu::visibility("hidden")]] int __wrap___cxa_atexit(void (* /*handler*/)(void*),
                                                                 void* /*object*/, void* /*library*/) {
  return 0;
}

namespace {

[[gnu::destructor]] void unload() { aivsim::rt::State::at_exit(); }

}  // namespace
