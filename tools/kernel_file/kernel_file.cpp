#include "tools/kernel_file/kernel_file.h"

#include <unistd.h>

#include "isa/base/strings.h"
#include "sim/io/files.h"
#include "tools/driver/process.h"
#include "tools/driver/word_list.h"

namespace aivsim {

namespace fs = std::filesystem;

bool is_compiled_source(const std::string& path) {
  std::string extension = fs::path(path).extension();
  for (char& letter : extension) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return driver::is_in(extension, " .asc .cce .cpp .cc .cxx ");
}

std::string driver_program() {
  const fs::path beside = fs::read_symlink("/proc/self/exe").replace_filename("aivsim-c++");
  return fs::exists(beside) ? beside : beside.filename();
}

DriverOutput run_driver(const std::vector<std::string>& command) {
  const driver::MemoryFile output;
  const driver::MemoryFile errors;
  const auto without_newline = [](std::string text) { return text.erase(text.find_last_not_of('\n') + 1); };
  try {
    const bool succeeded = driver::run_program(command, &output, &errors) == 0;
    return {succeeded, without_newline(output.contents()), without_newline(errors.contents())};
  } catch (const std::system_error& error) {
    throw InputError({}, "this needs aivsim-c++, beside aivsim or on the PATH: {}", error.what());
  }
}

CompiledKernel compile_kernel(const std::string& path, const std::string& entry,
                              const std::vector<std::string>& flags, const std::string& program) {
  if (access(path.c_str(), R_OK) != 0) fail_on(path, "read", errno);
  driver::Words command{program, "--kernel=" + entry, "-x", "asc",
                        (path.starts_with('-') || path.starts_with('@') ? "./" : "") + path};
  command.insert(command.end(), flags.begin(), flags.end());
  const auto [succeeded, output, messages] = run_driver(command);
  if (succeeded) return {output, messages};
  constexpr std::string_view kOwnError = "aivsim-c++: error: ";
  if (messages.starts_with(kOwnError))
    throw InputError({intern(path)}, "{}", messages.substr(kOwnError.size()));
  throw InputError({intern(path)}, "it does not compile\n{}", messages);
}

KernelSignature KernelFile::signature() const {
  return code() != nullptr ? signature_of(*code()) : std::get<native::LoadedKernel>(kernel_).signature();
}

LaunchResult KernelFile::run(const Config& config, const std::vector<RunArgument>& arguments,
                             const LaunchOptions& options) const {
  return code() != nullptr ? run_kernel(*code(), config, arguments, options)
                           : std::get<native::LoadedKernel>(kernel_).run(config, arguments, options);
}

LaunchResult KernelFile::run_with_flags(const Config& config, const std::vector<RunArgument>& arguments,
                                        const CommonOptions& flags) const {
  if (!flags.warm) return run(config, arguments, flags.launch);
  LaunchOptions options = flags.launch;
  std::vector<std::span<uint8_t>> memory;
  for (const RunArgument& argument : arguments) {
    if (const auto* buffer = std::get_if<HostBuffer>(&argument)) memory.push_back(buffer->bytes);
  }
  ChipHistory history;
  warm_up(options, history, memory, [&](const LaunchOptions& first) { run(config, arguments, first); });
  options.history = &history;
  options.label.is_repeat = true;
  return run(config, arguments, options);
}

}  // namespace aivsim
