// The masks, loads, stores and rearrangements of AscendC::Reg, and what its calls cost.
#include "tests/ascendc/reg_bench.h"

namespace aivsim::testing {
namespace {

using namespace AscendC;
using namespace AscendC::MicroAPI;

using Bytes = One<uint8_t>;
using Shorts = One<uint16_t>;
using Words = One<uint32_t>;
using Longs = Two<uint64_t>;

constexpr PostLiteral kUpdate = PostLiteral::POST_MODE_UPDATE;
constexpr PostLiteral kNormal = PostLiteral::POST_MODE_NORMAL;
constexpr DataCopyMode kBlocks = DataCopyMode::DATA_BLOCK_COPY;
constexpr uint32_t kUntouched = RegBench::kFiller * 0x01010101U;
constexpr uint64_t kLong = 0x100000003U;

/// Slots 0 to 3 count in words, shorts, bytes and multiples of kLong.
class RegMoves : public ::testing::Test, public RegBench {
 protected:
  RegMoves() {
    fill<uint32_t>(0, [](int i) { return i; });
    fill<uint16_t>(1, [](int i) { return i; });
    fill<uint8_t>(2, [](int i) { return i; });
    fill<uint64_t>(3, [](int i) { return i * kLong; });
  }

  static uint32_t* words(size_t slot) { return at<uint32_t>(slot); }

  /// `count` words from `start` up, and nothing after them.
  ::testing::AssertionResult counts(size_t slot, int start, int count, int after = 0) const {
    return has<uint32_t>(
        slot, 256, [&](int i) { return i >= after && i < after + count ? start + i - after : kUntouched; });
  }
};

TEST_F(RegMoves, MasksFromPatternsAndCounts) {
  uint32_t words_left = 0;
  uint32_t longs_left = 0;
  ASSERT_TRUE(run(
                  [&] {
                    keep(4, CreateMask<half, MaskPattern::VL3>());
                    keep(5, CreateMask<float, MaskPattern::M3>());
                    keep(6, CreateMask<int64_t, MaskPattern::H>());
                    keep(7, CreateMask<int64_t, MaskPattern::Q>());
                    keep(8, CreateMask<int8_t, MaskPattern::ALLF>());
                    words_left = 70;
                    UpdateMask<float>(words_left);
                    keep(9, UpdateMask<float>(words_left));
                    longs_left = 70;
                    keep(10, UpdateMask<int64_t>(longs_left));
                    keep(11, MoveMask<half>());
                    MaskReg generated;
                    MaskGenWithRegTensor<uint32_t, 1>(generated, loaded<Words>(0));
                    keep(12, generated);
                  },
                  [] { native::issue("aiv.set_mask_bits", uint64_t{1}, uint64_t{2}); })
                  .is_clean());
  EXPECT_TRUE(has_bits(4, [](int bit) { return bit % 2 == 0 && bit < 6; }));
  EXPECT_TRUE(has_bits(5, [](int bit) { return bit % 12 == 0; }));
  EXPECT_TRUE(has_bits(6, [](int bit) { return bit % 8 == 0 && bit < 128; }));
  EXPECT_TRUE(has_bits(7, [](int bit) { return bit % 8 == 0 && bit < 64; }));
  EXPECT_TRUE(has_bits(8, [](int) { return false; }));
  EXPECT_TRUE(has_bits(9, [](int bit) { return bit % 4 == 0 && bit < 24; }));
  EXPECT_TRUE(has_bits(10, [](int bit) { return bit % 8 == 0; }));
  EXPECT_TRUE(has_bits(11, [](int bit) { return bit / 2 == 1 || bit / 2 == 64; }));
  EXPECT_TRUE(has_bits(12, [](int bit) { return bit / 4 == 1 || bit / 4 == 32 || bit / 4 == 33; }));
  EXPECT_EQ(words_left, 0U);
  EXPECT_EQ(longs_left, 38U);
}

TEST_F(RegMoves, MaskLogicUnderBothNames) {
  ASSERT_TRUE(run([] {
                const MaskReg a = CreateMask<uint8_t, MaskPattern::M3>();
                const MaskReg b = CreateMask<uint8_t, MaskPattern::M4>();
                const MaskReg m = first<Bytes>(100);
                MaskReg x;
                MaskReg y;
                const auto both = [&](size_t slot) {
                  keep(slot, x);
                  StoreAlign(at<uint8_t>(slot) + 32, y);
                };
                And(x, a, b, m), MaskAnd(y, a, b, m), both(4);
                Or(x, a, b, m), MaskOr(y, a, b, m), both(5);
                Xor(x, a, b, m), MaskXor(y, a, b, m), both(6);
                Not(x, a, m), MaskNot(y, a, m), both(7);
                Select(x, a, b, m), MaskSel(y, a, b, m), both(8);
                Move(x, a, m), MaskMov(y, a, m), both(9);
                Move(x, a), MaskMov(y, a), both(10);
                Pack<HighLowPart::HIGHEST>(x, b), MaskPack<HighLowPart::HIGHEST>(y, b), both(11);
                UnPack(x, a), MaskUnPack(y, a), both(12);
                Interleave<uint8_t>(x, y, a, b), both(13);
                MaskDeInterleave<uint8_t>(x, y, x, y), both(14);
                MaskInterleave<uint32_t>(x, y, a, b), DeInterleave<uint32_t>(x, y, x, y), both(15);
              }).is_clean());
  for (int slot = 4; slot <= 12; ++slot) {
    EXPECT_TRUE(has_bits(
        slot,
        [&](int of_both) {
          const int bit = of_both % 256;
          const bool a = bit % 3 == 0;
          const bool b = bit % 4 == 0;
          const bool m = bit < 100;
          return std::array{m && a && b, m && (a || b), m && a != b, m && !a,
                            m ? a : b,   m && a,        a,           bit >= 128 && bit % 2 == 0,
                            bit % 6 == 0}[slot - 4];
        },
        512))
        << slot;
  }
  EXPECT_TRUE(has_bits(
      13, [](int bit) { return bit / 2 % (3 + bit % 2) == 0; }, 512));
  for (const size_t slot : {14, 15})
    EXPECT_TRUE(has_bits(
        slot, [](int bit) { return bit % (bit < 256 ? 3 : 4) == 0; }, 512));
}

template <class R, LoadDist Dist>
void load_as(size_t to, size_t from) {
  R value;
  LoadAlign<typename R::ActualT, Dist>(value, RegBench::at<typename R::ActualT>(from) + 32);
  keep(to, value);
}

TEST_F(RegMoves, EachLoadDistribution) {
  using enum LoadDist;
  ASSERT_TRUE(run([] {
                load_as<Bytes, DIST_BRC_B8>(4, 2);
                load_as<Bytes, DIST_US_B8>(5, 2);
                load_as<Bytes, DIST_DS_B8>(6, 2);
                load_as<Bytes, DIST_UNPACK_B8>(7, 2);
                load_as<Bytes, DIST_UNPACK4_B8>(8, 2);
                load_as<Shorts, DIST_BRC_B16>(9, 1);
                load_as<Shorts, DIST_US_B16>(10, 1);
                load_as<Shorts, DIST_DS_B16>(11, 1);
                load_as<Shorts, DIST_UNPACK_B16>(12, 1);
                load_as<Shorts, DIST_E2B_B16>(13, 1);
                load_as<Words, DIST_BRC_B32>(14, 0);
                load_as<Words, DIST_BLK>(15, 0);
                load_as<Words, DIST_UNPACK_B32>(16, 0);
                load_as<Words, DIST_E2B_B32>(17, 0);
              }).is_clean());
  for (int k = 0; k < 5; ++k) {
    const auto expected = [&](int i, int last) {
      return std::array{32, 32 + i / 2, 32 + 2 * i, i % 2 == 0 ? 32 + i / 2 : 0, last}[k];
    };
    EXPECT_TRUE(has<uint8_t>(4 + k, 256, [&](int i) { return expected(i, i % 4 == 0 ? 32 + i / 4 : 0); }))
        << k;
    EXPECT_TRUE(has<uint16_t>(9 + k, 128, [&](int i) { return expected(i, 32 + i / 16); })) << k;
  }
  EXPECT_TRUE(has<uint32_t>(14, 64, [](int) { return 32; }));
  EXPECT_TRUE(has<uint32_t>(15, 64, [](int i) { return 32 + i % 8; }));
  EXPECT_TRUE(has<uint64_t>(16, 32, [](int i) { return 32 + i; }));
  EXPECT_TRUE(has<uint32_t>(17, 64, [](int i) { return 32 + i / 8; }));
}

TEST_F(RegMoves, EachStoreDistribution) {
  using enum StoreDist;
  ASSERT_TRUE(run([] {
                const auto value = loaded<Words>(0);
                const MaskReg m = first<Words>(40);
                StoreAlign<uint32_t, DIST_NORM_B32>(words(4), value, m);
                StoreAlign<uint32_t, DIST_FIRST_ELEMENT_B32>(words(5) + 3, value, m);
                StoreAlign<uint32_t, DIST_PACK_B32>(words(6), value, m);
                StoreAlign<uint32_t, DIST_PACK4_B32>(words(7), value, m);
                StoreAlign<uint32_t, DIST_PACK_B64>(words(8), value, m);
                StoreAlign<uint16_t, DIST_PACK_B16>(at<uint16_t>(9), loaded<Shorts>(1), first<Shorts>(40));
                StoreAlign<uint16_t, DIST_FIRST_ELEMENT_B16>(at<uint16_t>(10), loaded<Shorts>(1), m);
                StoreAlign<uint8_t, DIST_FIRST_ELEMENT_B8>(at<uint8_t>(11), loaded<Bytes>(2), m);
              }).is_clean());
  EXPECT_TRUE(counts(4, 0, 40));
  EXPECT_TRUE(counts(5, 0, 1, 3));
  EXPECT_TRUE(has<uint16_t>(6, 64, [](int i) { return i < 40 ? i : kUntouched; }));
  for (const size_t slot : {7, 9})
    EXPECT_TRUE(has<uint8_t>(slot, 64, [](int i) { return i < 40 ? i : kFiller; }));
  EXPECT_TRUE(has<uint32_t>(8, 64, [](int i) { return i < 20 ? 2 * i : kUntouched; }));
  EXPECT_EQ(get<uint32_t>(10, 0), kUntouched << 16U);
  EXPECT_EQ(get<uint32_t>(11, 0), kUntouched << 8U);
}

TEST_F(RegMoves, PostUpdatesAndAddressRegistersWalkAlike) {
  ASSERT_TRUE(run([] {
                uint32_t* from = words(0);
                uint32_t* to = words(4);
                auto* long_from = at<uint64_t>(3);
                auto* long_to = at<uint64_t>(6);
                uint32_t left = 100;
                Words value;
                Longs pair;
                uint16_t i = 0;
                for (native::Loop loop; loop.trip(i < 2); ++i) {
                  const MaskReg m = UpdateMask<uint32_t>(left);
                  LoadAlign<uint32_t, kUpdate>(value, from, 64);
                  StoreAlign<uint32_t, kUpdate>(to, value, 64, m);
                  DataCopy(value, words(0), CreateAddrReg<uint32_t>(i, 64));
                  DataCopy(words(5), value, CreateAddrReg<uint32_t>(i, 32, 1, 0, 2, 4, i, 32), m);
                  DataCopy<uint64_t, kUpdate>(pair, long_from, 64);
                  DataCopy<uint64_t, kUpdate>(long_to, pair, 64, m);
                }
                from = words(0);
                to = words(7);
                LoadAlign<uint32_t, kNormal>(value, from, 8);
                StoreAlign<uint32_t, kNormal>(to, value, 16, first<Words>());
                EXPECT_TRUE(from == words(0) && to == words(7));
              }).is_clean());
  EXPECT_TRUE(counts(4, 0, 100));
  EXPECT_TRUE(counts(5, 0, 100, 8));
  EXPECT_TRUE(has<uint64_t>(6, 128, [](int i) { return i < 100 ? i * kLong : filler<uint64_t>(); }));
  EXPECT_TRUE(counts(7, 8, 64, 16));
}

TEST_F(RegMoves, TwoRegistersAndStridedBlocks) {
  ASSERT_TRUE(run([] {
                const MaskReg all = first<Words>();
                Words even;
                Words odd;
                uint32_t* from = words(0);
                LoadAlign<uint32_t, kUpdate, LoadDist::DIST_DINTLV_B32>(even, odd, from, 64);
                keep(4, odd);
                LoadAlign<uint32_t, LoadDist::DIST_DINTLV_B32>(even, odd, from);
                StoreAlign<uint32_t, StoreDist::DIST_INTLV_B32>(words(5), even, odd, all);
                LoadAlign<uint32_t, LoadDist::DIST_DINTLV_B32>(even, odd, from,
                                                               CreateAddrReg<uint32_t>(1, 8));
                StoreAlign<uint32_t, StoreDist::DIST_INTLV_B32>(words(6), even, odd,
                                                                CreateAddrReg<uint32_t>(2, 8), all);
                keep(7, (LoadAlign<uint32_t, kBlocks>(even, words(0), 3, first<Words>(56)), even));
                from = words(0);
                LoadAlign<uint32_t, kBlocks, kUpdate>(even, from, 1, 2, all);
                LoadAlign<uint32_t, kBlocks, kNormal>(odd, from, 1, 1, all);
                uint32_t* to = words(8);
                StoreAlign<uint32_t, kBlocks, kUpdate>(to, even, 2, 1, all);
                StoreAlign<uint32_t, kBlocks>(to, odd, 2, all);
              }).is_clean());
  EXPECT_TRUE(has<uint32_t>(4, 64, [](int i) { return 2 * i + 1; }));
  EXPECT_TRUE(counts(5, 64, 128));
  EXPECT_TRUE(counts(6, 72, 128, 16));
  EXPECT_TRUE(has<uint32_t>(7, 64, [](int i) { return i < 56 ? i / 8 * 24 + i % 8 : 0; }));
  EXPECT_TRUE(has<uint32_t>(8, 128, [](int i) { return i / 16 * 8 + i % 8 + i / 8 % 2 * 24; }));
}

TEST_F(RegMoves, MasksInMemory) {
  fill<uint8_t>(4, [](int i) { return i < 32 ? 0 : 0x07; });
  ASSERT_TRUE(run([] {
                MaskReg m;
                uint32_t* from = words(4);
                LoadAlign<uint32_t, kUpdate>(m, from, 32);
                keep(5, (LoadAlign<uint32_t, MaskDist::DIST_US>(m, from), m));
                keep(6,
                     (LoadAlign<uint32_t, MaskDist::DIST_DS>(m, words(4), CreateAddrReg<uint32_t>(1, 8)), m));
                uint32_t* to = words(7);
                StoreAlign<uint32_t, kUpdate, MaskDist::DIST_PACK>(to, m, 16);
                StoreAlign<uint32_t, MaskDist::DIST_PACK>(to, m, AddrReg{});
                UnalignRegForStore stream;
                to = words(8);
                StoreUnAlign(to, first<Words>(3), stream);
                DataCopyUnAlign(to, first<Words>(9), stream);
                StoreUnAlignPost(to, stream, 0);
              }).is_clean());
  EXPECT_TRUE(has_bits(5, [](int bit) { return bit % 16 < 6; }));
  EXPECT_TRUE(has_bits(6, [](int bit) { return bit % 4 < 2; }));
  EXPECT_TRUE(has_bits(7, [](int bit) { return bit % 2 == 0; }));
  EXPECT_TRUE(has<uint64_t>(8, 3, [](int i) { return i == 0 ? 7 : i == 1 ? 511 : filler<uint64_t>(); }));
}

TEST_F(RegMoves, UnalignedStreams) {
  ASSERT_TRUE(run([] {
                UnalignRegForLoad in;
                UnalignRegForStore out;
                Words value;
                uint32_t* from = words(0) + 3;
                uint32_t* to = words(4) + 5;
                LoadUnAlignPre(in, from);
                uint16_t i = 0;
                for (native::Loop loop; loop.trip(i < 3); ++i) {
                  LoadUnAlign(value, in, from, 50);
                  StoreUnAlign(to, value, out, 50);
                }
                StoreUnAlignPost(to, out, 0);

                AddrReg offset = CreateAddrReg<uint32_t>(1, 7);
                DataCopyUnAlignPre(in, words(0), offset);
                DataCopyUnAlign(value, in, words(0), offset, 0);
                DataCopyUnAlign(words(5), value, out, offset);
                DataCopyUnAlignPost(words(5), out, offset);

                Load(value, words(0) + 9);
                Store(words(6) + 1, value);
                Store(words(7) + 2, value, 11);

                Longs pair;
                auto* long_from = at<uint64_t>(3) + 1;
                auto* long_to = at<uint64_t>(8);
                LoadUnAlignPre(in, long_from);
                LoadUnAlign(pair, in, long_from, 64);
                StoreUnAlign(long_to, pair, out, 41);
                StoreUnAlignPost(long_to, out, 0);
              }).is_clean());
  EXPECT_TRUE(counts(4, 3, 150, 5));
  EXPECT_TRUE(counts(5, 7, 64, 7));
  EXPECT_TRUE(counts(6, 9, 64, 1));
  EXPECT_TRUE(counts(7, 9, 11, 2));
  EXPECT_TRUE(has<uint64_t>(8, 64, [](int i) { return i < 41 ? (i + 1) * kLong : filler<uint64_t>(); }));
}

TEST_F(RegMoves, FourStreamsOfEachKindFitAndFiveDoNot) {
  const auto copy = [&](size_t streams) {
    return run([&] {
      std::array<UnalignReg, 5> in;
      std::array<UnalignReg, 5> out;
      std::array<uint32_t*, 5> to{words(4), words(5), words(6), words(7), words(8)};
      Words value;
      for (size_t k = 0; k < streams; ++k) LoadUnAlignPre(in[k], words(0) + 1);
      for (size_t k = 0; k < streams; ++k) {
        LoadUnAlign(value, in[k], words(0) + 1);
        StoreUnAlign(to[k], value, out[k], 3);
      }
      for (size_t k = 0; k < streams; ++k) StoreUnAlignPost(to[k], out[k], 0);
    });
  };
  EXPECT_TRUE(copy(4).is_clean());
  EXPECT_TRUE(counts(7, 1, 3));
  EXPECT_NE(copy(5).status, 0);
}

TEST_F(RegMoves, SqueezedStoresFollowAr) {
  int64_t stored = 0;
  ASSERT_TRUE(run(
                  [] {
                    const auto value = loaded<Words>(0);
                    const MaskReg thirds = CreateMask<uint32_t, MaskPattern::M3>();
                    Words kept;
                    Words other;
                    UnalignReg out;
                    for (int turn = 0; turn < 2; ++turn) {
                      Squeeze<uint32_t, AscendC::Reg::GatherMaskMode::STORE_REG>(kept, value, thirds);
                      GatherMask(other, value, first<Words>(2));
                      StoreUnAlign(words(4), kept, out);
                    }
                    StoreUnAlignPost(words(4), out);
                    keep(5, other);
                    keep(6, (Unsqueeze(other, thirds), other));
                    keep(7, (PrefixSum(other, thirds), other));
                  },
                  [] { AscendC::ClearSpr<SpecialPurposeReg::AR>(); },
                  [&] { stored = GetSpr<SpecialPurposeReg::AR>(); })
                  .is_clean());
  EXPECT_TRUE(has<uint32_t>(4, 64, [](int i) { return i < 44 ? i % 22 * 3 : kUntouched; }));
  EXPECT_TRUE(has<uint32_t>(5, 64, [](int i) { return i == 1 ? 1 : 0; }));
  for (const size_t slot : {6, 7}) EXPECT_TRUE(has<uint32_t>(slot, 64, [](int i) { return (i + 2) / 3; }));
  EXPECT_EQ(stored, 44 * 4);
}

TEST_F(RegMoves, GathersAndScatters) {
  fill<uint32_t>(4, [](int i) { return 63 - i; });
  fill<uint32_t>(5, [](int i) { return 32 * (7 - i); });
  fill<uint16_t>(6, [](int i) { return 2 * i; });
  ASSERT_TRUE(run([] {
                const auto backwards = loaded<Words>(4);
                const MaskReg m = first<Words>(60);
                Words value;
                Shorts shorts;
                Longs pair;
                One<uint64_t> longs;
                keep(7, (DataCopyGather(value, words(0), backwards, m), value));
                keep(8, (Gather(value, loaded<Words>(0), backwards), value));
                keep(9, (DataCopyGatherB(value, words(0), loaded<Words>(5), m), value));
                keep(10, (Gather(shorts, at<uint8_t>(2), loaded<Shorts>(6), first<Shorts>()), shorts));
                keep(11, (Gather(pair, at<uint64_t>(3), backwards, m), pair));
                keep(12, (Gather(longs, at<uint64_t>(3), backwards, first<One<uint64_t>>(30)), longs));
                DataCopyScatter(words(13), loaded<Words>(0), backwards, m);
                Scatter(at<uint64_t>(14), longs, backwards, first<One<uint64_t>>(30));
              }).is_clean());
  EXPECT_TRUE(has<uint32_t>(7, 64, [](int i) { return i < 60 ? 63 - i : 0; }));
  EXPECT_TRUE(has<uint32_t>(8, 64, [](int i) { return 63 - i; }));
  EXPECT_TRUE(has<uint32_t>(9, 64, [](int i) { return 56 - i / 8 * 8 + i % 8; }));
  EXPECT_TRUE(has<uint16_t>(10, 128, [](int i) { return 2 * i; }));
  EXPECT_TRUE(has<uint64_t>(11, 64, [](int i) { return i < 60 ? (63 - i) * kLong : 0; }));
  EXPECT_TRUE(has<uint64_t>(12, 32, [](int i) { return i < 30 ? (63 - i) * kLong : 0; }));
  EXPECT_TRUE(has<uint32_t>(13, 64, [](int i) { return i < 4 ? kUntouched : 63 - i; }));
  EXPECT_TRUE(has<uint64_t>(14, 64, [](int i) { return i < 34 ? filler<uint64_t>() : i * kLong; }));
}

TEST_F(RegMoves, CountingPackingAndInterleaving) {
  using enum HighLowPart;
  ASSERT_TRUE(run([] {
                One<int32_t> ints;
                One<int16_t> small;
                One<int64_t> longs;
                Shorts shorts;
                Words a;
                Words b;
                keep(4, (Arange(ints, -40), ints));
                keep(5, (Arange<int64_t, IndexOrder::DECREASE_ORDER>(longs, int64_t{UINT32_MAX} - 5), longs));
                keep(6, (Pack<uint16_t, int32_t, HIGHEST>(shorts, ints), shorts));
                keep(7, (UnPack<int64_t, int32_t, HIGHEST>(longs, ints), longs));
                keep(8, (Pack(a, longs), a));
                keep(9, (Arange(small, -5), UnPack(ints, small), ints));
                Interleave(a, b, loaded<Words>(0), loaded<Words>(23));
                keep(10, b);
                keep(11, (DeInterleave(a, b, a, b), a));
                auto x = loaded<Longs>(3);
                Longs y = x;
                keep(12, (Interleave(x, y, x, y), y));
                One<fp8_e4m3fn_t> tiny;
                keep(13, (Duplicate(tiny, fp8_e4m3fn_t(1.5F)), tiny));
              }).is_clean());
  EXPECT_TRUE(has<int32_t>(4, 64, [](int i) { return i - 40; }));
  EXPECT_TRUE(has<int64_t>(5, 32, [](int i) { return int64_t{UINT32_MAX} + 26 - i; }));
  EXPECT_TRUE(has<int16_t>(6, 128, [](int i) { return i < 64 ? 0 : i - 104; }));
  EXPECT_TRUE(has<int64_t>(7, 32, [](int i) { return i - 8; }));
  EXPECT_TRUE(has<int32_t>(8, 64, [](int i) { return i < 32 ? i - 8 : 0; }));
  EXPECT_TRUE(has<int32_t>(9, 64, [](int i) { return i - 5; }));
  EXPECT_TRUE(has<uint32_t>(10, 64, [](int i) { return i % 2 == 0 ? 32 + i / 2 : kUntouched; }));
  EXPECT_TRUE(counts(11, 0, 64));
  EXPECT_TRUE(has<uint64_t>(12, 64, [](int i) { return (32 + i / 2) * kLong; }));
  EXPECT_TRUE(has<uint8_t>(13, 256, [](int) { return 0x3c; }));
}

TEST_F(RegMoves, AMissingBarrierIsReportedAtTheCalls) {
  int line = 0;
  const auto reload = [&](bool barrier) {
    return run([&] {
      auto value = loaded<Words>(0);
      keep(4, value);
      if (barrier) LocalMemBar<MemType::VEC_STORE, MemType::VEC_LOAD>();
      Words again;
      LoadAlign(again, words(4)), line = __LINE__;
      keep(5, again);
    });
  };
  EXPECT_TRUE(reload(true).is_clean());
  const NativeOutcome outcome = reload(false);
  EXPECT_NE(outcome.status, 0);
  EXPECT_TRUE(outcome.says(at_line(line)));
}

TEST_F(RegMoves, ACallIsOneInstruction) {
  const NativeOutcome outcome = run([] {
    One<float> x;
    One<half> y;
    uint32_t left = 200;
    uint16_t i = 0;
    for (native::Loop loop; loop.trip(i < 4); ++i) {
      const MaskReg m = UpdateMask<float>(left);
      const AddrReg offset = CreateAddrReg<float>(i, 64);
      LoadAlign(x, at<float>(0), offset);
      ReduceMax(x, x, m);
      Cast<half, float, layoutZSatSMrgZRndR>(y, x, m);
      StoreAlign<half, StoreDist::DIST_PACK_B32>(at<half>(4), y, offset, m);
    }
  });
  EXPECT_TRUE(outcome.is_clean());
  EXPECT_EQ(outcome.vector_instructions, 4U * 5);
}

}  // namespace
}  // namespace aivsim::testing
