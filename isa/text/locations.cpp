#include "isa/text/locations.h"

#include <algorithm>

#include "isa/base/strings.h"

namespace aivsim {
namespace {

/// Of locations within each other, and of the frames that are kept.
constexpr size_t kDeepestLocation = 64;

bool names_line(const std::vector<CallFrame>& frames) {
  return std::any_of(frames.begin(), frames.end(), [](const CallFrame& frame) { return !frame.in_library; });
}

}  // namespace

Locations::Locations(Tokens& tokens) : tokens_(tokens) {
  for (size_t at = 0; tokens.peek(at).kind != TokenKind::kEnd; ++at) {
    if (tokens.peek(at).kind == TokenKind::kAttribute && tokens.peek(at + 1).is("=") &&
        tokens.peek(at + 2).is("loc") && tokens.peek(at + 3).is("("))
      alias_positions_.emplace(tokens.peek(at).text, tokens.position() + at + 4);
  }
}

std::optional<SourceLoc> Locations::read() {
  if (!tokens_.peek(1).is("(") || !tokens_.accept("loc")) return std::nullopt;
  const size_t inside = tokens_.position() + 1;
  tokens_.skip_balanced();
  const size_t end = tokens_.position();
  tokens_.rewind(inside);
  Frames frames = read_frames(0);
  tokens_.rewind(end);
  if (!names_line(frames)) return std::nullopt;
  if (frames.size() == 1) return SourceLoc{frames[0].file, frames[0].line, frames[0].column};
  if (!frames[0].in_library)
    frames.insert(frames.begin(), {.function = {}, .file = kTextFrame, .in_library = true});
  return intern(frames);
}

/// A form that is not known gives no frames.
Locations::Frames Locations::read_frames(size_t depth) {
  const Token& first = tokens_.peek();
  if (depth > kDeepestLocation || first.kind == TokenKind::kEnd) return {};
  if (first.kind == TokenKind::kString) return read_named(depth);
  tokens_.take();
  if (first.kind == TokenKind::kAttribute) return alias(first.text, depth);
  Frames frames;
  if (first.is("callsite") && tokens_.accept("(")) {
    frames = read_frames(depth + 1);
    const Frames callers = tokens_.accept("at") ? read_frames(depth + 1) : Frames();
    frames.insert(frames.end(), callers.begin(), callers.end());
    frames.resize(std::min(frames.size(), kDeepestLocation));
    tokens_.accept(")");
  } else if (first.is("fused")) {
    if (tokens_.peek().is("<")) tokens_.skip_balanced();
    for (bool more = tokens_.accept("["); more; more = tokens_.accept(",")) {
      Frames part = read_frames(depth + 1);
      if (!names_line(frames)) frames = std::move(part);
    }
    tokens_.accept("]");
  }
  return frames;
}

/// `"file":line:column`, `"function"(location)`, or the bare name of a library's function.
Locations::Frames Locations::read_named(size_t depth) {
  const std::string_view text = intern(unescaped(tokens_.take().text));
  const auto number = [&]() -> uint32_t {
    if (!tokens_.accept(":") || tokens_.peek().kind != TokenKind::kNumber) return 0;
    return parse_number<uint32_t>(tokens_.take().text).value_or(0);
  };
  if (tokens_.peek().is(":")) {
    const uint32_t line = number();
    const uint32_t column = std::max(number(), 1U);
    if (tokens_.accept("to")) {
      if (tokens_.peek().kind == TokenKind::kNumber) tokens_.take();
      number();
    }
    return line == 0 || text.empty() ? Frames() : Frames{{{}, text, line, column}};
  }
  Frames frames;
  if (tokens_.accept("(")) {
    frames = read_frames(depth + 1);
    tokens_.accept(")");
  }
  if (frames.empty()) return {{.function = text, .file = kTextFrame, .in_library = true}};
  if (frames[0].function.empty()) frames[0].function = text;
  return frames;
}

Locations::Frames Locations::alias(std::string_view name, size_t depth) {
  const auto position = alias_positions_.find(name);
  // One that refers to itself finds no frames there.
  if (aliases_.try_emplace(name).second && position != alias_positions_.end()) {
    const size_t here = tokens_.position();
    tokens_.rewind(position->second);
    Frames frames = read_frames(depth + 1);
    aliases_[name] = std::move(frames);
    tokens_.rewind(here);
  }
  return aliases_[name];
}

}  // namespace aivsim
