// The points of a study, each checked and named by all that decides its result.
#pragma once

#include "tools/sweep/job.h"
#include "tools/sweep/programs.h"

namespace aivsim::sweep {

struct Point {
  size_t workload = 0;
  /// One for each of Points::keys(); empty for a key that only other workloads vary.
  std::vector<std::string> values;
  std::string problem{};
  /// A digest of the build, the resolved config, the job and its files.
  std::string key{};
};

class Points {
 public:
  /// Reads every config, kernel, input and trace. Throws InputError, which names the point.
  explicit Points(Study study);

  const Study& study() const { return study_; }
  const std::vector<std::string>& keys() const { return keys_; }
  /// Workload by workload, with the last key changing fastest.
  const std::vector<Point>& all() const { return points_; }
  const Config& base() const { return bases_.at(study_.base); }
  /// The digest of each file that a point reads, by its path in the study.
  std::map<std::string, std::string> files() const;

  /// Such as `vector.ports=3 tile=4096`.
  std::string values_text(const Point& point) const;
  /// The same after its workload's name.
  std::string name(const Point& point) const;

  /// It changes the working directory while it runs. Sources are compiled into `program_folder`.
  Outcome run(const Point& point, const std::filesystem::path& program_folder) const;

 private:
  struct FileState {
    std::string digest;
    std::filesystem::file_time_type written;
  };

  void add_points(size_t workload);
  void check(Point& point);
  const std::string& value_of(const Point& point, std::string_view key) const;
  const std::string& base_name(const Point& point) const;
  std::vector<Setting> settings_of(const Point& point) const;
  Config config_of(const Point& point) const;
  Outcome run_program(const Point& point, const Job& job, const std::filesystem::path& folder) const;
  Job job_of(const Point& point) const;
  const Job::Needs& needs_of(const Job& job, const Point& point);

  Study study_;
  std::filesystem::path folder_;
  std::vector<std::string> keys_;
  std::map<std::string, SourceLoc, std::less<>> places_;
  std::vector<Point> points_;
  std::map<std::string, Config> bases_;
  /// By the values of the config's keys.
  std::map<std::vector<std::string>, std::string> config_digests_;
  /// By Job::identity().
  std::map<std::string, Job::Needs> needs_;
  std::map<std::string, FileState> files_;
  Programs programs_;
};

}  // namespace aivsim::sweep
