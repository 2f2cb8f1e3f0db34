// Whose source each instruction of a unit comes from.
#pragma once

#include "tools/driver/assembly.h"
#include "tools/driver/unit_notes.h"

namespace aivsim::driver {

/// Code without a place in any source is the system's.
enum class Author : uint8_t { kSystem, kAivsim, kUser };

/// As in runtime/native/hooks.h.
enum class LineKind : uint8_t { kUsers, kTrusted, kWithoutUb };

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
  /// What the runtime is told of the line, for its accesses.
  LineKind kind_of_line(size_t at) const;
  bool may_be_volatile(Place place) const { return is_among(&File::with_volatile, place); }
  /// Whether it starts in a system header.
  bool is_system_function(const Assembly::Function& function) const;

 private:
  using Lines = std::vector<std::pair<uint32_t, uint32_t>>;
  struct File {
    Author author = Author::kSystem;
    Lines device_lines;
    Lines without_ub;
    Lines with_volatile;
  };

  Author of_file(uint32_t number) const;
  bool is_among(Lines File::*lines, Place place) const;

  const Assembly& assembly_;
  std::map<uint32_t, File> files_;
};

}  // namespace aivsim::driver
