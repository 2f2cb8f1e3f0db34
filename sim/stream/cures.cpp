#include "sim/stream/cures.h"

#include "isa/base/strings.h"
#include "sim/stream/stacks.h"

namespace aivsim {
namespace {

/// With its namespaces. Empty unless it tells the APIs apart.
std::string_view telling_call(const SourceLoc& loc) {
  const std::string_view called = called_function(loc);
  if (called.empty() || called == "asc_vf_call") return "";
  return loc.stack->frames[shown_frame(loc.stack->frames) - 1].function;
}

const char* builder_name(Pipe pipe) {
  return std::array{"Pipe::kScalar", "Pipe::kVector", "Pipe::kMte2", "Pipe::kMte3"}[index_of(pipe)];
}

}  // namespace

std::string as_called(const SourceLoc& loc, std::string_view what) {
  const std::string_view called = called_function(loc);
  return called.empty() ? std::string(what) : fmt::format("{}'s {}", printable(called), what);
}

std::string as_called(const Inst& inst) { return as_called(inst.form.loc, inst.form.info->name); }

std::string line_as_seen_from(const SourceLoc& here, const SourceLoc& loc) {
  return loc.file == here.file ? fmt::format("line {}", loc.line)
                               : fmt::format("line {} of {}", loc.line, loc.file);
}

Cures::Cures(const SourceLoc& loc, const SourceLoc& other) {
  if (loc.stack == nullptr) {
    language_ = loc.line != 0 && loc.column == 0 ? kBuilder : kPto;
    return;
  }
  if (const CallFrame& inner = loc.stack->frames.front(); inner.file == kTextFrame) {
    language_ = inner.function.starts_with("pl.") || inner.function.starts_with("vf.") ? kPyPto : kPto;
    return;
  }
  const std::string_view called = telling_call(loc).empty() ? telling_call(other) : telling_call(loc);
  const bool is_builtin = !called.empty() && std::islower(static_cast<unsigned char>(called.front())) != 0;
  language_ = called.starts_with("asc_") ? kCApi : is_builtin ? kBuiltins : kAscendC;
}

const Cures::Words& Cures::words() const {
  static constexpr std::array<Words, 6> kWords{
      {{"set_flag", "wait_flag", "get_buf", "rls_buf", "buffers"},
       {"pl::sync_src", "pl::sync_dst", "pl::mutex_lock", "pl::mutex_unlock", "tiles"},
       {"SetFlag", "WaitFlag", "Mutex::Lock", "Mutex::Unlock", "tensors"},
       {"asc_sync_notify", "asc_sync_wait", "asc_lock", "asc_unlock", "buffers"},
       {"set_flag", "wait_flag", "get_buf", "rls_buf", "buffers"},
       {"pl.system.sync_src", "pl.system.sync_dst", "pl.system.mutex_lock", "pl.system.mutex_unlock",
        "tiles"}}};
  return kWords[language_];
}

std::string Cures::flag_statement(const Sync& flag, bool sets) const {
  const char* const call = sets ? words().set : words().wait;
  const std::string_view from = name_of(flag.pipe);
  const std::string_view to = name_of(flag.peer);
  constexpr size_t kPrefix = std::string_view("PIPE_").size();
  if (language_ == kPto) return fmt::format(R"(pto.{}["{}", "{}", "EVENT_ID{}"])", call, from, to, flag.id);
  if (language_ == kBuilder)
    return fmt::format("{}({}, {}, {})", call, builder_name(flag.pipe), builder_name(flag.peer), flag.id);
  if (language_ == kPyPto)
    return fmt::format("{}(set_pipe=pl.PipeType.{}, wait_pipe=pl.PipeType.{}, event_id={})", call,
                       from.substr(kPrefix), to.substr(kPrefix), flag.id);
  if (language_ != kAscendC) return fmt::format("{}({}, {}, EVENT_ID{})", call, from, to, flag.id);
  return fmt::format("{}<HardEvent::{}_{}>(EVENT_ID{})", call, from.substr(kPrefix), to.substr(kPrefix),
                     flag.id);
}

std::string Cures::set_flag(const Sync& flag) const { return flag_statement(flag, true); }
std::string Cures::wait_flag(const Sync& flag) const { return flag_statement(flag, false); }

std::string Cures::pipe_barrier(Pipe pipe) const {
  if (language_ == kPto) return fmt::format("pto.barrier #pto.pipe<{}>", name_of(pipe));
  if (language_ == kBuilder) return fmt::format("pl::bar({})", builder_name(pipe));
  if (language_ == kCApi) return fmt::format("asc_sync_pipe({})", name_of(pipe));
  if (language_ == kBuiltins) return fmt::format("pipe_barrier({})", name_of(pipe));
  if (language_ == kPyPto)
    return std::array{"pl.system.bar_all()", "pl.system.bar_all()", "pl.system.bar_mte2()",
                      "pl.system.bar_mte3()"}[index_of(pipe)];
  return fmt::format("PipeBarrier<{}>()", name_of(pipe));
}

std::string Cures::barrier_of_all_pipes() const {
  return std::array{"pto.barrier #pto.pipe<PIPE_ALL>", "pl::bar_all()",
                    "PipeBarrier<PIPE_ALL>()",         "asc_sync()",
                    "pipe_barrier(PIPE_ALL)",          "pl.system.bar_all()"}[language_];
}

std::string Cures::barrier_across_cores() const {
  return std::array{"aiv.sync_all",
                    "pl::sync_all()",
                    "SyncAll()",
                    "AscendC::SyncAll()",
                    "ffts_cross_core_sync(PIPE_MTE3, 1); wait_flag_dev(0)",
                    "pl.system.sync_all(core_type=pl.SyncCoreType.AIV_ONLY)"}[language_];
}

const char* Cures::flush() const {
  return std::array{"pto.dcci",        "pto.dcci", "DataCacheCleanAndInvalid",
                    "asc_dcci_single", "dcci",     "pl.system.dcci"}[language_];
}

std::string Cures::memory_barrier(std::string_view before, std::string_view after) const {
  if (language_ == kPto) return fmt::format(R"(pto.mem_bar "{}_{}")", before, after);
  if (language_ == kBuilder) {
    const auto word = [](std::string_view side) {
      return side == "VST" ? "Vst" : side == "VLD" ? "Vld" : side == "ST" ? "St" : "Ld";
    };
    return fmt::format("vf::mem_bar(vf::MemBarMode::k{}{})", word(before), word(after));
  }
  if (language_ == kCApi) return fmt::format("asc_mem_bar({}_{})", before, after);
  if (language_ == kBuiltins) return fmt::format("mem_bar({}_{})", before, after);
  if (language_ == kPyPto) return fmt::format("vf.mem_bar(mode=pl.MemBarMode.{}_{})", before, after);
  const auto type = [](std::string_view side) {
    return fmt::format("MemType::{}_{}", side.starts_with('V') ? "VEC" : "SCALAR",
                       side.ends_with("ST") ? "STORE" : "LOAD");
  };
  return fmt::format("LocalMemBar<{}, {}>()", type(before), type(after));
}

std::optional<std::pair<const char*, const char*>> Cures::queue_calls(Pipe from, Pipe to) {
  if (from == to || from == Pipe::kScalar || to == Pipe::kScalar) return std::nullopt;
  // Data goes from MTE2 by the vector pipe to MTE3, and empty buffers go the other way.
  if (from == Pipe::kMte2 || to == Pipe::kMte3) return std::pair("EnQue", "DeQue");
  return std::pair("FreeTensor", "AllocTensor");
}

std::string Cures::one(const char* call) const {
  return fmt::format("{} {}", language_ == kCApi ? "an" : "a", call);
}

std::string Cures::for_deadlock() const {
  return fmt::format("Give every {} {} that can run before it, and every {} {}", words().wait,
                     one(words().set), words().acquire, one(words().release));
}

}  // namespace aivsim
