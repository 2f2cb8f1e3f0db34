#include "tools/driver/unit_flags.h"

#include <algorithm>

#include "tools/driver/word_list.h"

namespace aivsim::driver {
namespace {

constexpr std::string_view kForBoth =
    // One kind of code, position-independent whether it need be or not, with no work that the device lacks.
    "-O1 -fPIC -fno-semantic-interposition -fno-stack-protector -U_FORTIFY_SOURCE -fcf-protection=none "
    "-fno-tree-vectorize -fno-tree-slp-vectorize -fno-unroll-loops "
    // Call stacks, down to the column.
    "-fno-omit-frame-pointer -mno-omit-leaf-frame-pointer -fno-optimize-sibling-calls "
    "-fasynchronous-unwind-tables -gdwarf-4 -gcolumn-info "
    // Hooks push, follow the jumps, and must not come within a sequence that the linker rewrites.
    "-mno-red-zone -fno-jump-tables -ftls-model=initial-exec "
    // A loop may be endless, 0 is an address in UB, and a large frame must meet the stack's guard.
    "-fno-finite-loops -fno-delete-null-pointer-checks -fstack-clash-protection "
    // An infinity may be a constant expression such as 1.0 / 0.
    "-fno-trapping-math "
    // Libraries have attributes for the device's compiler.
    "-Wno-attributes";
constexpr std::string_view kForGcc =
    // The frame comes first, no call is copied, and memcpy stays a call.
    "-fno-shrink-wrap -fno-thread-jumps --param=max-completely-peel-times=0 -mstringop-strategy=libcall "
    // Lines are the same under -g1 and -g2. `-dA` names the parts of the debug information, as clang always
    // does.
    "-gno-statement-frontiers -gno-inline-points -gno-variable-location-views -dA";
constexpr std::string_view kForClang =
    // The frame comes first, and no call is copied.
    "-mllvm -enable-shrink-wrap=false -mllvm -simplifycfg-max-small-block-size=0 -mllvm "
    "-jump-threading-threshold=0 "
    "-mllvm -disable-tail-duplicate -mllvm -disable-early-taildup -mllvm -tail-dup-placement=false "
    // Calls that are merged lose their lines.
    "-mllvm -enable-tail-merge=false -mllvm -simplifycfg-hoist-common=false -mllvm "
    "-simplifycfg-sink-common=false "
    // It keeps the full names of functions under -g1.
    "-fdebug-info-for-profiling";

/// After `-f` or `-fno-`, the starts of the flags that are about the language, the messages or the symbols.
/// All others are about the code.
constexpr std::string_view kKeptFeatures =
    "diagnostics- color-diagnostics caret-diagnostics ansi-escape-codes show- message-length max-errors "
    "error-limit elide-type pretty-templates spell-checking track-macro-expansion macro- template- "
    "constexpr- "
    "bracket-depth concepts coroutines char8_t permissive ms- gnu- asm declspec blocks operator-names "
    "access-control dollars-in-identifiers extended-identifiers ext-numeric-literals input-charset "
    "exec-charset "
    "wide-exec-charset tabstop signed- unsigned- short- pack-struct lax-vector-conversions abi- clang-abi- "
    "exceptions cxx-exceptions rtti threadsafe-statics elide-constructors implicit- sized-deallocation "
    "aligned- "
    "new- delayed-template-parsing relaxed-template- visibility openmp wrapv fast-math finite-math-only "
    "math-errno rounding-math single-precision-constant fp-contract canonical-system-headers "
    "working-directory";

bool shapes_code(std::string_view flag) {
  if (flag.starts_with("-f")) {
    static const Words kept = split_response_file(kKeptFeatures);
    const std::string_view feature = flag.substr(flag.starts_with("-fno-") ? 5 : 2);
    return std::none_of(kept.begin(), kept.end(),
                        [&](const std::string& start) { return feature.starts_with(start); });
  }
  return flag.starts_with("-O") || flag.starts_with("-m") || flag.starts_with("--param") ||
         flag.starts_with("-save-temps") || flag.starts_with("-Wp,-D_FORTIFY_SOURCE") ||
         is_in(flag, " -p -pg -P --coverage -coverage ");
}

}  // namespace

Words unit_flags(const CommandLine& line, bool is_clang) {
  Words flags;
  bool is_for_debugger = false;
  for (const Argument& argument : line.arguments) {
    if (argument.kind != Argument::Kind::kFlag) continue;
    const std::string& flag = argument.words.front();
    if (flag.starts_with("-g") && !flag.starts_with("-gcc-")) {
      if (is_in(flag, " -g0 -g1 -ggdb0 -ggdb1 -gline-tables-only -gmlt ")) is_for_debugger = false;
      if (is_in(flag, " -g -g2 -g3 -ggdb -ggdb2 -ggdb3 -glldb ") || flag.starts_with("-gdwarf"))
        is_for_debugger = true;
    } else if (flag.starts_with("-ffile-prefix-map=")) {
      // Reports read the source that the debug information names.
      flags.push_back("-fmacro" + flag.substr(std::string_view("-ffile").size()));
    } else if (!shapes_code(flag)) {
      flags.insert(flags.end(), argument.words.begin(), argument.words.end());
    }
  }
  for (const std::string_view list : {kForBoth, is_clang ? kForClang : kForGcc}) {
    for (const std::string& flag : split_response_file(list)) flags.push_back(flag);
  }
  flags.emplace_back(is_for_debugger ? "-g2" : "-g1");
  return flags;
}

}  // namespace aivsim::driver
