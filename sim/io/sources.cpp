#include "sim/io/sources.h"

#include <algorithm>

#include "isa/base/diagnostic.h"
#include "sim/io/digest.h"
#include "sim/io/files.h"

namespace aivsim {
namespace {

std::span<const EmbeddedSource> embedded_sources;

std::string_view embedded_text(std::string_view name) {
  const auto found = std::find_if(embedded_sources.begin(), embedded_sources.end(),
                                  [&](const EmbeddedSource& source) { return source.name == name; });
  return found == embedded_sources.end() ? "" : found->text;
}

const SourceFile* find_source(const SharedSources& sources, std::string_view name) {
  if (!sources) return nullptr;
  auto found = sources->files.find(name);
  if (found == sources->files.end())
    found = sources->files.find(std::filesystem::path(name).lexically_normal().native());
  return found == sources->files.end() ? nullptr : &found->second;
}

bool is_same_text(const SourceFile& a, const SourceFile& b) {
  return a.text && b.text ? a.text == b.text || *a.text == *b.text : a.text == b.text && a.digest == b.digest;
}

SourceText checked_text(const SourceFile& file, std::string_view name) {
  if (file.digest.empty()) return {.absence = "several different files have this name"};
  if (const std::string_view own = embedded_text(name); digest_of(own) == file.digest)
    return {std::string(own)};
  const std::string text = read_source(file.path);
  if (text.empty()) return {.absence = "it cannot be read at " + file.path};
  // A compiler's digest is of the bytes, before their line ends are mended.
  if (digest_of(text) == file.digest || digest_of(read_text(file.path, kMaxKernelBytes)) == file.digest)
    return {text};
  return {.absence = file.path + " is not the text that the kernel was made from"};
}

/// The builder knows only the names of files, so the one that is older than the program stands for it.
SourceText text_of_program(std::string_view name) {
  namespace fs = std::filesystem;
  if (const std::string_view own = embedded_text(name); !own.empty()) return {std::string(own)};
  const fs::path program = fs::read_symlink("/proc/self/exe");
  const fs::path path = program.parent_path() / name;
  std::string text = read_source(path);
  if (text.empty()) return {.absence = "it cannot be read at " + path.native()};
  if (std::error_code gone; fs::last_write_time(path, gone) > fs::last_write_time(program, gone))
    return {.absence = "it has changed since the program was built"};
  return {std::move(text)};
}

}  // namespace

std::vector<std::string_view> SourceText::lines() const {
  std::vector<std::string_view> all;
  for (size_t start = 0; start < text.size(); start += all.back().size() + 1)
    all.push_back(std::string_view(text).substr(start, text.find('\n', start) - start));
  return all;
}

SourceText source_text(const SharedSources& sources, std::string_view name) {
  if (const SourceFile* const file = find_source(sources, name))
    return file->text ? SourceText{*file->text} : checked_text(*file, name);
  if (sources && sources->is_of_program) return text_of_program(name);
  return {.absence = "nothing says which text the kernel was made from"};
}

std::string source_digest(const SharedSources& sources, std::string_view name) {
  if (const SourceFile* const file = find_source(sources, name))
    return file->text ? digest_of(*file->text) : file->digest;
  const SourceText found = source_text(sources, name);
  return found.absence.empty() ? digest_of(found.text) : "";
}

std::string latest_source_text(const SharedSources& sources, std::string_view name) {
  const SourceFile* const file = find_source(sources, name);
  if (file != nullptr && file->text) return *file->text;
  return read_source(file != nullptr && !file->path.empty() ? file->path : name);
}

void add_source(Sources& sources, const std::string& name, const SourceFile& file) {
  const auto [known, is_new] = sources.files.try_emplace(name, file);
  if (!is_new && !is_same_text(known->second, file)) known->second = {};
}

SharedSources merged(const SharedSources& first, const SharedSources& second) {
  if (!first || !second || first == second) return first ? first : second;
  const auto is_known = [&](const auto& entry) {
    const auto known = first->files.find(entry.first);
    return known != first->files.end() &&
           (is_same_text(known->second, entry.second) || is_same_text(known->second, {}));
  };
  if (first->is_of_program >= second->is_of_program &&
      std::all_of(second->files.begin(), second->files.end(), is_known))
    return first;
  const auto all = std::make_shared<Sources>(*first);
  all->is_of_program = first->is_of_program || second->is_of_program;
  for (const auto& [name, file] : second->files) add_source(*all, name, file);
  return all;
}

void set_embedded_sources(std::span<const EmbeddedSource> sources) { embedded_sources = sources; }

}  // namespace aivsim
