// Files, `.npy` and generated tensors. The `--arg` forms are tested through the command, in tests/tools.
#include <algorithm>
#include <numeric>

#include <gmock/gmock.h>

#include "sim/io/npy.h"
#include "sim/io/text_stream.h"
#include "tests/support/kernel.h"
#include "tests/support/scratch.h"

namespace aivsim::testing {
namespace {

namespace fs = std::filesystem;
using ::testing::HasSubstr;
using Names = std::set<std::string>;
using Shape = std::vector<uint64_t>;

TEST(Files, ABatchChangesNothingUntilItIsCommitted) {
  const Scratch scratch;
  replace_file("a", "old");
  FileBatch batch;
  batch.add("a", "new ", Bytes{'a'});
  batch.add("b", "new b");
  EXPECT_EQ(contents("a"), "old");
  EXPECT_FALSE(fs::exists("b"));
  batch.commit();
  EXPECT_EQ(contents("a"), "new a");
  EXPECT_EQ(contents("b"), "new b");
  EXPECT_EQ(scratch.names(), (Names{"a", "b"}));
}

TEST(Files, AFailedBatchLeavesTheOldFilesAndNoOthers) {
  const Scratch scratch;
  replace_file("a", "old");
  const std::string error = input_error_of([] {
    FileBatch batch;
    batch.add("a", "new");
    batch.add("missing/b", "new");
    batch.commit();
  });
  EXPECT_EQ(error, "missing/b: cannot write: No such file or directory");
  EXPECT_EQ(contents("a"), "old");
  EXPECT_EQ(scratch.names(), Names{"a"});
}

TEST(Files, ReplacingKeepsLinksAndPermissions) {
  const Scratch scratch;
  constexpr fs::perms kPrivate = fs::perms::owner_read | fs::perms::owner_write;
  replace_file("a", "old");
  fs::permissions("a", kPrivate);
  fs::create_symlink("a", "link");
  replace_file("link", "new");
  EXPECT_TRUE(fs::is_symlink("link"));
  EXPECT_EQ(contents("a"), "new");
  EXPECT_EQ(fs::status("a").permissions(), kPrivate);
  EXPECT_TRUE(same_file("link", "./a"));
  EXPECT_FALSE(same_file("a", "b"));
}

TEST(Files, ReadingNamesTheFileAndTheCause) {
  const Scratch scratch;
  replace_file("five", "12345");
  EXPECT_EQ(read_text("five", 5), "12345");
  EXPECT_EQ(input_error_of([] { read_text("five", 4); }),
            "five: the file is larger than the limit of 4 bytes");
  EXPECT_EQ(input_error_of([] { read_text("none", 4); }), "none: cannot read: No such file or directory");
  EXPECT_EQ(input_error_of([] { read_text(".", UINT32_MAX); }), ".: cannot read: Is a directory");
}

TEST(Files, CompressedLinesComeBackAndDamageIsNamed) {
  const Scratch scratch;
  // Several buffers, even when compressed.
  constexpr uint64_t kLines = 100'000;
  const auto line = [](uint64_t number) { return std::to_string(number * 0x9e3779b97f4a7c15); };
  TextWriter writer("a.zst");
  for (uint64_t i = 0; i < kLines; ++i) writer.write(line(i) + "\n");
  writer.commit();
  LineReader reader("a.zst");
  for (uint64_t i = 0; i < kLines; ++i) ASSERT_EQ(reader.next(), line(i));
  EXPECT_EQ(reader.next(), std::nullopt);

  replace_file("bad", contents("a.zst").substr(0, 4) + std::string(100, '\xff'));
  EXPECT_THAT(input_error_of([] { LineReader("bad").next(); }),
              HasSubstr("bad:1: the compressed data is corrupt"));
}

Bytes npy_file(const std::string& descr, const std::string& shape, const Bytes& data, bool fortran = false,
               uint8_t version = 1) {
  const std::string header = fmt::format("{{'descr': {}, 'fortran_order': {}, 'shape': {}, }}\n", descr,
                                         fortran ? "True" : "False", shape);
  Bytes file{0x93, 'N', 'U', 'M', 'P', 'Y', version, 0, static_cast<uint8_t>(header.size())};
  file.resize(version == 1 ? 10 : 12);
  file.insert(file.end(), header.begin(), header.end());
  file.insert(file.end(), data.begin(), data.end());
  return file;
}

TEST(Npy, EveryVersionByteOrderAndMemoryOrderReadsTheSame) {
  const Bytes rows{1, 0, 2, 0, 3, 0, 4, 0, 5, 0, 6, 0};
  const std::vector<Bytes> files{
      npy_file("'<i2'", "(2, 3)", rows),
      npy_file("'<i2'", "(2, 3)", rows, false, 2),
      npy_file("'<i2'", "(2, 3)", rows, false, 3),
      npy_file("\"<i2\"", "(2L,3L)", rows),
      npy_file("'>i2'", "(2, 3)", {0, 1, 0, 2, 0, 3, 0, 4, 0, 5, 0, 6}),
      npy_file("'<i2'", "(2, 3)", {1, 0, 4, 0, 2, 0, 5, 0, 3, 0, 6, 0}, true),
  };
  for (const Bytes& file : files) {
    const Tensor tensor = decode_npy(file, {});
    EXPECT_EQ(tensor.type, DType::kI16);
    EXPECT_EQ(tensor.shape, (Shape{2, 3}));
    EXPECT_EQ(tensor.bytes, rows);
  }
  EXPECT_EQ(decode_npy(npy_file("'|u1'", "()", {7}), {}).shape, Shape{});
  EXPECT_EQ(decode_npy(npy_file("'<f4'", "(0, 3)", {}, true), {}).bytes, Bytes{});
}

TEST(Npy, MalformedFilesAreRefused) {
  const std::vector<std::pair<Bytes, std::string>> cases{
      {Bytes(64, '1'), "not a .npy file"},
      {npy_file("'<f4'", "(1,)", Bytes(4), false, 4), "version 4"},
      {npy_file("'<c8'", "(1,)", Bytes(8)), "type '<c8' is not supported"},
      {npy_file("[('a', '<f4')]", "(1,)", Bytes(4)), "is not supported"},
      {npy_file("'<f4'", "(-1,)", Bytes(4)), "'-1' in the .npy shape"},
      {npy_file("'<f4'", "(2,)", Bytes(9)), "describes 8 bytes of data, but the file has 9"},
      {npy_file("'<f4'", "(4294967296, 4294967296)", {}), "larger than the limit"},
  };
  for (const auto& c : cases)
    EXPECT_THAT(input_error_of([&] { decode_npy(c.first, {}); }), HasSubstr(c.second));
  for (Bytes file = npy_file("'<f4'", "(2,)", Bytes(8)); !file.empty();) {
    file.pop_back();
    EXPECT_NE(input_error_of([&] { decode_npy(file, {}); }), "") << file.size() << " bytes";
  }
}

TEST(Npy, HeadersFollowTheFormat) {
  std::string expected = std::string("\x93NUMPY\x01\x00\x76\x00", 10) +
                         "{'descr': '<f4', 'fortran_order': False, 'shape': (2, 3, ), }";
  expected.resize(127, ' ');
  EXPECT_EQ(npy_header(zero_tensor("f32[2,3]", {})), expected + "\n");
  EXPECT_THAT(npy_header(zero_tensor("bf16[4]", {})), HasSubstr("'<u2'"));
  EXPECT_THAT(npy_header(zero_tensor("i4[2,3]", {})),
              HasSubstr("'|u1', 'fortran_order': False, 'shape': (3, )"));
}

TEST(Tensors, RandomValuesFillTheirRangeAndDependOnlyOnTheSeed) {
  const auto made = [](const char* description, uint64_t seed) {
    Tensor tensor = zero_tensor(description, {});
    randomize(tensor, seed);
    return tensor.bytes;
  };
  EXPECT_EQ(made("f16[100]", 1), made("f16[10,10]", 1));
  EXPECT_NE(made("f16[100]", 1), made("f16[100]", 2));
  const std::vector<float> floats = values_from<float>(made("f32[10000]", 0));
  EXPECT_NEAR(*std::min_element(floats.begin(), floats.end()), -0.995, 0.005);
  EXPECT_NEAR(*std::max_element(floats.begin(), floats.end()), 0.995, 0.005);
  EXPECT_NEAR(std::accumulate(floats.begin(), floats.end(), 0.0) / 10000, 0, 0.03);
  const std::vector<int32_t> integers = values_from<int32_t>(made("i32[10000]", 0));
  EXPECT_EQ(*std::min_element(integers.begin(), integers.end()), 0);
  EXPECT_EQ(*std::max_element(integers.begin(), integers.end()), 99);
}

}  // namespace
}  // namespace aivsim::testing
