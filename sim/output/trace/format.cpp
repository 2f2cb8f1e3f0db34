#include "sim/output/trace/format.h"

#include <set>

#include <libdeflate.h>
#include <nlohmann/json.hpp>

#include "isa/base/strings.h"
#include "isa/lower/passes.h"
#include "isa/lower/recorded.h"
#include "isa/ops/table.h"
#include "isa/ops/threads.h"
#include "sim/config/keys.h"
#include "sim/io/json_depth.h"
#include "sim/io/sources.h"
#include "sim/stream/stacks.h"

namespace aivsim::trace {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::array<std::string_view, 10> kStepWords{"run",  "queue", "sync",   "begin", "end",
                                                      "loop", "next",  "unless", "jump",  "threads"};
constexpr std::array<std::string_view, 3> kSeverityWords{"error", "warning", "note"};
constexpr std::string_view kFileLetters = "svpu";
constexpr uint64_t kMostSlots = 1 << 24;

std::string line_of(std::string_view word, const Json& json) {
  return fmt::format("{} {}", word, json.dump(-1, ' ', false, Json::error_handler_t::replace));
}

void require(bool holds, std::string_view problem) {
  if (!holds) throw InputError({}, "{}", problem);
}

uint64_t number(const Json& json, uint64_t most) {
  require(json.is_number_unsigned() && json.get<uint64_t>() <= most, "a number is out of range");
  return json.get<uint64_t>();
}

uint32_t word_from(const Json& json) { return static_cast<uint32_t>(number(json, UINT32_MAX)); }

Json place_json(const SourceLoc& loc) {
  Json json{loc.file, loc.line, loc.column};
  for (const CallFrame& frame : public_frames(loc))
    json.push_back({frame.function, frame.file, frame.line, frame.in_library});
  return json;
}

SourceLoc place_from(const Json& json) {
  const auto text = [](const Json& word) { return intern(word.get<std::string>()); };
  SourceLoc loc{text(json.at(0)), word_from(json.at(1)), word_from(json.at(2))};
  std::vector<CallFrame> frames;
  for (size_t i = 3; i < json.size(); ++i) {
    const Json& frame = json[i];
    frames.push_back(
        {text(frame.at(0)), text(frame.at(1)), word_from(frame.at(2)), 0, frame.at(3).get<bool>()});
  }
  loc.stack = intern(frames).stack;
  return loc;
}

std::vector<std::string> register_names(const std::vector<RegId>& registers, bool with_scalars) {
  std::vector<std::string> names;
  for (const RegId reg : registers) {
    if (with_scalars || reg.file == RegFile::kVector || reg.file == RegFile::kMask)
      names.push_back(fmt::format("{}{}", kFileLetters[static_cast<size_t>(reg.file)], reg.index));
  }
  return names;
}

std::vector<RegId> registers_from(const Json& json) {
  std::vector<RegId> registers;
  for (const std::string& name : json.get<std::vector<std::string>>()) {
    const size_t file = kFileLetters.find(name.c_str()[0]);
    const auto index = name.empty() ? std::nullopt : parse_number<uint32_t>(std::string_view(name).substr(1));
    require(file != std::string_view::npos && index, "a register's name is malformed");
    registers.push_back({index.value_or(0), static_cast<RegFile>(file)});
  }
  return registers;
}

/// By name, as the tokens that stand for them.
std::vector<std::pair<std::string_view, std::string>> modes_of(const Form& form) {
  std::vector<std::pair<std::string_view, std::string>> modes;
  for (size_t i = 0; i < form.info->attrs.size(); ++i) {
    const std::vector<std::string> tokens = tokens_of(form.info->attrs[i]);
    if (form.attrs[i] >= 0 && form.attrs[i] < std::ssize(tokens))
      modes.emplace_back(form.info->attrs[i].name, tokens[form.attrs[i]]);
  }
  return modes;
}

constexpr std::array<std::pair<const char*, bool Inst::*>, 7> kMarks{
    {{"folded", &Inst::folded},
     {"post_update", &Inst::post_update},
     {"hardware_loop", &Inst::hardware_loop},
     {"stack", &Inst::from_allocator},
     {"in_while", &Inst::in_while},
     {"constant_divisor", &Inst::has_constant_divisor},
     {"follows_load", &Inst::follows_load}}};
constexpr std::array<std::pair<const char*, uint32_t Inst::*>, 4> kChains{{{"pointer", &Inst::pointer_chain},
                                                                           {"stream", &Inst::stream_chain},
                                                                           {"value", &Inst::value},
                                                                           {"copy_of", &Inst::copy_of}}};

bool is_stack_access(const Inst& inst) {
  return inst.from_allocator && inst.form.info->role != Role::kMemBar;
}

Json inst_json(const Inst& inst) {
  const Form& form = inst.form;
  Json json{{"op", form.info->name},
            {"step", kStepWords[static_cast<size_t>(inst.step)]},
            {"types", {name_of(form.type), name_of(form.type2)}},
            {"in", register_names(inst.in, true)},
            {"out", register_names(inst.out, true)},
            {"slots", form.slots}};
  for (const auto& [name, token] : modes_of(form)) json["modes"][std::string(name)] = token;
  for (const auto& [name, mark] : kMarks) {
    if (inst.*mark) json[name] = true;
  }
  for (const auto& [name, chain] : kChains) {
    if (inst.*chain != kNoChain) json[name] = inst.*chain;
  }
  if (inst.target != 0) json["target"] = inst.target;
  if (inst.scalars != LoopScalars{})
    json["scalars"] = {inst.scalars.moves, inst.scalars.pointers, inst.scalars.is_indexed};
  if (form.space == Space::kGm) json["gm"] = true;
  if (is_stack_access(inst)) json["slot"] = {form.attrs[0], form.attrs[1]};
  json["at"] = place_json(form.loc);
  return json;
}

/// Lowering has a few instructions of its own, which are not in the table.
const OpInfo* info_for(const std::string& name, const Inst& inst) {
  if (name == "spill" || name == "reload") return make_stack_access(name == "spill", {}, 0, 0, {}).form.info;
  for (const OpInfo* info : {&recall_op(), &host_scalar_op(), &host_scalar_op(ScalarWork::kFloat),
                             &host_scalar_op(ScalarWork::kDivide), &undefined_op()}) {
    if (name == info->name) return info;
  }
  if (const OpInfo* info = thread_op_named(name)) return info;
  if (name != "copy") return &op_named(name);
  require(inst.out.size() == 1 && inst.in.size() == 1, "a copy has one operand and one result");
  return make_copy(inst.out[0], inst.in[0], {}).form.info;
}

Inst inst_from(const Json& json) {
  Inst inst;
  Form& form = inst.form;
  inst.step = static_cast<Step>(position_in(kStepWords, json.at("step").get<std::string>(), "step"));
  inst.in = registers_from(json.at("in"));
  inst.out = registers_from(json.at("out"));
  form.info = info_for(json.at("op").get<std::string>(), inst);
  form.type = dtype_named(json.at("types").at(0).get<std::string>());
  form.type2 = dtype_named(json.at("types").at(1).get<std::string>());
  form.width = static_cast<uint8_t>(bytes_of(form.type));
  form.vector_source = !inst.in.empty() && inst.in[0].file == RegFile::kVector;
  form.space = json.value("gm", false) ? Space::kGm : Space::kUb;
  form.loc = place_from(json.at("at"));
  for (const Json& slot : json.at("slots"))
    form.slots.push_back(static_cast<uint8_t>(number(slot, UINT8_MAX)));
  const auto modes = json.value("modes", std::map<std::string, std::string>());
  for (size_t i = 0; i < form.info->attrs.size(); ++i) {
    const AttrSpec& spec = form.info->attrs[i];
    const auto mode = modes.find(std::string(spec.name));
    form.attrs[i] = mode == modes.end() ? spec.fallback : find_token(spec, mode->second);
    require(form.attrs[i] >= 0 || (mode == modes.end() && (spec.fallback == kAbsent || spec.tokens.empty())),
            "a mode is missing or unknown");
  }
  for (const auto& [name, mark] : kMarks) inst.*mark = json.value(name, false);
  for (const auto& [name, chain] : kChains) inst.*chain = word_from(json.value(name, Json(kNoChain)));
  inst.target = word_from(json.value("target", Json(0U)));
  if (const auto scalars = json.find("scalars"); scalars != json.end()) {
    const auto count = [&](size_t at) { return static_cast<uint32_t>(number(scalars->at(at), UINT16_MAX)); };
    inst.scalars = {count(0), count(1), scalars->at(2).get<bool>()};
  }
  if (is_stack_access(inst))
    form.attrs = {word_from(json.at("slot").at(0)), word_from(json.at("slot").at(1)), kAbsent};
  return inst;
}

void read_launch(const Json& json, Header& header) {
  header.code.name = json.at("kernel").get<std::string>();
  header.code.loc = place_from(json.at("at"));
  header.code.parameters.resize(number(json.at("parameters"), kMostSlots));
  header.code.values.resize(number(json.at("scalars"), kMostSlots));
  header.code.chains = number(json.at("chains"), kMostSlots);
  header.label = {json.at("operator").get<std::string>(), json.at("operands").get<std::string>(),
                  json.at("tiled").get<bool>(), json.at("checked").get<bool>()};
  header.label.is_repeat = json.value("repeat", false);
  header.blocks = number(json.at("blocks"), kMostSlots);
  header.whole = json.at("whole").get<bool>();
  header.made_for = json.at("made_for").get<std::map<std::string, std::string>>();
  for (const Json& buffer : json.value("queue_buffers", Json::array()))
    header.code.queue_buffers.push_back({word_from(buffer.at(0)), word_from(buffer.at(1))});
  for (const Json& buffer : json.value("ub_buffers", Json::array())) {
    header.code.ub_buffers.push_back(
        {number(buffer.at(0), UINT32_MAX), number(buffer.at(1), UINT32_MAX), place_from(buffer.at(2))});
  }
  if (json.contains("ub_arrays_begin")) header.code.ub_arrays_begin = word_from(json.at("ub_arrays_begin"));
  const auto sources = std::make_shared<Sources>();
  for (const Json& source : json.value("sources", Json::array())) {
    const auto name = source.at(0).get<std::string>();
    sources->files[name] = {.path = name, .digest = source.at(1).get<std::string>()};
  }
  header.code.sources = sources;
}

Json function_json(const VectorFunction& function) {
  Json json{{"begin", function.begin},
            {"vector_registers", function.vector_registers},
            {"mask_registers", function.mask_registers},
            {"spills", function.spills},
            {"reloads", function.reloads},
            {"stack_bytes", function.stack_bytes},
            {"at", place_json(function.loc)}};
  if (function.may_fuse) json["may_fuse"] = true;
  if (function.same_as) json["same_as"] = *function.same_as;
  return json;
}

VectorFunction function_from(const Json& json) {
  const auto field = [&](const char* name) { return word_from(json.at(name)); };
  return {place_from(json.at("at")),
          field("begin"),
          field("vector_registers"),
          field("mask_registers"),
          field("spills"),
          field("reloads"),
          field("stack_bytes"),
          json.contains("same_as") ? std::optional(field("same_as")) : std::nullopt,
          json.value("may_fuse", false)};
}

/// Turns the library's errors into ours.
template <class Use>
auto with_json(std::string_view text, const Use& use) {
  try {
    return use(Json::parse(shallow_json(text)));
  } catch (const Json::exception& error) {
    const std::string_view message = error.what();
    throw InputError({}, "{}", printable(message.substr(message.find("] ") + 2)));
  }
}

bool registers_fit(const Inst& inst, const Header& header) {
  const auto limit = [&](const char* key) {
    const auto found = header.made_for.find(key);
    return found == header.made_for.end() ? 0 : parse_number<size_t>(found->second).value_or(0);
  };
  const std::array<size_t, 4> limits{header.code.values.size(), limit("vector.registers"),
                                     limit("vector.mask_registers"), kMostSlots};
  const auto fits = [&](RegId reg) { return reg.index < limits[static_cast<size_t>(reg.file)]; };
  return std::all_of(inst.in.begin(), inst.in.end(), fits) &&
         std::all_of(inst.out.begin(), inst.out.end(), fits) && register_names(inst.in, false).size() <= 4 &&
         register_names(inst.out, false).size() <= 2;
}

}  // namespace

size_t position_in(std::span<const std::string_view> words, std::string_view word, std::string_view what) {
  const auto found = std::find(words.begin(), words.end(), word);
  if (found == words.end()) throw InputError({}, "'{}' is not a {}", printable(word), what);
  return found - words.begin();
}

void Checksum::add(std::string_view text) {
  // The CRC is many times quicker on long texts.
  constexpr size_t kBatchBytes = 4096;
  (pending_ += text) += '\n';
  if (pending_.size() >= kBatchBytes) catch_up();
}

void Checksum::catch_up() {
  crc_ = libdeflate_crc32(crc_, pending_.data(), pending_.size());
  pending_.clear();
}

std::string Checksum::take() {
  catch_up();
  return fmt::format("{:08x}", std::exchange(crc_, 0));
}

std::map<std::string, std::string> shaping_keys(Config config, bool tiled) {
  static const std::vector<std::string> of_lowering = split(
      "vector.registers vector.mask_registers vector.loop_depth ub.bytes ub.reserved_bytes ub.stack_bytes "
      "chip.missing_types chip.missing_instructions");
  std::map<std::string, std::string> values;
  for (const Key& key : fixed_keys(config)) {
    if (std::find(of_lowering.begin(), of_lowering.end(), key.name) != of_lowering.end() ||
        (tiled && (key.name == "chip.cores" || key.name == "memory.l2_mib")))
      values[key.name] = value_text(key);
  }
  return values;
}

std::vector<std::string> header_lines(const RecordedLaunch& launch, bool whole) {
  const Code& code = launch.code;
  const LaunchLabel& label = launch.label;
  Json first{{"kernel", code.name},
             {"operator", label.operator_name},
             {"operands", label.operands},
             {"blocks", launch.result.blocks},
             {"config", launch.config.name},
             {"whole", whole},
             {"checked", label.checked},
             {"tiled", label.tiled},
             {"parameters", code.parameters.size()},
             {"scalars", code.values.size()},
             {"chains", code.chains},
             {"made_for", shaping_keys(launch.config, label.tiled)},
             {"at", place_json(code.loc)}};
  if (label.is_repeat) first["repeat"] = true;
  for (const QueueBuffer& buffer : code.queue_buffers)
    first["queue_buffers"].push_back({buffer.address, buffer.bytes});
  for (const UbBuffer& buffer : code.ub_buffers)
    first["ub_buffers"].push_back({buffer.address, buffer.bytes, place_json(buffer.loc)});
  if (code.ub_arrays_begin != UINT64_MAX) first["ub_arrays_begin"] = code.ub_arrays_begin;
  std::set<std::string_view> files;
  for (const Inst& inst : code.insts) files.insert(inst.form.loc.file);
  for (const std::string_view file : files) {
    if (const std::string digest = source_digest(code.sources, file); !digest.empty())
      first["sources"].push_back(Json::array({file, digest}));
  }
  std::vector<std::string> lines{line_of("launch", first)};
  for (const Buffers::Buffer& buffer : launch.memory.all()) {
    lines.push_back(line_of("buffer", {{"name", buffer.name},
                                       {"bytes", buffer.bytes.size()},
                                       {"skew", buffer.skew()},
                                       {"place", buffer.placed_at}}));
  }
  for (const VectorFunction& function : code.functions)
    lines.push_back(line_of("function", function_json(function)));
  for (const Inst& inst : code.insts) lines.push_back(line_of("inst", inst_json(inst)));
  return lines;
}

void read_header_line(std::string_view line, Header& header) {
  constexpr std::array<std::string_view, 4> kWords{"launch", "buffer", "function", "inst"};
  const size_t space = line.find(' ');
  const size_t kind = position_in(kWords, line.substr(0, space), "line of a launch's header");
  with_json(line.substr(space + 1), [&](const Json& json) {
    if (kind == 0) read_launch(json, header);
    if (kind == 1) {
      header.has_places = json.contains("place");
      header.memory.add(
          json.at("name").get<std::string>(),
          {static_cast<uint8_t*>(nullptr), number(json.at("bytes"), uint64_t{1} << 38U)},
          word_from(json.at("skew")), 0, {},
          header.has_places ? std::optional(number(json.at("place"), INT64_MAX)) : std::nullopt);
    }
    if (kind == 2) header.code.functions.push_back(function_from(json));
    if (kind == 3) header.code.insts.push_back(inst_from(json));
  });
  if (kind == 3) header.code.insts.back().id = header.code.insts.size() - 1;
}

void check_header(const Header& header) {
  const Code& code = header.code;
  uint32_t function_end = 0;
  size_t functions = 0;
  for (const Inst& inst : code.insts) {
    const auto require_of = [&](bool holds, const char* problem) {
      if (!holds) throw InputError({}, "instruction {} {}", inst.id, problem);
    };
    const auto chained = [&](uint32_t chain) { return chain == kNoChain || chain < code.chains; };
    const bool inside = inst.id < function_end;
    require_of(registers_fit(inst, header), "has registers that it cannot have");
    require_of(chained(inst.pointer_chain) && chained(inst.stream_chain) &&
                   (!inst.post_update || inst.pointer_chain != kNoChain),
               "has no such chain");
    require_of(inst.target <= code.insts.size(), "jumps out of the kernel");
    require_of(
        inside ? inst.step != Step::kQueue && inst.step != Step::kSync && inst.step != Step::kBeginFunction
               : !inst.form.info->is_vector() && inst.step != Step::kEndFunction,
        "is on the wrong side of a vector function's edge");
    require_of(!inside || (inst.step == Step::kEndFunction) == (inst.id + 1 == function_end),
               "misplaces the end of its function");
    require_of(!is_stack_access(inst) || inst.in.size() + inst.out.size() == 1, "must move one register");
    const bool begins_threads = inst.step == Step::kBeginThreads;
    require_of(
        inst.form.info->role == Role::kThread
            ? !inside && inst.step == (inst.form.info->thread_work == ThreadWork::kBegin ? Step::kBeginThreads
                                                                                         : Step::kRun)
            : !begins_threads,
        "has the wrong step for SIMT code");
    if (inst.step != Step::kBeginFunction && !begins_threads) continue;
    if (!begins_threads) function_end = inst.target;
    require_of((begins_threads || inst.target > inst.id + 1) && functions < code.functions.size() &&
                   code.functions[functions].begin == inst.id,
               "begins a function that is not described");
    require_of(code.functions[functions].same_as.value_or(0) <= functions,
               "begins a function that is the same as a later one");
    ++functions;
  }
  require(functions == code.functions.size() && header.blocks != 0,
          "the header lacks instructions or blocks");
}

std::string finding_line(const Diagnostic& finding) {
  Json places = Json::array();
  for (const SourceLoc& loc : finding.locations) places.push_back(place_json(loc));
  return line_of("finding", {{"severity", name_of(finding.severity)},
                             {"kind", finding.kind},
                             {"count", finding.count},
                             {"message", finding.message},
                             {"at", places}});
}

Diagnostic read_finding(std::string_view text) {
  return with_json(text, [](const Json& json) {
    Diagnostic finding{static_cast<Severity>(
                           position_in(kSeverityWords, json.at("severity").get<std::string>(), "severity")),
                       json.at("kind").get<std::string>(),
                       json.at("message").get<std::string>(),
                       {},
                       number(json.at("count"), UINT64_MAX)};
    for (const Json& place : json.at("at")) finding.locations.push_back(place_from(place));
    return finding;
  });
}

std::string spelling_of(const Inst& inst) {
  std::string text = mnemonic(inst.form);
  for (const auto& mode : modes_of(inst.form)) text += "." + mode.second;
  const std::string results = join(register_names(inst.out, false), ",");
  const std::string operands = join(register_names(inst.in, false), ",");
  return fmt::format("{} {}{}", text, results.empty() ? "" : results + "=",
                     results.empty() && operands.empty() ? "-" : operands);
}

}  // namespace aivsim::trace
