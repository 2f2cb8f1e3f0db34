// What comes before each source of an operator's host code. The vendor's headers bring these with them, and
// projects rely on it.
#pragma once

#include <algorithm>
#include <array>
#include <climits>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <functional>
#include <iostream>
#include <limits>
#include <map>
#include <memory>
#include <mutex>
#include <numeric>
#include <set>
#include <sstream>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "aivsim/operator/definition.h"
#include "securec.h"

namespace AscendC {}
namespace optiling {}

// NOLINTNEXTLINE(google-global-names-in-headers, misc-unused-using-decls)
using std::make_shared, std::map, std::pair, std::string, std::to_string, std::unique_ptr, std::vector;
