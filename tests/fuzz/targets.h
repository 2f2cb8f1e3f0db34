// What tools/fuzz feeds with random input, and what the kept cases go through.
#pragma once

#include <map>
#include <string>

namespace aivsim::testing {

/// Gives the message with which the product refuses the input, or nothing if it takes it. Any exception is a
/// fault of the product. Files go into the working directory.
using FuzzTarget = std::string (*)(const std::string& input);

const std::map<std::string, FuzzTarget>& fuzz_targets();

}  // namespace aivsim::testing
