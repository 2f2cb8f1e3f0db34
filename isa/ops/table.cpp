#include "isa/ops/table.h"

#include <unordered_map>

#include "isa/base/strings.h"

namespace aivsim {
namespace {

struct Group {
  std::string_view title;
  OpList (*ops)();
};

constexpr std::array<Group, 21> kGroups{{
    {"Arithmetic", arithmetic_ops},
    {"Fused and extended arithmetic", fused_ops},
    {"Division and transcendentals", transcendental_ops},
    {"Bitwise", bitwise_ops},
    {"Compare", compare_ops},
    {"Casts", cast_ops},
    {"Reductions", reduction_ops},
    {"Fill, select and rearrange", rearrange_ops},
    {"Masks", predicate_ops},
    {"Loads", load_ops},
    {"Stores", store_ops},
    {"Unaligned streams", stream_ops},
    {"Strided and indexed access", indexed_ops},
    {"Sort and transpose", sort_ops},
    {"DMA", dma_ops},
    {"Synchronisation", sync_ops},
    {"Pointers, scalar memory and special registers", special_ops},
    {"Scalar atomics", atomic_ops},
    {"Scalar integers", scalar_integer_ops},
    {"Scalar floats", scalar_float_ops},
    {"Structure", structure_ops},
}};

struct Refusal {
  std::string_view what;
  std::string_view prefixes;
};

constexpr std::array<Refusal, 7> kRefusals{{
    {"the cube (matrix) unit, or talks to it",
     "pto.mad pto.mte_ub_l1 pto.mte_gm_l1 pto.mte_l0 pto.mte_l1 pto.copy_cbuf pto.copy_gm_to_cbuf "
     "pto.copy_ubuf_to_cbuf pto.copy_matrix pto.load_cbuf pto.cube pto.set_cross pto.wait_cross "
     "pto.set_intra pto.wait_intra pto.wait_flag_dev pto.sync.set pto.sync.wait pto.section.cube pto.acc_ "
     "pto.left_load "
     "pto.right_load pto.bias_load pto.set_quant pto.set_relu pto.set_fix pto.set_fpc "
     "pto.set_channel pto.set_mte2_nz pto.set_loop3 pto.set_pad_val_outtol1 pto.set_loop_size_outtol1 "
     "pto.set_loop1_stride_outtol1 pto.set_loop2_stride_outtol1"},
    {"the older A2/A3 cores", "pto.ub."},
    {"communication between devices", "pto.comm. pto.sdma_ pto.urma_ pto.rdma_"},
    {"SIMT mode",
     "pto.simt pto.section.simt pto.get_tid pto.get_lane pto.get_block_dim pto.get_grid pto.store_vfsimt "
     "pto.syncthreads pto.threadfence pto.shuffle pto.vote pto.redux pto.atomic_ pto.ldg pto.stg"},
    {"pto.vmi", "pto.vmi."},
    {"tile-level PTO", "pto.t pto.alloc_tile pto.make_tensor_view pto.partition_view pto.bind_tile memref."},
    {"the instructions that have no published semantics", "pto.vaddreluconv pto.vmulconv"},
}};

}  // namespace

OpInfo reading(StateSet state, OpInfo op) {
  op.reads |= state;
  return op;
}

OpInfo writing(StateSet state, OpInfo op) {
  op.writes |= state;
  return op;
}

OpInfo shuffling(Shuffle shuffle, OpInfo op) {
  op.shuffle = shuffle;
  return op;
}

OpInfo known_as(Algebra algebra, OpInfo op) {
  op.algebra = algebra;
  return op;
}

const OpList& all_ops() {
  static const OpList table = [] {
    OpList ops;
    ops.reserve(400);
    for (const Group& group : kGroups) {
      for (OpInfo& op : group.ops()) {
        op.group = group.title;
        if (op.flow == Flow::kLanewise) op.reads |= state::kArithmeticMode;
        ops.push_back(std::move(op));
      }
    }
    return ops;
  }();
  return table;
}

const OpInfo* find_op(std::string_view name) {
  static const auto by_name = [] {
    std::unordered_map<std::string_view, const OpInfo*> index;
    for (const OpInfo& op : all_ops()) index.emplace(op.name, &op);
    return index;
  }();
  const auto found = by_name.find(name);
  return found == by_name.end() ? nullptr : found->second;
}

const OpInfo& op_named(std::string_view name, const SourceLoc& loc) {
  if (const OpInfo* op = find_op(name)) return *op;
  for (const Refusal& refusal : kRefusals) {
    for (const std::string& prefix : split(refusal.prefixes)) {
      if (!name.starts_with(prefix)) continue;
      throw InputError(loc, "'{}' is not supported: it is part of {}", printable(name), refusal.what);
    }
  }
  std::vector<std::string> names;
  for (const OpInfo& op : all_ops()) names.push_back(op.name);
  throw InputError(loc, "unknown operation '{}'{}", printable(name), suggestion(name, names));
}

}  // namespace aivsim
