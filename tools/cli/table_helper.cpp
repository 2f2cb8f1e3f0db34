#include "tools/cli/table_helper.h"

#include <sys/socket.h>
#include <unistd.h>

#include "isa/base/strings.h"
#include "runtime/operator/types.h"
#include "tools/project/build.h"

namespace aivsim {
namespace {

using project::Json;

constexpr uint64_t kMaxTableBytes = 64 << 20;

Json parameters_json(const std::vector<project::Parameter>& parameters) {
  Json all = Json::array();
  for (const project::Parameter& one : parameters)
    all.push_back({{"name", one.name}, {"is_optional", one.is_optional}, {"is_list", one.is_list}});
  return all;
}

project::Operands operands_from(const Json& parameters) {
  project::Operands all;
  for (const Json& list : parameters) {
    all.emplace_back();
    for (const Json& tensor : list) {
      const auto types = op::all_types();
      const auto type = std::find_if(types.begin(), types.end(), [&](const op::TypeNames& one) {
        return one.in_table == tensor["type"].get<std::string>();
      });
      project::Operand& operand = all.back().emplace_back(project::Operand{
          type->code, tensor["shape"].get<Dims>(), project::format_named(tensor["format"]),
          tensor["origin_shape"].get<Dims>(), project::format_named(tensor["origin_format"])});
      if (tensor.contains("file"))
        operand.bytes = read_bytes(tensor["file"].get<std::string>(), operand.size());
      if (tensor.contains("input")) operand.input = tensor["input"].get<size_t>();
    }
  }
  return all;
}

}  // namespace

TableHelper::TableHelper(const project::Operator& op, const TableOptions& options,
                         const std::filesystem::path& folder)
    : definition_(op.definition()), folder_(folder / std::to_string(getpid())) {
  const char* const usual = std::getenv("AIVSIM_PYTHON");
  const std::string python = !options.python.empty()           ? options.python
                             : usual != nullptr && *usual != 0 ? usual
                                                               : "python3";
  make_folder(folder_);
  const std::string prefix =
      join(split(project::run_driver({op.project().driver, "--print-prefix"}, false).output, "\n"));
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) fail_on(python, "start", errno);
  socket_.reset(fdopen(ends[0], "r"));
  const File theirs(fdopen(ends[1], "r"));
  try {
    process_.emplace(driver::Words{python, "-B", prefix + "/lib/aivsim/cases"},
                     driver::Process::Setup{ends[1], ends[1], errors_.descriptor()});
  } catch (const std::system_error& error) {
    throw InputError({}, "a test table needs Python with numpy; name one with --python: {}", error.what());
  }
  Json attributes = Json::object();
  for (const project::Attribute& attribute : definition_.attributes)
    attributes[attribute.name] = attribute.is_required ? Json() : attribute.value;
  Json types = Json::array();
  for (const op::TypeNames& type : op::all_types()) types.push_back(type.in_table);
  settings_ = {{"name", definition_.snake_name()},
               {"inputs", parameters_json(definition_.inputs)},
               {"outputs", parameters_json(definition_.outputs)},
               {"attributes", attributes},
               {"types", types},
               {"golden", options.golden},
               {"repeat_types", options.repeat_types},
               {"folder", folder_}};
}

Json TableHelper::ask(Json request) {
  request["settings"] = settings_;
  const std::string line = request.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
  send(fileno(socket_.get()), line.data(), line.size(), MSG_NOSIGNAL);
  std::string text;
  for (int c = 0; (c = std::fgetc(socket_.get())) != EOF && c != '\n';) text += static_cast<char>(c);
  Json answer = Json::parse(text, nullptr, false);
  if (answer.is_discarded()) {
    const std::vector<std::string> said = split(errors_.contents(), "\n");
    throw InputError({}, "Python has ended{}; a test table needs one with numpy, which --python can name",
                     said.empty() ? "" : " with `" + said.back() + "`");
  }
  if (answer.contains("error"))
    throw InputError({intern(answer.value("file", "")), answer.value("line", 0U)}, "{}",
                     answer["error"].get<std::string>());
  return answer;
}

Json TableHelper::rows_of(const std::string& table) {
  replace_file(folder_ / "table", read_document(table, kMaxTableBytes));
  return ask({{"step", "read"}, {"table", table}, {"text", folder_ / "table"}})["rows"];
}

std::variant<project::Call, std::string> TableHelper::call_of(const Json& row) {
  const Json answer = ask({{"step", "prepare"}, {"cells", row["cells"]}});
  if (answer.contains("invalid")) return answer["invalid"].get<std::string>();
  try {
    project::Call call{operands_from(answer["inputs"]), operands_from(answer["outputs"])};
    for (const auto& [name, text] : answer["attributes"].items()) definition_.set_attribute(call, name, text);
    definition_.combinations(call);
    return call;
  } catch (const InputError& error) {
    return error.what();
  }
}

Json TableHelper::judge(const project::Call& call) {
  Json outputs = Json::array();
  for (const std::vector<project::Operand>& list : call.outputs) {
    for (const project::Operand& tensor : list) {
      const std::string file = folder_ / fmt::format("output{}", outputs.size());
      replace_file(file, {reinterpret_cast<const char*>(tensor.bytes.data()), tensor.bytes.size()});
      outputs.push_back({{"file", file}, {"shape", tensor.shape.value()}});
    }
  }
  return ask({{"step", "judge"}, {"outputs", outputs}});
}

}  // namespace aivsim
