// The shape of a kernel as it runs natively: the paths through each vector function, and the scalars on them.
//
// A path is a list of nodes, and paths that begin alike share them. So nothing is added when the code repeats
// itself, and a scalar is written down only when it changes.
#pragma once

#include <deque>
#include <map>
#include <tuple>

#include "aivsim/native/instruction.h"
#include "runtime/native/series.h"
#include "sim/exec/recollection.h"

namespace aivsim::native {

/// A scalar at one place. Level 0 is the calls of its command, and each further one the trips of a loop.
struct Varying {
  uint64_t last = 0;
  /// It is the same throughout a trip of this level.
  size_t level = 0;
  /// By level, of which those from `level` on are kept. Empty if it has never changed.
  std::vector<Series> series{};
};

/// The scalar slot of an instruction's result, after those of its operands.
inline constexpr size_t kResultSlot = 63;

struct Node;

/// A place between two nodes, with the ways on from it.
struct Edge {
  Node* taken = nullptr;
  /// When it was last reached and last left, by the recording's clock.
  uint64_t reached = 0;
  uint64_t passed = 0;
  std::vector<Node*> ways;
  Varying way;
};

/// Of a loop or a command.
struct Body {
  Edge entry;
  uint64_t trips = 0;  ///< In the launch so far.
  uint64_t began = 0;
  size_t number = 0;
};

struct Node {
  enum class Kind : uint8_t { kInstruction, kCopy, kLoop, kEnd };
  /// An argument that must be the same for this to be the same node: a register, or an attribute.
  struct Key {
    size_t argument = 0;
    uintptr_t value = 0;
  };
  struct Scalar {
    size_t argument = 0;
    ArgKind kind = ArgKind::kScalar;
    Varying value{};
  };

  Kind kind = Kind::kEnd;
  Site site{nullptr, 0};
  const char* name = nullptr;
  const ArgTag* tags = nullptr;
  std::vector<Key> keys{};
  /// The operands; of a loop, its trips.
  std::vector<Scalar> scalars{};
  /// The argument that takes a scalar result, and its place in the stack.
  std::optional<Key> scalar_result{};
  /// Registers are numbered by their place in the stack, and scalar operands from 0.
  Inst inst{};
  std::vector<Type> operand_types{};
  std::vector<Type> result_types{};
  Edge next{};
  // Of a loop.
  Body* body = nullptr;
  bool counted = true;
  uint32_t unroll = 1;
};

/// What the scalar unit does next: one instruction, or the call of a vector function.
struct Command {
  Site site;
  bool is_function = false;
  Body* body = nullptr;
};

/// A part of a block that ran without a pause.
struct Stretch {
  uint64_t first_command = 0;
  uint64_t end_command = 0;
  std::vector<uint64_t> trips;  ///< Of each body, before it.
};

class Recording {
 public:
  /// Whatever else tells a command from the others on its line.
  using Identity = std::tuple<const char*, uint32_t, const void*, uintptr_t>;

  void begin_stretch(uint64_t block);
  void end_stretch(uint64_t block);
  /// It happens before the open command, or else after the last.
  void add_aside(Aside aside);

  void begin_command(const Identity& identity, bool is_function);
  void end_command();
  bool in_command() const { return !open_.empty(); }

  /// The way on from here that `fits`, or else null.
  template <class Fits>
  Node* find(const Fits& fits) const {
    if (at_->taken != nullptr && fits(*at_->taken)) return at_->taken;
    const auto found =
        std::find_if(at_->ways.begin(), at_->ways.end(), [&](Node* way) { return fits(*way); });
    return found == at_->ways.end() ? nullptr : *found;
  }
  /// Keeps a node, which take() can then make a way on from here. Throws KernelFault if there are too many.
  Node& add(Node node);
  /// Goes through the node, whose scalars have these values.
  void take(Node& node, const uint64_t* values) {
    if (at_->taken != &node) turn(node);
    for (Node::Scalar& scalar : node.scalars) note(scalar.value, *values++, node.next.reached);
    node.next.reached = at_->passed = clock_;
    at_ = &node.next;
  }

  void begin_loop(Site site, bool counted, uint32_t unroll);
  void begin_trip();
  void end_loop();

  /// Ends the recording, so that it can be read.
  void close();

  std::vector<Command> commands;
  /// The number of each command that ran.
  Series order;
  /// By the place in `order` of the command that they come before, and by block.
  std::map<std::pair<uint64_t, uint64_t>, std::vector<Aside>> asides;
  std::vector<std::vector<Stretch>> blocks;
  size_t body_count() const { return bodies_.size(); }

 private:
  struct Open {
    Body* body;
    Node* loop = nullptr;
    uint64_t trips = 0;
    Edge* before = nullptr;
  };

  /// `passed` is when it was last noted, or 0.
  void note(Varying& scalar, uint64_t value, uint64_t passed) {
    if (value == scalar.last) return;
    if (passed != 0) change(scalar, value, passed);
    scalar.last = value;
  }
  void change(Varying& scalar, uint64_t value, uint64_t passed);
  void turn(Node& node);
  void start_trip(Body& body);
  void end_trip();
  Body& add_body();

  std::deque<Node> nodes_;
  std::deque<Body> bodies_;
  std::map<Identity, size_t> command_numbers_;
  std::vector<Open> open_;
  Edge* at_ = nullptr;
  uint64_t clock_ = 0;  ///< Counts the trips of all bodies.
  uint64_t commands_run_ = 0;
  uint64_t block_ = 0;
};

}  // namespace aivsim::native
