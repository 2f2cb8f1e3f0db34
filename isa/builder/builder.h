// The kernel builder: C++ that makes the same Program as `.pto` text. docs/builder.md is the guide.
#pragma once

#include "isa/builder/control.h"
#include "isa/builder/formula.h"
#include "isa/builder/scalar.h"
#include "isa/builder/tiles.h"
#include "isa/builder/vf.h"
