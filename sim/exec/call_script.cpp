#include "sim/exec/call_script.h"

#include "sim/exec/operands.h"

namespace aivsim {
namespace {

/// From here on the scripts that there are must do.
constexpr size_t kMostScriptBytes = 16 << 20;
/// Calls whose arguments never repeat must not fill memory.
constexpr size_t kMostKeys = 1 << 14;

constexpr uint64_t kMostTries = 8;
/// So that a few undefined lanes do not slow all of a call.
constexpr size_t kLinesInSection = 64;

void do_nothing(Context& /*x*/) {}
const Shortcut kOnlySets{Shortcut::Kind::kCompute, do_nothing};

void include(std::vector<CallScript::Bytes>& all, const Span& span) {
  for (CallScript::Bytes& known : all) {
    if (span.address < known.address || span.address > known.address + known.count) continue;
    known.count = std::max(known.count, span.end() - known.address);
    return;
  }
  all.push_back({span.address, span.bytes});
}

bool has_register(const std::vector<RegId>& registers, RegFile file) {
  return std::any_of(registers.begin(), registers.end(), [&](RegId reg) { return reg.file == file; });
}

}  // namespace

bool is_scriptable(const Inst& inst) {
  const OpInfo& info = *inst.form.info;
  if (inst.step != Step::kRun || inst.from_allocator) return true;
  if (info.writes != 0 || (info.reads & ~(state::kCtrl | state::kMaskSpr)) != 0) return false;
  // Without operands, it asks which block this is.
  if (info.role == Role::kScalar) return !inst.in.empty();
  if (info.role == Role::kMemBar) return true;
  if (info.role != Role::kCompute && info.role != Role::kLoad && info.role != Role::kStore) return false;
  if (uses_stream(inst) || is_gather(inst) || steering_vector(inst)) return false;
  // Masks and scalars steer, so they must not come from data.
  const bool reads_data = has_register(inst.in, RegFile::kVector);
  if (has_register(inst.out, RegFile::kMask) && (reads_data || info.role == Role::kLoad)) return false;
  return !(has_register(inst.out, RegFile::kScalar) && reads_data && info.role == Role::kCompute);
}

CallScript::Section& ScriptWriter::section_for(bool is_plain) {
  if (sections_.empty() || !is_plain || !sections_.back().is_plain ||
      sections_.back().lines.size() >= kLinesInSection)
    sections_.push_back({.is_plain = is_plain});
  return sections_.back();
}

void ScriptWriter::add(const CallScript::Line& line) {
  section_for(true).lines.push_back(line);
  for (const uint32_t slot : line.slots) known_.erase(slot);
}

void ScriptWriter::before(const Context& x, const Shortcut& shortcut) {
  CallScript::Section& section = section_for(shortcut.kind != Shortcut::Kind::kNone);
  section.registers |= shortcut.registers;
  std::vector<CallScript::Line>& lines = section.lines;
  const CallScript::Line empty{&kOnlySets, {spare_slot_, spare_slot_}};
  lines.push_back(empty);
  size_t used = 0;
  for (const RegId reg : x.inst->in) {
    if (reg.file != RegFile::kScalar) continue;
    const uint64_t value = x.scalars[reg.index];
    const auto [known, is_new] = known_.try_emplace(reg.index, value);
    if (!is_new && std::exchange(known->second, value) == value) continue;
    if (used == empty.slots.size()) {
      lines.push_back(empty);
      used = 0;
    }
    lines.back().slots[used] = reg.index;
    lines.back().values[used++] = value;
  }
  lines.back().shortcut = &shortcut;
  first_span_ = x.spans->size();
}

void ScriptWriter::after(const Context& x) {
  for (const RegId reg : x.inst->out) {
    if (reg.file == RegFile::kScalar) known_.erase(reg.index);
  }
  CallScript::Section& section = sections_.back();
  for (const Span& span : std::span(*x.spans).subspan(first_span_))
    include(span.write ? section.writes : section.reads, span);
}

CallScripts::Key CallScripts::key_of(std::vector<uint64_t>& words, const ScalarSpecials& specials) {
  words.insert(words.end(), {specials.ctrl.bits, specials.mask_spr[0], specials.mask_spr[1]});
  return digest_of(std::as_bytes(std::span(words)));
}

CallScripts::Found CallScripts::find(const Key& key) {
  const std::lock_guard lock(mutex_);
  if (scripts_.size() >= kMostKeys)
    std::erase_if(scripts_, [](const auto& entry) { return !entry.second.script; });
  Entry& entry = scripts_[key];
  ++entry.calls;
  return {entry.script.get(),
          !entry.script && entry.calls > 1 && entry.calls <= kMostTries && bytes_ < kMostScriptBytes};
}

void CallScripts::add(const Key& key, CallScript script) {
  // So few are kept that their keys are a small part of kMostKeys.
  constexpr size_t kLeastBytes = 4 * kMostScriptBytes / kMostKeys;
  const std::lock_guard lock(mutex_);
  std::unique_ptr<const CallScript>& entry = scripts_[key].script;
  if (entry) return;
  size_t bytes = std::span(script.body.events).size_bytes() + 2 * std::span(script.body.spans).size_bytes();
  for (const CallScript::Section& section : script.sections)
    bytes += sizeof section + std::span(section.lines).size_bytes();
  bytes_ += std::max(bytes, kLeastBytes);
  entry = std::make_unique<const CallScript>(std::move(script));
}

}  // namespace aivsim
