// The one call that runs a kernel: code, buffers and options in, a result out.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "sim/launch.h"

namespace aivsim {

/// The memory behind a GM pointer. The kernel reads and writes it in place, and faults outside it.
struct HostBuffer {
  std::span<uint8_t> bytes;
  std::string name{};   ///< For messages; the parameter's name if empty.
  uint64_t offset = 0;  ///< Where in `bytes` the pointer points.
  uint32_t skew = 0;    ///< As for Buffers::add().
  /// The device rounds the allocation up to a multiple of this, and an access to that padding only warns.
  uint32_t granule = 1;
  WrittenPart written{};
  /// For launches that share a ChipHistory: its address on the device, which must be as aligned as `skew`
  /// says.
  std::optional<uint64_t> placed_at{};
};

/// A buffer for a GM pointer. For any other parameter, its bits as a scalar register holds them.
using RunArgument = std::variant<HostBuffer, uint64_t>;

inline bool is_gm_pointer(const Type& type) {
  return type.is(TypeKind::kPointer) && type.space == Space::kGm;
}

/// The function `entry` of `.pto` text, chosen as by Program::entry(). `file` is the name that messages use.
/// Throws InputError.
Code lower_kernel(std::string_view text, std::string_view file, std::string_view entry, const Config& config);
Code lower_kernel_file(const std::filesystem::path& path, std::string_view entry, const Config& config);

/// Throws InputError unless there is one of the right kind for each parameter.
void require_suitable(const Code& code, const std::vector<RunArgument>& arguments);

/// `code` must have been lowered for `config`. Buffers may overlap. Throws InputError, before anything runs,
/// if the arguments or the number of blocks do not suit; a fault is a diagnostic in the result.
LaunchResult run_kernel(const Code& code, const Config& config, const std::vector<RunArgument>& arguments,
                        const LaunchOptions& options = {});

}  // namespace aivsim
