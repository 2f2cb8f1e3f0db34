#include "runtime/native/debug_info.h"

#include <algorithm>
#include <map>

#include <dwarf.h>
#include <elfutils/libdwfl.h>
#include <unistd.h>

#include "runtime/native/function_names.h"

namespace aivsim::native {
namespace dwarf {

/// Finds which of several nested or disjoint pieces of code starts last at or before an address.
class CodeStarts {
 public:
  static constexpr size_t kNone = SIZE_MAX;

  /// Whether it has any code. An inner piece must have a higher index than those around it.
  bool add(Dwarf_Die& die, size_t index) {
    const size_t before = starts_.size();
    Dwarf_Addr base = 0;
    Dwarf_Addr begin = 0;
    Dwarf_Addr end = 0;
    for (ptrdiff_t at = 0; (at = dwarf_ranges(&die, at, &base, &begin, &end)) > 0;) {
      // Linkers move the copies of an inline function that they drop to address 0 or 1.
      if (begin > 1 && begin < end) starts_.emplace_back(begin, index);
    }
    return starts_.size() > before;
  }

  void sort() { std::sort(starts_.begin(), starts_.end()); }

  size_t last_at(Dwarf_Addr address) const {
    const auto after = std::upper_bound(starts_.begin(), starts_.end(), std::pair(address, kNone));
    return after == starts_.begin() ? kNone : std::prev(after)->second;
  }

 private:
  std::vector<std::pair<Dwarf_Addr, size_t>> starts_;
};

std::string_view text_attribute(Dwarf_Die& die, unsigned name) {
  Dwarf_Attribute attribute;
  const char* text = dwarf_formstring(dwarf_attr_integrate(&die, name, &attribute));
  return text == nullptr ? "" : text;
}

uint32_t number_attribute(Dwarf_Die& die, unsigned name) {
  Dwarf_Attribute attribute;
  Dwarf_Word number = 0;
  dwarf_formudata(dwarf_attr(&die, name, &attribute), &number);
  return number;
}

std::string symbol_at(Dwfl_Module* image, uintptr_t address) {
  GElf_Off offset = 0;
  GElf_Sym symbol;
  const char* name = dwfl_module_addrinfo(image, address, &offset, &symbol, nullptr, nullptr, nullptr);
  return name == nullptr || offset >= symbol.st_size ? "" : name_of_symbol(name);
}

class CompilationUnit {
 public:
  explicit CompilationUnit(const Dwarf_Die& die) : die_(die) {}

  /// `address` is as in the image's file, and `bias` how far from there it was loaded.
  std::vector<DebugFrame> frames_at(Dwarf_Addr address, Dwfl_Module* image, Dwarf_Addr bias) {
    if (functions_.empty()) {
      index_children(die_, CodeStarts::kNone);
      starts_.sort();
    }
    size_t at = starts_.last_at(address);
    while (at != CodeStarts::kNone && dwarf_haspc(&functions_[at].die, address) != 1)
      at = functions_[at].caller;
    Dwarf_Line* const row = dwarf_getsrc_die(&die_, address);
    Dwarf_Files* files = nullptr;
    if (at == CodeStarts::kNone || row == nullptr || dwarf_getsrcfiles(&die_, &files, nullptr) != 0)
      return {};

    int line = 0;
    int column = 0;
    dwarf_lineno(row, &line);
    dwarf_linecol(row, &column);
    const char* file = dwarf_linesrc(row, nullptr, nullptr);
    std::vector<DebugFrame> frames;
    for (; at != CodeStarts::kNone; at = functions_[at].caller) {
      Function& function = functions_[at];
      if (function.name.empty()) function.name = intern(name_of(function, image, address + bias));
      DebugFrame& added = frames.emplace_back(frame_in(file == nullptr ? "" : file));
      added.frame.function = function.name;
      added.frame.line = line;
      added.frame.column = column;
      added.is_generic_call = text_attribute(function.die, DW_AT_name).starts_with("operator()<");
      file = dwarf_filesrc(files, number_attribute(function.die, DW_AT_call_file), nullptr, nullptr);
      line = number_attribute(function.die, DW_AT_call_line);
      column = number_attribute(function.die, DW_AT_call_column);
    }
    return frames;
  }

  bool holds(Dwarf_Addr address) { return dwarf_haspc(&die_, address) == 1; }

 private:
  /// A function's code, or one inlined copy of it.
  struct Function {
    Dwarf_Die die;
    size_t caller;  ///< What it is inlined in.
    std::string_view name{};
  };

  void index_children(Dwarf_Die& parent, size_t around) {
    Dwarf_Die die;
    for (int status = dwarf_child(&parent, &die); status == 0; status = dwarf_siblingof(&die, &die)) {
      const int tag = dwarf_tag(&die);
      const bool is_inlined = tag == DW_TAG_inlined_subroutine;
      size_t inside = around;
      if (tag == DW_TAG_subprogram || is_inlined) {
        inside = CodeStarts::kNone;
        if ((!is_inlined || around != CodeStarts::kNone) && starts_.add(die, functions_.size())) {
          inside = functions_.size();
          functions_.push_back({die, is_inlined ? around : CodeStarts::kNone});
        }
      }
      index_children(die, inside);
    }
  }

  /// The least debug information has no scopes, so they come from a mangled name where there is one.
  static std::string name_of(Function& function, Dwfl_Module* image, uintptr_t address) {
    const std::string bare = plain_name(text_attribute(function.die, DW_AT_name));
    const std::string_view mangled = text_attribute(function.die, DW_AT_linkage_name);
    const std::string full = !mangled.empty()                       ? name_of_symbol(mangled.data())
                             : function.caller == CodeStarts::kNone ? symbol_at(image, address)
                                                                    : "";
    return full.ends_with(bare) || (bare == "operator()" && full.ends_with("::lambda")) ? full : bare;
  }

  /// Spells the file as `__FILE__` does.
  const DebugFrame& frame_in(const char* file) {
    const auto [known, is_new] = files_.try_emplace(file);
    DebugFrame& result = known->second;
    if (!is_new) return result;
    const std::filesystem::path folder = text_attribute(die_, DW_AT_comp_dir);
    std::filesystem::path spelled = file;
    result.path = (folder / spelled).lexically_normal();
    result.relative_path = result.path.lexically_relative(folder);
    // clang names a preprocessed unit after the descriptor that the driver gave it.
    const std::string_view unit = text_attribute(die_, DW_AT_name);
    if (!unit.starts_with('/') || unit.starts_with("/dev/fd/") || unit.starts_with("/proc/")) {
      if (spelled.parent_path() == folder) spelled = spelled.filename();
    } else if (text_attribute(die_, DW_AT_producer).find("clang") != std::string_view::npos) {
      spelled = folder / spelled;  // It shortens the absolute paths that are under its folder.
    }
    result.frame.file = intern(spelled.native());
    result.has_line = true;
    return result;
  }

  Dwarf_Die die_;
  std::vector<Function> functions_;
  CodeStarts starts_;
  std::map<std::string_view, DebugFrame> files_;
};

class LoadedImage {
 public:
  /// Units are found by their own ranges, since clang writes no table of them.
  explicit LoadedImage(Dwfl_Module* module) : module_(module) {
    for (Dwarf_Die* unit = nullptr; (unit = dwfl_module_nextcu(module, unit, &bias_)) != nullptr;) {
      if (starts_.add(*unit, units_.size())) units_.emplace_back(*unit);
    }
    starts_.sort();
  }

  std::vector<DebugFrame> frames_at(uintptr_t address) {
    const size_t unit = starts_.last_at(address - bias_);
    if (unit != CodeStarts::kNone && units_[unit].holds(address - bias_)) {
      std::vector<DebugFrame> frames = units_[unit].frames_at(address - bias_, module_, bias_);
      if (!frames.empty()) return frames;
    }
    Dwarf_Addr start = 0;
    DebugFrame result;
    result.path = dwfl_module_info(module_, nullptr, &start, nullptr, nullptr, nullptr, nullptr, nullptr);
    result.frame = {intern(symbol_at(module_, address)), intern("[" + result.path.filename().native() + "]"),
                    static_cast<uint32_t>(address - start)};
    return {result};
  }

 private:
  Dwfl_Module* module_;
  Dwarf_Addr bias_ = 0;
  std::vector<CompilationUnit> units_;
  CodeStarts starts_;
};

/// libdwfl's own search for separate debug information would ask servers.
constexpr Dwfl_Callbacks kOwnFilesOnly{dwfl_linux_proc_find_elf,
                                       [](Dwfl_Module*, void**, const char*, Dwarf_Addr, const char*,
                                          const char*, GElf_Word, char**) { return -1; },
                                       nullptr, nullptr};

}  // namespace dwarf

struct DebugInfo::Images {
  std::unique_ptr<Dwfl, void (*)(Dwfl*)> session{dwfl_begin(&dwarf::kOwnFilesOnly), dwfl_end};
  std::map<Dwfl_Module*, dwarf::LoadedImage> opened;
};

DebugInfo::DebugInfo() : images_(std::make_unique<Images>()) {
  dwfl_linux_proc_report(images_->session.get(), getpid());
  dwfl_report_end(images_->session.get(), nullptr, nullptr);
}

DebugInfo::~DebugInfo() = default;

std::vector<DebugFrame> DebugInfo::frames_at(uintptr_t address) {
  Dwfl_Module* const module = dwfl_addrmodule(images_->session.get(), address);
  Dwarf_Addr start = 0;
  Dwarf_Addr end = 0;
  dwfl_module_info(module, nullptr, &start, &end, nullptr, nullptr, nullptr, nullptr);
  if (address < start || address >= end) return {};
  return images_->opened.try_emplace(module, module).first->second.frames_at(address);
}

}  // namespace aivsim::native
