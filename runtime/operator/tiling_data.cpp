#include <cstdio>

#include "register/tilingdata_base.h"

void aivsim::tiling::save(void* to, size_t room, const void* fields, size_t bytes, size_t alignment) {
  if (room + alignment <= bytes) {
    std::fprintf(stderr, "aivsim: error: SaveToBuffer has room for %zu bytes, and the tiling data has %zu\n",
                 room, bytes);
    return;
  }
  std::memcpy(to, fields, std::min(room, bytes));
}
