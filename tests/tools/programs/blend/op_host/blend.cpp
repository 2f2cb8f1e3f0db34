// y = the sum of the first `count` elements of the tensors `xs`, each times its weight, plus `bias`. `total`
// gains the sum of y, in place. The attribute `mistake` has the tiling function make one.
#include "register/op_def_registry.h"
#include "tiling/tiling_api.h"

namespace optiling {

// NOLINTBEGIN(modernize-avoid-c-arrays): the macros make one.
BEGIN_TILING_DATA_DEF(Weights)
TILING_DATA_FIELD_DEF(uint8_t, used);
TILING_DATA_FIELD_DEF_ARR(int32_t, 3, values);
END_TILING_DATA_DEF
// NOLINTEND(modernize-avoid-c-arrays)

BEGIN_TILING_DATA_DEF(BlendTiling)
TILING_DATA_FIELD_DEF(uint16_t, cores);
TILING_DATA_FIELD_DEF(int64_t, count);
TILING_DATA_FIELD_DEF_STRUCT(Weights, weights);
END_TILING_DATA_DEF
REGISTER_TILING_DATA_CLASS(Blend, BlendTiling)

namespace {

ge::graphStatus tile(gert::TilingContext* context) {
  const std::string mistake = context->GetAttrs()->GetStr(1);
  const auto* const weights = context->GetAttrs()->GetListInt(0);
  const platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
  BlendTiling tiling;
  tiling.set_cores(platform.GetCoreNumAiv());
  tiling.set_count(context->GetOutputShape(0)->GetStorageShape().GetShapeSize());
  tiling.weights.set_used(weights->GetSize());
  std::copy_n(weights->GetData(), weights->GetSize(), tiling.weights.get_values());
  gert::TilingData* const raw = context->GetRawTilingData();
  tiling.SaveToBuffer(raw->GetData(), raw->GetCapacity());
  raw->SetDataSize(mistake == "overflow" ? raw->GetCapacity() + 1 : tiling.GetDataSize());
  context->SetTilingKey(mistake == "key" ? 7 : context->GetOptionalInputDesc(1) != nullptr ? 2 : 1);
  context->SetBlockDim(mistake == "blocks" ? 100'000 : 1);
  context->GetWorkspaceSizes(1)[0] = platform.GetLibApiWorkSpaceSize() + 32;
  if (mistake == "crash")
    context->SetBlockDim(context->GetOptionalInputShape(1)->GetStorageShape().GetDim(0));
  if (mistake == "fail") std::fputs("as asked\n", stderr);
  return mistake == "fail" ? ge::GRAPH_FAILED : ge::GRAPH_SUCCESS;
}

ge::graphStatus infer_shape(gert::InferShapeContext* context) {
  *context->GetOutputShape(0) = gert::Shape({*context->GetRequiredInputTensor(2)->GetData<int64_t>()});
  return ge::GRAPH_SUCCESS;
}

}  // namespace
}  // namespace optiling

namespace ops {

class Blend : public OpDef {
 public:
  explicit Blend(const char* name) : OpDef(name) {
    Input("xs").ParamType(DYNAMIC).DataType({ge::DT_INT32});
    Input("bias").ParamType(OPTIONAL).DataType({ge::DT_INT32});
    Input("count").ValueDepend(REQUIRED).DataType({ge::DT_INT64});
    Input("total").DataType({ge::DT_INT32});
    Output("y").DataType({ge::DT_INT32});
    Output("total").DataType({ge::DT_INT32});
    Attr("weights").ListInt();
    Attr("mistake").AttrType(OPTIONAL).String("");
    SetInferShape(optiling::infer_shape);
    AICore().SetTiling(optiling::tile).AddConfig("ascend950");
  }
};

OP_ADD(Blend);

}  // namespace ops
