// Where the program and its libraries are loaded: the globals and constants that a kernel may use.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include <link.h>

namespace aivsim::native {

class Images {
 public:
  Images() {
    dl_iterate_phdr(
        [](dl_phdr_info* image, size_t /*size*/, void* self) {
          for (size_t i = 0; i < image->dlpi_phnum; ++i) {
            const ElfW(Phdr)& segment = image->dlpi_phdr[i];
            if (segment.p_type != PT_LOAD && segment.p_type != PT_GNU_RELRO) continue;
            // What is made read-only after loading lies within a writable segment, and is to be found first.
            std::vector<Segment>& all = static_cast<Images*>(self)->segments_;
            all.insert(segment.p_type == PT_LOAD ? all.end() : all.begin(),
                       {image->dlpi_addr + segment.p_vaddr, segment.p_memsz, image->dlpi_name,
                        (segment.p_flags & PF_W) != 0 && segment.p_type == PT_LOAD});
          }
          return 0;
        },
        this);
  }

  bool hold(uintptr_t address) const { return find(address) != nullptr; }
  bool is_variable(uintptr_t address) const {
    const Segment* const segment = find(address);
    return segment != nullptr && segment->is_writable;
  }
  /// The path of the shared library that holds an address. Empty for the program.
  const char* name_at(const void* address) const {
    const Segment* const segment = find(reinterpret_cast<uintptr_t>(address));
    return segment == nullptr ? "" : segment->image;
  }

 private:
  struct Segment {
    uintptr_t begin;
    size_t bytes;
    const char* image;
    bool is_writable;
  };

  const Segment* find(uintptr_t address) const {
    const auto found = std::find_if(segments_.begin(), segments_.end(), [&](const Segment& segment) {
      return address - segment.begin < segment.bytes;
    });
    return found == segments_.end() ? nullptr : &*found;
  }

  std::vector<Segment> segments_;
};

}  // namespace aivsim::native
