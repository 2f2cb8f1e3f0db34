// Instructions of the vector pipe that work from UB to UB, outside any vector function.
#include <algorithm>
#include <cmath>

#include "isa/numerics/convert.h"
#include "isa/ops/context.h"
#include "isa/ops/table.h"

namespace aivsim {
namespace {

/// A score in the low four bytes, an index in the high four.
using Record = uint64_t;
constexpr size_t kLists = 4;

/// A NaN lies beyond the infinity of its sign, as the tile library counts on when it pads with -NaN.
bool ranks_above(Record a, Record b, DType type) {
  const auto rank = [&](Record record) {
    const double score = to_double(record, type);
    const bool is_negative = (record >> (bits_of(type) - 1) & 1U) != 0;
    return std::isnan(score) ? std::pair(is_negative ? -1 : 1, 0.0) : std::pair(0, score);
  };
  return rank(a) > rank(b);
}

uint64_t checked_repeats(uint64_t repeats) {
  if (repeats > UINT8_MAX)
    throw KernelFault(kinds::kInvalidOperand, "the repeat count must be from 0 to 255, not {}",
                      static_cast<int64_t>(repeats));
  return repeats;
}

void write_records(const Context& x, uint64_t address, const std::vector<Record>& records) {
  const size_t bytes = records.size() * sizeof(Record);
  if (bytes != 0) std::memcpy(x.write(address, bytes, 1), records.data(), bytes);
}

void sort_groups(Context& x) {
  constexpr size_t kGroup = 32;
  const size_t count = checked_repeats(x.s(3)) * kGroup;
  if (count == 0) return;
  x.require_aligned(x.s(0), kBlockBytes);
  const uint8_t* scores = x.read(x.s(1), count * x.width(), kBlockBytes);
  const uint8_t* indices = x.read(x.s(2), count * 4, kBlockBytes);
  std::vector<Record> records(count);
  for (size_t i = 0; i < count; ++i)
    records[i] = load_bits(scores + i * x.width(), x.width()) | load_bits(indices + i * 4, 4) << 32U;
  for (auto group = records.begin(); group != records.end(); group += kGroup) {
    std::stable_sort(group, group + kGroup, [&](Record a, Record b) { return ranks_above(a, b, x.type()); });
  }
  write_records(x, x.s(0), records);
}

std::vector<Record> read_list(const Context& x, size_t list, uint64_t skipped) {
  std::vector<Record> records((x.s(5) >> (16 * list)) & UINT16_MAX);
  if (((x.s(6) >> (8 + list)) & 1U) == 0 || records.empty()) return {};
  const size_t bytes = records.size() * sizeof(Record);
  std::memcpy(records.data(), x.read(x.s(1 + list) + skipped, bytes, sizeof(Record)), bytes);
  const auto unsorted = std::is_sorted_until(records.begin(), records.end(),
                                             [&](Record a, Record b) { return ranks_above(a, b, x.type()); });
  if (unsorted != records.end()) {
    throw KernelFault(kinds::kInvalidOperand, "list {} is not in descending order at record {}", list,
                      unsorted - records.begin());
  }
  return records;
}

/// Each repeat takes its lists from just after the records of the one before.
void merge_lists(Context& x) {
  x.require_aligned(x.s(0), kBlockBytes);
  const bool stop_when_one_ends = ((x.s(6) >> 12U) & 1U) != 0;
  uint64_t skipped = 0;
  for (uint64_t repeat = 0; repeat < (x.s(6) & UINT8_MAX); ++repeat) {
    std::array<std::vector<Record>, kLists> lists;
    for (size_t list = 0; list < kLists; ++list) lists[list] = read_list(x, list, skipped);
    std::array<size_t, kLists> taken{};
    std::vector<Record> merged;
    while (true) {
      size_t best = kLists;
      for (size_t list = 0; list < kLists; ++list) {
        if (taken[list] == lists[list].size()) continue;
        if (best == kLists || ranks_above(lists[list][taken[list]], lists[best][taken[best]], x.type()))
          best = list;
      }
      if (best == kLists) break;
      merged.push_back(lists[best][taken[best]++]);
      if (stop_when_one_ends && taken[best] == lists[best].size()) break;
    }
    write_records(x, x.s(0) + skipped, merged);
    skipped += merged.size() * sizeof(Record);
    x.vector_specials->merge_counts = 0;
    for (size_t list = 0; list < kLists && stop_when_one_ends; ++list)
      x.vector_specials->merge_counts |= taken[list] << (16 * list);
  }
}

void transpose(Context& x) {
  constexpr size_t kSide = 16;
  std::array<uint16_t, kSide * kSide> matrix{};
  std::memcpy(matrix.data(), x.read(x.s(1), sizeof(matrix), kBlockBytes), sizeof(matrix));
  uint8_t* to = x.write(x.s(0), sizeof(matrix), kBlockBytes);
  for (size_t i = 0; i < matrix.size(); ++i) store_as(to + 2 * i, matrix[i % kSide * kSide + i / kSide]);
}

/// Each repeat takes a block from each of 16 addresses, and spreads their columns over 16 others.
void transpose_blocks(Context& x) {
  constexpr size_t kBlocks = 16;
  enum Operand : uint8_t { kDests = 1, kSources = 5, kRepeats = 9, kStrides, kHalves = 12 };
  const auto repeats = static_cast<uint8_t>(x.s(kRepeats));
  if (repeats == 0) return;
  const size_t width = x.width();
  // Bytes fill half a block.
  const uint32_t bytes = width == 1 ? kBlockBytes / 2 : kBlockBytes;
  std::array<std::array<uint8_t*, kBlocks>, 2> blocks{};
  std::array<uint64_t, 2> strides{};
  for (const size_t side : {1, 0}) {
    strides[side] = static_cast<uint16_t>(x.s(kStrides + side)) * kBlockBytes;
    const uint64_t first =
        x.s(0) + (repeats == 1 ? strides[side] : 0) + (width == 1 && x.s(kHalves + side) != 0 ? bytes : 0);
    for (size_t i = 0; i < kBlocks; ++i) {
      const auto block = static_cast<uint16_t>(x.s((side == 0 ? kDests : kSources) + i / 4) >> (i % 4 * 16));
      blocks[side][i] = x.touch({.address = first + block * kBlockBytes,
                                 .stride = strides[side],
                                 .bytes = bytes,
                                 .rows = strides[side] == 0 ? 1U : repeats,
                                 .write = side == 0});
    }
  }
  for (size_t repeat = 0; repeat < repeats; ++repeat) {
    std::array<uint8_t, kBlocks * kBlockBytes> columns{};
    for (size_t row = 0; row < kBlocks; ++row) {
      for (size_t at = 0; at < bytes; at += width)
        std::memcpy(&columns[at * kBlocks + row * width], blocks[1][row] + repeat * strides[1] + at, width);
    }
    for (size_t i = 0; i < kBlocks; ++i)
      std::memcpy(blocks[0][i] + repeat * strides[0], &columns[i * bytes], bytes);
  }
}

OpInfo on_ub(const char* name, const char* syntax, DTypeSet types, std::string_view timing, Flow flow,
             ExecFn exec, std::string_view summary) {
  return {.name = name,
          .syntax = syntax,
          .role = Role::kTransfer,
          .types = types,
          .timing = timing,
          .flow = flow,
          .summary = summary,
          .exec = exec,
          .pipe = Pipe::kVector};
}

}  // namespace

OpList sort_ops() {
  return {
      on_ub("pto.vbitsort", "%dest:P, %scores:E, %indices:P, %repeats:I", sets::kHalfAndSingle, "vbitsort",
            Flow::kBySpans, sort_groups,
            "Sorts each 32 scores, descending and stable, into 8-byte (score, index) records"),
      writing(
          state::kMergeCounts,
          on_ub(
              "pto.vmrgsort4", "%dest:P, %list0:E, %list1:P, %list2:P, %list3:P, %lengths:I, %config:I",
              sets::kHalfAndSingle, "vmrgsort", Flow::kBySpans, merge_lists,
              "Merges sorted records. Four 16-bit lengths; config has repeats (7:0), valid lists (11:8) and "
              "stop-when-one-ends (12)")),
      on_ub("pto.vtranspose", "%dest:P, %source:E", sets::kInt16 | set_of(DType::kF16, DType::kBF16),
            "ub_copy", Flow::kMove, transpose, "Transposes 16 x 16 elements"),
      on_ub("aiv.vnchwconv",
            "%base:E, %dests0:L, %dests1:L, %dests2:L, %dests3:L, %sources0:L, %sources1:L, %sources2:L, "
            "%sources3:L, "
            "%repeats:I, %dst_stride:I, %src_stride:I, %dst_half:I, %src_half:I",
            sets::kLanes & ~sets::kInt64, "ub_copy", Flow::kMove, transpose_blocks,
            "Transposes 16 blocks into 16 others. Each word has four addresses; they and the strides count "
            "blocks. A single repeat "
            "starts one stride on. Bytes use half 0 or 1 of each block"),
      {.name = "aiv.get_merge_counts",
       .syntax = "-> L",
       .role = Role::kControl,
       .summary = "As get_vms4_sr, in one word",
       .exec = [](Context& x) { x.out_s() = x.vector_specials->merge_counts; },
       .reads = state::kMergeCounts},
      {.name = "pto.get_vms4_sr",
       .syntax = "-> H, H, H, H",
       .role = Role::kControl,
       .summary = "How many records of each list the last vmrgsort4 took before one ended",
       .exec =
           [](Context& x) {
             for (size_t list = 0; list < kLists; ++list)
               x.out_s(list) = extend(x.vector_specials->merge_counts >> (16 * list), DType::kI16);
           },
       .reads = state::kMergeCounts},
  };
}

}  // namespace aivsim
