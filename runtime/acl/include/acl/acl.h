// The header that CANN host programs include.
#pragma once

#include "acl/acl_rt.h"
