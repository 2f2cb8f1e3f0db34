#include "tests/runtime/device.h"

#include <numeric>

#include "isa/text/reader.h"
#include "tests/support/kernel.h"

namespace aivsim::testing {

Floats ramp(size_t count, float first) {
  Floats values(count);
  std::iota(values.begin(), values.end(), first);
  return values;
}

Floats plus(Floats a, const Floats& b, float times) {
  for (size_t i = 0; i < a.size(); ++i) a[i] += times * b[i];
  return a;
}

void* shifted(void* pointer, size_t bytes) { return static_cast<char*>(pointer) + bytes; }

::testing::AssertionResult has(const std::string& text, const std::string& part) {
  if (text.find(part) != std::string::npos) return ::testing::AssertionSuccess();
  return ::testing::AssertionFailure() << "'" << part << "' is not in '" << text << "'";
}

::testing::AssertionResult refused(int status, int expected, const std::string& cause) {
  const char* recent = aclGetRecentErrMsg();
  const std::string message = recent == nullptr ? "" : recent;
  if (status != expected)
    return ::testing::AssertionFailure() << "the status is " << status << ": " << message;
  return has(message, cause);
}

Program program_of(const std::string& body, const std::string& more_parameters) {
  return read_program("func.func @small(%data: !pto.ptr<i8, gm>" + more_parameters + R"() {
      %zero = arith.constant 0 : i64
      %one = arith.constant 1 : i64
      %eight = arith.constant 8 : i64
      %ub = pto.castptr %zero : i64 -> !pto.ptr<i8, ub>
      )" + body + "\nreturn\n}",
                      "small.pto");
}

Program add_program(int64_t count) {
  std::string text = source_file("kernels/add.pto");
  const std::string parameter = ", %n: index";
  text.erase(text.find(parameter), parameter.size());
  text.insert(text.find("%c0 ="), fmt::format("%n = arith.constant {} : index\n", count));
  return read_program(text, "add.pto");
}

Planned plan_with(const std::function<void(Plan&)>& fill) {
  Planned planned;
  planned.status = plan_operator("testAdd", &planned.workspace_size, &planned.executor, fill);
  return planned;
}

Planned plan_add(const aclTensor* x, const aclTensor* y, const aclTensor* out, const AddShape& how) {
  return plan_with([&](Plan& plan) {
    Plan::Argument from{"x", view_of(x, "x")};
    const Plan::Argument addend{"y", view_of(y, "y")};
    const Plan::Argument result{"out", view_of(out, "out")};
    const int64_t count = result.view.shape.at(0);
    plan.describe(fmt::format("f32[{}]", count));
    for (int left = count == 0 ? 0 : how.times; left > 0; --left) {
      const Plan::Argument to =
          left == 1 ? result : Plan::Argument{"partial", plan.temporary(DType::kF32, {count})};
      plan.launch(add_program(count + how.overrun), how.blocks, {from, addend, to});
      from = to;
    }
  });
}

void* upload(const Floats& values) {
  void* device = nullptr;
  const size_t bytes = values.size() * sizeof(float);
  EXPECT_EQ(aclrtMalloc(&device, bytes, ACL_MEM_MALLOC_HUGE_FIRST), 0);
  EXPECT_EQ(aclrtMemcpy(device, bytes, values.data(), bytes, ACL_MEMCPY_HOST_TO_DEVICE), 0);
  return device;
}

Floats download(const void* device, size_t count) {
  Floats values(count, -1);
  const size_t bytes = count * sizeof(float);
  EXPECT_EQ(aclrtMemcpy(values.data(), bytes, device, bytes, ACL_MEMCPY_DEVICE_TO_HOST), 0);
  return values;
}

aclTensor* tensor_at(void* device, int64_t count) {
  return aclCreateTensor(&count, 1, ACL_FLOAT, nullptr, 0, ACL_FORMAT_ND, &count, 1, device);
}

Dims dims_from(decltype(&aclGetViewShape) getter, const aclTensor* tensor) {
  int64_t* dims = nullptr;
  uint64_t count = 99;
  EXPECT_EQ(getter(tensor, &dims, &count), OK);
  EXPECT_NE(dims, nullptr);
  Dims copy(dims, dims + count);
  delete[] dims;
  return copy;
}

int queue(const Planned& planned, aclrtStream stream) {
  EXPECT_EQ(planned.status, OK);
  void* workspace =
      planned.workspace_size == 0 ? nullptr : upload(Floats(planned.workspace_size / sizeof(float)));
  return queue_operator("testAdd", workspace, planned.workspace_size, planned.executor, stream);
}

Device::~Device() { restart_runtime({}, config_with()); }

void Device::restart(const std::string& options) {
  const RuntimeOptions parsed = parse_runtime_options(options);
  printed.clear();
  restart_runtime(parsed, config_with(parsed.settings),
                  [this](const std::string& line) { printed += line + "\n"; });
  stream = new_stream();
}

aclrtStream Device::new_stream() {
  aclrtStream made = nullptr;
  EXPECT_EQ(aclrtCreateStream(&made), 0);
  return made;
}

int Device::run(const Planned& planned) {
  const int status = queue(planned, stream);
  return status != OK ? status : aclrtSynchronizeStream(stream);
}

}  // namespace aivsim::testing
