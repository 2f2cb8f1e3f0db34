// The notation in which the instruction table gives operands and results.
//
//     %source:P[%offset:i], @dist -> V, P?
//
// `%name:C` is an operand of class C, and the classes after `->` are the results. A class in lower case is
// left out of the printed type list, and `?` makes the operand or result optional. `@name` is an attribute
// written in place as a string, `$name` one written as a bare word; others go in `{...}`. `word(...)` is a
// group of operands: optional with `?`, repeatable with `*`.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace aivsim {

/// T is an instruction's primary type and U its second.
enum class Class : char {
  kVector = 'V',       ///< A vector of T.
  kOtherVector = 'W',  ///< A vector of U.
  kMask = 'M',         ///< The mask for lanes of T.
  kAnyMask = 'K',
  kLaneScalar = 'S',   ///< A scalar for a lane of T.
  kNumber = 'N',       ///< A scalar T.
  kOtherNumber = 'Z',  ///< A scalar U.
  kAnyNumber = 'X',
  kInteger = 'I',
  kSame = 'Y',  ///< Any type, but the same each time.
  kAny = 'O',
  kUbPointer = 'P',
  kElementPointer = 'E',  ///< A UB pointer to T.
  kGmPointer = 'G',
  kPointer = 'Q',
  kAlign = 'A',
  kAddress = 'R',
  kBool = 'B',
  kInt16 = 'H',
  kInt32 = 'D',
  kInt64 = 'L',
};

struct OperandSpec {
  std::string name;
  Class kind = Class::kVector;
  bool shown = true;
  bool optional = false;
  std::string group;  ///< The group's word, if it is in one.
  bool opens_group = false;
  bool optional_group = false;
  bool repeated = false;
};

/// Punctuation, then an operand or attribute outside any group; the last piece may be punctuation alone.
struct SyntaxPiece {
  std::string before;
  char sigil = 0;  ///< `%`, `@`, `$`, or 0.
  std::string name;
};

struct Syntax {
  Syntax() = default;
  Syntax(const char* notation) : Syntax(std::string(notation)) {}
  Syntax(std::string notation);

  bool has_group(std::string_view word) const;

  std::string text;
  std::vector<OperandSpec> operands;
  std::vector<OperandSpec> results;
  std::vector<SyntaxPiece> pieces;
};

}  // namespace aivsim
