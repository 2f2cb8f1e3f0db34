// aivsim-c++: compiles Ascend C for the simulator with the host's compiler. docs/ascendc.md is its manual.
#include <cstdio>
#include <cstdlib>
#include <deque>
#include <filesystem>
#include <optional>

#include <unistd.h>

#include "isa/base/strings.h"
#include "tools/driver/instrument.h"
#include "tools/driver/process.h"
#include "tools/driver/rewriter.h"
#include "tools/driver/unit_flags.h"

namespace aivsim::driver {
namespace {

namespace fs = std::filesystem;
using Goal = CommandLine::Goal;
using Kind = Argument::Kind;

constexpr size_t kMostResponseFiles = 1000;
#if defined(__x86_64__)
constexpr bool kCanInstrument = true;
#else
constexpr bool kCanInstrument = false;
#endif

constexpr const char* kUsage = R"(Usage: aivsim-c++ [FLAG]... FILE...

Compiles Ascend C programs for the simulator:  aivsim-c++ kernel.asc -o app && ./app

A source is Ascend C if it is named *.asc, follows -x asc, or has a launch or a device qualifier.
Flags are those of the host compiler, which is g++ or else $AIVSIM_CXX, and:

  --npu-arch=dav-3510   the only architecture; optional
  --cce-auto-sync=off   adds no flags between the scalar pipe and the others
  -E                    writes the rewritten text
  -S                    writes the assembly, with the hooks that time and check scalar code
  -g                    for gdb; changes no instruction
  --print-prefix        names the folder that has aivsim's include/ and lib/

Ascend C is always compiled at -O1, so that no flag changes a cycle. Flags such as -O3, -march, -flto and
-fsanitize apply only to the other sources, and -s is ignored.

The program takes its options from $AIVSIM_OPTIONS, such as '--html report.html'.
)";

Words operator+(Words first, const Words& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Words expanded(Words words) {
  size_t files = 0;
  for (auto word = words.begin(); word != words.end();) {
    if (!word->starts_with('@')) {
      ++word;
      continue;
    }
    if (++files > kMostResponseFiles) throw UsageError("'" + *word + "' includes itself");
    const Words inside = split_response_file(read_whole(word->substr(1)));
    word = words.insert(words.erase(word), inside.begin(), inside.end());
  }
  return words;
}

/// The folder with include/ and lib/: the program's own in a build, and the one above once it is installed.
fs::path find_prefix() {
  const fs::path folder = fs::read_symlink("/proc/self/exe").parent_path();
  for (const fs::path& prefix : {folder, folder.parent_path()}) {
    if (fs::exists(prefix / "include/aivsim/native")) return prefix;
  }
  throw UsageError("cannot find include/aivsim in " + folder.string() + " or in the folder above it");
}

class Driver {
 public:
  explicit Driver(CommandLine line) : line_(std::move(line)) {
    const char* chosen = std::getenv("AIVSIM_CXX");
    compiler_ = chosen == nullptr || *chosen == 0 ? "g++" : chosen;
    if (fs::path(compiler_).filename() == "aivsim-c++")
      throw UsageError("AIVSIM_CXX must be the host's compiler");
    if (compiler_ != "g++") {
      const MemoryFile version;
      run_program({compiler_, "--version"}, &version, &version);
      is_clang_ = version.contents().find("clang") != std::string::npos;
    }
  }

  int run() {
    for (const std::string& warning : line_.warnings)
      std::fprintf(stderr, "aivsim-c++: warning: %s\n", warning.c_str());
    if (line_.goal == Goal::kVersion) become({compiler_, "--version"});
    const Words sources = line_.words_of(Kind::kSource);
    if (sources.empty() && (line_.goal != Goal::kLink || line_.words_of(Kind::kLinkerInput).empty())) {
      // Build systems ask the compiler about itself.
      if (line_.has("-print-") || line_.has("-dump") || line_.has("-v"))
        become(Words{compiler_} + line_.words_of(Kind::kFlag));
      throw UsageError("no input files; see aivsim-c++ --help");
    }
    for (const std::string& source : sources) {
      std::error_code ignored;
      if (source != "-" && access(source.c_str(), R_OK) != 0)
        throw std::system_error(errno, std::generic_category(), "cannot read " + source);
      if (fs::is_regular_file(source) && is_utf16(read_whole(source)))
        throw UsageError(source + " is UTF-16; save it as UTF-8");
      if (fs::is_regular_file(source) && fs::equivalent(source, line_.output, ignored))
        throw UsageError("the output would replace the input " + source);
    }
    if (line_.goal == Goal::kLink) return link();
    if (sources.size() > 1 && !line_.output.empty() && line_.goal != Goal::kSyntax)
      throw UsageError("-o cannot be used with several sources unless they are linked");
    int status = 0;
    for (const Argument& argument : line_.arguments) {
      if (argument.kind == Kind::kSource) status = std::max(status, translate(argument, sources.size() == 1));
    }
    return status;
  }

 private:
  /// The flags come last, and so win.
  Words compiler_with(const Words& flags) const {
    Words words{compiler_, "-std=c++20", "-fno-strict-aliasing", "-ffp-contract=off"};
    // A register is known by its variable's place on the stack, which so must be its alone.
    words = words + (is_clang_ ? Words{"-Xclang", "-disable-lifetime-markers", "-Qunused-arguments"}
                               : Words{"-fstack-reuse=none"});
    if (!line_.has("-g")) words.emplace_back("-O1");
    return words + flags + Words{"-isystem", prefix_ / "include", "-isystem", prefix_ / "include/ascendc"};
  }

  Words compiler_with_flags() const { return compiler_with(line_.words_of(Kind::kFlag)); }
  Words compiler_for_unit() const {
    if (!kCanInstrument)
      throw UsageError("Ascend C needs an x86-64 host, whose instructions aivsim times and checks");
    return compiler_with(unit_flags(line_, is_clang_));
  }

  /// What the vendor's compiler gives a source in its pass for the vector core.
  static Words device_environment() {
    Words words{"-D__NPU_ARCH__=3510",     "-D__NPU_DEVICE__",    "-D__CCE__",
                "-D__CCE_AICORE__=310",    "-D__CCE_IS_AICORE__", "-D__DAV_C310__",
                "-D__DAV_C310_VEC__",      "-D__DAV_VEC__",       "-D__AIVSIM__",
                "-DAIVSIM_KEEP_QUALIFIERS"};
    // Each stands for itself, so that `#ifndef __aicore__` does not define it away.
    for (const std::string_view name : qualifier_names())
      words.push_back("-D" + std::string(name) + "=" + std::string(name));
    return words + Words{"-include", "ascendc/types.h",        "-include", "aivsim/native/block.h",
                         "-include", "aivsim/native/launch.h", "-include", "aivsim/native/libraries.h"};
  }

  bool needs_rewriting(const Argument& source) const {
    if (source.language != "c++" || source.words[0] == "-") return source.language == "asc";
    const MemoryFile text;
    const MemoryFile errors;
    run_program(compiler_with_flags() + Words{"-DAIVSIM_KEEP_QUALIFIERS", "-E", "-x", "c++", source.words[0]},
                &text, &errors);
    return is_ascend_c(text.contents());
  }

  static Words as_it_is(const Argument& source) {
    if (source.language.empty()) return source.words;
    return {"-x", source.language == "asc" ? "c++" : source.language, source.words[0], "-x", "none"};
  }

  std::string output_for(const Argument& source, const char* extension) const {
    return line_.output.empty() ? fs::path(source.words[0]).stem().string() + extension : line_.output;
  }

  /// With the names that the host compiler would choose if it did not write to a stream.
  Words dependency_flags(const Argument& source) const {
    Words words = line_.words_of(Kind::kDependencyFlag);
    if (!line_.has("-MD") && !line_.has("-MMD")) return words;
    const std::string target = output_for(source, ".o");
    if (!line_.has("-MF")) words = words + Words{"-MF", fs::path(target).replace_extension(".d")};
    if (!line_.has("-MT") && !line_.has("-MQ")) words = words + Words{"-MQ", target};
    return words;
  }

  /// Nothing if the preprocessor failed, which has then said why.
  std::optional<std::string> rewritten(const Argument& source) const {
    const MemoryFile text;
    if (run_program(compiler_for_unit() + device_environment() + dependency_flags(source) +
                        Words{"-E", "-dD", "-dI"} + as_it_is(source),
                    &text) != 0)
      return std::nullopt;
    // g++ names a system header by its real path if that is shorter.
    const fs::path types = prefix_ / "include/ascendc/types.h";
    const fs::path block = prefix_ / "include/aivsim/native/block.h";
    const Rewritten result = rewrite(text.contents(), source.words[0],
                                     {types.parent_path(), fs::weakly_canonical(types).parent_path(),
                                      prefix_ / "include/aivsim", fs::weakly_canonical(block).parent_path()});
    return result.text + trailer_of(result.notes);
  }

  /// Whether it is a text that `-E` has made of Ascend C.
  static bool is_rewritten(const Argument& source) {
    const std::string& path = source.words[0];
    return (source.language == "c++-cpp-output" || (source.language.empty() && path.ends_with(".ii"))) &&
           fs::is_regular_file(path) && notes_in(read_whole(path));
  }

  bool is_unit(const Argument& source) const { return is_rewritten(source) || needs_rewriting(source); }

  /// Whether the compiler took the unit's text, with flags that say what to make of it. Gives the text too.
  std::optional<std::string> compile(const Argument& source, const Words& goal,
                                     const MemoryFile* output) const {
    std::optional<std::string> text = is_rewritten(source) ? read_whole(source.words[0]) : rewritten(source);
    if (!text) return std::nullopt;
    const MemoryFile input(*text);
    if (run_program(compiler_for_unit() + goal + Words{"-x", "c++-cpp-output", input.path()}, output) != 0)
      return std::nullopt;
    return text;
  }

  /// Nothing if the compiler failed, which has then said why.
  std::optional<std::string> assembly_of(const Argument& source) const {
    const MemoryFile assembly;
    const std::optional<std::string> text = compile(source, {"-S", "-o", "-"}, &assembly);
    if (!text) return std::nullopt;
    return instrument(assembly.contents(), notes_in(*text).value());
  }

  int make_object(const Argument& source, const std::string& path) const {
    const std::optional<std::string> assembly = assembly_of(source);
    if (!assembly) return 1;
    const MemoryFile input(*assembly);
    return run_program(compiler_for_unit() + Words{"-c", "-x", "assembler", input.path(), "-o", path});
  }

  /// Without a path, to the standard output.
  static int write_text(const std::optional<std::string>& text, const std::string& path) {
    if (!text) return 1;
    const bool is_named = !path.empty() && path != "-";
    std::FILE* file = is_named ? std::fopen(path.c_str(), "w") : stdout;
    if (file == nullptr || std::fwrite(text->data(), 1, text->size(), file) != text->size() ||
        std::fflush(file) != 0)
      throw std::system_error(errno, std::generic_category(),
                              "cannot write " + (is_named ? path : "the text"));
    return 0;
  }

  int translate(const Argument& source, bool is_alone) const {
    Words command = compiler_with_flags();
    if (line_.goal == Goal::kText || line_.goal == Goal::kListing) {
      if (needs_rewriting(source)) {
        if (line_.goal == Goal::kText) return write_text(rewritten(source), line_.output);
        command = compiler_for_unit() + device_environment();
      }
      command.emplace_back("-E");
      if (!line_.output.empty()) command = command + Words{"-o", line_.output};
    } else if (line_.goal == Goal::kObject) {
      if (is_unit(source)) return make_object(source, output_for(source, ".o"));
      command = command + Words{"-c", "-o", output_for(source, ".o")};
    } else if (line_.goal == Goal::kAssembly) {
      if (is_unit(source)) return write_text(assembly_of(source), output_for(source, ".s"));
      command = command + Words{"-S", "-o", output_for(source, ".s")};
    } else {
      if (is_unit(source)) return compile(source, {"-fsyntax-only"}, nullptr) ? 0 : 1;
      command.emplace_back("-fsyntax-only");
    }
    command = command + line_.words_of(Kind::kDependencyFlag) + as_it_is(source);
    if (is_alone) become(command);
    return run_program(command);
  }

  int link() {
    Words command = compiler_with_flags() + line_.words_of(Kind::kDependencyFlag);
    for (const Argument& argument : line_.arguments) {
      if (argument.kind == Kind::kLinkerInput) command = command + argument.words;
      if (argument.kind != Kind::kSource) continue;
      if (!is_unit(argument)) {
        command = command + as_it_is(argument);
        continue;
      }
      command.push_back(objects_.emplace_back().path());
      if (const int status = make_object(argument, command.back()); status != 0) return status;
    }
    const std::string libraries = prefix_ / "lib";
    if (!fs::exists(libraries + "/libaivsim.so"))
      throw UsageError("cannot find " + libraries + "/libaivsim.so; build the target aivsim_shared");
    if (!line_.output.empty()) command = command + Words{"-o", line_.output};
    become(command + Words{"-L" + libraries, "-Xlinker", "-rpath", "-Xlinker", libraries, "-laivsim"});
  }

  CommandLine line_;
  fs::path prefix_ = find_prefix();
  std::string compiler_;
  bool is_clang_ = false;
  std::deque<MemoryFile> objects_;
};

}  // namespace
}  // namespace aivsim::driver

int main(int count, char** words) {
  using namespace aivsim::driver;
  try {
    CommandLine line = parse_command_line(expanded({words + 1, words + count}));
    if (line.goal == Goal::kHelp) return std::fputs(kUsage, stdout) < 0 ? 2 : 0;
    if (line.goal == Goal::kPrefix) return std::puts(find_prefix().c_str()) < 0 ? 2 : 0;
    if (line.goal == Goal::kVersion) {
      std::puts("aivsim-c++ " AIVSIM_VERSION ", for dav-3510, with:");
      std::fflush(stdout);
    }
    return Driver(std::move(line)).run();
  } catch (const SourceError& error) {
    std::fprintf(stderr, "%s\n", error.what());
  } catch (const std::exception& error) {
    std::fprintf(stderr, "aivsim-c++: error: %s\n", error.what());
  }
  return 2;
}
