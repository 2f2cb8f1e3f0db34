// One vector core in a SystemC platform of its own, where a second initiator competes for the memory.
//
//   build/examples/platform LATENCY_NS [KERNEL.pto]
#include <cstdio>
#include <cstring>
#include <deque>

#include <tlm_utils/multi_passthrough_target_socket.h>
#include <tlm_utils/peq_with_get.h>
#include <tlm_utils/simple_initiator_socket.h>

#include "sim/chip_module.h"
#include "sim/config/load.h"

// The folder of the example kernels.
#ifndef KERNELS
#define KERNELS "kernels"
#endif

namespace {

using sc_core::sc_module_name;
using sc_core::SC_NS;
using sc_core::sc_time;
using Payload = tlm::tlm_generic_payload;

constexpr size_t kLanes = 64;
constexpr uint64_t kArrayBytes = kLanes * sizeof(float);
constexpr uint64_t kInput = 0x1000, kRanks = 0x2000, kFlags = 0x3000, kOthers = 0x4000;

/// One bank. A request holds it for 10 ns and keeps the next out, and the answer comes `latency` later.
class Memory : public sc_core::sc_module {
 public:
  using SC_CURRENT_USER_MODULE = Memory;  // For SystemC 2.
  Memory(const sc_module_name& name, const sc_time& latency) : sc_module(name), latency_(latency) {
    socket.register_nb_transport_fw(this, &Memory::take_phase);
    socket.register_b_transport(this, &Memory::transport);
    socket.register_transport_dbg(this, &Memory::move_data);
    SC_THREAD(accept_requests);
    SC_THREAD(send_responses);
  }

  tlm_utils::multi_passthrough_target_socket<Memory> socket{"socket"};
  std::vector<uint8_t> bytes = std::vector<uint8_t>(0x8000);

 private:
  unsigned move_data(int /*initiator*/, Payload& payload) {
    const bool fits = payload.get_address() + payload.get_data_length() <= bytes.size();
    payload.set_response_status(fits ? tlm::TLM_OK_RESPONSE : tlm::TLM_ADDRESS_ERROR_RESPONSE);
    if (!fits) return 0;
    uint8_t* const place = &bytes[payload.get_address()];
    if (payload.is_write()) std::memcpy(place, payload.get_data_ptr(), payload.get_data_length());
    if (payload.is_read()) std::memcpy(payload.get_data_ptr(), place, payload.get_data_length());
    return payload.get_data_length();
  }

  void use_bank(Payload& payload) {
    const sc_time start = std::max(bank_free_, sc_core::sc_time_stamp());
    bank_free_ = start + sc_time(10, SC_NS);
    wait(bank_free_ - sc_core::sc_time_stamp());
    move_data(0, payload);
  }

  void transport(int /*initiator*/, Payload& payload, sc_time& delay) {
    wait(std::exchange(delay, latency_));
    use_bank(payload);
  }

  /// Only the chip, which is bound first, comes this way.
  tlm::tlm_sync_enum take_phase(int /*initiator*/, Payload& payload, tlm::tlm_phase& phase, sc_time& delay) {
    if (phase == tlm::BEGIN_REQ) requests_.notify(payload, delay);
    if (phase == tlm::END_RESP) response_ended_.notify(delay);
    return tlm::TLM_ACCEPTED;
  }

  Payload& next_of(tlm_utils::peq_with_get<Payload>& queue) {
    for (;; wait(queue.get_event())) {
      if (Payload* const payload = queue.get_next_transaction()) return *payload;
    }
  }

  tlm::tlm_sync_enum send(Payload& payload, tlm::tlm_phase phase) {
    sc_time delay;
    return socket[0]->nb_transport_bw(payload, phase, delay);
  }

  [[noreturn]] void accept_requests() {
    for (;;) {
      Payload& payload = next_of(requests_);
      use_bank(payload);
      send(payload, tlm::END_REQ);
      responses_.notify(payload, latency_);
    }
  }

  [[noreturn]] void send_responses() {
    for (;;) {
      if (send(next_of(responses_), tlm::BEGIN_RESP) == tlm::TLM_ACCEPTED) wait(response_ended_);
    }
  }

  sc_time latency_;
  sc_time bank_free_;
  tlm_utils::peq_with_get<Payload> requests_{"requests"};
  tlm_utils::peq_with_get<Payload> responses_{"responses"};
  sc_core::sc_event response_ended_;
};

class Platform : public sc_core::sc_module {
 public:
  using SC_CURRENT_USER_MODULE = Platform;  // For SystemC 2.
  Platform(const sc_module_name& name, const sc_time& latency, const char* kernel)
      : sc_module(name),
        memory_("memory", latency),
        code_(aivsim::lower_kernel_file(kernel, "", chip_.config())) {
    chip_.socket.bind(memory_.socket);
    other_.bind(memory_.socket);
    SC_THREAD(run_kernel);
    SC_THREAD(compete);
  }

  bool is_right = false;

 private:
  template <class T>
  T* array_at(uint64_t address) {
    return reinterpret_cast<T*>(&memory_.bytes[address]);
  }

  void run_kernel() {
    for (size_t i = 0; i < kLanes; ++i) array_at<float>(kInput)[i] = static_cast<float>(i * 7 % 10) - 4.5F;
    constexpr uint64_t kThresholdBits = 0;
    chip_.launch(code_, {aivsim::MemoryRange{kInput, kArrayBytes}, kThresholdBits,
                         aivsim::MemoryRange{kRanks, kArrayBytes}, aivsim::MemoryRange{kFlags, kArrayBytes}});
    wait(chip_.done());

    is_right = chip_.result().diagnostics.empty();
    int32_t passed = 0;
    for (size_t i = 0; i < kLanes; ++i) {
      const int32_t passes = array_at<float>(kInput)[i] >= 0 ? 1 : 0;
      is_right = is_right && array_at<int32_t>(kRanks)[i] == passed && array_at<int32_t>(kFlags)[i] == passes;
      passed += passes;
    }
    std::printf("%lu cycles; the values are %s; the other initiator made %d reads\n", chip_.result().cycles,
                is_right ? "right" : "wrong", other_reads_);
  }

  /// It asks again as soon as the bank has taken its last request, and does not wait for the data.
  void compete() {
    std::array<uint8_t, 64> data{};
    do {
      Payload payload;
      payload.set_read();
      payload.set_address(kOthers);
      payload.set_data_ptr(data.data());
      payload.set_data_length(data.size());
      payload.set_streaming_width(data.size());
      sc_time delay;
      other_->b_transport(payload, delay);
      ++other_reads_;
    } while (chip_.is_busy());
  }

  aivsim::ChipModule chip_{"chip", aivsim::load_config(aivsim::kDefaultConfig, {"chip.cores=1"})};
  Memory memory_;
  tlm_utils::simple_initiator_socket<Platform> other_{"other"};
  aivsim::Code code_;
  int other_reads_ = 0;
};

}  // namespace

int sc_main(int argc, char* argv[]) {
  char* end = nullptr;
  const double latency = argc > 1 ? std::strtod(argv[1], &end) : 100;
  if (argc > 3 || (argc > 1 && (end == argv[1] || *end != 0)) || !(latency >= 0 && latency <= 1e6)) {
    std::fputs(
        "platform: error: the arguments are the memory's latency, from 0 to 1e6 ns, and perhaps a kernel\n",
        stderr);
    return 2;
  }
  try {
    Platform platform("platform", sc_time(latency, SC_NS),
                      argc > 2 ? argv[2] : KERNELS "/compare_unsqueeze.pto");
    sc_core::sc_start();
    return platform.is_right ? 0 : 1;
  } catch (const aivsim::InputError& error) {
    std::fprintf(stderr, "platform: error: %s\n", error.what());
    return 2;
  }
}
