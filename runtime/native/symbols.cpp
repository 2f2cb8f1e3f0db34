#include "runtime/native/symbols.h"

#include <algorithm>
#include <optional>
#include <unordered_map>

#include <link.h>

#include "runtime/native/debug_info.h"
#include "runtime/native/library_files.h"

namespace aivsim::native {
namespace {

struct KnownFrame {
  CallFrame frame;
  bool is_front_end;  ///< It belongs to this namespace.
  bool is_system;
  bool is_generic_call;
};

/// Changes whenever a shared library is loaded or unloaded.
uint64_t count_of_image_changes() {
  uint64_t count = 0;
  dl_iterate_phdr(
      [](dl_phdr_info* info, size_t /*size*/, void* result) {
        *static_cast<uint64_t*>(result) = info->dlpi_adds + info->dlpi_subs;
        return 1;
      },
      &count);
  return count;
}

/// For a frame with no file to tell by.
bool has_library_name(std::string_view function) {
  return function.starts_with("AscendC::") || function.starts_with("aivsim::") ||
         function.starts_with("asc_") || function.starts_with("std::");
}

/// libaivsim.so, or null where the runtime is linked into the program.
const link_map* shared_image_of(uintptr_t address) {
  Dl_info info;
  link_map* image = nullptr;
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  dladdr1(reinterpret_cast<void*>(address), &info, reinterpret_cast<void**>(&image), RTLD_DL_LINKMAP);
  return image != nullptr && *image->l_name != 0 ? image : nullptr;
}

class FrameCache {
 public:
  void forget_what_is_outdated() {
    const uint64_t image_changes = count_of_image_changes();
    const size_t notes = count_of_library_notes();
    if (image_changes != image_changes_ || notes != notes_) frames_.clear();
    if (image_changes != image_changes_) debug_info_.emplace();
    image_changes_ = image_changes;
    notes_ = notes;
  }

  const std::vector<KnownFrame>& at(uintptr_t address) {
    const auto [known, is_new] = frames_.try_emplace(address);
    if (!is_new) return known->second;
    const bool is_in_runtime =
        (runtime_ != nullptr || is_program_a_library()) && shared_image_of(address) == runtime_;
    for (DebugFrame& found : debug_info_->frames_at(address)) {
      const bool is_system = is_system_file(found.path);
      found.frame.in_library =
          is_in_runtime || is_system ||
          (found.has_line ? is_noted_as_library(found.path) || is_noted_as_library(found.relative_path)
                          : has_library_name(found.frame.function));
      // g++ gives no scopes for a template on a local type.
      const bool is_front_end = found.frame.function.starts_with("aivsim::native::") ||
                                found.path.parent_path().native().ends_with("/include/aivsim/native");
      known->second.push_back({found.frame, is_front_end, is_system, found.is_generic_call});
    }
    return known->second;
  }

 private:
  const link_map* runtime_ = shared_image_of(reinterpret_cast<uintptr_t>(&count_of_image_changes));
  uint64_t image_changes_ = 0;
  size_t notes_ = 0;
  std::optional<DebugInfo> debug_info_;
  std::unordered_map<uintptr_t, std::vector<KnownFrame>> frames_;
};

/// How many of the frames, from the innermost, are the kernel function's and below.
size_t depth_of_kernel(const std::vector<const KnownFrame*>& frames) {
  const auto is_users = [](const KnownFrame* f) { return !f->frame.in_library && !f->is_front_end; };
  auto kernel = std::find_if(frames.rbegin(), frames.rend(), is_users);
  if (kernel == frames.rend()) {
    kernel = std::find_if(frames.rbegin(), frames.rend(),
                          [](const KnownFrame* f) { return !f->is_system && !f->is_front_end; });
  } else if (kernel != frames.rbegin() && (*kernel)->is_generic_call &&
             ((*std::prev(kernel))->is_system || (*std::prev(kernel))->is_front_end)) {
    // The lambda that stands for `<<<...>>>`. It is kept if it is the user's only line.
    const auto inner = std::find_if(std::next(kernel), frames.rend(), is_users);
    if (inner != frames.rend()) ++kernel;
  }
  return frames.rend() - kernel;
}

}  // namespace

SourceLoc locate(std::span<const uintptr_t> return_addresses) {
  static FrameCache cache;
  cache.forget_what_is_outdated();
  std::vector<const KnownFrame*> all;
  for (const uintptr_t address : return_addresses) {
    for (const KnownFrame& frame : cache.at(address - 1)) all.push_back(&frame);
  }
  all.resize(depth_of_kernel(all));
  std::vector<CallFrame> frames;
  for (const KnownFrame* known : all) {
    if (!known->is_front_end) frames.push_back(known->frame);
  }
  return intern(frames);
}

bool has_line_information(const SourceLoc& loc) {
  return !loc.file.empty() && !(loc.file.starts_with('[') && loc.file.ends_with(']'));
}

}  // namespace aivsim::native
