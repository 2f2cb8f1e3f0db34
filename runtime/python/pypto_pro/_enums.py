"""The language's enumerations. Each counts from 0."""

from enum import Enum

MemorySpace = Enum("MemorySpace", "DDR Vec Mat Left Right Acc Bias Scaling ScaleLeft ScaleRight", start=0)
TensorLayout = Enum("TensorLayout", "ND DN NZ ZN NN ZZ", start=0)
TilePad = Enum("TilePad", "null zero max min", start=0)
Direction = Enum("Direction", "Input Output", start=0)
PipeType = Enum("PipeType", "MTE1 MTE2 MTE3 M V S FIX ALL", start=0)
AtomicType = Enum("AtomicType", "AtomicNone AtomicAdd", start=0)
RoundMode = Enum("RoundMode", "CAST_NONE CAST_RINT CAST_ROUND CAST_FLOOR CAST_CEIL CAST_TRUNC CAST_ODD", start=0)
QuantMode = Enum("QuantMode", "SYM ASYM", start=0)
FillPadMode = Enum("FillPadMode", "NORMAL EXPAND INPLACE", start=0)
CrossCoreSyncMode = Enum("CrossCoreSyncMode", "INTER_BLOCK INTER_SUBBLOCK INTRA_BLOCK UNICAST_BLOCK", start=0)
SyncCoreType = Enum("SyncCoreType", "AIV_ONLY AIC_ONLY MIX", start=0)
SyncAllMode = Enum("SyncAllMode", "HARD SOFT", start=0)
CacheLine = Enum("CacheLine", "SINGLE_CACHE_LINE ENTIRE_DATA_CACHE", start=0)
DcciDst = Enum("DcciDst", "AUTO CACHELINE_OUT CACHELINE_UB CACHELINE_ALL CACHELINE_ATOMIC", start=0)
SaturationFlagMode = Enum("SaturationFlagMode", "FLOAT FLOAT8 INT CAST", start=0)
MaskPattern = Enum("MaskPattern", "ALL ALLF VL1 VL2 VL3 VL4 VL8 VL16 VL32 VL64 VL128 M3 M4 H Q", start=0)
MergeMode = Enum("MergeMode", "ZEROING MERGING", start=0)
ReduceMode = Enum("ReduceMode", "SUM MAX MIN", start=0)
CompareMode = Enum("CompareMode", "EQ NE LT LE GT GE", start=0)
DuplicatePos = Enum("DuplicatePos", "LOWEST HIGHEST", start=0)
CastLayout = Enum("CastLayout", "ZERO ONE TWO THREE", start=0)
VFRoundMode = Enum("VFRoundMode", "CAST_ROUND CAST_RINT CAST_FLOOR CAST_CEIL CAST_TRUNC CAST_ODD CAST_HYBRID", start=0)
SaturateMode = Enum("SaturateMode", "OFF ON", start=0)
BinType = Enum("BinType", "BIN0 BIN1", start=0)
HistType = Enum("HistType", "ACCUMULATE FREQUENCY", start=0)
SqueezeMode = Enum("SqueezeMode", "STORE_REG NO_STORE_REG", start=0)
PackPart = Enum("PackPart", "LOWER UPPER", start=0)
MaskWidth = Enum("MaskWidth", "B32 B16", start=0)


class LoadDist(Enum):
    NORM = 0
    BRC = 1
    BRC_B8 = 2
    BRC_B16 = 3
    BRC_B32 = 4
    US = 5
    US_B8 = 6
    US_B16 = 7
    DS = 8
    DS_B8 = 9
    DS_B16 = 10
    UNPK = 11
    UNPK_B8 = 12
    UNPK_B16 = 13
    UNPK_B32 = 14
    UNPK4 = 15
    BLK = 16
    E2B = 17
    E2B_B16 = 18
    E2B_B32 = 19
    DINTLV_B8 = 20
    DINTLV_B16 = 21
    DINTLV_B32 = 22


class StoreDist(Enum):
    NORM = 0
    NORM_B8 = 1
    NORM_B16 = 2
    NORM_B32 = 3
    FIRST_ELEMENT = 4
    FIRST_ELEMENT_B8 = 5
    FIRST_ELEMENT_B16 = 6
    FIRST_ELEMENT_B32 = 7
    PACK = 8
    PACK_B16 = 9
    PACK_B32 = 10
    PACK_B64 = 11
    PACK4 = 12
    PACK4_B32 = 13
    INTLV = 14
    INTLV_B8 = 15
    INTLV_B16 = 16
    INTLV_B32 = 17


DataCopyMode = Enum("DataCopyMode", "NORM DATA_BLOCK_LOAD DATA_BLOCK_COPY", start=0)
IndexOrder = Enum("IndexOrder", "INCREASE_ORDER DECREASE_ORDER", start=0)
MemBarMode = Enum(
    "MemBarMode",
    "VST_VLD VLD_VST VST_VST VST_LD VST_ST VLD_ST ST_VLD ST_VST LD_VST VV_ALL VS_ALL SV_ALL",
    start=0,
)

# For the cube unit, so that a file with kernels for both can be imported.
ReluPreMode = Enum("ReluPreMode", "NoRelu NormalRelu", start=0)
STPhase = Enum("STPhase", "Unspecified Partial Final", start=0)
AccPhase = Enum("AccPhase", "Unspecified Partial Final", start=0)
AccToVecMode = Enum("AccToVecMode", "SingleModeVec0 SingleModeVec1 DualModeSplitM DualModeSplitN", start=0)
CompactMode = Enum("CompactMode", "null normal row_plus_one", start=0)
