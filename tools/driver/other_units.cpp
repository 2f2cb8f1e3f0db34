// Replaces code for the units that are not simulated by a fault, so that only running it is refused:
//
//     if (large) { Mmad(c, a, b, sizes); done = true; }    if (large) { { refuse_unsupported("'Mmad' is for
//     ..."); } }
#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "tools/driver/passes.h"
#include "tools/driver/unsupported_names.h"

namespace aivsim::driver {
namespace {

constexpr std::string_view kThreads = "threads";

std::string refusal(std::string_view name, std::string_view purpose) {
  const std::string_view rest = purpose == kThreads
                                    ? "; use it in a __simt_vf__ function, or make this a SIMT "
                                      "kernel with --enable-simt, or for `aivsim run` with --block-dim"
                                    : ", which aivsim does not simulate";
  return "{ ::aivsim::native::refuse_unsupported(" +
         string_literal("'" + std::string(name) + "' is for " + std::string(purpose) + std::string(rest)) +
         "); }";
}

bool is_thread_variable(std::string_view name) {
  return std::find(kThreadVariables.begin(), kThreadVariables.end(), name) != kThreadVariables.end();
}

/// Whether the name here is being declared, as far as the token before it tells.
bool follows_a_type(const Source& source, size_t at) {
  if (source.is_any(at - 1, {"*", "&"})) return source.is_word(at - 2) || source[at - 2] == ">";
  return source.is_word(at - 1) && !source.is_any(at - 1, {"return", "else", "do", "case", "__VEC_SCOPE__",
                                                           "const", "constexpr", "typename"});
}

class Refuser {
 public:
  Refuser(Source& source, bool has_threads) : source_(source), has_threads_(has_threads) {
    for (size_t at = 0; at < source.size(); ++at) {
      if (!source.is_word(at) || !follows_a_type(source, at)) continue;
      const bool is_built_in = source[at - 2] == "dim3" && source[at - 1] == "&";
      if (is_thread_variable(source[at]) ? is_built_in : purpose_of(source[at]).empty()) continue;
      declared_.insert(source[at]);
      if (source.lexed().library_headers.contains(source.place(at).file))
        declared_by_library_.insert(source[at]);
    }
  }

  void refuse_body(const Function& function) {
    const Span inside = source_.inside(function.body);
    source_.erase(inside);
    source_.insert_after(function.body, refusal(function.other_unit.name, function.other_unit.purpose));
    refused_.push_back(inside);
  }

  void refuse_statements(const Function& function) {
    may_be_thread_ =
        function.is_simt || (has_threads_ && !function.is_kernel && !function.is_vector_function);
    for (size_t at = function.body; at < source_.partner(function.body); ++at) {
      if (const size_t block = never_compiled_block(at); block != Source::kNone) {
        source_.erase(refused_.emplace_back(source_.inside(block)));
        at = source_.partner(block);
      } else if (const std::string_view purpose = unsupported_purpose(at); !purpose.empty()) {
        const Span code = reached_only_through(at, function.body);
        const std::string text = refusal(source_[at], purpose);
        source_.erase(code);
        source_.replace(at, text);
        while (!refused_.empty() && refused_.back().begin >= code.begin) refused_.pop_back();
        at = refused_.emplace_back(code).end - 1;
      }
    }
  }

  std::vector<Span> take() && { return std::move(refused_); }

 private:
  /// That of `if ASCEND_IS_AIC`, which the host's compiler would check all the same.
  size_t never_compiled_block(size_t at) const {
    if (source_[at] != "if" || source_[at + 1] != "constexpr" || !source_.opens(at + 2) ||
        source_[source_.next(at + 2)] != "{")
      return Source::kNone;
    std::string condition = source_.spelling(source_.inside(at + 2));
    std::erase(condition, ' ');
    return condition == "g_coreType==AscendC::AIC" ? source_.next(at + 2) : Source::kNone;
  }

  std::string_view unsupported_purpose(size_t at) const {
    if (!source_.is_word(at) || source_.is_any(at - 1, {".", "->"})) return "";
    if (source_.is_any(at, {"asm", "__asm__"}))
      return is_device_assembly(source_, at) ? "the device's own assembler" : "";
    const std::string_view purpose = !may_be_thread_ && is_thread_variable(source_[at]) &&
                                             source_[at + 1] == "." &&
                                             !(has_threads_ && source_.is_any(at, {"blockIdx", "gridDim"}))
                                         ? kThreads
                                         : purpose_of(source_[at]);
    const bool is_qualified = source_[at - 1] == "::" && source_[at - 2] == "AscendC";
    return purpose.empty() || (is_qualified ? declared_by_library_ : declared_).contains(source_[at])
               ? ""
               : purpose;
  }

  /// The brace of the innermost compound statement around `at`.
  size_t block_around(size_t at, size_t body) const {
    while (--at != body) {
      if (source_.closes(at)) {
        at = source_.partner(at);
      } else if (source_[at] == "{" &&
                 source_.is_any(at - 1,
                                {")", "]", ";", "{", "}", ":", "else", "do", "__VEC_SCOPE__", "mutable"}) &&
                 has_statements(at)) {
        break;
      }
    }
    return at;
  }

  bool has_statements(size_t brace) const { return source_.is_any(source_.partner(brace) - 1, {";", "}"}); }

  size_t after_labels(size_t at) const {
    while (source_.is_any(at, {"case", "default"})) {
      while (!source_.closes(at) && source_[at] != ":") at = source_.next(at);
      ++at;
    }
    return at;
  }

  /// The statement that has `name`, and those after it in its block, which may use what it declares.
  Span reached_only_through(size_t name, size_t body) const {
    size_t at = after_labels(block_around(name, body) + 1);
    while (source_.end_of_statement(at) < name) at = after_labels(source_.end_of_statement(at) + 1);
    const size_t first = at;
    while (source_.is_any(at, {"if", "for", "while", "do"})) {
      size_t inner =
          source_[at] == "do" ? at + 1 : source_.next(at + (source_[at + 1] == "constexpr" ? 2 : 1));
      if (name < inner) break;
      const size_t end = source_.end_of_statement(inner);
      if (name > end && source_[end + 1] != "else") break;
      at = name > end ? end + 2 : inner;
    }
    size_t end = source_.end_of_statement(at) + 1;
    while (at == first && !source_.closes(end) && after_labels(end) == end)
      end = source_.end_of_statement(end) + 1;
    return {at, end};
  }

  Source& source_;
  bool has_threads_;
  bool may_be_thread_ = false;
  std::unordered_set<std::string_view> declared_;
  std::unordered_set<std::string_view> declared_by_library_;
  std::vector<Span> refused_;
};

}  // namespace

std::vector<Span> refuse_other_units(Source& source, const std::vector<Function>& functions,
                                     bool has_threads) {
  Refuser refuser(source, has_threads);
  size_t done = 0;
  for (const Function& function : functions) {
    if (function.body == Source::kNone || function.body < done) continue;
    function.other_unit.name.empty() ? refuser.refuse_statements(function) : refuser.refuse_body(function);
    done = source.partner(function.body);
  }
  return std::move(refuser).take();
}

}  // namespace aivsim::driver
