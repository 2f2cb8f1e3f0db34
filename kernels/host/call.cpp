#include "kernels/host/call.h"

#include <fmt/format.h>

#include "isa/base/strings.h"
#include "kernels/host/device_args.h"
#include "kernels/host/reference.h"
#include "kernels/tiling/views.h"
#include "runtime/acl/session.h"

namespace aivsim {
namespace {

Number number_from(std::string_view text) {
  if (const size_t colon = text.find(':'); colon != std::string_view::npos) {
    const DType type = dtype_named(text.substr(0, colon));
    const Real value = number_from(text.substr(colon + 1)).value;
    if (!is_float(type) && as_type(value, type) != value)
      throw InputError({}, "{} is not a value of {}", value, name_of(type));
    return {type, as_type(value, type)};
  }
  if (text == "true" || text == "false") return {DType::kBool, text == "true" ? 1.0L : 0.0L};
  if (const auto whole = parse_number<int64_t>(text)) return {DType::kI64, static_cast<Real>(*whole)};
  if (const auto large = parse_number<uint64_t>(text)) return {DType::kU64, static_cast<Real>(*large)};
  if (const auto real = parse_number<double>(text)) return {DType::kF64, *real};
  throw InputError({}, "'{}' is not a number", printable(text));
}

Number whole_number_from(std::string_view text) {
  const Number number = number_from(text);
  if (is_float(number.type)) throw InputError({}, "'{}' is not a whole number", printable(text));
  return number;
}

std::vector<Number> list_from(std::string_view text, Number (*read)(std::string_view)) {
  if (text.starts_with('[') && text.ends_with(']')) text = text.substr(1, text.size() - 2);
  std::vector<Number> numbers;
  for (size_t start = 0; !text.empty() && start <= text.size();) {
    const size_t end = std::min(text.find(',', start), text.size());
    const std::string_view item = text.substr(start, end - start);
    numbers.push_back(read(item.substr(std::min(item.find_first_not_of(' '), item.size()))));
    start = end + 1;
  }
  return numbers;
}

HostArg from_text(const RawArg& kind, std::string_view text) {
  return std::visit(
      [&]<class T>(T /*kind*/) -> HostArg {
        if (std::is_pointer_v<T> && text == "null") return {};
        if constexpr (std::is_same_v<T, const aclTensor*> || std::is_same_v<T, const aclTensorList*>) {
          throw InputError({}, "a tensor is given as an input, not as an attribute");
        } else if constexpr (std::is_same_v<T, const char*>) {
          return std::string(text);
        } else if constexpr (std::is_same_v<T, aclDataType>) {
          return Number{DType::kI64,
                        static_cast<Real>(text == "undefined" ? -1 : info_of(dtype_named(text)).acl)};
        } else if constexpr (std::is_same_v<T, const aclScalar*> || std::is_same_v<T, double>) {
          return number_from(text);
        } else if constexpr (std::is_pointer_v<T>) {
          const bool whole = std::is_same_v<T, const aclIntArray*> || std::is_same_v<T, const aclBoolArray*>;
          return list_from(text, whole ? whole_number_from : number_from);
        } else {
          return whole_number_from(text);
        }
      },
      kind);
}

Dims index_at(size_t position, const Dims& shape) {
  Dims index(shape.size());
  for (size_t axis = shape.size(); axis-- > 0; position /= shape[axis])
    index[axis] = static_cast<int64_t>(position) % shape[axis];
  return index;
}

}  // namespace

Call::Call(const Entry& entry) : values(entry.parameters.size()), entry_(entry) {
  for (const std::string_view setting : entry.op().defaults) {
    const size_t equals = setting.find('=');
    set_from_text(setting.substr(0, equals), setting.substr(equals + 1));
  }
}

HostArg& Call::operator[](std::string_view parameter) {
  std::vector<std::string> names;
  for (const Entry::Parameter& own : entry_.parameters) {
    if (own.name == parameter) return values[names.size()];
    names.push_back(own.name);
  }
  throw InputError({}, "aclnn{} has no parameter '{}'; it has {}", entry_.name, printable(parameter),
                   join(names));
}

void Call::set_from_text(std::string_view parameter, std::string_view text) {
  HostArg& value = (*this)[parameter];
  try {
    value = from_text(entry_.parameters[&value - values.data()].kind, text);
  } catch (const InputError& error) {
    throw InputError({}, "{}: {}", parameter, error.what());
  }
}

Args Call::args(bool with_contents) const {
  Args given;
  for (size_t i = 0; i < values.size(); ++i) {
    NamedArg& arg = given.all.emplace_back(NamedArg{entry_.parameters[i].name, {}});
    const auto view = [&](const HostTensor& tensor) {
      if (with_contents && entry_.reads(arg.name)) arg.contents.push_back(tensor.array());
      return tensor.view();
    };
    std::visit(
        [&]<class T>(const T& value) {
          if constexpr (std::is_same_v<T, HostTensor>) {
            arg.value = view(value);
          } else if constexpr (std::is_same_v<T, std::vector<HostTensor>>) {
            auto& views = arg.value.emplace<std::vector<View>>();
            for (const HostTensor& tensor : value) views.push_back(view(tensor));
          } else {
            arg.value = value;
          }
        },
        values[i]);
  }
  return entry_.for_operator(std::move(given));
}

std::vector<Result> Call::results() const { return entry_.results(args(false)); }

void Call::add_outputs(const std::function<HostTensor(const Result&, size_t index)>& make) {
  const std::vector<Result> wanted = results();
  const auto made = [&](size_t i) {
    return make ? make(wanted[i], i) : HostTensor(wanted[i].type, wanted[i].shape);
  };
  size_t next = 0;
  for (size_t i = 0; i < values.size(); ++i) {
    if (!entry_.writes(entry_.parameters[i].name)) continue;
    if (values[i].index() == 0 && std::holds_alternative<const aclTensorList*>(entry_.parameters[i].kind)) {
      auto& list = values[i].emplace<std::vector<HostTensor>>();
      while (list.size() < wanted.size()) list.push_back(made(list.size()));
    }
    if (values[i].index() == 0) values[i] = made(next);
    ++next;
  }
}

std::vector<HostTensor*> Call::outputs() {
  std::vector<HostTensor*> tensors;
  for (size_t i = 0; i < values.size(); ++i) {
    if (!entry_.writes(entry_.parameters[i].name)) continue;
    if (auto* list = std::get_if<std::vector<HostTensor>>(&values[i])) {
      for (HostTensor& tensor : *list) tensors.push_back(&tensor);
    } else {
      tensors.push_back(std::get_if<HostTensor>(&values[i]));
    }
  }
  return tensors;
}

std::vector<Expected> Call::expected() const {
  const Args given = args(true);
  entry_.results(given);
  return entry_.op().reference(given);
}

void Call::run(std::vector<Program>* programs) {
  DeviceArgs device;
  std::vector<RawArg> raw_args;
  for (size_t i = 0; i < values.size(); ++i)
    raw_args.push_back(
        device.pass(values[i], entry_.parameters[i].kind, entry_.writes(entry_.parameters[i].name)));
  uint64_t workspace_size = 0;
  aclOpExecutor* executor = nullptr;
  require_success(entry_.first_phase(raw_args, &workspace_size, &executor));
  if (programs != nullptr) *programs = programs_of(executor);
  require_success(entry_.second_phase(device.allocate(workspace_size), workspace_size, executor, nullptr));
  try {
    require_success(aclrtSynchronizeStream(nullptr));
  } catch (const Refusal& fault) {
    if (fault.status() == ACL_ERROR_RT_INTERNAL_ERROR)
      throw InputError({}, "the launch could not be simulated");
    throw CallFault(fault.what());
  }
  device.read_back();
}

std::string Call::mismatch(const std::vector<Expected>& expected) {
  const std::vector<HostTensor*> tensors = outputs();
  for (size_t output = 0; output < tensors.size(); ++output) {
    if (tensors[output] == nullptr) continue;
    const Expected& wanted = expected.at(output);
    const Array got =
        wanted.packs
            ? HostTensor(Tensor{*wanted.packs, {wanted.values.size()}, tensors[output]->dense.bytes}).array()
            : tensors[output]->array();
    if (got.shape != wanted.shape.value_or(got.shape) || got.values.size() < wanted.values.size()) {
      return fmt::format("output {} is {}, but the reference has {} elements", output + 1,
                         text_of(got.type, got.shape), wanted.values.size());
    }
    for (size_t i = 0; i < wanted.values.size(); ++i) {
      const Interval range = as_type(wanted.values[i], got.type);
      // A cast of a float beyond an integer type has no defined result.
      if (wanted.is_float && !is_float(got.type) && got.type != DType::kBool &&
          range.low != std::trunc(wanted.values[i].low))
        continue;
      if (admits(range, got.values[i])) continue;
      return fmt::format("output {} has {:.19g} at [{}], but the reference gives {:.19g}{}", output + 1,
                         got.values[i], fmt::join(index_at(i, got.shape), ","), range.low,
                         range.high > range.low ? fmt::format(" to {:.19g}", range.high) : "");
    }
  }
  return {};
}

}  // namespace aivsim
