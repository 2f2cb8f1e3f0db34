// Runs a kernel on a ChipModule, in a SystemC kernel of the test's own.
#pragma once

#include "sim/chip_module.h"
#include "sim/timing/simulation.h"
#include "tests/support/kernel.h"

namespace aivsim::testing {

inline constexpr uint64_t kBase = 0x10000;

/// SystemC 3 cannot delete a context that still has threads, which only a test ever does.
class ThreadEnder : public sc_core::sc_module {
 public:
  explicit ThreadEnder(const sc_core::sc_module_name& name) : sc_module(name) {
    using SC_CURRENT_USER_MODULE [[maybe_unused]] = ThreadEnder;
    SC_METHOD(end_all);
    sensitive << end_;
    dont_initialize();
  }

  void end_threads() {
    end_.notify(sc_core::SC_ZERO_TIME);
    Simulation::run();
  }

 private:
  void end_all() {
    std::vector<sc_object*> objects = sc_core::sc_get_top_level_objects(simcontext());
    std::vector<sc_core::sc_process_handle> threads;
    for (size_t i = 0; i < objects.size(); ++i) {
      const std::vector<sc_object*>& children = objects[i]->get_child_objects();
      objects.insert(objects.end(), children.begin(), children.end());
      const sc_core::sc_process_handle process(objects[i]);
      if (process.proc_kind() == sc_core::SC_THREAD_PROC_) threads.push_back(process);
    }
    for (sc_core::sc_process_handle& thread : threads) thread.kill();
  }

  sc_core::sc_event end_;
};

/// `Memory` has a `socket`, and `read` and `write` as GlobalMemory does. The kernel has one buffer.
template <class Memory>
struct Platform {
  template <class... Arguments>
  Platform(const std::string& text, const Setup& setup, const ChipOptions& options,
           const Arguments&... arguments)
      : code(lower_text(text, setup.settings)),
        chip("chip", config_with(setup.settings), options),
        memory("memory", arguments...),
        setup_(setup) {
    chip.socket.bind(memory.socket);
    memory.write(kBase, setup.buffers.at(0));
  }

  ~Platform() { ender_.end_threads(); }

  Outcome run() {
    Bytes bytes(setup_.buffers[0].size());
    chip.launch(code, {MemoryRange{kBase, bytes.size()}}, setup_.options);
    Simulation::run();
    memory.read(kBase, bytes);
    return {chip.result(), {bytes}};
  }

  Simulation simulation;
  Code code;
  ChipModule chip;
  Memory memory;

 private:
  Setup setup_;
  ThreadEnder ender_{"ender"};
};

}  // namespace aivsim::testing
