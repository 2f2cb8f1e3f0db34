// What a comparison takes from a JSON report.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace aivsim::compare {

struct Cost {
  uint64_t cycles = 0;
  /// Parts of `cycles`, by a cause, a pipe or what was waited for.
  std::map<std::string, uint64_t> causes{};

  void add(const Cost& other) {
    cycles += other.cycles;
    for (const auto& [cause, part] : other.causes) causes[cause] += part;
  }
};

struct Place {
  std::string file;
  uint32_t line = 0;

  auto operator<=>(const Place&) const = default;  // NOLINT(modernize-use-nullptr): it takes the 0 for one
};

struct Report {
  /// All launches of a kernel or operator on like operands.
  struct Launch {
    std::string name;
    std::string operands;
    Cost cost;
    double time_us = 0;
  };
  struct Line {
    Cost cost;
    std::string instruction;
  };

  std::string path;
  std::string bottleneck;
  bool faulted = false;
  uint64_t cycles = 0;
  double time_us = 0;
  /// By key, with `name`.
  std::map<std::string, std::string> config;
  std::vector<Launch> launches;
  /// Such as `PIPE_V busy` and `PIPE_V waiting`.
  std::map<std::string, Cost> pipes;
  std::map<Place, Cost> functions;
  std::map<Place, Line> lines;
  /// By file, where the report has it.
  std::map<std::string, std::string> texts;
};

/// Throws InputError.
Report read_report(const std::string& path);

}  // namespace aivsim::compare
