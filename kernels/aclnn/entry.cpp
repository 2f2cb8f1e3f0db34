#include "kernels/aclnn/entry.h"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "acl/acl_base.h"
#include "kernels/tiling/views.h"

namespace aivsim {

/// Written by embed_sources.cmake.
void embed_operator_sources();

namespace {

[[maybe_unused]] const bool kHasSources = (embed_operator_sources(), true);

constexpr std::string_view kInplace = "Inplace";

std::string plain(std::string_view name) {
  std::string key;
  for (const char c : name) {
    if (c != '_') key += static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  }
  return key.starts_with("aclnn") ? key.substr(5) : key;
}

const Operator* find_operator(std::string_view name) {
  static const OperatorList operators = collect_operators();
  const auto found =
      std::find_if(operators.begin(), operators.end(), [&](const Operator& op) { return op.name == name; });
  return found == operators.end() ? nullptr : &*found;
}

struct ArgReader {
  Arg operator()(const aclTensor* tensor) const { return view_of(tensor, name); }
  Arg operator()(const aclScalar* scalar) const { return number_of(scalar, name); }
  Arg operator()(const aclTensorList* list) const { return views_of(list, name); }
  Arg operator()(const char* text) const { return std::string(text); }
  template <class Numbers>
  Arg operator()(const Numbers* numbers) const {
    return numbers_of(numbers, name);
  }
  Arg operator()(aclDataType type) const { return Number{DType::kI64, static_cast<long double>(type)}; }
  Arg operator()(bool flag) const { return Number{DType::kBool, flag ? 1.0L : 0.0L}; }
  Arg operator()(int64_t number) const { return Number{DType::kI64, static_cast<long double>(number)}; }
  Arg operator()(double number) const { return Number{DType::kF64, number}; }

  std::string_view name;
};

Arg read(const RawArg& raw, std::string_view name) {
  return std::visit(
      [&]<class T>(T value) {
        if constexpr (std::is_pointer_v<T>) {
          if (value == nullptr) return Arg();
        }
        return ArgReader{name}(value);
      },
      raw);
}

void require_rank(const View& view, const std::string& name) {
  if (view.shape.size() > kMaxRank)
    throw Refusal(Refusal::kInvalid, "{} has {} dimensions; the most is {}", name, view.shape.size(),
                  kMaxRank);
}

void require_type(const View& view, DTypeSet types, const std::string& name) {
  if (contains(types, view.type)) return;
  throw Refusal(Refusal::kInvalid, "{} is {}, but must be one of {}{}", name, name_of(view.type),
                to_string(types),
                view.type == DType::kF64 ? "; the device hands f64 to its CPU, which is not simulated" : "");
}

void require_formats(Formats formats, const Args& args) {
  constexpr std::array kPublic{ACL_FORMAT_UNDEFINED, ACL_FORMAT_NCHW, ACL_FORMAT_NHWC,
                               ACL_FORMAT_ND,        ACL_FORMAT_HWCN, ACL_FORMAT_NDHWC,
                               ACL_FORMAT_NCDHW,     ACL_FORMAT_NC,   ACL_FORMAT_NCL};
  std::optional<int> first;
  for (const NamedArg& arg : args.all) {
    for (const View& view : formats == Formats::kAny ? std::vector<View>{} : arg.views()) {
      if (std::find(kPublic.begin(), kPublic.end(), view.format) == kPublic.end())
        throw Refusal(Refusal::kInvalid, "{} has the private format {}; it must be such as ND or NCHW",
                      arg.name, view.format);
      if (formats == Formats::kPublicAndEqual && view.format != first.value_or(view.format))
        throw Refusal(Refusal::kInvalid, "{} has the format {}, but the first tensor has {}", arg.name,
                      view.format, *first);
      first = view.format;
    }
  }
}

/// Gives the view the result's shape, if it may differ.
void fit_output(View& view, const Result& result, const std::string& name) {
  require_type(view, result.or_types | set_of(result.type), name);
  if (repeats_elements(view))
    throw Refusal(Refusal::kInvalid, "{} has a stride of 0, so its elements overlap", name);
  if (view.shape == result.shape) return;
  const int64_t spare = count_of(view.shape) - count_of(result.shape);
  if (result.fit == Result::Fit::kExactly || spare < 0 ||
      (spare > 0 && result.fit == Result::Fit::kSameCount) || !is_contiguous(view)) {
    throw Refusal(Refusal::kInvalid, "{} is {}, but must be {}", name, text_of(view.type, view.shape),
                  text_of(view.type, result.shape));
  }
  view = reshaped(view, result.shape);
}

void fit_outputs(const Operator& op, Args& args, const std::vector<Result>& results) {
  size_t next = 0;
  for (const std::string& name : op.outputs) {
    Arg& value = std::find_if(args.all.begin(), args.all.end(), [&](const NamedArg& arg) {
                   return arg.name == name;
                 })->value;
    if (auto* list = std::get_if<std::vector<View>>(&value)) {
      if (list->size() != results.size())
        throw Refusal(Refusal::kTiling, "{} has {} tensors, but must have {}", name, list->size(),
                      results.size());
      for (View& view : *list) {
        fit_output(view, results[next], fmt::format("{}[{}]", name, next));
        ++next;
      }
    } else if (auto* view = std::get_if<View>(&value)) {
      fit_output(*view, results.at(next++), name);
    } else if (next >= results.size() || !results[next++].optional) {
      throw Refusal(Refusal::kNull, "{} is null", name);
    }
  }
}

std::string operands_of(const Entry& entry, const Args& args) {
  constexpr size_t kMost = 4;
  std::vector<std::string> shapes;
  for (const NamedArg& arg : args.all) {
    for (const View& view : entry.reads(arg.name) ? arg.views() : std::vector<View>{})
      shapes.push_back(text_of(view.type, view.shape));
  }
  if (const size_t count = shapes.size(); count > kMost) {
    shapes.resize(kMost);
    shapes.back() = fmt::format("and {} more", count - kMost + 1);
  }
  return fmt::format("{}", fmt::join(shapes, " "));
}

}  // namespace

const Operator& Entry::op() const {
  const Operator* found = find_operator(name);
  if (found == nullptr && name.starts_with(kInplace)) found = find_operator(name.substr(kInplace.size()));
  if (found == nullptr)
    throw std::logic_error(fmt::format("{} declares aclnn{}, which nothing defines", header, name));
  return *found;
}

bool Entry::writes(const std::string& parameter) const {
  const Operator& described = op();
  if (described.name != name) return parameter == parameters[0].name;
  return std::find(described.outputs.begin(), described.outputs.end(), parameter) != described.outputs.end();
}

Args Entry::for_operator(Args args) const {
  if (op().name == name) return args;
  const Entry& usual = *find_entry(op().name);
  args.all.push_back(args.all.front());
  for (size_t i = 0; i < args.all.size(); ++i) args.all[i].name = usual.parameters.at(i).name;
  return args;
}

std::vector<Result> Entry::results(const Args& args) const {
  const Entry& usual = *find_entry(op().name);
  for (const NamedArg& arg : args.all) {
    for (const View& view : usual.reads(arg.name) ? arg.views() : std::vector<View>{}) {
      require_type(view, op().types, arg.name);
    }
    for (const View& view : op().takes_any_rank ? std::vector<View>{} : arg.views())
      require_rank(view, arg.name);
  }
  require_formats(op().formats, args);
  return op().infer(args);
}

const std::vector<Entry>& all_entries() {
  static const std::vector<Entry> entries = [] {
    std::vector<Entry> sorted = collect_entries();
    std::sort(sorted.begin(), sorted.end(), [](const Entry& a, const Entry& b) { return a.name < b.name; });
    return sorted;
  }();
  return entries;
}

const Entry* find_entry(std::string_view name) {
  static const auto by_name = [] {
    std::map<std::string, const Entry*> entries;
    for (const Entry& entry : all_entries()) entries[plain(entry.name)] = &entry;
    return entries;
  }();
  const auto found = by_name.find(plain(name));
  return found == by_name.end() ? nullptr : found->second;
}

aclnnStatus first_phase(const char* name, std::initializer_list<RawArg> raw_args, uint64_t* workspace_size,
                        aclOpExecutor** executor) noexcept {
  return plan_operator(name, workspace_size, executor, [&](Plan& plan) {
    const Entry& entry = *find_entry(name);
    Args given;
    for (const RawArg& raw_arg : raw_args) {
      const std::string& parameter = entry.parameters[given.all.size()].name;
      given.all.push_back({parameter, read(raw_arg, parameter)});
    }
    plan.describe(operands_of(entry, given));
    Args args = entry.for_operator(std::move(given));
    fit_outputs(entry.op(), args, entry.results(args));
    entry.op().plan(plan, args);
  });
}

}  // namespace aivsim
