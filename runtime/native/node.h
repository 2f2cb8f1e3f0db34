// What a place in a kernel's source does, decoded once for all the times that it runs.
#pragma once

#include <optional>

#include "aivsim/native/instruction.h"
#include "sim/exec/lane_use.h"
#include "sim/exec/shortcuts.h"

namespace aivsim::native {

/// The arguments of issue_words().
struct Issued {
  const char* name;
  const ArgTag* tags;
  const ArgWords* words;
  uint64_t keys;
};

struct Site;

struct Node {
  enum class Kind : uint8_t {
    kInstruction,
    kCopy,  ///< Of one register variable to another.
    kLoop,
    kWork,  ///< Scalar code.
  };
  /// An argument that must be the same for this to be the same node.
  struct Key {
    size_t argument = 0;
    uintptr_t value = 0;
  };
  struct Scalar {
    size_t argument = 0;
    ArgKind kind = ArgKind::kScalar;
  };
  struct ScalarResult {
    Key variable;
    uint32_t slot = 0;
    ArgTag tag;
  };

  bool fits(const ArgWords* words) const {
    uintptr_t differs = 0;
    for (const Key& key : keys) differs |= key.value ^ words[key.argument].value;
    return (differs & kKeyBits) == 0;
  }

  Kind kind = Kind::kInstruction;
  std::vector<Key> keys{};
  std::vector<Scalar> scalars{};
  std::optional<ScalarResult> scalar_result{};
  /// Its registers are numbered by their places on the stack.
  Inst decoded{};
  std::vector<Type> operand_types{};
  std::vector<Type> result_types{};

  uint32_t id = 0;
  const Site* site = nullptr;
  /// Outside a vector function: `decoded`, as it stands in the kernel's Code.
  const Inst* listed = nullptr;

  // Inside a vector function.
  Shortcut shortcut{};
  LaneUse lanes{};
  /// Whether it could leave a loop, if its scalars are the same in every trip.
  bool may_be_hoisted = false;

  // Of a loop: the arguments of Loop.
  bool counted = true;
  uint32_t unroll = 1;
};

/// A place in the source with its call stack, and one thing that is done there.
struct Site {
  SourceLoc loc;
  /// They differ in their keys, as where a loop goes through an array of registers.
  std::vector<const Node*> nodes{};
};

}  // namespace aivsim::native
