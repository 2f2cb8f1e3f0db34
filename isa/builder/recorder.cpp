#include "isa/builder/recorder.h"

#include <algorithm>
#include <atomic>
#include <numeric>
#include <utility>

#include "isa/ir/verify.h"

namespace aivsim::pl {
namespace {

thread_local Recorder* innermost = nullptr;
std::atomic<uint64_t> kernels_begun = 0;

}  // namespace

Recorder::Recorder(std::string name, int64_t usable_ub_bytes, const SourceLoc& here)
    : ub_bytes(usable_ub_bytes), outer_(std::exchange(innermost, this)), serial_(++kernels_begun) {
  function_.name = std::move(name);
  function_.loc = here;
  function_.marked_entry = true;
  frames_.push_back({Frame::Kind::kKernel, 0, here});
}

Recorder::~Recorder() {
  for (Recorder** link = &innermost; *link != nullptr; link = &(*link)->outer_) {
    if (*link != this) continue;
    *link = outer_;
    break;
  }
}

Recorder* Recorder::active() { return innermost; }

Recorder& Recorder::current(const SourceLoc& here) {
  if (innermost == nullptr) throw InputError(here, "no pl::Kernel is being built on this thread");
  return *innermost;
}

ValueId Recorder::add_value(const Type& type, std::string name) {
  frame_of_.push_back(frames_.back().number);
  return function_.add_value(type, std::move(name));
}

ValueId Recorder::add_parameter(const Type& type, std::string name) {
  const ValueId value = add_value(type, std::move(name));
  frame_of_[value] = 0;
  frames_.front().region.arguments.push_back(value);
  return value;
}

ValueId Recorder::constant(const Type& type, uint64_t bits, const SourceLoc& here) {
  const auto [known, is_new] = constant_ids_.try_emplace({type.kind, type.element, bits});
  if (!is_new) return known->second;
  frame_of_.push_back(0);
  known->second = constants_.emplace_back(make_constant(function_, type, bits, here)).results[0];
  constant_bits_[known->second] = bits;
  return known->second;
}

std::optional<uint64_t> Recorder::constant_bits(ValueId value) const {
  const auto found = constant_bits_.find(value);
  return found == constant_bits_.end() ? std::nullopt : std::optional(found->second);
}

std::vector<ValueId> Recorder::emit(std::string_view name, std::vector<ValueId> operands,
                                    const std::vector<Type>& results,
                                    const std::vector<Attribute>& attributes, const SourceLoc& here,
                                    std::vector<uint8_t> slots) {
  Operation op = make_op(name, here);
  const Role role = op.info().role;
  if (op.info().is_vector() && !in_vector_function())
    throw InputError(here, "{} must be inside a pl::vector_function", name);
  if ((role == Role::kSync || role == Role::kTransfer) && in_vector_function())
    throw InputError(here, "{} must be outside any pl::vector_function", name);
  if (slots.empty()) {
    slots.resize(operands.size());
    std::iota(slots.begin(), slots.end(), 0);
  }
  op.form.slots = std::move(slots);
  op.operands = std::move(operands);
  for (const Attribute& attribute : attributes) set_attribute(op.form, attribute.name, attribute.token);
  for (const Type& type : results) op.results.push_back(add_value(type));
  append(std::move(op));
  return ops().back().results;
}

void Recorder::append(Operation op) {
  verify(op, function_);
  ops().push_back(std::move(op));
}

ValueId Recorder::all_lanes(const SourceLoc& here) {
  if (all_lanes_ != kNoValue) return all_lanes_;
  all_lanes_ = emit("pto.pset_b8", {}, {Type::mask(DType::kU8)}, {{"pattern", "PAT_ALL"}}, here)[0];
  Operation op = std::move(ops().back());
  ops().pop_back();
  Frame& function = *std::find_if(frames_.begin(), frames_.end(), [](const Frame& frame) {
    return frame.kind == Frame::Kind::kVectorFunction;
  });
  frame_of_[all_lanes_] = function.number;
  function.prologue.push_back(std::move(op));
  return all_lanes_;
}

void Recorder::open(Frame::Kind kind, const SourceLoc& here) { frames_.push_back({kind, ++opened_, here}); }

Frame Recorder::close(Frame::Kind kind, const SourceLoc& here) {
  if (frames_.back().kind != kind) {
    throw InputError(frames_.back().here,
                     "this loop is still open at line {}; a pl::range cannot be left with break or return",
                     here.line);
  }
  Frame frame = std::move(frames_.back());
  frames_.pop_back();
  for (Crossing& crossing : frame.crossings) {
    crossing.after = std::exchange(crossing.cell->value, crossing.before);
    crossing.cell->frame = crossing.outer_frame;
  }
  frame.region.ops.insert(frame.region.ops.begin(), frame.prologue.begin(), frame.prologue.end());
  if (kind == Frame::Kind::kVectorFunction) all_lanes_ = kNoValue;
  return frame;
}

bool Recorder::in_vector_function() const {
  return std::any_of(frames_.begin(), frames_.end(),
                     [](const Frame& frame) { return frame.kind == Frame::Kind::kVectorFunction; });
}

std::shared_ptr<Cell> Recorder::new_cell(ValueId value) const {
  return std::make_shared<Cell>(Cell{serial_, value, frames_.back().number});
}

bool Recorder::reach(const std::shared_ptr<Cell>& cell) {
  if (cell->kernel != serial_) return false;
  for (Frame& frame : frames_) {
    if (frame.number <= cell->frame) continue;
    Crossing crossing{cell, cell->value, cell->value, kNoValue, std::exchange(cell->frame, frame.number)};
    // Whether the loop changes it is not known until the loop's end, so it goes by a new name until then.
    if (frame.kind == Frame::Kind::kLoop && is_visible(cell->value)) {
      crossing.inside = cell->value = add_value(type_of(cell->value));
      frame_of_[cell->value] = frame.number;
    }
    frame.crossings.push_back(std::move(crossing));
  }
  return true;
}

bool Recorder::is_visible(ValueId value) const {
  return value != kNoValue && std::any_of(frames_.begin(), frames_.end(), [&](const Frame& frame) {
           return frame.number == frame_of_[value];
         });
}

Program Recorder::finish(const SourceLoc& here) {
  function_.body = close(Frame::Kind::kKernel, here).region;
  std::vector<Operation>& body = function_.body.ops;
  body.insert(body.begin(), constants_.begin(), constants_.end());
  body.push_back(make_op("func.return", here));
  for (const UbRange& range : ub_ranges) {
    const auto bytes = static_cast<uint64_t>((range.end - range.begin) / range.tiles);
    for (auto at = static_cast<uint64_t>(range.begin); at < static_cast<uint64_t>(range.end); at += bytes)
      function_.ub_buffers.push_back({at, bytes, range.here});
  }
  static const SharedSources sources = std::make_shared<const Sources>(Sources{.is_of_program = true});
  Program program{function_.loc.file, {}, sources};
  program.functions.push_back(std::move(function_));
  return program;
}

ValueId emit(std::string_view name, std::vector<ValueId> operands, const Type& result, const SourceLoc& here,
             const std::vector<Attribute>& attributes) {
  return Recorder::current(here).emit(name, std::move(operands), {result}, attributes, here)[0];
}

void emit_effect(std::string_view name, std::vector<ValueId> operands, const SourceLoc& here,
                 const std::vector<Attribute>& attributes) {
  Recorder::current(here).emit(name, std::move(operands), {}, attributes, here);
}

}  // namespace aivsim::pl
