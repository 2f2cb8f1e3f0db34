#include "tools/sweep/slurm.h"

#include "isa/base/diagnostic.h"
#include "isa/base/strings.h"
#include "sim/io/files.h"
#include "tools/driver/process.h"

namespace aivsim::sweep {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

// The command comes as arguments, so no shell ever reads a user's text.
constexpr std::string_view kShardScript =
    "#!/bin/sh\nshards=$1\nshift\nexec \"$@\" --shard \"$SLURM_ARRAY_TASK_ID/$shards\"\n";
constexpr std::string_view kMergeScript = "#!/bin/sh\nexec \"$@\"\n";

/// Returns the command's standard output. Its errors go to ours.
std::string answer_of(const Words& words) {
  const driver::MemoryFile output;
  try {
    driver::run_program(words, &output);
  } catch (const std::system_error& error) {
    fail_on(words[0], "run it; --slurm needs Slurm's commands in PATH", error.code().value());
  }
  return output.contents();
}

/// Returns the job's id. With --wait, sbatch's status is the job's, so only the id shows that it was taken.
std::string sbatch(const Submission& submission, const Words& options, const char* script,
                   const Words& arguments, const std::string& hint = "") {
  Words words{"sbatch", "--parsable", "--chdir=" + submission.folder.string()};
  for (const Words* more : {&options, &submission.sbatch_words})
    words.insert(words.end(), more->begin(), more->end());
  words.push_back(submission.folder / "slurm" / script);
  words.insert(words.end(), arguments.begin(), arguments.end());
  const std::string output = answer_of(words);
  std::string id = output.substr(0, output.find_first_of(";\n"));
  if (!parse_number<uint64_t>(id)) throw InputError({}, "sbatch did not take {}{}", script, hint);
  return id;
}

}  // namespace

std::pair<std::string, std::string> submit(const Submission& submission) {
  // Slurm reads the name of a log as a pattern.
  std::string logs = "--output=";
  for (const char c : (submission.folder / "slurm/").string()) {
    if (c == '\\')
      throw InputError({intern(submission.folder.string())},
                       "Slurm cannot write logs under a name with a backslash");
    logs.append(c == '%' ? 2 : 1, c);
  }
  make_folder(submission.folder / "slurm");
  replace_file(submission.folder / "slurm/shard.sh", kShardScript);
  replace_file(submission.folder / "slurm/merge.sh", kMergeScript);
  const std::string program = fs::read_symlink("/proc/self/exe");

  Words shard{std::to_string(submission.shards), program};
  shard.insert(shard.end(), submission.shard_words.begin(), submission.shard_words.end());
  const std::string array =
      sbatch(submission,
             {"--job-name=aivsim-sweep", fmt::format("--array=1-{}", submission.shards),
              fmt::format("--cpus-per-task={}", submission.processors), logs + "shard-%a.log"},
             "shard.sh", shard,
             fmt::format("; if it refuses the array, --slurm {} must be below the MaxArraySize that "
                         "`scontrol show config` gives, often 1001",
                         submission.shards));

  Words merge{program};
  merge.insert(merge.end(), submission.merge_words.begin(), submission.merge_words.end());
  Words options{"--job-name=aivsim-merge", "--dependency=afterany:" + array, logs + "merge.log"};
  if (submission.wait) options.emplace_back("--wait");
  try {
    return {array, sbatch(submission, options, "merge.sh", merge)};
  } catch (const InputError& error) {
    throw InputError({}, "{}, but the shards are job {}; run `aivsim sweep merge` once they end",
                     error.what(), array);
  }
}

}  // namespace aivsim::sweep
