#include "isa/base/diagnostic.h"

#include <algorithm>
#include <map>
#include <mutex>
#include <set>

namespace aivsim {

std::string_view intern(std::string_view text) {
  static std::mutex mutex;
  static std::set<std::string, std::less<>> pool;
  const std::lock_guard lock(mutex);
  return *pool.emplace(text).first;
}

size_t shown_frame(const std::vector<CallFrame>& frames) {
  const auto is_users = [](const CallFrame& frame) { return !frame.in_library; };
  return std::find_if(frames.begin(), std::prev(frames.end()), is_users) - frames.begin();
}

SourceLoc intern(const std::vector<CallFrame>& frames) {
  if (frames.empty()) return {};
  static std::mutex mutex;
  static std::map<std::vector<CallFrame>, CallStack> pool;
  const std::lock_guard lock(mutex);
  const CallStack& stack = pool.try_emplace(frames, CallStack{frames}).first->second;
  const CallFrame& shown = frames[shown_frame(frames)];
  return {shown.file, shown.line, 0, &stack};  // Host compilers disagree on columns.
}

bool is_on_line(const SourceLoc& loc, std::string_view file, uint32_t line) {
  const auto is_it = [&](const auto& place) {
    if (place.line != line || !place.file.ends_with(file)) return false;
    return file.empty() || place.file == file || place.file[place.file.size() - file.size() - 1] == '/';
  };
  if (is_it(loc)) return true;
  // A bare line number means the user's files.
  return loc.stack != nullptr &&
         std::any_of(loc.stack->frames.begin(), loc.stack->frames.end(), [&](const CallFrame& frame) {
           return is_it(frame) && !(file.empty() && frame.in_library);
         });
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
