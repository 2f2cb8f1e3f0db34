#include "tools/cli/expectations.h"

#include "isa/base/strings.h"
#include "sim/io/tensor_file.h"

namespace aivsim {

void Expectations::add_options(Command& command) {
  namespace po = boost::program_options;
  const auto amount = [](const char* flag, double& field) {
    return po::value<std::string>()->value_name("X")->notifier([flag, &field](const std::string& text) {
      field = parse_number<double>(text).value_or(-1);
      if (!(field >= 0)) throw InputError({}, "{} takes a number from 0 up, not '{}'", flag, printable(text));
    });
  };
  auto add = command.add_options();
  add("expect", po::value(&specs_)->value_name("[NAME=]PATH"),
      "fail unless the next output, or the one named, is as in this file");
  add("rtol", amount("--rtol", closeness_.relative), "the relative error that --expect allows (default 0)");
  add("atol", amount("--atol", closeness_.absolute), "and the absolute one");
}

size_t Expectations::end_of_name(const std::string& spec) {
  return std::filesystem::exists(spec) ? std::string::npos : spec.find('=');
}

std::vector<Source> Expectations::sources() const {
  std::vector<Source> files;
  for (const std::string& spec : specs_)
    files.push_back({spec.substr(end_of_name(spec) + 1), "the file of --expect"});
  return files;
}

void Expectations::load(const std::vector<Subject>& subjects) {
  std::vector<std::string> names;
  for (const Subject& subject : subjects)
    names.push_back(subject.name.substr(subject.name.starts_with('%') ? 1 : 0));
  size_t unnamed = 0;
  for (const std::string& spec : specs_) {
    const size_t equals = end_of_name(spec);
    const size_t start = spec.starts_with('%') ? 1 : 0;
    while (unnamed < subjects.size() && !subjects[unnamed].is_output) ++unnamed;
    const size_t index =
        equals == std::string::npos
            ? unnamed++
            : std::find(names.begin(), names.end(), spec.substr(start, equals - start)) - names.begin();
    if (index >= subjects.size())
      throw InputError({}, "--expect '{}' matches no output; write NAME=PATH with one of {}", printable(spec),
                       join(names));
    const std::string path = spec.substr(equals + 1);
    const DType type = subjects[index].tensor->type;
    Tensor tensor = read_tensor(path, type);
    if (!suits(tensor.type, type) || bytes_of(tensor.type) != bytes_of(type))
      throw InputError({intern(path)}, "this holds {}, but {} is {}", name_of(tensor.type),
                       subjects[index].name, name_of(type));
    wanted_.push_back({index, path, std::move(tensor)});
  }
}

std::vector<std::string> Expectations::failures(const std::vector<Subject>& subjects) const {
  std::vector<std::string> lines;
  for (const Wanted& wanted : wanted_) {
    const Subject& subject = subjects[wanted.subject];
    const size_t bytes = subject.tensor->bytes.size();
    const std::string problem =
        bytes == wanted.tensor.bytes.size()
            ? first_difference(*subject.tensor, wanted.tensor, closeness_)
            : fmt::format(" has {} bytes, but {} were expected", bytes, wanted.tensor.bytes.size());
    if (!problem.empty())
      lines.push_back(fmt::format("{}: error: {}{}", printable(wanted.path), subject.name, problem));
  }
  return lines;
}

}  // namespace aivsim
