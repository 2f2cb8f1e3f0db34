// A user's copy of the vendor's asc-devkit, whose Ascend C then takes the place of ours.
#pragma once

#include <filesystem>

#include "tools/driver/command_line.h"

namespace aivsim::driver {

class Devkit {
 public:
  /// Throws UsageError if the folder is none.
  explicit Devkit(const std::string& folder);

  /// They give its headers the paths that they have in a toolkit.
  const Words& include_flags() const { return include_flags_; }

  /// Its host sources that define any of these demangled symbols, such as a tiling function.
  Words sources_defining(const Words& symbols) const;

 private:
  std::filesystem::path folder_;
  Words include_flags_;
};

/// Whether the host compiler's messages speak of a name or a header that asc-devkit may have.
bool may_need_devkit(const std::string& messages);

}  // namespace aivsim::driver
