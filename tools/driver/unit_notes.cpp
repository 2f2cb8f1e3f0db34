#include "tools/driver/unit_notes.h"

#include <filesystem>
#include <sstream>

#include "sim/io/digest.h"
#include "tools/driver/process.h"

namespace aivsim::driver {
namespace {

/// It makes the trailer a system header, of which no warning speaks.
constexpr std::string_view kTrailerStart = "\n# 1 \"<aivsim>\" 3\n";

std::string source_notes(const std::vector<std::string>& files) {
  std::string text = "static const char* const aivsim_sources[] = {\n";
  size_t count = 0;
  for (const std::string& file : files) {
    if (std::error_code unreadable; !std::filesystem::is_regular_file(file, unreadable)) continue;
    text += string_literal(file) + ", " + string_literal(digest_of(read_whole(file))) + ",\n";
    count += 2;
  }
  return text + "nullptr};\n::aivsim::native::note_source_files(" +
         string_literal(std::filesystem::current_path().native()) + ", aivsim_sources, " +
         std::to_string(count) + ");\n";
}

}  // namespace

std::string trailer_of(const UnitNotes& notes) {
  std::string text(kTrailerStart);
  // It runs before the constructors of the user's globals, which may launch kernels.
  text += "__attribute__((constructor(101))) static void aivsim_note_libraries() {\n";
  text += "static const char* const aivsim_paths[] = {\n";
  for (const std::string& folder : notes.own_folders) text += string_literal(folder + '/') + ",\n";
  for (const std::string& file : notes.library_headers) text += string_literal(file) + ",\n";
  text += "};\n::aivsim::native::note_library_files(aivsim_paths, sizeof aivsim_paths / sizeof(char*));\n";
  text += source_notes(notes.users_files) + "}\n";
  for (const std::string& folder : notes.own_folders) text += "// own " + string_literal(folder) + '\n';
  for (const std::string& file : notes.system_headers) text += "// system " + string_literal(file) + '\n';
  for (const auto& [kind, all] : {std::pair("// device ", &notes.device_code),
                                  {"// without_ub ", &notes.without_ub},
                                  {"// volatile ", &notes.with_volatile}}) {
    for (const auto& [file, first, last] : *all)
      text += kind + std::to_string(first) + ' ' + std::to_string(last) + ' ' + string_literal(file) + '\n';
  }
  return notes.has_threads ? text + "// threads\n" : text;
}

std::optional<UnitNotes> notes_in(std::string_view text) {
  const size_t start = text.rfind(kTrailerStart);
  if (start == std::string_view::npos) return std::nullopt;
  UnitNotes notes;
  std::istringstream lines{std::string(text.substr(start))};
  for (std::string line; std::getline(lines, line);) {
    if (!line.starts_with("// ")) continue;
    std::string kind;
    UnitNotes::Lines found{unescaped(line.substr(line.find('"') + 1))};
    std::istringstream(line.substr(3)) >> kind >> found.first >> found.last;
    if (kind == "own") notes.own_folders.push_back(found.file);
    if (kind == "system") notes.system_headers.push_back(found.file);
    if (kind == "device") notes.device_code.push_back(found);
    if (kind == "without_ub") notes.without_ub.push_back(found);
    if (kind == "volatile") notes.with_volatile.push_back(found);
    if (kind == "threads") notes.has_threads = true;
  }
  return notes;
}

}  // namespace aivsim::driver
