// The C++ objects that stand for a kernel's values while it is being built.
//
// They behave as variables. One that is assigned in a loop or a branch is carried through it, and one that is
// assigned in a vector function gets its old value back at the function's end.
#pragma once

#include <concepts>
#include <memory>
#include <optional>

#include "isa/ir/program.h"

namespace aivsim::pl {

/// `SourceLoc here = Here()`, as a parameter, is the place of the call.
struct Here : SourceLoc {
  Here(const char* path = __builtin_FILE(), uint32_t number = __builtin_LINE()) : loc{path, number} {
    SourceLoc::operator=(loc);
  }
  SourceLoc loc;  ///< For code written against 0.1.
};

struct Cell;
struct Mutex;

class Variable {
 public:
  Variable() = default;
  explicit Variable(ValueId value);
  Variable(const Variable& other);
  Variable(Variable&& other) noexcept = default;
  Variable& operator=(const Variable& other);
  ~Variable() = default;

  bool has_value() const { return cell_ != nullptr; }
  /// Throws InputError if it has no value at this point of the kernel.
  ValueId value(const SourceLoc& here) const;
  Type type(const SourceLoc& here = Here()) const;
  DType dtype(const SourceLoc& here = Here()) const { return type(here).element; }

 private:
  std::shared_ptr<Cell> cell_;
};

template <class Tag>
struct VariableOf : Variable {
  VariableOf() = default;
  explicit VariableOf(ValueId value) : Variable(value) {}
};

/// A number on the scalar unit. Counts, offsets and loop counters have the type `index`.
using Scalar = VariableOf<struct ScalarTag>;
using Reg = VariableOf<struct RegTag>;
using MaskReg = VariableOf<struct MaskTag>;
/// The state of an unaligned stream.
using UnalignReg = VariableOf<struct AlignTag>;

/// An address in GM or UB.
struct Ptr : Variable {
  Ptr() = default;
  explicit Ptr(ValueId value, std::shared_ptr<const Mutex> guard = {})
      : Variable(value), mutex(std::move(guard)) {}

  /// That of the tile that it points into, if that tile is of a group.
  std::shared_ptr<const Mutex> mutex;
};

/// A Scalar, or a C++ number, which takes whichever type its use needs.
class Amount {
 public:
  Amount(Scalar scalar, SourceLoc at = Here()) : here(at), scalar_(std::move(scalar)) {}
  template <class T>
  requires std::is_arithmetic_v<T> Amount(T number, SourceLoc at = Here())
      : here(at), literal_(number), is_integer_(std::is_integral_v<T>) {}

  /// Its own type; none for a C++ number.
  std::optional<Type> type() const;
  /// `index` for a C++ integer and f32 for a C++ float.
  Type natural_type() const;
  /// Its value, if it is an integer that is known now.
  std::optional<int64_t> known() const;
  /// Integers change width as needed. Throws InputError for any other mismatch.
  ValueId as(const Type& wanted) const;

  SourceLoc here;

 private:
  Scalar scalar_;
  std::optional<long double> literal_;
  bool is_integer_ = false;
};

}  // namespace aivsim::pl
