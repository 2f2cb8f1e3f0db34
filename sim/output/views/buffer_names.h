// Reads a buffer's name off the line that declares it, since compiled code keeps none.
#pragma once

#include "isa/base/diagnostic.h"
#include "sim/io/sources.h"

namespace aivsim::views {

/// The queue of an `InitBuffer`, or the variable that the line declares or assigns. Otherwise empty.
std::string_view buffer_name_in(std::string_view line);

class BufferNames {
 public:
  explicit BufferNames(SharedSources sources) : sources_(std::move(sources)) {}

  std::string declared_at(const SourceLoc& loc);

 private:
  struct File {
    SourceText source;
    std::vector<std::string_view> lines;
  };

  SharedSources sources_;
  std::map<std::string_view, File> files_;
};

}  // namespace aivsim::views
