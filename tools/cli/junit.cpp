#include "tools/cli/junit.h"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "isa/base/strings.h"

namespace aivsim {
namespace {

std::string escaped(std::string_view text) {
  std::string xml;
  for (const std::string& line : split(text, "\n")) {
    for (const char c : printable(line)) {
      const bool plain = static_cast<unsigned char>(c) >= ' ' &&
                         std::string_view("<>&\"'").find(c) == std::string_view::npos;
      xml += plain ? std::string(1, c) : fmt::format("&#{};", static_cast<int>(c));
    }
    xml += "&#10;";
  }
  return xml.substr(0, xml.size() - std::min<size_t>(xml.size(), 5));
}

}  // namespace

std::string junit(std::string_view suite, std::string_view class_name,
                  const std::vector<TestResult>& results) {
  using Kind = TestResult::Kind;
  constexpr std::array<std::string_view, 4> kElements{"", "skipped", "failure", "error"};
  const auto count = [&](Kind kind) {
    return std::count_if(results.begin(), results.end(),
                         [&](const TestResult& result) { return result.kind == kind; });
  };
  std::string xml = fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuite name=\"{}\" tests=\"{}\" failures=\"{}\" "
      "errors=\"{}\"{}>\n",
      escaped(suite), results.size(), count(Kind::kFailed), count(Kind::kError),
      count(Kind::kSkipped) == 0 ? "" : fmt::format(" skipped=\"{}\"", count(Kind::kSkipped)));
  for (const TestResult& result : results) {
    xml += fmt::format(R"(  <testcase classname="{}" name="{}">)", escaped(class_name), escaped(result.name));
    if (result.kind != Kind::kPassed) {
      xml += fmt::format("<{0} message=\"{1}\">{2}</{0}>", kElements[static_cast<size_t>(result.kind)],
                         escaped(result.summary), escaped(result.details));
    }
    if (!result.output.empty()) xml += "<system-out>" + escaped(result.output) + "</system-out>";
    xml += "</testcase>\n";
  }
  return xml + "</testsuite>\n";
}

}  // namespace aivsim
