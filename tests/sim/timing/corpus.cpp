#include "tests/sim/timing/corpus.h"

#include <random>

#include "isa/base/strings.h"

namespace aivsim::testing {
namespace {

/// It may race, but never hangs or faults.
class TimedProgram {
 public:
  explicit TimedProgram(uint32_t seed) : random_(seed) {
    setup.options = {.blocks = uint64_t{1} + below(8), .check = false};
    const int cores = 1 + below(8);
    may_meet_ = setup.options.blocks <= static_cast<uint64_t>(cores);
    setup.settings = {fmt::format("chip.cores={}", cores)};
    if (below(2) == 0) {
      setup.settings.push_back(
          pick({"vector.ports=1", "vector.ports=3", "vector.physical_registers=36", "vector.registers=6",
                "vector.shared_queue=6", "vector.load_queue=2", "vector.port_queue=1",
                "vector.dispatch_width=1", "ub.ports=1", "ub.bank_groups=4", "scalar.queue_depth=2",
                "memory.read_gbps=40", "dma.chunk_bytes=512"}));
    }
    setup.buffers = {Bytes(1 << 18)};
    for (size_t at = 0; at < setup.buffers[0].size(); ++at) setup.buffers[0][at] = at * 7 + at / 256;
    script.push_back(ops::loop("%i", 1 + below(3)));
    for (int left = 3 + below(12); left != 0; --left) add_command();
    script.emplace_back(ops::kEnd);
  }

  Script script;
  Setup setup;

 private:
  int below(size_t limit) { return static_cast<int>(random_() % limit); }
  std::string pick(const std::vector<std::string>& choices) { return choices[below(choices.size())]; }
  std::string name(const char* stem) { return fmt::format("%{}_{}", stem, ++names_); }
  std::string in_ub() { return fmt::format("%u{}", 32 * below(200)); }
  std::string in_gm() {
    const std::string base = fmt::format("%g{}", 4 * below(8000));
    std::string own = name("gm");
    script.push_back(ops::advance(own, base, "%block", 4096 * below(4)));
    return own;
  }

  // Each draw has its own statement, since C++ leaves the order of a call's arguments open.
  void add_command() {
    const int choice = below(16);
    const std::string ub = in_ub();
    const std::string gm = in_gm();
    const std::string from = pick({"S", "V", "MTE2", "MTE3"});
    const std::string to = pick({"S", "V", "MTE2", "MTE3"});
    const int bytes = 4 << below(11);
    const ops::Shape shape{bytes, 1 + below(6), (bytes + 31) / 32 * 32, bytes + 4 * below(40)};
    if (choice < 4) return add_function();
    const std::array commands{ops::copy_in(gm, ub, shape),
                              ops::copy_in(gm, ub, shape),
                              ops::copy_out(ub, gm, shape),
                              ops::atomic(ops::copy_out(ub, gm, shape)),
                              ops::copy_within(ub, "%u32768", 512),
                              from == to ? ops::barrier("ALL") : ops::flag(from, to),
                              from == to ? ops::barrier("MTE2") : ops::flag(from, to, 1),
                              ops::get_buf(from) + " " + ops::rls_buf(from),
                              ops::load_scalar(name("s"), bytes < 128 ? gm : ub),
                              ops::store_scalar("%w1", bytes < 128 ? gm : ub),
                              std::string("aiv.set_mask_bits %l0, %l255 : i64, i64"),
                              may_meet_ ? std::string(ops::kSyncAll) : ops::barrier("MTE3")};
    script.push_back(commands.at(choice - 4));
  }

  void add_function() {
    script.push_back(ops::function());
    script.push_back(ops::count_from("%lanes", 0));
    script.push_back(fmt::format("%spread = pto.vmuls %lanes, %w{0}, %all : {1}, i32, {2} -> {1}",
                                 1 << below(7), ops::kVector, ops::kMask));
    script.push_back(ops::loop("%j", 1 + below(20)));
    std::vector<std::string> values{"%ones"};
    for (int left = 2 + below(16); left != 0; --left) add_instruction(values);
    script.push_back(ops::store(values.back(), "%u0"));
    script.emplace_back("} }");
  }

  void add_instruction(std::vector<std::string>& values) {
    const int choice = below(14);
    const std::string a = values.back();
    const std::string b = pick(values);
    const std::string ub = name("at");
    const std::string base = in_ub();
    const std::string result = name("v");
    const std::string mask = name("p");
    script.push_back(ops::advance(ub, base, "%j", 256 * below(3)));
    const std::array instructions{
        ops::store(a, ub),
        ops::store(b, ub, "%half"),
        ops::scatter(a, ub, "%spread"),
        ops::mem_bar(pick({"VST_VLD", "VLD_VST", "VV_ALL"})),
        ops::load(result, ub),
        ops::load(result, ub),
        ops::load(result, ub),
        ops::gather(result, ub, "%spread"),
        ops::add(result, a, b),
        ops::add(result, b, b, "%half"),
        fmt::format("{0} = pto.vmul {1}, {2}, %all : {3}, {3}, {4} -> {3}", result, a, b, ops::kVector,
                    ops::kMask),
        fmt::format("{0} = pto.vcadd {1}, %all : {2}, {3} -> {2}", result, a, ops::kVector, ops::kMask),
        fmt::format("{0}, {0}_high = pto.vintlv {1}, {2} : {3}, {3} -> {3}, {3}", result, a, b, ops::kVector),
        fmt::format("{5} = pto.vcmp {1}, {2}, %all, \"lt\" : {3}, {3}, {4} -> {4} "
                    "{0} = pto.vusqz {1}, {5} : {3}, {4} -> {3}",
                    result, a, b, ops::kVector, ops::kMask, mask)};
    script.push_back(instructions.at(choice));
    if (choice >= 4) values.push_back(result);
  }

  std::mt19937 random_;
  bool may_meet_ = false;
  int names_ = 0;
};

}  // namespace

CorpusEntry corpus_entry(uint32_t seed) {
  const TimedProgram program(seed);
  return {kernel_of(program.script), program.setup};
}

std::string timing_of(const LaunchResult& result) {
  uint32_t hash = 0;
  const auto add = [&](uint64_t number) { hash = hash * 1'000'003 + static_cast<uint32_t>(number); };
  for (const InstCost& inst : result.insts) {
    add(inst.cycles);
    std::for_each(inst.causes.begin(), inst.causes.end(), add);
  }
  for (const PipeTime& pipe : result.pipes) {
    add(pipe.busy);
    add(pipe.idle);
  }
  for (const auto& [name, count] : result.counters) {
    if (!name.starts_with("memory.")) add(count);
  }
  return fmt::format("{} {:08x}", result.cycles, hash);
}

const std::string& known_timing(uint32_t seed) {
  static const std::vector<std::string> lines = split(source_file("tests/sim/timing/corpus.txt"), "\n");
  return lines.at(seed);
}

}  // namespace aivsim::testing
