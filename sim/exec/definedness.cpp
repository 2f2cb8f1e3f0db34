#include "sim/exec/definedness.h"

#include "isa/ops/vector/placement.h"
#include "sim/exec/operands.h"
#include "sim/exec/shortcuts.h"
#include "sim/stream/cures.h"

namespace aivsim {

Definedness::Definedness(const Code& code, std::span<uint8_t> shadow_ub, const Buffers& memory)
    : shadow_(code, shadow_ub),
      ub_(shadow_ub.data(), shadow_ub.size()),
      memory_(memory),
      provenance_(code, shadow_ub.size()),
      tainted_vectors_(code.vector_slots),
      tainted_masks_(code.mask_slots) {}

void Definedness::reset() {
  ub_.fill(0, shadow_.ub.size(), kUnwritten);
  provenance_.reset();
}

void Definedness::forget(uint64_t address, uint64_t bytes, const SourceLoc& loc) {
  if (bytes == 0 || address + bytes > shadow_.ub.size()) return;
  ub_.fill(address, bytes, kUnwritten);
  provenance_.set_ub(address, bytes, provenance_.add(Provenance::Cause::kAllocated, loc));
}

void Definedness::take_findings(std::vector<Diagnostic>& into) {
  for (auto& finding : findings_) into.push_back(std::move(finding.second));
  findings_.clear();
}

void Definedness::report(const Inst& inst, Severity severity, Provenance::Id origin,
                         const std::function<std::string()>& describe) {
  const auto [finding, added] = findings_.try_emplace({inst.id, severity});
  if (added) {
    finding->second = {
        severity, kinds::kUninitialized, as_called(inst) + ": " + describe(), {inst.form.loc}, 0};
    provenance_.explain(origin, finding->second);
  }
  ++finding->second.count;
}

bool Definedness::is_tainted(RegId reg) const {
  return reg.file == RegFile::kVector
             ? tainted_vectors_[reg.index] == Mark::kTainted
             : reg.file == RegFile::kMask && tainted_masks_[reg.index] == Mark::kTainted;
}

void Definedness::refresh(RegId reg) {
  if (reg.file != RegFile::kVector && reg.file != RegFile::kMask) return;
  const bool vector = reg.file == RegFile::kVector;
  const bool tainted =
      vector ? any_set(shadow_.vectors[reg.index].data(), kVectorBytes) : shadow_.masks[reg.index] != Mask{};
  Mark& mark = (vector ? tainted_vectors_ : tainted_masks_)[reg.index];
  if (tainted) provenance_.of(reg) = origin_;
  if ((mark == Mark::kTainted) == tainted) return;
  if (mark == Mark::kFresh) once_tainted_.push_back(reg);
  mark = tainted ? Mark::kTainted : Mark::kCleared;
  uint32_t& sharers = tainted_by_bit_[std::countr_zero(register_bit(reg))];
  sharers = tainted ? sharers + 1 : sharers - 1;
  tainted_bits_ = sharers != 0 ? tainted_bits_ | register_bit(reg) : tainted_bits_ & ~register_bit(reg);
}

void Definedness::clear(RegId reg) {
  if (!is_tainted(reg)) return;
  if (reg.file == RegFile::kVector) shadow_.vectors[reg.index] = {};
  if (reg.file == RegFile::kMask) shadow_.masks[reg.index] = {};
  refresh(reg);
}

void Definedness::clear_registers() {
  if (tainted_bits_ == 0) return;
  for (const RegId reg : once_tainted_) clear(reg);
}

bool Definedness::operands_tainted(const Inst& inst) const {
  return tainted_bits_ != 0 &&
         std::any_of(inst.in.begin(), inst.in.end(), [&](RegId reg) { return is_tainted(reg); });
}

void Definedness::before(const Context& real) {
  const Inst& inst = *real.inst;
  const OpInfo& info = *inst.form.info;
  const bool tainted = operands_tainted(inst);
  moved_ = false;
  origin_ = tainted ? provenance_.of(*std::find_if(inst.in.begin(), inst.in.end(),
                                                   [&](RegId reg) { return is_tainted(reg); }))
                    : 0;
  if (info.flow == Flow::kMove) {
    // A plain load or store of defined data is settled afterwards, from the bytes that it touched.
    if (tainted || inst.from_allocator || info.role == Role::kTransfer || uses_stream(inst))
      return move(real);
    if (is_gather(inst)) offsets_ = real.indices(1);
    if (info.role == Role::kLoad) return;
  } else if (tainted && info.flow == Flow::kLanewise) {
    return info.bitwise && !is_tainted(inst.in.back()) ? spread_bitwise(real) : spread_lanewise(real);
  } else if (tainted && info.flow == Flow::kMaskLogic) {
    return combine_masks(real);
  } else if (tainted && info.flow == Flow::kReduce) {
    check_reduction(real);
  }
  for (const RegId result : inst.out) clear(result);
}

void Definedness::after(const Context& real, std::span<const Span> spans, StagedWrites* staged) {
  const OpInfo& info = *real.form().info;
  if (moved_) return;
  if (info.role != Role::kLoad) {
    if (!follow_gm(real, spans, staged)) follow_spans(real, spans);
    return;
  }
  const Inst& inst = *real.inst;
  if (std::all_of(spans.begin(), spans.end(),
                  [&](const Span& span) { return ub_.is_defined(span.address, span.bytes); })) {
    for (const RegId result : inst.out) clear(result);
    return;
  }
  origin_ = 0;
  // The load has run, so a gather's offsets go back in their register while it runs again.
  if (is_gather(inst)) std::swap(real.vectors[inst.in[1].index], offsets_);
  move(real);
  if (is_gather(inst)) std::swap(real.vectors[inst.in[1].index], offsets_);
}

/// The lanes of a move between registers whose source an undefined mask or index picks.
Mask Definedness::doubtful_lanes(const Context& real) const {
  const Inst& inst = *real.inst;
  if (inst.form.info->role != Role::kCompute || inst.out[0].file != RegFile::kVector) return {};
  if (const RegId* mask = governing_mask(inst)) return shadow_.masks[mask->index];
  Mask lanes;
  if (const std::optional<size_t> indices = steering_vector(inst)) {
    const VReg& shadow = shadow_.vectors[inst.in[*indices].index];
    for (size_t i = 0; i < real.lanes(); ++i)
      lanes.set_bit(i * real.width(), shadow.lane(i, real.width()) != 0);
  }
  return lanes;
}

void Definedness::move(const Context& real) {
  const Inst& inst = *real.inst;
  check_steering(real);
  const Mask doubtful = doubtful_lanes(real);
  x_ = real;
  shadow_.attach(x_);
  shadow_.specials = *real.vector_specials;
  x_.shadow = true;
  x_.spans = &shadow_spans_;
  shadow_spans_.clear();
  inst.binding.exec(x_);
  follow_origins(real);
  if (doubtful != Mask{}) {
    VReg computed;
    computed.fill(kComputed, 1);
    merge_lanes(x_.out_v(), computed, doubtful, real.width());
  }
  for (const RegId result : inst.out) refresh(result);
  moved_ = true;
}

/// After a run on the shadow state. Its reads come before its writes.
void Definedness::follow_origins(const Context& real) {
  for (const Span& span : shadow_spans_) {
    for (size_t row = 0; span.space == Space::kUb && row < span.rows; ++row) {
      const uint64_t address = span.address + row * span.stride;
      if (span.write) ub_.refresh(address, span.bytes);
      if ((span.write ? origin_ == 0 : origin_ != 0) || ub_.is_defined(address, span.bytes)) continue;
      const uint8_t* const begin = ub_.at(address);
      const uint64_t first =
          address + (std::find_if(begin, begin + span.bytes, [](uint8_t byte) { return byte != 0; }) - begin);
      if (span.write) {
        provenance_.set_ub(first, address + span.bytes - first, origin_);
      } else {
        origin_ = provenance_.of_ub(first);
        if (origin_ == 0) origin_ = provenance_.add(Provenance::Cause::kUnwrittenUb, real.form().loc);
      }
    }
  }
}

/// Indices, and the masks of accesses and of vsqz, decide where data goes.
void Definedness::check_steering(const Context& real) {
  const Inst& inst = *real.inst;
  const OpInfo& info = *inst.form.info;
  const RegId* mask = governing_mask(inst);
  const bool is_access = info.role == Role::kLoad || info.role == Role::kStore;
  const bool data_is_mask =
      !inst.in.empty() && (mask == inst.in.data() || inst.in[0].file == RegFile::kAlign);
  const auto first_bad_lane = [&](size_t width, const auto& is_bad, std::string_view what) {
    const size_t lanes = info.timing == "vgatherb" ? kBlocksPerVector : kVectorBytes / width;
    for (size_t i = 0; i < lanes; ++i) {
      if (!is_bad(i)) continue;
      return report(inst, Severity::kWarning, origin_, [&] {
        return fmt::format(
            "lane {} of the {} is undefined and decides an address; write that UB first, or mask the lane "
            "off",
            i, what);
      });
    }
  };
  if (mask != nullptr && is_tainted(*mask) && !data_is_mask && (is_access || info.pinned)) {
    first_bad_lane(
        real.width(), [&](size_t i) { return shadow_.masks[mask->index].lane(i, real.width()); }, "mask");
  }
  const std::optional<size_t> operand = steering_vector(inst);
  if (!is_access || !operand || !is_tainted(inst.in[*operand])) return;
  const size_t width = bytes_of(inst.form.type2);
  const VReg& offsets = shadow_.vectors[inst.in[*operand].index];
  const Mask& active = real.mask(*operand + 1);
  first_bad_lane(
      width, [&](size_t i) { return active.lane(i, width) && offsets.lane(i, width) != 0; }, "offsets");
}

void Definedness::spread_lanewise(const Context& real) {
  const Inst& inst = *real.inst;
  const Form& form = inst.form;
  const bool changes_type = form.info->syntax.results[0].kind == Class::kOtherVector;
  const Placement place(form.type, changes_type ? form.type2 : form.type, form.attr("part"));
  const size_t mask = inst.in.size() - 1;
  // Those of all its operands together.
  VReg of_vectors{};
  Mask of_masks;
  for (const RegId reg : std::span(inst.in).first(mask)) {
    if (!is_tainted(reg)) continue;
    for (size_t w = 0; reg.file == RegFile::kMask && w < 4; ++w)
      of_masks.words[w] |= shadow_.masks[reg.index].words[w];
    for (size_t w = 0; reg.file == RegFile::kVector && w < kVectorBytes / 8; ++w)
      of_vectors.set(w, of_vectors.get<uint64_t>(w) | shadow_.vectors[reg.index].get<uint64_t>(w));
  }
  const Mask active = real.mask(mask);
  const Mask doubtful = shadow_.masks[inst.in[mask].index];
  VReg lanes{};
  Mask bits;
  for (size_t slot = 0; slot < kVectorBytes; slot += place.slot_bytes) {
    const size_t source = slot + place.source_offset;
    const bool undefined =
        load_bits(of_vectors.data() + source, place.source_bytes) != 0 || of_masks.bit(source);
    if (!(undefined && active.bit(source)) && !doubtful.bit(source)) continue;
    store_bits(lanes.data() + slot + place.dest_offset, place.dest_bytes, kComputed * 0x0101'0101'0101'0101);
    bits.set_bit(source);
  }
  for (const RegId result : inst.out) {
    if (result.file == RegFile::kVector) shadow_.vectors[result.index] = lanes;
    if (result.file == RegFile::kMask) shadow_.masks[result.index] = bits;
    refresh(result);
  }
}

/// A result bit is undefined if some choice of the undefined operand bits changes it.
void Definedness::spread_bitwise(const Context& real) {
  const Inst& inst = *real.inst;
  Inst probe = inst;
  std::array<VReg, 3> vectors;
  uint32_t count = 0;
  for (; inst.in[count].file == RegFile::kVector; ++count) probe.in[count].index = count;
  probe.out[0].index = 2;
  Context x = real;
  x.inst = &probe;
  x.vectors = vectors.data();
  VReg first;
  VReg differs{};
  for (size_t choice = 0; choice < (1U << count); ++choice) {
    for (size_t i = 0; i < count; ++i) {
      vectors[i] = real.vectors[inst.in[i].index];
      const uint8_t* const shadow = shadow_.vectors[inst.in[i].index].data();
      for (size_t at = 0; ((choice >> i) & 1U) != 0 && at < kVectorBytes; ++at)
        vectors[i].data()[at] ^= shadow[at] == kComputed ? kUnwritten : shadow[at];
    }
    inst.binding.exec(x);
    if (choice == 0) first = vectors[2];
    for (size_t at = 0; at < kVectorBytes; ++at)
      differs.data()[at] |= first.data()[at] ^ vectors[2].data()[at];
  }
  std::replace(differs.data(), differs.data() + kVectorBytes, kUnwritten, kComputed);
  shadow_.vectors[inst.out[0].index] = differs;
  refresh(inst.out[0]);
}

/// As spread_bitwise().
void Definedness::combine_masks(const Context& real) {
  const Inst& inst = *real.inst;
  const size_t count = inst.in.size();
  Inst probe = inst;
  std::array<Mask, 4> masks;
  for (uint32_t i = 0; i < count; ++i) probe.in[i].index = i;
  probe.out[0].index = 3;
  Context x = real;
  x.inst = &probe;
  x.control_masks = x.masks = masks.data();
  Mask first;
  Mask differs;
  for (size_t choice = 0; choice < (1U << count); ++choice) {
    for (size_t i = 0; i < count * 4; ++i) {
      const uint64_t flipped =
          ((choice >> (i / 4)) & 1U) != 0 ? shadow_.masks[inst.in[i / 4].index].words[i % 4] : 0;
      masks[i / 4].words[i % 4] = real.p(i / 4).words[i % 4] ^ flipped;
    }
    inst.binding.exec(x);
    if (choice == 0) first = masks[3];
    for (size_t w = 0; w < 4; ++w) differs.words[w] |= first.words[w] ^ masks[3].words[w];
  }
  shadow_.masks[inst.out[0].index] = differs;
  refresh(inst.out[0]);
}

/// The result then counts as defined, so that one mistake gives one warning.
void Definedness::check_reduction(const Context& real) {
  const Inst& inst = *real.inst;
  const RegId* mask = governing_mask(inst);
  const VReg& input = shadow_.vectors[std::prev(mask)->index];
  for (size_t i = 0; i < real.lanes(); ++i) {
    const bool active = real.masks[mask->index].lane(i, real.width());
    if (!shadow_.masks[mask->index].lane(i, real.width()) && !(active && input.lane(i, real.width()) != 0))
      continue;
    return report(inst, Severity::kWarning, origin_, [&] {
      return fmt::format(
          "lane {} comes from UB that was never written and feeds the reduction; mask it off, or write that "
          "UB first",
          i);
    });
  }
}

/// A thread's variables are not followed, so it is told where it reads.
void Definedness::after_warp(const Context& real, std::span<const Span> spans, const ThreadAt& thread_at) {
  follow_gm(real, spans, nullptr);
  for (const Span& span : spans) {
    for (size_t row = 0; span.space == Space::kUb && row < span.rows; ++row) {
      const uint64_t address = span.address + row * span.stride;
      if (ub_.is_defined(address, span.bytes)) continue;
      if (!span.write || span.atomic) {
        const uint8_t* const begin = ub_.at(address);
        const uint64_t first =
            address +
            (std::find_if(begin, begin + span.bytes, [](uint8_t byte) { return byte != 0; }) - begin);
        report(*real.inst, Severity::kWarning, provenance_.of_ub(first), [&] {
          return fmt::format("{} {} UB at {:#x}, which was never written; write that UB first",
                             thread_at(span, first), span.write ? "atomically updates" : "reads", first);
        });
      }
      if (span.write) ub_.fill(address, span.bytes, 0);
    }
  }
}

void Definedness::follow_spans(const Context& real, std::span<const Span> spans) {
  for (size_t i = 0; i < spans.size(); ++i) {
    const Span& span = spans[i];
    if (span.space != Space::kUb) continue;
    if (!span.write) check_read(real, span, real.form().info->pipe == Pipe::kMte3 ? &spans[i + 1] : nullptr);
    for (size_t row = 0; span.write && row < span.rows; ++row)
      ub_.fill(span.address + row * span.stride, span.bytes,
               span.dirtied && !span.repeats_first ? kUnwritten : 0);
    if (span.dirtied && !span.repeats_first)
      provenance_.set_ub(span.address, span.end() - span.address,
                         provenance_.add(Provenance::Cause::kFiller, real.form().loc));
  }
}

/// `written` is where a copy to GM puts the bytes; other readers use them.
void Definedness::check_read(const Context& real, const Span& read, const Span* written) {
  for (size_t row = 0; row < read.rows; ++row) {
    const uint64_t address = read.address + row * read.stride;
    if (ub_.is_defined(address, read.bytes)) continue;
    const uint8_t* begin = ub_.at(address);
    const uint8_t* end = begin + read.bytes;
    const auto is_computed = [](uint8_t byte) { return byte != 0 && byte != kUnwritten; };
    const bool computed = std::any_of(begin, end, is_computed);
    const auto is_meant = [&](uint8_t byte) { return computed ? is_computed(byte) : byte != 0; };
    const uint8_t* first = std::find_if(begin, end, is_meant);
    const auto from = static_cast<uint64_t>(first - begin);
    const auto to = static_cast<uint64_t>(std::find_if_not(first, end, is_meant) - begin);
    const bool harmless = written != nullptr && !computed && !written->atomic;
    report(
        *real.inst, harmless ? Severity::kNote : Severity::kWarning, provenance_.of_ub(address + from), [&] {
          const std::string bytes =
              fmt::format("UB bytes [{:#x}, {:#x}) {}", address + from, address + to,
                          computed ? "were computed from UB that was never written" : "were never written");
          if (written == nullptr) return bytes + " and are used here; write that UB first";
          const uint64_t dest = written->address + row * written->stride;
          return fmt::format(
              "{} and reach {}; {}", bytes, memory_.describe(dest + from, dest + to),
              computed ? "mask those lanes off, or write that UB first" : "shorten the copy if that matters");
        });
  }
}

}  // namespace aivsim
