#include "isa/base/strings.h"

#include <algorithm>
#include <cctype>
#include <numeric>

#include <fmt/core.h>

namespace aivsim {
namespace {

constexpr size_t kLongestShown = 120;

/// Levenshtein distance, ignoring case.
size_t distance(std::string_view a, std::string_view b) {
  a = a.substr(0, kLongestShown);
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const unsigned char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 1; j <= b.size(); ++j) {
      const bool same = std::tolower(letter) == std::tolower(static_cast<unsigned char>(b[j - 1]));
      const size_t best = std::min({row[j] + 1, row[j - 1] + 1, diagonal + (same ? 0 : 1)});
      diagonal = row[j];
      row[j] = best;
    }
  }
  return row.back();
}

}  // namespace

std::string nearest(std::string_view word, const std::vector<std::string>& candidates) {
  std::string best;
  size_t least = std::string::npos;
  for (const std::string& candidate : candidates) {
    const size_t steps = distance(word, candidate);
    if (steps < least) {
      least = steps;
      best = candidate;
    }
  }
  return best;
}

std::string suggestion(std::string_view word, const std::vector<std::string>& candidates) {
  const std::string best = nearest(word, candidates);
  if (best.empty() || distance(word, best) > 1 + word.size() / 5) return "";
  return fmt::format("; did you mean '{}'?", best);
}

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
  std::string text;
  for (size_t i = 0; i < parts.size(); ++i) {
    if (i != 0) text += separator;
    text += parts[i];
  }
  return text;
}

std::vector<std::string> split(std::string_view text, std::string_view separators) {
  std::vector<std::string> parts;
  size_t start = text.find_first_not_of(separators);
  while (start != std::string_view::npos) {
    const size_t end = text.find_first_of(separators, start);
    parts.emplace_back(text.substr(start, end - start));
    start = text.find_first_not_of(separators, end);
  }
  return parts;
}

std::string unescaped(std::string_view text) {
  std::string plain;
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] != '\\' || i + 1 == text.size()) {
      plain += text[i];
    } else if (const auto code = parse_number<uint8_t>(text.substr(++i, 2), 16)) {
      plain += static_cast<char>(*code);
      ++i;
    } else {
      plain += text[i] == 'n' ? '\n' : text[i] == 't' ? '\t' : text[i];
    }
  }
  return plain;
}

std::string printable(std::string_view text) { return printable_up_to(kLongestShown, text); }

std::string printable_up_to(size_t longest, std::string_view text) {
  std::string shown;
  for (const unsigned char letter : text) {
    const bool continues_character = (letter & 0xc0U) == 0x80U;
    if (shown.size() >= longest + (continues_character ? 3 : 0)) return shown + "...";
    if (letter < 0x20 || letter == 0x7f) {
      shown += fmt::format("\\x{:02x}", letter);
    } else {
      shown += static_cast<char>(letter);
    }
  }
  return shown;
}

}  // namespace aivsim
