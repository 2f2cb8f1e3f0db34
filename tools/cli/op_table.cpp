// `aivsim op PROJECT_DIR --cases TABLE.csv`.
#include <set>

#include "isa/base/strings.h"
#include "sim/output/report/writers.h"
#include "tools/cli/junit.h"
#include "tools/cli/op.h"
#include "tools/cli/table_helper.h"
#include "tools/driver/process.h"
#include "tools/sweep/child.h"
#include "tools/sweep/workers.h"

namespace aivsim {
namespace {

using project::Json;

struct RowResult {
  enum class Verdict : uint8_t { kPassed, kRan, kFailed, kFaulted, kInvalid, kError, kSkipped };

  Verdict verdict = Verdict::kSkipped;
  /// Its worst element, or why it has none.
  std::string summary{};
  std::string details{};
  uint64_t cycles = 0;
  std::string findings{};
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RowResult, verdict, summary, details, cycles, findings)

using RowVerdict = RowResult::Verdict;

struct VerdictNames {
  std::string_view in_row;
  std::string_view in_total;
  TestResult::Kind kind;
};

constexpr std::array<VerdictNames, 7> kRowVerdicts{{{"passed", "passed", TestResult::Kind::kPassed},
                                                    {"ran", "ran with no golden", TestResult::Kind::kPassed},
                                                    {"FAILED", "failed", TestResult::Kind::kFailed},
                                                    {"FAULTED", "faulted", TestResult::Kind::kFailed},
                                                    {"INVALID", "invalid", TestResult::Kind::kError},
                                                    {"ERROR", "could not run", TestResult::Kind::kError},
                                                    {"skipped", "skipped", TestResult::Kind::kSkipped}}};

/// Such as `1 race, 2 uninitialized`.
std::string findings_text(const std::vector<Diagnostic>& diagnostics) {
  std::map<std::string, size_t> counts;
  for (const Diagnostic& diagnostic : diagnostics) ++counts[diagnostic.kind];
  std::vector<std::string> parts;
  for (const auto& [kind, count] : counts) parts.push_back(fmt::format("{} {}", count, kind));
  return parts.empty() ? "none" : join(parts);
}

class TableRun {
 public:
  TableRun(Command& command, const OpOptions& op, const project::Project& project)
      : command_(command), op_(op), config_(op.config()), built_(project) {
    rows_ = helper().rows_of(op.cases.table);
    helper_.reset();
    choose_rows();
    for (const Json& row : rows_)
      name_width_ = std::max(name_width_, std::min(name_of(row).size(), kWidestName));
  }

  int run() {
    command_.out << fmt::format("{:8} {:{}} {:>10}  {:12} {}\n", "verdict", "case", name_width_, "cycles",
                                "findings", "worst element");
    // Whether a row is valid may show only once its golden has run.
    for (size_t next = 0; next < rows_.size() && counted() < op_.cases.first;) {
      std::vector<size_t> batch;
      for (const uint64_t wanted = op_.cases.first - counted(); next < rows_.size() && batch.size() < wanted;
           ++next) {
        results_.push_back(without_running(rows_[next]));
        if (!results_.back()) batch.push_back(next);
      }
      if (const int signal = run_rows(batch)) return 128 + signal;
    }
    return finish();
  }

 private:
  static constexpr size_t kWidestName = 48;

  static std::string name_of(const Json& row) { return printable(row["name"].get<std::string>()); }

  TableHelper& helper() {
    if (!helper_) helper_ = std::make_unique<TableHelper>(built_, op_.cases, workspace_.path());
    return *helper_;
  }

  void choose_rows() {
    std::vector<std::string> names;
    for (const Json& row : rows_) names.push_back(row["name"]);
    Json chosen = Json::array();
    for (const std::string& name : op_.cases.names) {
      const auto found = std::find(names.begin(), names.end(), name);
      if (found == names.end())
        throw InputError({intern(op_.cases.table)}, "there is no case '{}'{}", printable(name),
                         suggestion(name, names));
      chosen.push_back(rows_[found - names.begin()]);
    }
    if (!chosen.empty()) rows_ = chosen;
    if (rows_.size() > 1 && (!op_.output_paths().empty() || op_.outputs.pipeline_line ||
                             op_.launch.watched_line != 0 || op_.outputs.ub_map || op_.outputs.ub_dump))
      throw InputError({}, "a report, a trace or a view is of one case; name it with --case");
  }

  std::optional<RowResult> without_running(const Json& row) const {
    if (row.contains("skipped") && op_.cases.names.empty()) return {{RowVerdict::kSkipped, row["skipped"]}};
    if (row.contains("invalid")) return invalid(row, row["invalid"]);
    if (row["elements"] > op_.cases.max_elements)
      return {{RowVerdict::kSkipped, "it has more elements than --max-elements"}};
    return std::nullopt;
  }

  RowResult invalid(const Json& row, const std::string& cause) const {
    return {RowVerdict::kInvalid,
            fmt::format("{}:{}: {}", op_.cases.table, row["line"].get<size_t>(), cause)};
  }

  uint64_t count(RowVerdict verdict) const {
    return std::count_if(results_.begin(), results_.end(),
                         [&](const auto& result) { return result && result->verdict == verdict; });
  }
  uint64_t counted() const {
    return results_.size() - count(RowVerdict::kSkipped) - count(RowVerdict::kInvalid);
  }

  /// In a worker.
  RowResult run_row(const Json& row) {
    auto prepared = helper().call_of(row);
    if (const auto* const cause = std::get_if<std::string>(&prepared)) return invalid(row, *cause);
    auto& call = std::get<project::Call>(prepared);
    built_.infer(call, config_);
    const project::Launch launch = built_.launch(call, built_.tile(call, config_));
    const OpRun run = run_in_runtime(op_, config_, nullptr, [&] { return launch.run(call); });
    RowResult result{RowVerdict::kRan, "", "", run.cost.sum.cycles, findings_text(run.cost.sum.diagnostics)};
    if (!op_.cases.golden.empty()) {
      const Json judged = helper().judge(call);
      result.verdict = judged["passed"] ? RowVerdict::kPassed : RowVerdict::kFailed;
      result.summary = judged["worst"];
    }
    if (!run.failure.empty()) {
      if (result.verdict == RowVerdict::kPassed) result.summary = "within tolerance: " + result.summary;
      result.verdict = RowVerdict::kFaulted;
    }
    for (const Diagnostic& diagnostic : run.cost.sum.diagnostics)
      result.details += format_diagnostic(diagnostic) + "\n";
    if (op_.cases.names.size() == 1) result.details += "\n" + run.text + run.views + "\n";
    return result;
  }

  /// Gives the signal that has stopped it, if any.
  int run_rows(const std::vector<size_t>& batch) {
    const auto run = [&](size_t row) {
      RowResult result;
      try {
        result = run_row(rows_[row]);
      } catch (const std::exception& error) {
        const std::string text = format_failure(error) + "\n";
        result = {RowVerdict::kError, text.substr(0, text.find('\n')), text.substr(text.find('\n') + 1)};
      }
      return nlohmann::json(result).dump(-1, ' ', false, Json::error_handler_t::replace);
    };
    const auto done = [&](size_t row, sweep::Work::Ending ending, const std::string& text) {
      results_[row] = ending == sweep::Work::Ending::kDone ? nlohmann::json::parse(text).get<RowResult>()
                                                           : RowResult{RowVerdict::kError, text};
    };
    command_.out.flush();
    const int signal = sweep::run_tasks(
        batch, {op_.cases.jobs != 0 ? op_.cases.jobs : default_threads(),
                static_cast<double>(op_.cases.timeout_seconds), run, done, [&] { print_ready(); }});
    print_ready();
    return signal;
  }

  /// In the table's order. A message that an earlier row has had is not repeated.
  void print_ready() {
    for (; printed_ < results_.size() && results_[printed_]; ++printed_) {
      const RowResult& result = results_[printed_].value();
      if (result.verdict == RowVerdict::kSkipped) continue;
      command_.out << fmt::format("{:8} {:{}} {:>10}  {:12} {}\n{}",
                                  kRowVerdicts[static_cast<size_t>(result.verdict)].in_row,
                                  name_of(rows_[printed_]), name_width_,
                                  result.findings.empty() ? "" : std::to_string(result.cycles),
                                  result.findings, result.summary,
                                  shown_.insert(result.details).second ? result.details : "")
                   << std::flush;
    }
  }

  int finish() const {
    std::vector<TestResult> tests;
    for (const std::optional<RowResult>& each : results_) {
      const RowResult& result = each.value();
      tests.push_back({rows_[tests.size()]["name"], kRowVerdicts[static_cast<size_t>(result.verdict)].kind,
                       result.summary, result.details,
                       result.findings.empty()
                           ? ""
                           : fmt::format("cycles: {}\nfindings: {}\nworst element: {}", result.cycles,
                                         result.findings, result.summary)});
    }
    if (!op_.cases.junit.empty())
      replace_file(op_.cases.junit, junit(op_.cases.table, built_.definition().type, tests));
    std::vector<std::string> totals;
    for (size_t i = 0; i < kRowVerdicts.size(); ++i) {
      if (const uint64_t rows = count(static_cast<RowVerdict>(i)); rows != 0 || i == 0)
        totals.push_back(fmt::format("{} {}", rows, kRowVerdicts[i].in_total));
    }
    command_.out << join(totals) << "\n";
    const uint64_t good = count(RowVerdict::kPassed) + count(RowVerdict::kRan);
    return good != 0 && good + count(RowVerdict::kSkipped) == results_.size() ? kExitRan : kExitFaulted;
  }

  Command& command_;
  const OpOptions& op_;
  Config config_;
  project::Operator built_;
  sweep::Workspace workspace_;
  /// Each worker starts its own.
  std::unique_ptr<TableHelper> helper_;
  Json rows_;
  size_t name_width_ = 4;
  /// For the rows so far; nothing for one that has yet to run.
  std::vector<std::optional<RowResult>> results_;
  size_t printed_ = 0;
  std::set<std::string> shown_;
};

}  // namespace

int table_command(Command& command, const OpOptions& op, const project::Project& project) {
  require_own_files(op, {},
                    {{op.cases.table, "the table"},
                     {op.cases.golden, "the golden script"},
                     {op.build_file, "the build file"}},
                    op.cases.junit);
  return TableRun(command, op, project).run();
}

}  // namespace aivsim
