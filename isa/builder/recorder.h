// The kernel that this thread is building: its open regions, and the variables that cross them.
#pragma once

#include <map>

#include "isa/builder/values.h"

namespace aivsim::pl {

inline constexpr ValueId kNoValue = UINT32_MAX;

struct Cell {
  uint64_t kernel = 0;
  ValueId value = kNoValue;
  size_t frame = 0;  ///< The innermost frame that made it or has noted it.
};

struct Mutex {
  Scalar id;
  uint32_t possible = 0;  ///< A bit for each id that it may be.
};

/// A variable from outside a frame that was used inside.
struct Crossing {
  std::shared_ptr<Cell> cell;
  ValueId before = kNoValue;
  ValueId inside = kNoValue;  ///< In a loop, what stood for it at the top of the body.
  ValueId after = kNoValue;
  size_t outer_frame = 0;
};

struct Frame {
  enum class Kind : uint8_t { kKernel, kLoop, kBranch, kVectorFunction };
  Kind kind = Kind::kKernel;
  size_t number = 0;
  SourceLoc here;
  Region region{};
  std::vector<Operation> prologue{};  ///< Goes before the region when it closes.
  std::vector<Crossing> crossings{};
};

struct Attribute {
  std::string_view name;
  std::string_view token;
};

struct UbRange {
  int64_t begin = 0;
  int64_t end = 0;
  SourceLoc here;
  int64_t tiles = 1;
};

class Recorder {
 public:
  Recorder(std::string name, int64_t usable_ub_bytes, const SourceLoc& here);
  Recorder(const Recorder&) = delete;
  Recorder& operator=(const Recorder&) = delete;
  ~Recorder();

  /// Throws InputError if this thread is building no kernel.
  static Recorder& current(const SourceLoc& here);
  static Recorder* active();

  ValueId add_value(const Type& type, std::string name = {});
  ValueId add_parameter(const Type& type, std::string name);
  ValueId constant(const Type& type, uint64_t bits, const SourceLoc& here);
  std::optional<uint64_t> constant_bits(ValueId value) const;
  Type type_of(ValueId value) const { return function_.type_of(value); }

  /// Verifies and appends an instruction, and gives its results. `slots` is needed only with operand groups.
  std::vector<ValueId> emit(std::string_view name, std::vector<ValueId> operands,
                            const std::vector<Type>& results, const std::vector<Attribute>& attributes,
                            const SourceLoc& here, std::vector<uint8_t> slots = {});
  void append(Operation op);
  std::vector<Operation>& ops() { return frames_.back().region.ops; }
  /// The mask of all lanes, which is set once at the top of the vector function.
  ValueId all_lanes(const SourceLoc& here);

  void open(Frame::Kind kind, const SourceLoc& here);
  /// Each crossing variable gets back the value that it had before.
  Frame close(Frame::Kind kind, const SourceLoc& here);
  bool in_vector_function() const;

  std::shared_ptr<Cell> new_cell(ValueId value) const;
  /// Notes the cell in the frames that have opened since it was last seen; false if it is another kernel's.
  bool reach(const std::shared_ptr<Cell>& cell);
  bool is_visible(ValueId value) const;

  Program finish(const SourceLoc& here);

  // What the tiles need.
  const int64_t ub_bytes;
  std::vector<UbRange> ub_ranges;
  std::vector<std::shared_ptr<const Mutex>> used_mutexes;  ///< By the open vector function.
  std::vector<std::shared_ptr<const Mutex>> held_mutexes;

 private:
  Recorder* outer_;
  uint64_t serial_;
  Function function_;
  std::vector<Operation> constants_;
  std::map<std::tuple<TypeKind, DType, uint64_t>, ValueId> constant_ids_;
  std::map<ValueId, uint64_t> constant_bits_;
  std::vector<size_t> frame_of_;  ///< By value.
  std::vector<Frame> frames_;
  size_t opened_ = 0;
  ValueId all_lanes_ = kNoValue;
};

/// Recorder::emit() for an instruction with one result.
ValueId emit(std::string_view name, std::vector<ValueId> operands, const Type& result, const SourceLoc& here,
             const std::vector<Attribute>& attributes = {});
/// The same with none.
void emit_effect(std::string_view name, std::vector<ValueId> operands, const SourceLoc& here,
                 const std::vector<Attribute>& attributes = {});

}  // namespace aivsim::pl
