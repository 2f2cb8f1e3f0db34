#include "sim/config/load.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <filesystem>
#include <optional>
#include <set>

#include "isa/base/strings.h"
#include "sim/config/keys.h"
#include "sim/config/yaml.h"
#include "sim/io/files.h"

namespace aivsim {
namespace {

constexpr size_t kMaxExtends = 32;
constexpr size_t kMaxConfigBytes = 1 << 20;
constexpr size_t kMaxKeyLength = 200;

class Loader {
 public:
  explicit Loader(Config start = {}) : config_(std::move(start)), fixed_(fixed_keys(config_)) {
    for (Key& key : retired_keys(config_)) fixed_.push_back(std::move(key));
  }

  void load(const std::string& source, const std::filesystem::path& folder, const SourceLoc& wanted_at,
            size_t depth) {
    if (depth > kMaxExtends)
      throw InputError(wanted_at, "'extends' goes round in a circle, or more than {} deep", kMaxExtends);
    const auto preset =
        std::find_if(presets().begin(), presets().end(), [&](const Preset& p) { return p.name == source; });
    const bool built_in = preset != presets().end();
    const std::filesystem::path path = folder / source;
    if (std::error_code ignored; !built_in && !std::filesystem::exists(path, ignored)) {
      std::vector<std::string> names;
      for (const Preset& known : presets()) names.emplace_back(known.name);
      throw InputError(wanted_at, "'{}' is neither a file nor a preset; the presets are {}",
                       printable(source), join(names));
    }
    const std::string_view file = intern(built_in ? source : path.string());
    const YAML::Node root = built_in ? YAML::Load(std::string(preset->yaml))
                                     : parse_yaml(read_document(path, kMaxConfigBytes), file);
    if (!root.IsMap() && !root.IsNull())
      throw InputError(place_of(root, file), "a config must be a map of keys to values");
    if (const YAML::Node version = root["version"]; version && version.Scalar() != kConfigVersion) {
      throw InputError(place_of(version, file),
                       "the config has format version '{}', but this aivsim reads version {}",
                       printable(version.Scalar()), kConfigVersion);
    }
    if (const YAML::Node base = root["extends"]) {
      if (base.Scalar().empty())
        throw InputError(place_of(base, file), "'extends' takes one preset or file name");
      load(base.Scalar(), path.parent_path(), place_of(base, file), depth + 1);
    } else if (!built_in) {
      load(std::string(kDefaultConfig), {}, {}, depth + 1);
    }
    config_.name = built_in ? source : path.stem().string();
    trusted_ = built_in;
    seen_.clear();
    apply_map(root, "", Basis::kUser, file);
    trusted_ = false;
  }

  void apply_setting(const std::string& setting) {
    const SourceLoc loc{intern("--set " + printable(setting))};
    const size_t equals = setting.find('=');
    if (equals == std::string::npos || equals == 0) throw InputError(loc, "expected KEY=VALUE");
    apply({setting.substr(0, equals), setting.substr(equals + 1), loc});
  }

  void apply(const Setting& setting) {
    set(setting.key, parse_value(setting.value, setting.loc), Basis::kUser, setting.loc);
  }

  Config finish() {
    const auto require = [&](bool holds, std::initializer_list<const char*> keys, std::string_view rule) {
      if (holds) return;
      SourceLoc loc;
      for (const char* key : keys) loc = places_.contains(key) ? places_[key] : loc;
      throw InputError(loc, "{} {}", *keys.begin(), rule);
    };
    const Config::Vector& v = config_.vector;
    const Config::Ub& ub = config_.ub;
    require(v.physical_registers >= v.registers + 2, {"vector.physical_registers", "vector.registers"},
            "must be at least vector.registers + 2");
    require(v.physical_masks >= v.mask_registers + 2, {"vector.physical_masks", "vector.mask_registers"},
            "must be at least vector.mask_registers + 2");
    require(ub.bytes % kVectorBytes == 0, {"ub.bytes"}, "must be a multiple of 256");
    require(ub.reserved_bytes % kVectorBytes == 0 && ub.reserved_bytes < ub.bytes,
            {"ub.reserved_bytes", "ub.bytes"}, "must be a multiple of 256 below ub.bytes");
    require(std::has_single_bit(ub.bank_groups), {"ub.bank_groups"}, "must be a power of two");
    require(std::has_single_bit(ub.sub_banks), {"ub.sub_banks"}, "must be a power of two");
    require(std::has_single_bit(ub.banks_per_group) && ub.bank_groups * ub.banks_per_group <= 64,
            {"ub.banks_per_group", "ub.bank_groups"},
            "must be a power of two that gives at most 64 banks in all");
    require(std::has_single_bit(config_.memory.l2_line_bytes), {"memory.l2_line_bytes"},
            "must be a power of two");
    return std::move(config_);
  }

 private:
  static YAML::Node parse_value(const std::string& text, const SourceLoc& loc) {
    try {
      return parse_yaml(text, loc.file);
    } catch (const InputError&) {
      return YAML::Node(text);  // The key then says what it takes.
    }
  }

  /// A tag such as `!fitted` gives the basis of a value, or of all in a map.
  static Basis basis_of(const YAML::Node& node, Basis inherited, const SourceLoc& loc) {
    if (node.Tag().size() < 2 || node.Tag()[0] != '!') return inherited;
    for (const Basis basis : {Basis::kDocumented, Basis::kMeasured, Basis::kFitted, Basis::kAssumed}) {
      if (node.Tag().substr(1) == name_of(basis)) return basis;
    }
    throw InputError(loc, "unknown tag '{}'; use !documented, !measured, !fitted or !assumed",
                     printable(node.Tag()));
  }

  void apply_map(const YAML::Node& map, const std::string& prefix, Basis inherited, std::string_view file) {
    for (const auto& entry : map) {
      const std::string key = prefix + entry.first.Scalar();
      const SourceLoc loc = place_of(entry.first, file);
      if (!seen_.insert(key).second) throw InputError(loc, "'{}' is given twice", printable(key));
      if (key == "extends" || key == "version") continue;
      const Basis basis = basis_of(entry.second, inherited, loc);
      const bool empty = entry.second.IsNull() || (entry.second.IsMap() && entry.second.size() == 0);
      if (empty && !first_key_under(key).empty()) continue;
      if (entry.second.IsMap() && !empty && !is_fixed_key(key) && key.size() < kMaxKeyLength) {
        apply_map(entry.second, key + ".", basis, file);
      } else {
        set(key, entry.second, basis, loc);
      }
    }
  }

  /// Users may add a row for one type, such as `vadd_f16`, which starts as a copy of the general one.
  InstructionTiming* find_row(const std::string& name) {
    if (trusted_ || config_.timing.contains(name)) return &config_.timing[name];
    const size_t cut = name.rfind('_');
    const auto general = config_.timing.find(name.substr(0, cut));
    if (general == config_.timing.end()) return nullptr;
    const std::string suffix = name.substr(cut + 1);
    const std::optional<DType> type = find_dtype(suffix);
    const std::set<std::string> classes{"b8", "b16", "b32", "b64", "int", "float"};
    if (!classes.contains(suffix) && !(type && name_of(*type) == suffix)) return nullptr;
    for (const Key& key : row_keys(general->first, general->second)) {
      if (const auto basis = config_.basis.find(key.name); basis != config_.basis.end())
        config_.basis["timing." + name + key.name.substr(key.name.rfind('.'))] = basis->second;
    }
    return &(config_.timing[name] = general->second);
  }

  bool is_fixed_key(const std::string& name) const {
    return std::any_of(fixed_.begin(), fixed_.end(), [&](const Key& key) { return key.name == name; });
  }

  /// Empty unless `section` is one, such as `vector` or `timing.vadd`.
  std::string first_key_under(const std::string& section) {
    for (const Key& key : all_keys(config_)) {
      if (key.name.starts_with(section + ".")) return key.name;
    }
    return {};
  }

  [[noreturn]] void refuse_key(const std::string& name, const SourceLoc& loc) {
    if (const std::string example = first_key_under(name); !example.empty())
      throw InputError(loc, "'{}' is a section and takes no value; its keys are such as '{}'", name, example);
    std::vector<std::string> names{"extends", "version"};
    // A right name in the wrong section, or in none, is nearer than any misspelling.
    std::vector<std::string> namesakes;
    const std::string last = "." + name.substr(name.rfind('.') + 1);
    for (const Key& key : all_keys(config_))
      (key.name.ends_with(last) ? namesakes : names).push_back(key.name);
    if (loc.line == 0) names.erase(names.begin(), names.begin() + 2);  // They are not for --set.
    throw InputError(loc, "unknown config key '{}'; the nearest is '{}'", printable(name),
                     nearest(name, namesakes.empty() ? names : namesakes));
  }

  Key find_key(const std::string& name, const SourceLoc& loc) {
    const std::vector<std::string> parts = split(name, ".");
    InstructionTiming* row = parts.size() == 3 && parts[0] == "timing" ? find_row(parts[1]) : nullptr;
    const std::vector<Key> in_row = row != nullptr ? row_keys(parts[1], *row) : std::vector<Key>();
    for (const Key& key : row != nullptr ? in_row : fixed_) {
      if (key.name == name) return key;
    }
    refuse_key(name, loc);
  }

  void set(const std::string& name, const YAML::Node& value, Basis basis, const SourceLoc& loc) {
    const Key key = find_key(name, loc);
    const std::string text = value.IsScalar() ? value.Scalar() : "";
    const auto refuse = [&](const std::string& wanted) {
      throw InputError(loc, "{} must be {}{}", name, wanted,
                       value.IsScalar() ? ", not '" + printable(text) + "'" : "");
    };
    std::visit(
        [&]<class T>(T* field) {
          if constexpr (std::is_same_v<T, bool>) {
            if (!YAML::convert<bool>::decode(value, *field)) refuse("true or false");
          } else if constexpr (std::is_arithmetic_v<T>) {
            const double number = yaml_number(text).value_or(NAN);
            if (!(number >= key.least && number <= key.most) ||
                (std::is_integral_v<T> && number != std::floor(number)))
              refuse(fmt::format("a {}number from {} to {}", std::is_integral_v<T> ? "whole " : "", key.least,
                                 key.most));
            *field = static_cast<T>(number);
          } else if constexpr (std::is_same_v<T, std::string>) {
            const std::vector<std::string> units(kUnitNames.begin(), kUnitNames.end());
            if (std::find(units.begin(), units.end(), text) == units.end()) refuse("one of " + join(units));
            *field = text;
          } else {
            if (!value.IsSequence()) refuse("a list, such as [a, b]");
            field->clear();
            for (const auto& item : value) field->push_back(item.Scalar());
            require_known_names(name, loc);
          }
        },
        key.field);
    config_.basis[name] = basis;
    if (!trusted_) places_[name] = loc;
  }

  void require_known_names(const std::string& key, const SourceLoc& loc) const {
    try {
      config_.target();
    } catch (const InputError& error) {
      throw InputError(loc, "{}: {}", key, error.what());
    }
  }

  Config config_;
  std::vector<Key> fixed_;  ///< The retired ones too.
  bool trusted_ = false;    ///< Reading a preset, which may define new timing rows.
  std::set<std::string> seen_;
  std::map<std::string, SourceLoc> places_;
};

}  // namespace

Config load_config(std::string_view name_or_file, const std::vector<std::string>& settings) {
  Loader loader;
  loader.load(std::string(name_or_file), {}, {}, 0);
  for (const std::string& setting : settings) loader.apply_setting(setting);
  return loader.finish();
}

Config load_config_for(const std::string& name_or_file, const SourceLoc& wanted_at) {
  Loader loader;
  loader.load(name_or_file, {}, wanted_at, 0);
  return loader.finish();
}

Config with_settings(Config config, const std::vector<Setting>& settings) {
  Loader loader(std::move(config));
  for (const Setting& setting : settings) loader.apply(setting);
  return loader.finish();
}

}  // namespace aivsim
