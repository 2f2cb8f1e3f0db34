// Runs a call of a vector function that has been seen before, with none of the work that would only come out
// the same: its loops and branches, the arithmetic of its addresses, and its events.
//
// That holds for a call whose way and addresses follow from its arguments alone, whatever its data.
#pragma once

#include <memory>
#include <mutex>

#include "sim/exec/shortcuts.h"
#include "sim/stream/calls.h"

namespace aivsim {

/// Whether it can be in such a call.
bool is_scriptable(const Inst& inst);

struct CallScript {
  /// Sets two scalar registers, and then runs an instruction.
  struct Line {
    const Shortcut* shortcut = nullptr;
    std::array<uint32_t, 2> slots{};
    std::array<uint64_t, 2> values{};
  };
  struct Bytes {
    uint64_t address = 0;
    uint64_t count = 0;
  };
  /// Lines that need no checks of their own if they find nothing undefined in what they use.
  struct Section {
    std::vector<Line> lines{};
    /// False if it is one instruction that must take the general path.
    bool is_plain = true;
    /// As in Shortcut.
    uint64_t registers = 0;
    std::vector<Bytes> reads{};
    std::vector<Bytes> writes{};
  };

  std::vector<Section> sections;
  CallBody body;
  /// What the call takes from the budget of instructions.
  uint64_t steps = 0;
  /// Of a compiled kernel: the events that lead up to the call, and its first.
  std::vector<Event> prologue{};
};

class ScriptWriter {
 public:
  /// `spare_slot` is a scalar register that nothing reads.
  explicit ScriptWriter(uint32_t spare_slot) : spare_slot_(spare_slot) {}

  /// Call around each instruction of the call but its scalar arithmetic. `shortcut` must outlive the script.
  void before(const Context& x, const Shortcut& shortcut);
  void after(const Context& x);
  /// A line that is no instruction, and touches no memory.
  void add(const CallScript::Line& line);
  CallScript finish(CallBody body, uint64_t steps) && {
    return {std::move(sections_), std::move(body), steps};
  }

 private:
  CallScript::Section& section_for(bool is_plain);

  uint32_t spare_slot_;
  std::vector<CallScript::Section> sections_;
  size_t first_span_ = 0;  ///< Of the instruction at hand.
  /// What the lines so far leave in the scalar registers.
  std::unordered_map<uint32_t, uint64_t> known_;
};

/// Those of one launch, which any thread may use. No result may depend on whether one is there.
class CallScripts {
 public:
  using Key = FunctionCall::Digest;
  struct Found {
    /// It lasts as long as the launch.
    const CallScript* script = nullptr;
    /// There is none, but the call has come before, and has not failed to give one too often.
    bool is_wanted = false;
  };

  /// `words` tell the function and its arguments. They gain the special registers that it may read.
  static Key key_of(std::vector<uint64_t>& words, const ScalarSpecials& specials);
  Found find(const Key& key);
  void add(const Key& key, CallScript script);

 private:
  struct Entry {
    std::unique_ptr<const CallScript> script;
    uint64_t calls = 0;
  };

  std::mutex mutex_;
  std::unordered_map<Key, Entry, HashOfDigest> scripts_;
  size_t bytes_ = 0;
};

}  // namespace aivsim
