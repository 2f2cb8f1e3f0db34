// Reruns a set of kernels against published measurements. kernels/accuracy/cases.yaml shows the format.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace aivsim {

struct Figure {
  std::string name;
  std::string measure;
  double published = 0;
  double simulated = 0;

  /// Signed, in percent of the published figure.
  double error() const { return 100 * (simulated - published) / published; }
};

/// Runs the cases that have a figure whose name contains `filter`. `settings` apply to every config.
/// Throws InputError if the file is malformed or a kernel faults.
std::vector<Figure> measure_accuracy(const std::filesystem::path& cases, std::string_view filter = {},
                                     const std::vector<std::string>& settings = {});

/// A Markdown table, and a line with the mean and the worst error.
std::string accuracy_table(const std::vector<Figure>& figures);

}  // namespace aivsim
