// Starting and finishing, the one device, and its contexts.
#include <bit>
#include <utility>

#include "acl/acl.h"
#include "aclnn/aclnn_base.h"
#include "isa/numerics/convert.h"
#include "isa/ops/threads.h"
#include "runtime/acl/descriptors.h"
#include "runtime/acl/state.h"

using namespace aivsim;
using namespace aivsim::rt;

namespace {

/// Programs often name the card that happened to be free in their author's server, which has this many.
constexpr int64_t kCards = 8;

void require_device(int64_t id) {
  if (id < 0 || id >= kCards)
    throw Refusal(ACL_ERROR_RT_INVALID_DEVICEID, "there is no device {}; the only one is 0", id);
}

void choose_device(State& state, const char* call, int64_t id) {
  require_device(id);
  if (id != 0) state.warn(call, fmt::format("there is no device {}, so device 0 stands in for it", id));
  state.device_id = static_cast<int32_t>(id);
}

/// Finishes the work of every stream. Streams and memory stay valid, as many programs release them
/// afterwards.
aclError reset_device(const char* call, int32_t id, bool for_all_users) {
  return api_call(call, [&](State& state) {
    require_device(id);
    const auto context = state.handles.find<DeviceContext>(state.device_context);
    state.device_users = for_all_users || state.device_users == 0 ? 0 : state.device_users - 1;
    if (context && state.device_users == 0)
      state.handles.remove(state.device_context, "destroyed by aclrtResetDevice");
    state.synchronize_all();
  });
}

aclError synchronize_device(const char* call) {
  return api_call(call, [](State& state) {
    state.context();
    state.synchronize_all();
  });
}

uint64_t device_attribute(State& state, aclrtDevAttr attribute) {
  const Config& config = state.settings()->config;
  switch (attribute) {
    // An AI core is one cube unit with two vector cores.
    case ACL_DEV_ATTR_AICORE_CORE_NUM:
    case ACL_DEV_ATTR_CUBE_CORE_NUM: return (config.chip.cores + 1) / 2;
    case ACL_DEV_ATTR_VECTOR_CORE_NUM: return config.chip.cores;
    case ACL_DEV_ATTR_WARP_SIZE: return kWarpLanes;
    case ACL_DEV_ATTR_MAX_THREAD_PER_VECTOR_CORE:
    case ACL_DEV_ATTR_MAX_THREADS_PER_BLOCK: return kMostThreads;
    case ACL_DEV_ATTR_UBUF_PER_VECTOR_CORE:
      return config.ub.bytes -
             std::min(config.ub.bytes, config.ub.reserved_bytes + config.simt.least_cache_bytes);
    case ACL_DEV_ATTR_TOTAL_GLOBAL_MEM_SIZE: return kDeviceBytes;
    case ACL_DEV_ATTR_L2_CACHE_SIZE: return uint64_t{config.memory.l2_mib} << 20U;
  }
  throw Refusal(ACL_ERROR_INVALID_PARAM, "the device attribute {} is not supported",
                static_cast<int>(attribute));
}

}  // namespace

const char* aclGetRecentErrMsg() { return take_recent_error(); }
aclError aclrtGetLastError(aclrtLastErrLevel /*level*/) { return std::exchange(last_status(), ACL_SUCCESS); }
aclError aclrtPeekAtLastError(aclrtLastErrLevel /*level*/) { return last_status(); }

aclError aclInit(const char* /*configPath*/) {
  return api_call(__func__, [](State& state) {
    state.settings();
    if (state.initialized) throw Refusal(ACL_ERROR_REPEAT_INITIALIZE, "it was already called");
    state.initialized = true;
    state.reported = false;
  });
}

aclError aclFinalize() {
  const aclError finished = api_call(__func__, [](State& state) { state.synchronize_all(); });
  const auto report = [](State& state) {
    state.initialized = false;
    if (!state.reported) state.report("aclFinalize");
  };
  const aclError written = api_call(__func__, report, ACL_ERROR_WRITE_FILE);
  return finished != ACL_SUCCESS ? finished : written;
}

aclnnStatus aclnnInit(const char* /*configPath*/) {
  return api_call(__func__, [](State& state) { state.settings(); });
}
aclnnStatus aclnnFinalize() { return OK; }

aclError aclrtSetDevice(int32_t deviceId) {
  return api_call(__func__, [&](State& state) {
    choose_device(state, "aclrtSetDevice", deviceId);
    state.set_device();
  });
}

aclError aclrtResetDevice(int32_t deviceId) { return reset_device(__func__, deviceId, false); }
aclError aclrtResetDeviceForce(int32_t deviceId) { return reset_device(__func__, deviceId, true); }
aclError aclrtSynchronizeDevice() { return synchronize_device(__func__); }
aclError aclrtSynchronizeDeviceWithTimeout(int32_t /*timeout*/) { return synchronize_device(__func__); }

aclError aclrtGetDevice(int32_t* deviceId) {
  return api_call(__func__, [&](State& state) {
    state.context();
    required(deviceId, "deviceId") = state.device_id;
  });
}

aclError aclrtGetDeviceCount(uint32_t* count) {
  return api_call(__func__, [&](State&) { required(count, "count") = 1; });
}
aclError aclrtGetRunMode(aclrtRunMode* runMode) {
  return api_call(__func__, [&](State&) { required(runMode, "runMode") = ACL_HOST; });
}

const char* aclrtGetSocName() { return "Ascend950"; }

aclError aclGetDeviceCapability(uint32_t deviceId, aclDeviceInfo deviceInfo, int64_t* value) {
  return api_call(__func__, [&](State& state) {
    require_device(deviceId);
    constexpr std::array kAttributes{ACL_DEV_ATTR_AICORE_CORE_NUM, ACL_DEV_ATTR_VECTOR_CORE_NUM,
                                     ACL_DEV_ATTR_L2_CACHE_SIZE};
    if (static_cast<size_t>(deviceInfo) >= kAttributes.size())
      throw Refusal(ACL_ERROR_INVALID_PARAM, "{} is no aclDeviceInfo", static_cast<int>(deviceInfo));
    required(value, "value") = static_cast<int64_t>(device_attribute(state, kAttributes[deviceInfo]));
  });
}

aclError aclrtGetDeviceInfo(uint32_t deviceId, aclrtDevAttr attr, int64_t* value) {
  return api_call(__func__, [&](State& state) {
    require_device(deviceId);
    required(value, "value") = static_cast<int64_t>(device_attribute(state, attr));
  });
}

aclError aclrtCreateContext(aclrtContext* context, int32_t deviceId) {
  return api_call(__func__, [&](State& state) {
    choose_device(state, "aclrtCreateContext", deviceId);
    aclrtContext& result = required(context, "context");
    result = state.create_context();
  });
}

aclError aclrtDestroyContext(aclrtContext context) {
  return api_call(__func__, [&](State& state) {
    const auto found = state.handles.get<DeviceContext>(context, "the context");
    if (context == state.device_context)
      throw Refusal(ACL_ERROR_RT_PARAM_INVALID,
                    "the context is the device's own, which only aclrtResetDevice destroys");
    state.handles.remove(context, "destroyed");
    if (current_context() == context) current_context() = state.device_context;
    state.synchronize(*found->null_stream);
  });
}

aclError aclrtSetCurrentContext(aclrtContext context) {
  return api_call(__func__, [&](State& state) {
    state.handles.get<DeviceContext>(context, "the context");
    current_context() = context;
  });
}

aclError aclrtGetCurrentContext(aclrtContext* context) {
  return api_call(__func__, [&](State& state) {
    state.context();
    required(context, "context") = current_context();
  });
}

float aclFloat16ToFloat(aclFloat16 value) {
  return std::bit_cast<float>(static_cast<uint32_t>(convert(value, DType::kF16, DType::kF32)));
}

aclFloat16 aclFloatToFloat16(float value) {
  return static_cast<aclFloat16>(convert(std::bit_cast<uint32_t>(value), DType::kF32, DType::kF16));
}

size_t aclDataTypeSize(aclDataType dataType) { return find_acl_type(dataType).value_or(AclType{}).bits / 8; }
