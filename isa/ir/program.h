// A kernel as a tree of operations on SSA values. The reader and the builder make it; lowering takes it.
#pragma once

#include <string>
#include <vector>

#include "isa/base/sources.h"
#include "isa/ops/op_info.h"

namespace aivsim {

using ValueId = uint32_t;

struct Value {
  Type type;
  std::string name;  ///< Without the `%`; only for messages and listings.
};

struct Operation;

struct Region {
  std::vector<ValueId> arguments;
  std::vector<Operation> ops;  ///< A loop's or branch's last is its scf.yield or scf.condition.
};

/// What a front end knows of an operation that the tree does not show.
struct Hints {
  static constexpr uint32_t kNone = UINT32_MAX;

  bool folded = false;  ///< It is no instruction on the device.
  bool software_loop = false;
  /// Of an access: numbers for the source's variables that hold its post-updated pointer and its data.
  uint32_t pointer = kNone;
  uint32_t data = kNone;
  uint32_t origin = kNone;   ///< Becomes Inst::origin.
  uint32_t copy_of = kNone;  ///< Becomes Inst::copy_of.
  /// Of a loop: added to its LoopScalars, for pointers and counts that are no values of the program.
  uint32_t moves = 0;
  uint32_t pointers = 0;
};

/// scf.for has the operands first, limit, step and the initial values, and the arguments counter and values.
/// A constant's bits are in `form.attrs[0]`, as a scalar register holds them.
struct Operation {
  Form form;
  std::vector<ValueId> operands{};
  std::vector<ValueId> results{};
  std::vector<Region> regions{};
  std::string callee{};
  bool inferred = false;  ///< A vector scope that lowering added.
  Hints hints{};

  const OpInfo& info() const { return *form.info; }
  bool is(Structure kind) const { return info().structure == kind; }
};

/// A tile, a TBuf or one buffer of a queue, which no access should leave.
struct UbBuffer {
  uint64_t address = 0;
  uint64_t bytes = 0;
  SourceLoc loc{};
  /// It is there only from a Declaration in the stream on.
  bool comes_later = false;

  uint64_t end() const { return address + bytes; }
};

struct Function {
  std::string name;
  SourceLoc loc;
  bool marked_entry = false;
  bool is_private = false;
  /// Why the function cannot run here; its body is then empty.
  std::string unsupported;
  std::vector<Type> result_types;
  std::vector<Value> values;
  Region body;
  std::vector<UbBuffer> ub_buffers{};

  ValueId add_value(const Type& type, std::string value_name = {});
  const Type& type_of(ValueId value) const { return values[value].type; }
  std::vector<Type> types_of(const std::vector<ValueId>& ids) const;
};

struct Program {
  std::string_view file;
  std::vector<Function> functions;
  SharedSources sources{};

  const Function* find(std::string_view name) const;
  /// The function called `name`, with or without its `@`. Without a name: the only one marked as an entry, or
  /// else the only one that is neither private nor called. Throws InputError otherwise.
  const Function& entry(std::string_view name = {}) const;
};

/// An operation with no operands yet.
Operation make_op(std::string_view name, const SourceLoc& loc);
/// Throws InputError unless the instruction has this attribute and token.
void set_attribute(Form& form, std::string_view name, std::string_view token);
Operation make_constant(Function& function, const Type& type, uint64_t bits, const SourceLoc& loc);

/// Calls `visit` on every operation in the region, outer ones first.
template <class RegionType, class Visitor>
void walk(RegionType& region, const Visitor& visit) {
  for (auto& op : region.ops) {
    visit(op);
    for (auto& inner : op.regions) walk(inner, visit);
  }
}

}  // namespace aivsim
