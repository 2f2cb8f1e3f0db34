#include "isa/lower/recorded.h"

#include "isa/ops/context.h"

namespace aivsim {

const OpInfo& recall_op() {
  static const OpInfo info{.name = "recall",
                           .role = Role::kScalar,
                           .exec = [](Context& x) { x.environment->recall(x); },
                           .pinned = true};
  return info;
}

const OpInfo& host_scalar_op() {
  static const OpInfo info{
      .name = "scalar", .syntax = "%value:O -> O", .role = Role::kScalar, .exec = [](Context& x) {
        x.out_s() = x.s(0);
      }};
  return info;
}

const OpInfo& undefined_op() {
  static const OpInfo info{.name = "undefined",
                           .syntax = "-> O",
                           .exec =
                               [](Context& x) {
                                 if (x.inst->out[0].file == RegFile::kVector) x.out_v() = {};
                                 if (x.inst->out[0].file == RegFile::kMask) x.out_p() = {};
                               },
                           .pinned = true};
  return info;
}

}  // namespace aivsim
