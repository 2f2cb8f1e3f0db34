// Sets of words that are written as one text.
#pragma once

#include <string_view>

namespace aivsim::driver {

/// `list` has a space before and after each word.
inline bool is_in(std::string_view word, std::string_view list) {
  if (word.find(' ') != std::string_view::npos) return false;
  for (size_t at = list.find(word, 1); at != std::string_view::npos && at + word.size() < list.size();
       at = list.find(word, at + 1)) {
    if (list[at - 1] == ' ' && list[at + word.size()] == ' ') return true;
  }
  return false;
}

}  // namespace aivsim::driver
