#include "aivsim/kernel.h"

#include <cmath>

#include "isa/base/strings.h"
#include "isa/numerics/convert.h"
#include "isa/text/reader.h"
#include "isa/text/terms.h"
#include "runtime/acl/launches.h"
#include "sim/io/files.h"

namespace aivsim {

struct LoadedKernel {
  Code code;
  std::shared_ptr<const rt::Settings> settings;  ///< Those that it was lowered for.
};

namespace {

KernelHandle loaded(const Program& program, const std::string& entry) {
  const auto settings = rt::Locked()->settings();
  return std::make_shared<LoadedKernel>(
      LoadedKernel{lower(program, program.entry(entry), settings->target), settings});
}

rt::BoundArgument bind_pointer(const rt::State& state, const void* pointer, const std::string& name) {
  // An unused pointer may be null. Any access through it faults.
  if (pointer == nullptr) return {rt::Range{nullptr, nullptr, 0, name}};
  rt::Range range = state.memory.range(rt::Side::kDevice, pointer, 0, 0, name);
  const uint64_t distance = range.begin - range.allocation->data();
  return {rt::Range{range.allocation, range.allocation->data(), range.allocation->size(), name}, distance};
}

template <class T>
std::optional<uint64_t> bits_for(T number, DType type) {
  if (!is_float(type)) return scalar_bits(fmt::format("{}", number), type);
  const auto value = static_cast<double>(number);
  const uint64_t bits = from_double(value, type);
  if (std::isfinite(value) && !std::isfinite(to_double(bits, type))) return std::nullopt;
  return bits;
}

/// Adds the argument to the launch, and returns what the cost table says of it.
template <class T>
std::string bind(const rt::State& state, rt::BoundLaunch& bound, const Value& parameter, T argument) {
  const Type& type = parameter.type;
  const std::string name = "%" + printable(parameter.name);
  if (is_gm_pointer(type) != std::is_pointer_v<T>) {
    throw InputError(bound.code->loc, "{} is {}, but got a {}", name, to_string(type),
                     std::is_pointer_v<T> ? "pointer" : "number");
  }
  if constexpr (std::is_pointer_v<T>) {
    const rt::BoundArgument& added = bound.arguments.emplace_back(bind_pointer(state, argument, name));
    return fmt::format("{}[{}]", name_of(type.element),
                       (added.range->bytes - added.value) * 8 / bits_of(type.element));
  } else {
    const auto bits = bits_for(argument, type.is(TypeKind::kPointer) ? DType::kU32 : type.element);
    if (!bits)
      throw InputError(bound.code->loc, "{} is {}, which cannot hold {}", name, to_string(type), argument);
    bound.arguments.push_back({std::nullopt, *bits});
    return fmt::format("{}", argument);
  }
}

}  // namespace

aclError load_kernel(const Program& program, KernelHandle* kernel, const std::string& entry) noexcept {
  try {
    rt::required(kernel, "kernel") = loaded(program, entry);
    return ACL_SUCCESS;
  } catch (...) {
    return rt::fail(__func__, ACL_ERROR_INVALID_PARAM);
  }
}

aclError load_kernel(const std::string& path, KernelHandle* kernel, const std::string& entry) noexcept {
  try {
    return load_kernel(read_program(read_document(path, kMaxKernelBytes), path), kernel, entry);
  } catch (...) {
    return rt::fail(__func__, ACL_ERROR_INVALID_FILE);
  }
}

aclError launch_kernel(const KernelHandle& kernel, uint64_t blocks, aclrtStream stream,
                       const std::vector<KernelArgument>& arguments) noexcept {
  try {
    const rt::Locked state;
    const Code& code = rt::required(kernel.get(), "the kernel").code;
    if (kernel->settings != state->settings())
      throw InputError({}, "the kernel was loaded before the runtime was restarted");
    rt::check_launch(code, blocks, arguments.size());
    rt::BoundLaunch bound{{kernel, &code}, blocks};
    std::vector<std::string> operands;
    for (size_t i = 0; i < arguments.size(); ++i) {
      const Value& parameter = code.values[code.parameters[i]];
      operands.push_back(
          std::visit([&](auto value) { return bind(*state, bound, parameter, value); }, arguments[i].value));
    }
    rt::queue_call(*state, *state->stream(stream), {code.name, join(operands, " "), {std::move(bound)}});
    return ACL_SUCCESS;
  } catch (...) {
    return rt::fail(__func__, ACL_ERROR_INVALID_PARAM);
  }
}

}  // namespace aivsim
