// Streams and events. Time limits are ignored: they are meant for a device, which is far faster.
#include "acl/acl.h"
#include "runtime/acl/state.h"
#include "sim/output/report/writers.h"

using namespace aivsim;
using namespace aivsim::rt;

namespace {

aclError create_stream(const char* call, aclrtStream* stream) {
  return api_call(call, [&](State& state) {
    aclrtStream& result = required(stream, "stream");
    state.context();
    const auto queue = state.create_stream();
    result = queue->handle = state.handles.add(queue);
  });
}

aclError destroy_stream(const char* call, aclrtStream stream, bool finish) {
  return api_call(call, [&](State& state) {
    const auto queue = state.handles.get<Queue>(stream, "the stream");
    state.handles.remove(stream, "destroyed");
    if (finish) state.synchronize(*queue);
  });
}

aclError synchronize_stream(const char* call, aclrtStream stream) {
  return api_call(call, [&](State& state) { state.synchronize(*state.stream(stream)); });
}

aclError create_event(const char* call, aclrtEvent* event) {
  return api_call(call, [&](State& state) {
    aclrtEvent& result = required(event, "event");
    state.context();
    result = state.handles.add(std::make_shared<EventState>());
  });
}

std::shared_ptr<Mark>& mark_of(const State& state, aclrtEvent event, std::string_view name = "the event") {
  return state.handles.get<EventState>(event, name)->mark;
}

/// What comes after a fault cannot be trusted, so whoever waits for the mark gets the fault too.
void wait_for(const Mark& mark) {
  mark.reach();
  if (mark.fault.status != ACL_SUCCESS) throw Refusal(mark.fault.status, "{}", mark.fault.message);
}

aclError synchronize_event(const char* call, aclrtEvent event) {
  return api_call(call, [&](State& state) {
    const auto mark = mark_of(state, event);
    if (!mark) return;
    mark->reach();
    state.learn(mark->clock);
    wait_for(*mark);
  });
}

uint64_t cycle_of(const State& state, aclrtEvent event, std::string_view name) {
  const auto& mark = mark_of(state, event, name);
  if (!mark) throw Refusal(ACL_ERROR_RT_EVENT_TIMESTAMP_INVALID, "{} was never recorded", name);
  if (!mark->reached)
    throw Refusal(ACL_ERROR_RT_EVENT_TIMESTAMP_INVALID, "{} is not reached yet; synchronise first", name);
  return mark->cycle;
}

}  // namespace

aclError aclrtCreateStream(aclrtStream* stream) { return create_stream(__func__, stream); }
aclError aclrtCreateStreamWithConfig(aclrtStream* stream, uint32_t /*priority*/, uint32_t /*flag*/) {
  return create_stream(__func__, stream);
}
aclError aclrtDestroyStream(aclrtStream stream) { return destroy_stream(__func__, stream, true); }
aclError aclrtDestroyStreamForce(aclrtStream stream) { return destroy_stream(__func__, stream, false); }
aclError aclrtSynchronizeStream(aclrtStream stream) { return synchronize_stream(__func__, stream); }
aclError aclrtSynchronizeStreamWithTimeout(aclrtStream stream, int32_t /*timeout*/) {
  return synchronize_stream(__func__, stream);
}

// A query answers first and then lets the work run, so that a loop that polls comes to an end.
aclError aclrtStreamQuery(aclrtStream stream, aclrtStreamStatus* status) {
  return api_call(__func__, [&](State& state) {
    const auto queue = state.stream(stream);
    required(status, "status") =
        queue->pending().empty() ? ACL_STREAM_STATUS_COMPLETE : ACL_STREAM_STATUS_NOT_READY;
    if (queue->pending().empty()) state.learn(queue->clock);
    queue->run_all();
  });
}

aclError aclrtQueryEventStatus(aclrtEvent event, aclrtEventRecordedStatus* status) {
  return api_call(__func__, [&](State& state) {
    const auto& mark = mark_of(state, event);
    const bool pending = mark && !mark->reached && !mark->queue.expired();
    required(status, "status") =
        pending ? ACL_EVENT_RECORDED_STATUS_NOT_READY : ACL_EVENT_RECORDED_STATUS_COMPLETE;
    if (mark && !pending) state.learn(mark->clock);
    if (pending) mark->reach();
  });
}

aclError aclrtCreateEvent(aclrtEvent* event) { return create_event(__func__, event); }
aclError aclrtCreateEventWithFlag(aclrtEvent* event, uint32_t /*flag*/) {
  return create_event(__func__, event);
}
aclError aclrtCreateEventExWithFlag(aclrtEvent* event, uint32_t /*flag*/) {
  return create_event(__func__, event);
}
aclError aclrtSynchronizeEvent(aclrtEvent event) { return synchronize_event(__func__, event); }
aclError aclrtSynchronizeEventWithTimeout(aclrtEvent event, int32_t /*timeout*/) {
  return synchronize_event(__func__, event);
}

aclError aclrtDestroyEvent(aclrtEvent event) {
  return api_call(__func__, [&](State& state) {
    mark_of(state, event);
    state.handles.remove(event, "destroyed");
  });
}

aclError aclrtRecordEvent(aclrtEvent event, aclrtStream stream) {
  return api_call(__func__, [&](State& state) {
    const auto queue = state.stream(stream);
    const auto mark = std::make_shared<Mark>();
    mark_of(state, event) = mark;
    const auto arrive = [&state, mark](Queue& own) {
      mark->reached = true;
      mark->cycle = state.cycle;
      mark->fault = own.fault;
    };
    mark->queue = queue;
    mark->count = state.submit(*queue, {"aclrtRecordEvent", {}, arrive});
    mark->clock = queue->clock;
  });
}

aclError aclrtResetEvent(aclrtEvent event, aclrtStream stream) {
  return api_call(__func__, [&](State& state) {
    state.stream(stream);
    mark_of(state, event).reset();
  });
}

aclError aclrtStreamWaitEvent(aclrtStream stream, aclrtEvent event) {
  constexpr const char* kCall = "aclrtStreamWaitEvent";
  return api_call(kCall, [&](State& state) {
    const auto queue = state.stream(stream);
    const auto mark = mark_of(state, event);
    if (!mark) return state.warn(kCall, "the event is not recorded yet, so this waits for nothing");
    merge_into(queue->clock, mark->clock);
    state.submit(*queue, {kCall, {}, [mark](Queue&) { wait_for(*mark); }});
  });
}

aclError aclrtEventElapsedTime(float* ms, aclrtEvent startEvent, aclrtEvent endEvent) {
  return api_call(__func__, [&](State& state) {
    const uint64_t start = cycle_of(state, startEvent, "startEvent");
    const uint64_t end = cycle_of(state, endEvent, "endEvent");
    if (end < start)
      throw Refusal(ACL_ERROR_RT_EVENT_TIMESTAMP_REVERSAL, "endEvent was reached before startEvent");
    required(ms, "ms") = static_cast<float>(microseconds(end - start, state.settings()->config) / 1000);
  });
}
