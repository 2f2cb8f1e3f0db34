#include "runtime/native/source_files.h"

#include <filesystem>
#include <mutex>

#include "aivsim/native/libraries.h"
#include "runtime/native/images.h"
#include "sim/io/sources.h"

namespace aivsim::native {
namespace {

struct SourceNotes {
  std::mutex mutex;  ///< Any thread may load a shared library.
  /// By the image's name, since one process may load several versions of a kernel.
  std::map<std::string, SharedSources> images;
};

SourceNotes& source_notes() {
  static SourceNotes notes;
  return notes;
}

}  // namespace

void note_source_files(const char* folder, const char* const* names_and_digests, size_t count) {
  const auto unit = std::make_shared<Sources>();
  for (size_t i = 0; i < count; i += 2) {
    const std::filesystem::path name = names_and_digests[i];
    const SourceFile file{.path = folder / name, .digest = names_and_digests[i + 1]};
    const std::filesystem::path whole = (folder / name).lexically_normal();
    // Debug information may spell it in any of these ways.
    for (const std::filesystem::path& spelled :
         {name.lexically_normal(), whole, whole.lexically_relative(folder)})
      add_source(*unit, spelled, file);
  }
  const std::string image = Images().name_at(names_and_digests);
  SourceNotes& notes = source_notes();
  const std::lock_guard lock(notes.mutex);
  notes.images[image] = merged(notes.images[image], unit);
}

SharedSources sources_of_image(const void* address) {
  const std::string image = Images().name_at(address);
  SourceNotes& notes = source_notes();
  const std::lock_guard lock(notes.mutex);
  return notes.images[image];
}

}  // namespace aivsim::native
