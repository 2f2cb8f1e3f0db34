#include "tools/driver/instrument.h"

#include <set>

#include "tools/driver/hooks.h"

namespace aivsim::driver {
namespace {

using AssemblyFunction = Assembly::Function;

/// Finds the device functions and all that they call or point to. A system header's function that only
/// aivsim's headers reach, such as one of std::string, is left out: it costs nothing and touches no UB or GM.
class DeviceCodeFinder {
 public:
  DeviceCodeFinder(const Assembly& assembly, const Authors& authors)
      : assembly_(assembly), authors_(authors) {}

  std::set<const AssemblyFunction*> run() && {
    for (const AssemblyFunction& function : assembly_.functions()) {
      if (authors_.is_device_code(function)) reach(function.begin, true);
    }
    while (!pending_.empty()) {
      const auto [at, is_for_user] = pending_.back();
      pending_.pop_back();
      const AssemblyFunction* function = assembly_.function_at(at);
      function == nullptr ? read_data(at, is_for_user) : read_code(*function, is_for_user);
    }
    return std::move(found_);
  }

 private:
  void reach(size_t at, bool is_for_user) {
    if (const AssemblyFunction* function = assembly_.function_at(at)) at = function->begin;
    if (seen_.emplace(at, is_for_user).second) pending_.emplace_back(at, is_for_user);
  }

  void follow(const Statement& statement, bool is_for_user) {
    for (const std::string_view symbol : symbols_in(statement.rest)) {
      if (const std::optional<size_t> at = assembly_.find(symbol)) reach(*at, is_for_user);
    }
  }

  void read_code(const AssemblyFunction& function, bool is_for_user) {
    for (size_t at = function.begin; at < function.end; ++at) {
      const Statement statement(assembly_[at]);
      if (statement.word.empty() || statement.word.starts_with('.') || statement.is_label()) continue;
      const Author author = authors_.of_code(at);
      if (is_for_user || author != Author::kSystem) found_.insert(&function);
      follow(statement, author == Author::kSystem ? is_for_user : author == Author::kUser);
    }
  }

  /// Such as a table of virtual functions.
  void read_data(size_t label, bool is_for_user) {
    for (size_t at = label + 1; at < assembly_.size(); ++at) {
      const Statement statement(assembly_[at]);
      if (statement.word == ".size" || (statement.is_label() && at > label + 1)) return;
      if (statement.word == ".quad") follow(statement, is_for_user);
    }
  }

  const Assembly& assembly_;
  const Authors& authors_;
  std::set<std::pair<size_t, bool>> seen_;
  std::vector<std::pair<size_t, bool>> pending_;
  std::set<const AssemblyFunction*> found_;
};

/// Of an inline function the linker keeps any one copy, which might be one without hooks. So a group with
/// hooks gets another signature and strong symbols: it prevails over plain copies, and is still merged with
/// its like. Nor may the dynamic linker mix the two.
void keep_apart(const Assembly& assembly, const Authors& authors, const std::set<std::string_view>& groups,
                LineEdits& edits) {
  std::set<std::string_view> hidden;
  for (size_t at = 0; at < assembly.size(); ++at) {
    const Statement statement(assembly[at]);
    if (statement.word == ".hidden") hidden.insert(statement.rest);
    if (const std::string_view group = Assembly::group_of(statement); groups.contains(group)) {
      const size_t name = group.data() - assembly[at].data() + (group.starts_with('"') ? 1 : 0);
      edits[at] = std::string(assembly[at]).insert(name, "aivsim.") + '\n';
    }
    const std::optional<size_t> label =
        statement.word == ".weak" ? assembly.find(statement.rest) : std::nullopt;
    const AssemblyFunction* function = label ? assembly.function_at(*label) : nullptr;
    if (function == nullptr || !groups.contains(function->group)) continue;
    // The C++ library must not come to call hooks, while the user's functions may be a library's interface.
    const bool is_private = hidden.contains(statement.rest) || authors.is_system_function(*function);
    const std::string name(statement.rest);
    edits[at] = "\t.globl\t" + name + (is_private ? "\n\t.hidden\t" : "\n\t.protected\t") + name + '\n';
  }
}

}  // namespace

std::string instrument(std::string_view assembly, const UnitNotes& notes) {
  const Assembly lines(assembly);
  const Authors authors(lines, notes);
  const std::set<const AssemblyFunction*> found = DeviceCodeFinder(lines, authors).run();
  std::set<std::string_view> groups;
  for (const AssemblyFunction* function : found) {
    if (!function->group.empty()) groups.insert(function->group);
  }
  const HostState host_state(lines);
  LineEdits edits;
  keep_apart(lines, authors, groups, edits);
  for (const AssemblyFunction& function : lines.functions()) {
    const bool starts_threads = function.name.starts_with("_ZN6aivsim6native10run_thread");
    if (!starts_threads && (found.contains(&function) || groups.contains(function.group)))
      add_hooks(lines, authors, host_state, function, notes.has_threads, edits);
  }

  std::string text;
  auto edit = edits.begin();
  for (size_t at = 0; at < lines.size(); ++at) {
    if (edit != edits.end() && edit->first == at) {
      text += (edit++)->second;
    } else {
      text.append(lines[at]) += '\n';
    }
  }
  return text;
}

}  // namespace aivsim::driver
