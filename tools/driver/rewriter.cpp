#include "tools/driver/rewriter.h"

#include <algorithm>
#include <set>

#include "tools/driver/passes.h"

namespace aivsim::driver {
namespace {

class Rewriter {
 public:
  Rewriter(std::string_view text, const std::string& file, const std::vector<std::string>& own_folders)
      : source_(text, file),
        own_folders_(own_folders),
        unrolls_(take_directives(source_)),
        functions_(take_qualifiers(source_)) {}

  Rewritten run() && {
    auto function = functions_.begin();
    for (size_t at = 0; at < source_.size(); ++at) {
      while (function != functions_.end() && function->head_end < at) ++function;
      if (function != functions_.end() && function->body == at && !is_own(at)) enter(*function);
      if (at == 0 || source_.is_any(at - 1, {";", "{", "}", ":"})) place_in_ub(source_, at, at < device_end_);
      if (starts_launch(source_[at - 1], source_[at], source_[at + 1]))
        rewrite_launch(source_, at, functions_);
      if (source_[at] == "__VEC_SCOPE__") enter_scope(at);
      if (at < device_end_ && source_.is_any(at, {"for", "while", "do"}) && !ends_of_do_.contains(at)) {
        const auto unroll = unrolls_.find(at);
        ends_of_do_.insert(
            guard_loop(source_, at, new_name("loop"), unroll == unrolls_.end() ? "1" : unroll->second));
      }
    }
    return {source_.edited(), notes()};
  }

 private:
  UnitNotes notes() const {
    UnitNotes notes{.own_folders = own_folders_};
    for (const Function& function : functions_) {
      if (function.body == Source::kNone || is_own(function.body)) continue;
      const Place first = source_.place(function.start);
      const Place last = source_.place(source_.partner(function.body));
      notes.device_code.push_back({source_.file(first), first.line,
                                   last.file == first.file ? last.line : source_.place(function.body).line});
    }
    const Lexed& lexed = source_.lexed();
    for (const uint32_t file : lexed.system_headers) notes.system_headers.push_back(lexed.files[file]);
    for (const uint32_t file : lexed.library_headers) notes.library_headers.push_back(lexed.files[file]);
    return notes;
  }

  bool is_own(size_t at) const {
    const std::string& file = source_.file(source_.place(at));
    return std::any_of(own_folders_.begin(), own_folders_.end(),
                       [&](const std::string& folder) { return file.starts_with(folder + '/'); });
  }

  std::string new_name(const std::string& kind) { return "aivsim_" + kind + std::to_string(++names_); }

  std::string vector_scope(size_t at) {
    return " const ::aivsim::native::VectorScope " + new_name("scope") + "(__PRETTY_FUNCTION__, " +
           std::to_string(source_.place(at).line) + ");";
  }

  void extend_device_code(size_t from, size_t to) {
    // So an inline function reads the same in each file that has it.
    if (from >= device_end_) names_ = 0;
    device_end_ = std::max(device_end_, to);
  }

  void enter(const Function& function) {
    extend_device_code(function.body, source_.partner(function.body));
    if (function.is_vector_function)
      source_.insert_after(function.body, vector_scope(std::min(function.name, function.body)));
  }

  void enter_scope(size_t at) {
    const size_t end = source_.end_of_statement(at);
    if (!is_own(at)) extend_device_code(at, end);
    source_.insert_before(at, "{" + vector_scope(at));
    source_.insert_after(end, " }");
  }

  Source source_;
  const std::vector<std::string>& own_folders_;
  std::map<size_t, std::string> unrolls_;
  std::vector<Function> functions_;
  /// Tokens from the current one up to this are device code.
  size_t device_end_ = 0;
  std::set<size_t> ends_of_do_;
  size_t names_ = 0;
};

}  // namespace

Rewritten rewrite(std::string_view preprocessed, const std::string& file,
                  const std::vector<std::string>& own_folders) {
  return Rewriter(preprocessed, file, own_folders).run();
}

}  // namespace aivsim::driver
