// The files and views that need the whole stream, as the options of a run ask for them.
#pragma once

#include <memory>
#include <optional>

#include "sim/output/report/line_choice.h"
#include "sim/stream/breakpoint.h"
#include "sim/stream/listener.h"

namespace aivsim {

/// The part of a run that a trace, a timeline, a waveform or the pipeline view shows.
struct Excerpt {
  /// Empty for all.
  std::vector<uint64_t> cores;
  Cycle from = 0;
  Cycle to = kNever;

  bool is_everything() const { return cores.empty() && from == 0 && to == kNever; }
  bool has_core(size_t core) const;
  /// Whether any of the event's time lies in the range.
  bool has(const Times& times) const { return times.dispatch <= to && (from == 0 || times.retire >= from); }
};

/// An empty path asks for nothing.
struct OutputOptions {
  std::string trace;
  std::string timeline;
  std::string instr_csv;
  std::string html;
  Excerpt excerpt;
  /// The source line of a loop, or of any instruction in it, whose trips to show; line 0 for the hottest.
  std::optional<LineChoice> pipeline_line;
  /// That of LaunchOptions, to say if no launch has it.
  std::optional<LineChoice> watched_line;
  std::string vcd;
  bool ub_map = false;
  /// Where to save the buffers of UB, and in which folder.
  std::optional<Breakpoint> ub_dump;
  std::string dump_folder = "ub_dump";

  std::vector<std::string*> paths() { return {&trace, &timeline, &instr_csv, &html, &vcd}; }
};

class Outputs {
 public:
  /// Throws InputError for a file that cannot be written. None is replaced before finish().
  explicit Outputs(const OutputOptions& options);

  std::vector<Listener*> listeners() const;
  /// Completes the files, and gives what is meant for standard output.
  std::string finish();

 private:
  std::vector<std::unique_ptr<Listener>> listeners_;
};

}  // namespace aivsim
