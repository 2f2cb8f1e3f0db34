// The chip in a user's platform, against a target that holds it to the base protocol.
#include "tests/sim/timing/platform.h"

#include <gmock/gmock.h>
#include <tlm_utils/peq_with_cb_and_phase.h>
#include <tlm_utils/simple_target_socket.h>

#include "tests/support/script.h"

namespace aivsim::testing {
namespace {

using sc_core::SC_NS;
using sc_core::sc_time;
using ::testing::HasSubstr;

/// The ways in which the base protocol lets a target answer.
enum class Style : uint8_t {
  kCompletes,
  kUpdatesToEndReq,
  kUpdatesToBeginResp,
  kFourPhases,
  kSkipsEndReq,
  kBlocks
};

struct Behaviour {
  Style style = Style::kFourPhases;
  double accept_ns = 0;
  double latency_ns = 0;
  bool has_debug = true;
};

class StrictMemory : public sc_core::sc_module {
 public:
  StrictMemory(const sc_core::sc_module_name& name, const Behaviour& behaviour)
      : sc_module(name),
        style_(behaviour.style),
        accept_(behaviour.accept_ns, SC_NS),
        latency_(behaviour.latency_ns, SC_NS) {
    if (style_ == Style::kBlocks) {
      socket.register_b_transport(this, &StrictMemory::block);
    } else {
      socket.register_nb_transport_fw(this, &StrictMemory::forward);
    }
    if (behaviour.has_debug) socket.register_transport_dbg(this, &StrictMemory::move_data);
  }

  void read(uint64_t address, std::span<uint8_t> to) const {
    std::copy_n(&bytes[address - kBase], to.size(), to.begin());
  }
  void write(uint64_t /*address*/, const Bytes& from) { bytes = from; }

  tlm_utils::simple_target_socket<StrictMemory> socket{"socket"};
  Bytes bytes;
  std::function<void()> on_request = [] {};

 private:
  unsigned move_data(tlm::tlm_generic_payload& payload) {
    const uint64_t at = payload.get_address() - kBase;
    const bool fits = at + payload.get_data_length() <= bytes.size();
    payload.set_response_status(fits ? tlm::TLM_OK_RESPONSE : tlm::TLM_ADDRESS_ERROR_RESPONSE);
    if (fits && payload.is_write())
      std::copy_n(payload.get_data_ptr(), payload.get_data_length(), &bytes[at]);
    if (fits && payload.is_read()) std::copy_n(&bytes[at], payload.get_data_length(), payload.get_data_ptr());
    return fits ? payload.get_data_length() : 0;
  }

  void take(tlm::tlm_generic_payload& payload) {
    EXPECT_EQ(payload.get_response_status(), tlm::TLM_INCOMPLETE_RESPONSE);
    EXPECT_LE(payload.get_address() % 64 + payload.get_data_length(), 64U);
    on_request();
    move_data(payload);
  }

  void block(tlm::tlm_generic_payload& payload, sc_time& delay) {
    wait(accept_);
    take(payload);
    delay += latency_;
  }

  tlm::tlm_sync_enum forward(tlm::tlm_generic_payload& payload, tlm::tlm_phase& phase, sc_time& delay) {
    const sc_time at = sc_core::sc_time_stamp() + delay;
    if (phase == tlm::END_RESP) {
      EXPECT_EQ(&payload, responses_.at(0));
      responses_.pop_front();
      respond();
      return tlm::TLM_COMPLETED;
    }
    EXPECT_TRUE(phase == tlm::BEGIN_REQ && payload.has_mm() && !is_request_open_ && at >= open_until_);
    take(payload);
    open_until_ = at + accept_;
    if (style_ == Style::kCompletes || style_ == Style::kUpdatesToBeginResp) {
      open_until_ += latency_;
      delay += accept_ + latency_;
      if (style_ == Style::kCompletes) return tlm::TLM_COMPLETED;
      responses_.push_back(&payload);
      phase = tlm::BEGIN_RESP;
      return tlm::TLM_UPDATED;
    }
    is_request_open_ = style_ != Style::kUpdatesToEndReq;
    if (style_ == Style::kFourPhases) phases_.notify(payload, tlm::END_REQ, delay + accept_);
    phases_.notify(payload, tlm::BEGIN_RESP, delay + accept_ + latency_);
    if (is_request_open_) return tlm::TLM_ACCEPTED;
    phase = tlm::END_REQ;
    delay += accept_;
    return tlm::TLM_UPDATED;
  }

  void backward(tlm::tlm_generic_payload& payload, const tlm::tlm_phase& phase) {
    if (phase == tlm::END_REQ || style_ == Style::kSkipsEndReq) is_request_open_ = false;
    if (phase == tlm::END_REQ) return send(payload, phase);
    responses_.push_back(&payload);
    if (responses_.size() == 1) respond();
  }
  void respond() {
    if (!responses_.empty() && style_ != Style::kUpdatesToBeginResp)
      send(*responses_.front(), tlm::BEGIN_RESP);
  }
  void send(tlm::tlm_generic_payload& payload, tlm::tlm_phase phase) {
    sc_time delay;
    EXPECT_EQ(socket->nb_transport_bw(payload, phase, delay), tlm::TLM_ACCEPTED);
  }

  Style style_;
  sc_time accept_;
  sc_time latency_;
  bool is_request_open_ = false;
  sc_time open_until_;
  std::deque<tlm::tlm_generic_payload*> responses_;
  tlm_utils::peq_with_cb_and_phase<StrictMemory> phases_{this, &StrictMemory::backward};
};

Setup counting_setup(uint64_t blocks = 1) {
  return {.buffers = {bytes_from(counting(kScriptGmBytes / 4))},
          .settings = {"chip.cores=2", "chip.clock_mhz=1000"},
          .options = {.blocks = blocks}};
}

Outcome run_embedded(const Script& script, const Behaviour& behaviour,
                     const Setup& setup = counting_setup()) {
  const ChipOptions options{.transport = {.is_blocking = behaviour.style == Style::kBlocks}};
  return Platform<StrictMemory>(kernel_of(script), setup, options, behaviour).run();
}

TEST(Platform, EveryStyleOfTargetGetsTheKernelsValues) {
  using namespace ops;
  const Script script{
      advance("%gin", "%g4", "%block", 1024),
      advance("%gout", "%g4096", "%block", 1024),
      copy_in("%gin", "%u0", {96, 3, 96, 100}),
      barrier("ALL"),
      function() + load("%x", "%u0") + " " + add("%y", "%x", "%x") + " " + store("%y", "%u512") + kEnd,
      barrier("ALL"),
      copy_out("%u512", "%gout", {40, 4, 64, 72}),
      atomic(copy_out("%u512", "%g8000", {16})),
      load_scalar("%s", "%gin"),
      advance("%gword", "%g7168", "%block", 64),
      store_scalar("%s", "%gword")};
  const Outcome alone = run_script(script, counting_setup(3));
  ASSERT_EQ(alone.diagnostics(), "");
  for (int style = 0; style <= static_cast<int>(Style::kBlocks); ++style) {
    for (const bool has_debug : {true, false}) {
      const Outcome embedded =
          run_embedded(script, {static_cast<Style>(style), 1.5, 20, has_debug}, counting_setup(3));
      EXPECT_EQ(embedded.diagnostics(), "") << style;
      EXPECT_TRUE(embedded.buffers == alone.buffers) << style;
    }
  }
}

TEST(Platform, LatencyIsPaidOnceAndBackPressureForEachRequest) {
  const std::string copy = ops::copy_in("%g0", "%u0", {2048});
  const Script two{copy, ops::copy_in("%g2048", "%u2048", {2048})};
  const auto cycles = [](const Script& script, const Behaviour& behaviour) {
    return run_embedded(script, behaviour).result.cycles;
  };
  EXPECT_EQ(cycles(two, {.latency_ns = 3000}) - cycles(two, {.latency_ns = 1000}), 2000U);
  EXPECT_EQ(cycles(two, {.accept_ns = 30}) - cycles(two, {.accept_ns = 10}), 4096U / 64 * 20);
  const Script ordered{copy, ops::barrier("MTE2"), copy};
  EXPECT_EQ(cycles(ordered, {.latency_ns = 3000}) - cycles(ordered, {.latency_ns = 1000}), 4000U);
  const Script scalar{ops::load_scalar("%s", "%g0")};
  EXPECT_EQ(cycles(scalar, {.latency_ns = 3000}) - cycles(scalar, {.latency_ns = 1000}), 2000U);
}

TEST(Platform, ALaunchEndsAtItsLastCycleAndTheNextIsLikeIt) {
  const Script script{ops::copy_in("%g0", "%u0"), ops::barrier("ALL"), ops::vector_read("%u0")};
  Platform<StrictMemory> platform(kernel_of(script), counting_setup(3), {.period = sc_time(4, SC_NS)},
                                  Behaviour{.latency_ns = 40});
  const LaunchResult first = platform.run().result;
  EXPECT_EQ(sc_core::sc_time_stamp(), sc_time(4.0 * first.cycles, SC_NS));
  const LaunchResult second = platform.run().result;
  EXPECT_EQ(second.cycles, first.cycles);
  EXPECT_EQ(second.counters, first.counters);
  EXPECT_EQ(sc_core::sc_time_stamp(), sc_time(8.0 * first.cycles, SC_NS));
}

TEST(Platform, FaultsEndTheLaunchAndAreNamed) {
  const Script hangs{ops::only_block(1), ops::wait_flag("V", "S"), ops::kEnd, ops::kSyncAll};
  EXPECT_THAT(run_embedded(hangs, {}, counting_setup(2)).diagnostics(), HasSubstr("[deadlock]"));

  Platform<StrictMemory> platform(kernel_of({ops::copy_in("%g0", "%u0")}), counting_setup(), {}, Behaviour{});
  platform.memory.on_request = [&] { ++platform.memory.bytes[70]; };
  EXPECT_THAT(platform.run().diagnostics(), HasSubstr("%gm changed near 0x10040 while the kernel ran"));

  EXPECT_THAT(input_error_of([&] { platform.chip.launch(platform.code, {uint64_t{1}}); }),
              HasSubstr("got a number"));
  platform.chip.launch(platform.code, {MemoryRange{0x100, 256}});
  EXPECT_THAT(input_error_of([&] { platform.chip.launch(platform.code, {}); }), HasSubstr("still running"));
  Simulation::run();
  EXPECT_THAT(platform.chip.result().diagnostics.at(0).message,
              HasSubstr("TLM_ADDRESS_ERROR_RESPONSE to a read of 64 bytes at 0x100"));
}

}  // namespace
}  // namespace aivsim::testing
