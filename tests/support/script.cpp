#include "tests/support/script.h"

#include <map>
#include <set>
#include <sstream>

#include "isa/base/strings.h"

namespace aivsim::testing {
namespace {

std::string declaration(char kind, int64_t number) {
  if (kind == 'u') {
    return fmt::format("%at{0} = arith.constant {0} : i64 %u{0} = pto.castptr %at{0} : i64 -> {1} ", number,
                       ops::kUb);
  }
  if (kind == 'g') {
    return fmt::format("%by{0} = arith.constant {1} : index %g{0} = pto.addptr %gm, %by{0} : {2} -> {2} ",
                       number, number / 4, ops::kGm);
  }
  return fmt::format("%{0}{1} = arith.constant {1} : {2} ", kind, number,
                     kind == 'l' ? "i64" : (kind == 'w' ? "i32" : "index"));
}

const char* type_of(const std::string& pointer) { return pointer[1] == 'g' ? ops::kGm : ops::kUb; }

}  // namespace

std::string kernel_of(const Script& script) {
  const std::string body = join(script, "\n");
  std::set<std::string> declarations;
  for (const std::string& word : split(body, " \n,[]()")) {
    if (word.size() < 3 || word[0] != '%' || std::string_view("uglwx").find(word[1]) == std::string::npos)
      continue;
    if (const auto number = parse_number<int64_t>(word.substr(2)))
      declarations.insert(declaration(word[1], *number));
  }
  return fmt::format(
      "func.func @script(%gm: {}) {{ %block_i64 = pto.get_block_idx %block = arith.index_cast %block_i64 : "
      "i64 to index {}\n{}\nreturn }}\n",
      ops::kGm, join({declarations.begin(), declarations.end()}, ""), body);
}

Outcome run_script(const Script& script, Setup setup) {
  if (setup.buffers.empty()) setup.buffers = {Bytes(kScriptGmBytes)};
  return run_text(kernel_of(script), std::move(setup));
}

std::string summary_of(const LaunchResult& result, std::string_view only_kind) {
  std::vector<std::string> parts;
  for (const Diagnostic& diagnostic : result.diagnostics) {
    if (!only_kind.empty() && diagnostic.kind != only_kind) continue;
    parts.push_back(fmt::format("{} {}", name_of(diagnostic.severity), diagnostic.kind));
    for (const SourceLoc& loc : diagnostic.locations) parts.back() += fmt::format(" {}", loc.line);
  }
  return join(parts, "; ");
}

std::string with_cures(const std::string& text, const LaunchResult& result) {
  // By the line that they go before.
  std::map<size_t, std::set<std::string>> additions;
  for (const Diagnostic& diagnostic : result.diagnostics) {
    if (diagnostic.kind != kinds::kRace || diagnostic.message.find("data cache") != std::string::npos)
      continue;
    // Operations stand between backquotes, and the words after them give the place.
    const std::vector<std::string> parts = split(diagnostic.message, "`");
    std::string pending;
    for (size_t i = 1; i + 1 < parts.size(); i += 2) {
      pending += parts[i] + "\n";
      const size_t place = parts[i + 1].find("line ");
      if (place == std::string::npos) continue;
      const size_t line = std::stoul(parts[i + 1].substr(place + 5));
      additions[parts[i + 1].starts_with(" after") ? line + 1 : line].insert(pending);
      pending.clear();
    }
  }
  std::istringstream lines(text);
  std::string cured;
  size_t number = 0;
  for (std::string line; std::getline(lines, line);) {
    for (const std::string& addition : additions[++number]) cured += addition;
    cured += line + "\n";
  }
  return cured;
}

namespace ops {

std::string copy_in(const std::string& gm, const std::string& ub, Shape shape) {
  return fmt::format(
      "pto.mte_gm_ub {}, {}, %l0, %l{} nburst(%l{}, %l{}, %l{}) : {}, {}, i64, i64, i64, i64, i64", gm, ub,
      shape.bytes, shape.rows, shape.gm_stride, shape.ub_stride, kGm, kUb);
}

std::string copy_out(const std::string& ub, const std::string& gm, Shape shape) {
  return fmt::format("pto.mte_ub_gm {}, {}, %l{} nburst(%l{}, %l{}, %l{}) : {}, {}, i64, i64, i64, i64", ub,
                     gm, shape.bytes, shape.rows, shape.ub_stride, shape.gm_stride, kUb, kGm);
}

std::string copy_within(const std::string& from, const std::string& to, int bytes) {
  return fmt::format("pto.mte_ub_ub {0}, {1}, %l{2} nburst(%l1, %l0, %l0) : {3}, {3}, i64, i64, i64, i64",
                     from, to, bytes / 32, kUb);
}

std::string atomic(const std::string& operation) {
  return "pto.set_atomic_s32 " + operation + " pto.set_atomic_none";
}

std::string advance(const std::string& name, const std::string& base, const std::string& index, int bytes) {
  return fmt::format(
      "%step_{0} = arith.muli {2}, %x{3} : index %{0} = pto.addptr {1}, %step_{0} : {4} -> {4}",
      name.substr(1), base, index, bytes / 4, type_of(base));
}

std::string set_flag(const std::string& from, const std::string& to, int id) {
  return fmt::format(R"(pto.set_flag["PIPE_{}", "PIPE_{}", "EVENT_ID{}"])", from, to, id);
}

std::string wait_flag(const std::string& from, const std::string& to, int id) {
  return fmt::format(R"(pto.wait_flag["PIPE_{}", "PIPE_{}", "EVENT_ID{}"])", from, to, id);
}

std::string flag(const std::string& from, const std::string& to, int id) {
  return set_flag(from, to, id) + " " + wait_flag(from, to, id);
}

std::string barrier(const std::string& pipe) { return fmt::format("pto.barrier #pto.pipe<PIPE_{}>", pipe); }

std::string get_buf(const std::string& pipe, int id, int mode) {
  return fmt::format(R"(pto.get_buf "PIPE_{}", %l{}, %l{} : i64, i64)", pipe, id, mode);
}

std::string rls_buf(const std::string& pipe, int id) {
  return fmt::format(R"(pto.rls_buf "PIPE_{}", %l{}, %l0 : i64, i64)", pipe, id);
}

std::string loop(const std::string& index, int trips) {
  return fmt::format("scf.for {} = %x0 to %x{} step %x1 {{", index, trips);
}

std::string only_block(int block) {
  static int made = 0;
  return fmt::format("%is{0} = arith.cmpi eq, %block, %x{1} : index scf.if %is{0} {{", ++made, block);
}

std::string function() {
  return fmt::format(
      R"(pto.vecscope {{ %all = pto.pset_b32 "PAT_ALL" : {0} %half = pto.pset_b32 "PAT_VL32" : {0} )"
      "%ones = pto.vbr %w1 : i32 -> {1}",
      kMask, kVector);
}

std::string load(const std::string& result, const std::string& ub) {
  return fmt::format("{} = pto.vlds {}[%x0] : {} -> {}", result, ub, kUb, kVector);
}

std::string store(const std::string& value, const std::string& ub, const std::string& mask) {
  return fmt::format("pto.vsts {}, {}[%x0], {} : {}, {}, {}", value, ub, mask, kVector, kUb, kMask);
}

std::string add(const std::string& result, const std::string& a, const std::string& b,
                const std::string& mask) {
  return fmt::format("{0} = pto.vadd {1}, {2}, {3} : {4}, {4}, {5} -> {4}", result, a, b, mask, kVector,
                     kMask);
}

std::string count_from(const std::string& result, int first) {
  return fmt::format(R"({} = pto.vci %w{} {{order = "ASC"}} : i32 -> {})", result, first, kVector);
}

std::string gather(const std::string& result, const std::string& ub, const std::string& offsets,
                   const std::string& mask) {
  return fmt::format("{0} = pto.vgather2 {1}, {2}, {3} : {4}, {5}, {6} -> {5}", result, ub, offsets, mask,
                     kUb, kVector, kMask);
}

std::string scatter(const std::string& value, const std::string& ub, const std::string& offsets,
                    const std::string& mask) {
  return fmt::format("pto.vscatter {0}, {1}, {2}, {3} : {5}, {4}, {5}, {6}", value, ub, offsets, mask, kUb,
                     kVector, kMask);
}

std::string mem_bar(const std::string& kind) { return fmt::format(R"(pto.mem_bar "{}")", kind); }

std::string load_scalar(const std::string& result, const std::string& pointer) {
  return fmt::format("{} = pto.load_scalar {}[%x0] : {} -> i32", result, pointer, type_of(pointer));
}

std::string store_scalar(const std::string& value, const std::string& pointer) {
  return fmt::format("pto.store_scalar {}, {}[%x0] : {}, i32", value, pointer, type_of(pointer));
}

std::string load_direct(const std::string& result, const std::string& gm) {
  return fmt::format("{} = pto.ld_dev {}[%x0] : {} -> i32", result, gm, kGm);
}

std::string store_direct(const std::string& value, const std::string& gm) {
  return fmt::format("pto.st_dev {}, {}[%x0] : {}, i32", value, gm, kGm);
}

std::string flush(const std::string& gm, bool all) {
  return fmt::format("pto.dcci {} \"{}\" : {}", gm, all ? "ENTIRE_DATA_CACHE" : "SINGLE_CACHE_LINE", kGm);
}

std::string spin_on(const std::string& gm) {
  return "scf.while : () -> () { " + load_direct("%seen", gm) +
         " %unset = arith.cmpi eq, %seen, %w0 : i32 scf.condition(%unset) } do { scf.yield }";
}

std::string vector_read(const std::string& ub) { return function() + " " + load("%read", ub) + " }"; }
std::string vector_write(const std::string& ub) { return function() + " " + store("%ones", ub) + " }"; }

}  // namespace ops
}  // namespace aivsim::testing
