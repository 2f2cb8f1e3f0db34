#include "sim/output/views/buffer_names.h"

#include <algorithm>

namespace aivsim::views {
namespace {

constexpr std::string_view kBlanks = " \t";

std::string_view without_blanks(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(kBlanks), text.size()));
  return text.substr(0, text.find_last_not_of(kBlanks) + 1);
}

/// Of the first of `marks` that is in no template's arguments.
size_t find_outside_templates(std::string_view text, std::string_view marks) {
  int depth = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    if (depth == 0 && marks.find(text[at]) != std::string_view::npos) return at;
    depth += text[at] == '<' ? 1 : text[at] == '>' && depth > 0 ? -1 : 0;
  }
  return std::string_view::npos;
}

bool is_in_name(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_' || c < 0; }

}  // namespace

std::string_view buffer_name_in(std::string_view line) {
  constexpr size_t kLongestBufferName = 60;
  if (const size_t call = line.find("InitBuffer("); call != std::string_view::npos) {
    const std::string_view arguments = line.substr(line.find('(', call) + 1);
    std::string_view queue = without_blanks(arguments.substr(0, arguments.find_first_of(",[")));
    if (queue.starts_with("this->")) queue.remove_prefix(std::string_view("this->").size());
    return queue.substr(0, kLongestBufferName);
  }
  const size_t mark = find_outside_templates(line, "=([{");
  if (mark == std::string_view::npos) return {};
  const std::string_view head = without_blanks(line.substr(0, mark));
  const size_t start = head.rend() - std::find_if_not(head.rbegin(), head.rend(), is_in_name);
  const std::string_view type = head.substr(0, start);
  const bool declares = type.ends_with(' ') && without_blanks(type) != "return";
  return line[mark] == '=' || declares ? head.substr(start, kLongestBufferName) : "";
}

std::string BufferNames::declared_at(const SourceLoc& loc) {
  const auto [entry, is_new] = files_.try_emplace(loc.file);
  File& file = entry->second;
  if (is_new) {
    file.source = source_text(sources_, loc.file);
    file.lines = file.source.lines();
  }
  return std::string(loc.line - 1 < file.lines.size() ? buffer_name_in(file.lines[loc.line - 1]) : "");
}

}  // namespace aivsim::views
