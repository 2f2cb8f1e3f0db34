// The documented path of LaunchResult.
#pragma once

#include "sim/stream/result.h"
