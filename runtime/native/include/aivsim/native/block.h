// What a natively compiled kernel can ask about its block and the chip, and how it reports misuse.
#pragma once

#include <string>

#include "aivsim/native/instruction.h"

namespace aivsim::native {

struct Chip {
  std::string name;
  uint32_t cores = 0;
  double clock_mhz = 0;
  uint64_t ub_bytes = 0;
  uint64_t usable_ub_bytes = 0;  ///< The rest belongs to the compiler.
  uint64_t l2_bytes = 0;
  uint64_t device_bytes = 0;
};

/// From the config of AIVSIM_OPTIONS. Host code may ask too.
Chip chip();

/// Bit 60 has casts saturate by CTRL and not by their traits, and bit 48 keeps infinities and NaN.
inline constexpr uint64_t kCtrlAtLaunch = 0x1001'0000'0000'0008;

struct Block {
  uint64_t index = 0;
  uint64_t count = 0;
  /// The low 32 bits of an address in it are the offset.
  uint8_t* ub = nullptr;
  uint64_t usable_ub_bytes = 0;
  uint64_t core = 0;
};

/// Whether this thread is running a kernel. Otherwise block(), block_local() and issue() end the program.
bool in_kernel();
bool in_vector_function();
const Block& block();

/// Zeros at the start of each block, and the same bytes for the same `key` until its end.
void* block_bytes(const void* key, size_t bytes);
template <class T>
T& block_local() {
  static_assert(std::is_trivially_destructible_v<T>);
  static const char key = 0;
  return *static_cast<T*>(block_bytes(&key, sizeof(T)));
}

/// Makes a global variable private to each block, which starts with the value that it has now. Gives true.
bool make_block_local(void* variable, size_t bytes);

/// Since the launch began, as far as the scalar unit has come. Without timing, each instruction takes one.
uint64_t nanoseconds();
/// The trip, from 0, of the hardware loop that lies so many levels out from the innermost.
uint32_t hardware_loop_trip(size_t level);

/// For the rest of the block, `hook` is called before each vector function begins. It may issue.
void before_vector_functions(void (*hook)());
/// The same before each load or store of UB or GM that the kernel makes through a pointer or a reference.
using RawAccessHook = void (*)(uintptr_t address, size_t bytes, bool writes, bool by_library);
void before_raw_accesses(RawAccessHook hook);

/// Says that a queue hands out these bytes of UB, so that the cure for a race on them can name its calls.
void declare_queue_buffer(uint64_t offset, uint64_t bytes);

/// Says that these bytes of UB are one buffer, which no access should leave.
void declare_buffer(uint64_t offset, uint64_t bytes);
/// Makes them undefined again, as they are allocated anew.
void forget_contents(uint64_t offset, uint64_t bytes);
/// For a message: the buffers that were declared since the block began, or since release_buffers().
std::string live_buffers();
void release_buffers();

/// Where the user's code is now, as `file:line`, for a later message. It lives as long as the process.
const char* place();

/// UB for a `__ubuf__` array that a kernel declares. The same `key` gets the same bytes throughout a block.
void* static_ub(const void* key, size_t bytes, size_t alignment);
/// How much of UB, from address 0, static_ub() leaves for tensors.
uint64_t dynamic_ub_bytes();

/// Ends the block and the launch. `kind` is that of a diagnostic, such as `invalid-operand` or `deadlock`.
[[noreturn]] void fault(const char* kind, const std::string& message);
/// The fault of a kernel that comes to code for a unit which is not simulated.
[[noreturn]] void refuse_unsupported(const char* message);
void warn(const char* kind, const std::string& message);
/// On the host it does nothing.
void warn_of_cut(const char* name, int64_t given, uint64_t kept, size_t bits);

/// A parameter as the vendor's type for it holds it, with a warning if that is not what was given.
template <class Narrow>
constexpr Narrow narrowed(int64_t given, const char* name) {
  const auto kept = static_cast<Narrow>(given);
  if (kept != given && !std::is_constant_evaluated()) warn_of_cut(name, given, kept, 8 * sizeof kept);
  return kept;
}

}  // namespace aivsim::native
