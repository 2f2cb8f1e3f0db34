// The parts of the rewriter. Each throws SourceError.
#pragma once

#include <algorithm>
#include <functional>

#include "tools/driver/declarations.h"
#include "tools/driver/unit_notes.h"

namespace aivsim::driver {

/// A declaration or definition that has a device qualifier.
struct Function {
  /// Its first qualifier.
  size_t start = 0;
  size_t name = Source::kNone;
  /// Its opening brackets, as far as it has them.
  size_t parameters = Source::kNone;
  size_t body = Source::kNone;
  /// The token that ends its head.
  size_t head_end = 0;
  bool is_kernel = false;
  bool is_vector_function = false;
  /// Threads run it. It is an entry if they start there.
  bool is_simt = false;
  bool is_simt_entry = false;
  /// Marked `__vector__`, so that as a kernel it runs on the scalar unit.
  bool is_for_vector_core = false;
  /// An expression, from `__launch_bounds__` or `__maxnreg__`. Empty without either.
  std::string most_threads{};
  /// A library has marked it as work of the scalar pipe.
  bool is_on_scalar_pipe = false;
  /// The qualifier that gives it to a unit which is not simulated, if it has one.
  struct OtherUnit {
    std::string name;
    std::string_view purpose;
  } other_unit{};
};

inline Span tokens_of(const Source& source, const Function& function) {
  return {function.start, function.body == Source::kNone ? function.head_end : source.partner(function.body)};
}

/// Extends the last of the ranges, if the line continues that.
inline void add_line(const Source& source, Place line, std::vector<UnitNotes::Lines>& ranges) {
  if (ranges.empty() || line.line - ranges.back().last > 1 || ranges.back().file != source.file(line))
    ranges.push_back({source.file(line), line.line});
  ranges.back().last = line.line;
}

inline bool is_in_folders(const std::string& file, const std::vector<std::string>& folders) {
  return std::any_of(folders.begin(), folders.end(),
                     [&](const std::string& folder) { return file.starts_with(folder + '/'); });
}

/// Its text, with spaces in place of the unused declarations of device libraries. Nothing if it includes no
/// such library.
std::optional<std::string> pruned(const Source& source, const std::vector<std::string>& own_folders,
                                  bool is_simt);

/// The qualifiers must be erased already.
void separate_address_spaces(Source& source, const std::vector<Declaration>& declarations);

void instantiate_by_calls(Source& source, const std::vector<Declaration>& declarations);

void refer_to_static_members(Source& source, const std::vector<Declaration>& declarations);

/// Erases the qualifiers. In a unit for the cube, every kernel is the cube's, and in one for SIMT, threads
/// run all that is not marked otherwise.
std::vector<Function> take_qualifiers(Source& source, bool is_for_cube, bool is_simt);

/// Where in its text the launches with four values are, which only a SIMT kernel's has.
std::vector<size_t> thread_launches(const Source& source);
/// Those that aivsim has in the place of a library's, since they talk to the vendor's runtime.
bool is_simt_service(std::string_view name);
/// Keeps the SIMT functions apart from those of the C library with the same names.
void separate_simt_names(Source& source, const std::vector<Function>& functions,
                         const std::function<bool(size_t)>& is_own);
/// Outside threads, `blockIdx.x` and `gridDim.x` are the block's index and the count of blocks.
void read_block_without_threads(Source& source, const Function& function);
/// A `half` here converts to a number and from one, so `?:` could not choose between the two. This promotes
/// the operand that stands opposite a plain number.
void promote_choices(Source& source, const Function& function);
/// The statement with which its body begins.
std::string thread_prologue(const Source& source, const Function& entry,
                            const std::vector<Function>& functions);
/// Those of device functions that may make a volatile access. The host's compiler does not say which do.
std::vector<UnitNotes::Lines> volatile_lines(const Source& source, const std::vector<Function>& functions);

void choose_c_library(Source& source, const std::vector<Function>& functions);

void resolve_tiling(Source& source, const std::vector<Function>& functions);

/// Gives the tokens that it has replaced, in order.
std::vector<Span> refuse_other_units(Source& source, const std::vector<Function>& functions,
                                     bool has_threads);

/// `keyword` is `asm`. Whether only the device could run it.
bool is_device_assembly(const Source& source, size_t keyword);
/// Replaces it by a built-in, if there is one that does the same.
void translate_assembly(Source& source, size_t keyword);

/// `attribute` is the first bracket of `[[block_local]]`.
void make_block_local(Source& source, size_t attribute);

/// Of the user's own device functions.
std::vector<UnitNotes::Lines> lines_without_ub(const Source& source, const std::vector<Function>& functions);

/// Renames, in the tokens that are aivsim's own, each built-in whose name the user's code declares. In a unit
/// without threads, so it does their variables.
void yield_names(Source& source, const std::vector<Declaration>& declarations,
                 const std::function<bool(size_t)>& is_own, bool has_threads);

/// Erases the macros' definitions, the `#include` lines and the loops' pragmas. Gives the unroll counts, as
/// expressions, by the token of their loop.
std::map<size_t, std::string> take_directives(Source& source);

/// `keyword` is `for`, `while` or `do`. Gives the `while` that ends a `do`, and otherwise kNone.
size_t guard_loop(Source& source, size_t keyword, const std::string& guard, const std::string& unroll);

/// Places what the statement that starts here declares in UB, if it declares anything there.
void place_in_ub(Source& source, size_t statement, bool in_device_code);

/// `at` is the `<<` of `<<<`.
void rewrite_launch(Source& source, size_t at, const std::vector<Function>& functions);

/// Empty for one that has none.
std::vector<std::string_view> parameter_names(const Source& source, const Function& function);

/// Text for the end of the unit, by which `aivsim run` calls the kernel `wanted`, or without a name the only
/// one. An operator's takes its template arguments from the tiling key. May throw UsageError too.
std::string entry_point(Source& source, const std::vector<Function>& functions,
                        const std::vector<Declaration>& declarations, const std::string& wanted,
                        bool is_operator);

inline bool starts_launch(std::string_view before, std::string_view first, std::string_view second) {
  return first == "<<" && second == "<" && before != "operator";
}

}  // namespace aivsim::driver
