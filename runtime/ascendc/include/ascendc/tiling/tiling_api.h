// The tiling functions of the high-level API need --asc-devkit.
#pragma once

#include "ascendc/platform/platform_ascendc.h"
#include "register/tilingdata_base.h"
