#include "tools/sweep/points.h"

#include <algorithm>
#include <random>
#include <set>

#include "isa/base/strings.h"
#include "runtime/acl/values.h"
#include "sim/io/files.h"
#include "tools/sweep/digest.h"

namespace aivsim::sweep {
namespace {

namespace fs = std::filesystem;

/// A step of each axis.
using Choice = std::vector<uint32_t>;

double combinations(const std::vector<Axis>& axes) {
  double count = 1;
  for (const Axis& axis : axes) count *= static_cast<double>(axis.steps.size());
  return count;
}

std::vector<Choice> every_choice(const std::vector<Axis>& axes) {
  std::vector<Choice> all(static_cast<size_t>(combinations(axes)), Choice(axes.size()));
  for (size_t index = 0; index < all.size(); ++index) {
    for (size_t axis = axes.size(), rest = index; axis-- > 0; rest /= axes[axis].steps.size())
      all[index][axis] = rest % axes[axis].steps.size();
  }
  return all;
}

/// The standard fixes this generator's output, though not that of its distributions.
std::vector<Choice> some_choices(const std::vector<Axis>& axes, const Study& study) {
  std::mt19937_64 random(study.seed);
  std::set<Choice> drawn;
  for (Choice choice(axes.size()); drawn.size() < study.sample; drawn.insert(choice)) {
    for (size_t axis = 0; axis < axes.size(); ++axis) choice[axis] = random() % axes[axis].steps.size();
  }
  return {drawn.begin(), drawn.end()};
}

}  // namespace

Points::Points(Study study)
    : study_(std::move(study)), folder_(fs::absolute(study_.file).parent_path()), keys_(study_.keys()) {
  double count = 0;
  for (const Workload& workload : study_.workloads) {
    const double all = combinations(study_.axes) * combinations(workload.axes);
    count += study_.sample == 0 ? all : std::min(all, static_cast<double>(study_.sample));
  }
  if (count > kMaxPoints)
    throw InputError({intern(study_.file.string())},
                     "the study has {:.0f} points, but may have {}; vary less, or take a `sample`", count,
                     kMaxPoints);
  const InFolder inside(folder_);
  bases_.emplace(study_.base, load_config_for(study_.base, study_.base_place));
  for (size_t workload = 0; workload < study_.workloads.size(); ++workload) add_points(workload);
}

void Points::add_points(size_t workload) {
  const std::vector<Axis> axes = study_.axes_of(study_.workloads[workload]);
  for (const Axis& axis : axes) {
    for (size_t i = 0; i < axis.keys.size(); ++i) places_[axis.keys[i]] = axis.places[i];
  }
  const bool sampled = study_.sample != 0 && static_cast<double>(study_.sample) < combinations(axes);
  for (const Choice& choice : sampled ? some_choices(axes, study_) : every_choice(axes)) {
    Point& point = points_.emplace_back(Point{workload, std::vector<std::string>(keys_.size())});
    for (size_t axis = 0; axis < axes.size(); ++axis) {
      for (size_t i = 0; i < axes[axis].keys.size(); ++i)
        point.values[std::find(keys_.begin(), keys_.end(), axes[axis].keys[i]) - keys_.begin()] =
            axes[axis].steps[choice[axis]][i];
    }
    const SourceLoc& here = study_.workloads[workload].loc;
    try {
      check(point);
    } catch (const InputError& error) {
      const bool elsewhere = !error.loc().file.empty() && error.loc().file != here.file;
      throw InputError(elsewhere || error.loc().file.empty() ? here : error.loc(), "for {}: {}{}",
                       name(point), elsewhere ? to_string(error.loc()) + ": " : "", error.what());
    } catch (const Refusal& refusal) {
      throw InputError(here, "for {}: {}", name(point), refusal.what());
    }
  }
}

void Points::check(Point& point) {
  if (!bases_.contains(base_name(point)))
    bases_.emplace(base_name(point), load_config_for(base_name(point), places_.find(kConfigKey)->second));
  std::vector<std::string> chip{base_name(point)};
  for (size_t i = 0; i < keys_.size(); ++i) chip.push_back(is_config_key(keys_[i]) ? point.values[i] : "");
  std::string& config = config_digests_[chip];
  if (config.empty()) config = digest_of(config_of(point));

  const Job job = job_of(point);
  const Job::Needs& needs = needs_of(job, point);
  const Workload& workload = study_.workloads[point.workload];
  const bool names_operator =
      workload.kind == Workload::Kind::kOperator && workload.subject.find('$') != std::string::npos;
  point.problem = names_operator ? job.workload().subject + " " + needs.problem : needs.problem;
  std::string all = join({build_digest(), config, job.identity(), job.tuning()}, "\n");
  all += needs.compiled.library.filename();
  for (const std::string& file : needs.files) all += files_[file].digest;
  if (workload.is_program()) all += programs_.check(job.workload()).digest;
  if (job.is_project()) all += job.tiling_digest(config_of(point));
  point.key = digest_of(all);
}

const Job::Needs& Points::needs_of(const Job& job, const Point& point) {
  const std::string identity = job.identity();
  if (const auto known = needs_.find(identity); known != needs_.end()) return known->second;
  Job::Needs needs;
  // A kernel that only some of the configs refuse is no mistake in the study.
  try {
    needs = job.check(base());
  } catch (const InputError&) {
    needs = job.check(config_of(point));
  }
  if (job.workload().is_program()) {
    const std::vector<std::string>& files = programs_.check(job.workload()).files;
    needs.files.insert(needs.files.end(), files.begin(), files.end());
  }
  for (const std::string& file : needs.files) {
    if (files_.contains(file)) continue;
    if (!fs::is_regular_file(file)) throw InputError({intern(file)}, "a study can read only regular files");
    const fs::file_time_type written = fs::last_write_time(file);
    files_[file] = {file_digest(file), written};
  }
  return needs_[identity] = std::move(needs);
}

const std::string& Points::value_of(const Point& point, std::string_view key) const {
  static const std::string none;
  const auto found = std::find(keys_.begin(), keys_.end(), key);
  return found == keys_.end() ? none : point.values[found - keys_.begin()];
}

const std::string& Points::base_name(const Point& point) const {
  const std::string& varied = value_of(point, kConfigKey);
  return varied.empty() ? study_.base : varied;
}

std::vector<Setting> Points::settings_of(const Point& point) const {
  std::vector<Setting> settings = study_.settings;
  for (size_t i = 0; i < keys_.size(); ++i) {
    if (is_config_key(keys_[i]) && !point.values[i].empty())
      settings.push_back({keys_[i], point.values[i], places_.at(keys_[i])});
  }
  return settings;
}

Config Points::config_of(const Point& point) const {
  return with_settings(bases_.at(base_name(point)), settings_of(point));
}

Job Points::job_of(const Point& point) const {
  Workload workload = study_.workloads[point.workload];
  for (std::string* text : workload.texts())
    *text = substituted(*text, [&](const std::string& key) { return value_of(point, key); });
  for (size_t i = 0; i < keys_.size(); ++i) {
    if (workload.has_knob(keys_[i]) && !point.values[i].empty()) workload.knobs[keys_[i]] = point.values[i];
  }
  return {std::move(workload), study_};
}

std::map<std::string, std::string> Points::files() const {
  std::map<std::string, std::string> digests;
  for (const auto& [path, state] : files_) digests[path] = state.digest;
  return digests;
}

std::string Points::values_text(const Point& point) const {
  std::vector<std::string> parts;
  for (size_t i = 0; i < keys_.size(); ++i) {
    if (!point.values[i].empty()) parts.push_back(printable(keys_[i] + "=" + point.values[i]));
  }
  return join(parts, " ");
}

std::string Points::name(const Point& point) const {
  const std::string values = values_text(point);
  return printable(study_.workloads[point.workload].name) + (values.empty() ? "" : " ") + values;
}

Outcome Points::run_program(const Point& point, const Job& job, const fs::path& folder) const {
  std::vector<std::string> options{"--config=" + base_name(point),
                                   fmt::format("--max-instructions={}", study_.max_instructions)};
  for (const Setting& setting : settings_of(point))
    options.push_back("--set=" + setting.key + "=" + setting.value);
  if (!study_.check) options.emplace_back("--no-check");
  Outcome outcome = programs_.run(job.workload(), options, folder);
  // The program has read the config's file for itself.
  if (digest_of(load_config(base_name(point))) != digest_of(bases_.at(base_name(point))))
    return {Status::kCrashed, base_name(point) + " changed while the study ran"};
  return outcome;
}

Outcome Points::run(const Point& point, const fs::path& program_folder) const {
  const InFolder inside(folder_);
  const Job job = job_of(point);
  const Job::Needs& needs = needs_.at(job.identity());
  Outcome outcome = job.workload().is_program() ? run_program(point, job, program_folder)
                                                : job.run(config_of(point), needs);
  for (const std::string& file : needs.files) {
    if (std::error_code gone; fs::last_write_time(file, gone) != files_.at(file).written)
      return {Status::kCrashed, file + " changed while the study ran"};
  }
  return outcome;
}

}  // namespace aivsim::sweep
