#pragma once

#include <nlohmann/json.hpp>

namespace aivsim::views {

using Json = nlohmann::json;

/// On one line. Bytes that are not UTF-8 are replaced, and there is no `<`, so HTML may hold it.
inline std::string json_text(const Json& value) {
  std::string text;
  for (const char c : value.dump(-1, ' ', false, Json::error_handler_t::replace)) {
    if (c == '<') {
      text += "\\u003c";
    } else {
      text += c;
    }
  }
  return text;
}

}  // namespace aivsim::views
