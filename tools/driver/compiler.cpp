#include "tools/driver/compiler.h"

#include <cstdio>
#include <cstdlib>
#include <set>
#include <sstream>
#include <utility>

#include <unistd.h>

#include "tools/driver/cache.h"
#include "tools/driver/instrument.h"
#include "tools/driver/rewriter.h"
#include "tools/driver/unit_flags.h"

namespace aivsim::driver {
namespace {

namespace fs = std::filesystem;

#if defined(__x86_64__)
constexpr bool kCanInstrument = true;
#else
constexpr bool kCanInstrument = false;
#endif

/// Whether it is a text that `-E` has made of Ascend C.
bool is_rewritten(const Argument& source) {
  const std::string& path = source.words[0];
  return (source.language == "c++-cpp-output" || (source.language.empty() && path.ends_with(".ii"))) &&
         fs::is_regular_file(path) && notes_in(read_whole(path));
}

Words undefined_symbols(const Words& objects) {
  const MemoryFile listing;
  const MemoryFile ignored;
  run_program(Words{"nm", "--undefined-only", "--demangle", "--just-symbols"} + objects, &listing, &ignored);
  Words symbols;
  std::istringstream lines(listing.contents());
  for (std::string line; std::getline(lines, line);) symbols.push_back(line);
  return symbols;
}

}  // namespace

fs::path find_prefix() {
  const fs::path folder = fs::read_symlink("/proc/self/exe").parent_path();
  for (const fs::path& prefix : {folder, folder.parent_path()}) {
    if (fs::exists(prefix / "include/aivsim/native")) return prefix;
  }
  throw UsageError("cannot find include/aivsim in " + folder.string() + " or in the folder above it");
}

bool suggests_utf16(std::string_view messages) { return messages.find("<U+0000>") != std::string_view::npos; }

Compiler::Compiler(const CommandLine& line) : line_(line) {
  const char* chosen = std::getenv("AIVSIM_CXX");
  program_ = chosen == nullptr || *chosen == 0 ? "g++" : chosen;
  if (const fs::path name = fs::path(program_).filename(); name == "aivsim-c++" || name == "bisheng")
    throw UsageError("AIVSIM_CXX must be the host's compiler");
  is_clang_ = program_ != "g++" && version().find("clang") != std::string::npos;
  if (!line.devkit.empty()) devkit_.emplace(line.devkit);
}

std::string Compiler::version() const {
  const MemoryFile text;
  run_program({program_, "--version"}, &text, &text);
  return text.contents();
}

std::string Compiler::identity() const {
  std::string all = version();
  for (const std::string& word : for_unit()) all += word + '\n';
  return all + digest_of(read_whole("/proc/self/exe"));
}

/// The flags come last, and so win.
Words Compiler::with(const Words& flags) const {
  Words words{program_, "-std=c++20", "-fno-strict-aliasing", "-ffp-contract=off"};
  // A register is known by its variable's place on the stack, which so must be its alone.
  // Shipped kernels read on past the end of an array, for which g++ would drop the loop's test.
  words = words + (is_clang_ ? Words{"-Xclang", "-disable-lifetime-markers", "-Qunused-arguments"}
                             : Words{"-fstack-reuse=none", "-fno-aggressive-loop-optimizations"});
  if (!line_.has("-g")) words.emplace_back("-O1");
  return words + flags + Words{"-isystem", prefix_ / "include"} +
         (devkit_ ? devkit_->include_flags() : Words{"-isystem", prefix_ / "include/ascendc"});
}

Words Compiler::for_unit() const {
  if (!kCanInstrument)
    throw UsageError("Ascend C needs an x86-64 host, whose instructions aivsim times and checks");
  // One process may load several builds of a kernel, which must share no variable.
  return with(unit_flags(line_, is_clang_) +
              (line_.entry && !is_clang_ ? Words{"-fno-gnu-unique"} : Words{}));
}

/// With what the vendor's compiler gives a source in its pass for the vector core.
Words Compiler::preprocessor() const {
  Words words{"-D__NPU_ARCH__=3510", "-D__NPU_DEVICE__",        "-D__CCE__",          "-D__CCE_AICORE__=310",
              "-D__CCE_IS_AICORE__", "-D__DAV_C310__",          "-D__DAV_C310_VEC__", "-D__DAV_VEC__",
              "-D__AIVSIM__",        "-DAIVSIM_KEEP_QUALIFIERS"};
  // Each stands for itself, so that `#ifndef __aicore__` does not define it away.
  for (const std::string_view name : qualifier_names())
    words.push_back("-D" + std::string(name) + "=" + std::string(name));
  for (const char* header : {devkit_ ? "aivsim/builtins.h" : "ascendc/types.h", "aivsim/native/launch.h",
                             "aivsim/native/libraries.h"})
    words = words + Words{"-include", header};
  if (line_.entry) words = words + Words{"-include", "aivsim/native/entry.h"};
  // Before the user's flags, whose headers may need these.
  Words command = for_unit();
  command.insert(command.begin() + 1, words.begin(), words.end());
  return command + Words{"-E"};
}

Words Compiler::libraries() const {
  const std::string folder = prefix_ / "lib";
  if (!fs::exists(folder + "/libaivsim.so"))
    throw UsageError("cannot find " + folder + "/libaivsim.so; build the target aivsim_shared");
  return {"-L" + folder, "-Xlinker", "-rpath", "-Xlinker", folder, "-laivsim"};
}

Words Compiler::as_it_is(const Argument& source) {
  if (source.language.empty()) return source.words;
  return {"-x", source.language == "asc" || source.language == "host" ? "c++" : source.language,
          source.words[0], "-x", "none"};
}

bool Compiler::needs_rewriting(const Argument& source) const {
  if (source.language != "c++" || source.words[0] == "-") return source.language == "asc";
  const MemoryFile text;
  const MemoryFile errors;
  run_program(plain() + Words{"-DAIVSIM_KEEP_QUALIFIERS", "-E", "-x", "c++", source.words[0]}, &text,
              &errors);
  return is_ascend_c(text.contents());
}

bool Compiler::is_unit(const Argument& source) const {
  return is_rewritten(source) || needs_rewriting(source);
}

bool Compiler::run(const Words& command, const MemoryFile* output) const {
  const MemoryFile errors;
  const Words colours = isatty(STDERR_FILENO) != 0 ? Words{"-fdiagnostics-color=always"} : Words{};
  const bool is_done = run_program(Words{command[0]} + colours + Words(command.begin() + 1, command.end()),
                                   output, &errors) == 0;
  const std::string messages = errors.contents();
  std::fputs(messages.c_str(), stderr);
  if (!is_done && suggests_utf16(messages)) {
    std::fprintf(stderr, "aivsim-c++: %s\n", kUtf16Note);
  } else if (!is_done && !devkit_ && may_need_devkit(messages)) {
    std::fputs(
        "aivsim-c++: note: if this is Ascend C's high-level API, which comes from the vendor's headers, give "
        "--asc-devkit=FOLDER with a copy of asc-devkit\n",
        stderr);
  }
  return is_done;
}

std::optional<std::string> Compiler::rewritten(const Argument& source, const Words& flags) const {
  const MemoryFile text;
  if (!run(preprocessor() + flags + Words{"-dD", "-dI"} + as_it_is(source), &text)) return std::nullopt;
  std::vector<std::string> own_folders{prefix_ / "include/ascendc", prefix_ / "include/aivsim"};
  // g++ names a system header by its real path if that is shorter.
  for (const char* header :
       {"ascendc/types.h", "aivsim/native/block.h", "aivsim/builtins.h", "ascendc/simt_api/asc_simt.h"})
    own_folders.push_back(fs::weakly_canonical(prefix_ / "include" / header).parent_path());
  const Rewritten result =
      rewrite(text.contents(), source.words[0],
              {own_folders, line_.is_for_cube, line_.entry, line_.is_operator, line_.is_simt});
  return result.text + trailer_of(result.notes);
}

std::optional<std::string> Compiler::text_of(const Argument& source, const Words& flags) const {
  return is_rewritten(source) ? read_whole(source.words[0]) : rewritten(source, flags);
}

bool Compiler::compile(const std::string& text, const Words& goal, const MemoryFile* output) const {
  const MemoryFile input(text);
  return run(for_unit() + goal + Words{"-x", "c++-cpp-output", input.path()}, output);
}

std::optional<std::string> Compiler::assembly_of(const std::string& text) const {
  const MemoryFile assembly;
  if (!compile(text, {"-S", "-o", "-"}, &assembly)) return std::nullopt;
  return instrument(assembly.contents(), notes_in(text).value());
}

bool Compiler::make_object(const std::string& text, const std::string& path) const {
  const std::optional<std::string> assembly = assembly_of(text);
  if (!assembly) return false;
  const MemoryFile input(*assembly);
  return run_program(for_unit() + Words{"-c", "-x", "assembler", input.path(), "-o", path}) == 0;
}

std::optional<fs::path> Compiler::kernel_library(const Argument& source, const Words& flags) const {
  const std::optional<std::string> text = rewritten(source, flags);
  if (!text) return std::nullopt;
  const std::string digest = digest_of(identity() + *text);
  const fs::path library = cached(digest + ".so", [&](const fs::path& path) {
    const MemoryFile object;
    const std::optional<Words> needed =
        make_object(*text, object.path()) ? devkit_objects({object.path()}) : std::nullopt;
    return needed &&
           run(plain() + Words{"-shared", "-Wl,-Bsymbolic", object.path(), "-o", path} + *needed, nullptr);
  });
  return library.empty() ? std::nullopt : std::optional(library);
}

std::optional<Words> Compiler::devkit_objects(Words objects) const {
  const Words command = with({"-O0", "-w", "-fPIC"});
  std::set<std::string> sources;
  Words all;
  while (devkit_ && !objects.empty()) {
    for (const std::string& source :
         devkit_->sources_defining(undefined_symbols(std::exchange(objects, {})))) {
      if (!sources.insert(source).second) continue;
      const MemoryFile text;
      if (!run(command + Words{"-E", source}, &text)) return std::nullopt;
      objects.push_back(cached(digest_of(version() + text.contents()) + ".o", [&](const fs::path& path) {
        return run(command + Words{"-c", "-x", "c++-cpp-output", text.path(), "-o", path}, nullptr);
      }));
      if (objects.back().empty()) return std::nullopt;
    }
    all = all + objects;
  }
  return all;
}

}  // namespace aivsim::driver
