#include "acl/acl_prof.h"
#include "runtime/acl/state.h"

using namespace aivsim;
using namespace aivsim::rt;

namespace {

thread_local size_t open_ranges = 0;

}  // namespace

uint64_t aclprofStr2Id(const char* message) {
  return message == nullptr ? UINT64_MAX : std::hash<std::string_view>()(message);
}

aclError aclprofRangePushEx(aclprofEventAttributes* attributes) {
  return api_call(__func__, [&](State& /*state*/) {
    required(attributes, "attributes");
    ++open_ranges;
  });
}

aclError aclprofRangePop() {
  return api_call(__func__, [](State& /*state*/) {
    if (open_ranges == 0) throw Refusal(ACL_ERROR_INVALID_PARAM, "this thread has pushed no range");
    --open_ranges;
  });
}
