// The register-level operations, under PyPTO's names. Each is one instruction of docs/instructions.md.
#pragma once

#include <utility>

#include "isa/builder/values.h"

namespace aivsim::vf {

using pl::Amount;
using pl::Here;
using pl::MaskReg;
using pl::Ptr;
using pl::Reg;
using pl::Scalar;
using pl::UnalignReg;

/// The lanes that an operation works on: all by default, or those of a mask of any granularity. The others
/// become zero, or with merging() keep what `old` has.
struct Where {
  Where(SourceLoc at = Here()) : here(at) {}
  Where(MaskReg active, SourceLoc at = Here()) : here(at), mask(std::move(active)) {}

  SourceLoc here;
  MaskReg mask;
  Reg old;
};
Where merging(const MaskReg& mask, const Reg& old, SourceLoc here = Here());

/// A register, or a number for every lane.
struct Operand {
  Operand(Reg value, SourceLoc at = Here()) : here(at), reg(std::move(value)) {}
  template <class T>
  requires std::constructible_from<Amount, T, SourceLoc> Operand(T value, SourceLoc at = Here())
      : here(at), amount(Amount(std::move(value), at)) {}
  Operand(Amount value) : here(value.here), amount(std::move(value)) {}

  SourceLoc here;
  Reg reg;
  std::optional<Amount> amount;
};

// Lane by lane

struct Unary {
  std::string_view op;
  std::string_view mask_op{};
  Reg operator()(const Reg& input, const Where& where = {}) const;
  MaskReg operator()(const MaskReg& input, const Where& where = {}) const;
};

/// With a number on the right, it is `scalar_op` if there is one, and otherwise the number is broadcast.
struct Binary {
  std::string_view op;
  std::string_view scalar_op{};
  std::string_view mask_op{};
  Reg operator()(const Reg& a, const Operand& b, const Where& where = {}) const;
  MaskReg operator()(const MaskReg& a, const MaskReg& b, const Where& where = {}) const;
};

struct Ternary {
  std::string_view op;
  Reg operator()(const Reg& dst, const Operand& a, const Operand& b, const Where& where = {}) const;
};

struct Comparison {
  std::string_view mode;
  MaskReg operator()(const Reg& a, const Operand& b, const Where& where = {}) const;
};

inline constexpr Unary abs{"pto.vabs"}, neg{"pto.vneg"}, relu{"pto.vrelu"}, not_{"pto.vnot", "pto.pnot"};
inline constexpr Unary exp{"pto.vexp"}, ln{"pto.vln"}, log{"pto.vln"}, log2{"aiv.vlog2"}, log10{"aiv.vlog10"},
    sqrt{"pto.vsqrt"};
inline constexpr Binary add{"pto.vadd", "pto.vadds"}, sub{"pto.vsub"}, mul{"pto.vmul", "pto.vmuls"},
    div{"pto.vdiv"}, max{"pto.vmax", "pto.vmaxs"}, min{"pto.vmin", "pto.vmins"}, abs_sub{"aiv.vabsdif"},
    prelu{"pto.vprelu", "pto.vlrelu"};
inline constexpr Binary adds = add, muls = mul, maxs = max, mins = min, leaky_relu = prelu;
inline constexpr Binary and_{"pto.vand", {}, "pto.pand"}, or_{"pto.vor", {}, "pto.por"},
    xor_{"pto.vxor", {}, "pto.pxor"};
inline constexpr Binary shift_left{"pto.vshl", "pto.vshls"}, shift_right{"pto.vshr", "pto.vshrs"};
/// dst + a * b, and dst * a + b.
inline constexpr Ternary mul_add_dst{"pto.vmula"}, mul_dst_add{"pto.vmadd"};
inline constexpr Comparison eq{"eq"}, ne{"ne"}, lt{"lt"}, le{"le"}, gt{"gt"}, ge{"ge"};

/// The slower forms that keep denormals.
namespace precise {
inline constexpr Unary exp{"aiv.vexp_denormal"}, ln{"aiv.vln_denormal"}, sqrt{"aiv.vsqrt_denormal"};
inline constexpr Binary div{"aiv.vdiv_denormal"};
}  // namespace precise

/// dst + input * alpha.
Reg axpy(const Reg& dst, const Reg& input, const Amount& alpha, const Where& where = {});
/// The low and high halves.
std::pair<Reg, Reg> mull(const Reg& a, const Reg& b, const Where& where = {});
/// The carry and the result. `carry` may be left without a value.
std::pair<MaskReg, Reg> addc(const Reg& a, const Reg& b, const MaskReg& carry = {}, const Where& where = {});
std::pair<MaskReg, Reg> subc(const Reg& a, const Reg& b, const MaskReg& carry = {}, const Where& where = {});
/// At least one side is a register.
Reg select(const Operand& on, const Operand& off, const MaskReg& mask);
MaskReg select(const MaskReg& on, const MaskReg& off, const MaskReg& mask, SourceLoc here = Here());
Reg move(const Reg& input, const Where& where = {});
MaskReg move(const MaskReg& input, SourceLoc here = Here());

// Types

enum class CastLayout : uint8_t { kZero, kOne, kTwo, kThree };
enum class RoundMode : uint8_t { kRint, kRound, kFloor, kCeil, kTrunc, kOdd, kHybrid };

struct Cast {
  /// To nearest even by default, or away from zero for hif8.
  std::optional<RoundMode> round_mode{};
  bool saturate = false;
  CastLayout layout = CastLayout::kZero;
};

Reg astype(const Reg& input, DType type, const Cast& cast = {}, const Where& where = {});
Reg bit_cast(const Reg& input, DType type, SourceLoc here = Here());
/// The same bits, as the mask of another type.
MaskReg bit_cast(const MaskReg& input, DType type, SourceLoc here = Here());
Reg truncate(const Reg& input, RoundMode mode = RoundMode::kTrunc, const Where& where = {});
/// exp(a - b) in f32.
Reg exp_sub(const Reg& a, const Reg& b, const Where& where = {}, CastLayout layout = CastLayout::kZero);
/// From f32 to f16.
Reg muls_cast(const Reg& input, const Amount& factor, const Where& where = {},
              CastLayout layout = CastLayout::kZero);

// Across lanes

struct Reduction {
  std::string_view op;
  std::string_view block_op;
  /// Into lane 0, or with `datablock` each 32 bytes into lanes 0 to 7.
  Reg operator()(const Reg& input, const Where& where = {}, bool datablock = false) const;
};
inline constexpr Reduction reduce_sum{"pto.vcadd", "pto.vcgadd"}, reduce_max{"pto.vcmax", "pto.vcgmax"},
    reduce_min{"pto.vcmin", "pto.vcgmin"};
inline constexpr Unary pair_reduce_sum{"pto.vcpadd"}, squeeze{"pto.vsqz"};

enum class DuplicatePos : uint8_t { kLowest, kHighest };
enum class IndexOrder : uint8_t { kIncrease, kDecrease };
enum class PackPart : uint8_t { kLower, kUpper };
enum class HistType : uint8_t { kAccumulate, kFrequency };

Reg full(const Amount& value, DType type, const Where& where = {});
Reg full(const Reg& input, DuplicatePos lane = DuplicatePos::kLowest, const Where& where = {});
Reg arange(const Amount& start, DType type, IndexOrder order = IndexOrder::kIncrease);
/// Lane i is the number of active lanes below i.
Reg unsqueeze(const MaskReg& mask, DType type, SourceLoc here = Here());
/// input[indices[i]].
Reg gather(const Reg& input, const Reg& indices, SourceLoc here = Here());
/// Adds to 128 ui16 bins; `half` is 0 for the bytes below 128 and 1 for the rest.
Reg histograms(const Reg& bins, const Reg& bytes, const Amount& half, HistType type, const Where& where = {});
std::pair<Reg, Reg> interleave(const Reg& a, const Reg& b, SourceLoc here = Here());
std::pair<Reg, Reg> de_interleave(const Reg& a, const Reg& b, SourceLoc here = Here());
Reg pack(const Reg& input, PackPart part = PackPart::kLower, SourceLoc here = Here());
Reg unpack(const Reg& input, PackPart part = PackPart::kLower, SourceLoc here = Here());

// Masks

enum class MaskPattern : uint8_t {
  kAll,
  kAllF,
  kH,
  kQ,
  kM3,
  kM4,
  kVl1,
  kVl2,
  kVl3,
  kVl4,
  kVl8,
  kVl16,
  kVl32,
  kVl64,
  kVl128
};

MaskReg create_mask(MaskPattern pattern, DType type, SourceLoc here = Here());
/// The first `count` lanes. Takes those lanes off `count`, down to 0.
MaskReg update_mask(Scalar& count, DType type, SourceLoc here = Here());
/// The same, with no counter.
MaskReg first_lanes(const Amount& count, DType type);
MaskReg get_mask_spr(DType type, SourceLoc here = Here());
MaskReg mask_gen_with_reg_tensor(const Reg& input, const Amount& slice);
std::pair<MaskReg, MaskReg> interleave(const MaskReg& a, const MaskReg& b, SourceLoc here = Here());
std::pair<MaskReg, MaskReg> de_interleave(const MaskReg& a, const MaskReg& b, SourceLoc here = Here());
MaskReg pack(const MaskReg& input, PackPart part = PackPart::kLower, SourceLoc here = Here());
MaskReg unpack(const MaskReg& input, PackPart part = PackPart::kLower, SourceLoc here = Here());

// Memory. Offsets count elements. To post-update, advance the pointer after the access: `p = p + n`.

/// The element's width completes a layout, so kUnpack on f16 is UNPK_B16.
enum class LoadDist : uint8_t {
  kNorm,
  kBroadcast,
  kBlock,
  kUpsample,
  kDownsample,
  kUnpack,
  kUnpack4,
  kElementToBlock
};
enum class StoreDist : uint8_t { kNorm, kFirstElement, kPack, kPack4 };
enum class MemBarMode : uint8_t {
  kVstVld,
  kVldVst,
  kVstVst,
  kVstLd,
  kVstSt,
  kVldSt,
  kStVld,
  kStVst,
  kLdVst,
  kVvAll,
  kVsAll,
  kSvAll
};

Reg load_align(const Ptr& tile, const Amount& offset = 0, LoadDist dist = LoadDist::kNorm,
               SourceLoc here = Here());
void store_align(const Ptr& tile, const Amount& offset, const Reg& value, const Where& where = {},
                 StoreDist dist = StoreDist::kNorm);
/// Two registers: the even and the odd elements.
std::pair<Reg, Reg> load_align_pair(const Ptr& tile, const Amount& offset);
void store_align_pair(const Ptr& tile, const Amount& offset, const Reg& even, const Reg& odd);
/// Blocks that lie `block_stride` blocks apart.
Reg load_blocks(const Ptr& tile, const Amount& block_stride, const Where& where = {});
void store_blocks(const Ptr& tile, const Amount& block_stride, const Reg& value, const Where& where = {});
/// The offset is in bytes.
MaskReg load_mask(const Ptr& tile, const Amount& offset, DType type);
void store_align(const Ptr& tile, const Amount& offset, const MaskReg& value);
/// An element narrower than its index fills the low end of the index's lane.
Reg gather(const Ptr& tile, const Reg& indices, const Where& where = {});
/// Whole blocks, at the byte offsets in lanes 0 to 7.
Reg gather_blocks(const Ptr& tile, const Reg& offsets, const Where& where = {});
void scatter(const Ptr& tile, const Reg& value, const Reg& indices, const Where& where = {});
/// An offset that follows loop counters: the sum of each counter times its stride.
Scalar create_addr_reg(const std::vector<std::pair<Amount, Amount>>& counters_and_strides,
                       SourceLoc here = Here());
void mem_bar(MemBarMode mode = MemBarMode::kVstVld, SourceLoc here = Here());

// Unaligned streams. Each access advances `tile` and `state`.

UnalignReg load_unalign_pre(const Ptr& tile, SourceLoc here = Here());
Reg load_unalign(Ptr& tile, UnalignReg& state, const Amount& stride);
UnalignReg unalign_reg_for_store(SourceLoc here = Here());
void store_unalign(Ptr& tile, const Reg& value, UnalignReg& state, const Amount& count);
void store_unalign(Ptr& tile, const MaskReg& value, UnalignReg& state, SourceLoc here = Here());
void store_unalign_post(const Ptr& tile, const UnalignReg& state, SourceLoc here = Here());
/// Appends what the last squeeze kept, at `tile` plus AR, and advances AR.
void store_squeezed(const Ptr& tile, const Reg& value, UnalignReg& state, SourceLoc here = Here());
void store_squeezed_post(const Ptr& tile, const UnalignReg& state, SourceLoc here = Here());
void clear_spr(SourceLoc here = Here());
/// A whole stream of one register, at any element.
Reg load(const Ptr& tile, const Amount& offset);
void store(const Ptr& tile, const Reg& value, const Amount& count);

}  // namespace aivsim::vf
