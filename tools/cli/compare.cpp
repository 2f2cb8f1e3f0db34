// `aivsim compare`.
#include "isa/base/strings.h"
#include "sim/io/files.h"
#include "tools/cli/command.h"
#include "tools/compare/comparison.h"

namespace aivsim {

int compare_command(Command& command) {
  std::optional<double> threshold;
  std::string html;
  uint64_t rows = 8;
  command.add_threshold_option(threshold, "exit with 1 if the run, or a launch, is slower by more");
  auto add = command.add_options();
  add("top", count_option("--top", INT32_MAX, [&](uint64_t count) { rows = count; }),
      "rows in each table (default 8)");
  add("html", boost::program_options::value(&html)->value_name("F.html"), "write both versions side by side");
  const std::vector<std::string> paths = command.parse_several("two reports", 2, 2);
  require_own_files({}, {}, {{paths[0], "a report"}, {paths[1], "a report"}}, html);
  compare::Report before = compare::read_report(paths[0]);
  const compare::Comparison comparison(std::move(before), compare::read_report(paths[1]));
  if (!html.empty()) replace_file(html, comparison_page(comparison));
  command.out << comparison_text(comparison, rows);
  const std::vector<std::string> regressions =
      threshold ? comparison.regressions(*threshold) : std::vector<std::string>();
  for (const std::string& regression : regressions) command.log.warn("aivsim: error: {}", regression);
  return regressions.empty() ? kExitRan : kExitFaulted;
}

}  // namespace aivsim
