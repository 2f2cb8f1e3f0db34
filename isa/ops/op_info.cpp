#include "isa/ops/op_info.h"

#include "isa/base/strings.h"

namespace aivsim {

std::string_view name_of(Pipe pipe) {
  constexpr std::array<std::string_view, kPipeCount> kNames{"PIPE_S", "PIPE_V", "PIPE_MTE2", "PIPE_MTE3"};
  return kNames[index_of(pipe)];
}

int64_t Form::attr(std::string_view name) const {
  for (size_t i = 0; i < info->attrs.size(); ++i) {
    if (info->attrs[i].name == name) return attrs[i];
  }
  return kAbsent;
}

std::vector<std::string> tokens_of(const AttrSpec& spec) {
  std::vector<std::string> tokens = split(spec.tokens);
  for (std::string& token : tokens) token = token.substr(0, token.find('|'));
  return tokens;
}

int64_t find_token(const AttrSpec& spec, std::string_view token) {
  for (const std::string_view prefix : {"PART_", "ROUND_"}) {
    if (token.starts_with(prefix)) token.remove_prefix(prefix.size());
  }
  int64_t value = 0;
  for (size_t begin = 0; begin < spec.tokens.size();) {
    const size_t end = std::min(spec.tokens.find_first_of(" |", begin), spec.tokens.size());
    if (spec.tokens.substr(begin, end - begin) == token) return value;
    if (end < spec.tokens.size() && spec.tokens[end] == ' ') ++value;
    begin = end + 1;
  }
  return kAbsent;
}

Binding bind(const Form& form) {
  return form.info->bind != nullptr ? form.info->bind(form) : Binding{form.info->exec};
}

std::string_view timing_row(const Form& form) {
  return form.info->timing_of != nullptr ? form.info->timing_of(form) : form.info->timing;
}

}  // namespace aivsim
