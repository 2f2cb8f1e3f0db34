#include "tools/driver/cache.h"

#include <cstdlib>

#include <unistd.h>

#include "tools/driver/command_line.h"

namespace aivsim::driver {

namespace fs = std::filesystem;

fs::path cache_folder() {
  for (const auto& [variable, below] :
       {std::pair("AIVSIM_CACHE", "."), {"XDG_CACHE_HOME", "aivsim"}, {"HOME", ".cache/aivsim"}}) {
    const char* const folder = std::getenv(variable);
    if (folder != nullptr && *folder != 0) return (fs::absolute(folder) / below).lexically_normal();
  }
  throw UsageError("there is no folder for compiled kernels; set AIVSIM_CACHE to one");
}

fs::path cached(const std::string& name, const std::function<bool(const fs::path&)>& make) {
  fs::path path = cache_folder() / name;
  if (fs::exists(path)) return path;
  fs::create_directories(path.parent_path());
  // Others may be making it too, and must never see a part of it.
  const fs::path draft = path.parent_path() / (std::to_string(getpid()) + "-" + name);
  const bool is_made = make(draft);
  std::error_code lost_the_race;
  if (is_made) fs::rename(draft, path, lost_the_race);
  fs::remove_all(draft);
  return is_made ? path : fs::path();
}

}  // namespace aivsim::driver
