// The types of SIMT code are built in.
#pragma once

#include "aivsim/builtins.h"
