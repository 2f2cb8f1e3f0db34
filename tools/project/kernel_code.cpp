#include "tools/project/kernel_code.h"

#include <set>

#include "isa/base/strings.h"
#include "runtime/operator/types.h"
#include "sim/io/files.h"
#include "tools/driver/cache.h"
#include "tools/driver/compiler.h"
#include "tools/project/build.h"
#include "tools/project/tiling_structs.h"

namespace aivsim::project {
namespace {

using driver::operator+;  // NOLINT(misc-unused-using-decls): it misses the uses of an operator.

/// How far below a folder of headers an operator may lie: in a category, and perhaps a part of that.
constexpr int kOperatorDepth = 3;

using KernelFolders = std::map<std::string, fs::path>;

void find_kernel_folders(const fs::path& folder, int depth, KernelFolders& found) {
  std::error_code unreadable;
  if (fs::is_directory(folder / "op_kernel", unreadable))
    found.emplace(folder.filename(), folder / "op_kernel");
  if (depth == 0) return;
  const std::set<fs::path> entries(fs::directory_iterator(folder, unreadable), {});
  for (const fs::path& entry : entries) {
    if (fs::is_directory(entry, unreadable) && !entry.filename().string().starts_with('.'))
      find_kernel_folders(entry, depth - 1, found);
  }
}

/// The vendor's build copies every op_kernel into one folder, under its operator's name, and kernels include
/// each other's headers by their paths there. This is such a folder of links. Its `self/sub` stands for the
/// kernel's own.
fs::path flat_tree(const Project& project) {
  KernelFolders found;
  find_kernel_folders(fs::path(project.folder).parent_path(), 1, found);
  for (const std::string& source : project.sources) find_kernel_folders(source, 0, found);
  // Level by level, so that the nearest of two with one name is taken.
  for (int depth = 0; depth <= kOperatorDepth; ++depth) {
    for (const std::string& folder : project.include_dirs) find_kernel_folders(folder, depth, found);
  }
  found.erase("self");
  std::string all;
  for (const auto& [name, folder] : found) all += folder.string() + '\n';
  return driver::cached("kernels-" + digest_of(all), [&](const fs::path& tree) {
    fs::create_directories(tree / "self/sub");
    for (const auto& [name, folder] : found) fs::create_directory_symlink(folder, tree / name);
    return true;
  });
}

/// The names of the types and formats, for the preprocessor and for the arguments that a tiling key gives.
std::string type_names() {
  const auto macro = [](std::string_view name, int value) {
    return fmt::format("#ifndef {0}\n#define {0} {1}\n#endif\n", name, value);
  };
  std::string text;
  for (const op::TypeNames& type : op::all_types()) {
    text += macro(type.constant, type.code) + macro(fmt::format("C_{}", type.constant), type.code);
    if (type.in_kernel.empty()) continue;
    text += fmt::format("template <> struct aivsim::tiling::TypeOf<{}> {{ using Type = {}; }};\n",
                        static_cast<int>(type.code), type.in_kernel);
  }
  for (const op::FormatName& format : op::all_formats())
    text += macro(fmt::format("FORMAT_{}", format.name), format.code);
  return text;
}

Words tensor_macros(const Definition& definition, const Call& call) {
  const std::vector<ge::DataType> types = definition.combinations(call).front();
  Words flags;
  for (size_t i = 0; i < types.size(); ++i) {
    const size_t output = i - definition.inputs.size();
    const bool is_input = i < definition.inputs.size();
    std::string name = (is_input ? definition.inputs[i] : definition.outputs[output]).name;
    std::transform(name.begin(), name.end(), name.begin(), [](unsigned char c) { return std::toupper(c); });
    const std::vector<Operand>& tensors = is_input ? call.inputs[i] : call.outputs[output];
    const op::TypeNames* const type = op::find_type(types[i]);
    if (type == nullptr || type->in_kernel.empty()) continue;
    flags = flags + Words{fmt::format("-DDTYPE_{}={}", name, type->in_kernel),
                          fmt::format("-DORIG_DTYPE_{}={}", name, type->constant)};
    // FORMAT_MAX ends the list of formats.
    if (name == "MAX") continue;
    flags.push_back(fmt::format("-DFORMAT_{}=FORMAT_{}", name,
                                ge::GetFormatName(tensors.empty() ? ge::FORMAT_ND : tensors.front().format)));
  }
  return flags;
}

}  // namespace

std::string kernel_source(const Project& project, const Definition& definition) {
  const std::string name = definition.setting("opFile.value") + ".cpp";
  for (const std::string& file : {name, definition.snake_name() + ".cpp"}) {
    for (const char* folder : {"op_kernel/arch35", "op_kernel"}) {
      if (const fs::path source = fs::path(project.folder) / folder / file; fs::exists(source)) return source;
    }
  }
  throw InputError({intern(definition.file)},
                   "the kernel of {} must be op_kernel/{}, and there is no such file", definition.type, name);
}

void refuse_key(const std::string& source, const Definition& definition, uint64_t key,
                std::string_view cause) {
  throw InputError({intern(source)}, "there is no kernel for tiling key {}, which {} chose: {}", key,
                   definition.tiling_file, cause);
}

fs::path kernel_library(const Project& project, const Definition& definition, const Json& description,
                        const Call& call, uint64_t key) {
  const std::string source = kernel_source(project, definition);
  const std::string text = type_names() + tiling_structs(description, definition.type, key, project.devkit);
  const fs::path header = driver::cached(digest_of(text) + ".h", [&](const fs::path& file) {
    replace_file(file, text);
    return true;
  });
  const std::string folder = project.folder + "/op_kernel";
  const Words command = driver_command(project) + tensor_macros(definition, call) +
                        Words{"--operator=" + definition.setting("opInterface.value"),
                              fmt::format("-DTILING_KEY_VAR={}UL", key),
                              project.auto_sync ? "--cce-auto-sync=on" : "--cce-auto-sync=off",
                              "-w",
                              "-fmax-errors=20",
                              "-I" + folder,
                              "-I" + project.folder,
                              "-include",
                              "aivsim/operator/kernel.h",
                              "-include",
                              header,
                              "-x",
                              "asc",
                              source};
  return fs::read_symlink(kept(command + project.sources, [&](const fs::path& link) {
    const fs::path tree = flat_tree(project);
    const DriverRun run =
        run_driver(command + Words{"-iquote", tree / "self", "-iquote", tree / "self/sub"}, true);
    if (run.messages.find(driver::kUnselectedKey) != std::string::npos)
      refuse_key(source, definition, key, "ASCENDC_TPL_SEL does not select it");
    if (!run.succeeded)
      refuse_build(source,
                   fmt::format("it does not compile for {} and tiling key {}", operands_text(call), key),
                   run.messages);
    fs::create_symlink(split(run.output, "\n").at(0), link);
    return run.files_read;
  }));
}

}  // namespace aivsim::project
