// libFuzzer's way in. AIVSIM_FUZZ_TARGET names the target.
#include <cstdint>
#include <cstdlib>

#include "tests/fuzz/targets.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const char* const name = std::getenv("AIVSIM_FUZZ_TARGET");
  static const aivsim::testing::FuzzTarget target =
      aivsim::testing::fuzz_targets().at(name != nullptr ? name : "pto");
  target({data, data + size});
  return 0;
}
