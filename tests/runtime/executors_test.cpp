// The two phases of an operator, and their misuse.
#include "tests/runtime/device.h"

namespace aivsim::testing {
namespace {

using Executors = Device;
constexpr int64_t kCount = Operands::kCount;
constexpr int kFaulted = 507035;

TEST_F(Executors, LaunchesRunInOrderThroughTheWorkspace) {
  const Operands data;
  const Planned planned = data.plan({.times = 3});
  EXPECT_EQ(planned.workspace_size, 2 * 512);
  EXPECT_EQ(programs_of(planned.executor).size(), 3);
  EXPECT_EQ(run(planned), 0);
  EXPECT_EQ(data.result(), data.sum(3));
  EXPECT_EQ(printed, "");
}

TEST_F(Executors, AnExecutorMayHoldNoLaunch) {
  const aclTensor* empty = tensor_at(nullptr, 0);
  const Planned planned = plan_add(empty, empty, empty);
  EXPECT_EQ(planned.workspace_size, 0);
  EXPECT_NE(planned.executor, nullptr);
  EXPECT_EQ(run(planned), 0);
  EXPECT_EQ(total_cost().launches, 0);
  EXPECT_TRUE(has(cost_table(), "testAdd   f32[0]"));
}

TEST_F(Executors, DescriptorsMayBeDestroyedBeforeTheLaunch) {
  const Operands data;
  const Planned planned = data.plan();
  for (const aclTensor* tensor : {data.x, data.y, data.out}) EXPECT_EQ(aclDestroyTensor(tensor), OK);
  EXPECT_EQ(run(planned), 0);
  EXPECT_EQ(data.result(), data.sum());
}

TEST_F(Executors, ALaunchSpendsTheExecutorEvenIfItFails) {
  const Operands data;
  const Planned good = data.plan();
  EXPECT_EQ(run(good), 0);
  EXPECT_TRUE(refused(run(good), 561000, "the executor was already spent by a launch"));
  EXPECT_EQ(aclDestroyAclOpExecutor(good.executor), 561000);
  EXPECT_EQ(aclSetAclOpExecutorRepeatable(good.executor), 561000);
  const Planned bad = data.plan();
  EXPECT_TRUE(
      refused(queue_operator("testAdd", nullptr, 8, bad.executor, stream), 161001, "the workspace is null"));
  EXPECT_EQ(run(bad), 561000);
  EXPECT_EQ(queue_operator("testAdd", nullptr, 0, nullptr, stream), 161001);
  EXPECT_EQ(aclDestroyAclOpExecutor(nullptr), 561103);
  EXPECT_EQ(aclSetAclOpExecutorRepeatable(nullptr), 561103);
  EXPECT_EQ(total_cost().launches, 1);
}

TEST_F(Executors, EachLaunchOfARepeatableExecutorKeepsTheAddressesThatItWasQueuedWith) {
  const Operands data;
  const Planned planned = data.plan();
  ASSERT_EQ(aclSetAclOpExecutorRepeatable(planned.executor), OK);
  std::vector<void*> outputs;
  const auto launch_into = [&](const auto& rebind) {
    EXPECT_EQ(rebind(outputs.emplace_back(upload(Floats(kCount)))), OK);
    EXPECT_EQ(queue(planned, stream), OK);
  };
  for (const auto set : {aclSetInputTensorAddr, aclSetOutputTensorAddr, aclSetTensorAddr,
                         AclSetInputTensorAddr, AclSetOutputTensorAddr, AclSetTensorAddr}) {
    launch_into([&](void* address) { return set(planned.executor, 77, data.out, address); });
    EXPECT_EQ(set(planned.executor, 0, nullptr, data.x_data), 561103);
  }
  const std::array<aclTensor*, 2> elements{nullptr, data.out};
  aclTensorList* list = aclCreateTensorList(elements.data(), 2);
  for (const auto set :
       {aclSetDynamicInputTensorAddr, aclSetDynamicOutputTensorAddr, aclSetDynamicTensorAddr,
        AclSetDynamicInputTensorAddr, AclSetDynamicOutputTensorAddr, AclSetDynamicTensorAddr}) {
    launch_into([&](void* address) { return set(planned.executor, 0, 1, list, address); });
    EXPECT_EQ(set(planned.executor, 0, 0, list, data.x_data), 561103);
    EXPECT_EQ(set(planned.executor, 0, 2, list, data.x_data), 161002);
    EXPECT_EQ(set(planned.executor, 0, 1, nullptr, data.x_data), 561103);
    EXPECT_EQ(set(nullptr, 0, 1, list, data.x_data), 561103);
  }
  launch_into([&](void* address) { return aclSetRawTensorAddr(data.out, address); });
  EXPECT_EQ(aclDestroyAclOpExecutor(planned.executor), OK);
  EXPECT_TRUE(refused(aclDestroyAclOpExecutor(planned.executor), 561000, "already destroyed"));
  EXPECT_EQ(aclrtSynchronizeStream(stream), 0);
  for (const void* output : outputs) EXPECT_EQ(download(output, kCount), data.sum());
  EXPECT_EQ(data.result(), Floats(kCount));
}

TEST_F(Executors, TheTensorIsReboundBeforeTheExecutorIsChecked) {
  const Operands data;
  aclTensor* late = tensor_at(nullptr, kCount);
  const Planned planned = plan_add(data.x, data.y, late);
  EXPECT_EQ(aclSetTensorAddr(nullptr, 0, late, data.out_data), 561103);
  EXPECT_EQ(aclSetTensorAddr(planned.executor, 0, data.out, data.out_data), OK);
  EXPECT_TRUE(has(printed, "no launch of the executor uses this tensor"));
  EXPECT_EQ(run(planned), 0);
  EXPECT_EQ(data.result(), data.sum());
}

TEST_F(Executors, AWorkspaceThatIsTooSmallOrNotOnTheDeviceIsRefused) {
  const Operands data;
  Floats host(128);
  const auto launch = [&](void* workspace, uint64_t size) {
    return queue_operator("testAdd", workspace, size, data.plan({.times = 2}).executor, stream);
  };
  EXPECT_TRUE(refused(launch(upload(host), 511), 161002, "the workspace has 511 bytes, but 512 are needed"));
  EXPECT_TRUE(refused(launch(nullptr, 0), 161002, "the workspace has 0 bytes"));
  EXPECT_TRUE(refused(launch(upload(Floats(127)), 512), 161002,
                      "the workspace needs 512 bytes from byte 0 of its allocation, which has 508"));
  EXPECT_TRUE(refused(launch(host.data(), 512), 161002, "is a host pointer"));
  EXPECT_EQ(aclrtSynchronizeStream(stream), 0);
  EXPECT_EQ(total_cost().launches, 0);
}

TEST_F(Executors, MemoryFreedUnderAPendingLaunchIsNamedAndKept) {
  const Operands data;
  void* workspace = upload(Floats(128));
  EXPECT_EQ(queue_operator("testAdd", workspace, 512, data.plan({.times = 2}).executor, stream), OK);
  EXPECT_EQ(aclrtFree(workspace), 0);
  EXPECT_TRUE(has(printed,
                  "warning: aclrtFree: the memory is freed before testAdd, which uses it as partial in the "
                  "workspace, has run"));
  EXPECT_EQ(aclrtFree(data.y_data), 0);
  EXPECT_TRUE(has(printed, "which uses it as y,"));
  EXPECT_EQ(aclrtSynchronizeStream(stream), 0);
  EXPECT_EQ(data.result(), data.sum(2));
}

TEST_F(Executors, TensorsMustLieInLiveDeviceMemory) {
  Operands data;
  const auto with_x = [&](void* address) {
    return run(plan_add(tensor_at(address, kCount), data.y, data.out));
  };
  EXPECT_TRUE(refused(with_x(data.x_values.data()), 161002,
                      "is a host pointer, but device memory from aclrtMalloc is needed"));
  EXPECT_TRUE(refused(with_x(nullptr), 161001, "the address of x is null"));
  EXPECT_TRUE(refused(with_x(shifted(data.x_data, 4)), 161002,
                      "x needs 280 bytes from byte 4 of its allocation, which has 280"));
  EXPECT_EQ(aclrtFree(data.x_data), 0);
  upload(data.x_values);
  EXPECT_TRUE(refused(with_x(data.x_data), 161002, "was already freed"));
}

TEST_F(Executors, AViewStartsAtItsOffsetAndBoundsTheKernel) {
  const Operands data;
  const int64_t count = 9;
  const aclTensor* part =
      aclCreateTensor(&count, 1, ACL_FLOAT, nullptr, 5, ACL_FORMAT_ND, &kCount, 1, data.out_data);
  EXPECT_EQ(run(plan_add(data.x, data.y, part)), 0);
  Floats expected(kCount);
  std::copy_n(data.sum().begin(), count, expected.begin() + 5);
  EXPECT_EQ(data.result(), expected);
  EXPECT_TRUE(refused(run(plan_add(data.x, data.y, part, {.overrun = 1})), kFaulted,
                      "writes bytes [0, 40) of out, which has 36 bytes"));
}

TEST_F(Executors, AViewKeepsItsAlignment) {
  const Program show = program_of(R"(%address = pto.castptr %data : !pto.ptr<i8, gm> -> i64
      %line = arith.constant 512 : i64
      %past = arith.remui %address, %line : i64
      pto.print ins("%d bytes past", %past : i64))");
  const aclTensor* tensor = tensor_at(shifted(upload(Floats(256)), 512 + 36), 4);
  EXPECT_EQ(run(plan_with([&](Plan& plan) { plan.launch(show, 1, {{"x", view_of(tensor, "x")}}); })), 0);
  EXPECT_TRUE(has(printed, "note: 36 bytes past"));
}

TEST_F(Executors, ArgumentsThatOverlapShareTheirAddresses) {
  constexpr int64_t kTile = 4096;
  const Floats values = ramp(3 * kTile);
  void* memory = upload(values);
  const aclTensor* front = tensor_at(memory, 2 * kTile);
  EXPECT_EQ(run(plan_add(front, front, tensor_at(memory, 2 * kTile), {.blocks = 2})), 0);
  EXPECT_EQ(download(memory, 2 * kTile), plus(ramp(2 * kTile), values));
  EXPECT_EQ(printed, "");
  // The first block now writes the tile that the second reads.
  const aclTensor* back = tensor_at(shifted(memory, kTile * sizeof(float)), 2 * kTile);
  EXPECT_TRUE(refused(run(plan_add(front, front, back, {.blocks = 2})), kFaulted, "(race)"));
  EXPECT_TRUE(has(printed, "bytes [16384, 32768) of x and y and out"));
}

TEST_F(Executors, AFaultComesBackOnceFromTheSynchronisation) {
  const Operands faulty;
  const Operands sound;
  EXPECT_EQ(queue(faulty.plan({.times = 2, .overrun = 1}), stream), OK);
  EXPECT_EQ(queue(sound.plan(), stream), OK);
  EXPECT_EQ(printed, "");
  EXPECT_TRUE(refused(aclrtSynchronizeStream(stream), kFaulted,
                      "aclrtSynchronizeStream: testAdd faulted in kernel @add (out-of-bounds)\nadd.pto:"));
  EXPECT_EQ(aclGetRecentErrMsg(), nullptr);
  EXPECT_TRUE(has(printed, "error: pto.mte_gm_ub"));
  EXPECT_EQ(aclrtSynchronizeStream(stream), 0);
  EXPECT_EQ(total_cost().launches, 2);  // The faulty call's second launch is skipped.
  EXPECT_EQ(sound.result(), sound.sum());
}

TEST_F(Executors, AResultTakesItsShapeFromWhatTheLaunchesCounted) {
  const Operands data;
  const int64_t found = 6;
  EXPECT_EQ(aclrtMemcpy(data.x_data, 8, &found, 8, ACL_MEMCPY_HOST_TO_DEVICE), 0);
  const auto fill = [&](Plan& plan) {
    const View count = plan.temporary(DType::kI64, {1});
    const Program copy = program_of(R"(
        pto.mte_gm_ub %data, %ub, %zero, %eight nburst(%one, %zero, %zero) : !pto.ptr<i8, gm>, !pto.ptr<i8, ub>, i64, i64, i64, i64, i64
        pto.barrier #pto.pipe<PIPE_ALL>
        pto.mte_ub_gm %ub, %to, %eight nburst(%one, %zero, %zero) : !pto.ptr<i8, ub>, !pto.ptr<i8, gm>, i64, i64, i64, i64)",
                                    ", %to: !pto.ptr<i8, gm>");
    plan.launch(copy, 1, {{"x", view_of(data.x, "x")}, {"count", count}});
    plan.resize_afterwards(view_of(data.out, "out"), count, [](int64_t rows) { return Dims{rows, 2}; });
  };
  const Planned later = plan_with(fill);
  EXPECT_EQ(queue(plan_with(fill), stream), OK);
  EXPECT_EQ(shape_of(data.out), Dims{kCount});
  EXPECT_EQ(aclrtSynchronizeStream(stream), 0);
  EXPECT_EQ(shape_of(data.out), (Dims{6, 2}));
  EXPECT_EQ(view_of(data.out, "out").strides, (Dims{2, 1}));
  EXPECT_EQ(aclDestroyTensor(data.out), OK);
  EXPECT_EQ(run(later), 0);
}

TEST_F(Executors, NoExceptionLeavesTheFirstPhase) {
  const Operands data;
  const Plan::Argument x{"x", view_of(data.x, "x")};
  const std::vector<std::tuple<std::function<void(Plan&)>, int, std::string>> cases{
      {[](Plan&) { throw Refusal(Refusal::kTiling, "no tile fits"); }, 561002, "testAdd: no tile fits"},
      {[](Plan&) { throw std::bad_alloc(); }, 561000, "out of memory"},
      {[](Plan&) { throw 3; }, 561000, "an unknown exception"},
      {[](Plan&) { program_of("pto.nonsense"); }, 561000, "small.pto:6:"},
      {[&](Plan& plan) { plan.launch(add_program(1), 1, {x}); }, 561000, "@add takes 3 arguments, but got 1"},
      {[&](Plan& plan) {
         plan.launch(add_program(1), 0, {x, x, x});
       },
       561000, "the number of blocks"},
      {[&](Plan& plan) {
         plan.launch(program_of("", ", %n: i32"), 1, {x, x});
       },
       561000, "is not a pointer to GM"},
      {[&](Plan& plan) {
         View wider = plan.temporary(DType::kI8, {8});
         wider.offset = 1;
         plan.launch(program_of(""), 1, {{"wider", wider}});
       },
       561000, "wider leaves its part of the workspace"},
  };
  for (const auto& [fill, status, cause] : cases) {
    const Planned planned = plan_with(fill);
    EXPECT_TRUE(refused(planned.status, status, cause));
    EXPECT_EQ(planned.executor, nullptr);
  }
  Planned out;
  EXPECT_EQ(plan_operator("testAdd", nullptr, &out.executor, [](Plan&) {}), 161001);
  EXPECT_EQ(plan_operator("testAdd", &out.workspace_size, nullptr, [](Plan&) {}), 161001);
}

TEST_F(Executors, TheFirstPhaseLowersForTheChosenChipAndTuning) {
  restart("--set chip.cores=3 --set chip.missing_instructions=[vadd] --tile 128 --buffers=3 --unroll 2");
  std::array<int64_t, 4> seen{};
  plan_with([&](Plan& plan) {
    seen = {plan.config().chip.cores, plan.tuning().tile_elements, plan.tuning().buffers,
            plan.tuning().unroll};
  });
  EXPECT_EQ(seen, (std::array<int64_t, 4>{3, 128, 3, 2}));
  EXPECT_TRUE(refused(Operands().plan().status, 561000, "vadd"));
}

TEST_F(Executors, YourOwnKernelTakesPointersAndNumbers) {
  const Operands data;
  KernelHandle add;
  ASSERT_EQ(load_kernel(AIVSIM_SOURCE_DIR "/kernels/add.pto", &add), 0);
  EXPECT_EQ(launch_kernel(add, 2, stream, {data.x_data, data.y_data, shifted(data.out_data, 8), kCount - 2}),
            0);
  EXPECT_EQ(total_cost().launches, 0);
  EXPECT_EQ(aclrtSynchronizeStream(stream), 0);
  EXPECT_EQ(download(shifted(data.out_data, 8), kCount - 2), plus(ramp(kCount - 2, 1), data.y_values));
  EXPECT_EQ(last_launch(stream).value().operands, "f32[70] f32[70] f32[68] 68");
  EXPECT_EQ(launch_kernel(add, 1, stream, {data.x_data, data.y_data, shifted(data.out_data, 8), kCount}), 0);
  EXPECT_TRUE(
      refused(aclrtSynchronizeStream(stream), kFaulted, "writes bytes [8, 288) of %z, which has 280 bytes"));

  KernelHandle show;
  ASSERT_EQ(load_kernel(program_of(R"(pto.print ins("%d", %n : i8)
                                      pto.print ins("%.2f", %f : f16))",
                                   ", %n: i8, %f: f16"),
                        &show),
            0);
  const auto launch = [&](const std::vector<KernelArgument>& arguments) {
    return launch_kernel(show, 1, nullptr, arguments);
  };
  EXPECT_EQ(launch({nullptr, -5, 1.25F}), 0);
  EXPECT_EQ(launch({data.x_data, 7U, 3}), 0);
  EXPECT_EQ(aclrtSynchronizeStream(nullptr), 0);
  for (const char* text : {"note: -5", "note: 1.25", "note: 7", "note: 3.00"})
    EXPECT_TRUE(has(printed, text));
  EXPECT_TRUE(refused(launch({data.x_data, 300, 1}), 100000, "%n is i8, which cannot hold 300"));
  EXPECT_TRUE(refused(launch({data.x_data, 1.5, 1}), 100000, "cannot hold 1.5"));
  EXPECT_TRUE(refused(launch({data.x_data, 1, 1e6}), 100000, "%f is f16, which cannot hold"));
  EXPECT_TRUE(refused(launch({1, 1, 1}), 100000, "but got a number"));
  EXPECT_TRUE(refused(launch({data.x_data, data.x_data, 1}), 100000, "but got a pointer"));
  EXPECT_TRUE(refused(launch({data.x_values.data(), 1, 1}), 107000, "is a host pointer"));
  EXPECT_TRUE(refused(launch({}), 100000, "takes 3 arguments, but got 0"));
  EXPECT_TRUE(refused(launch_kernel(nullptr, 1, stream, {}), 100000, "the kernel is null"));
  EXPECT_TRUE(refused(load_kernel("no-such.pto", &show), 100003, "no-such.pto"));
  EXPECT_TRUE(refused(load_kernel(add_program(1), &show, "other"), 100000, "other"));
  restart();
  EXPECT_TRUE(refused(launch({nullptr, 1, 1}), 100000, "loaded before the runtime was restarted"));
}

TEST_F(Executors, ADeadlockIsATimeout) {
  KernelHandle stuck;
  ASSERT_EQ(load_kernel(program_of(R"(pto.wait_flag["PIPE_V", "PIPE_MTE3", "EVENT_ID0"])"), &stuck), 0);
  EXPECT_EQ(launch_kernel(stuck, 1, stream, {nullptr}), 0);
  EXPECT_TRUE(refused(aclrtSynchronizeDevice(), 507034, "(deadlock)"));
}

TEST_F(Executors, WarningsAreShownOnceAndFailOnlyUnderWerror) {
  const Program untidy = program_of(R"(pto.set_flag["PIPE_V", "PIPE_MTE3", "EVENT_ID0"])");
  const auto run_twice = [&](const std::string& options) {
    restart(options);
    KernelHandle kernel;
    EXPECT_EQ(load_kernel(untidy, &kernel), 0);
    for (int i = 0; i < 2; ++i) EXPECT_EQ(launch_kernel(kernel, 1, stream, {nullptr}), 0);
    return aclrtSynchronizeStream(stream);
  };
  EXPECT_EQ(run_twice(""), 0);
  EXPECT_TRUE(has(printed, "small.pto:6:7: warning"));
  EXPECT_EQ(printed.find("warning"), printed.rfind("warning"));
  EXPECT_EQ(stream_cost(stream).value().sum.diagnostics.at(0).count, 2);
  EXPECT_EQ(run_twice("--no-check"), 0);
  EXPECT_EQ(printed, "");
  EXPECT_TRUE(refused(run_twice("--werror"), kFaulted, "small faulted"));
  const Operands data;
  EXPECT_EQ(queue(data.plan(), stream), OK);
  EXPECT_TRUE(refused(aclrtFree(data.x_data), 107000, "synchronise first (--werror)"));
}

}  // namespace
}  // namespace aivsim::testing
