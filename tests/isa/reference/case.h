// One use of one instruction: a kernel on random operands, and the memory that it should leave.
//
// A reference is plain scalar code, written from the specifications. It asks a Case for operands, works
// out the results, and hands both to Case::run().
#pragma once

#include <bitset>
#include <functional>
#include <map>
#include <random>
#include <string>
#include <vector>

#include "isa/types/dtype.h"
#include "tests/isa/reference/real.h"

namespace aivsim::reference {

using Bytes = std::vector<uint8_t>;
using Lanes = std::vector<uint64_t>;
using Bits = std::bitset<256>;
using Names = std::vector<std::string>;

Bytes pack(const Lanes& lanes, unsigned bits);
Lanes unpack(const Bytes& bytes, unsigned bits);
inline size_t lanes_of(DType type) { return 2048 / bits_of(type); }
/// The integer type of this many bytes.
DType integer_of(size_t bytes, bool has_sign = false);
std::string spelled(DType type);
std::string listed(const Names& operands);
inline std::string in_quotes(const std::string& token) { return '"' + token + '"'; }
inline std::string literal(int64_t value) { return std::to_string(value); }

struct Vector {
  std::string name;
  DType type;
  Lanes lanes;

  Real operator()(size_t i) const { return decode(lanes[i], type); }
  Bytes bytes() const { return pack(lanes, bits_of(type)); }
};

struct Predicate {
  std::string name;
  size_t width;
  Bits bits;

  bool operator[](size_t lane) const { return bits[lane * width]; }
};

struct Number {
  std::string name;
  uint64_t bits;
};

struct Result {
  enum class Kind : uint8_t { kVector, kMask, kNumber, kPointer, kUnchecked };
  Kind kind;
  std::string type;
  Bytes bytes{};
  /// Where given, each element of `width` bytes may have this value instead.
  Bytes or_else{};
  size_t width = 0;
};

Result vector_of(DType type, const Lanes& lanes, const Lanes& or_else = {});
Result mask_of(DType type, const Bits& bits);
Result number_of(DType type, uint64_t bits);
Result pointer_of(DType type, uint64_t address);
inline Result unchecked(const std::string& type) { return {Result::Kind::kUnchecked, type}; }

class Case {
 public:
  /// Instructions under test may touch UB below this address and all of GM; both start out random.
  static constexpr size_t kArena = 4096;

  Case(std::string op_name, DType lane_type, bool in_vector_scope, size_t variant);

  const std::string op;
  const DType type;
  const size_t width;
  const size_t lanes;
  /// What memory should hold in the end.
  Bytes ub;
  Bytes gm;
  /// The kind of fault that should end the run, and text that a diagnostic should contain.
  std::string fault;
  std::string message;
  /// Text after the kernel's function.
  std::string functions;
  /// Makes mask() give every lane, which most instructions have a path of their own for.
  bool full_masks = false;

  /// Successive variants go through every combination of picks.
  size_t pick(size_t choices);
  /// One of some words, which spaces separate.
  std::string pick(const std::string& words);
  bool has_random_mask() const { return has_random_mask_; }
  size_t variants() const { return variants_; }
  uint64_t below(uint64_t limit) { return random_() % limit; }
  /// Ordinary values, edge values and arbitrary bits; in some cases only the first.
  uint64_t sample(DType of);

  Vector vector(DType of);
  Vector vector(DType of, const Lanes& values);
  /// Bits that no lane reads are random too.
  Predicate mask(DType of);
  Predicate mask(DType of, const Bits& bits);
  Number number(DType of) { return number(of, sample(of)); }
  Number number(DType of, uint64_t bits);
  std::string ub_pointer(DType of, uint64_t address);
  std::string gm_pointer(DType of, uint64_t offset);
  /// Puts the rest of the case in a loop of one trip, and gives a `!pto.vaddr` of this many bytes.
  std::string loop_offset(uint64_t bytes);

  uint64_t read(size_t address, size_t bytes) const;
  void write(size_t address, size_t bytes, uint64_t bits);

  /// Adds the instruction under test, and gives the names of its results.
  Names run(const std::string& operands, const std::vector<Result>& results = {});
  Names emit(const std::string& name, const std::string& operands, const std::vector<Result>& results = {});
  void expect(const std::string& value, const Result& result);
  void line(const std::string& text) { body_ += text + "\n"; }
  /// For scalar code before and after the vector scope.
  void before(const std::string& text) { before_ += text + "\n"; }
  void after(const std::function<void()>& action);
  void set_ctrl(uint64_t bits);

  /// The kernel. Its parameters are an image of UB, which it loads first and stores last, and GM.
  std::string text();
  Bytes initial_ub() const { return initial_ub_; }
  Bytes initial_gm() const { return initial_gm_; }
  /// Empty if the memory that a run left is right.
  std::string difference(Bytes actual_ub, const Bytes& actual_gm) const;

 private:
  std::string fresh() { return "%v" + std::to_string(names_++); }
  size_t reserve(const Bytes& initial, const Bytes& expected);
  void close();

  std::mt19937_64 random_;
  size_t variant_;
  size_t variants_ = 1;
  size_t names_ = 0;
  bool tame_;
  bool has_random_mask_ = false;
  Bytes initial_ub_;
  Bytes initial_gm_;
  std::string before_;
  std::string body_;
  std::string closers_;
  std::map<size_t, Result> results_;
};

struct Reference {
  /// What the specifications allow; any one type if the instruction has none.
  DTypeSet types;
  std::function<void(Case&)> build;
};

class References : public std::map<std::string, Reference> {
 public:
  /// Spaces separate the names.
  void add(const std::string& names, DTypeSet types, const std::function<void(Case&)>& build);
};

/// The bit of CTRL that makes its other bits decide saturation.
inline constexpr uint64_t kCtrlDecides = uint64_t{1} << 60U;
inline constexpr DTypeSet kUntyped = set_of(DType::kU8);
inline constexpr DTypeSet kGranularities = set_of(DType::kU8, DType::kU16, DType::kU32);

void add_arithmetic(References& all);
void add_casts(References& all);
void add_control(References& all);
void add_masks(References& all);
void add_memory(References& all);
void add_moves(References& all);
void add_reductions(References& all);
void add_scalars(References& all);
void add_streams(References& all);
void add_transfers(References& all);

/// The conversion matrix, and the rounding modes of one of its pairs.
std::vector<DType> cast_targets(DType from);
std::string cast_roundings(DType from, DType to);

}  // namespace aivsim::reference
