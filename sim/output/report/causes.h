// Cycles by cause, as the JSON reports have them.
#pragma once

#include <nlohmann/json.hpp>

#include "sim/stream/result.h"

namespace aivsim {

inline nlohmann::ordered_json causes_json(const CauseCycles& cycles) {
  nlohmann::ordered_json causes;
  for (size_t cause = 0; cause < kCauseNames.size(); ++cause)
    causes[std::string(kCauseNames[cause])] = cycles[cause];
  return causes;
}

}  // namespace aivsim
