#include "tools/driver/unsupported_names.h"

#include <algorithm>
#include <array>
#include <unordered_map>

namespace aivsim::driver {
namespace {

constexpr std::array<std::string_view, 15> kCubePrefixes{
    "copy_cbuf_to_",    "copy_gm_to_cbuf",  "copy_ubuf_to_cbuf", "copy_matrix_cc_to_", "create_cbuf_matrix",
    "create_ca_matrix", "create_cb_matrix", "load_cbuf_to_",     "load_gm_to_c",       "img2colv2_",
    "set_aipp_spr_",    "set_fmatrix",      "set_l3d_rpt",       "set_quant_p",        "set_mte2_"};

constexpr std::string_view kCubeNames =
    " mad mad_mx mad_s4 broadcast_ub_to_cc hset_flag hwait_flag set_intra_block wait_intra_block "
    "set_channel_para set_fpc"
    " set_loop3_para set_lrelu_alpha set_relu_alpha set_padding set_padding_b set_pad_val_outtol1 "
    "set_loop_size_outtol1"
    " set_loop1_stride_outtol1 set_loop2_stride_outtol1 __cce_pto_get_mx_scale_tile"
    // Those of Ascend C, which our own headers lack.
    " Mmad MmadParams MmadWithSparse LoadData LoadDataWithTranspose LoadData2DParams LoadData2dParams "
    "LoadData2DParamsV2"
    " LoadData2dTransposeParams LoadData2dTransposeParamsV2 LoadData3DParamsV2 Fixpipe FixpipeParamsV220 "
    "FixpipeParamsC310"
    " FixpipeParamsArch3510 InitConstValue InitConstValueParams Matmul MatmulType REGIST_MATMUL_OBJ ";

constexpr std::string_view kOtherRegisters =
    " get_acc_val get_rsvd_cnt get_arch_ver get_status get_stack_phy_base get_sys_va_base get_smmu_tag_ver ";

/// Every word of a unit is looked up.
std::unordered_map<std::string_view, std::string_view> purposes() {
  std::unordered_map<std::string_view, std::string_view> all;
  for (auto [names, purpose] : {std::pair(kCubeNames, kCube), {kOtherRegisters, "a special register"}}) {
    for (size_t end = 0; (end = names.find(' ', 1)) != std::string_view::npos; names.remove_prefix(end))
      all[names.substr(1, end - 1)] = purpose;
  }
  return all;
}

}  // namespace

std::string_view purpose_of(std::string_view name) {
  static const auto known = purposes();
  if (const auto found = known.find(name); found != known.end()) return found->second;
  const auto begins = [&](std::string_view prefix) { return name.starts_with(prefix); };
  return std::any_of(kCubePrefixes.begin(), kCubePrefixes.end(), begins) ? kCube : "";
}

}  // namespace aivsim::driver
