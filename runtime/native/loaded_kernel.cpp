#include "runtime/native/loaded_kernel.h"

#include <dlfcn.h>

#include "runtime/native/kernel.h"
#include "runtime/native/library_files.h"
#include "runtime/native/source_files.h"

namespace aivsim::native {
namespace {

KernelSignature::Parameter described(const Entry::Parameter& parameter, size_t position) {
  const std::string name = *parameter.name != 0 ? parameter.name : fmt::format("argument{}", position + 1);
  const std::string type(name_of(parameter.type));
  switch (parameter.kind) {
    case Entry::Parameter::kNumber: return {name, Type::scalar(parameter.type), type};
    case Entry::Parameter::kPointer: return {name, Type::pointer(parameter.type, Space::kGm), type + "*"};
    default: return {name, {}, fmt::format("a struct of {} bytes", parameter.size), parameter.size};
  }
}

}  // namespace

LoadedKernel::LoadedKernel(const std::filesystem::path& library)
    : library_(dlopen(library.c_str(), RTLD_NOW | RTLD_LOCAL)) {
  void* const describe = library_ == nullptr ? nullptr : dlsym(library_, "aivsim_entry");
  if (describe == nullptr) throw InputError({}, "cannot load the compiled kernel: {}", dlerror());
  note_program_as_library();
  reinterpret_cast<void (*)(Entry&)>(describe)(entry_);
  signature_ = {entry_.name, {intern(entry_.file), entry_.line}};
  for (const Entry::Parameter& parameter : entry_.parameters)
    signature_.parameters.push_back(described(parameter, signature_.parameters.size()));
}

const void* LoadedKernel::symbol(const char* name) const { return dlsym(library_, name); }

LaunchResult LoadedKernel::run_on(DeviceMemory memory, const std::function<void()>& body,
                                  const rt::Settings& settings, const LaunchOptions& options) const {
  if (entry_.is_simt != options.shape.threads.has_value()) {
    throw InputError(signature_.loc, "{} is {}", signature_.name,
                     entry_.is_simt
                         ? "a SIMT kernel, so it needs the threads of a block: give --block-dim"
                         : "a vector kernel, which starts its own threads, so it takes no --block-dim");
  }
  GrowingCode code(signature_.name, signature_.loc, signature_.parameters.size(),
                   sources_of_image(entry_.file));
  return Kernel(body, std::move(code), std::move(memory), settings, entry_.flags, options).run(options);
}

rt::BoundLaunch LoadedKernel::bound(const rt::Memory& device, uint64_t blocks, std::vector<uint64_t> pointers,
                                    std::vector<rt::Range> ranges, std::function<void()> prologue,
                                    uint64_t dynamic_ub_bytes) const {
  rt::BoundLaunch launch{nullptr, blocks};
  for (const rt::Range& range : ranges) launch.arguments.push_back({range});
  launch.run = [self = *this, &device, pointers = std::move(pointers), ranges = std::move(ranges),
                prologue = std::move(prologue),
                dynamic_ub_bytes](const rt::Settings& settings, LaunchOptions options) {
    options.shape.dynamic_ub_bytes = dynamic_ub_bytes;
    std::vector<const void*> addresses;
    for (const uint64_t& pointer : pointers) addresses.push_back(&pointer);
    const auto body = [&] {
      prologue();
      self.entry_.call(addresses.data());
    };
    return self.run_on(DeviceMemory(device, ranges), body, settings, options);
  };
  return launch;
}

LaunchResult LoadedKernel::run(const Config& config, const std::vector<RunArgument>& arguments,
                               const LaunchOptions& options) const {
  require_block_count(options.blocks);
  // The kernel works on copies, which are aligned and kept apart as those of aclrtMalloc are.
  std::vector<rt::Range> ranges;
  std::vector<std::span<uint8_t>> originals;
  std::vector<uint64_t> words(arguments.size());
  std::vector<const void*> addresses;
  for (size_t i = 0; i < arguments.size(); ++i) {
    const auto* const buffer = std::get_if<HostBuffer>(&arguments[i]);
    const bool is_struct = entry_.parameters[i].kind == Entry::Parameter::kStruct;
    addresses.push_back(is_struct ? static_cast<const void*>(buffer->bytes.data()) : &words[i]);
    if (buffer == nullptr) words[i] = std::get<uint64_t>(arguments[i]);
    if (buffer == nullptr || is_struct) continue;
    const auto copy = std::make_shared<rt::Allocation>(buffer->bytes.size());
    std::copy(buffer->bytes.begin(), buffer->bytes.end(), copy->data());
    copy->placed_at = buffer->placed_at;
    ranges.push_back({copy, copy->data(), copy->size(), signature_.parameters[i].name});
    originals.push_back(buffer->bytes);
    words[i] = address_of(copy->data());
  }
  const std::function<void()> body = [&] { entry_.call(addresses.data()); };
  const rt::Memory device;
  LaunchResult result = run_on(DeviceMemory(device, ranges), body, {{}, config, config.target()}, options);
  for (size_t i = 0; i < ranges.size(); ++i)
    std::copy(ranges[i].begin, ranges[i].end(), originals[i].begin());
  return result;
}

}  // namespace aivsim::native
