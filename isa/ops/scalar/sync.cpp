// Flags, buffers and barriers. Each only says what it means; the executor does the waiting.
#include "isa/ops/context.h"
#include "isa/ops/table.h"

namespace aivsim {
namespace {

// The first four are in the order of Pipe.
constexpr std::string_view kPipeTokens =
    "PIPE_S PIPE_V|TVEC PIPE_MTE2|TLOAD PIPE_MTE3|TSTORE_VEC PIPE_ALL PIPE_M PIPE_MTE1 PIPE_FIX";
constexpr int64_t kAllPipes = 4;
constexpr AttrSpec kEventAttr{
    "event_id", "EVENT_ID0 EVENT_ID1 EVENT_ID2 EVENT_ID3 EVENT_ID4 EVENT_ID5 EVENT_ID6 EVENT_ID7"};
constexpr AttrSpec kMemBarAttr{"kind",
                               "VV_ALL VST_VLD VLD_VST VST_VST VS_ALL VST_LD VLD_ST VST_ST SV_ALL ST_VLD "
                               "LD_VST ST_VST SS_ALL ST_LD LD_ST ST_ST"};

template <bool AllowAll>
std::string check_pipes(const Form& form, const Signature& /*types*/) {
  for (size_t i = 0; i < form.info->attrs.size(); ++i) {
    if (form.info->attrs[i].tokens != kPipeTokens) continue;
    if (form.attrs[i] == kAllPipes && !AllowAll) return "only a barrier can name PIPE_ALL";
    if (form.attrs[i] > kAllPipes)
      return fmt::format("{} belongs to the cube (matrix) unit, which is not supported",
                         tokens_of(form.info->attrs[i])[form.attrs[i]]);
  }
  return {};
}

uint8_t checked_id(uint64_t id, size_t count, std::string_view what) {
  if (id >= count)
    throw KernelFault(kinds::kInvalidOperand, "{} id {} is outside 0 to {}", what, static_cast<int64_t>(id),
                      count - 1);
  return static_cast<uint8_t>(id);
}

template <SyncKind Kind>
void flag(Context& x) {
  const auto from = static_cast<Pipe>(x.attr(0));
  const auto to = static_cast<Pipe>(x.attr(1));
  const uint8_t id = checked_id(x.operand_count() == 1 ? x.s(0) : x.attr(2), kFlagIds, "event");
  x.sync = Kind == SyncKind::kSet ? Sync{Kind, from, to, id} : Sync{Kind, to, from, id};
}

template <SyncKind Kind>
void buffer(Context& x) {
  const bool no_wait = Kind == SyncKind::kAcquire && x.operand_count() == 2 && x.s(1) == 1;
  const auto pipe = static_cast<Pipe>(x.attr(0));
  x.sync = {no_wait ? SyncKind::kTryAcquire : Kind, pipe, pipe, checked_id(x.s(0), kBufferIds, "buffer")};
}

void barrier(Context& x) {
  x.sync = x.attr(0) == kAllPipes ? Sync{} : Sync{SyncKind::kBarrier, static_cast<Pipe>(x.attr(0))};
}
void all_cores(Context& x) { x.sync = {SyncKind::kAllCores}; }

OpInfo sync(const char* name, const char* syntax, std::vector<AttrSpec> attrs, ExecFn exec,
            std::string_view summary) {
  return {.name = name,
          .syntax = syntax,
          .role = Role::kSync,
          .attrs = std::move(attrs),
          .summary = summary,
          .exec = exec,
          .check = exec == barrier ? check_pipes<true> : check_pipes<false>};
}

}  // namespace

MemBar mem_bar_of(const Form& form) {
  // Four families, by whether the sides are vector or scalar; in each: all, store-load, load-store,
  // store-store.
  const auto family = static_cast<unsigned>(form.attrs[0] / 4);
  constexpr std::array<MemBar, 4> kSides{{{3, 3}, {2, 1}, {1, 2}, {2, 2}}};
  const MemBar sides = kSides[form.attrs[0] % 4];
  return {static_cast<uint8_t>(sides.before << (family & 2U)),
          static_cast<uint8_t>(sides.after << ((family & 1U) * 2))};
}

OpList sync_ops() {
  const AttrSpec from{"src_pipe", kPipeTokens};
  const AttrSpec to{"dst_pipe", kPipeTokens};
  const AttrSpec pipe{"pipe", kPipeTokens};
  const AttrSpec owner{"op_type", kPipeTokens};
  constexpr const char* kFixed = "[@src_pipe, @dst_pipe, @event_id]";
  constexpr const char* kComputed = "[@src_pipe, @dst_pipe, %event_id:i]";
  constexpr const char* kBuffer = "@op_type, %buf_id:I, %mode:I?";
  OpInfo syncall = sync("pto.syncall", "%workspace:Y?, %scratch:P?, %cores:I?",
                        {{"mode", "hard soft", 0}, {"core_type", "aiv_only aic_only mix", 0}}, all_cores,
                        "As aiv.sync_all");
  syncall.check = [](const Form& form, const Signature&) -> std::string {
    return form.attrs[1] == 0 ? "" : "a barrier with the cube (matrix) unit is not supported";
  };
  return {
      sync("pto.set_flag", kFixed, {from, to, kEventAttr}, flag<SyncKind::kSet>,
           "Raises the flag once the source pipe's earlier work is done"),
      sync("pto.wait_flag", kFixed, {from, to, kEventAttr}, flag<SyncKind::kWait>,
           "Holds the destination pipe until the flag is raised, then lowers it"),
      sync("pto.set_flag_dyn", kComputed, {from, to}, flag<SyncKind::kSet>,
           "As set_flag, with a computed id"),
      sync("pto.wait_flag_dyn", kComputed, {from, to}, flag<SyncKind::kWait>,
           "As wait_flag, with a computed id"),
      sync("pto.get_buf", kBuffer, {owner}, buffer<SyncKind::kAcquire>,
           "Holds the pipe until all earlier holders of the id have released it; mode 1 does not wait"),
      sync("pto.rls_buf", kBuffer, {owner}, buffer<SyncKind::kRelease>,
           "Releases the id once the pipe's earlier work is done, in either mode"),
      sync("pto.barrier", "@pipe", {pipe}, barrier,
           "Finishes a pipe's earlier work before its later work; PIPE_ALL holds the scalar unit until all "
           "are idle"),
      sync(
          "pto.fence.barrier_all", "@scope", {{"scope", "gm all"}}, [](Context& x) { x.sync = {}; },
          "As a PIPE_ALL barrier"),
      sync("aiv.sync_all", "", {}, all_cores,
           "A PIPE_ALL barrier, then a barrier across all blocks, which must each have a core"),
      syncall,
      {.name = "pto.mem_bar",
       .syntax = "@kind",
       .role = Role::kMemBar,
       .attrs = {kMemBarAttr},
       .summary = "Orders UB accesses inside a vector function",
       .exec = [](Context&) {}},
  };
}

}  // namespace aivsim
