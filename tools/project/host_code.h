// A project's op_host as a program of its own, which runtime/operator/host_program.cpp makes answer
// questions.
#pragma once

#include "sim/config/config.h"
#include "tools/project/definition.h"

namespace aivsim::project {

class HostCode {
 public:
  /// Builds it, unless the cache has it. Throws InputError.
  explicit HostCode(const Project& project);

  /// Its `definitions`, the tiling `structs` that it declares by macros, and which operator `uses` which.
  const Json& description() const { return description_; }

  struct Answer {
    Json result;
    std::string printed;
  };
  /// `step` is `types`, `shapes` or `tile`. Throws InputError if the project's function fails or crashes.
  Answer ask(const char* step, const Definition& definition, const Call& call, const Config& config) const;

 private:
  /// `function` and `file` are for errors.
  Answer ask(const Json& request, const std::string& function, const std::string& file) const;

  fs::path program_;
  Json description_;
};

}  // namespace aivsim::project
