#include "tools/driver/hooks.h"

#include <algorithm>
#include <utility>

#include "tools/driver/word_list.h"

namespace aivsim::driver {
namespace {

/// It takes no notice of `;` in strings, which instructions do not have.
void add_statements(size_t at, std::string_view line, std::string& prefixes, std::vector<Step>& steps) {
  while (!line.empty()) {
    const Statement statement(line.substr(0, line.find(';')));
    const size_t colon = statement.word.find(':');
    if (colon != std::string_view::npos) {
      const std::string_view label = statement.word.substr(0, colon);
      steps.push_back({at, std::string(label) + ':', label, Instruction({})});
      line.remove_prefix(label.data() + label.size() + 1 - line.data());
      continue;
    }
    const std::string_view text = line.substr(0, line.find(';'));
    line.remove_prefix(std::min(text.size() + 1, line.size()));
    Instruction instruction(text);
    instruction.prefixes.insert(0, std::exchange(prefixes, ""));
    if (instruction.mnemonic.empty()) {
      // A hook must not come between a prefix and its instruction.
      prefixes = std::exchange(instruction.prefixes, "");
      steps.push_back({at, "", {}, instruction});
    } else {
      const std::string_view rest = text.substr(instruction.mnemonic.data() - text.data());
      steps.push_back({at, '\t' + instruction.prefixes + std::string(rest), {}, instruction});
    }
  }
}

/// Other labels of the compiler's are for the debugger or for exceptions, and their number depends on `-g`.
bool is_block_label(std::string_view word) {
  const size_t digits = word.starts_with(".LBB") && word.find('_') != std::string_view::npos ? 4 : 2;
  return word.starts_with(".L") && word.find_first_not_of("0123456789_:", digits) == std::string_view::npos;
}

std::vector<Step> steps_of(const Assembly& assembly, const Assembly::Function& function) {
  std::vector<Step> steps;
  std::string prefixes;
  for (size_t at = function.begin + 1; at < function.end; ++at) {
    const Statement statement(assembly[at]);
    if (statement.word.empty() || assembly.is_inline(at)) continue;
    const bool is_local = statement.word.starts_with('.') || statement.word.starts_with('"');
    if (is_local && !(statement.is_label() && (is_block_label(statement.word) || !statement.rest.empty())))
      continue;
    add_statements(at, statement.text(), prefixes, steps);
  }
  return steps;
}

[[noreturn]] void refuse(const Assembly& assembly, Place place, const std::string& why) {
  const auto file = assembly.files().find(place.file);
  throw SourceError(file == assembly.files().end() ? "<unknown>" : file->second, place.line,
                    why + "; write this device code in plain C++");
}

/// Inline assembly is kept as it is, with no hook inside. So it must need none, and leave the frame alone.
void check_inline_assembly(const Assembly& assembly, const Assembly::Function& function) {
  std::vector<Step> steps;
  std::string prefixes;
  for (size_t at = function.begin; at < function.end; ++at) {
    const Statement statement(assembly[at]);
    if (assembly.is_inline(at) && !statement.word.empty() && !is_in(statement.word, " .loc .file "))
      add_statements(at, statement.text(), prefixes, steps);
  }
  for (const Step& step : steps) {
    const Instruction& instruction = step.instruction;
    if (instruction.mnemonic.starts_with('.') || instruction.is_jump() ||
        instruction.is(" call ret push pop pushf popf enter leave ") || instruction.has("%rsp") ||
        instruction.has("%rbp") || instruction.pointer_operand() != nullptr ||
        instruction.is_string_operation() || instruction.uses_unsaved_register())
      refuse(assembly, assembly.place(step.at),
             "aivsim cannot time and check the inline assembly '" + step.text.substr(1) + "'");
  }
}

/// clang gives line 0 to what it has moved or merged. That gets the line before it in its frame, or after it.
void find_places(const Assembly& assembly, std::vector<Step>& steps) {
  std::map<std::pair<uint32_t, uint32_t>, uint32_t> lines;
  for (Step& step : steps) {
    step.place = assembly.place(step.at);
    step.frame = assembly.frame_at(step.at);
    if (step.label.empty() && step.place.line != 0)
      lines.try_emplace({step.frame, step.place.file}, step.place.line);
  }
  for (Step& step : steps) {
    if (!step.label.empty()) continue;
    uint32_t& line = lines[{step.frame, step.place.file}];
    if (step.place.line != 0) line = step.place.line;
    step.place.line = line;
  }
}

bool sets_frame_pointer(const Step& step) {
  return step.instruction.is(" mov ") &&
         step.instruction.operands == std::vector<std::string_view>{"%rsp", "%rbp"};
}

/// g++ gives such a function no frame, whatever its flags.
bool is_leaf_without_stack(const Assembly& assembly, const Assembly::Function& function,
                           const std::vector<Step>& steps) {
  return std::none_of(steps.begin(), steps.end(), [&](const Step& step) {
    const Instruction& instruction = step.instruction;
    if (instruction.is_jump() && !instruction.is_indirect() && !instruction.operands.empty()) {
      const std::vector<std::string_view> target = symbols_in(instruction.operands[0]);
      const std::optional<size_t> at = target.empty() ? function.begin : assembly.find(target[0]);
      return !at || assembly.function_at(*at) != &function;
    }
    return instruction.is(" call push pop ") || step.text.find("%rsp") != std::string::npos ||
           step.text.find("%rbp") != std::string::npos;
  });
}

/// Where the function's frame is to be made; nothing if it has no unwinding information.
std::optional<size_t> start_of_code(const Assembly& assembly, const Assembly::Function& function) {
  for (size_t at = function.begin; at < function.end; ++at) {
    if (Statement(assembly[at]).word == ".cfi_startproc") return at;
  }
  return std::nullopt;
}

/// The probes of a large frame go on until the stack pointer meets a bound, which is worked out from it.
bool probes_stack(const Instruction& before, const Instruction& instruction) {
  if (instruction.is_jump()) return before.is(" cmp ") && before.has("%rsp");
  if (instruction.has("%rsp") || (instruction.has("$0") && instruction.operands.back().ends_with("(%rsp)")))
    return true;
  return before.is(" mov ") && before.has("%rsp") && before.has("%r11") && instruction.has("%r11");
}

std::string work_hook(const Step& step) {
  return "\tpushq\t$" + std::to_string(step.other << 16U | step.kind << 14U | step.linear) +
         "\n\tcall\t*aivsim_work@GOTPCREL(%rip)\n";
}

}  // namespace

void add_hooks(const Assembly& assembly, const Authors& authors, const HostState& host_state,
               const Assembly::Function& function, bool has_threads, LineEdits& edits) {
  check_inline_assembly(assembly, function);
  std::vector<Step> steps = steps_of(assembly, function);
  const auto prologue_end = std::find_if(steps.begin(), steps.end(), sets_frame_pointer);
  const bool needs_frame = prologue_end == steps.end();
  if (needs_frame) {
    const std::optional<size_t> start = start_of_code(assembly, function);
    if (!start || !is_leaf_without_stack(assembly, function, steps)) {
      // Such as a thunk that only adjusts `this` and jumps on, or clang's call of std::terminate().
      if (function.name.starts_with("_ZT") || authors.is_system_function(function)) return;
      refuse(assembly, assembly.start_of(function),
             "an attribute or a pragma leaves this function without a frame pointer");
    }
    edits[*start] =
        "\t.cfi_startproc\n\tpushq\t%rbp\n\t.cfi_def_cfa_offset 16\n\t.cfi_offset 6, -16\n\tmovq\t%rsp, "
        "%rbp\n"
        "\t.cfi_def_cfa_register 6\n";
  } else {
    steps.erase(steps.begin(), prologue_end + 1);
  }
  find_places(assembly, steps);
  for (size_t i = 0; i < steps.size(); ++i) {
    steps[i].is_counted = steps[i].label.empty() && authors.of_code(steps[i].at) != Author::kAivsim &&
                          !probes_stack(steps[i == 0 ? 0 : i - 1].instruction, steps[i].instruction);
  }
  count_work(steps);
  if (has_threads) mark_for_threads(steps, authors);

  for (const Step& step : steps) {
    const LineKind line = authors.kind_of_line(step.at);
    std::optional<std::string> access = has_threads ? with_saturation(step.instruction, line) : std::nullopt;
    if (!access) access = with_checked_access(step.instruction, line);
    if (!access || step.instruction.uses_unsaved_register())
      refuse(assembly, step.place,
             "aivsim cannot time and check the host's instruction '" + step.text.substr(1) + "'");
    std::string text;
    if (!step.label.empty()) edits[step.at] += step.text + '\n';
    if (step.marks.trip_rank != 0) edits[step.at] += with_marks(work_hook(step), {step.marks.trip_rank});
    const bool has_work = step.linear != 0 || step.other != 0;
    if ((has_work || !access->empty() || step.instruction.is(" call ")) &&
        step.place.line != assembly.place(step.at).line)
      text += "\t.loc\t" + std::to_string(step.place.file) + ' ' + std::to_string(step.place.line) + '\n';
    if (has_work) text += work_hook(step);
    if (host_state.is_used_by(step.instruction)) text += "\tpushq\t$0\n\tcall\t*aivsim_turn@GOTPCREL(%rip)\n";
    if (needs_frame && step.instruction.is(" ret ")) {
      text += "\t.cfi_remember_state\n\tpopq\t%rbp\n\t.cfi_def_cfa 7, 8\n" + step.text +
              "\n\t.cfi_restore_state\n";
    } else if (step.label.empty()) {
      text += access->empty() ? step.text + '\n' : *access;
    }
    edits[step.at] += has_threads ? with_marks(text, step.marks) : text;
  }
}

}  // namespace aivsim::driver
