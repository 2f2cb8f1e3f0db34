// Outcomes by their points' keys: a file each, so that any number of processes and hosts can share a folder.
#pragma once

#include <filesystem>

#include "tools/sweep/outcome.h"

namespace aivsim::sweep {

class Cache {
 public:
  explicit Cache(const std::filesystem::path& folder) : folder_(std::filesystem::absolute(folder)) {}

  /// It is missing if the file is, or is damaged.
  Outcome find(const std::string& key) const;
  /// Throws InputError.
  void store(const std::string& key, std::string_view outcome_text) const;
  /// Where sources are kept once compiled.
  std::filesystem::path programs() const { return folder_ / "programs"; }

 private:
  std::filesystem::path path_of(const std::string& key) const { return folder_ / key.substr(0, 2) / key; }

  std::filesystem::path folder_;
};

}  // namespace aivsim::sweep
