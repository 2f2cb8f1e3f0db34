#include "sim/run.h"

#include <algorithm>

#include "isa/base/strings.h"
#include "isa/text/reader.h"
#include "sim/io/files.h"

namespace aivsim {
namespace {

constexpr size_t kNamesShown = 3;

uintptr_t host_address(std::span<uint8_t> bytes) { return reinterpret_cast<uintptr_t>(bytes.data()); }

/// Arguments whose bytes overlap. They become one buffer, so that the checker and the L2 see them as the
/// same.
struct Overlapping {
  std::span<uint8_t> whole;
  uint32_t skew = 0;
  uint32_t granule = 1;
  WrittenPart written{};
  std::optional<uint64_t> placed_at{};
  std::vector<size_t> members{};
  /// If it has padding, the kernel works on this copy.
  std::vector<uint8_t> padded{};
};

/// In the order of the parameters, so that nothing depends on where the host put the memory.
std::vector<Overlapping> group_buffers(const std::vector<RunArgument>& arguments) {
  std::vector<size_t> by_address;
  for (size_t i = 0; i < arguments.size(); ++i) {
    if (std::holds_alternative<HostBuffer>(arguments[i])) by_address.push_back(i);
  }
  const auto extent = [&](size_t argument) {
    const std::span<uint8_t> bytes = std::get<HostBuffer>(arguments[argument]).bytes;
    return std::pair(host_address(bytes), bytes.size());
  };
  std::sort(by_address.begin(), by_address.end(), [&](size_t a, size_t b) { return extent(a) < extent(b); });
  std::vector<Overlapping> groups;
  for (const size_t argument : by_address) {
    const auto& buffer = std::get<HostBuffer>(arguments[argument]);
    const uintptr_t start = host_address(buffer.bytes);
    if (groups.empty() || start - host_address(groups.back().whole) >= groups.back().whole.size())
      groups.push_back({buffer.bytes, buffer.skew, buffer.granule, buffer.written, buffer.placed_at});
    std::span<uint8_t>& whole = groups.back().whole;
    whole = {whole.data(), std::max(whole.size(), start - host_address(whole) + buffer.bytes.size())};
    groups.back().members.push_back(argument);
  }
  for (Overlapping& group : groups) std::sort(group.members.begin(), group.members.end());
  std::sort(groups.begin(), groups.end(),
            [](const Overlapping& a, const Overlapping& b) { return a.members < b.members; });
  return groups;
}

/// Adds the buffers to `memory`, and gives each parameter's value.
std::vector<uint64_t> place_arguments(const Code& code, const std::vector<RunArgument>& arguments,
                                      std::vector<Overlapping>& groups, Buffers& memory) {
  std::vector<uint64_t> values;
  for (const RunArgument& argument : arguments)
    values.push_back(std::holds_alternative<uint64_t>(argument) ? std::get<uint64_t>(argument) : 0);
  for (Overlapping& group : groups) {
    std::vector<std::string> names;
    for (const size_t argument : group.members) {
      std::string name = std::get<HostBuffer>(arguments[argument]).name;
      if (name.empty()) name = "%" + code.values[code.parameters[argument]].name;
      if (names.size() < kNamesShown && std::find(names.begin(), names.end(), name) == names.end())
        names.push_back(std::move(name));
    }
    std::span<uint8_t> bytes = group.whole;
    const size_t padding = (group.granule - bytes.size() % group.granule) % group.granule;
    if (padding != 0) {
      group.padded.assign(bytes.size() + padding, kPoison);
      std::copy(bytes.begin(), bytes.end(), group.padded.begin());
      bytes = {group.padded.data(), bytes.size()};
    }
    const uint64_t base =
        memory.add(join(names, " and "), bytes, group.skew, padding, group.written, group.placed_at);
    for (const size_t argument : group.members) {
      const auto& buffer = std::get<HostBuffer>(arguments[argument]);
      values[argument] = base + (host_address(buffer.bytes) - host_address(group.whole)) + buffer.offset;
    }
  }
  return values;
}

}  // namespace

Code lower_kernel(std::string_view text, std::string_view file, std::string_view entry,
                  const Config& config) {
  const Program program = read_program(text, file);
  return lower(program, program.entry(entry), config.target());
}

Code lower_kernel_file(const std::filesystem::path& path, std::string_view entry, const Config& config) {
  return lower_kernel(read_document(path, kMaxKernelBytes), path.string(), entry, config);
}

void require_suitable(const Code& code, const std::vector<RunArgument>& arguments) {
  if (arguments.size() != code.parameters.size())
    throw InputError(code.loc, "@{} takes {} arguments, but got {}", printable(code.name),
                     code.parameters.size(), arguments.size());
  for (size_t i = 0; i < arguments.size(); ++i) {
    const Value& parameter = code.values[code.parameters[i]];
    const bool is_buffer = std::holds_alternative<HostBuffer>(arguments[i]);
    if (is_buffer != is_gm_pointer(parameter.type))
      throw InputError(code.loc, "%{} is {}, but got a {}", printable(parameter.name),
                       to_string(parameter.type), is_buffer ? "buffer" : "number");
  }
}

LaunchResult run_kernel(const Code& code, const Config& config, const std::vector<RunArgument>& arguments,
                        const LaunchOptions& options) {
  require_block_count(options.blocks);
  require_suitable(code, arguments);
  Buffers memory;
  std::vector<Overlapping> groups = group_buffers(arguments);
  const std::vector<uint64_t> values = place_arguments(code, arguments, groups, memory);
  LaunchResult result = launch(code, config, memory, values, options);
  for (const Overlapping& group : groups) {
    if (!group.padded.empty()) std::copy_n(group.padded.begin(), group.whole.size(), group.whole.begin());
  }
  return result;
}

}  // namespace aivsim
