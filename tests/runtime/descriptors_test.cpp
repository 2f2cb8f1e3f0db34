// The descriptors of acl_meta.h, and what operators read from them. Statuses are written as CANN's numbers.
#include <set>

#include "tests/runtime/device.h"

namespace aivsim::testing {
namespace {

using Descriptors = Device;
constexpr int kNull = 161001;
constexpr int kInvalid = 161002;

aclTensor* make(const Dims& shape, const Dims& strides, int64_t offset, const Dims& storage,
                int type = ACL_FLOAT, int format = ACL_FORMAT_ND) {
  return aclCreateTensor(shape.data(), shape.size(), static_cast<aclDataType>(type),
                         strides.empty() ? nullptr : strides.data(), offset, static_cast<aclFormat>(format),
                         storage.data(), storage.size(), nullptr);
}

int view_status(const aclTensor* tensor) {
  return plan_with([&](Plan&) { view_of(tensor, "self"); }).status;
}

TEST_F(Descriptors, ATensorCopiesItsDimsAndBorrowsItsData) {
  Dims shape{2, 3};
  Dims strides{1, 2};
  Dims storage{11};
  float data = 0;
  aclTensor* tensor =
      aclCreateTensor(shape.data(), 2, ACL_BF16, strides.data(), 5, ACL_FORMAT_NCL, storage.data(), 1, &data);
  shape[0] = strides[0] = storage[0] = -7;
  EXPECT_EQ(dims_from(aclGetViewShape, tensor), (Dims{2, 3}));
  EXPECT_EQ(dims_from(aclGetViewStrides, tensor), (Dims{1, 2}));
  EXPECT_EQ(dims_from(aclGetStorageShape, tensor), (Dims{11}));
  int64_t offset = 0;
  EXPECT_EQ(aclGetViewOffset(tensor, &offset), OK);
  EXPECT_EQ(offset, 5);
  void* address = nullptr;
  EXPECT_EQ(aclGetRawTensorAddr(tensor, &address), OK);
  EXPECT_EQ(address, &data);
  EXPECT_EQ(aclSetRawTensorAddr(tensor, &offset), OK);
  EXPECT_EQ(aclGetRawTensorAddr(tensor, &address), OK);
  EXPECT_EQ(address, &offset);
}

TEST_F(Descriptors, CreationChecksOnlyForNullDims) {
  EXPECT_EQ(dims_from(aclGetViewStrides, make({2, 3, 4}, {}, 0, {})), (Dims{12, 4, 1}));
  for (const auto getter : {aclGetViewShape, aclGetViewStrides, aclGetStorageShape})
    EXPECT_EQ(dims_from(getter, make({}, {}, 0, {})), Dims{});
  EXPECT_NE(make({-1, INT64_MAX, INT64_MAX}, {}, -3, {-2}, 999, 999), nullptr);
  const int64_t one = 1;
  EXPECT_EQ(aclCreateTensor(nullptr, 1, ACL_FLOAT, nullptr, 0, ACL_FORMAT_ND, &one, 1, nullptr), nullptr);
  EXPECT_EQ(aclCreateTensor(&one, 1, ACL_FLOAT, nullptr, 0, ACL_FORMAT_ND, nullptr, 1, nullptr), nullptr);
  EXPECT_EQ(aclCreateTensor(&one, UINT64_MAX, ACL_FLOAT, nullptr, 0, ACL_FORMAT_ND, &one, 1, nullptr),
            nullptr);
}

TEST_F(Descriptors, OnlyNamedFormatsAndTypesAreReported) {
  const std::set<int> formats{0, 1, 2, 3, 4, 12, 16, 27, 29, 30, 32, 33, 35, 47, 50, 51, 52, 53, 54};
  const std::set<int> types{0,  1,  2,  3,  4,  6,  7,  8,  9,  10, 11, 12, 13, 16,
                            17, 27, 29, 30, 33, 34, 35, 36, 37, 38, 39, 40, 41};
  for (int value = -2; value < 300; ++value) {
    const aclTensor* tensor = make({1}, {}, 0, {1}, value, value);
    aclFormat format = ACL_FORMAT_ND;
    aclDataType type = ACL_FLOAT;
    EXPECT_EQ(aclGetFormat(tensor, &format), OK);
    EXPECT_EQ(aclGetDataType(tensor, &type), OK);
    EXPECT_EQ(format, formats.contains(value) ? value : -1);
    EXPECT_EQ(type, types.contains(value) ? value : -1);
    std::array<double, 2> bytes{};
    const bool may_be_scalar = types.contains(value) && !std::set{13, 29, 30, 33}.contains(value);
    EXPECT_EQ(aclCreateScalar(bytes.data(), static_cast<aclDataType>(value)) != nullptr, may_be_scalar)
        << value;
  }
  EXPECT_EQ(aclCreateScalar(nullptr, ACL_FLOAT), nullptr);
}

template <class Handle, class T>
void expect_null_checks(aclnnStatus (*getter)(const Handle*, T*), const Handle* handle) {
  T result{};
  EXPECT_EQ(getter(nullptr, &result), kNull);
  EXPECT_EQ(getter(handle, nullptr), kNull);
}

TEST_F(Descriptors, GettersRefuseEveryNullArgument) {
  aclTensor* tensor = make({1}, {}, 0, {1});
  int64_t* dims = nullptr;
  uint64_t count = 0;
  for (const auto getter : {aclGetViewShape, aclGetViewStrides, aclGetStorageShape}) {
    EXPECT_EQ(getter(nullptr, &dims, &count), kNull);
    EXPECT_EQ(getter(tensor, nullptr, &count), kNull);
    EXPECT_EQ(getter(tensor, &dims, nullptr), kNull);
  }
  expect_null_checks(aclGetViewOffset, tensor);
  expect_null_checks(aclGetFormat, tensor);
  expect_null_checks(aclGetDataType, tensor);
  expect_null_checks(aclGetRawTensorAddr, tensor);
  EXPECT_EQ(aclSetRawTensorAddr(nullptr, &count), kNull);
  EXPECT_EQ(aclInitTensor(nullptr, nullptr, 0, ACL_FLOAT, nullptr, 0, ACL_FORMAT_ND, nullptr, 0, nullptr),
            kNull);
  EXPECT_EQ(aclDumpOpTensors("Add", "add", &tensor, 1, 0, stream), OK);
  EXPECT_EQ(aclDumpOpTensors(nullptr, "add", &tensor, 1, 0, stream), kNull);
  EXPECT_EQ(aclDumpOpTensors("Add", nullptr, &tensor, 1, 0, stream), kNull);
  EXPECT_EQ(aclDumpOpTensors("Add", "add", nullptr, 1, 0, stream), kNull);
  EXPECT_EQ(aclDumpOpTensors("Add", "add", &tensor, 1, 0, nullptr), kNull);
}

template <class Handle, class T>
void expect_sequence(Handle* (*create)(const T*, uint64_t), aclnnStatus (*size_of)(const Handle*, uint64_t*),
                     aclnnStatus (*destroy)(const Handle*)) {
  const std::array<T, 3> values{};
  for (const auto& [data, given, expected] : {std::tuple<const T*, uint64_t, uint64_t>{values.data(), 3, 3},
                                              {values.data(), 0, 0},
                                              {nullptr, 3, 0}}) {
    const Handle* handle = create(data, given);
    uint64_t size = 99;
    EXPECT_EQ(size_of(handle, &size), OK);
    EXPECT_EQ(size, expected);
    expect_null_checks(size_of, handle);
    EXPECT_EQ(destroy(handle), OK);
    EXPECT_TRUE(refused(destroy(handle), kInvalid, "was already destroyed"));
    EXPECT_EQ(size_of(handle, &size), kInvalid);
  }
  EXPECT_EQ(destroy(nullptr), OK);
}

TEST_F(Descriptors, ArraysAndListsMayBeEmptyOrHoldNulls) {
  expect_sequence(aclCreateIntArray, aclGetIntArraySize, aclDestroyIntArray);
  expect_sequence(aclCreateFloatArray, aclGetFloatArraySize, aclDestroyFloatArray);
  expect_sequence(aclCreateBoolArray, aclGetBoolArraySize, aclDestroyBoolArray);
  expect_sequence(aclCreateTensorList, aclGetTensorListSize, aclDestroyTensorList);
  expect_sequence(aclCreateScalarList, aclGetScalarListSize, aclDestroyScalarList);
  EXPECT_EQ(aclDestroyTensor(nullptr), OK);
  EXPECT_EQ(aclDestroyScalar(nullptr), OK);
}

TEST_F(Descriptors, InitTensorKeepsWhatIsLeftOut) {
  float data = 0;
  aclTensor* tensor = make({2, 3}, {1, 2}, 4, {10});
  const Dims shape{5};
  EXPECT_EQ(aclInitTensor(tensor, nullptr, 0, ACL_INT8, nullptr, 1, ACL_FORMAT_NC, shape.data(), 0, &data),
            OK);
  EXPECT_EQ(shape_of(tensor), (Dims{2, 3}));
  EXPECT_EQ(dims_from(aclGetStorageShape, tensor), Dims{10});
  const View view = view_of(tensor, "self");
  EXPECT_EQ(std::tuple(view.type, view.strides, view.offset), std::tuple(DType::kI8, Dims{3, 1}, 1));
  aclFormat format = ACL_FORMAT_ND;
  EXPECT_EQ(aclGetFormat(tensor, &format), OK);
  EXPECT_EQ(format, ACL_FORMAT_NC);

  EXPECT_EQ(aclInitTensor(tensor, shape.data(), 1, ACL_INT8, shape.data(), 0, ACL_FORMAT_ND, shape.data(), 1,
                          nullptr),
            OK);
  for (const auto getter : {aclGetViewShape, aclGetViewStrides, aclGetStorageShape})
    EXPECT_EQ(dims_from(getter, tensor), shape);
  void* address = nullptr;
  EXPECT_EQ(aclGetRawTensorAddr(tensor, &address), OK);
  EXPECT_EQ(address, &data);
}

template <class T>
aclScalar* scalar(T value, aclDataType type) {
  return aclCreateScalar(&value, type);
}

TEST_F(Descriptors, ScalarsAndArraysCopyTheirValuesExactly) {
  std::vector<aclScalar*> scalars{scalar(int8_t{-3}, ACL_INT8),
                                  scalar(uint8_t{200}, ACL_UINT8),
                                  scalar(INT64_MIN + 1, ACL_INT64),
                                  scalar(UINT64_MAX, ACL_UINT64),
                                  scalar(true, ACL_BOOL),
                                  scalar(uint16_t{0xc100}, ACL_FLOAT16),
                                  scalar(uint16_t{0x3fc0}, ACL_BF16),
                                  scalar(0.1F, ACL_FLOAT),
                                  scalar(0.1, ACL_DOUBLE)};
  const aclScalarList* list = aclCreateScalarList(scalars.data(), scalars.size());
  EXPECT_EQ(number_of(scalars[5], "alpha").type, DType::kF16);
  scalars.assign(scalars.size(), nullptr);
  const auto values = [](const auto* handle) {
    std::vector<long double> all;
    for (const Number& number : numbers_of(handle, "values")) all.push_back(number.value);
    return all;
  };
  using Values = std::vector<long double>;
  EXPECT_EQ(values(list),
            (Values{-3, 200, -9223372036854775807.0L, 18446744073709551615.0L, 1, -2.5, 1.5, 0.1F, 0.1}));
  EXPECT_EQ(values(aclCreateIntArray(Dims{INT64_MAX, -1}.data(), 2)), (Values{9223372036854775807.0L, -1}));
  EXPECT_EQ(values(aclCreateFloatArray(Floats{0.5F, 3}.data(), 2)), (Values{0.5, 3}));
  EXPECT_EQ(values(aclCreateBoolArray(std::array{false, true, true}.data(), 3)), (Values{0, 1, 1}));
}

TEST_F(Descriptors, AScalarDestroyedAfterItsListIsNamedHoweverManyWereMadeSince) {
  const std::array scalars{scalar(1, ACL_INT32), scalar(2, ACL_INT32)};
  EXPECT_EQ(aclDestroyScalarList(aclCreateScalarList(scalars.data(), 2)), OK);
  EXPECT_EQ(printed, "");
  const aclScalar* newer = scalar(3, ACL_INT32);
  EXPECT_TRUE(refused(aclDestroyScalar(scalars[0]), kInvalid,
                      "the scalar was already destroyed with a list that held it"));
  EXPECT_TRUE(has(printed, "aivsim: error: aclDestroyScalar returns 161002"));
  for (int i = 0; i < 3000; ++i) aclDestroyScalar(scalar(i, ACL_INT32));
  EXPECT_TRUE(refused(aclDestroyScalar(scalars[1]), kInvalid, "the scalar was already destroyed"));
  EXPECT_EQ(number_of(newer, "alpha").value, 3);
}

TEST_F(Descriptors, AListDestroysTheRestOfItsElementsDespiteOneThatIsGone) {
  aclTensor* twice = make({1}, {}, 0, {1});
  const std::array tensors{twice, twice, make({1}, {}, 0, {1})};
  const aclTensorList* list = aclCreateTensorList(tensors.data(), 3);
  const aclTensorList* sharing = aclCreateTensorList(tensors.data(), 1);
  EXPECT_EQ(views_of(list, "x").size(), 3);
  EXPECT_TRUE(refused(aclDestroyTensorList(list), kInvalid, "element 1 was already destroyed with a list"));
  EXPECT_EQ(aclDestroyTensor(tensors[2]), kInvalid);
  EXPECT_TRUE(refused(plan_with([&](Plan&) { views_of(sharing, "x"); }).status, kInvalid,
                      "x[0] was already destroyed"));
}

TEST_F(Descriptors, AHandleOfAnotherKindOrFromNowhereIsNamed) {
  int local = 0;
  EXPECT_TRUE(
      refused(aclDestroyTensor(reinterpret_cast<aclTensor*>(&local)), kInvalid, "is not an aclTensor"));
  EXPECT_TRUE(refused(aclDestroyTensor(reinterpret_cast<aclTensor*>(scalar(1, ACL_INT32))), kInvalid,
                      "is an aclScalar, not an aclTensor"));
  const aclTensor* old = make({1}, {}, 0, {1});
  restart();
  make({1}, {}, 0, {1});
  EXPECT_TRUE(refused(aclDestroyTensor(old), kInvalid, "already destroyed"));
}

TEST_F(Descriptors, OperatorsRefuseMalformedViews) {
  const std::vector<std::tuple<aclTensor*, int, std::string>> cases{
      {nullptr, kNull, "self is null"},
      {make({2, -1}, {}, 0, {2}), kInvalid, "has a negative size"},
      {make({2}, {-1}, 1, {2}), kInvalid, "has a negative stride"},
      {make({2}, {}, -1, {2}), kInvalid, "has a negative offset"},
      {make({INT64_MAX, INT64_MAX}, {0, 0}, 0, {1}), kInvalid, "is too large"},
      {make({3}, {INT64_MAX}, INT64_MAX, {INT64_MAX, 8}), kInvalid, "is too large"},
      {make({2}, {}, 1, {4}, ACL_INT4), kInvalid, "starts in the middle of a byte"},
      {make({2}, {}, 0, {2}, ACL_COMPLEX64), kInvalid, "complex64, which is not supported"},
      {make({2}, {}, 0, {2}, 28), kInvalid, "28, which is no aclDataType"},
      {make({2, 3}, {4, 1}, 1, {7}), 561103,
       "self (shape [2,3], strides [4,1], offset 1) needs 8 elements, but its storage shape [7] has 7"},
  };
  for (const auto& [tensor, status, cause] : cases) EXPECT_TRUE(refused(view_status(tensor), status, cause));
}

TEST_F(Descriptors, AContiguousViewMayLeaveItsStorageAsOnCann) {
  for (const aclTensor* fine : {make({2, 3}, {4, 1}, 1, {8}), make({0, 3}, {}, 9, {0}),
                                make({5, 3}, {0, 1}, 0, {3}), make({4}, {}, 0, {})})
    EXPECT_EQ(view_status(fine), OK);
  EXPECT_EQ(printed, "");
  EXPECT_EQ(view_status(make({4}, {}, 0, {3})), OK);
  EXPECT_TRUE(has(printed, "warning: a view leaves its storage: self (shape [4]"));
}

TEST_F(Descriptors, SmallHelpers) {
  EXPECT_EQ(aclFloatToFloat16(-2.5F), 0xc100);
  EXPECT_EQ(aclFloatToFloat16(2049), 0x6800);  // A tie, which goes to even.
  EXPECT_EQ(aclFloatToFloat16(1e6F), 0x7c00);
  EXPECT_EQ(aclFloat16ToFloat(0x7bff), 65504);
  EXPECT_EQ(aclFloat16ToFloat(1), 0x1p-24F);
  EXPECT_EQ(aclDataTypeSize(ACL_BF16), 2);
  EXPECT_EQ(aclDataTypeSize(ACL_COMPLEX128), 16);
  EXPECT_EQ(aclDataTypeSize(ACL_DT_UNDEFINED), 0);
  EXPECT_TRUE(has(aclrtGetSocName(), "Ascend950"));
}

}  // namespace
}  // namespace aivsim::testing
