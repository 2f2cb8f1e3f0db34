#include "tests/isa/reference/case.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/format.h>

#include "isa/base/strings.h"
#include "isa/types/type.h"

namespace aivsim::reference {
namespace {

Bytes bytes_of_mask(const Bits& bits) {
  Bytes bytes(32);
  for (size_t i = 0; i < bits.size(); ++i) bytes[i / 8] |= (bits[i] ? 1U : 0U) << (i % 8);
  return bytes;
}

std::string first_difference(const char* memory, const Bytes& actual, const Bytes& expected) {
  if (actual == expected) return {};
  const size_t at = std::mismatch(actual.begin(), actual.end(), expected.begin()).first - actual.begin();
  const size_t word = at / 8;
  return fmt::format("{} differs at byte {}: the 8 bytes from {} are {:016x}, not {:016x}", memory, at,
                     8 * word, unpack(actual, 64)[word], unpack(expected, 64)[word]);
}

}  // namespace

Bytes pack(const Lanes& lanes, unsigned bits) {
  Bytes bytes(lanes.size() * bits / 8);
  uint8_t* out = bytes.data();
  for (size_t at = 0; at < 8 * bytes.size(); at += std::min(bits, 8U))
    out[at / 8] |= ((lanes[at / bits] & ones(bits)) >> (at % bits)) << (at % 8);
  return bytes;
}

Lanes unpack(const Bytes& bytes, unsigned bits) {
  Lanes lanes(8 * bytes.size() / bits);
  uint64_t* out = lanes.data();
  for (size_t at = 0; at < bits * lanes.size(); at += std::min(bits, 8U))
    out[at / bits] |= ((bytes[at / 8] >> (at % 8)) & ones(bits)) << (at % bits);
  return lanes;
}

DType integer_of(size_t bytes, bool has_sign) {
  return dtype_named(fmt::format("{}i{}", has_sign ? "" : "u", 8 * bytes));
}

std::string spelled(DType type) { return to_string(Type::scalar(type)); }
std::string listed(const Names& operands) { return join(operands); }

Result vector_of(DType type, const Lanes& lanes, const Lanes& or_else) {
  Bytes bytes = pack(lanes, bits_of(type));
  bytes.resize(256);
  return {Result::Kind::kVector, to_string(Type::vector(type)), bytes, pack(or_else, bits_of(type)),
          bytes_of(type)};
}

Result mask_of(DType type, const Bits& bits) {
  return {Result::Kind::kMask, to_string(Type::mask(type)), bytes_of_mask(bits)};
}

Result number_of(DType type, uint64_t bits) {
  return {Result::Kind::kNumber, spelled(type), pack({bits}, bits_of(type)), {}, bytes_of(type)};
}

Result pointer_of(DType type, uint64_t address) {
  return {Result::Kind::kPointer, to_string(Type::pointer(type, Space::kUb)), pack({address}, 64)};
}

Case::Case(std::string op_name, DType lane_type, bool in_vector_scope, size_t variant)
    : op(std::move(op_name)),
      type(lane_type),
      width(bytes_of(type)),
      lanes(lanes_of(type)),
      ub(kArena),
      gm(kArena),
      random_(variant * 64 + static_cast<size_t>(type)),
      variant_(variant),
      tame_(below(2) == 0) {
  std::minstd_rand fill(random_());
  for (Bytes* memory : {&ub, &gm}) {
    for (uint8_t *byte = memory->data(), *end = byte + kArena; byte != end; ++byte) *byte = fill() >> 8U;
  }
  initial_ub_ = ub;
  initial_gm_ = gm;
  if (!in_vector_scope) return;
  line("pto.vecscope {");
  closers_ = "}\n";
}

size_t Case::pick(size_t choices) {
  return variant_ / std::exchange(variants_, variants_ * choices) % choices;
}

std::string Case::pick(const std::string& words) {
  const Names choices = split(words);
  return choices[pick(choices.size())];
}

uint64_t Case::sample(DType of) {
  if (of == DType::kBool) return below(2);
  const uint64_t all = ones(bits_of(of));
  const uint64_t kind = tame_ ? 2 : below(4);
  if (kind == 0 || (is_float(of) && bits_of(of) <= 8)) return random_() & all;
  if (kind == 1 && !is_float(of)) return std::array<uint64_t, 5>{0, 1, all, all / 2, all / 2 + 1}[below(5)];
  if (kind == 1) {
    const uint64_t infinity = encode(INFINITY, of);
    const std::array<uint64_t, 8> edges{
        0, 0, 1, infinity - 1, infinity, infinity + 1, all / 2, encode(1, of)};
    return edges[below(edges.size())] | below(2) * (all / 2 + 1);
  }
  const double small = static_cast<double>(below(41)) - 20;
  if (!is_float(of)) return static_cast<int64_t>(small) & all;
  return encode(below(4) == 0 ? small / 2 : small + std::ldexp(below(1U << 30U), -30), of);
}

size_t Case::reserve(const Bytes& initial, const Bytes& expected) {
  const size_t address = ub.size();
  initial_ub_.insert(initial_ub_.end(), initial.begin(), initial.end());
  ub.insert(ub.end(), expected.begin(), expected.end());
  ub.resize((ub.size() + 31) / 32 * 32);
  initial_ub_.resize(ub.size());
  return address;
}

Vector Case::vector(DType of) {
  Lanes values(lanes_of(of));
  for (uint64_t& value : values) value = sample(of);
  return vector(of, values);
}

Vector Case::vector(DType of, const Lanes& values) {
  const Vector made{fresh(), of, values};
  const Bytes bytes = made.bytes();
  line(fmt::format("{} = pto.vlds %ub[{}] -> {}", made.name, reserve(bytes, bytes),
                   to_string(Type::vector(of))));
  return {made.name, of, values};
}

Predicate Case::mask(DType of) {
  const uint64_t density = std::array<uint64_t, 8>{0, 1, 8, 8, 8, 12, 15, 16}[below(8)];
  Bits bits;
  // The first variant never runs with no lane at all.
  for (size_t i = 0; i < bits.size(); ++i) bits[i] = below(16) < (variant_ == 0 ? 12 : density);
  has_random_mask_ = true;
  return mask(of, full_masks ? ~Bits() : bits);
}

Predicate Case::mask(DType of, const Bits& bits) {
  const Result image = mask_of(of, bits);
  const std::string name = fresh();
  line(fmt::format("{} = pto.plds %ub[{}], \"NORM\" -> {}", name, reserve(image.bytes, image.bytes),
                   image.type));
  return {name, bytes_of(of), bits};
}

Number Case::number(DType of, uint64_t bits) {
  const std::string name = fresh();
  before(fmt::format("{} = arith.constant {:#x} : {}", name, bits & ones(bits_of(of)), spelled(of)));
  return {name, bits & ones(bits_of(of))};
}

std::string Case::ub_pointer(DType of, uint64_t address) {
  std::string name = fresh();
  before(fmt::format("{} = pto.castptr {} -> !pto.ptr<{}, ub>", name, address, spelled(of)));
  return name;
}

std::string Case::gm_pointer(DType of, uint64_t offset) {
  std::string name = fresh();
  before(fmt::format("{0}_ = pto.addptr %gm, {1}\n{0} = pto.castptr {0}_ -> !pto.ptr<{2}, gm>", name, offset,
                     spelled(of)));
  return name;
}

std::string Case::loop_offset(uint64_t bytes) {
  const std::string one = number(DType::kI16, 1).name;
  line(fmt::format("scf.for {} = {} to {} step {} : i16 {{", fresh(), one, number(DType::kI16, 2).name, one));
  closers_ += "}\n";
  return emit("pto.vag", number(DType::kI32, bytes).name, {unchecked("!pto.vaddr<b32>")})[0];
}

uint64_t Case::read(size_t address, size_t bytes) const {
  uint64_t bits = 0;
  for (size_t i = 0; i < bytes; ++i) bits |= uint64_t{ub.at(address + i)} << (8 * i);
  return bits;
}

void Case::write(size_t address, size_t bytes, uint64_t bits) {
  for (size_t i = 0; i < bytes; ++i) ub.at(address + i) = bits >> (8 * i);
}

Names Case::run(const std::string& operands, const std::vector<Result>& results) {
  return emit(op, operands, results);
}

Names Case::emit(const std::string& name, const std::string& operands, const std::vector<Result>& results) {
  Names names;
  Names types;
  for (const Result& result : results) {
    names.push_back(fresh());
    types.push_back(result.type);
  }
  line(results.empty() ? name + " " + operands
                       : fmt::format("{} = {} {} -> {}", join(names), name, operands, join(types)));
  for (size_t i = 0; i < results.size(); ++i) expect(names[i], results[i]);
  return names;
}

void Case::expect(const std::string& value, const Result& result) {
  if (result.kind == Result::Kind::kUnchecked) return;
  if (result.kind == Result::Kind::kPointer) {
    emit("pto.castptr", value, {number_of(DType::kI64, unpack(result.bytes, 64)[0])});
    return;
  }
  Bytes wrong = result.bytes;
  for (uint8_t& byte : wrong) byte ^= 0x55U;
  const size_t address = reserve(wrong, result.bytes);
  if (!result.or_else.empty()) results_.emplace(address, result);
  const std::string name = fresh();
  if (result.kind == Result::Kind::kVector) {
    line(fmt::format(R"({0} = pto.pset_b8 "PAT_ALL" : !pto.mask<b8>
pto.vsts {1}, %ub[{2}], {0} {{dist = "NORM_B8"}})",
                     name, value, address));
  } else if (result.kind == Result::Kind::kMask) {
    line(fmt::format("pto.psts {}, %ub[{}], \"NORM\"", value, address));
  } else {
    before(fmt::format("{} = pto.castptr {} -> !pto.ptr<{}, ub>", name, address, result.type));
    line(fmt::format("pto.store_scalar {}, {}[0]", value, name));
  }
}

void Case::close() { body_ += std::exchange(closers_, {}) + "pto.barrier \"PIPE_ALL\"\n"; }

void Case::after(const std::function<void()>& action) {
  close();
  action();
}

void Case::set_ctrl(uint64_t bits) { before("pto.set_ctrl " + number(DType::kI64, bits).name); }

std::string Case::text() {
  close();
  return fmt::format(R"(func.func @test(%image: !pto.ptr<ui8, gm>, %gm: !pto.ptr<ui8, gm>) {{
%ub = pto.castptr 0 -> !pto.ptr<ui8, ub>
pto.mte_gm_ub %image, %ub, 0, {0} nburst(1, 0, 0)
pto.barrier "PIPE_ALL"
{1}{2}pto.set_atomic_none
pto.mte_ub_gm %ub, %image, {0} nburst(1, 0, 0)
return
}}
{3})",
                     ub.size(), before_, body_, functions);
}

std::string Case::difference(Bytes actual_ub, const Bytes& actual_gm) const {
  for (const auto& [address, result] : results_) {
    for (size_t at = 0; at < result.or_else.size(); at += result.width) {
      uint8_t* element = &actual_ub[address + at];
      if (std::equal(element, element + result.width, &result.or_else[at]))
        std::copy_n(&result.bytes[at], result.width, element);
    }
  }
  return first_difference("UB", actual_ub, ub) + first_difference("GM", actual_gm, gm);
}

void References::add(const std::string& names, DTypeSet types, const std::function<void(Case&)>& build) {
  for (const std::string& name : split(names)) emplace(name, Reference{types, build});
}

}  // namespace aivsim::reference
