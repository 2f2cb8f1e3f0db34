// Allocating, copying and filling memory.
#include <cstring>

#include "acl/acl.h"
#include "runtime/acl/state.h"

using namespace aivsim;
using namespace aivsim::rt;

namespace {

aclError allocate(const char* call, Side side, void** pointer, size_t size) {
  return api_call(call, [&](State& state) {
    void*& result = required(pointer, "the result's address");
    if (side == Side::kDevice) state.context();
    result = state.memory.allocate(side, size);
  });
}

aclError release(const char* call, Side side, const void* pointer) {
  return api_call(call, [&](State& state) {
    const std::string user = state.pending_use(state.memory.allocation_at(side, pointer));
    if (!user.empty())
      state.warn(call, fmt::format("the memory is freed before {}, has run; synchronise first", user));
    state.memory.free(side, pointer);
  });
}

/// `rows` rows of `width` bytes.
struct Copy {
  void* to;
  size_t to_pitch;
  const void* from;
  size_t from_pitch;
  size_t width;
  size_t rows;
  aclrtMemcpyKind kind;
};

struct Work {
  std::vector<Range> ranges;
  std::function<void()> act;
  /// One for each range, from its start.
  std::vector<StreamOrder::Access> accesses{};
};

void require_room(size_t count, size_t room, const char* name) {
  if (count > room)
    throw Refusal(ACL_ERROR_INVALID_PARAM, "{} bytes do not fit in {}, which is {}", count, name, room);
}

/// Of the source and of the destination.
std::pair<Side, Side> sides_of(const Copy& copy) {
  switch (copy.kind) {
    case ACL_MEMCPY_HOST_TO_HOST: return {Side::kHost, Side::kHost};
    case ACL_MEMCPY_HOST_TO_DEVICE:
    case ACL_MEMCPY_HOST_TO_BUF_TO_DEVICE: return {Side::kHost, Side::kDevice};
    case ACL_MEMCPY_DEVICE_TO_HOST: return {Side::kDevice, Side::kHost};
    case ACL_MEMCPY_DEVICE_TO_DEVICE:
    case ACL_MEMCPY_INNER_DEVICE_TO_DEVICE:
    case ACL_MEMCPY_INTER_DEVICE_TO_DEVICE: return {Side::kDevice, Side::kDevice};
    case ACL_MEMCPY_DEFAULT: return {Memory::side_of(copy.from), Memory::side_of(copy.to)};
  }
  throw Refusal(ACL_ERROR_INVALID_PARAM, "{} is no aclrtMemcpyKind", static_cast<int>(copy.kind));
}

Work copying(const State& state, const Copy& copy, const char* room_name) {
  require_room(copy.width, copy.to_pitch, room_name);
  require_room(copy.width, copy.from_pitch, "spitch");
  const auto [from_side, to_side] = sides_of(copy);
  if (copy.width == 0 || copy.rows == 0) return {};
  const auto span = [&](size_t pitch) {
    if (copy.rows - 1 > (SIZE_MAX - copy.width) / pitch)
      throw Refusal(ACL_ERROR_INVALID_PARAM, "{} rows are too many", copy.rows);
    return (copy.rows - 1) * pitch + copy.width;
  };
  const Range from = state.memory.range(from_side, copy.from, 0, span(copy.from_pitch), "the source");
  const Range to = state.memory.range(to_side, copy.to, 0, span(copy.to_pitch), "the destination");
  const auto act = [copy, from, to] {
    for (size_t row = 0; row < copy.rows; ++row) {
      std::memmove(to.begin + row * copy.to_pitch, from.begin + row * copy.from_pitch, copy.width);
      to.mark_written(row * copy.to_pitch, copy.width,
                      {from.written().bytes, from.written().offset + row * copy.from_pitch});
    }
  };
  return {{from, to},
          act,
          {{copy.from_pitch, copy.width, copy.rows, false}, {copy.to_pitch, copy.width, copy.rows, true}}};
}

Work filling(const State& state, void* pointer, size_t room, int32_t value, size_t count) {
  require_room(count, room, "maxCount");
  if (count == 0) return {};
  const Range to = state.memory.range(Memory::side_of(pointer), pointer, 0, count, "the destination");
  const auto act = [=] {
    std::memset(to.begin, value, count);
    to.mark_written(0, count);
  };
  return {{to}, act, {{count, count, 1, true}}};
}

template <class Prepare>
aclError now(const char* call, const Prepare& prepare) {
  return api_call(call, [&](State& state) {
    const Work work = prepare(state);
    for (const Range& range : work.ranges) {
      const std::string user = state.pending_use(range);
      if (!user.empty())
        state.warn(
            call, fmt::format("this does not wait for streams, so it reaches {} before {}; synchronise first",
                              range.name, user));
    }
    if (work.act) work.act();
  });
}

template <class Prepare>
aclError later(const char* call, aclrtStream stream, const Prepare& prepare) {
  return api_call(call, [&](State& state) {
    const auto queue = state.stream(stream);
    const Work work = prepare(state);
    if (!work.act) return;
    const auto run = [&state, work](Queue&) {
      work.act();
      for (size_t i = 0; state.stream_order.is_recording() && i < work.ranges.size(); ++i)
        state.stream_order.touch(work.ranges[i].begin, work.accesses[i]);
    };
    state.submit(*queue, {call, work.ranges, run});
    // The program may reuse its own memory as soon as the call returns.
    for (const Range& range : work.ranges) {
      if (range.allocation) continue;
      queue->run_all();
      state.learn(queue->clock);
    }
  });
}

}  // namespace

aclError aclrtMalloc(void** devPtr, size_t size, aclrtMemMallocPolicy /*policy*/) {
  return allocate(__func__, Side::kDevice, devPtr, size);
}
aclError aclrtMallocAlign32(void** devPtr, size_t size, aclrtMemMallocPolicy /*policy*/) {
  return allocate(__func__, Side::kDevice, devPtr, size);
}
aclError aclrtMallocCached(void** devPtr, size_t size, aclrtMemMallocPolicy /*policy*/) {
  return allocate(__func__, Side::kDevice, devPtr, size);
}
aclError aclrtMallocHost(void** hostPtr, size_t size) {
  return allocate(__func__, Side::kHost, hostPtr, size);
}

// Many programs free a workspace that they never needed, and ignore the status. That deserves no message.
aclError aclrtFree(void* devPtr) {
  return devPtr == nullptr ? ACL_ERROR_INVALID_PARAM : release(__func__, Side::kDevice, devPtr);
}
aclError aclrtFreeHost(void* hostPtr) {
  return hostPtr == nullptr ? ACL_ERROR_INVALID_PARAM : release(__func__, Side::kHost, hostPtr);
}

aclError aclrtGetMemInfo(aclrtMemAttr /*attr*/, size_t* free, size_t* total) {
  return api_call(__func__, [&](State& state) {
    required(free, "free") = kDeviceBytes - state.memory.bytes(Side::kDevice);
    required(total, "total") = kDeviceBytes;
  });
}

aclError aclrtMemcpy(void* dst, size_t destMax, const void* src, size_t count, aclrtMemcpyKind kind) {
  return now(__func__, [&](State& state) {
    return copying(state, {dst, destMax, src, count, count, 1, kind}, "destMax");
  });
}

aclError aclrtMemcpyAsync(void* dst, size_t destMax, const void* src, size_t count, aclrtMemcpyKind kind,
                          aclrtStream stream) {
  return later(__func__, stream, [&](State& state) {
    return copying(state, {dst, destMax, src, count, count, 1, kind}, "destMax");
  });
}

aclError aclrtMemcpy2d(void* dst, size_t dpitch, const void* src, size_t spitch, size_t width, size_t height,
                       aclrtMemcpyKind kind) {
  return now(__func__, [&](State& state) {
    return copying(state, {dst, dpitch, src, spitch, width, height, kind}, "dpitch");
  });
}

aclError aclrtMemcpy2dAsync(void* dst, size_t dpitch, const void* src, size_t spitch, size_t width,
                            size_t height, aclrtMemcpyKind kind, aclrtStream stream) {
  return later(__func__, stream, [&](State& state) {
    return copying(state, {dst, dpitch, src, spitch, width, height, kind}, "dpitch");
  });
}

aclError aclrtMemset(void* devPtr, size_t maxCount, int32_t value, size_t count) {
  return now(__func__, [&](State& state) { return filling(state, devPtr, maxCount, value, count); });
}

aclError aclrtMemsetAsync(void* devPtr, size_t maxCount, int32_t value, size_t count, aclrtStream stream) {
  return later(__func__, stream,
               [&](State& state) { return filling(state, devPtr, maxCount, value, count); });
}
