// The cycles of `.pto` text, for compilers and autotuners. It needs only C++17, and nothing throws or prints.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace aivsim {

class Simulator {
 public:
  struct Options {
    /// One for each parameter, as `aivsim run` takes them: `rand:f32[64]`, `in:x.npy`, `42`.
    std::vector<std::string> args{};
    uint64_t blocks = 1;
    /// The function to run, if the text has several.
    std::string entry{};
    /// What messages call the text.
    std::string file = "kernel.pto";
    /// Whether to look for races and undefined values.
    bool check = true;
    /// Whether to fill Result::report.
    bool report = false;
    uint64_t max_instructions = 1'000'000'000;
  };

  /// The numbers are the exit statuses of `aivsim run`.
  enum class Status : uint8_t { kRan, kFaulted, kRefused };

  struct VectorFunction {
    uint32_t line = 0;
    uint64_t launches = 0;
    /// Over all its launches.
    uint64_t cycles = 0;
    uint32_t spills = 0;
  };

  struct Result {
    Status status = Status::kRefused;
    /// Lines of `file:line:column: severity: message`. A kernel that ran may have warnings.
    std::string messages;
    uint64_t cycles = 0;
    double time_us = 0;
    uint64_t instructions = 0;
    std::vector<VectorFunction> vector_functions;
    /// The JSON of `aivsim run --report`.
    std::string report;
  };

  /// `config` is a preset or a file, and `settings` are `KEY=VALUE`. With a bad one, every run is refused.
  /// Loading takes longer than a small run, so keep the object.
  explicit Simulator(const std::string& config = "ascend950-64core",
                     const std::vector<std::string>& settings = {}) noexcept;

  /// Any thread may call it, but a process times one launch at a time.
  Result run(std::string_view pto, const Options& options) const noexcept;
  Result run(std::string_view pto) const noexcept { return run(pto, Options()); }

 private:
  struct Chip;
  std::shared_ptr<const Chip> chip_;
  std::string refusal_;
};

}  // namespace aivsim
