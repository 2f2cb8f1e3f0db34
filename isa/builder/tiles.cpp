#include "isa/builder/tiles.h"

#include <algorithm>

#include "isa/builder/control.h"
#include "isa/builder/recorder.h"
#include "isa/builder/scalar.h"
#include "isa/ops/context.h"
#include "isa/ops/table.h"

namespace aivsim::pl {
namespace {

constexpr auto kBlock = static_cast<int64_t>(kBlockBytes);
constexpr int64_t kMaxExtent = int64_t{1} << 26;
constexpr int kBypassL2 = 4;

Ptr reserve(const TileType& type, int64_t count, int64_t address, const SourceLoc& here) {
  Recorder& recorder = Recorder::current(here);
  if (std::min(type.rows, type.columns) < 1 || std::max(type.rows, type.columns) > kMaxExtent)
    throw InputError(here, "a tile cannot be {} x {}", type.rows, type.columns);
  if (bits_of(type.dtype) < 8)
    throw InputError(here, "a tile cannot hold {}; hold its pairs as bytes", name_of(type.dtype));
  if (address == kNextFree) {
    address = 0;
    for (const UbRange& other : recorder.ub_ranges) address = std::max(address, other.end);
  }
  if (address % kBlock != 0)
    throw InputError(here, "a tile's address must be a multiple of 32, not {}", address);
  const int64_t bytes = count * type.bytes();
  if (address < 0 || address > recorder.ub_bytes - bytes) {
    throw InputError(here, "{} bytes at address {} overflow the Vec memory space, which has {}", bytes,
                     address, recorder.ub_bytes);
  }
  for (const UbRange& other : recorder.ub_ranges) {
    if (address >= other.end || other.begin >= address + bytes) continue;
    throw InputError(here, "bytes [{}, {}) overlap the tile at [{}, {}), made at {}", address,
                     address + bytes, other.begin, other.end, to_string(other.here));
  }
  recorder.ub_ranges.push_back({address, address + bytes, here, count});
  return Ptr(emit("pto.castptr", {Amount(address, here).as(Type::scalar(DType::kI64))},
                  Type::pointer(type.dtype, Space::kUb), here));
}

/// The operands of a DMA, each with its place in the instruction's syntax.
class DmaOperands {
 public:
  DmaOperands(std::string_view op, const Ptr& from, const Ptr& to, const SourceLoc& here)
      : op_(op), here_(here), element_bytes_(bytes_of(to.dtype(here))) {
    if (from.dtype(here) != to.dtype(here)) {
      throw InputError(here, "a copy cannot turn {} into {}", name_of(from.dtype(here)),
                       name_of(to.dtype(here)));
    }
    add("", "source", from.value(here));
    add("", "dest", to.value(here));
  }

  void add(std::string_view group, std::string_view name, ValueId value) {
    const std::vector<OperandSpec>& specs = op_named(op_).syntax.operands;
    const auto spec = std::find_if(specs.begin(), specs.end(),
                                   [&](const OperandSpec& s) { return s.group == group && s.name == name; });
    slots_.push_back(static_cast<uint8_t>(spec - specs.begin()));
    values_.push_back(value);
  }

  ValueId number(const Amount& amount) const { return amount.as(Type::scalar(DType::kI64)); }
  ValueId bytes(const Amount& elements) const { return number({elements * element_bytes_, here_}); }

  void add_repeat(std::string_view group, const Repeat& repeat, bool inward) {
    add(group, "count", number(repeat.count));
    add(group, "src_stride", bytes(inward ? repeat.gm_stride : repeat.ub_stride));
    add(group, "dst_stride", bytes(inward ? repeat.ub_stride : repeat.gm_stride));
  }
  void add_bursts(const Transfer& transfer, bool inward) {
    add("", "bytes", bytes(transfer.elements));
    add_repeat("nburst", transfer.repeats.empty() ? Repeat{1, 0, 0} : transfer.repeats[0], inward);
  }
  void add_loops(const Transfer& transfer, bool inward) {
    for (size_t i = 1; i < transfer.repeats.size(); ++i) add_repeat("loop", transfer.repeats[i], inward);
  }

  void emit_holding(Pipe pipe, const Ptr& tile) {
    holding(
        pipe, tile, [&] { Recorder::current(here_).emit(op_, values_, {}, {}, here_, slots_); }, here_);
  }

 private:
  std::string_view op_;
  SourceLoc here_;
  int64_t element_bytes_;
  std::vector<ValueId> values_;
  std::vector<uint8_t> slots_;
};

void begin_atomic(AtomicType atomic, DType type, const SourceLoc& here) {
  std::string name(name_of(type));
  if (is_signed(type)) name[0] = 's';
  if (find_op("pto.set_atomic_" + name) == nullptr)
    throw InputError(here, "there is no atomic copy of {}", name_of(type));
  emit_effect("pto.set_atomic_" + name, {}, here);
  constexpr std::array kOperations{"pto.set_atomic_add", "pto.set_atomic_max", "pto.set_atomic_min"};
  emit_effect(kOperations[static_cast<size_t>(atomic) - 1], {}, here);
}

/// Where the tile's part of the tensor starts, and its shape.
std::pair<Ptr, Transfer> window(const Tile& tile, const Tensor& tensor, const std::vector<Amount>& offsets,
                                const SourceLoc& here) {
  const size_t rank = tensor.shape.size();
  if (rank == 0 || offsets.size() != rank || tensor.strides.size() != rank) {
    throw InputError(here, "the tensor has {} dimensions, {} strides and {} offsets", rank,
                     tensor.strides.size(), offsets.size());
  }
  if (tensor.strides.back().known().value_or(1) != 1)
    throw InputError(here, "a tensor's last stride must be 1; pl::copy_in takes other shapes");
  if (rank == 1 && tile.shape.rows != 1) throw InputError(here, "a tile of several rows needs a matrix");
  Scalar start = scalar(offsets.back());
  for (size_t i = 0; i + 1 < rank; ++i) start = offsets[i] * tensor.strides[i] + start;
  const auto extent = [&](size_t dimension, int64_t most) {
    return max({min(tensor.shape[dimension] - offsets[dimension], most), here}, 0);
  };
  Transfer transfer{{extent(rank - 1, tile.shape.columns), here}};
  if (rank > 1)
    transfer.repeats.push_back(
        {{extent(rank - 2, tile.shape.rows), here}, tensor.strides[rank - 2], tile.shape.pitch()});
  return {tensor.data + Amount(start, here), transfer};
}

}  // namespace

int64_t TileType::pitch() const {
  return static_cast<int64_t>(round_up(columns * bytes_of(dtype), kBlockBytes) / bytes_of(dtype));
}

int64_t TileType::bytes() const { return rows * pitch() * bytes_of(dtype); }

Tile make_tile(const TileType& type, int64_t address, SourceLoc here) {
  return {reserve(type, 1, address, here), type};
}

TileGroup::TileGroup(const TileType& type, int64_t address, std::vector<int64_t> mutex_ids, SourceLoc here)
    : type_(type), ids_(std::move(mutex_ids)) {
  if (ids_.empty() || ids_.size() > kBufferIds) throw InputError(here, "a tile group has 1 to 32 tiles");
  for (const int64_t id : ids_) {
    if (id < 0 || id >= static_cast<int64_t>(kBufferIds))
      throw InputError(here, "a mutex id lies from 0 to 31, and {} does not", id);
  }
  start_ = reserve(type, depth(), address, here);
  cursor_ = scalar({depth() - 1, here});
}

Tile TileGroup::next(SourceLoc here) {
  if (depth() > 1) cursor_ = Amount(Amount(cursor_, here) + 1, here) % depth();
  return current(here);
}

Tile TileGroup::current(SourceLoc here) const {
  return (*this)[depth() == 1 ? Amount(0, here) : Amount(cursor_, here)];
}

Tile TileGroup::previous(SourceLoc here) const {
  return (*this)[{Amount(Amount(cursor_, here) + (depth() - 1), here) % depth(), here}];
}

Tile TileGroup::operator[](const Amount& index) const {
  const std::optional<int64_t> known = index.known();
  if (known && (*known < 0 || *known >= depth()))
    throw InputError(index.here, "there is no tile {} in a group of {}", *known, depth());
  if (Recorder::current(index.here).in_vector_function())
    throw InputError(index.here, "take a tile from its group before the vector function that uses it");
  Mutex mutex{known ? scalar({ids_[*known], index.here}) : index + ids_[0]};
  for (int64_t i = 0; i < depth(); ++i) {
    if (known.value_or(i) == i) mutex.possible |= 1U << ids_[i];
    if (!known && ids_[i] != ids_[0] + i) mutex.id = select({index == i, index.here}, ids_[i], mutex.id);
  }
  Ptr start = start_ + Amount(index * (type_.rows * type_.pitch()), index.here);
  start.mutex = std::make_shared<const Mutex>(std::move(mutex));
  return {std::move(start), type_};
}

Tensor make_tensor(const Ptr& data, std::vector<Amount> shape) {
  std::vector<Amount> strides{1};
  for (size_t i = shape.size(); i > 1; --i)
    strides.emplace_back(shape[i - 1] * strides.back(), shape[i - 1].here);
  return {data, std::move(shape), {strides.rbegin(), strides.rend()}};
}

void load(const Tile& tile, const Tensor& tensor, const std::vector<Amount>& offsets, SourceLoc here) {
  const auto [start, transfer] = window(tile, tensor, offsets, here);
  copy_in(tile, start, transfer, here);
}

void store(const Tensor& tensor, const Tile& tile, const std::vector<Amount>& offsets, AtomicType atomic,
           SourceLoc here) {
  auto [start, transfer] = window(tile, tensor, offsets, here);
  transfer.atomic = atomic;
  copy_out(start, tile, transfer, here);
}

void copy_in(const Ptr& ub, const Ptr& gm, const Transfer& transfer, SourceLoc here) {
  DmaOperands dma("pto.mte_gm_ub", gm, ub, here);
  dma.add("", "l2", dma.number({transfer.bypass_l2 ? kBypassL2 : 0, here}));
  dma.add_bursts(transfer, true);
  dma.add_loops(transfer, true);
  if (transfer.pad) dma.add("pad", "value", transfer.pad->as(Type::scalar(ub.dtype(here))));
  dma.emit_holding(Pipe::kMte2, ub);
}

void copy_out(const Ptr& gm, const Ptr& ub, const Transfer& transfer, SourceLoc here) {
  DmaOperands dma("pto.mte_ub_gm", ub, gm, here);
  dma.add_bursts(transfer, false);
  if (transfer.bypass_l2) dma.add("l2_cache_ctl", "l2", dma.number({kBypassL2, here}));
  dma.add_loops(transfer, false);
  if (transfer.atomic != AtomicType::kNone) begin_atomic(transfer.atomic, gm.dtype(here), here);
  dma.emit_holding(Pipe::kMte3, ub);
  if (transfer.atomic != AtomicType::kNone) emit_effect("pto.set_atomic_none", {}, here);
}

}  // namespace aivsim::pl
