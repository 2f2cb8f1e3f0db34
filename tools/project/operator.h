// The operator of a project: from a call to its outputs' shapes, its tiling and its kernel.
#pragma once

#include "tools/project/host_code.h"
#include "tools/project/launch.h"

namespace aivsim::project {

/// Every method throws InputError, which names the project's file.
class Operator {
 public:
  /// `project` must be resolved().
  explicit Operator(Project project);

  const Project& project() const { return project_; }
  const Definition& definition() const { return definition_; }

  /// Gives the outputs the types and shapes that they lack, and checks the call.
  void infer(Call& call, const Config& config) const;
  /// After infer(): runs the tiling function, and compiles the kernel that it chooses.
  Tiling tile(const Call& call, const Config& config) const;
  Launch launch(const Call& call, Tiling tiling) const {
    return {project_, definition_, call, std::move(tiling)};
  }

 private:
  void infer_types(Call& call, const Config& config) const;
  void infer_shapes(Call& call, const Config& config) const;

  Project project_;
  HostCode host_;
  Definition definition_;
};

/// Those that the project itself defines for the 950, and not the sources that it borrows. At least one.
std::vector<Definition> definitions_in(const Project& project, const HostCode& host);

}  // namespace aivsim::project
