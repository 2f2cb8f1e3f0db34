#include "tools/driver/authors.h"

#include <algorithm>
#include <filesystem>
#include <set>

namespace aivsim::driver {

Authors::Authors(const Assembly& assembly, const UnitNotes& notes) : assembly_(assembly) {
  // clang does not spell a path as the line markers do.
  const std::filesystem::path here = std::filesystem::current_path();
  const auto normal = [&](const std::string& path) { return (here / path).lexically_normal().string(); };
  std::set<std::string> system_headers;
  for (const std::string& header : notes.system_headers) system_headers.insert(normal(header));
  std::vector<std::string> own_folders;
  for (const std::string& folder : notes.own_folders) own_folders.push_back(normal(folder + '/'));
  std::map<std::string, File> device_files;
  for (const auto& [file, first, last] : notes.device_code)
    device_files[normal(file)].device_lines.emplace_back(first, last);
  for (const auto& [file, first, last] : notes.without_ub)
    device_files[normal(file)].without_ub.emplace_back(first, last);
  for (const auto& [file, first, last] : notes.with_volatile)
    device_files[normal(file)].with_volatile.emplace_back(first, last);

  for (const auto& [number, name] : assembly.files()) {
    const std::string path = normal(name);
    const bool is_own = std::any_of(own_folders.begin(), own_folders.end(),
                                    [&](const std::string& folder) { return path.starts_with(folder); });
    File& file = files_[number] = device_files[path];
    file.author = is_own ? Author::kAivsim : system_headers.contains(path) ? Author::kSystem : Author::kUser;
  }
}

Author Authors::of_file(uint32_t number) const {
  const auto file = files_.find(number);
  return file == files_.end() ? Author::kSystem : file->second.author;
}

Author Authors::of_code(size_t at) const {
  Author author = of_line(at);
  for (uint32_t number = assembly_.frame_at(at); author == Author::kSystem && number != 0;
       number = assembly_.frame(number).caller)
    author = of_file(assembly_.frame(number).call.file);
  return author;
}

bool Authors::is_among(Lines File::*lines, Place place) const {
  const auto file = files_.find(place.file);
  const auto holds = [&](const auto& range) {
    return range.first <= place.line && place.line <= range.second;
  };
  return file != files_.end() &&
         std::any_of((file->second.*lines).begin(), (file->second.*lines).end(), holds);
}

bool Authors::is_device_code(const Assembly::Function& function) const {
  return is_among(&File::device_lines, assembly_.start_of(function));
}

LineKind Authors::kind_of_line(size_t at) const {
  if (of_line(at) != Author::kUser) return LineKind::kTrusted;
  return is_among(&File::without_ub, assembly_.place(at)) ? LineKind::kWithoutUb : LineKind::kUsers;
}

bool Authors::is_system_function(const Assembly::Function& function) const {
  return of_file(assembly_.start_of(function).file) == Author::kSystem;
}

}  // namespace aivsim::driver
