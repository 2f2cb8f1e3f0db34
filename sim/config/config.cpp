#include "sim/config/config.h"

#include "isa/base/strings.h"
#include "isa/ops/table.h"
#include "sim/config/keys.h"

namespace aivsim {

std::string_view name_of(Basis basis) {
  constexpr std::array<std::string_view, 5> kNames{"documented", "measured", "fitted", "assumed", "user"};
  return kNames[static_cast<size_t>(basis)];
}

std::string Config::timing_row_for(const Form& form) const {
  std::string row(timing_row(form));
  const std::string_view kind = is_float(form.type) ? "float" : "int";
  for (const std::string& specific :
       {fmt::format("{}_{}", row, name_of(form.type)), fmt::format("{}_b{}", row, bits_of(form.type))}) {
    if (timing.contains(specific)) return specific;
  }
  const Flow flow = form.info->flow;
  const bool native =
      row.starts_with("vcvt") || row == "vlogic" || row == "vnot" || form.info->types == sets::kInt64;
  if (form.width == 8 && !native && (flow == Flow::kLanewise || flow == Flow::kReduce)) return "emulated";
  std::string by_kind = fmt::format("{}_{}", row, kind);
  return timing.contains(by_kind) ? by_kind : row;
}

bool Config::is_assumed(std::string_view key) const {
  const auto found = basis.find(key);
  return found != basis.end() && found->second == Basis::kAssumed;
}

std::vector<Diagnostic> Config::notes() const {
  // Only the keys' names and meanings are needed.
  static Config unused;
  static const std::vector<Key> retired = retired_keys(unused);
  std::vector<Diagnostic> all;
  for (const Key& key : retired) {
    if (!basis.contains(key.name)) continue;
    all.push_back({Severity::kNote,
                   "retired-key",
                   fmt::format("the config {} sets {}, which has no effect: {}", printable(name), key.name,
                               key.meaning),
                   {}});
  }
  return all;
}

Target Config::target() const {
  // The compiler keeps one mask register for itself.
  Target result{vector.registers,
                vector.mask_registers - 1,
                vector.loop_depth,
                ub.bytes - ub.reserved_bytes,
                std::min(ub.stack_bytes, ub.reserved_bytes),
                name,
                0,
                {},
                compiler.schedule,
                compiler.fuse_functions};
  for (const std::string& type : chip.missing_types) result.missing_types |= set_of(dtype_named(type));
  for (const std::string& op : chip.missing_instructions)
    result.missing_ops.push_back(&op_named(op.find('.') == std::string::npos ? "pto." + op : op));
  return result;
}

}  // namespace aivsim
