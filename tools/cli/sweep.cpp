// `aivsim sweep`, with its `merge` and `compare`.
#include "isa/base/strings.h"
#include "sim/io/files.h"
#include "sim/output/report/profile.h"
#include "tools/cli/command.h"
#include "tools/cli/progress.h"
#include "tools/driver/process.h"
#include "tools/sweep/compare.h"
#include "tools/sweep/results.h"
#include "tools/sweep/runner.h"
#include "tools/sweep/slurm.h"
#include "tools/sweep/workers.h"

namespace aivsim {
namespace {

namespace fs = std::filesystem;
namespace po = boost::program_options;
using namespace sweep;

constexpr uint64_t kMostShards = 100'000;
constexpr int kExitSignalled = 128;

struct Folders {
  void add_options(Command& command) {
    auto add = command.add_options();
    add("out", po::value(&out)->value_name("DIR"), "the folder for the results");
    add("cache", po::value(&shared_cache)->value_name("DIR"), "where points are kept (default DIR/cache)");
  }

  fs::path cache() const {
    return fs::absolute(shared_cache.empty() ? fs::path(out) / "cache" : fs::path(shared_cache));
  }

  void make(const Points& points) const {
    if (out.empty()) throw InputError({}, "--out DIR is missing");
    make_folder(out);
    make_folder(cache());
    require_writable(cache() / "entry");
    for (const char* name : {"results.csv", "results.json", "results.html"}) {
      require_writable(fs::path(out) / name);
      if (same_file(fs::path(out) / name, points.study().file))
        throw InputError({intern(points.study().file.string())}, "the results would replace this study");
    }
  }

  std::string out;
  std::string shared_cache;
};

struct SweepOptions {
  Folders folders;
  std::string study;
  std::string shard = "1/1";
  size_t jobs = 0;
  std::string timeout;
  bool dry_run = false;
  size_t slurm_shards = 0;
  std::vector<std::string> sbatch_words;
  bool wait = false;
};

void parse_sweep(Command& command, SweepOptions& options) {
  options.folders.add_options(command);
  auto add = command.add_options();
  add("jobs", count_option("--jobs", kMostJobs, [&](uint64_t count) { options.jobs = count; }),
      "worker processes (default: one for each processor, or 1 under --slurm)");
  add("shard", po::value(&options.shard)->value_name("I/N"), "run only every Nth point, from the Ith");
  add("timeout", po::value(&options.timeout)->value_name("SECONDS"),
      "for each point, in place of the study's");
  add("dry-run", po::bool_switch(&options.dry_run), "check the study and list its points");
  add("slurm", count_option("--slurm", kMostShards, [&](uint64_t count) { options.slurm_shards = count; }),
      "submit this many shards as a job array, and a merge after them");
  add("sbatch", po::value(&options.sbatch_words)->value_name("OPTION"),
      "passed on, as in --sbatch=--time=30");
  add("wait", po::bool_switch(&options.wait), "with --slurm, wait for the results");
  options.study = command.parse("the study file");
  if (options.slurm_shards == 0 && (options.wait || !options.sbatch_words.empty()))
    throw InputError({}, "--wait and --sbatch need --slurm N");
  if (options.slurm_shards != 0 && options.shard != "1/1")
    throw InputError({}, "--slurm makes its own shards; drop --shard");
  if (!options.timeout.empty() && !(parse_number<double>(options.timeout).value_or(0) > 0))
    throw InputError({}, "--timeout takes a number of seconds above 0, not '{}'", printable(options.timeout));
}

int list_points(Command& command, const Points& points, const Shard& shard) {
  size_t listed = 0;
  for (size_t i = 0; i < points.all().size(); ++i) {
    if (!shard.has(i)) continue;
    command.out << points.name(points.all()[i]) << "\n";
    ++listed;
  }
  command.log.info("{} points; nothing was run", grouped(listed));
  return kExitRan;
}

/// The status is that of the shard's own points.
int report(Command& command, const Results& results, const Folders& folders, const Shard& shard,
           size_t cached) {
  write_results(results, folders.out);
  std::array<size_t, kStatusNames.size()> counts{};
  size_t total = 0;
  for (size_t i = 0; i < results.outcomes.size(); ++i) {
    if (!shard.has(i)) continue;
    ++counts[static_cast<size_t>(results.outcomes[i].status)];
    ++total;
  }
  std::vector<std::string> parts;
  for (size_t status = 0; status < counts.size(); ++status) {
    if (counts[status] != 0)
      parts.push_back(fmt::format("{} {}", grouped(counts[status]), kStatusNames[status]));
  }
  if (cached != 0) parts.push_back(grouped(cached) + " from the cache");
  if (shard.count == 1) command.out << summary_of(results) << "\n";
  command.out << fmt::format("{}{} point{}{}{}. See {}\n", shard.count == 1 ? "" : "This shard has ",
                             grouped(total), total == 1 ? "" : "s", parts.empty() ? "" : ": ", join(parts),
                             printable((fs::path(folders.out) / "results.html").string()));
  return counts[0] == total ? kExitRan : kExitFaulted;
}

int merge(Command& command, const Points& points, const Folders& folders, const std::vector<Cache>& others) {
  const Results results(points, merge_caches(points, Cache(folders.cache()), others), true);
  const int status = report(command, results, folders, {}, 0);
  if (results.count(Status::kMissing) != 0)
    command.log.warn(
        "aivsim: note: no shard ran the missing points with this build and these files; `aivsim sweep` "
        "runs only those");
  return status;
}

int submit_study(Command& command, const SweepOptions& options, const Points& points) {
  const fs::path out = fs::absolute(options.folders.out);
  const std::vector<std::string> common{fs::absolute(options.study), "--out", out, "--cache",
                                        options.folders.cache()};
  Submission submission{out,
                        std::min(options.slurm_shards, points.all().size()),
                        std::max<size_t>(options.jobs, 1),
                        {"sweep"},
                        {"sweep", "merge"},
                        options.sbatch_words,
                        options.wait};
  for (auto* words : {&submission.shard_words, &submission.merge_words})
    words->insert(words->end(), common.begin(), common.end());
  submission.shard_words.push_back(fmt::format("--jobs={}", submission.processors));
  if (!options.timeout.empty()) submission.shard_words.push_back("--timeout=" + options.timeout);
  const auto [array, merging] = submit(submission);
  if (options.wait) return merge(command, points, options.folders, {});
  command.out << fmt::format(
      "Submitted {} points as job array {}, with {} shards. Job {} will then write {}\n",
      grouped(points.all().size()), array, submission.shards, merging,
      printable((out / "results.html").string()));
  return kExitRan;
}

}  // namespace

int sweep_command(Command& command) {
  SweepOptions options;
  parse_sweep(command, options);
  const Shard shard(options.shard);
  const Points points(read_study(options.study));
  if (options.dry_run) return list_points(command, points, shard);
  options.folders.make(points);
  if (options.slurm_shards != 0) return submit_study(command, options, points);

  PointsProgress progress(command.terminal, command.log);
  Run run = run_points(points, Cache(options.folders.cache()),
                       {shard, options.jobs != 0 ? options.jobs : default_threads(),
                        parse_number<double>(options.timeout).value_or(points.study().timeout_seconds),
                        [&](size_t done, size_t total) { progress.update(done, total); }});
  progress.clear();
  const Results results(points, std::move(run.outcomes), false);
  if (run.signal == 0) return report(command, results, options.folders, shard, run.cached);
  command.log.warn("aivsim: note: stopped with {} of {} points done; the same command resumes",
                   grouped(results.rows.size()), grouped(points.all().size()));
  return kExitSignalled + run.signal;
}

int merge_command(Command& command) {
  Folders folders;
  folders.add_options(command);
  const std::vector<std::string> paths = command.parse_several("the study file", 1, SIZE_MAX);
  std::vector<Cache> others;
  for (const fs::path path : std::span(paths).subspan(1)) {
    if (!fs::is_directory(path))
      throw InputError({intern(path.string())}, "this is not the folder of a shard");
    others.emplace_back(fs::is_directory(path / "cache") ? path / "cache" : path);
  }
  const Points points(read_study(paths[0]));
  folders.make(points);
  return merge(command, points, folders, others);
}

int sweep_compare_command(Command& command) {
  std::optional<double> threshold;
  command.add_threshold_option(threshold, "by which a point may be slower (default 0)");
  const std::vector<std::string> paths = command.parse_several("two results", 2, 2);
  const Comparison comparison = compare_results(paths[0], paths[1], threshold.value_or(0));
  command.out << comparison.text;
  return comparison.regressed ? kExitFaulted : kExitRan;
}

}  // namespace aivsim
