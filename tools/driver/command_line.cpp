#include "tools/driver/command_line.h"

#include <algorithm>
#include <array>
#include <filesystem>
#include <utility>

#include "isa/base/words.h"
#include "tools/driver/word_list.h"

namespace aivsim::driver {
namespace {

using Goal = CommandLine::Goal;
using Kind = Argument::Kind;

constexpr std::string_view kTakeAValue =
    " -o -x -l -D -U -I -L -B -T -u -e -z -include -imacros -isystem -iquote -idirafter -isysroot -iprefix "
    "-MF -MT -MQ"
    " -Xlinker -Xassembler -Xpreprocessor -Xclang -mllvm -target --param --sysroot --npu-arch --npu-soc "
    "--asc-devkit ";

/// The vendor's, which libaivsim stands in for.
constexpr std::string_view kVendorLibraries =
    " ascendcl acl_rt nnopbase opapi opapi_math opapi_nn opapi_transformer ascendc_runtime runtime "
    "tiling_api register"
    " platform graph graph_base profapi msprofiler unified_dlog ascendalog alog mmpa ascend_dump c_sec "
    "error_manager"
    " runtime_camodel npu_drv_camodel ";

/// The vendor's flags that change only its own code generation or reports.
constexpr std::string_view kWithoutEffect =
    " --cce-res-usage --cce-fatobj-link --cce-no-dcache-flush --cce-auto-sync-log "
    "--run-mode --sanitizer"
    " -Xaicore-start -Xaicore-end -Xhost-start -Xhost-end ";

class Parser {
 public:
  CommandLine parse(const Words& words) && {
    for (size_t i = 0; i < words.size(); ++i) {
      const std::string& word = words[i];
      if (word.size() < 2 || word[0] != '-') {
        input(word);
      } else if (is_in(word, kTakeAValue)) {
        if (++i == words.size()) throw UsageError("'" + word + "' needs a value");
        if (!take(word, words[i])) pass({word, words[i]});
      } else {
        const size_t end = is_in(word.substr(0, 2), " -o -x -l ") ? 2 : std::min(word.find('='), word.size());
        const std::string value = word.substr(end + (end < word.size() && word[end] == '=' ? 1 : 0));
        if (!take(word.substr(0, end), value)) pass({word});
      }
    }
    return std::move(line_);
  }

 private:
  void input(const std::string& path) {
    const std::string extension = std::filesystem::path(path).extension();
    std::string language = language_;
    // CMake says `-x c++` for a file of any name whose LANGUAGE is CXX.
    if (extension == ".asc" && is_in(language, "  c++ ")) language = "asc";
    if (language.empty() && is_in(extension, " .cpp .cc .cxx .c++ .cp .C .CPP ")) language = "c++";
    if (language.empty() && extension == ".cce") language = "asc";
    const bool is_source = !language.empty() || path == "-" || is_in(extension, " .c .i .ii .s .S .h .hpp ");
    line_.arguments.push_back({is_source ? Kind::kSource : Kind::kLinkerInput, {path}, language});
  }

  void pass(Words words) {
    const std::string& flag = words.front();
    Kind kind = flag.starts_with("-M") ? Kind::kDependencyFlag : Kind::kFlag;
    if (flag.starts_with("-l") || flag.starts_with("-Wl,") || flag == "-Xlinker") kind = Kind::kLinkerInput;
    if (is_in(flag, " -M -MM -dM ")) aim_at(Goal::kListing);
    line_.arguments.push_back({kind, std::move(words)});
  }

  void aim_at(Goal goal) { line_.goal = std::max(line_.goal, goal); }

  /// Whether the flag is the driver's own business, and so is not passed on as it is.
  bool take(const std::string& flag, const std::string& value) {
    static constexpr std::array<std::pair<std::string_view, Goal>, 8> kGoals{
        {{" -c -dc ", Goal::kObject},
         {" -S ", Goal::kAssembly},
         {" -fsyntax-only ", Goal::kSyntax},
         {" -E ", Goal::kText},
         {" --version ", Goal::kVersion},
         {" --help -help -h ", Goal::kHelp},
         {" --print-builtins ", Goal::kReference},
         {" --print-prefix ", Goal::kPrefix}}};
    for (const auto& [flags, goal] : kGoals) {
      if (!is_in(flag, flags)) continue;
      aim_at(goal);
      return true;
    }
    if (flag == "-o") {
      line_.output = value;
    } else if (flag == "--kernel" || flag == "--operator") {
      line_.is_operator = flag == "--operator";
      aim_at(Goal::kKernel);
      line_.entry = value;
    } else if (flag == "-s") {
      line_.warnings.emplace_back("'-s' is ignored, as reports find their lines in the debug information");
    } else if (flag == "-x") {
      if (value == "cce") pass({"-DAIVSIM_LEND_RESERVED_UB"});
      language_ = value == "none" ? "" : value == "cce" ? "asc" : value;
    } else if (flag == "-std" || flag == "--std") {
      // The headers need C++20.
      const size_t year = std::min(value.find("++"), value.size());
      const bool is_old = is_in(value.substr(year), " ++98 ++03 ++0x ++11 ++1y ++14 ++1z ++17 ");
      pass({"-std=" + (is_old ? value.substr(0, year) + "++20" : value)});
    } else {
      return take_vendor_flag(flag, value);
    }
    return true;
  }

  bool take_vendor_flag(const std::string& flag, const std::string& value) {
    if (flag == "-l") {
      if (value == "ib")
        throw UsageError("'-lib' is not supported; compile with -c and make the archive with ar");
      return is_in(value, kVendorLibraries);
    }
    if (flag == "-mllvm") return value.starts_with("-cce-");
    if (is_in(flag, " --npu-arch --cce-aicore-arch --npu-soc ")) {
      if (flag == "--npu-soc" ? !value.starts_with("Ascend950")
                              : !is_in(value, " dav-3510 dav-c310 dav-c310-vec dav-c310-cube "))
        throw UsageError("'" + value + "' is not simulated; aivsim is the Ascend 950, --npu-arch=dav-3510");
      line_.is_for_cube = value.ends_with("-cube");
    } else if (flag == "--asc-devkit") {
      if (value.empty()) throw UsageError("'--asc-devkit' needs a folder");
      line_.devkit = value;
    } else if (flag == "--asc-aicore-lang") {
      language_ = "asc";
    } else if (flag == "--cce-auto-sync") {
      pass({is_in(value, " off false ") ? "-DAIVSIM_NO_AUTO_SYNC" : "-UAIVSIM_NO_AUTO_SYNC"});
    } else if (flag == "--cce-simd-vf-fusion") {
      pass({is_in(value, " off false 0 ") ? "-DAIVSIM_NO_FUSION" : "-UAIVSIM_NO_FUSION"});
    } else if (flag == "--cce-disable-vf-stack-reserved-ubuf") {
      pass({"-D__ASC_DISABLE_VF_STACK_RESERVED__"});
    } else if (flag == "--cce-disable-asc-reserved-ubuf") {
      pass({"-D__ASC_DISABLE_RESERVED_UBUF__"});
    } else if (flag == "--enable-simt") {
      line_.is_simt = true;
    } else if (!is_in(flag, kWithoutEffect)) {
      if (!flag.starts_with("--cce-")) return false;
      line_.warnings.push_back("'" + flag + "' is ignored");
    }
    return true;
  }

  CommandLine line_;
  std::string language_;
};

}  // namespace

bool CommandLine::has(std::string_view flag_prefix) const {
  return std::any_of(arguments.begin(), arguments.end(), [&](const Argument& argument) {
    return argument.words.front().starts_with(flag_prefix);
  });
}

Words CommandLine::words_of(Argument::Kind kind) const {
  Words words;
  for (const Argument& argument : arguments) {
    if (argument.kind == kind) words.insert(words.end(), argument.words.begin(), argument.words.end());
  }
  return words;
}

Words split_response_file(std::string_view text) { return split_quoted(text, Quoting::kResponseFile).words; }

CommandLine parse_command_line(const Words& words) { return Parser().parse(words); }

}  // namespace aivsim::driver
