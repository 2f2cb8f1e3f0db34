// What the symbols and debug information of this process's images say about an address of code.
#pragma once

#include <filesystem>
#include <memory>
#include <vector>

#include "isa/base/diagnostic.h"

namespace aivsim::native {

struct DebugFrame {
  /// Without debug information, `file` is the image's name in brackets and `line` the offset in it.
  CallFrame frame;
  bool has_line = false;
  /// It is the call operator of a lambda with `auto` parameters, or of a class with a template for one.
  bool is_generic_call = false;
  std::filesystem::path path;           ///< Of the source or the image: absolute and normal.
  std::filesystem::path relative_path;  ///< Of the source, from where the compiler ran.
};

/// Knows the images that were loaded when it was made. It reads only their own files, when first asked.
class DebugInfo {
 public:
  DebugInfo();
  ~DebugInfo();

  /// The function at `address`, after those inlined there, innermost first. `in_library` is left unset.
  std::vector<DebugFrame> frames_at(uintptr_t address);

 private:
  struct Images;
  std::unique_ptr<Images> images_;
};

}  // namespace aivsim::native
