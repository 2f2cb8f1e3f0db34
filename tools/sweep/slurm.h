// Hands a study to Slurm: an array of shards, and a merge that follows it.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace aivsim::sweep {

struct Submission {
  /// The results' folder, which the nodes must see under the same path.
  std::filesystem::path folder;
  size_t shards = 1;
  size_t processors = 1;
  /// The arguments of aivsim for a shard, which is added, and for the merge.
  std::vector<std::string> shard_words;
  std::vector<std::string> merge_words;
  /// For both calls of sbatch.
  std::vector<std::string> sbatch_words;
  /// Returns only once the merge has run.
  bool wait = false;
};

/// Returns the ids of the array and of the merge. Throws InputError.
std::pair<std::string, std::string> submit(const Submission& submission);

}  // namespace aivsim::sweep
