// Loads and stores at any element address, which carry a partial block from one access to the next.
#include "isa/ops/context.h"
#include "isa/ops/table.h"
#include "isa/ops/vector/mask_bits.h"

namespace aivsim {
namespace {

uint64_t block_of(uint64_t address) { return address & ~uint64_t{kBlockBytes - 1}; }

void prime(Context& x) {
  const uint64_t address = x.s(0) + (x.operand_count() == 2 ? x.s(1) : 0);
  x.read(address, 1, 1);
  x.out_align() = {block_of(address), block_of(address) + kBlockBytes};
}

void read_vector(Context& x, uint64_t address) {
  std::memcpy(x.out_v().data(), x.read(address, kVectorBytes, x.width()), kVectorBytes);
}

void load_next(Context& x, uint64_t address, const AlignReg& state) {
  if (!x.shadow && address != block_of(address) && (address < state.begin || address >= state.end)) {
    x.environment->warn(kinds::kInvalidOperand, *x.inst,
                        fmt::format("the stream was not primed for address {:#x}, so the device would load "
                                    "stale bytes; put a vldas of that address first",
                                    address));
  }
  read_vector(x, address);
  x.out_align(1) = {block_of(address), block_of(address) + kVectorBytes + kBlockBytes};
}

/// Writes what completes a block, and holds the rest in the first result.
void store_next(Context& x, uint64_t address, const uint8_t* data, size_t bytes, size_t alignment) {
  x.require_aligned(address, alignment);
  AlignReg state = x.align(0);
  if (state.end - state.begin >= kBlockBytes)
    throw KernelFault(kinds::kInvalidOperand,
                      "this is the state of a load stream; start a store stream with init_align");
  if (state.begin == state.end) state.begin = state.end = address;
  if (state.end != address) {
    throw KernelFault(kinds::kInvalidOperand,
                      "the stream goes on at {:#x} but still holds bytes that end at {:#x}; flush it with "
                      "vstas or vstar first",
                      address, state.end);
  }
  std::array<uint8_t, kBlockBytes + kVectorBytes> joined;
  const size_t held = state.end - state.begin;
  std::memcpy(joined.data(), state.held.data(), held);
  std::memcpy(joined.data() + held, data, bytes);
  state.end += bytes;
  const size_t whole = std::max(block_of(state.end), state.begin) - state.begin;
  if (whole != 0) std::memcpy(x.write(state.begin, whole, 1), joined.data(), whole);
  state.begin += whole;
  std::memcpy(state.held.data(), joined.data() + whole, state.end - state.begin);
  x.out_align() = state;
}

void flush(Context& x, uint64_t address) {
  AlignReg& state = x.aligns[x.inst->in[0].index];
  if (state.begin == state.end) return;
  if (block_of(state.end) != block_of(address) || state.end - state.begin >= kBlockBytes) {
    throw KernelFault(kinds::kInvalidOperand, "flushes at {:#x}, but the stream has reached {:#x}", address,
                      state.end);
  }
  std::memcpy(x.write(state.begin, state.end - state.begin, 1), state.held.data(), state.end - state.begin);
  state = {};
}

void store_counted(Context& x) {
  if (x.s(1) > x.lanes()) {
    throw KernelFault(kinds::kInvalidOperand, "stores {} elements, but the vector has {}",
                      static_cast<int64_t>(x.s(1)), x.lanes());
  }
  const size_t bytes = x.s(1) * x.width();
  store_next(x, x.s(3), x.v(2).data(), bytes, x.width());
  if (x.has_result(1)) x.out_s(1) = x.s(3) + bytes;
}

void store_squeezed(Context& x) {
  VectorSpecials& specials = *x.vector_specials;
  store_next(x, x.s(2) + specials.ar, x.v(1).data(), specials.squeezed_bytes, x.width());
  if (x.attr(0) == 0) specials.ar += specials.squeezed_bytes;
}

void store_mask_bits(Context& x) {
  const size_t bytes = x.lanes() / 8;
  store_next(x, x.s(2), bytes_of(gather_bits(x.p(1), x.width())), bytes, bytes);
  x.out_s(1) = x.s(2) + bytes;
}

OpInfo streamed(Role role, const char* name, const char* syntax, std::string_view timing, ExecFn exec,
                std::string_view summary, std::vector<AttrSpec> attrs = {}) {
  return {.name = name,
          .syntax = syntax,
          .role = role,
          .attrs = std::move(attrs),
          .timing = timing,
          .flow = Flow::kMove,
          .summary = summary,
          .exec = exec,
          .pinned = true};
}

}  // namespace

OpList stream_ops() {
  constexpr Role kLoad = Role::kLoad;
  constexpr Role kStore = Role::kStore;
  OpInfo pstu = streamed(kStore, "pto.pstu", "%align:A, %value:M, %base:P -> A, P", "pstu", store_mask_bits,
                         "Appends one bit per lane: 16 bytes for b16, 8 for b32");
  pstu.types = set_of(DType::kU16, DType::kU32);
  OpInfo vastu = streamed(
      kStore, "pto.vastu", "%align:A, %offset:R, %value:V, %base:P, @mode -> A, R", "vsts",
      [](Context& x) {
        store_next(x, x.s(3) + x.s(1), x.v(2).data(), kVectorBytes, x.width());
        x.out_s(1) = x.s(1) + kVectorBytes;
      },
      "Appends a whole vector at a loop offset, and advances the offset past it", {{"mode", "POST_UPDATE"}});
  vastu.accuracy = Accuracy::kInferred;
  OpInfo vstur =
      streamed(kStore, "pto.vstur", "%align:A, %value:V, %base:P, @mode -> A", "vsts", store_squeezed,
               "Appends at base + AR as many bytes as the last vsqz kept; POST_UPDATE advances AR",
               {{"mode", "POST_UPDATE NO_POST_UPDATE"}});
  vstur.reads = state::kAr | state::kSqueezedBytes;
  vstur.writes = state::kAr;
  return {
      streamed(kLoad, "pto.vldas", "%source:P -> A", "vlds", prime, "Starts a load stream"),
      streamed(kLoad, "pto.valda", "%source:P[%offset:R] -> A", "vlds", prime, "As vldas, at a loop offset"),
      streamed(
          kLoad, "pto.vldus", "%source:P, %align:A, %increment:I? -> V, A, P?", "vlds",
          [](Context& x) {
            load_next(x, x.address(0, x.operand_count() == 3 ? x.s(2) * x.form().scale : 0, 2), x.align(1));
          },
          "Loads the stream's next vector"),
      streamed(
          kLoad, "pto.valdu", "%source:P[%offset:R], %align:A, %increment:I -> V, A, R", "vlds",
          [](Context& x) {
            load_next(x, x.s(0) + x.s(1), x.align(2));
            x.out_s(2) = x.s(1) + x.s(3);
          },
          "As vldus, at a loop offset that advances by `increment` bytes"),
      streamed(
          kLoad, "pto.uvld", "%source:P[%offset:i] -> V", "vldsx2",
          [](Context& x) { read_vector(x, x.s(0) + x.s(1) * x.form().scale); }, "A vldas and a vldus in one"),
      known_as(Algebra::kEmptyStream, streamed(
                                          Role::kCompute, "pto.init_align", "-> A", "",
                                          [](Context& x) { x.out_align() = {}; }, "Starts a store stream")),
      streamed(kStore, "pto.vstus", "%align:A, %count:I, %value:V, %base:P -> A, P?", "vsts", store_counted,
               "Appends the first `count` lanes at `base`"),
      vstur,
      vastu,
      pstu,
      streamed(
          kStore, "pto.vstas", "%align:A, %base:P, %offset:I -> P?", "vsts",
          [](Context& x) { flush(x, x.address(1, x.s(2) * x.form().scale, 0)); },
          "Writes the bytes that the stream still holds"),
      streamed(
          kStore, "pto.vasta", "%align:A, %base:P[%offset:R]", "vsts",
          [](Context& x) { flush(x, x.s(1) + x.s(2)); }, "As vstas, at a loop offset"),
      reading(state::kAr,
              streamed(
                  kStore, "pto.vstar", "%align:A, %base:P", "vsts",
                  [](Context& x) { flush(x, x.s(1) + x.vector_specials->ar); }, "As vstas, at base + AR")),
      writing(state::kAr,
              streamed(Role::kCompute, "pto.sprclr", "@spr", "pset",
                       [](Context& x) { x.vector_specials->ar = 0; }, "Sets AR to 0", {{"spr", "AR"}})),
  };
}

}  // namespace aivsim
