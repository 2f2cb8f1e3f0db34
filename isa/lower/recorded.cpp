#include "isa/lower/recorded.h"

namespace aivsim {

const OpInfo& host_scalar_op(ScalarWork work) {
  const auto make = [](const char* name, ScalarWork own) {
    return OpInfo{
        .name = name, .syntax = "%value:O -> O", .role = Role::kScalar, .pinned = true, .work = own};
  };
  static const std::array infos{make("scalar", ScalarWork::kInteger),
                                make("scalar_float", ScalarWork::kFloat),
                                make("scalar_divide", ScalarWork::kDivide)};
  return infos[static_cast<size_t>(work)];
}

const OpInfo& undefined_op() {
  static const OpInfo info{.name = "undefined", .syntax = "-> O", .pinned = true};
  return info;
}

const OpInfo& recall_op() {
  static const OpInfo info{.name = "recall", .role = Role::kScalar};
  return info;
}

}  // namespace aivsim
