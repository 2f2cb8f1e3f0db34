// Another name under which programs include it.
#pragma once

#include "ascendc/print.h"
