// Writes small kernels one operation to a line, for tests that are about order and addresses.
//
// In a line, `%u256` is a pointer to UB byte 256, `%g256` one to byte 256 of the kernel's buffer `%gm`, `%l8`
// the i64 8, `%w8` the i32 8, `%x8` the index 8, and `%block` the block's index. All elements are i32.
#pragma once

#include "tests/support/kernel.h"

namespace aivsim::testing {

using Script = std::vector<std::string>;

inline constexpr size_t kScriptGmBytes = 8192;

/// The whole kernel. Line 1 declares everything, so the script's first line is line 2.
std::string kernel_of(const Script& script);
/// Runs it on a buffer of zeros, unless `setup` has one.
Outcome run_script(const Script& script, Setup setup = {});

/// Such as `error race 5 2; warning deadlock 7`: each diagnostic with its lines. Empty for a silent run.
std::string summary_of(const LaunchResult& result, std::string_view only_kind = {});
/// `text` with the operations that its race messages ask for put in.
std::string with_cures(const std::string& text, const LaunchResult& result);

namespace ops {

struct Shape {
  int bytes = 256;
  int rows = 1;
  int ub_stride = 0;
  int gm_stride = 0;
};

std::string copy_in(const std::string& gm, const std::string& ub, Shape shape = {});
std::string copy_out(const std::string& ub, const std::string& gm, Shape shape = {});
std::string copy_within(const std::string& from, const std::string& to, int bytes = 256);
/// `operation` with atomic addition on.
std::string atomic(const std::string& operation);
/// Defines `name` as `base` plus `index` times `bytes`. Names with a `g` after the `%` point to GM.
std::string advance(const std::string& name, const std::string& base, const std::string& index, int bytes);

// Pipes go by the end of their names: S, V, MTE2, MTE3 or ALL.
std::string set_flag(const std::string& from, const std::string& to, int id = 0);
std::string wait_flag(const std::string& from, const std::string& to, int id = 0);
/// A set and its wait.
std::string flag(const std::string& from, const std::string& to, int id = 0);
std::string barrier(const std::string& pipe);
std::string get_buf(const std::string& pipe, int id = 0, int mode = 0);
std::string rls_buf(const std::string& pipe, int id = 0);
inline constexpr const char* kSyncAll = "aiv.sync_all";

/// Opens a loop of `trips` trips, which kEnd closes.
std::string loop(const std::string& index, int trips);
/// Opens a region that only this block runs.
std::string only_block(int block);
/// Opens a vector function in which `%all` is a full mask, `%half` its lower half, and `%ones` a vector.
std::string function();
inline constexpr const char* kEnd = "}";

std::string load(const std::string& result, const std::string& ub);
std::string store(const std::string& value, const std::string& ub, const std::string& mask = "%all");
std::string add(const std::string& result, const std::string& a, const std::string& b,
                const std::string& mask = "%all");
/// The lanes `first`, `first` + 1, and so on.
std::string count_from(const std::string& result, int first);
std::string gather(const std::string& result, const std::string& ub, const std::string& offsets,
                   const std::string& mask = "%all");
std::string scatter(const std::string& value, const std::string& ub, const std::string& offsets,
                    const std::string& mask = "%all");
std::string mem_bar(const std::string& kind);
std::string load_scalar(const std::string& result, const std::string& pointer);
std::string store_scalar(const std::string& value, const std::string& pointer);
/// The same past the data cache.
std::string load_direct(const std::string& result, const std::string& gm);
std::string store_direct(const std::string& value, const std::string& gm);
/// Of one line of the data cache, or of all.
std::string flush(const std::string& gm, bool all = false);
/// Loops until the element at `gm` is not 0.
std::string spin_on(const std::string& gm);
/// A whole vector function that reads, or that writes, the 256 bytes at `ub`.
std::string vector_read(const std::string& ub);
std::string vector_write(const std::string& ub);

inline constexpr const char* kVector = "!pto.vreg<64xi32>";
inline constexpr const char* kMask = "!pto.mask<b32>";
inline constexpr const char* kUb = "!pto.ptr<i32, ub>";
inline constexpr const char* kGm = "!pto.ptr<i32, gm>";

}  // namespace ops
}  // namespace aivsim::testing
