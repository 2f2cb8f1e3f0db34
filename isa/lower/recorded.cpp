#include "isa/lower/recorded.h"

namespace aivsim {

const OpInfo& host_scalar_op() {
  static const OpInfo info{
      .name = "scalar", .syntax = "%value:O -> O", .role = Role::kScalar, .pinned = true};
  return info;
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
