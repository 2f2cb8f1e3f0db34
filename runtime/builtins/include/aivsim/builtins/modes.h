// The constants that choose an instruction's mode. Libraries cast their own enums to these, so the values
// count.
#pragma once

#include <array>
#include <type_traits>

#include "aivsim/builtins/types.h"

enum class Mode { UNKNOWN_VALUE, MERGING_VALUE, ZEROING_VALUE };
enum class Post { NO_POST_UPDATE_VALUE, POST_UPDATE_VALUE };
enum class ROUND { R, A, F, C, Z, O, H };
enum class RoundingSaturation { RS_DISABLE_VALUE, RS_ENABLE_VALUE };
enum class Part { EVEN, ODD };
enum class Part_T { P0, P1, P2, P3 };
enum class HiloPart { Lower, Higher };
enum class Pos { LOWEST, HIGHEST };
enum class Order { INC_ORDER_VALUE, DEC_ORDER_VALUE };
enum class StoreMode { NOSTORED, STORED };
enum class Bin { N0, N1 };
enum class Spr { AR = 74 };
enum class Pat {};
enum class Dist { DIST_NORM, DIST_US, DIST_DS };
enum class DistVST {};
enum class MemBarKind {};

#define AIVSIM_MODE(Enum, name, value) \
  inline constexpr auto name = std::integral_constant<Enum, static_cast<Enum>(value)>()
// clang-format off
AIVSIM_MODE(Mode, MODE_UNKNOWN, 0); AIVSIM_MODE(Mode, MODE_MERGING, 1); AIVSIM_MODE(Mode, MODE_ZEROING, 2);
AIVSIM_MODE(Post, NO_POST_UPDATE, 0); AIVSIM_MODE(Post, POST_UPDATE, 1);
AIVSIM_MODE(ROUND, ROUND_R, 0); AIVSIM_MODE(ROUND, ROUND_A, 1); AIVSIM_MODE(ROUND, ROUND_F, 2);
AIVSIM_MODE(ROUND, ROUND_C, 3); AIVSIM_MODE(ROUND, ROUND_Z, 4); AIVSIM_MODE(ROUND, ROUND_O, 5);
AIVSIM_MODE(ROUND, ROUND_H, 6);
AIVSIM_MODE(RoundingSaturation, RS_DISABLE, 0); AIVSIM_MODE(RoundingSaturation, RS_ENABLE, 1);
AIVSIM_MODE(Part, PART_EVEN, 0); AIVSIM_MODE(Part, PART_ODD, 1);
AIVSIM_MODE(Part_T, PART_P0, 0); AIVSIM_MODE(Part_T, PART_P1, 1); AIVSIM_MODE(Part_T, PART_P2, 2);
AIVSIM_MODE(Part_T, PART_P3, 3);
AIVSIM_MODE(HiloPart, LOWER, 0); AIVSIM_MODE(HiloPart, HIGHER, 1);
AIVSIM_MODE(Pos, POS_LOWEST, 0); AIVSIM_MODE(Pos, POS_HIGHEST, 1);
AIVSIM_MODE(Order, INC_ORDER, 0); AIVSIM_MODE(Order, DEC_ORDER, 1);
AIVSIM_MODE(StoreMode, MODE_NO_STORED, 0); AIVSIM_MODE(StoreMode, MODE_STORED, 1);
AIVSIM_MODE(Bin, Bin_N0, 0); AIVSIM_MODE(Bin, Bin_N1, 1);
AIVSIM_MODE(Spr, SPR_AR, 74);

AIVSIM_MODE(Pat, PAT_ALL, 0); AIVSIM_MODE(Pat, PAT_VL1, 1); AIVSIM_MODE(Pat, PAT_VL2, 2);
AIVSIM_MODE(Pat, PAT_VL3, 3); AIVSIM_MODE(Pat, PAT_VL4, 4); AIVSIM_MODE(Pat, PAT_VL8, 5);
AIVSIM_MODE(Pat, PAT_VL16, 6); AIVSIM_MODE(Pat, PAT_VL32, 7); AIVSIM_MODE(Pat, PAT_VL64, 8);
AIVSIM_MODE(Pat, PAT_VL128, 9); AIVSIM_MODE(Pat, PAT_M3, 10); AIVSIM_MODE(Pat, PAT_M4, 11);
AIVSIM_MODE(Pat, PAT_H, 12); AIVSIM_MODE(Pat, PAT_Q, 13); AIVSIM_MODE(Pat, PAT_ALLF, 15);

// US, DS and PK are for masks.
AIVSIM_MODE(Dist, NORM, 0); AIVSIM_MODE(Dist, US, 1); AIVSIM_MODE(Dist, DS, 2); AIVSIM_MODE(Dist, PK, 1);
AIVSIM_MODE(Dist, BRC_B8, 1); AIVSIM_MODE(Dist, BRC_B16, 2); AIVSIM_MODE(Dist, BRC_B32, 3);
AIVSIM_MODE(Dist, US_B8, 6); AIVSIM_MODE(Dist, US_B16, 7); AIVSIM_MODE(Dist, DS_B8, 8);
AIVSIM_MODE(Dist, DS_B16, 9); AIVSIM_MODE(Dist, BDINTLV, 10); AIVSIM_MODE(Dist, DINTLV_B8, 11);
AIVSIM_MODE(Dist, DINTLV_B16, 12); AIVSIM_MODE(Dist, UNPK_B8, 13); AIVSIM_MODE(Dist, UNPK_B16, 14);
AIVSIM_MODE(Dist, BLK, 15); AIVSIM_MODE(Dist, E2B_B16, 16); AIVSIM_MODE(Dist, E2B_B32, 17);
AIVSIM_MODE(Dist, UNPK_B32, 18); AIVSIM_MODE(Dist, DINTLV_B32, 19); AIVSIM_MODE(Dist, UNPK4_B8, 20);
AIVSIM_MODE(Dist, SPLT4CHN_B8, 21); AIVSIM_MODE(Dist, SPLT2CHN_B8, 22); AIVSIM_MODE(Dist, SPLT2CHN_B16, 23);

AIVSIM_MODE(DistVST, NORM_B8, 0); AIVSIM_MODE(DistVST, NORM_B16, 1); AIVSIM_MODE(DistVST, NORM_B32, 2);
AIVSIM_MODE(DistVST, ONEPT_B8, 3); AIVSIM_MODE(DistVST, ONEPT_B16, 4); AIVSIM_MODE(DistVST, ONEPT_B32, 5);
AIVSIM_MODE(DistVST, PK_B16, 6); AIVSIM_MODE(DistVST, PK_B32, 7); AIVSIM_MODE(DistVST, INTLV_B8, 8);
AIVSIM_MODE(DistVST, INTLV_B16, 9); AIVSIM_MODE(DistVST, PK_B64, 10); AIVSIM_MODE(DistVST, INTLV_B32, 11);
AIVSIM_MODE(DistVST, PK4_B32, 12); AIVSIM_MODE(DistVST, MRG4CHN_B8, 13); AIVSIM_MODE(DistVST, MRG2CHN_B8, 14);
AIVSIM_MODE(DistVST, MRG2CHN_B16, 15);

AIVSIM_MODE(MemBarKind, VV_ALL, 0); AIVSIM_MODE(MemBarKind, VST_VLD, 1); AIVSIM_MODE(MemBarKind, VLD_VST, 2);
AIVSIM_MODE(MemBarKind, VST_VST, 3); AIVSIM_MODE(MemBarKind, VS_ALL, 4); AIVSIM_MODE(MemBarKind, VST_LD, 5);
AIVSIM_MODE(MemBarKind, VLD_ST, 6); AIVSIM_MODE(MemBarKind, VST_ST, 7); AIVSIM_MODE(MemBarKind, SV_ALL, 8);
AIVSIM_MODE(MemBarKind, ST_VLD, 9); AIVSIM_MODE(MemBarKind, LD_VST, 10); AIVSIM_MODE(MemBarKind, ST_VST, 11);
// clang-format on
#undef AIVSIM_MODE

using RoundRType = std::integral_constant<ROUND, ROUND::R>;
using RoundAType = std::integral_constant<ROUND, ROUND::A>;
using RoundFType = std::integral_constant<ROUND, ROUND::F>;
using RoundCType = std::integral_constant<ROUND, ROUND::C>;
using RoundZType = std::integral_constant<ROUND, ROUND::Z>;
using RoundOType = std::integral_constant<ROUND, ROUND::O>;
using RoundHType = std::integral_constant<ROUND, ROUND::H>;

namespace aivsim::builtins {

/// A broadcast and a store as wide as the register's lanes, for which the device has no constants.
inline constexpr auto kBroadcastLane = static_cast<Dist>(24);
inline constexpr auto kWholeLanes = static_cast<DistVST>(16);
/// Leaves a cast its default.
template <class Enum>
inline constexpr auto kNotGiven = static_cast<Enum>(-1);

// The table's tokens, by a mode's value. The table refuses those that stand for no mode.
inline constexpr const char* kNoSuchMode = "this mode";
// g++ 12 takes `constexpr std::array name{...}` for a variable, and would look each token up as the kernel
// runs.
inline constexpr auto kRoundings = std::array{"R", "A", "F", "C", "Z", "O", "H"};
inline constexpr auto kSaturations = std::array{"NOSAT", "SAT"};
inline constexpr auto kParts = std::array{"EVEN", "ODD", "P2", "P3"};
inline constexpr auto kHalves = std::array{"LOWER", "HIGHER"};
inline constexpr auto kPositions = std::array{"LOWEST", "HIGHEST"};
inline constexpr auto kOrders = std::array{"ASC", "DESC"};
inline constexpr auto kPatterns =
    std::array{"PAT_ALL",  "PAT_VL1",   "PAT_VL2", "PAT_VL3", "PAT_VL4", "PAT_VL8", "PAT_VL16",  "PAT_VL32",
               "PAT_VL64", "PAT_VL128", "PAT_M3",  "PAT_M4",  "PAT_H",   "PAT_Q",   kNoSuchMode, "PAT_ALLF"};
inline constexpr auto kLoads =
    std::array{"NORM",     "BRC_B8",      "BRC_B16",      "BRC_B32", kNoSuchMode, kNoSuchMode,  "US_B8",
               "US_B16",   "DS_B8",       "DS_B16",       "BDINTLV", "DINTLV_B8", "DINTLV_B16", "UNPK_B8",
               "UNPK_B16", "BRC_BLK",     "E2B_B16",      "E2B_B32", "UNPK_B32",  "DINTLV_B32", "UNPK4",
               "SPLT4CHN", "SPLT2CHN_B8", "SPLT2CHN_B16", "BRC"};
inline constexpr auto kStores =
    std::array{"NORM_B8", "NORM_B16",   "NORM_B32",   "1PT_B8",      "1PT_B16", "1PT_B32",
               "PK_B16",  "PK_B32",     "INTLV_B8",   "INTLV_B16",   "PK_B64",  "INTLV_B32",
               "PK4_B32", "MRG4CHN_B8", "MRG2CHN_B8", "MRG2CHN_B16", "NORM"};
inline constexpr auto kMaskLoads = std::array{"NORM", "US", "DS"};
inline constexpr auto kMaskStores = std::array{"NORM", "PK"};
inline constexpr auto kBarriers = std::array{"VV_ALL", "VST_VLD", "VLD_VST", "VST_VST", "VS_ALL", "VST_LD",
                                             "VLD_ST", "VST_ST",  "SV_ALL",  "ST_VLD",  "LD_VST", "ST_VST"};

template <size_t Count, class Enum>
[[gnu::always_inline]] inline auto mode_attr(const char* name, const std::array<const char*, Count>& tokens,
                                             Enum mode) {
  const auto number = static_cast<size_t>(mode);
  return attr(name, mode == kNotGiven<Enum> ? nullptr : number < Count ? tokens[number] : kNoSuchMode);
}

}  // namespace aivsim::builtins
