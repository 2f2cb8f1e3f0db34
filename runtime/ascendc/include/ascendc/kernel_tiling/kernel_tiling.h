// In a toolkit this has the tiling structs of the high-level API, which --asc-devkit brings.
#pragma once
