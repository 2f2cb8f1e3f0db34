// Blanks what a device library declares and the program never names.
//
// Such a library has a hundred thousand lines, much of it for units that are not simulated. The host's
// compiler is several times as fast on the rest, and needs none of the names that only those lines use.
#include <algorithm>
#include <filesystem>
#include <unordered_map>
#include <unordered_set>

#include "tools/driver/declarations.h"
#include "tools/driver/passes.h"

namespace aivsim::driver {
namespace {

/// The library headers in and below the folders that have device code. The C++ library's are not among them.
std::vector<bool> device_library_files(const Source& source) {
  const Lexed& lexed = source.lexed();
  const auto folder_of = [&](uint32_t file) {
    return std::filesystem::path(lexed.files[file]).lexically_normal().parent_path().string() + '/';
  };
  std::unordered_set<uint32_t> with_device_code;
  for (size_t at = 0; at < source.size(); ++at) {
    if (source.is_any(at, {"aicore", "__aicore__", "__simd_callee__", "__simt_callee__"}))
      with_device_code.insert(source.place(at).file);
  }
  std::unordered_set<std::string> folders;
  for (const uint32_t file : with_device_code) {
    if (lexed.library_headers.contains(file)) folders.insert(folder_of(file));
  }
  std::vector<bool> files(lexed.files.size());
  for (const uint32_t file : lexed.library_headers) {
    const std::string own = folder_of(file);
    files[file] = std::any_of(folders.begin(), folders.end(),
                              [&](const std::string& folder) { return own.starts_with(folder); });
  }
  return files;
}

class Pruner {
 public:
  Pruner(const Source& source, std::vector<bool> is_prunable, bool is_simt)
      : source_(source), is_prunable_(std::move(is_prunable)), has_threads_(is_simt) {}

  std::vector<Span> unused(const std::vector<Declaration>& all) && {
    // The language calls the last three without a name.
    named_ = {"operator", "begin", "end", "get"};
    for (size_t at = 0; at < source_.size(); ++at) {
      if (source_[at] == "using" && source_[at + 1] == "__asc_simt_vf" && is_simt_service(source_[at + 3]))
        unused_.push_back({at, at + 5});
      if (source_[at] == "__simt_vf__" ||
          (source_[at] == "__simt_callee__" && !is_prunable_[source_.place(at).file]))
        has_threads_ = true;
      for (size_t name = at + 1; source_[at] == "namespace" && source_.is_word(name); name += 2)
        named_.insert(source_[name]);
    }
    for (const Declaration& declaration : all) pending_.push_back(&declaration);
    while (!pending_.empty()) {
      const Declaration* next = pending_.back();
      pending_.pop_back();
      consider(*next);
    }
    for (const auto& [name, declarations] : waiting_) {
      for (const Declaration* declaration : declarations) unused_.push_back(declaration->tokens);
    }
    return std::move(unused_);
  }

 private:
  bool head_has(const Declaration& declaration, std::initializer_list<std::string_view> words) const {
    for (size_t at = declaration.tokens.begin; at < declaration.name; ++at) {
      if (source_.is_any(at, words)) return true;
    }
    return false;
  }

  void consider(const Declaration& declaration) {
    if (declaration.kind == Declaration::Kind::kOther || !is_prunable_[source_.place(declaration.name).file])
      return read(declaration.tokens);
    // Such a function often shares its name with one of the vector core's.
    if (head_has(declaration, {"__simt_callee__"}) &&
        !head_has(declaration, {"__simd_callee__", "constexpr"}) &&
        (!has_threads_ || is_simt_service(source_[declaration.name])))
      return unused_.push_back(declaration.tokens);
    for (const std::string_view owner : declaration.owners) {
      if (!named_.contains(owner)) return waiting_[owner].push_back(&declaration);
    }
    const std::string_view name = source_[declaration.name];
    if (!named_.contains(name) && !head_has(declaration, {"virtual"}))
      return waiting_[name].push_back(&declaration);
    if (declaration.members.empty()) return read(declaration.tokens);
    read({declaration.tokens.begin, declaration.body});
    for (const Declaration& member : declaration.members)
      member.kind == Declaration::Kind::kFunction ? pending_.push_back(&member) : read(member.tokens);
  }

  void read(Span tokens) {
    for (size_t at = tokens.begin; at < tokens.end; ++at) {
      if (!source_.is_word(at) || !named_.insert(source_[at]).second) continue;
      if (auto found = waiting_.extract(source_[at]))
        pending_.insert(pending_.end(), found.mapped().begin(), found.mapped().end());
    }
  }

  const Source& source_;
  std::vector<bool> is_prunable_;
  bool has_threads_;
  std::unordered_set<std::string_view> named_;
  /// By a name that each needs.
  std::unordered_map<std::string_view, std::vector<const Declaration*>> waiting_;
  std::vector<const Declaration*> pending_;
  std::vector<Span> unused_;
};

}  // namespace

std::optional<std::string> pruned(const Source& source, const std::vector<std::string>& own_folders,
                                  bool is_simt) {
  std::vector<bool> is_prunable = device_library_files(source);
  for (size_t number = 0; number < is_prunable.size(); ++number) {
    if (is_in_folders(source.lexed().files[number], own_folders)) is_prunable[number] = false;
  }
  if (std::find(is_prunable.begin(), is_prunable.end(), true) == is_prunable.end()) return std::nullopt;
  std::string result(source.text());
  const auto blank = [&](std::string_view part) {
    const auto begin = result.begin() + (part.data() - source.text().data());
    std::replace_if(
        begin, begin + std::ssize(part), [](char c) { return c != '\n'; }, ' ');
  };
  std::vector<bool> is_inside(source.size() + 1);
  const std::vector<Declaration> all = declarations_in(source);
  for (const Span unused : Pruner(source, std::move(is_prunable), is_simt).unused(all)) {
    for (size_t at = unused.begin; at < unused.end; ++at) {
      blank(source[at]);
      is_inside[at] = at != unused.begin;
    }
  }
  for (const Directive& directive : source.directives()) {
    if (is_inside[directive.next_token] && directive.text.starts_with("#pragma") &&
        !directive.text.starts_with("#pragma pack"))
      blank(directive.text);
  }
  return result;
}

}  // namespace aivsim::driver
