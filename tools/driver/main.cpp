// aivsim-c++: compiles Ascend C for the simulator with the host's compiler. docs/ascendc.md is its manual.
#include <cstdio>
#include <cstdlib>
#include <deque>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <optional>

#include <unistd.h>

#include "isa/base/strings.h"
#include "tools/driver/compiler.h"
#include "tools/driver/lexer.h"
#include "tools/driver/reference.h"

namespace aivsim::driver {
namespace {

namespace fs = std::filesystem;
using Goal = CommandLine::Goal;
using Kind = Argument::Kind;

constexpr size_t kMostResponseFiles = 1000;
constexpr size_t kMostResponseMib = 16;
constexpr size_t kMostSourceMib = 64;

constexpr const char* kUsage = R"(Usage: aivsim-c++ [FLAG]... FILE...

Compiles Ascend C programs for the simulator:  aivsim-c++ kernel.asc -o app && ./app

A source is Ascend C if it is named *.asc, follows -x asc or -x cce, or has a launch or a device qualifier.
Flags are those of the host compiler, which is g++ or else $AIVSIM_CXX, and:

  --npu-arch=dav-3510   the only architecture; optional
  --asc-devkit=FOLDER   takes Ascend C, with its high-level API, from a copy of the vendor's asc-devkit
  --cce-auto-sync=off   adds no flags between the scalar pipe and the others
  --cce-simd-vf-fusion=false
                        times neighbouring vector functions apart
  --cce-disable-vf-stack-reserved-ubuf, --cce-disable-asc-reserved-ubuf
                        give kernels the top 6 KiB and 2 KiB of UB
  -E                    writes the rewritten text
  -S                    writes the assembly, with the hooks that time and check scalar code
  -g                    for gdb; changes no instruction
  --kernel[=ENTRY]      compiles a kernel for `aivsim run` into the cache, and names the file
  --print-builtins      writes the reference page of the built-ins
  --print-prefix        names the folder that has aivsim's include/ and lib/

Ascend C is always compiled at -O1, so that no flag changes a cycle. Flags such as -O3, -march, -flto and
-fsanitize apply only to the other sources, and -s is ignored.

The program takes its options from $AIVSIM_OPTIONS, such as '--html report.html'.
)";

Words expanded(Words words) {
  size_t files = 0;
  for (auto word = words.begin(); word != words.end();) {
    if (!word->starts_with('@')) {
      ++word;
      continue;
    }
    if (++files > kMostResponseFiles)
      throw UsageError("there are more than " + std::to_string(kMostResponseFiles) + " response files; '" +
                       *word + "' may include itself");
    const Words inside = split_response_file(read_whole(word->substr(1), kMostResponseMib));
    word = words.insert(words.erase(word), inside.begin(), inside.end());
  }
  return words;
}

class Driver {
 public:
  explicit Driver(CommandLine line) : line_(std::move(line)), compiler_(line_) {}

  int run() {
    for (const std::string& warning : line_.warnings)
      std::fprintf(stderr, "aivsim-c++: warning: %s\n", warning.c_str());
    if (line_.goal == Goal::kVersion) become({compiler_.program(), "--version"});
    if (line_.goal == Goal::kReference) return print_reference();
    const Words sources = line_.words_of(Kind::kSource);
    if (sources.empty() && (line_.goal != Goal::kLink || line_.words_of(Kind::kLinkerInput).empty())) {
      // Build systems ask the compiler about itself.
      if (line_.has("-print-") || line_.has("-dump") || line_.has("-v"))
        become(Words{compiler_.program()} + line_.words_of(Kind::kFlag));
      throw UsageError("no input files; see aivsim-c++ --help");
    }
    for (const std::string& source : sources) {
      std::error_code ignored;
      if (source != "-" && access(source.c_str(), R_OK) != 0)
        throw std::system_error(errno, std::generic_category(), "cannot read " + source);
      if (fs::is_regular_file(source) && is_utf16(read_whole(source, kMostSourceMib)))
        throw UsageError(source + " is UTF-16; save it as UTF-8");
      if (fs::is_regular_file(source) && fs::equivalent(source, line_.output, ignored))
        throw UsageError("the output would replace the input " + source);
    }
    if (line_.goal == Goal::kLink) return link();
    if (line_.goal == Goal::kKernel && sources.size() > 1) throw UsageError("--kernel takes one source");
    if (sources.size() > 1 && !line_.output.empty() && line_.goal != Goal::kSyntax)
      throw UsageError("-o cannot be used with several sources unless they are linked");
    int status = 0;
    for (const Argument& argument : line_.arguments) {
      if (argument.kind == Kind::kSource) status = std::max(status, translate(argument, sources.size() == 1));
    }
    return status;
  }

 private:
  int print_reference() const {
    const MemoryFile text;
    const Words flags{kReferenceMacro,     "-E", "-CC", "-include",
                      "aivsim/builtins.h", "-x", "c++", "/dev/null"};
    const int status = run_program(compiler_.plain() + flags, &text);
    return status != 0 ? status : write_text(builtin_reference(text.contents()), "");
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

  std::optional<std::string> text_of(const Argument& source) const {
    return compiler_.text_of(source, dependency_flags(source));
  }

  int make_object(const Argument& source, const std::string& path) const {
    const std::optional<std::string> text = text_of(source);
    return text && compiler_.make_object(*text, path) ? 0 : 1;
  }

  /// Without a path, to the standard output.
  static int write_text(const std::optional<std::string>& text, const std::string& path) {
    if (!text) return 1;
    const bool is_named = !path.empty() && path != "-";
    std::ofstream named;
    if (is_named) named.open(path);
    if (!((is_named ? named : std::cout) << *text << std::flush))
      throw std::system_error(errno, std::generic_category(),
                              "cannot write " + (is_named ? path : "the text"));
    return 0;
  }

  int translate_unit(const Argument& source) const {
    if (line_.goal == Goal::kObject) return make_object(source, output_for(source, ".o"));
    const std::optional<std::string> text = text_of(source);
    if (line_.goal == Goal::kText || !text) return write_text(text, line_.output);
    if (line_.goal == Goal::kAssembly)
      return write_text(compiler_.assembly_of(*text), output_for(source, ".s"));
    return compiler_.check_syntax(*text) ? 0 : 1;
  }

  int translate(const Argument& source, bool is_alone) const {
    if (line_.goal == Goal::kKernel) {
      const std::optional<fs::path> library = compiler_.kernel_library(source, dependency_flags(source));
      return library ? write_text(library->string() + '\n', "") : 1;
    }
    const bool is_unit = compiler_.is_unit(source);
    if (is_unit && line_.goal != Goal::kListing) return translate_unit(source);
    Words command = is_unit ? compiler_.preprocessor() : compiler_.plain();
    if (line_.goal == Goal::kText || line_.goal == Goal::kListing) {
      command.emplace_back("-E");
      if (!line_.output.empty()) command = command + Words{"-o", line_.output};
    } else if (line_.goal == Goal::kObject) {
      command = command + Words{"-c", "-o", output_for(source, ".o")};
    } else if (line_.goal == Goal::kAssembly) {
      command = command + Words{"-S", "-o", output_for(source, ".s")};
    } else {
      command.emplace_back("-fsyntax-only");
    }
    command = command + line_.words_of(Kind::kDependencyFlag) + Compiler::as_it_is(source);
    if (is_alone) become(command);
    return run_program(command);
  }

  int link() {
    Words command = compiler_.plain() + line_.words_of(Kind::kDependencyFlag);
    Words objects;
    bool may_have_main = !line_.words_of(Kind::kLinkerInput).empty();
    for (const Argument& argument : line_.arguments) {
      if (argument.kind == Kind::kLinkerInput) {
        command = command + argument.words;
        if (fs::is_regular_file(argument.words[0])) objects.push_back(argument.words[0]);
      }
      if (argument.kind != Kind::kSource) continue;
      const bool is_unit = compiler_.is_unit(argument);
      const std::optional<std::string> text = is_unit ? text_of(argument) : std::nullopt;
      if (is_unit && !text) return 1;
      may_have_main = may_have_main || !text || text->find(" main") != std::string::npos;
      // What an object lacks decides which parts of asc-devkit are linked.
      if (!is_unit && !compiler_.devkit()) {
        command = command + Compiler::as_it_is(argument);
        continue;
      }
      const std::string& path = objects.emplace_back(objects_.emplace_back().path());
      const int status =
          text ? (compiler_.make_object(*text, path) ? 0 : 1)
               : run_program(compiler_.plain() + Compiler::as_it_is(argument) + Words{"-c", "-o", path});
      if (status != 0) return status;
      command.push_back(path);
    }
    const std::optional<Words> needed = compiler_.devkit_objects(objects);
    if (!needed) return 1;
    if (!line_.output.empty()) command = command + Words{"-o", line_.output};
    command = command + *needed + compiler_.libraries();
    if (may_have_main) become(command);
    const int status = run_program(command);
    if (status != 0)
      std::fputs("aivsim-c++: note: there is no main(); `aivsim run` runs a kernel by itself\n", stderr);
    return status;
  }

  CommandLine line_;
  Compiler compiler_;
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
