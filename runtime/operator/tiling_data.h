// What the macros for tiling data have said in this process.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace aivsim::tiling {

struct Declarations {
  struct Field {
    std::string type;
    std::string name;
    size_t count;
  };
  struct Struct {
    std::string file;
    std::vector<Field> fields{};
  };
  struct Use {
    std::string name;
    std::string file;
  };

  std::map<std::string, Struct> structs;
  std::multimap<std::string, Use> uses;
  /// Only a struct at this address is noted.
  const void* watched = nullptr;
  void (*marker)() = nullptr;
  bool has_overflowed = false;
};

Declarations& declarations();

}  // namespace aivsim::tiling
