#include "tools/project/launch.h"

#include "runtime/ascendc/workspace.h"
#include "tools/project/kernel_code.h"

namespace aivsim::project {
namespace {

/// A kernel may read a larger struct than its tiling function wrote.
constexpr size_t kTilingBufferBytes = 64 << 10;
/// For each output whose shape it computes, a kernel writes the rank and up to eight extents.
constexpr size_t kShapeWords = 9;
/// Set in the rank, or in the first output's, by a kernel that writes 64-bit words, as those of the 950 do.
constexpr uint64_t kWideShape = 0x8000'0000;
/// In aivsim_key_tests of aivsim/operator/kernel.h.
constexpr unsigned kOnlyOtherKeys = 1;

/// As ListTensorDesc reads it: where the addresses start, each tensor's rank and shape, and the addresses.
rt::Range list_descriptor(const std::string& name, const std::vector<Dims>& shapes,
                          const rt::Range* tensors) {
  std::vector<uint64_t> words{0};
  for (size_t i = 0; i < shapes.size(); ++i) {
    words.push_back(shapes[i].size() | (i == 0 ? shapes.size() : i) << 32U);
    words.insert(words.end(), shapes[i].begin(), shapes[i].end());
    if (shapes[i].empty()) words.push_back(UINT32_MAX);
  }
  words.front() = words.size() * sizeof(uint64_t);
  for (size_t i = 0; i < shapes.size(); ++i) words.push_back(rt::number_of_address(tensors[i].begin));
  const uint64_t bytes = words.size() * sizeof(uint64_t);
  return allocated(bytes, "the list " + name, words.data(), bytes);
}

Dims computed_shape(const rt::Range& shapes, size_t index) {
  const auto* const wide = reinterpret_cast<const uint64_t*>(shapes.begin) + index * kShapeWords;
  const auto* const narrow = reinterpret_cast<const uint32_t*>(shapes.begin) + index * kShapeWords;
  const auto rank = [](uint64_t word) {
    return std::min<uint64_t>(word & (kWideShape - 1), kShapeWords - 1);
  };
  const bool is_wide = ((*wide | *(wide - index * kShapeWords)) & kWideShape) != 0;
  return is_wide ? Dims(wide + 1, wide + 1 + rank(*wide)) : Dims(narrow + 1, narrow + 1 + rank(*narrow));
}

}  // namespace

rt::Range allocated(uint64_t size, std::string name, const void* contents, uint64_t bytes) {
  const auto memory = std::make_shared<rt::Allocation>(size);
  std::copy_n(static_cast<const uint8_t*>(contents), bytes, memory->data());
  return {memory, memory->data(), size, std::move(name)};
}

Launch::Launch(const Project& project, const Definition& definition, const Call& call, Tiling tiling)
    : type_(definition.type),
      operands_(operands_text(call)),
      tiling_(std::move(tiling)),
      kernel_(tiling_.library) {
  size_t position = 0;
  const auto add = [&](const std::vector<Parameter>& parameters, const Operands& operands) {
    for (size_t i = 0; i < parameters.size(); ++i) {
      Argument& argument = arguments_.emplace_back(Argument{parameters[i], {}});
      for (const Operand& tensor : operands[i]) {
        argument.shapes.push_back(tensor.shape.value());
        if (parameters[i].has_computed_shape) computed_.push_back(position);
        const auto* const bits = reinterpret_cast<const uint8_t*>(&parameters[i].initial_bits);
        const auto width = std::min<int64_t>(ge::GetSizeInBytes(1, tensor.type), sizeof(uint64_t));
        if (parameters[i].has_initial_value) filled_.push_back({position, {bits, bits + width}});
        ++position;
      }
    }
  };
  add(definition.inputs, call.inputs);
  add(definition.outputs, call.outputs);

  const auto* const tests = static_cast<const unsigned*>(kernel_.symbol("aivsim_key_tests"));
  if (tests != nullptr && *tests == kOnlyOtherKeys)
    refuse_key(kernel_source(project, definition), definition, tiling_.report.key,
               "no TILING_KEY_IS names it");
  const KernelSignature& signature = kernel_.signature();
  const size_t count = arguments_.size() + (computed_.empty() ? 2 : 3);
  if (signature.parameters.size() != count) {
    throw InputError(signature.loc,
                     "the kernel has {} parameters, but {} gives it {}: the inputs, the outputs, {}the "
                     "workspace and the tiling",
                     signature.parameters.size(), definition.file, count,
                     computed_.empty() ? "" : "their shapes, ");
  }
  for (const KernelSignature::Parameter& parameter : signature.parameters) {
    if (!is_gm_pointer(parameter.type))
      throw InputError(signature.loc, "the kernel's parameter {} must be a GM_ADDR", parameter.name);
  }
}

Words Launch::tensor_names() const {
  Words names;
  for (const auto& [parameter, shapes] : arguments_) {
    for (size_t i = 0; i < shapes.size(); ++i)
      names.push_back(parameter.is_list ? fmt::format("{}[{}]", parameter.name, i) : parameter.name);
  }
  return names;
}

rt::Call Launch::bound(const rt::Memory& device, const std::vector<rt::Range>& tensors,
                       const rt::Range& workspace, const Resize& resize) const {
  rt::Call call{type_, operands_};
  if (tiling_.blocks == 0) return call;
  std::vector<rt::Range> ranges = tensors;
  std::vector<uint64_t> pointers;
  const auto pass = [&](const rt::Range& range) {
    pointers.push_back(rt::number_of_address(ranges.emplace_back(range).begin));
  };
  const rt::Range* next = tensors.data();
  for (const auto& [parameter, shapes] : arguments_) {
    if (parameter.is_list) {
      pass(list_descriptor(parameter.name, shapes, next));
    } else {
      pointers.push_back(shapes.empty() ? 0 : rt::number_of_address(next->begin));
    }
    next += shapes.size();
  }
  if (!computed_.empty())
    pass(allocated(computed_.size() * kShapeWords * sizeof(uint64_t), "the outputs' shapes"));
  for (size_t i = 0; i < computed_.size(); ++i)
    call.afterwards.emplace_back([resize, i, tensor = computed_[i], shapes = ranges.back()] {
      resize(tensor, computed_shape(shapes, i));
    });
  pass(workspace);
  const uint64_t whole_workspace = pointers.back();
  pointers.back() = ascendc::user_workspace(whole_workspace);
  workspace.mark_written(0, std::min(pointers.back() - whole_workspace, workspace.bytes));
  pass(allocated(std::max(kTilingBufferBytes, tiling_.bytes.size()), "the tiling data", tiling_.bytes.data(),
                 tiling_.bytes.size()));
  std::erase_if(ranges, [](const rt::Range& range) { return !range.allocation; });

  rt::BoundLaunch& launch = call.launches.emplace_back(kernel_.bound(
      device, tiling_.blocks, pointers, ranges,
      [whole = workspace.begin] { ascendc::announce_workspace(whole); }, tiling_.dynamic_ub_bytes));
  launch.tiling = tiling_.report;
  launch.run = [tensors, filled = filled_, run = std::move(launch.run)](const rt::Settings& settings,
                                                                        const LaunchOptions& options) {
    for (const auto& [tensor, element] : filled) {
      for (uint64_t at = 0; at < tensors[tensor].bytes; ++at)
        tensors[tensor].begin[at] = element[at % element.size()];
      tensors[tensor].mark_written(0, tensors[tensor].bytes);
    }
    return run(settings, options);
  };
  return call;
}

bool Launch::run(Call& call) const {
  const std::vector<Operand*> tensors = tensors_of(call);
  const Words names = tensor_names();
  std::vector<rt::Range> memory;
  for (const Operand* tensor : tensors) {
    memory.push_back(tensor->input ? memory.at(*tensor->input)
                                   : allocated(tensor->size(), names[memory.size()], tensor->bytes.data(),
                                               tensor->bytes.size()));
  }
  size_t position = 0;
  for (const std::vector<Operand>& list : call.inputs) position += list.size();
  const rt::Range workspace = allocated(tiling_.report.workspace_bytes, "the workspace");
  workspace.allocation->count_as_unwritten();
  for (size_t i = position; i < tensors.size(); ++i) {
    if (!tensors[i]->input) memory[i].allocation->count_as_unwritten();
  }
  const rt::Locked state;
  rt::Queue& stream = *state->stream(nullptr);
  rt::queue_call(*state, stream,
                 bound(state->memory, memory, workspace,
                       [&](size_t tensor, const Dims& shape) { tensors[tensor]->shape = shape; }));
  bool is_clean = true;
  try {
    state->synchronize(stream);
  } catch (const Refusal&) {
    // Only a finding ends a launch so, and the ledger has that.
    if (state->ledger.total().sum.diagnostics.empty()) throw;
    is_clean = false;
  }
  for (; position < tensors.size(); ++position) {
    if (tensors[position]->size() > memory[position].bytes)
      throw InputError(kernel_.signature().loc,
                       "the shape that the kernel gives {} needs more than its {} bytes", names[position],
                       memory[position].bytes);
    tensors[position]->bytes.assign(memory[position].begin,
                                    memory[position].begin + tensors[position]->size());
  }
  return is_clean;
}

}  // namespace aivsim::project
