// Another name under which programs include it.
#pragma once

#include "ascendc/kernel_operator.h"
