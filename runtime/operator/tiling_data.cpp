#include "runtime/operator/tiling_data.h"

#include <algorithm>
#include <cstdio>
#include <cstring>

#include "aivsim/operator/tiling_fields.h"

namespace aivsim::tiling {

Declarations& declarations() {
  static Declarations all;
  return all;
}

void note_marker(const void* address, void (*marker)()) {
  if (address == declarations().watched) declarations().marker = marker;
}

void save(void* to, size_t room, const void* fields, size_t bytes, size_t alignment) {
  if (room + alignment > bytes) {
    std::memcpy(to, fields, std::min(room, bytes));
    return;
  }
  declarations().has_overflowed = true;
  std::fprintf(stderr, "aivsim: error: SaveToBuffer has room for %zu bytes, and the tiling data has %zu\n",
               room, bytes);
}

bool declare_struct(const char* name, const char* file) {
  declarations().structs[name] = {file};
  return true;
}

bool declare_field(const char* owner, const char* type, const char* name, size_t count) {
  declarations().structs[owner].fields.push_back({type, name, count});
  return true;
}

bool register_struct(const char* user, const char* name, const char* file) {
  declarations().uses.insert({user, {name, file}});
  return true;
}

}  // namespace aivsim::tiling
