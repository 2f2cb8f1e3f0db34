// Gives each core an equal run of elements, and cuts that into tiles that fit its UB.
#include "scaled_add_tiling.h"

#include <algorithm>

#include "log/log.h"
#include "register/op_impl_registry.h"
#include "tiling/platform/platform_ascendc.h"

namespace optiling {
namespace {

/// Three tensors, each with two buffers.
constexpr uint64_t kBuffers = 6;
constexpr uint64_t kLargestTileBytes = 16 << 10;
/// Less than this is not worth a core of its own.
constexpr uint64_t kStepBytes = 4 << 10;

uint64_t divide_up(uint64_t value, uint64_t unit) { return (value + unit - 1) / unit; }

ge::graphStatus tile(gert::TilingContext* context) {
  const gert::Shape& shape = context->GetInputShape(0)->GetStorageShape();
  if (shape != context->GetInputShape(1)->GetStorageShape()) {
    OP_LOGE(context->GetNodeName(), "x and y must have the same shape");
    return ge::GRAPH_FAILED;
  }
  const platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
  uint64_t ub_bytes = 0;
  platform.GetCoreMemSize(platform_ascendc::CoreMemType::UB, ub_bytes);
  const uint64_t width = ge::GetSizeByDataType(context->GetInputDesc(0)->GetDataType());
  const uint64_t step = kStepBytes / width;

  auto* tiling = context->GetTilingData<ScaledAddTiling>();
  tiling->elements = shape.GetShapeSize();
  tiling->per_block =
      std::max<uint64_t>(divide_up(divide_up(tiling->elements, platform.GetCoreNumAiv()), step), 1) * step;
  tiling->per_tile = std::min(ub_bytes / kBuffers, kLargestTileBytes) / kStepBytes * step;
  tiling->alpha = *context->GetAttrs()->GetFloat(0);
  context->SetBlockDim(divide_up(tiling->elements, tiling->per_block));
  context->SetTilingKey(GET_TPL_TILING_KEY(tiling->alpha != 1));
  context->GetWorkspaceSizes(1)[0] = 0;
  return ge::GRAPH_SUCCESS;
}

}  // namespace

IMPL_OP_OPTILING(ScaledAdd).Tiling(tile);

}  // namespace optiling
