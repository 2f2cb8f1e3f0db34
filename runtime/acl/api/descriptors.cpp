// acl_meta.h: making, reading and destroying descriptors.
#include "runtime/acl/descriptors.h"

#include <algorithm>
#include <cstring>

#include "opdev/op_errno.h"
#include "runtime/acl/state.h"

using namespace aivsim;
using namespace aivsim::rt;

namespace {

constexpr std::array kNamedFormats{ACL_FORMAT_NCHW,
                                   ACL_FORMAT_NHWC,
                                   ACL_FORMAT_ND,
                                   ACL_FORMAT_NC1HWC0,
                                   ACL_FORMAT_FRACTAL_Z,
                                   ACL_FORMAT_NC1HWC0_C04,
                                   ACL_FORMAT_HWCN,
                                   ACL_FORMAT_NDHWC,
                                   ACL_FORMAT_FRACTAL_NZ,
                                   ACL_FORMAT_NCDHW,
                                   ACL_FORMAT_NDC1HWC0,
                                   ACL_FRACTAL_Z_3D,
                                   ACL_FORMAT_NC,
                                   ACL_FORMAT_NCL,
                                   ACL_FORMAT_FRACTAL_NZ_C0_16,
                                   ACL_FORMAT_FRACTAL_NZ_C0_32,
                                   ACL_FORMAT_FRACTAL_NZ_C0_2,
                                   ACL_FORMAT_FRACTAL_NZ_C0_4,
                                   ACL_FORMAT_FRACTAL_NZ_C0_8};

template <class T>
std::vector<T> copy_of(const T* values, uint64_t count) {
  if (values == nullptr) return {};
  if (count > INT32_MAX) throw Refusal(Refusal::kInvalid, "{} elements are too many", count);
  return std::vector<T>(values, values + count);
}

template <class Handle, class Make>
Handle* create(const char* call, const Make& make) {
  void* handle = nullptr;
  api_call(call, [&](State& state) { handle = make(state); });
  return static_cast<Handle*>(handle);
}

template <class Handle, class Object, class T>
Handle* create_sequence(const char* call, const T* values, uint64_t count) {
  return create<Handle>(call, [&](State& state) {
    return state.handles.add(std::make_shared<Object>(Object{copy_of(values, count)}));
  });
}

template <class Object>
aclnnStatus destroy(const char* call, const void* handle, const char* name) {
  return api_call(call, [&](State& state) {
    if (handle != nullptr && state.handles.get<Object>(handle, name))
      state.handles.remove(handle, "destroyed");
  });
}

/// Destroys all that it can, and then names the first element that was gone.
template <class List, class Element>
aclnnStatus destroy_list(const char* call, const void* handle) {
  return api_call(call, [&](State& state) {
    if (handle == nullptr) return;
    const auto list = state.handles.get<List>(handle, "the list");
    state.handles.remove(handle, "destroyed");
    std::optional<size_t> gone;
    for (size_t i = 0; i < list->elements.size(); ++i) {
      if (state.handles.find<Element>(list->elements[i])) {
        state.handles.remove(list->elements[i], "destroyed with a list that held it");
      } else if (list->elements[i] != nullptr && !gone) {
        gone = i;
      }
    }
    if (gone)
      state.handles.get<Element>(list->elements[*gone],
                                 fmt::format("a list destroys its elements, but element {}", *gone));
  });
}

template <class Object, class T, class Read>
aclnnStatus get(const char* call, const void* handle, T* result, const Read& read) {
  const auto body = [&](State& state) {
    const auto object = state.handles.get<Object>(handle, "the descriptor");
    T& destination = required(result, "the result's address", Refusal::kNull);
    destination = read(*object);
  };
  return api_call(call, body, ACLNN_ERR_INNER_NULLPTR);
}

template <class Object>
aclnnStatus get_size(const char* call, const void* handle, uint64_t* size) {
  return get<Object>(call, handle, size, [](const Object& object) { return object.elements.size(); });
}

aclnnStatus get_dims(const char* call, const aclTensor* handle, Dims TensorState::*field, int64_t** values,
                     uint64_t* count) {
  return get<TensorState>(call, handle, values, [&](const TensorState& tensor) {
    const Dims& dims = tensor.*field;
    required(count, "the count's address", Refusal::kNull) = dims.size();
    auto* copy = new int64_t[dims.size()];
    std::copy(dims.begin(), dims.end(), copy);
    return copy;
  });
}

/// The parameters that aclCreateTensor and aclInitTensor share.
struct Layout {
  const int64_t* dims;
  uint64_t rank;
  aclDataType type;
  const int64_t* strides;
  int64_t offset;
  aclFormat format;
  const int64_t* storage_dims;
  uint64_t storage_rank;
  void* address;

  void apply_to(TensorState& tensor) const {
    if (dims != nullptr && rank != 0) tensor.shape = copy_of(dims, rank);
    if (storage_dims != nullptr && storage_rank != 0)
      tensor.storage_shape = copy_of(storage_dims, storage_rank);
    if (address != nullptr) tensor.storage->address = address;
    tensor.strides = strides != nullptr ? copy_of(strides, rank) : row_major_strides(tensor.shape);
    tensor.type = type;
    tensor.format = format;
    tensor.offset = offset;
  }
};

}  // namespace

aclTensor* aclCreateTensor(const int64_t* viewDims, uint64_t viewDimsNum, aclDataType dataType,
                           const int64_t* stride, int64_t offset, aclFormat format,
                           const int64_t* storageDims, uint64_t storageDimsNum, void* tensorData) {
  return create<aclTensor>(__func__, [&](State& state) {
    if (viewDimsNum != 0) required(viewDims, "viewDims", Refusal::kNull);
    if (storageDimsNum != 0) required(storageDims, "storageDims", Refusal::kNull);
    const auto tensor = std::make_shared<TensorState>();
    Layout{viewDims, viewDimsNum, dataType, stride, offset, format, storageDims, storageDimsNum, tensorData}
        .apply_to(*tensor);
    void* handle = state.handles.add(tensor);
    tensor->storage->tensor = handle;
    return handle;
  });
}

aclnnStatus aclInitTensor(aclTensor* tensor, const int64_t* viewDims, uint64_t viewDimsNum,
                          aclDataType dataType, const int64_t* stride, int64_t offset, aclFormat format,
                          const int64_t* storageDims, uint64_t storageDimsNum, void* tensorDataAddr) {
  const Layout layout{viewDims, viewDimsNum, dataType,       stride,        offset,
                      format,   storageDims, storageDimsNum, tensorDataAddr};
  return api_call(__func__, [&](State& state) {
    layout.apply_to(*state.handles.get<TensorState>(tensor, "the tensor"));
  });
}

aclScalar* aclCreateScalar(void* value, aclDataType dataType) {
  return create<aclScalar>(__func__, [&](State& state) {
    if (value == nullptr) throw Refusal(Refusal::kNull, "value is null");
    const std::optional<AclType> type = find_acl_type(dataType);
    if (!type || dataType == ACL_STRING || dataType == ACL_INT4 || dataType == ACL_UINT1 ||
        dataType == ACL_COMPLEX32)
      throw Refusal(Refusal::kInvalid, "a scalar cannot have the type {}",
                    type ? std::string(type->name) : std::to_string(dataType));
    const auto scalar = std::make_shared<ScalarState>(ScalarState{dataType});
    std::memcpy(&scalar->bits, value, std::min<size_t>((type->bits + 7) / 8, sizeof scalar->bits));
    return state.handles.add(scalar);
  });
}

aclIntArray* aclCreateIntArray(const int64_t* value, uint64_t size) {
  return create_sequence<aclIntArray, IntArray>(__func__, value, size);
}
aclFloatArray* aclCreateFloatArray(const float* value, uint64_t size) {
  return create_sequence<aclFloatArray, FloatArray>(__func__, value, size);
}
aclBoolArray* aclCreateBoolArray(const bool* value, uint64_t size) {
  return create_sequence<aclBoolArray, BoolArray>(__func__, value, size);
}
aclTensorList* aclCreateTensorList(const aclTensor* const* value, uint64_t size) {
  return create_sequence<aclTensorList, TensorList>(__func__, value, size);
}
aclScalarList* aclCreateScalarList(const aclScalar* const* value, uint64_t size) {
  return create_sequence<aclScalarList, ScalarList>(__func__, value, size);
}

aclnnStatus aclDestroyTensor(const aclTensor* tensor) {
  return destroy<TensorState>(__func__, tensor, "the tensor");
}
aclnnStatus aclDestroyScalar(const aclScalar* scalar) {
  return destroy<ScalarState>(__func__, scalar, "the scalar");
}
aclnnStatus aclDestroyIntArray(const aclIntArray* array) {
  return destroy<IntArray>(__func__, array, "the array");
}
aclnnStatus aclDestroyFloatArray(const aclFloatArray* array) {
  return destroy<FloatArray>(__func__, array, "the array");
}
aclnnStatus aclDestroyBoolArray(const aclBoolArray* array) {
  return destroy<BoolArray>(__func__, array, "the array");
}
aclnnStatus aclDestroyTensorList(const aclTensorList* array) {
  return destroy_list<TensorList, TensorState>(__func__, array);
}
aclnnStatus aclDestroyScalarList(const aclScalarList* array) {
  return destroy_list<ScalarList, ScalarState>(__func__, array);
}

aclnnStatus aclGetViewShape(const aclTensor* tensor, int64_t** viewDims, uint64_t* viewDimsNum) {
  return get_dims(__func__, tensor, &TensorState::shape, viewDims, viewDimsNum);
}
aclnnStatus aclGetStorageShape(const aclTensor* tensor, int64_t** storageDims, uint64_t* storageDimsNum) {
  return get_dims(__func__, tensor, &TensorState::storage_shape, storageDims, storageDimsNum);
}
aclnnStatus aclGetViewStrides(const aclTensor* tensor, int64_t** stridesValue, uint64_t* stridesNum) {
  return get_dims(__func__, tensor, &TensorState::strides, stridesValue, stridesNum);
}

aclnnStatus aclGetViewOffset(const aclTensor* tensor, int64_t* offset) {
  return get<TensorState>(__func__, tensor, offset, [](const TensorState& found) { return found.offset; });
}

aclnnStatus aclGetFormat(const aclTensor* tensor, aclFormat* format) {
  return get<TensorState>(__func__, tensor, format, [](const TensorState& found) {
    return std::count(kNamedFormats.begin(), kNamedFormats.end(), found.format) != 0 ? found.format
                                                                                     : ACL_FORMAT_UNDEFINED;
  });
}

aclnnStatus aclGetDataType(const aclTensor* tensor, aclDataType* dataType) {
  return get<TensorState>(__func__, tensor, dataType, [](const TensorState& found) {
    return find_acl_type(found.type) ? found.type : ACL_DT_UNDEFINED;
  });
}

aclnnStatus aclGetIntArraySize(const aclIntArray* array, uint64_t* size) {
  return get_size<IntArray>(__func__, array, size);
}
aclnnStatus aclGetFloatArraySize(const aclFloatArray* array, uint64_t* size) {
  return get_size<FloatArray>(__func__, array, size);
}
aclnnStatus aclGetBoolArraySize(const aclBoolArray* array, uint64_t* size) {
  return get_size<BoolArray>(__func__, array, size);
}
aclnnStatus aclGetTensorListSize(const aclTensorList* tensorList, uint64_t* size) {
  return get_size<TensorList>(__func__, tensorList, size);
}
aclnnStatus aclGetScalarListSize(const aclScalarList* scalarList, uint64_t* size) {
  return get_size<ScalarList>(__func__, scalarList, size);
}

aclnnStatus aclGetRawTensorAddr(const aclTensor* tensor, void** addr) {
  return get<TensorState>(__func__, tensor, addr,
                          [](const TensorState& found) { return found.storage->address; });
}

aclnnStatus aclSetRawTensorAddr(aclTensor* tensor, void* addr) {
  return api_call(__func__, [&](State& state) {
    state.handles.get<TensorState>(tensor, "the tensor")->storage->address = addr;
  });
}

aclnnStatus aclDumpOpTensors(const char* opType, const char* opName, aclTensor** tensors,
                             size_t /*inputTensorNum*/, size_t /*outputTensorNum*/, aclrtStream stream) {
  return api_call(__func__, [&](State& state) {
    required(opType, "opType", Refusal::kNull);
    required(opName, "opName", Refusal::kNull);
    required(tensors, "tensors", Refusal::kNull);
    if (stream == nullptr) throw Refusal(Refusal::kNull, "stream is null");
    state.stream(stream);
  });
}
