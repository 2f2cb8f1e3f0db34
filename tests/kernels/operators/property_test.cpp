// Every operator against its reference, over random shapes, types, views and special values, with the checker
// on. AIVSIM_ROUNDS in the environment asks for more rounds than the few that CI runs.
#include <cstdlib>

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "tests/kernels/operators/sampler.h"

namespace aivsim::testing {
namespace {

std::string described(const HostTensor& tensor) {
  return fmt::format("{} strides [{}] offset {}", text_of(tensor.dense.type, tensor.shape()),
                     fmt::join(tensor.strides, ","), tensor.offset);
}

std::string described(const Call& call) {
  std::string text;
  for (size_t i = 0; i < call.values.size(); ++i) {
    text += "\n  " + call.entry().parameters[i].name + ":";
    const HostArg& value = call.values[i];
    if (const auto* tensor = std::get_if<HostTensor>(&value)) text += " " + described(*tensor);
    if (const auto* number = std::get_if<Number>(&value))
      text += fmt::format(" {} {}", name_of(number->type), number->value);
    if (const auto* list = std::get_if<std::vector<HostTensor>>(&value)) {
      for (const HostTensor& tensor : *list) text += " " + described(tensor);
    }
    if (const auto* list = std::get_if<std::vector<Number>>(&value)) {
      for (const Number& number : *list) text += fmt::format(" {}", number.value);
    }
  }
  return text;
}

HostTensor output_for(Sampler& draw, const Result& result) {
  HostTensor tensor(draw.one_in(4) ? draw.type(result.or_types | set_of(result.type)) : result.type,
                    result.shape);
  std::fill(tensor.dense.bytes.begin(), tensor.dense.bytes.end(), 0x5a);
  if (result.fit == Result::Fit::kExactly) draw.lay_out(tensor);
  return tensor;
}

/// For an Inplace form, draws until the result could go into the first argument.
Call drawn(const Entry& entry, Sampler& draw) {
  const Entry& usual = *find_entry(entry.op().name);
  for (;;) {
    Call call(usual);
    draws().at(usual.name)(draw, call);
    if (&usual == &entry) {
      call.add_outputs([&](const Result& result, size_t /*index*/) { return output_for(draw, result); });
      return call;
    }
    const Result result = call.results().at(0);
    const HostTensor& self = std::get<HostTensor>(call.values[0]);
    if (self.shape() != result.shape || !contains(result.or_types | set_of(result.type), self.dense.type))
      continue;
    Call in_place(entry);
    in_place.values.assign(call.values.begin(), call.values.end() - 1);
    return in_place;
  }
}

class Operators : public ::testing::TestWithParam<std::string> {};

TEST_P(Operators, MatchTheirReferenceSilently) {
  const Entry& entry = *find_entry(GetParam());
  ASSERT_TRUE(draws().contains(entry.op().name)) << "no Sampled names it";
  const char* asked = std::getenv("AIVSIM_ROUNDS");
  const int usual_rounds = entry.op().name == entry.name ? 24 : 6;
  const int rounds = asked != nullptr ? std::atoi(asked) : usual_rounds;
  const std::vector<std::string> small_chip{"ub.bytes=32768", "chip.cores=3"};
  for (int round = 0; round < rounds; ++round) {
    uint64_t seed = round;
    for (const char letter : entry.name) seed = seed * 131 + letter;
    Sampler draw(seed);
    Call call = drawn(entry, draw);
    Tuning tuning =
        round % 8 == 6 ? Tuning{draw.between(1, 3000), draw.between(1, 3), draw.between(1, 4)} : Tuning{};
    std::string problem =
        problem_with(call, round % 2 == 0 ? std::vector<std::string>{} : small_chip, tuning);
    // The elements of a strided operand take a block of UB each.
    while (problem.find("asked for as a tile") != std::string::npos && (tuning.tile_elements /= 2) > 100)
      problem = problem_with(call, {}, tuning);
    ASSERT_EQ(problem, "") << "round " << round << described(call);
  }
}

std::vector<std::string> all_names() {
  std::vector<std::string> names;
  for (const Entry& entry : all_entries()) names.push_back(entry.name);
  return names;
}

INSTANTIATE_TEST_SUITE_P(Property, Operators, ::testing::ValuesIn(all_names()),
                         [](const auto& test) { return test.param; });

}  // namespace
}  // namespace aivsim::testing
