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
            if (segment.p_type == PT_LOAD)
              static_cast<Images*>(self)->segments_.push_back(
                  {image->dlpi_addr + segment.p_vaddr, segment.p_memsz});
          }
          return 0;
        },
        this);
  }

  bool hold(uintptr_t address) const {
    return std::any_of(segments_.begin(), segments_.end(),
                       [&](const Segment& segment) { return address - segment.begin < segment.bytes; });
  }

 private:
  struct Segment {
    uintptr_t begin;
    size_t bytes;
  };
  std::vector<Segment> segments_;
};

}  // namespace aivsim::native
