#include "tools/driver/reference.h"

#include <map>
#include <set>

#include "tools/driver/declarations.h"
#include "tools/driver/process.h"
#include "tools/driver/word_list.h"

namespace aivsim::driver {
namespace {

constexpr std::string_view kIntroduction = R"(# Built-in reference

Generated from the headers by `aivsim-c++ --print-builtins`. [Built-ins and the vendor's libraries](libraries.md) shows
them in use. Each takes the types of [its instruction](instructions.md), and a parameter in brackets may be left out.
With `MODE_MERGING`, an `aiv.vmov_merge` follows. One that has no instruction is scalar code, sets up a later
built-in, or changes nothing here.
)";

std::string listed(const Words& items, std::string_view separator, std::string_view quote = "") {
  std::string text;
  for (const std::string& item : items) (((text += text.empty() ? "" : separator) += quote) += item) += quote;
  return text;
}

void add_once(Words& all, const std::string& item) {
  if (std::find(all.begin(), all.end(), item) == all.end()) all.push_back(item);
}

/// The lines of comment that end the text, or with `from_start` begin it, as one.
std::string comment_of(std::string_view text, bool from_start = false) {
  Words lines;
  for (size_t end = 0; (end = text.find('\n')) != std::string_view::npos; text.remove_prefix(end + 1)) {
    const std::string_view line = text.substr(0, end);
    if (!line.starts_with("//") && from_start) break;
    if (!line.starts_with("//")) lines.clear();
    if (line.starts_with("//") && line.find("NOLINT") == std::string_view::npos &&
        line.find("clang-format") == std::string_view::npos)
      lines.emplace_back(line.substr(std::min(line.find(' '), line.size() - 1) + 1));
  }
  return listed(lines, " ");
}

class Reference {
 public:
  explicit Reference(const std::string& text) : source_(text, ""), declarations_(declarations_in(source_)) {
    for (const Declaration& one : declarations_) {
      const std::string& file = source_.file(source_.place(one.tokens.begin));
      if (file.find("aivsim/builtins/") == std::string::npos) continue;
      if (one.kind == Declaration::Kind::kFunction) add_instructions(one);
      if (!one.scope.empty() || !one.owners.empty()) continue;
      if (sections_.empty() || sections_.back().file != file) sections_.push_back({file});
      one.kind == Declaration::Kind::kFunction ? add_function(one) : add_names(one);
    }
  }

  std::string page() const {
    std::string text(kIntroduction);
    for (const Section& section : sections_) {
      text += "\n## " + section.file.substr(section.file.rfind('/') + 1) + "\n\n" +
              comment_of(read_whole(section.file), true) + "\n";
      if (!section.rows.empty()) text += "\n| Built-in | Instruction | Note |\n|---|---|---|\n";
      for (const Row& row : section.rows) {
        text += "| " + listed(row.forms, "<br>", "`") + " | " +
                listed(instructions_.at(row.name), ", ", "`") + " | " + listed(row.notes, " ") + " |\n";
      }
      if (!section.names.empty())
        text += "\nTypes and constants: " + listed(section.names, ", ", "`") + ".\n";
    }
    return text;
  }

 private:
  struct Row {
    std::string_view name;
    Words forms{};
    Words notes{};
  };
  struct Section {
    std::string file;
    std::vector<Row> rows{};
    Words names{};
  };

  /// Comments are no tokens.
  std::string_view between(size_t before, size_t after) const {
    return {source_[before].end(), source_[after].begin()};
  }

  /// Those that it names, or else those of the built-ins that it calls.
  void add_instructions(const Declaration& function) {
    Words named;
    Words inherited;
    for (size_t at = function.tokens.begin; at < function.tokens.end; ++at) {
      std::string literal;
      for (; source_[at].starts_with('"'); ++at) literal += unescaped(source_[at].substr(1));
      if (is_in(literal.substr(0, literal.find('.')), " pto aiv arith simt ")) named.push_back(literal);
      const auto called = instructions_.find(source_[at]);
      if (at > function.name && called != instructions_.end() && inherited.empty())
        inherited = called->second;
    }
    Words& all = instructions_[source_[function.name]];
    for (const std::string& instruction : named.empty() ? inherited : named) add_once(all, instruction);
  }

  /// A name that the function does not use stands in a comment.
  std::string name_of(Span parameter) const {
    const size_t end = source_.split(parameter, "=").front().end;
    std::string_view name = between(end - 1, end);
    const size_t opener = name.find("/*");
    name = opener == std::string_view::npos ? source_[end - 1]
                                            : name.substr(opener + 2, name.find("*/") - opener - 2);
    const bool is_pack = source_[end - 1] == "..." || source_[end - 2] == "...";
    return end != parameter.end ? "[" + std::string(name) + "]" : std::string(name) + (is_pack ? "..." : "");
  }

  void add_function(const Declaration& function) {
    std::vector<Row>& rows = sections_.back().rows;
    const std::string_view name = source_[function.name];
    auto row = std::find_if(rows.begin(), rows.end(), [&](const Row& known) { return known.name == name; });
    if (row == rows.end()) row = rows.insert(row, {name});
    Words parameters;
    for (const Span parameter : source_.split(source_.inside(function.parameters), ",")) {
      if (!parameter.empty()) parameters.push_back(name_of(parameter));
    }
    add_once(row->forms, std::string(name) + "(" + listed(parameters, ", ") + ")");
    const std::string note = comment_of(between(function.tokens.begin - 1, function.tokens.begin));
    if (!note.empty()) row->notes.push_back(note);
  }

  void add_names(const Declaration& one) {
    Words& names = sections_.back().names;
    size_t at = one.tokens.begin;
    if (source_[at] == "using" && source_[at + 2] == "=") names.emplace_back(source_[at + 1]);
    if (source_[at] == "inline" && one.name != Source::kNone) names.emplace_back(source_[one.name]);
    if (source_[at] != "enum") return;
    const bool is_scoped = source_[at + 1] == "class";
    names.emplace_back(source_[at + (is_scoped ? 2 : 1)]);
    while (source_[at] != "{") ++at;
    for (const Span value : source_.split(source_.inside(at), ",")) {
      if (!is_scoped && !value.empty()) names.emplace_back(source_[value.begin]);
    }
  }

  Source source_;
  std::vector<Declaration> declarations_;
  std::map<std::string_view, Words> instructions_;
  std::vector<Section> sections_;
};

}  // namespace

std::string builtin_reference(const std::string& preprocessed) { return Reference(preprocessed).page(); }

}  // namespace aivsim::driver
