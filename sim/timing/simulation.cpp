#include "sim/timing/simulation.h"

// The SystemC library's own main() refers to this. Our programs, and our users', bring their own main().
extern "C" [[gnu::weak]] int sc_main(int /*argc*/, char** /*argv*/) { return 1; }

namespace aivsim {

InKernel::InKernel(sc_core::sc_simcontext* kernel) {
  sc_core::sc_default_global_context = sc_core::sc_curr_simcontext =
      kernel != nullptr ? kernel : new sc_core::sc_simcontext;
}

InKernel::~InKernel() { sc_core::sc_default_global_context = sc_core::sc_curr_simcontext = outer_; }

std::recursive_mutex& InKernel::mutex() {
  static std::recursive_mutex mutex;
  return mutex;
}

}  // namespace aivsim
