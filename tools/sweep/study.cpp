#include "tools/sweep/study.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "isa/base/strings.h"
#include "sim/config/keys.h"
#include "sim/config/yaml.h"
#include "sim/io/files.h"
#include "tools/sweep/outcome.h"

namespace aivsim::sweep {
namespace {

constexpr uint64_t kMaxStudyBytes = 1 << 20;
/// Of workloads, arguments, and the parts of one value. Aliases cannot make a study larger than its square.
constexpr size_t kMaxItems = 2000;
constexpr size_t kMaxSteps = 100'000;
constexpr size_t kMaxValues = 1'000'000;
constexpr size_t kMaxValueBytes = 4096;
constexpr std::array<const char*, 5> kKindWords{"kernel", "op", "trace", "source", "program"};

using Words = std::vector<std::string>;

bool is_name_letter(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }

class Reader {
 public:
  explicit Reader(Study& study) : study_(study), file_(intern(study.file.string())) {}

  void read(const YAML::Node& root) {
    if (root.IsMap() && root["version"] && root["version"].Scalar() != "1")
      throw InputError(place_of(root["version"], file_),
                       "the study has format version '{}', but this aivsim reads version 1",
                       printable(root["version"].Scalar()));
    const Words keys = split("version base set workloads vary sample check warm max_instructions timeout");
    for (const Field& field : fields({"a study", root, {file_, 1, 1}}, keys)) read_field(field);
    if (study_.workloads.empty()) throw InputError({file_}, "a study needs a list of `workloads`");
  }

 private:
  struct Field {
    std::string key;
    YAML::Node value;
    SourceLoc loc;
  };

  /// Without `known`, any key is taken.
  std::vector<Field> fields(const Field& map, const Words& known = {}) const {
    if (!map.value.IsMap() && !map.value.IsNull())
      throw InputError(map.loc, "{} must be a map of keys to values", printable(map.key));
    std::vector<Field> all;
    std::set<std::string> seen;
    for (const auto& entry : map.value) {
      const Field& field =
          all.emplace_back(Field{entry.first.Scalar(), entry.second, place_of(entry.first, file_)});
      if (!seen.insert(field.key).second)
        throw InputError(field.loc, "'{}' is given twice", printable(field.key));
      if (!known.empty() && std::find(known.begin(), known.end(), field.key) == known.end())
        throw InputError(field.loc, "{} has no key '{}'; its keys are {}", printable(map.key),
                         printable(field.key), join(known));
    }
    return all;
  }

  std::vector<Field> items(const Field& list, size_t most = kMaxItems) const {
    if (!list.value.IsSequence()) throw InputError(list.loc, "{} must be a list", printable(list.key));
    if (list.value.size() > most)
      throw InputError(list.loc, "{} may have at most {} items", printable(list.key), most);
    std::vector<Field> all;
    for (const auto& item : list.value) all.push_back({list.key, item, place_of(item, file_)});
    return all;
  }

  std::string text(const Field& field) {
    if (++values_ > kMaxValues) throw InputError(field.loc, "a study may have at most {} values", kMaxValues);
    if (!field.value.IsScalar() || field.value.Scalar().empty() ||
        field.value.Scalar().size() > kMaxValueBytes)
      throw InputError(field.loc,
                       "{} needs one value here, of at most {} bytes; quote text that has brackets",
                       printable(field.key), kMaxValueBytes);
    return field.value.Scalar();
  }

  /// An operator's input or attribute may be `null`.
  std::string text_or_null(const Field& field) { return field.value.IsNull() ? "null" : value(field); }

  /// A list is spelled as a config spells it, or else as a shape does.
  std::string value(const Field& field) {
    if (!field.value.IsSequence()) return text(field);
    Words parts;
    for (const Field& item : items(field)) parts.push_back(text(item));
    if (is_config_key(field.key)) return "[" + join(parts) + "]";
    if (parts.empty()) throw InputError(field.loc, "{} has an empty list for a value", printable(field.key));
    return join(parts, ",");
  }

  double number(const Field& field, double least, double most, bool whole) {
    const double found = yaml_number(text(field)).value_or(NAN);
    if (!(found >= least && found <= most) || (whole && found != std::floor(found)))
      throw InputError(field.loc, "{} must be a {}number from {} to {}", field.key, whole ? "whole " : "",
                       least, most);
    return found;
  }
  uint64_t count(const Field& field, double least, double most) {
    return static_cast<uint64_t>(number(field, least, most, true));
  }

  Words range(const Field& field) {
    std::map<std::string, double> given;
    for (const Field& part :
         fields({"the range of " + field.key, field.value, field.loc}, split("from to step times")))
      given[part.key] = number(part, -1e12, 1e12, false);
    const bool multiplies = given.contains("times");
    const double by = multiplies ? given["times"] : given.contains("step") ? given["step"] : 1;
    if (!given.contains("from") || !given.contains("to") || (multiplies && given.contains("step")) ||
        given["from"] > given["to"] || (multiplies ? by <= 1 || given["from"] <= 0 : by <= 0))
      throw InputError(field.loc,
                       "a range rises `from` one number `to` another, by a positive `step` or by `times` "
                       "a factor above 1");
    Words values;
    for (size_t i = 0;; ++i) {
      const auto n = static_cast<double>(i);
      const std::string next =
          fmt::format("{:.13g}", multiplies ? given["from"] * std::pow(by, n) : given["from"] + n * by);
      if (parse_number<double>(next).value_or(INFINITY) > given["to"]) return values;
      if (i == kMaxSteps || ++values_ > kMaxValues)
        throw InputError(field.loc, "a range may have at most {} values", kMaxSteps);
      values.push_back(next);
    }
  }

  Words values(const Field& field) {
    if (field.value.IsMap()) return range(field);
    if (field.value.IsScalar()) return {text(field)};
    Words all;
    for (const Field& item : items(field, kMaxSteps)) all.push_back(value(item));
    if (all.empty()) throw InputError(field.loc, "{} has no values", printable(field.key));
    return all;
  }

  Axis axis(const std::vector<Field>& group, const SourceLoc& loc) {
    Axis made;
    for (const Field& field : group) {
      const Words column = values(field);
      if (!made.keys.empty() && column.size() != made.steps.size())
        throw InputError(field.loc, "{} has {} values, but {}, which it changes with, has {}",
                         printable(field.key), column.size(), printable(made.keys[0]), made.steps.size());
      made.keys.push_back(field.key);
      made.places.push_back(field.loc);
      made.steps.resize(column.size());
      for (size_t i = 0; i < column.size(); ++i) made.steps[i].push_back(column[i]);
    }
    if (made.keys.empty()) throw InputError(loc, "`together` needs keys");
    std::set<Words> seen;
    for (const Words& step : made.steps) {
      if (!seen.insert(step).second) throw InputError(loc, "'{}' is listed twice", printable(join(step)));
    }
    return made;
  }

  std::vector<Axis> axes(const Field& vary) {
    std::vector<Axis> all;
    for (const Field& field : fields(vary)) {
      if (field.key != "together") {
        all.push_back(axis({field}, field.loc));
        continue;
      }
      for (const Field& group : field.value.IsMap() ? std::vector{field} : items(field))
        all.push_back(axis(fields(group), group.loc));
    }
    return all;
  }

  void read_program_field(const Field& field, Workload& made) {
    if (field.key == "problem") made.problem = text(field);
    for (const Field& define : field.key == "defines" ? fields(field) : std::vector<Field>())
      made.flags.push_back("-D" + define.key + (define.value.IsNull() ? "" : "=" + value(define)));
    if (field.key != "flags" && field.key != "reads") return;
    for (const Field& item : items(field)) {
      (field.key == "flags" ? made.flags : made.reads).push_back(text(item));
      if (field.key == "flags" && !made.flags.back().starts_with('-'))
        throw InputError(item.loc, "a flag is one word that starts with '-', such as -Iinclude, not '{}'",
                         printable(made.flags.back()));
    }
  }

  Workload workload(const Field& item) {
    const std::array<Words, kKindWords.size()> keys{
        split("name kernel entry defines flags args blocks vary"),
        split("name op build inputs outputs attrs tile buffers unroll vary"), split("name trace vary"),
        split("name source defines flags args reads problem vary"),
        split("name program args reads problem vary")};
    const auto* const kind = std::find_if(kKindWords.begin(), kKindWords.end(), [&](const char* word) {
      return item.value.IsMap() && item.value[word];
    });
    if (kind == kKindWords.end())
      throw InputError(item.loc,
                       "a workload is a map with a `kernel`, an `op`, a `trace`, a `source` or a `program`");
    Workload made;
    made.loc = item.loc;
    made.kind = static_cast<Workload::Kind>(kind - kKindWords.begin());
    for (const Field& field : fields({fmt::format("a workload with `{}`", *kind), item.value, item.loc},
                                     keys[static_cast<size_t>(made.kind)])) {
      if (field.key == "name") made.name = text(field);
      if (field.key == *kind) made.subject = text(field);
      if (field.key == "entry") made.entry = text(field);
      if (field.key == "build") made.build_file = text(field);
      if (field.key == "vary") made.axes = axes(field);
      if (made.has_knob(field.key)) made.knobs[field.key] = text(field);
      if (field.key == "args" || field.key == "inputs" || field.key == "outputs") {
        for (const Field& spec : items(field))
          (field.key == "outputs" ? made.outputs : made.specs)
              .push_back(spec.value.IsNull() ? "null" : text(spec));
      }
      for (const Field& attribute : field.key == "attrs" ? fields(field) : std::vector<Field>())
        made.attributes.push_back(attribute.key + "=" + text_or_null(attribute));
      read_program_field(field, made);
    }
    if (made.name.empty()) made.name = std::filesystem::path(made.subject).stem();
    for (const Workload& other : study_.workloads) {
      if (other.name == made.name)
        throw InputError(item.loc, "there is another workload called '{}'; give each its own name",
                         printable(made.name));
    }
    return made;
  }

  void read_field(const Field& field) {
    if (field.key == "base") std::tie(study_.base, study_.base_place) = std::pair{text(field), field.loc};
    if (field.key == "vary") study_.axes = axes(field);
    if (field.key == "timeout") study_.timeout_seconds = number(field, 0.001, 1e9, false);
    if (field.key == "max_instructions") study_.max_instructions = count(field, 1, 1e18);
    if ((field.key == "check" || field.key == "warm") &&
        !YAML::convert<bool>::decode(field.value, field.key == "check" ? study_.check : study_.warm))
      throw InputError(field.loc, "{} must be true or false", field.key);
    if (field.key == "set") {
      for (const Field& setting : fields(field))
        study_.settings.push_back({setting.key, value(setting), setting.loc});
    }
    if (field.key == "workloads") {
      for (const Field& item : items(field)) study_.workloads.push_back(workload(item));
    }
    if (field.key != "sample") return;
    for (const Field& part : fields(field, {"points", "seed"}))
      part.key == "points" ? study_.sample = count(part, 1, kMaxPoints) : study_.seed = count(part, 0, 1e15);
    if (study_.sample == 0) throw InputError(field.loc, "a sample needs a number of `points`");
  }

  Study& study_;
  std::string_view file_;
  size_t values_ = 0;
};

/// Returns the parameters that mean something to the workload.
std::set<std::string> check_parameters(const Study& study, Workload workload) {
  std::set<std::string> varied;
  std::set<std::string> used;
  for (const Axis& axis : study.axes_of(workload)) {
    for (size_t i = 0; i < axis.keys.size(); ++i) {
      const std::string& key = axis.keys[i];
      if (!varied.insert(key).second)
        throw InputError(axis.places[i], "'{}' is varied twice", printable(key));
      if (key == "workload" || std::find(kColumns.begin(), kColumns.end(), key) != kColumns.end())
        throw InputError(axis.places[i], "'{}' is a column of the results; give the parameter another name",
                         key);
      if (is_config_key(key) || key == kConfigKey || workload.has_knob(key)) used.insert(key);
    }
  }
  for (const std::string* text : workload.texts()) {
    substituted(*text, [&](const std::string& name) {
      if (!varied.contains(name))
        throw InputError(workload.loc,
                         "'{}' uses the parameter '{}', which `vary` does not give{}; write $$ for a $",
                         printable(*text), printable(name), suggestion(name, {varied.begin(), varied.end()}));
      return *used.insert(name).first;
    });
  }
  return used;
}

void require_used(const std::vector<Axis>& axes, const std::set<std::string>& used) {
  for (const Axis& axis : axes) {
    for (size_t i = 0; i < axis.keys.size(); ++i) {
      if (used.contains(axis.keys[i])) continue;
      Config blank;
      std::string hint;
      for (const Key& key : fixed_keys(blank)) {
        if (hint.empty() && key.name.ends_with("." + axis.keys[i]))
          hint = "; did you mean '" + key.name + "'?";
      }
      throw InputError(axis.places[i], "'{0}' is no config key, and no workload takes it or has ${0}{1}",
                       printable(axis.keys[i]), hint);
    }
  }
}

}  // namespace

bool Workload::has_knob(std::string_view key) const {
  if (kind == Kind::kKernel) return key == "blocks";
  return kind == Kind::kOperator && (key == "tile" || key == "buffers" || key == "unroll");
}

std::vector<std::string*> Workload::texts() {
  std::vector<std::string*> all{&subject, &entry, &build_file, &problem};
  for (Words* list : {&specs, &outputs, &attributes, &flags, &reads}) {
    for (std::string& text : *list) all.push_back(&text);
  }
  for (auto& knob : knobs) all.push_back(&knob.second);
  return all;
}

std::vector<Axis> Study::axes_of(const Workload& workload) const {
  std::vector<Axis> all = axes;
  all.insert(all.end(), workload.axes.begin(), workload.axes.end());
  return all;
}

Words Study::keys() const {
  Words all;
  std::set<std::string> seen;
  const auto add = [&](const std::vector<Axis>& some) {
    for (const Axis& axis : some)
      std::copy_if(axis.keys.begin(), axis.keys.end(), std::back_inserter(all),
                   [&](const std::string& key) { return seen.insert(key).second; });
  };
  add(axes);
  for (const Workload& workload : workloads) add(workload.axes);
  return all;
}

std::string substituted(std::string_view text,
                        const std::function<std::string(const std::string&)>& value_of) {
  std::string result;
  for (size_t mark = text.find('$'); mark != std::string_view::npos; mark = text.find('$')) {
    result += text.substr(0, mark);
    text.remove_prefix(mark + 1);
    const size_t brace = text.starts_with('{') ? text.find('}') : std::string_view::npos;
    if (text.starts_with('$') || brace != std::string_view::npos) {
      result += text[0] == '$' ? "$" : value_of(std::string(text.substr(1, brace - 1)));
      text.remove_prefix(text[0] == '$' ? 1 : brace + 1);
      continue;
    }
    const std::string name(text.begin(), std::find_if_not(text.begin(), text.end(), is_name_letter));
    result += value_of(name);
    text.remove_prefix(name.size());
  }
  return result += text;
}

Study read_study(const std::filesystem::path& file) {
  Study study;
  study.file = file;
  study.text = read_document(file, kMaxStudyBytes);
  Reader(study).read(parse_yaml(study.text, intern(file.string())));
  std::set<std::string> used_by_any;
  for (const Workload& workload : study.workloads) {
    std::set<std::string> used = check_parameters(study, workload);
    require_used(workload.axes, used);
    used_by_any.merge(used);
  }
  require_used(study.axes, used_by_any);
  return study;
}

}  // namespace aivsim::sweep
