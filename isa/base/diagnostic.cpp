#include "isa/base/diagnostic.h"

#include <mutex>
#include <set>

namespace aivsim {

std::string_view intern(std::string_view text) {
  static std::mutex mutex;
  static std::set<std::string, std::less<>> pool;
  const std::lock_guard lock(mutex);
  return *pool.emplace(text).first;
}

std::string to_string(const SourceLoc& loc) {
  std::string text(loc.file);
  if (loc.line != 0) text += fmt::format(":{}", loc.line);
  if (loc.line != 0 && loc.column != 0) text += fmt::format(":{}", loc.column);
  return text;
}

std::string_view name_of(Severity severity) {
  switch (severity) {
    case Severity::kError: return "error";
    case Severity::kWarning: return "warning";
    default: return "note";
  }
}

}  // namespace aivsim
