// Finds the loads that cannot start before an earlier one has its value.
#include <algorithm>
#include <set>

#include "tools/driver/hooks.h"
#include "tools/driver/word_list.h"

namespace aivsim::driver {
namespace {

/// One name for all widths of a register.
std::string whole_register(std::string_view name) {
  if (name.starts_with("xmm")) return std::string(name);
  if (const size_t digits = name.find_first_of("0123456789"); digits != std::string_view::npos)
    return std::to_string(leading_number(name.substr(digits)));
  if (name.size() == 3 && (name[0] == 'r' || name[0] == 'e')) name.remove_prefix(1);
  return std::string(name.substr(0, is_in(name.substr(0, 2), " si di bp sp ip ") ? 2 : 1));
}

/// Follows the values of the loads that are under way through registers, stack slots and the flags.
class Dependences {
 public:
  /// Gives whether it has to wait for them.
  bool take(const Instruction& instruction) {
    if (instruction.mnemonic.empty()) return false;
    if (instruction.is_jump()) {
      steers_ = steers_ || (!instruction.is(" jmp ") && places_.contains(kFlags));
      return false;
    }
    if (instruction.is(" call ")) {
      const bool waits = steers_ || has_any({"di", "si", "d", "c"});
      places_.insert({"a", "xmm0"});
      return waits;
    }
    const std::string_view* const pointer = instruction.pointer_operand();
    const MemoryUse::Direction direction = instruction.memory_use().value_or(MemoryUse{}).direction;
    const bool waits = pointer != nullptr && (direction != MemoryUse::kRead || steers_ || has(*pointer));
    if (waits) *this = {};
    compute(instruction, pointer != nullptr && direction != MemoryUse::kWrite);
    return waits;
  }

 private:
  static constexpr const char* kFlags = "flags";

  bool has_any(std::initializer_list<const char*> places) const {
    return std::any_of(places.begin(), places.end(),
                       [&](const char* place) { return places_.contains(place); });
  }
  bool has(std::string_view operand) const {
    for (size_t at = 0; (at = operand.find('%', at)) != std::string_view::npos;) {
      const size_t end = operand.find_first_of(",):", ++at);
      if (places_.contains(whole_register(operand.substr(at, end - at)))) return true;
    }
    return places_.contains(std::string(operand));
  }
  void set(const std::string& place, bool is_loaded) {
    if (is_loaded) places_.insert(place);
    if (!is_loaded) places_.erase(place);
  }

  void compute(const Instruction& instruction, bool loads) {
    const std::vector<std::string_view>& operands = instruction.operands;
    const std::string_view name = instruction.mnemonic;
    if (instruction.is(" cltd cqto ")) return set("d", has_any({"a"}));
    if (operands.empty()) return;
    const bool is_move = name.starts_with("mov") || name.starts_with("cvt") || instruction.is(" lea pop ");
    const bool uses_flags = name.starts_with("cmov") || name.starts_with("set");
    const bool clears = instruction.is(" xor pxor xorps ") && operands.front() == operands.back();
    const bool is_wide = operands.size() == 1 && instruction.is(" div idiv mul imul ");
    const bool is_loaded = loads || (uses_flags && has_any({kFlags})) || (is_wide && has_any({"a", "d"})) ||
                           (!clears && std::any_of(operands.begin(), operands.end() - (is_move ? 1 : 0),
                                                   [&](std::string_view operand) { return has(operand); }));
    if (!is_move && !uses_flags) set(kFlags, is_loaded);
    if (is_wide) {
      for (const char* half : {"a", "d"}) set(half, is_loaded);
    } else if (!instruction.is(" cmp test comiss ucomiss push ") &&
               &operands.back() != instruction.pointer_operand()) {
      const std::string_view last = operands.back();
      set(last.starts_with('%') ? whole_register(last.substr(1)) : std::string(last), is_loaded);
    }
  }

  std::set<std::string> places_;
  /// A branch has needed one.
  bool steers_ = false;
};

}  // namespace

void follow_loads(const std::vector<Step*>& steps) {
  Dependences dependences;
  for (Step* step : steps) step->marks.follows_load = dependences.take(step->instruction);
}

}  // namespace aivsim::driver
