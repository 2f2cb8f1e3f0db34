// Another name under which programs include it.
#pragma once

#include "ascendc/platform/platform_ascendc.h"
