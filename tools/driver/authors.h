// Whose source each instruction of a unit comes from.
#pragma once

#include "tools/driver/assembly.h"
#include "tools/driver/unit_notes.h"

namespace aivsim::driver {

/// Code without a place in any source is the system's.
enum class Author : uint8_t { kSystem, kAivsim, kUser };

/// `at` is a line of the assembly, which must outlive this.
class Authors {
 public:
  Authors(const Assembly& assembly, const UnitNotes& notes);

  /// Of the line of source itself.
  Author of_line(size_t at) const { return of_file(assembly_.place(at).file); }
  /// What is inlined from a system header, such as std::min, belongs to whoever called it.
  Author of_code(size_t at) const;
  /// Whether the function starts within one of the user's device functions.
  bool is_device_code(const Assembly::Function& function) const;
  /// Whether it starts in a system header.
  bool is_system_function(const Assembly::Function& function) const;

 private:
  struct File {
    Author author = Author::kSystem;
    std::vector<std::pair<uint32_t, uint32_t>> device_lines;
  };

  Author of_file(uint32_t number) const;

  const Assembly& assembly_;
  std::map<uint32_t, File> files_;
};

}  // namespace aivsim::driver
