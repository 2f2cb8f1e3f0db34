// The files that note_library_files() has been given, and the system's.
#pragma once

#include <filesystem>

namespace aivsim::native {

/// A header or a shared library of the system. `path` is absolute and normal.
bool is_system_file(const std::filesystem::path& path);

/// `path` is normal, and relative only if it would have been noted so.
bool is_noted_as_library(const std::filesystem::path& path);

/// For a program that has the runtime in it and loads its kernels: none of its code is the user's.
void note_program_as_library();
bool is_program_a_library();

/// Grows whenever an answer of is_noted_as_library() may have changed.
size_t count_of_library_notes();

}  // namespace aivsim::native
