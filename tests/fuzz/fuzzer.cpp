// libFuzzer's way in. AIVSIM_FUZZ_TARGET names the target.
#include <algorithm>
#include <array>
#include <cctype>
#include <cstdint>
#include <cstdlib>
#include <random>

#include "tests/fuzz/targets.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const char* const name = std::getenv("AIVSIM_FUZZ_TARGET");
  static const aivsim::testing::FuzzTarget target =
      aivsim::testing::fuzz_targets().at(name != nullptr ? name : "pto");
  target({data, data + size});
  return 0;
}

extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t most);

/// Changes to single bytes seldom leave JSON well-formed. So every other time, a word becomes another of the
/// input's words, or an extreme number.
extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t most, unsigned seed) {
  constexpr std::array kNumbers{"0",
                                "1",
                                "2",
                                "-1",
                                "65536",
                                "2147483648",
                                "4294967295",
                                "9223372036854775807",
                                "18446744073709551615",
                                "1e300"};
  std::minstd_rand random(seed);
  if (size == 0 || random() % 2 == 0) return LLVMFuzzerMutate(data, size, most);
  std::string text(data, data + size);
  const auto any_word = [&] {
    const auto is_in_word = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
    auto begin =
        std::find_if(text.begin() + static_cast<std::ptrdiff_t>(random() % size), text.end(), is_in_word);
    while (begin != text.begin() && is_in_word(begin[-1])) --begin;
    return std::pair(begin, std::find_if_not(begin, text.end(), is_in_word));
  };
  const auto [begin, end] = any_word();
  const auto [from, to] = any_word();
  const bool wants_number =
      std::isdigit(static_cast<unsigned char>(text.c_str()[begin - text.begin()])) != 0 && random() % 4 != 0;
  text.replace(begin, end, wants_number ? kNumbers[random() % kNumbers.size()] : std::string(from, to));
  return text.copy(reinterpret_cast<char*>(data), most);
}
