// Pointers, scalar memory access, block queries and the scalar unit's special registers.
#include "isa/numerics/convert.h"
#include "isa/ops/context.h"
#include "isa/ops/scalar/print.h"
#include "isa/ops/table.h"

namespace aivsim {
namespace {

uint8_t* element(const Context& x, size_t pointer, bool write) {
  const uint64_t address = x.s(pointer) + x.s(pointer + 1) * x.form().scale;
  x.require_aligned(address, x.width(), x.form().space == Space::kUb ? "UB address" : "GM address");
  return x.touch({.address = address, .bytes = x.form().width, .space = x.form().space, .write = write});
}

void load_scalar(Context& x) { x.out_s() = extend(load_bits(element(x, 0, false), x.width()), x.type()); }
void store_scalar(Context& x) { store_bits(element(x, 1, true), x.width(), x.s(0)); }

std::string check_element(const Form& form, const Signature& /*types*/) {
  return form.scale == form.width ? ""
                                  : fmt::format("the pointer's elements have {} bytes, but {} has {}",
                                                form.scale, name_of(form.type), form.width);
}

std::string check_pointer_cast(const Form& /*form*/, const Signature& types) {
  const Type& from = types.operands[0];
  const Type& to = types.results[0];
  const auto is_address = [](const Type& type) { return type.is(TypeKind::kPointer) || type.is_integer(); };
  if (!is_address(from) || !is_address(to) || (from.is_integer() && to.is_integer()))
    return "casts between a pointer and an integer or another pointer";
  return from.kind == to.kind && from.space != to.space ? "a cast cannot move a pointer between GM and UB"
                                                        : "";
}

void set_mask_spr(Context& x) { x.specials->mask_spr = {x.s(1), x.s(0)}; }
void nothing(Context& /*x*/) {}

void flush_line(Context& x) {
  const bool is_one_line = x.form().attr("cache") == 0 || x.form().attr("extent") == 1;
  if (is_one_line && x.operand_count() == 1 && x.form().space == Space::kGm &&
      x.environment->is_in_buffer(x.s(0)))
    x.spans->push_back({.address = x.s(0), .bytes = 1, .space = Space::kGm, .flushes = true});
}

OpInfo with_caching(Caching caching, OpInfo info) {
  info.caching = caching;
  return info;
}

uint64_t bit_operand(const Context& x) { return uint64_t{1} << (x.s(1) & 63U); }

OpInfo control(const char* name, const char* syntax, ExecFn exec, std::string_view summary,
               std::vector<AttrSpec> attrs = {}) {
  return {.name = name,
          .syntax = syntax,
          .role = Role::kControl,
          .attrs = std::move(attrs),
          .summary = summary,
          .exec = exec};
}

template <unsigned Shift, uint64_t Width, uint64_t Value>
OpInfo set_atomic(const char* name, std::string_view summary) {
  const auto set_field = [](Context& x) {
    uint64_t& bits = x.specials->ctrl.bits;
    bits = (bits & ~(((uint64_t{1} << Width) - 1) << Shift)) | Value << Shift;
  };
  return writing(state::kAtomicMode, control(name, "", set_field, summary));
}

OpInfo pure(const char* name, const char* syntax, ExecFn exec, std::string_view summary,
            decltype(OpInfo::check) check = nullptr) {
  return {.name = name,
          .syntax = syntax,
          .role = Role::kScalar,
          .summary = summary,
          .exec = exec,
          .check = check};
}

OpInfo memory(const char* name, const char* syntax, ExecFn exec, std::string_view summary) {
  return {.name = name,
          .syntax = syntax,
          .role = Role::kScalarMemory,
          .flow = Flow::kBySpans,
          .summary = summary,
          .exec = exec,
          .check = check_element};
}

}  // namespace

OpList special_ops() {
  constexpr std::string_view kAtomicType = "Makes later copies to GM atomic, on this type";
  constexpr std::string_view kAtomicOp = "Chooses the operation of atomic copies";
  constexpr std::string_view kFlush = "Writes back and drops one line of the data cache, or all";
  OpInfo declare =
      control("aiv.declare_buffer", "%address:I, %bytes:I", nothing,
              "Takes constants, and costs nothing. An access that leaves these bytes of UB is reported");
  declare.declares_buffer = true;
  return {
      known_as(Algebra::kRename,
               pure(
                   "pto.castptr", "%input:Y -> O", [](Context& x) { x.out_s() = x.s(0); },
                   "Between pointers, or a pointer and its byte address", check_pointer_cast)),
      known_as(Algebra::kAdvance,
               pure(
                   "pto.addptr", "%base:Q, %offset:i -> Q",
                   [](Context& x) { x.out_s() = x.s(0) + x.s(1) * x.form().scale; }, "Advances by elements",
                   [](const Form&, const Signature& types) -> std::string {
                     return types.operands[0] == types.results[0]
                                ? ""
                                : "the result must have the type of the base";
                   })),
      with_caching(Caching::kCached, memory("pto.load_scalar", "%source:Q[%offset:i] -> N", load_scalar,
                                            "Loads one element from UB or GM")),
      with_caching(Caching::kCached, memory("pto.store_scalar", "%value:N, %dest:Q[%offset:i]", store_scalar,
                                            "Stores one element to UB or GM")),
      memory("pto.ld_dev", "%source:G[%offset:i] -> N", load_scalar, "As load_scalar, past the data cache"),
      memory("pto.st_dev", "%value:N, %dest:G[%offset:i]", store_scalar,
             "As store_scalar, past the data cache"),
      pure(
          "pto.get_block_idx", "-> l", [](Context& x) { x.out_s() = x.block; }, "This block's number"),
      pure(
          "pto.get_block_num", "-> l", [](Context& x) { x.out_s() = x.blocks; },
          "The number of blocks in the launch"),
      pure(
          "pto.get_subblock_idx", "-> l", [](Context& x) { x.out_s() = 0; }, "0 in a vector-only kernel"),
      pure(
          "pto.get_subblock_num", "-> l", [](Context& x) { x.out_s() = 1; }, "1 in a vector-only kernel"),
      pure(
          "pto.sbitset0", "%value:L, %bit:I -> L", [](Context& x) { x.out_s() = x.s(0) & ~bit_operand(x); },
          "Clears one bit"),
      pure(
          "pto.sbitset1", "%value:L, %bit:I -> L", [](Context& x) { x.out_s() = x.s(0) | bit_operand(x); },
          "Sets one bit"),
      reading(state::kCtrl, control(
                                "pto.get_ctrl", "-> L", [](Context& x) { x.out_s() = x.specials->ctrl.bits; },
                                "Reads CTRL")),
      writing(state::kCtrl, control(
                                "pto.set_ctrl", "%value:L",
                                [](Context& x) { x.specials->ctrl.bits = x.s(0); }, "Writes CTRL")),
      set_atomic<6, 3, 0>("pto.set_atomic_none", "Makes later copies to GM plain"),
      set_atomic<6, 3, 1>("pto.set_atomic_f32", kAtomicType),
      set_atomic<6, 3, 2>("pto.set_atomic_f16", kAtomicType),
      set_atomic<6, 3, 3>("pto.set_atomic_s16", kAtomicType),
      set_atomic<6, 3, 4>("pto.set_atomic_s32", kAtomicType),
      set_atomic<6, 3, 5>("pto.set_atomic_s8", kAtomicType),
      set_atomic<6, 3, 6>("pto.set_atomic_bf16", kAtomicType),
      set_atomic<9, 2, 0>("pto.set_atomic_add", kAtomicOp),
      set_atomic<9, 2, 1>("pto.set_atomic_max", kAtomicOp),
      set_atomic<9, 2, 2>("pto.set_atomic_min", kAtomicOp),
      writing(state::kMaskSpr, control("aiv.set_mask_bits", "%high:L, %low:L", set_mask_spr,
                                       "Writes MASK1 and MASK0 of the mask SPR")),
      writing(state::kMaskSpr, control(
                                   "aiv.set_mask_count", "%count:I",
                                   [](Context& x) {
                                     x.specials->mask_spr = {x.s(0), 0};
                                   },
                                   "Counter mode: writes an element count to MASK0 and clears MASK1")),
      reading(state::kAr, control(
                              "aiv.get_ar", "-> L", [](Context& x) { x.out_s() = x.vector_specials->ar; },
                              "Reads AR, in bytes")),
      with_caching(Caching::kFlush,
                   control("pto.dcci", "%address:Q @cache, @dst", flush_line, kFlush,
                           {{"cache", "SINGLE_CACHE_LINE ENTIRE_DATA_CACHE"},
                            {"dst", "CACHELINE_ALL CACHELINE_UB CACHELINE_OUT CACHELINE_ATOMIC", kAbsent}})),
      with_caching(Caching::kFlush,
                   control("pto.cmo.cacheinvalid", "%address:G? $extent @space", flush_line, kFlush,
                           {{"extent", "all single_cache_line", kAbsent}, {"space", "gm|zero", kAbsent}})),
      declare,
      writing(state::kUnmodelled, control("pto.set_ffts", "%table:G", nothing,
                                          "No effect: barriers across cores need no table here")),
      writing(state::kUnmodelled, control("pto.set_store_atomic_cfg", "%value:L", nothing,
                                          "No effect: aiv.atomic names its own type and operation")),
      print_op(),
      with_caching(Caching::kDrain, control("pto.dsb", "@mem", nothing,
                                            "Orders the scalar unit's accesses before its later commands",
                                            {{"mem", "ALL DDR UB SEQ"}})),
      control(
          "pto.trap", "", [](Context&) { throw KernelFault("trap", "the kernel reached a trap"); }, "Faults"),
  };
}

}  // namespace aivsim
