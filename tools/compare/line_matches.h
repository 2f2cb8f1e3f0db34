// Which line of one version is which of another, though it has moved or been edited.
#pragma once

#include <deque>

#include "tools/compare/report.h"

namespace aivsim::compare {

struct ListedLine {
  Place place;
  /// The source, or else the line's instruction.
  std::string text;
  /// What is compared: the text's words, without comments.
  std::string key;
  ListedLine* twin = nullptr;
  /// Its twin is out of the order of the other lines, or in another file.
  bool is_moved = false;
};

/// A file in both versions. Either side may be empty.
struct FilePair {
  std::vector<ListedLine> before;
  std::vector<ListedLine> after;
  /// Otherwise only the lines that have cycles are listed.
  bool has_text = false;
};

/// The lines point at each other, and so cannot be copied.
std::deque<FilePair> match_lines(const Report& before, const Report& after);

}  // namespace aivsim::compare
