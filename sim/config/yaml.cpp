#include "sim/config/yaml.h"

#include <map>
#include <sstream>

#include <yaml-cpp/eventhandler.h>

#include "isa/base/strings.h"

namespace aivsim {
namespace {

SourceLoc place_at(const YAML::Mark& mark, std::string_view file) {
  return {file, static_cast<uint32_t>(mark.line + 1), static_cast<uint32_t>(mark.column + 1)};
}

constexpr size_t kMaxNodes = 1'000'000;
constexpr size_t kMaxYamlDepth = 100;

/// Finds where a document's content starts, and refuses one that aliases make huge or endless. YAML::LoadAll
/// never returns from a stray comma.
class Survey final : public YAML::EventHandler {
 public:
  using Mark = const YAML::Mark&;
  using Text = const std::string&;
  using Style = YAML::EmitterStyle::value;

  explicit Survey(std::string_view file) : file_(file) {}

  void OnDocumentStart(Mark at) override { start = at; }
  void OnDocumentEnd() override {}
  void OnNull(Mark /*at*/, YAML::anchor_t anchor) override { sizes_[anchor] = 1; }
  void OnScalar(Mark at, Text /*tag*/, YAML::anchor_t anchor, Text /*value*/) override {
    open(at, anchor);
    close();
  }
  void OnSequenceStart(Mark at, Text /*tag*/, YAML::anchor_t anchor, Style /*style*/) override {
    open(at, anchor);
  }
  void OnMapStart(Mark at, Text /*tag*/, YAML::anchor_t anchor, Style /*style*/) override {
    open(at, anchor);
  }
  void OnSequenceEnd() override { close(); }
  void OnMapEnd() override { close(); }
  void OnAlias(Mark at, YAML::anchor_t anchor) override {
    if (!sizes_.contains(anchor))
      throw InputError(place_at(at, file_), "this alias is inside what it stands for");
    count(at, sizes_[anchor]);
  }

  YAML::Mark start;
  std::optional<YAML::Mark> mark;

 private:
  void count(Mark at, size_t more) {
    if ((nodes_ += more) > kMaxNodes)
      throw InputError(place_at(at, file_), "with its aliases, the YAML has more than {} nodes", kMaxNodes);
  }
  void open(Mark at, YAML::anchor_t anchor) {
    if (open_.size() == kMaxYamlDepth)
      throw InputError(place_at(at, file_), "the YAML nests more than {} deep", kMaxYamlDepth);
    mark = mark.value_or(at);
    open_.emplace_back(anchor, nodes_);
    count(at, 1);
  }
  void close() {
    sizes_[open_.back().first] = nodes_ - open_.back().second;
    open_.pop_back();
  }

  std::string_view file_;
  size_t nodes_ = 0;
  /// Each with the count of nodes before it.
  std::vector<std::pair<YAML::anchor_t, size_t>> open_;
  std::map<YAML::anchor_t, size_t> sizes_;
};

/// yaml-cpp takes what follows `---`, or a line indented less than the first, as a new document and ignores
/// it.
void require_one_document(const std::string& text, std::string_view file) {
  std::istringstream stream(text);
  YAML::Parser parser(stream);
  std::optional<int> previous;
  for (Survey document(file); parser.HandleNextDocument(document); document.mark.reset()) {
    if (previous && (document.mark || document.start.pos == previous)) {
      throw InputError(place_at(document.mark.value_or(document.start), file),
                       "this is not part of the YAML document above; look for a '---', a stray comma or "
                       "uneven indentation");
    }
    previous = document.start.pos;
  }
}

/// Names what is hard to see, and what yaml-cpp's messages do not mention, up to the line that it refused.
std::string hint_for(const std::string& text, const YAML::Mark& refused) {
  std::istringstream lines(text);
  std::string line;
  for (int number = 1; number <= refused.line + 1 && std::getline(lines, line); ++number) {
    if (line.find("\u00a0") < line.find('#')) return fmt::format("; line {} has a no-break space", number);
  }
  if (line.find('\t') < line.find_first_not_of(" \t")) return "; indent with spaces, not tabs";
  if (line.find("[$") != std::string::npos) return "; quote a value that has brackets";
  return line.starts_with("```") ? "; remove the Markdown fence" : "";
}

}  // namespace

YAML::Node parse_yaml(const std::string& text, std::string_view file) {
  try {
    require_one_document(text, file);
    return YAML::Load(text);
  } catch (const YAML::Exception& error) {
    throw InputError(place_at(error.mark, file), "not valid YAML: {}{}", printable(error.msg),
                     hint_for(text, error.mark));
  }
}

SourceLoc place_of(const YAML::Node& node, std::string_view file) { return place_at(node.Mark(), file); }

std::optional<double> yaml_number(std::string_view text) {
  if (text.starts_with("0x")) return parse_number<uint32_t>(text.substr(2), 16);
  return parse_number<double>(text.substr(text.starts_with('+') ? 1 : 0));
}

}  // namespace aivsim
