// SystemC kernels of aivsim's own, for launches that are no part of a user's platform.
#pragma once

#include <memory>
#include <mutex>

#include <systemc>

namespace aivsim {

/// Makes a kernel the current one. Only one thread can; another waits its turn.
class InKernel {
 public:
  /// With null, a new one, which the caller then owns.
  explicit InKernel(sc_core::sc_simcontext* kernel);
  InKernel(const InKernel&) = delete;
  InKernel& operator=(const InKernel&) = delete;
  ~InKernel();

  static std::recursive_mutex& mutex();

 private:
  std::lock_guard<std::recursive_mutex> lock_{mutex()};
  sc_core::sc_simcontext* outer_ = sc_core::sc_curr_simcontext;
};

/// A new kernel, which is the current one for as long as it lives.
class Simulation {
 public:
  /// Until no module has anything left to do.
  static void run() { sc_core::sc_start(); }

 private:
  InKernel current_{nullptr};
  std::unique_ptr<sc_core::sc_simcontext> kernel_{sc_core::sc_curr_simcontext};
};

}  // namespace aivsim
