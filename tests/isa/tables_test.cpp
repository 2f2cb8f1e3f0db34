// The data-type table, and what is derived from the instruction table.
#include <set>

#include <gmock/gmock.h>

#include "isa/ops/context.h"
#include "isa/ops/reference.h"
#include "isa/ops/table.h"
#include "tests/support/kernel.h"

namespace aivsim::testing {
namespace {

using ::testing::HasSubstr;

TEST(DataTypes, HaveTheSizesAndAclValuesOfEveryPyptoType) {
  struct Row {
    std::string name;
    unsigned bits;
    unsigned bytes;
    int acl;
  };
  const std::vector<Row> rows{
      {"INT4", 4, 1, 29},    {"INT8", 8, 1, 2},     {"UINT8", 8, 1, 4},       {"BOOL", 8, 1, 12},
      {"INT16", 16, 2, 6},   {"UINT16", 16, 2, 7},  {"INT32", 32, 4, 3},      {"UINT32", 32, 4, 8},
      {"INT64", 64, 8, 9},   {"UINT64", 64, 8, 10}, {"FP16", 16, 2, 1},       {"BF16", 16, 2, 27},
      {"FP32", 32, 4, 0},    {"DOUBLE", 64, 8, 11}, {"HF8", 8, 1, 34},        {"FP8E5M2", 8, 1, 35},
      {"FP8E4M3", 8, 1, 36}, {"FP8E8M0", 8, 1, 37}, {"FP4_E2M1", 4, 1, 40},   {"FP4_E1M2", 4, 1, 41},
      {"FP8", 8, 1, 28},     {"HF4", 4, 1, 28},     {"FP4_E2M1X2", 8, 1, 40}, {"FP4_E1M2X2", 8, 1, 41}};
  ASSERT_EQ(rows.size(), kDTypes.size());
  for (const Row& row : rows) {
    const DType type = dtype_named("DT_" + row.name);
    EXPECT_EQ(info_of(type).pypto, "DT_" + row.name);
    EXPECT_EQ(dtype_named(name_of(type)), type) << row.name;
    EXPECT_EQ(std::tuple(bits_of(type), bytes_of(type), info_of(type).acl),
              std::tie(row.bits, row.bytes, row.acl))
        << row.name;
    for (const uint64_t count : {0, 1, 7, 1000})
      EXPECT_EQ(data_size_of(type, count), (count * row.bits + 7) / 8) << row.name;
  }
}

TEST(DataTypes, RefuseAnUnknownOne) {
  EXPECT_THAT(input_error_of([] { dtype_named("f17"); }), HasSubstr("unknown data type 'f17'"));
  EXPECT_THAT(input_error_of([] { bytes_of(static_cast<DType>(kDTypes.size())); }),
              HasSubstr("unknown data type"));
}

TEST(InstructionTable, NamesAndDescribesEachInstructionOnce) {
  std::set<std::string> names;
  for (const OpInfo& op : all_ops()) {
    EXPECT_TRUE(names.insert(op.name).second) << op.name;
    EXPECT_NE(op.summary, "") << op.name;
  }
}

/// A token names what comes before the barrier and after it, or a pair of families and `ALL`.
TEST(InstructionTable, GivesEachMemBarTheAccessesThatItsNameSays) {
  const std::map<std::string, unsigned> sides{{"VLD", MemBar::kVectorLoad},
                                              {"VST", MemBar::kVectorStore},
                                              {"V", MemBar::kVectorLoad | MemBar::kVectorStore},
                                              {"LD", MemBar::kScalarLoad},
                                              {"ST", MemBar::kScalarStore},
                                              {"S", MemBar::kScalarLoad | MemBar::kScalarStore}};
  Form form;
  form.info = &op_named("pto.mem_bar");
  for (const std::string& token : tokens_of(form.info->attrs[0])) {
    form.attrs[0] = find_token(form.info->attrs[0], token);
    const bool all = token.ends_with("ALL");
    const size_t bar = token.find('_');
    EXPECT_EQ(mem_bar_of(form).before, sides.at(token.substr(0, all ? 1 : bar))) << token;
    EXPECT_EQ(mem_bar_of(form).after, sides.at(all ? token.substr(1, 1) : token.substr(bar + 1))) << token;
  }
}

TEST(InstructionTable, IsWhatTheCommittedReferencePageSays) {
  EXPECT_TRUE(source_file("docs/instructions.md") == instruction_reference())
      << "run: build/aivsim list instructions --markdown > docs/instructions.md";
}

}  // namespace
}  // namespace aivsim::testing
