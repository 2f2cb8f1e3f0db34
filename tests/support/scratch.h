// A folder for one test's files.
#pragma once

#include <cstdlib>
#include <filesystem>
#include <set>
#include <stdexcept>
#include <string>

#include "sim/io/files.h"

namespace aivsim::testing {

/// A new, empty folder that is the working directory while this object lives.
class Scratch {
 public:
  Scratch() : folder_(std::filesystem::temp_directory_path() / "aivsim-test-XXXXXX") {
    if (mkdtemp(folder_.data()) == nullptr) throw std::runtime_error("cannot make " + folder_);
    std::filesystem::current_path(folder_);
  }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() {
    std::error_code ignored;
    std::filesystem::current_path(previous_, ignored);
    std::filesystem::remove_all(folder_, ignored);
  }

  /// Of everything in it, hidden files too.
  std::set<std::string> names() const {
    std::set<std::string> found;
    for (const auto& entry : std::filesystem::directory_iterator(folder_))
      found.insert(entry.path().filename());
    return found;
  }

 private:
  std::filesystem::path previous_ = std::filesystem::current_path();
  std::string folder_;
};

inline std::string contents(const std::filesystem::path& path) { return read_text(path, UINT32_MAX); }

}  // namespace aivsim::testing
