#include "kernels/tiling/staging.h"

#include <algorithm>

#include "kernels/tiling/views.h"

namespace aivsim {

Staging::Staging(std::string name, View view, bool exact)
    : name_(std::move(name)),
      view_(std::move(view)),
      row_stride_(view_.strides[view_.strides.size() - 2]),
      column_stride_(view_.strides.back()),
      packing_(bits_of(view_.type) == 4 ? 2 : 1),
      block_(static_cast<int64_t>(kBlockBytes / bytes_of(view_.type)) * packing_) {
  const auto splits_a_byte = [&](int64_t elements) { return elements % packing_ != 0; };
  if (packing_ > 1 &&
      (column_stride_ != 1 || splits_a_byte(view_.shape.back()) || splits_a_byte(view_.offset) ||
       std::any_of(view_.strides.begin(), view_.strides.end() - 1, splits_a_byte)))
    throw Refusal(Refusal::kInvalid, "{} is {}, so its rows must be contiguous and of whole bytes", name_,
                  name_of(view_.type));
  if (column_stride_ <= 1) {
    layout_ = column_stride_ == 1 ? Layout::kRows : Layout::kPerRow;
  } else if (!exact && column_stride_ <= block_) {
    layout_ = Layout::kStepped;
  } else if (row_stride_ == 1) {
    layout_ = Layout::kTransposed;
  }
}

bool Staging::is_shared() const {
  return std::all_of(view_.strides.begin(), view_.strides.end() - 1,
                     [](int64_t stride) { return stride == 0; });
}

bool Staging::is_read_once() const {
  constexpr uint64_t kLongBurst = 2048;
  return layout_ == Layout::kRows && !repeats_elements(view_) &&
         data_size_of(view_.type, view_.shape.back()) >= kLongBurst;
}

void Staging::keep_columns_whole() {
  // Any further apart, a gather loses more to bank conflicts than a burst for each column costs.
  constexpr int64_t kMostRows = 8;
  const int64_t rows = view_.shape[view_.shape.size() - 2];
  if (row_stride_ == 1 && column_stride_ == rows && rows > 1 && rows <= kMostRows) layout_ = Layout::kPacked;
}

Staging::Pitches Staging::pitches_for(int64_t rows, int64_t pitch) const {
  if (layout_ == Layout::kPacked) return {1, column_stride_};
  // An odd number of blocks between columns spreads a gather over all the bank groups.
  if (layout_ == Layout::kTransposed) return {1, (ceil_div(rows, block_) | 1) * block_};
  if (layout_ == Layout::kPerRow) return {row_stride_ <= 1 ? row_stride_ : block_, 0};
  const int64_t column = layout_ == Layout::kScattered ? block_ : column_stride_;
  return {row_stride_ == 0 ? 0 : pitch * column, column};
}

int64_t Staging::elements(int64_t rows, int64_t pitch) const {
  const Pitches pitches = pitches_for(rows, pitch);
  return next_multiple((rows - 1) * pitches.row + (pitch - 1) * pitches.column + 1, block_) +
         Lanes::kOverread / bytes_of(view_.type) * packing_;
}

int64_t Staging::bytes(int64_t rows, int64_t pitch) const {
  return elements(rows, pitch) * bytes_of(view_.type) / packing_;
}

bool Staging::is_in_reach(int64_t rows, int64_t pitch) const {
  return column_stride_ <= 1 || bytes_of(view_.type) >= 4 || elements(rows, pitch) <= UINT16_MAX;
}

void Staging::allocate(DeviceKernel& kernel, int64_t rows, int64_t pitch, int64_t depth) {
  pitches_ = pitches_for(rows, pitch);
  gm_ = kernel.pointer(name_, view_);
  tiles_ = kernel.tiles(view_.type, elements(rows, pitch) / packing_, depth);
  rotate();
}

Ptr Staging::start_of(const Window& window) const {
  Scalar offset = window.row * row_stride_ + window.column * column_stride_;
  for (size_t i = 0; i < window.outer.size(); ++i) offset = offset + window.outer[i] * view_.strides[i];
  return gm_ + offset / packing_;
}

pl::Transfer Staging::transfer_of(const Window& window) const {
  const pl::Repeat rows{row_stride_ == 0 ? Amount(1) : window.rows, row_stride_ / packing_,
                        pitches_.row / packing_};
  const pl::Repeat columns{window.columns, column_stride_, pitches_.column};
  switch (layout_) {
    case Layout::kRows: return {window.columns / packing_, {rows}};
    case Layout::kStepped: return {(window.columns - 1) * column_stride_ + 1, {rows}};
    case Layout::kTransposed: return {window.rows, {columns}};
    case Layout::kPacked: return {window.columns * column_stride_};
    case Layout::kScattered: return {1, {columns, rows}};
    default: return row_stride_ == 1 ? pl::Transfer{window.rows} : pl::Transfer{1, {rows}};
  }
}

void Staging::copy_in(const Window& window) const {
  pl::Transfer transfer = transfer_of(window);
  transfer.bypass_l2 = bypasses_l2_;
  pl::copy_in(tile_, start_of(window), transfer);
}

void Staging::copy_out(const Window& window) const {
  pl::copy_out(start_of(window), tile_, transfer_of(window));
}

Reg Staging::offsets_of(const Lanes& lanes, const Amount& row, const Amount& column) const {
  return vf::add(lanes.indices() * pitches_.column, row * pitches_.row + column * pitches_.column,
                 lanes.all());
}

Reg Staging::read(const Lanes& lanes, const Amount& row, const Amount& column) const {
  if (packing_ > 1) return Lanes::load_nibbles(tile_, (row * pitches_.row + column) / packing_);
  if (layout_ == Layout::kRows) return lanes.load(tile_, row * pitches_.row + column);
  if (layout_ == Layout::kPerRow) return vf::load_align(tile_, row * pitches_.row, vf::LoadDist::kBroadcast);
  return lanes.gather(tile_, offsets_of(lanes, row, column), lanes.all());
}

void Staging::write(const Lanes& lanes, const Amount& row, const Amount& column, const Reg& value) const {
  if (packing_ > 1) return Lanes::store_nibbles(tile_, (row * pitches_.row + column) / packing_, value);
  if (layout_ == Layout::kRows) return lanes.store(tile_, row * pitches_.row + column, value);
  if (layout_ == Layout::kPerRow)
    return vf::store_align(tile_, row * pitches_.row, value, {}, vf::StoreDist::kFirstElement);
  lanes.scatter(tile_, offsets_of(lanes, row, column), value, lanes.all());
}

}  // namespace aivsim
