// A launch of a natively compiled kernel.
#include "aivsim/native/launch.h"

#include "aivsim/native/block.h"
#include "isa/base/strings.h"
#include "runtime/acl/launches.h"
#include "runtime/native/kernel.h"
#include "runtime/native/source_files.h"

namespace aivsim::native {
namespace {

/// The names of macros and expressions can be long.
constexpr size_t kLongestName = 60;

std::string shortened(std::string_view text) {
  return printable(text.substr(0, kLongestName)) + (text.size() > kLongestName ? "..." : "");
}

/// Replaces a device address by the host's. A pointer that is none is remembered too, for its message.
std::optional<rt::Range> to_host(const rt::Memory& memory, uint8_t* word, const std::string& name,
                                 bool is_pointer) {
  auto* const pointer = load_as<uint8_t*>(word);
  if (rt::Memory::side_of(pointer) != rt::Side::kDevice)
    return is_pointer ? std::optional(rt::Range{nullptr, pointer, 0, name}) : std::nullopt;
  const rt::Range range = memory.range(rt::Side::kDevice, pointer, 0, 0, name);
  store_as(word, range.begin);
  return rt::Range{range.allocation, range.allocation->data(), range.allocation->size(), name};
}

/// What the cost table says of a bound argument.
std::string operand_text(const Launch::Argument& argument, const std::vector<rt::Range>& ranges) {
  const auto* const bytes = static_cast<const uint8_t*>(argument.bytes);
  if (argument.kind == Launch::Argument::kOther || argument.size > sizeof(uint64_t)) return "{}";
  if (argument.kind == Launch::Argument::kPointer) {
    const rt::Range& range = ranges.back();
    const uint64_t left = range.end() - load_as<const uint8_t*>(bytes);
    return fmt::format("{}[{}]", name_of(argument.type), left * 8 / bits_of(argument.type));
  }
  const uint64_t bits = load_bits(bytes, argument.size);
  if (is_float(argument.type)) return fmt::format("{:g}", to_double(bits, argument.type));
  if (!ranges.empty() && bits - rt::number_of_address(ranges.back().begin) <= ranges.back().bytes &&
      bits != 0)
    return "address";
  return is_signed(argument.type) ? std::to_string(static_cast<int64_t>(extend(bits, argument.type)))
                                  : std::to_string(bits);
}

}  // namespace

void Launch::queue(std::function<void()> body, const std::vector<Argument>& arguments) const noexcept {
  if (in_kernel()) fault(kinds::kInvalidOperand, "a kernel cannot launch another");
  const SourceLoc loc{intern(file_), line_};
  std::shared_ptr<rt::Queue> queue;
  try {
    const rt::Locked state;
    queue = state->stream(stream_);
    require_block_count(blocks_, loc);
    std::vector<rt::Range> ranges;
    std::vector<std::string> operands;
    for (size_t i = 0; i < arguments.size(); ++i) {
      const Argument& argument = arguments[i];
      const std::string name = i < names_.size() ? shortened(names_[i]) : fmt::format("argument {}", i + 1);
      for (size_t at = 0; at + sizeof(void*) <= argument.size; at += sizeof(void*)) {
        if (auto range = to_host(state->memory, static_cast<uint8_t*>(argument.bytes) + at, name,
                                 argument.kind == Argument::kPointer))
          ranges.push_back(std::move(*range));
      }
      operands.push_back(operand_text(argument, ranges));
    }
    rt::BoundLaunch bound{nullptr, static_cast<uint64_t>(blocks_)};
    for (const rt::Range& range : ranges) bound.arguments.push_back({range});
    LaunchShape shape{.dynamic_ub_bytes = ub_bytes_};
    if (grid_and_threads_) {
      const auto& [grid, threads] = *grid_and_threads_;
      shape.grid = {grid.x, grid.y, grid.z};
      shape.threads = {threads.x, threads.y, threads.z};
    }
    bound.run = [ranges, body = std::move(body), name = shortened(kernel_), loc, count = arguments.size(),
                 flags = flags_, shape, sources = sources_of_image(file_),
                 &memory = state->memory](const rt::Settings& settings, LaunchOptions options) {
      options.shape = shape;
      Kernel kernel(body, GrowingCode(name, loc, count, sources), DeviceMemory(memory, ranges), settings,
                    flags, options);
      return kernel.run(options);
    };
    rt::queue_call(*state, *queue, {shortened(kernel_), join(operands, " "), {std::move(bound)}});
  } catch (...) {
    const rt::Fault fault = rt::current_fault(ACL_ERROR_INVALID_PARAM);
    rt::fail("the launch", ACL_ERROR_INVALID_PARAM);
    const rt::Locked state;
    if (queue && queue->fault.status == ACL_SUCCESS) queue->fault = fault;
  }
}

}  // namespace aivsim::native
