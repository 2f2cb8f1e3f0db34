// What the functions that emit_aclnn() writes call.
#include "isa/base/strings.h"
#include "kernels/host/host_tensor.h"
#include "runtime/acl/executor.h"
#include "tools/project/aclnn.h"
#include "tools/project/operator.h"

namespace aivsim::project {
namespace {

template <class T>
T argument_at(const void* address) {
  return *static_cast<const T*>(address);
}

/// For an array or a scalar, whose handle is not null.
std::vector<Number> numbers_in(const AclnnParameter& parameter, const void* handle) {
  const auto is = [&](const char* type) { return parameter.type.ends_with(type); };
  if (is("aclScalar*")) return {number_of(static_cast<const aclScalar*>(handle), parameter.name)};
  if (is("aclScalarList*")) return numbers_of(static_cast<const aclScalarList*>(handle), parameter.name);
  if (is("aclBoolArray*")) return numbers_of(static_cast<const aclBoolArray*>(handle), parameter.name);
  if (is("aclFloatArray*")) return numbers_of(static_cast<const aclFloatArray*>(handle), parameter.name);
  return numbers_of(static_cast<const aclIntArray*>(handle), parameter.name);
}

/// Gathers the arguments of a first phase, and plans the launch.
class Planner {
 public:
  Planner(const Operator& op, rt::OpExecutor& plan)
      : op_(op),
        plan_(plan),
        call_{Operands(op.definition().inputs.size()), Operands(op.definition().outputs.size())} {}

  void add(const AclnnParameter& parameter, const void* address) {
    if (parameter.side == AclnnParameter::Side::kAttribute) return add_attribute(parameter, address);
    const bool is_input = parameter.side == AclnnParameter::Side::kInput;
    const Parameter& defined =
        (is_input ? op_.definition().inputs : op_.definition().outputs)[parameter.position];
    const void* const handle = argument_at<const void*>(address);
    if (handle == nullptr && !defined.is_optional)
      throw Refusal(Refusal::kNull, "{} is null", parameter.name);
    if (handle == nullptr) return;
    std::vector<Operand>& list = (is_input ? call_.inputs : call_.outputs)[parameter.position];
    if (parameter.type.find("aclTensor") == std::string::npos) {
      list.emplace_back();
      numbers_.emplace_back(parameter.position, numbers_in(parameter, handle));
      return;
    }
    const std::vector<View> views =
        defined.is_list ? views_of(static_cast<const aclTensorList*>(handle), parameter.name)
                        : std::vector{view_of(static_cast<const aclTensor*>(handle), parameter.name)};
    for (const View& view : views) list.push_back(described(view, parameter.name, defined.is_read));
    if (const std::optional<size_t> output = position_of(op_.definition().outputs, defined.name);
        is_input && output)
      call_.outputs[*output].resize(list.size());
    views_[&list] = views;
  }

  void finish() {
    for (const auto& [position, numbers] : numbers_)
      call_.inputs[position] = {from_numbers(position, numbers)};
    const Tiling tiling = tiled();
    const Launch launch = op_.launch(call_, tiling);
    const Words names = launch.tensor_names();
    std::vector<Plan::Argument> arguments;
    std::vector<Place> places;
    for (const Operands* side : {&call_.inputs, &call_.outputs}) {
      for (const std::vector<Operand>& list : *side) {
        for (size_t i = 0; i < list.size(); ++i) {
          const bool is_view = views_.contains(&list);
          if (const std::optional<size_t> input = list[i].input) {
            places.push_back(places[*input]);
          } else {
            places.push_back(is_view ? Place{arguments.size(), views_[&list][i].storage->tensor}
                                     : Place{std::nullopt, nullptr, list[i].bytes});
          }
          if (is_view) arguments.push_back({names[places.size() - 1], views_[&list][i]});
        }
      }
    }
    arguments.push_back({"the kernel's part",
                         plan_.temporary(DType::kU8, {static_cast<int64_t>(tiling.report.workspace_bytes)})});
    plan_.describe(operands_text(call_));
    plan_.launch_compiled(std::move(arguments), [launch, places, names](
                                                    rt::State& state, const std::vector<rt::Range>& ranges) {
      std::vector<rt::Range> tensors;
      for (const Place& place : places)
        tensors.push_back(place.argument ? ranges[*place.argument]
                                         : allocated(place.bytes.size(), names[tensors.size()],
                                                     place.bytes.data(), place.bytes.size()));
      return launch.bound(state.memory, tensors, ranges.back(),
                          [&state, places](size_t tensor, const Dims& shape) {
                            rt::resize(state, places[tensor].descriptor, shape);
                          });
    });
  }

 private:
  /// Where a tensor's elements are: in device memory, or here if the caller gave numbers.
  struct Place {
    std::optional<size_t> argument;
    const void* descriptor = nullptr;
    std::vector<uint8_t> bytes{};
  };

  static Operand described(const View& view, const std::string& name, bool is_read) {
    Operand operand{static_cast<ge::DataType>(info_of(view.type).acl), view.shape};
    if (!is_contiguous(view))
      throw Refusal(Refusal::kInvalid, "{} is not contiguous; copy it with aclnnInplaceCopy first", name);
    const rt::Locked state;
    operand.format =
        static_cast<ge::Format>(state->handles.get<rt::TensorState>(view.storage->tensor, name)->format);
    if (!is_read || operand.size() == 0) return operand;
    const rt::Range range = state->memory.range(rt::Side::kDevice, view.storage->address,
                                                rt::extent_of(view, name).offset, operand.size(), name);
    if (const std::string use = state->pending_use(range); !use.empty())
      throw Refusal(Refusal::kInvalid, "the tiling function reads {}, so first synchronise with {}", name,
                    use);
    operand.bytes.assign(range.begin, range.end());
    return operand;
  }

  /// In the numbers' own type if that goes with the tensors, and otherwise in the first that does.
  Operand from_numbers(size_t position, const std::vector<Number>& numbers) const {
    const auto combinations = op_.definition().combinations(call_);
    Array array{dtype_of_acl(combinations.front()[position], "an input"), {std::ssize(numbers)}, {}};
    for (const auto& types : combinations) {
      if (!numbers.empty() && types[position] == info_of(numbers.front().type).acl)
        array.type = numbers.front().type;
    }
    for (const Number& number : numbers) array.values.push_back(number.value);
    return operand_of(HostTensor(array).dense);
  }

  void add_attribute(const AclnnParameter& parameter, const void* address) {
    const Attribute& attribute = op_.definition().attributes[parameter.position];
    if (parameter.type.ends_with('*') && argument_at<const void*>(address) == nullptr) return;
    Json& value = call_.attributes[attribute.name];
    if (attribute.kind == "Bool") value = argument_at<bool>(address);
    if (attribute.kind == "Int") value = argument_at<int64_t>(address);
    if (attribute.kind == "Float") value = argument_at<double>(address);
    if (attribute.kind == "String") value = argument_at<const char*>(address);
    if (!attribute.kind.starts_with("List")) return;
    value = Json::array();
    for (const Number& number : numbers_in(parameter, argument_at<const void*>(address)))
      value.push_back(is_float(number.type) ? Json(static_cast<double>(number.value))
                                            : Json(static_cast<int64_t>(number.value)));
  }

  Tiling tiled() {
    int status = Refusal::kInvalid;
    try {
      op_.infer(call_, plan_.config());
      status = Refusal::kTiling;
      return op_.tile(call_, plan_.config());
    } catch (const InputError& error) {
      throw Refusal(status, "{}: {}", to_string(error.loc()), error.what());
    }
  }

  const Operator& op_;
  rt::OpExecutor& plan_;
  Call call_;
  std::map<const std::vector<Operand>*, std::vector<View>> views_;
  /// By the position of the input.
  std::vector<std::pair<size_t, std::vector<Number>>> numbers_;
};

/// Each project is built, or found in the cache, once in a process.
const Operator& operator_of(const char* project) {
  static std::mutex mutex;
  static std::map<std::string, Operator> known;
  const std::lock_guard lock(mutex);
  return known.try_emplace(project, remembered_project(project)).first->second;
}

}  // namespace

extern "C" int32_t aivsim_plan_project(const char* name, const char* project, const char* declarations,
                                       const void* const* arguments, uint64_t* workspace_size,
                                       aclOpExecutor** executor) {
  return plan_operator(name, workspace_size, executor, [&](Plan& plan) {
    const Operator& op = operator_of(project);
    if (join(split(aclnn_declarations(op.definition()), "\n"), "") != declarations)
      throw InputError({intern(op.definition().file)},
                       "the operator's parameters have changed; run `aivsim op --emit-aclnn` again");
    Planner planner(op, dynamic_cast<rt::OpExecutor&>(plan));
    for (const AclnnParameter& parameter : aclnn_parameters(op.definition()))
      planner.add(parameter, *arguments++);
    planner.finish();
  });
}

extern "C" int32_t aivsim_queue_project(const char* name, void* workspace, uint64_t workspace_size,
                                        aclOpExecutor* executor, void* stream) {
  return queue_operator(name, workspace, workspace_size, executor, stream);
}

}  // namespace aivsim::project
