#include "sim/timing/systemc.h"

#include <mutex>

// The SystemC library's own main() refers to this. Our programs, and our users', bring their own main().
extern "C" [[gnu::weak]] int sc_main(int /*argc*/, char** /*argv*/) { return 1; }

namespace aivsim {
namespace {

std::mutex& kernel_mutex() {
  static std::mutex mutex;
  return mutex;
}

}  // namespace

Simulation::Simulation() {
  kernel_mutex().lock();
  outer_ = sc_core::sc_curr_simcontext;
  sc_core::sc_default_global_context = sc_core::sc_curr_simcontext = new sc_core::sc_simcontext;
}

Simulation::~Simulation() {
  delete sc_core::sc_curr_simcontext;
  sc_core::sc_default_global_context = sc_core::sc_curr_simcontext = outer_;
  kernel_mutex().unlock();
}

void Simulation::run() { sc_core::sc_start(); }

}  // namespace aivsim
