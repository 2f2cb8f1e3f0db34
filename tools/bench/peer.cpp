#include "tools/bench/peer.h"

#include <map>

#include <nlohmann/json.hpp>

#include "sim/io/files.h"
#include "tools/bench/processes.h"

namespace aivsim {
namespace {

using Json = nlohmann::json;

/// About as long as one pass over a tile is for us. The peer's memory grows with every instruction.
constexpr size_t kInstructions = 20'000;

/// One that it lacks becomes its nearest.
std::string peer_name(const Inst& inst) {
  static const std::map<std::string, std::string> nearest{
      {"pto.vexpdif", "VEXP"}, {"pto.vmula", "VMUL"}, {"pto.vmadd", "VMUL"}, {"pto.vaxpy", "VMUL"}};
  std::string name = inst.form.info->name;
  if (nearest.contains(name)) return nearest.at(name);
  name.erase(0, name.find('.') + 1);
  for (char& letter : name) letter = static_cast<char>(std::toupper(letter));
  return name;
}

Json operands(const std::vector<RegId>& registers, bool is_memory) {
  Json names = Json::array();
  for (const RegId reg : registers) {
    if (reg.file == RegFile::kVector) names.push_back(fmt::format("V{}", reg.index));
  }
  return is_memory ? Json{"mem"} : names;
}

/// The peer has no masks, so instructions that make one are left out.
std::vector<Json> loop_bodies(const Code& code) {
  std::vector<Json> bodies;
  Json body;
  for (const Inst& inst : code.insts) {
    if (inst.folded) continue;
    const Role role = inst.form.info->role;
    if (inst.step == Step::kLoopEnter) body = inst.hardware_loop ? Json::array() : Json();
    if (inst.step == Step::kLoopNext && !body.empty()) bodies.push_back(std::exchange(body, Json()));
    const Json results = operands(inst.out, role == Role::kStore);
    if (body.is_array() && !results.empty())
      body.push_back({{"type", "inst"},
                      {"op", peer_name(inst)},
                      {"dst", results},
                      {"src", operands(inst.in, role == Role::kLoad)}});
  }
  return bodies;
}

}  // namespace

double peer_rate(const std::string& runner, const Code& code) {
  const std::vector<Json> bodies = loop_bodies(code);
  size_t in_a_trip = 0;
  for (const Json& body : bodies) in_a_trip += body.size();
  const size_t trips = kInstructions / std::max<size_t>(in_a_trip, 1);
  Json program = Json::array();
  for (const Json& body : bodies)
    program.push_back({{"type", "loop"}, {"iters", trips}, {"unroll", 1}, {"body", body}});
  const std::string input = scratch_file("benchmark-peer.json");
  replace_file(input, Json{{"dtype", "fp32"}, {"params", Json::object()}, {"program", program}}.dump());
  return static_cast<double>(trips * in_a_trip) / usage_of({runner, "--trace", input}).cpu_seconds;
}

}  // namespace aivsim
