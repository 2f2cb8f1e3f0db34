// The Python process that reads a test table, makes a row's inputs and judges its outputs. It is
// tools/cases/.
#pragma once

#include "sim/io/files.h"
#include "tools/cli/op.h"
#include "tools/driver/process.h"

namespace aivsim {

/// Each method throws InputError, with what Python has said, if that cannot answer.
class TableHelper {
 public:
  /// Tensors pass through files in `folder`.
  TableHelper(const project::Operator& op, const TableOptions& options, const std::filesystem::path& folder);

  /// For each row: its `name`, `line`, `cells` and `elements`, and perhaps why it is `skipped` or `invalid`.
  project::Json rows_of(const std::string& table);
  /// Gives the call, or why the row is invalid.
  std::variant<project::Call, std::string> call_of(const project::Json& row);
  /// For the last call: whether it `passed`, and its `worst` element.
  project::Json judge(const project::Call& call);

 private:
  project::Json ask(project::Json request);

  const project::Definition& definition_;
  std::filesystem::path folder_;
  project::Json settings_;
  driver::MemoryFile errors_;
  File socket_;
  std::optional<driver::Process> process_;
};

}  // namespace aivsim
