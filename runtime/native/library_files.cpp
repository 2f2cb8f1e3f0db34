#include "runtime/native/library_files.h"

#include <atomic>
#include <mutex>
#include <set>

#include "aivsim/native/libraries.h"

namespace aivsim::native {
namespace {

struct LibraryNotes {
  std::mutex mutex;  ///< Any thread may load a shared library.
  std::set<std::string> paths;
  std::atomic<bool> has_program = false;
};

LibraryNotes& library_notes() {
  static LibraryNotes notes;
  return notes;
}

}  // namespace

void note_library_files(const char* const* paths, size_t count) {
  LibraryNotes& notes = library_notes();
  const std::lock_guard lock(notes.mutex);
  for (size_t i = 0; i < count; ++i) notes.paths.insert(std::filesystem::path(paths[i]).lexically_normal());
}

bool is_system_file(const std::filesystem::path& path) {
  for (const char* folder : {"/usr/include/", "/usr/local/include/", "/usr/lib/", "/usr/lib64/", "/lib/"}) {
    if (path.native().starts_with(folder)) return true;
  }
  return false;
}

bool is_noted_as_library(const std::filesystem::path& path) {
  LibraryNotes& notes = library_notes();
  const std::lock_guard lock(notes.mutex);
  const std::string& text = path.native();
  for (size_t slash = text.find('/'); slash != std::string::npos; slash = text.find('/', slash + 1)) {
    if (notes.paths.contains(text.substr(0, slash + 1))) return true;
  }
  return notes.paths.contains(text);
}

void note_program_as_library() { library_notes().has_program = true; }
bool is_program_a_library() { return library_notes().has_program; }

size_t count_of_library_notes() {
  LibraryNotes& notes = library_notes();
  const std::lock_guard lock(notes.mutex);
  return notes.paths.size();
}

}  // namespace aivsim::native
