// The `main` of an operator's host code, which answers one request in a process of its own:
//
//     program ANSWER < REQUEST
//
// Both are CBOR, and tools/project/host_code.cpp is the other side. So a tiling function that crashes or
// never ends harms nothing, and two projects may have the same names.
#include <csignal>
#include <fstream>
#include <iostream>

#include <execinfo.h>
#include <unistd.h>

#include "runtime/ascendc/platform.h"
#include "runtime/native/symbols.h"
#include "runtime/operator/fields.h"
#include "runtime/operator/registry.h"
#include "runtime/operator/tiling_data.h"

namespace aivsim::op {
namespace {

constexpr unsigned kMostSeconds = 20;

const char* answer_path = nullptr;

[[noreturn]] void answer(const Json& json) {
  std::ofstream file(answer_path, std::ios::binary);
  Json::to_cbor(json, file);
  file.close();
  std::fflush(nullptr);
  _exit(file ? 0 : 1);
}

void on_signal(int number) {
  std::array<void*, 64> frames{};
  std::vector<uintptr_t> addresses;
  for (void* frame : std::span(frames).first(backtrace(frames.data(), frames.size())))
    addresses.push_back(native::address_of(frame));
  const SourceLoc loc = native::locate(addresses);
  Json failure{{"failure", number == SIGALRM ? fmt::format("has not ended in {} s", kMostSeconds)
                                             : fmt::format("crashes here ({})", sigdescr_np(number))}};
  for (const CallFrame& frame : loc.stack != nullptr ? loc.stack->frames : std::vector<CallFrame>()) {
    const bool is_library = frame.in_library || frame.file.starts_with("/usr/") ||
                            frame.file.find("/include/aivsim/") != std::string::npos;
    if (!is_library && frame.line != 0 && !failure.contains("file"))
      failure.update({{"file", frame.file}, {"line", frame.line}});
  }
  answer(failure);
}

void catch_signals() {
  static std::vector<uint8_t> stack(8 << 20);
  const stack_t spare{stack.data(), 0, stack.size()};
  sigaltstack(&spare, nullptr);
  struct sigaction action {};
  action.sa_handler = on_signal;
  action.sa_flags = static_cast<int>(SA_ONSTACK | SA_RESETHAND);
  for (const int number : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGALRM})
    sigaction(number, &action, nullptr);
  alarm(kMostSeconds);
}

gert::Shape shape_from(const Json& dimensions) {
  gert::Shape shape;
  for (const Json& dimension : dimensions) shape.AppendDim(dimension);
  return shape;
}

Tensors tensors_from(Json& parameters) {
  Tensors tensors;
  for (Json& list : parameters) {
    tensors.parameters.push_back({tensors.all.size(), list.size()});
    for (Json& tensor : list) {
      gert::StorageShape shape;
      shape.MutableOriginShape() = shape_from(tensor["origin_shape"]);
      shape.MutableStorageShape() = shape_from(tensor["shape"]);
      void* const data = tensor.contains("bytes") ? tensor["bytes"].get_binary().data() : nullptr;
      tensors.all.emplace_back(shape, gert::StorageFormat(tensor["origin_format"], tensor["format"]),
                               data != nullptr ? gert::kOnHost : gert::kOnDeviceHbm, tensor["type"], data);
    }
  }
  return tensors;
}

template <class T>
std::shared_ptr<const void> list_from(const Json& values) {
  std::vector<T> list;
  for (const Json& value : values)
    list.push_back(value.is_boolean() ? static_cast<T>(value.get<bool>()) : value.get<T>());
  return std::make_shared<gert::ContinuousVector>(list);
}

std::shared_ptr<const void> attribute_from(const std::string& kind, const Json& value) {
  // Tiling code reads a bool or a float as a wider type too.
  if (kind == "Bool") return std::make_shared<int64_t>(value.get<bool>());
  if (kind == "Int") return std::make_shared<int64_t>(value);
  if (kind == "Float") return std::make_shared<std::array<float, 2>>(std::array{value.get<float>(), 0.0F});
  if (kind == "String") return {std::shared_ptr<void>(), value.get_ref<const std::string&>().c_str()};
  if (kind == "ListBool") return list_from<uint8_t>(value);
  if (kind == "ListInt") return list_from<int64_t>(value);
  if (kind == "ListFloat") return list_from<float>(value);
  auto lists = std::make_shared<gert::ContinuousVectorVector>();
  for (const Json& list : value) lists->lists.emplace_back(list.get<std::vector<int64_t>>());
  return lists;
}

void require_success(ge::graphStatus status) {
  if (status != ge::GRAPH_SUCCESS) answer({{"failure", "fails"}});
}

/// Null where the operator has no such function.
Json inferred_types(Node& node, const Functions& functions) {
  if (functions.infer_types == nullptr) return nullptr;
  gert::InferDataTypeContext context(node);
  require_success(functions.infer_types(&context));
  Json types = Json::array();
  for (const gert::Tensor& output : node.outputs.all) types.push_back(output.GetDataType());
  return types;
}

Json inferred_shapes(Node& node, const Functions& functions) {
  if (functions.infer_shapes == nullptr) return nullptr;
  gert::InferShapeContext context(node);
  require_success(functions.infer_shapes(&context));
  Json shapes = Json::array();
  for (const gert::Tensor& output : node.outputs.all) {
    Json& shape = shapes.emplace_back(Json::array());
    for (size_t axis = 0; axis < output.GetOriginShape().GetDimNum(); ++axis)
      shape.push_back(output.GetOriginShape()[axis]);
  }
  return shapes;
}

Json tiled(Node& node, const Functions& functions) {
  void* const compile_info = functions.make_compile_info != nullptr ? functions.make_compile_info() : nullptr;
  gert::TilingParseContext parse(node, compile_info);
  if (functions.prepare != nullptr) require_success(functions.prepare(&parse));
  gert::TilingContext context(node, compile_info);
  const gert::TilingData& data = *context.GetRawTilingData();
  tiling::Declarations& noted = tiling::declarations();
  noted.watched = data.GetData();
  const ge::graphStatus status = functions.tile(&context);
  if (data.overflows() || noted.has_overflowed)
    answer({{"failure",
             fmt::format("gives tiling data that overflows its buffer of {} bytes", data.GetCapacity())}});
  require_success(status);
  const auto* const first = static_cast<const uint8_t*>(data.GetData());
  const std::vector<uint8_t> bytes(first, first + data.GetDataSize());
  const size_t workspaces = context.GetWorkspaceNum();
  return {{"key", context.GetTilingKey()},
          {"blocks", context.GetBlockDim()},
          {"dynamic_ub_bytes", context.GetLocalMemorySize()},
          {"workspace_bytes", workspaces == 0 ? 0 : *context.GetWorkspaceSizes(workspaces)},
          {"bytes", Json::binary(bytes)},
          {"fields", noted.marker != nullptr ? fields_of(noted.marker, bytes) : Json::object()}};
}

Json result_of(Json& request) {
  if (request["step"] == "describe") return descriptions();
  const Json& chip = request["chip"];
  ascendc::tile_for({chip[0], chip[1], chip[2], chip[3], chip[4], chip[5], chip[6]});
  Node node{request["type"], tensors_from(request["inputs"]), tensors_from(request["outputs"]), {}};
  for (const Json& attribute : request["attributes"])
    node.attributes.values.push_back(attribute_from(attribute[0], attribute[1]));
  const auto step = request["step"] == "types"    ? inferred_types
                    : request["step"] == "shapes" ? inferred_shapes
                                                  : tiled;
  return step(node, functions_of(node.type));
}

}  // namespace

extern "C" int aivsim_serve_operator(int /*count*/, char** words) {
  answer_path = words[1];
  catch_signals();
  try {
    Json request = Json::from_cbor(std::cin);
    answer({{"result", result_of(request)}});
  } catch (const std::exception& error) {
    answer({{"failure", fmt::format("throws an exception: {}", error.what())}});
  }
}

}  // namespace aivsim::op
