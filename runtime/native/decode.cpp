#include "runtime/native/decode.h"

#include "isa/ir/verify.h"
#include "isa/lower/passes.h"
#include "runtime/native/growing_code.h"

namespace aivsim::native {
namespace {

static_assert(sizeof(Vector) == sizeof(VReg) && sizeof(Predicate) == sizeof(Mask) &&
              sizeof(Stream) == sizeof(AlignReg) && kKeyBits == Fiber::kStackMask);

constexpr auto kResultShift = static_cast<int>(ArgKind::kVectorResult);

const char* text_at(uintptr_t address) {
  return reinterpret_cast<const char*>(address);  // NOLINT(performance-no-int-to-ptr)
}

/// `kind` is that of an operand.
Type type_of(ArgKind kind, DType element) {
  switch (kind) {
    case ArgKind::kVector: return Type::vector(element);
    case ArgKind::kMask: return Type::mask(element);
    case ArgKind::kStream: return Type::align();
    case ArgKind::kScalar: return Type::scalar(element);
    default: return Type::pointer(element, kind == ArgKind::kUb ? Space::kUb : Space::kGm);
  }
}

size_t slot_named(const Operation& op, std::string_view name) {
  const std::vector<OperandSpec>& all = op.info().syntax.operands;
  const auto found = std::find_if(all.begin(), all.end(), [&](const OperandSpec& spec) {
    return spec.name == name || (spec.opens_group && spec.group == name);
  });
  if (found == all.end()) throw InputError(op.form.loc, "{} has no operand {}", op.info().name, name);
  return found - all.begin();
}

void require_operands(const Operation& op) {
  const std::vector<OperandSpec>& all = op.info().syntax.operands;
  const auto is_given = [&](size_t slot) {
    return std::find(op.form.slots.begin(), op.form.slots.end(), slot) != op.form.slots.end();
  };
  bool needed = true;
  for (size_t slot = 0; slot < all.size(); ++slot) {
    const OperandSpec& spec = all[slot];
    if (spec.group.empty()) needed = true;
    if (spec.opens_group) needed = !(spec.optional_group || spec.repeated) || is_given(slot);
    if (needed && !spec.optional && !is_given(slot))
      throw InputError(op.form.loc, "{} needs its operand %{}", op.info().name, spec.name);
  }
  for (const uint8_t slot : op.form.slots) {
    if (slot >= all.size()) throw InputError(op.form.loc, "{} has too many operands", op.info().name);
  }
}

RegId register_at(ArgKind kind, uintptr_t address, const Fiber& fiber) {
  if (!fiber.is_on_stack(address))
    throw KernelFault(kinds::kInvalidOperand,
                      "a register must be a local variable, not a static or global one");
  const auto offset = static_cast<uint32_t>(address & Fiber::kStackMask);
  if (kind == ArgKind::kVector) return {offset / uint32_t{sizeof(VReg)}, RegFile::kVector};
  if (kind == ArgKind::kMask) return {offset / uint32_t{sizeof(Mask)}, RegFile::kMask};
  return {offset / uint32_t{sizeof(AlignReg)}, RegFile::kAlign};
}

Step step_of(Role role) {
  return role == Role::kTransfer ? Step::kQueue : role == Role::kSync ? Step::kSync : Step::kRun;
}

}  // namespace

Node decode_copy(const SourceLoc& loc, const Issued& issued, const Fiber& fiber) {
  const auto reg = [&](size_t i) { return register_at(issued.tags[0].kind, issued.words[i].value, fiber); };
  return {.kind = Node::Kind::kCopy,
          .keys = {{0, issued.words[0].value}, {1, issued.words[1].value}},
          .decoded = make_copy(reg(1), reg(0), loc)};
}

Node decode(const SourceLoc& loc, const Issued& issued, const Fiber& fiber, const Target& target) {
  const auto [name, tags, words, hash] = issued;
  Node node;
  Function function;
  Operation op = make_op(name, loc);
  size_t slot = 0;
  for (size_t i = 0; tags[i].kind != ArgKind::kEnd; ++i) {
    const ArgKind given = tags[i].kind;
    const Node::Key key{i, words[i].value};
    if (is_key(given)) node.keys.push_back(key);
    if (given >= ArgKind::kAttribute) {
      if (given == ArgKind::kOperandName) slot = slot_named(op, text_at(key.value));
      if (given == ArgKind::kAttribute && key.value != 0)
        set_attribute(op.form, text_at(words[i].detail), text_at(key.value));
      continue;
    }
    const bool is_result = given >= ArgKind::kVectorResult;
    const auto kind = static_cast<ArgKind>(static_cast<int>(given) - (is_result ? kResultShift : 0));
    const Type type = type_of(kind, tags[i].type);
    require_on_chip(type, loc, target);
    RegId reg = is_result ? result_slot(type) : RegId{static_cast<uint32_t>(node.scalars.size())};
    if (type.is_vector_state()) {
      reg = register_at(kind, key.value, fiber);
    } else if (is_result) {
      if (node.scalar_result) throw InputError(loc, "{} cannot be issued so", name);
      node.scalar_result = {key, reg.index, tags[i]};
    } else {
      node.scalars.push_back({i, kind});
    }
    (is_result ? node.decoded.out : node.decoded.in).push_back(reg);
    (is_result ? op.results : op.operands).push_back(function.add_value(type));
    (is_result ? node.result_types : node.operand_types).push_back(type);
    if (!is_result) op.form.slots.push_back(static_cast<uint8_t>(slot++));
  }
  if (op.info().role == Role::kStructure || op.info().role == Role::kAlias ||
      node.scalars.size() > kOperandSlots)
    throw InputError(op.form.loc, "{} cannot be issued so", name);
  require_operands(op);
  verify(op, function);
  require_on_chip(op.form, target);
  node.decoded.step = step_of(op.info().role);
  node.decoded.form = op.form;
  node.decoded.binding = bind(op.form);
  return node;
}

}  // namespace aivsim::native
