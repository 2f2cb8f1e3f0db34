// The table of all instructions.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "isa/ops/op_info.h"

namespace aivsim {

using OpList = std::vector<OpInfo>;

const OpList& all_ops();
/// By full name, such as `pto.vadd`; null if there is none.
const OpInfo* find_op(std::string_view name);
/// As find_op(), but throws InputError, naming the unit it belongs to or the nearest instruction.
const OpInfo& op_named(std::string_view name, const SourceLoc& loc = {});

// Each gives its row with one more effect.
OpInfo reading(StateSet state, OpInfo op);
OpInfo writing(StateSet state, OpInfo op);
OpInfo known_as(Algebra algebra, OpInfo op);
OpInfo shuffling(Shuffle shuffle, OpInfo op);

// The parts of the table, each in the file of its name.
OpList arithmetic_ops();
OpList atomic_ops();
OpList bitwise_ops();
OpList cast_ops();
OpList compare_ops();
OpList dma_ops();
OpList fused_ops();
OpList indexed_ops();
OpList load_ops();
OpList predicate_ops();
OpList rearrange_ops();
OpList reduction_ops();
OpList scalar_float_ops();
OpList scalar_integer_ops();
OpList sort_ops();
OpList special_ops();
OpList store_ops();
OpList stream_ops();
OpList structure_ops();
OpList sync_ops();
OpList transcendental_ops();

}  // namespace aivsim
