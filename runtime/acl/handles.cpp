#include "runtime/acl/handles.h"

#include <array>

#include "acl/acl_base.h"
#include "opdev/op_errno.h"
#include "runtime/acl/values.h"

namespace aivsim::rt {
namespace {

struct KindInfo {
  std::string_view name;
  int if_null = ACLNN_ERR_PARAM_NULLPTR;
  int if_stale = ACLNN_ERR_PARAM_INVALID;
};

constexpr std::array<KindInfo, 11> kKinds{{
    {"aclTensor"},
    {"aclScalar"},
    {"aclIntArray"},
    {"aclFloatArray"},
    {"aclBoolArray"},
    {"aclTensorList"},
    {"aclScalarList"},
    {"aclOpExecutor", ACLNN_ERR_INNER_NULLPTR, ACLNN_ERR_INNER},
    {"aclrtContext", ACL_ERROR_INVALID_PARAM, ACL_ERROR_RT_CONTEXT_NULL},
    {"aclrtStream", ACL_ERROR_INVALID_PARAM, ACL_ERROR_RT_STREAM_CONTEXT},
    {"aclrtEvent", ACL_ERROR_INVALID_PARAM, ACL_ERROR_RT_INVALID_HANDLE},
}};

/// Above every host address. The kind is in bits 4 to 7, and the serial number above it.
constexpr uintptr_t kFirstHandle = uintptr_t{0xa1} << 48;
constexpr uintptr_t kSerialStep = 256;
constexpr size_t kFatesKept = 1024;

/// Outlives a restart, so that an old handle stays stale.
uintptr_t next_handle = kFirstHandle;

size_t kind_of(const void* handle) { return reinterpret_cast<uintptr_t>(handle) % kSerialStep / 16; }

bool was_issued(const void* handle) {
  const auto number = reinterpret_cast<uintptr_t>(handle);
  return number >= kFirstHandle && number < next_handle && number % 16 == 0 &&
         kind_of(handle) < kKinds.size();
}

}  // namespace

void* Handles::add(Kind kind, std::shared_ptr<void> object) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  void* handle = reinterpret_cast<void*>(next_handle + 16 * static_cast<uintptr_t>(kind));
  live_.emplace(handle, std::move(object));
  next_handle += kSerialStep;
  return handle;
}

std::shared_ptr<void> Handles::find(Kind kind, const void* handle) const {
  const auto found = live_.find(handle);
  return found != live_.end() && kind_of(handle) == static_cast<size_t>(kind) ? found->second : nullptr;
}

std::shared_ptr<void> Handles::get(Kind kind, const void* handle, std::string_view name) const {
  if (std::shared_ptr<void> object = find(kind, handle)) return object;
  const KindInfo& wanted = kKinds[static_cast<size_t>(kind)];
  if (handle == nullptr) throw Refusal(wanted.if_null, "{} is null", name);
  if (!was_issued(handle)) throw Refusal(wanted.if_stale, "{} ({}) is not an {}", name, handle, wanted.name);
  if (kind_of(handle) != static_cast<size_t>(kind))
    throw Refusal(wanted.if_stale, "{} is an {}, not an {}", name, kKinds[kind_of(handle)].name, wanted.name);
  const char* fate = "destroyed";
  for (const auto& removed : recently_removed_) {
    if (removed.first == handle) fate = removed.second;
  }
  throw Refusal(wanted.if_stale, "{} was already {}", name, fate);
}

void Handles::remove(const void* handle, const char* fate) {
  live_.erase(handle);
  if (recently_removed_.size() == kFatesKept) recently_removed_.pop_front();
  recently_removed_.emplace_back(handle, fate);
}

std::vector<std::string> Handles::census(const void* except) const {
  std::array<size_t, kKinds.size()> counts{};
  for (const auto& entry : live_) counts[kind_of(entry.first)] += entry.first == except ? 0 : 1;
  std::vector<std::string> parts;
  for (size_t kind = 0; kind < kKinds.size(); ++kind) {
    if (counts[kind] != 0) parts.push_back(fmt::format("{} {}", counts[kind], kKinds[kind].name));
  }
  return parts;
}

}  // namespace aivsim::rt
