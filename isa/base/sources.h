// Which text a kernel's places are in. A file's name alone does not say: it may be relative, or the file may
// have changed since.
#pragma once

#include <map>
#include <memory>
#include <string>

namespace aivsim {

/// With neither a text nor a digest, several different files go by its name.
struct SourceFile {
  std::shared_ptr<const std::string> text{};
  /// Without the text: where it was, and its digest_of() then.
  std::string path{};
  std::string digest{};
};

struct Sources {
  /// By the name that places have.
  std::map<std::string, SourceFile, std::less<>> files{};
  /// The other places are in the C++ of the running program, which built the kernel.
  bool is_of_program = false;
};

using SharedSources = std::shared_ptr<const Sources>;

}  // namespace aivsim
