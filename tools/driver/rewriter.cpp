#include "tools/driver/rewriter.h"

#include <algorithm>
#include <set>

#include "tools/driver/passes.h"

namespace aivsim::driver {
namespace {

constexpr size_t kMostPreprocessedMib = 128;

class Rewriter {
 public:
  Rewriter(Source source, const RewriteOptions& options, bool is_simt)
      : source_(std::move(source)),
        options_(options),
        unrolls_(take_directives(source_)),
        functions_(take_qualifiers(source_, options.is_for_cube, is_simt)),
        has_threads_(std::any_of(functions_.begin(), functions_.end(), [&](const Function& function) {
          return function.is_simt_entry || (function.is_simt && !is_in_library(function.start));
        })) {}

  Rewritten run() && {
    const std::vector<Declaration> declarations = declarations_in(source_);
    separate_simt_names(source_, functions_, [&](size_t at) { return is_own(at); });
    choose_c_library(source_, functions_);
    separate_address_spaces(source_, declarations);
    resolve_tiling(source_, functions_);
    instantiate_by_calls(source_, declarations);
    refer_to_static_members(source_, declarations);
    yield_names(
        source_, declarations, [&](size_t at) { return is_own(at); }, has_threads_);
    const std::vector<Span> refused = refuse_other_units(source_, functions_, has_threads_);
    auto next_refused = refused.begin();
    auto function = functions_.begin();
    for (size_t at = 0; at < source_.size(); ++at) {
      while (next_refused != refused.end() && next_refused->begin == at) at = next_refused++->end;
      if (source_[at] == "[" && source_.is_any(at + 2, {"block_local", "workgroup_local"}) &&
          source_[at + 1] == "[")
        make_block_local(source_, at);
      if (source_.is_any(at, {"__cce_scalar", "__cce_simd", "bisheng"})) make_global(at);
      if (source_[at] == "ext_vector_type") make_host_vector(at);
      if (at < device_end_ && source_.is_any(at, {"asm", "__asm__"})) translate_assembly(source_, at);
      while (function != functions_.end() && function->head_end < at) ++function;
      if (function != functions_.end() && function->body == at && !is_own(at)) enter(*function);
      if (at == 0 || source_.is_any(at - 1, {";", "{", "}", ":"})) place_in_ub(source_, at, at < device_end_);
      if (starts_launch(source_[at - 1], source_[at], source_[at + 1]))
        rewrite_launch(source_, at, functions_);
      if (source_[at] == "__VEC_SCOPE__") enter_scope(at);
      if (at < device_end_ && at >= simt_end_ && source_.is_any(at, {"for", "while", "do"}) &&
          !ends_of_do_.contains(at)) {
        const auto unroll = unrolls_.find(at);
        ends_of_do_.insert(
            guard_loop(source_, at, new_name("loop"), unroll == unrolls_.end() ? "1" : unroll->second));
      }
    }
    const std::string entry =
        options_.entry ? entry_point(source_, functions_, declarations, *options_.entry, options_.is_operator)
                       : "";
    return {source_.edited() + entry, notes()};
  }

 private:
  UnitNotes notes() const {
    UnitNotes notes{.own_folders = options_.own_folders};
    for (const Function& function : functions_) {
      if (function.body == Source::kNone || is_own(function.body)) continue;
      const Place first = source_.place(function.start);
      const Place last = source_.place(source_.partner(function.body));
      notes.device_code.push_back({source_.file(first), first.line,
                                   last.file == first.file ? last.line : source_.place(function.body).line});
    }
    notes.without_ub = lines_without_ub(source_, functions_);
    notes.has_threads = has_threads_;
    if (has_threads_) notes.with_volatile = volatile_lines(source_, functions_);
    const Lexed& lexed = source_.lexed();
    for (const uint32_t file : lexed.system_headers) notes.system_headers.push_back(lexed.files[file]);
    for (const uint32_t file : lexed.library_headers) notes.library_headers.push_back(lexed.files[file]);
    for (uint32_t file = 0; file < lexed.files.size(); ++file) {
      if (!lexed.library_headers.contains(file)) notes.users_files.push_back(lexed.files[file]);
    }
    return notes;
  }

  bool is_in_library(size_t at) const {
    return source_.lexed().library_headers.contains(source_.place(at).file);
  }
  bool is_own(size_t at) const {
    return is_in_folders(source_.file(source_.place(at)), options_.own_folders);
  }

  /// The vendor's compiler has its built-ins in namespaces too.
  void make_global(size_t at) {
    const bool is_nested = source_[at] == "bisheng" && source_[at + 2] == "cce";
    if (source_[at + 1] == "::" && (is_nested || source_[at] != "bisheng"))
      source_.erase({source_[at - 1] == "::" ? at - 1 : at, at + (is_nested ? 3 : 1)});
  }

  /// g++ would ignore the attribute in `typedef T name __attribute__((ext_vector_type(N)))`.
  void make_host_vector(size_t at) {
    size_t begin = at;
    while (begin > 0 && !source_.is_any(begin - 1, {";", "{", "}"})) --begin;
    if (source_[at - 3] != "__attribute__" || source_[at + 1] != "(") return;
    if (source_[begin] != "typedef") source_.fail(at, "ext_vector_type is supported only in a typedef");
    source_.replace(at, "vector_size");
    source_.insert_after(at + 1, "sizeof(" + source_.spelling({begin + 1, at - 4}) + ") * (");
    source_.insert_before(source_.partner(at + 1), ")");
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
    if (function.is_simt) {
      if (function.body >= simt_end_) promote_choices(source_, function);
      simt_end_ = std::max(simt_end_, source_.partner(function.body));
    } else if (has_threads_ && function.body >= simt_end_) {
      read_block_without_threads(source_, function);
    }
    if (function.is_simt_entry)
      source_.insert_after(function.body, thread_prologue(source_, function, functions_));
    if (function.is_on_scalar_pipe)
      source_.insert_after(function.body,
                           " [[maybe_unused]] const ::aivsim::builtins::AutoSyncScope aivsim_pipe;");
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
  const RewriteOptions& options_;
  std::map<size_t, std::string> unrolls_;
  std::vector<Function> functions_;
  bool has_threads_;
  /// Tokens from the current one up to this are device code.
  size_t device_end_ = 0;
  size_t simt_end_ = 0;
  std::set<size_t> ends_of_do_;
  size_t names_ = 0;
};

}  // namespace

Rewritten rewrite(std::string_view preprocessed, const std::string& file, const RewriteOptions& options) {
  if (preprocessed.size() > kMostPreprocessedMib << 20U)
    throw SourceError(file, 1,
                      "with its headers and macros, this is larger than the limit of " +
                          std::to_string(kMostPreprocessedMib) + " MiB");
  Source source(preprocessed, file);
  std::vector<size_t> launches = thread_launches(source);
  const std::optional<std::string> text =
      pruned(source, options.own_folders, options.is_simt || !launches.empty());
  if (text) {
    source = Source(*text, file);
    std::erase_if(launches, [&](size_t offset) { return (*text)[offset] == ' '; });
  }
  return Rewriter(std::move(source), options, options.is_simt || !launches.empty()).run();
}

}  // namespace aivsim::driver
