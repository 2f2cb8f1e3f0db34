// The scalar unit's atomic updates of global memory.
#include "isa/ops/scalar/atomic.h"

#include "isa/numerics/convert.h"
#include "isa/ops/context.h"
#include "isa/ops/table.h"

namespace aivsim {
namespace {

using enum AtomicUpdate;

uint64_t updated_float(AtomicUpdate update, uint64_t old, uint64_t operand, DType type) {
  const double a = to_double(old, type);
  const double b = to_double(operand, type);
  if (update == kAdd || update == kSub) return from_double(update == kAdd ? a + b : a - b, type);
  return (update == kMax ? b > a : b < a) ? operand : old;
}

void update_atomically(Context& x) {
  x.require_aligned(x.s(0), x.width(), "GM address");
  uint8_t* const word = x.touch(
      {.address = x.s(0), .bytes = x.form().width, .space = Space::kGm, .write = true, .atomic = true});
  const uint64_t old = extend(load_bits(word, x.width()), x.type());
  const uint64_t expected = extend(x.s(x.operand_count() - 1), x.type());
  store_bits(
      word, x.width(),
      updated(static_cast<AtomicUpdate>(x.attr(0)), old, extend(x.s(1), x.type()), expected, x.type()));
  x.out_s() = old;
}

std::string check_update(const Form& form, const Signature& types) {
  if (form.scale != form.width) return "the pointer's elements must be as wide as the value";
  const auto update = static_cast<AtomicUpdate>(form.attrs[0]);
  if ((update == kCompareAndSwap) != (types.operands.size() == 3))
    return "cas takes %expected, and no other does";
  return is_float(form.type) && update >= kAnd ? "this update takes only integers" : "";
}

}  // namespace

uint64_t updated(AtomicUpdate update, uint64_t old, uint64_t operand, uint64_t expected, DType type) {
  if (is_float(type) && update <= kMin) return updated_float(update, old, operand, type);
  const bool is_less =
      is_signed(type) ? static_cast<int64_t>(old) < static_cast<int64_t>(operand) : old < operand;
  switch (update) {
    case kAdd: return old + operand;
    case kSub: return old - operand;
    case kMax: return is_less ? operand : old;
    case kMin: return is_less ? old : operand;
    case kExchange: return operand;
    case kCompareAndSwap: return old == expected ? operand : old;
    case kAnd: return old & operand;
    case kOr: return old | operand;
    case kXor: return old ^ operand;
    case kIncrement: return is_less ? old + 1 : 0;
    default: return old == 0 || (!is_less && old != operand) ? operand : old - 1;
  }
}

OpList atomic_ops() {
  return {{.name = "aiv.atomic",
           .syntax = "@op, %address:G, %value:N, %expected:n? -> n",
           .role = Role::kScalarMemory,
           .types = sets::kNumbers,
           .attrs = {{"op", "add sub max min exch cas and or xor inc dec"}},
           .flow = Flow::kBySpans,
           .summary = "Updates an element of GM past the data cache, and gives its old value; inc and dec "
                      "wrap at `value`",
           .exec = update_atomically,
           .check = check_update}};
}

}  // namespace aivsim
