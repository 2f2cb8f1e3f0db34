"""Synchronisation, and the special registers."""

from .._dtypes import INT64
from .._enums import CacheLine, CrossCoreSyncMode, DcciDst, PipeType, SaturationFlagMode, SyncAllMode, SyncCoreType
from .._errors import OutOfRange, refuse_cube
from ..compiler.access import linear_offset
from ..compiler.intrinsics import intrinsic
from ..compiler.ir import emit, produce
from ..compiler.scalars import Int, Scalar, arithmetic, compare, i64, integer, select, static
from ..compiler.state import state
from ..compiler.values import Object, Tensor, Tile
from .declarations import advanced
from .lanes import ub

FLAGS = 8
DEVICE_CTRL = 0x1001_0000_0000_0008
"""As an Ascend C launch has it at its start."""
_COUNTER_MODE_BIT = 56
_SATURATION_BITS = {"FLOAT": 48, "FLOAT8": 50, "INT": 53, "CAST": 59}


def _pipe(pipe: PipeType) -> str:
    if pipe.name in ("M", "MTE1", "FIX"):
        raise refuse_cube(f"PipeType.{pipe.name}")
    return f'"PIPE_{pipe.name}"'


def _add_flag(name: str, instruction: str) -> None:
    @intrinsic(f"pl.system.{name}", "ALL")
    def flag(*, set_pipe: PipeType, wait_pipe: PipeType, event_id: Int) -> None:
        pipes = f"{_pipe(set_pipe)}, {_pipe(wait_pipe)}"
        if static(event_id) in range(FLAGS):
            emit(f'{instruction}[{pipes}, "EVENT_ID{static(event_id)}"]')
        else:
            emit(f"{instruction}_dyn[{pipes}, {{0}}]", i64(event_id))


def _add_mutex(name: str, instruction: str) -> None:
    @intrinsic(f"pl.system.{name}", "ALL")
    def mutex(*, pipe: PipeType, mutex_id: Int, mode: int = 0, max_mutex_id: int = 2, mutex_ids: Object = None) -> None:
        emit(f"{instruction} {_pipe(pipe)}, *", i64(mutex_id), i64(mode))


def barrier(pipe: str = "ALL") -> None:
    emit(f'pto.barrier "PIPE_{pipe}"')


def _add_barrier(pipe: str) -> None:
    intrinsic(f"pl.system.bar_{pipe.lower()}", "ALL")(lambda: barrier(pipe))


_add_flag("sync_src", "pto.set_flag")
_add_flag("sync_dst", "pto.wait_flag")
_add_mutex("mutex_lock", "pto.get_buf")
_add_mutex("mutex_unlock", "pto.rls_buf")
for _name in ("ALL", "V", "MTE2", "MTE3"):
    _add_barrier(_name)


@intrinsic("pl.system.sync_all")
def sync_all(
    workspaces: tuple[Object, ...] | None = None,
    *,
    core_type: SyncCoreType = SyncCoreType.MIX,
    mode: SyncAllMode = SyncAllMode.HARD,
) -> None:
    if core_type is not SyncCoreType.AIV_ONLY:
        raise refuse_cube(f"a vector kernel needs core_type=pl.SyncCoreType.AIV_ONLY; {core_type.name}")
    emit("aiv.sync_all")


def _require_vector_cores(mode: CrossCoreSyncMode) -> None:
    if mode is not CrossCoreSyncMode.INTER_BLOCK:
        raise refuse_cube(f"CrossCoreSyncMode.{mode.name}")


@intrinsic("pl.system.set_cross_core", "ALL")
def set_cross_core(
    *, pipe: PipeType, event_id: Int, sync_mode: CrossCoreSyncMode = CrossCoreSyncMode.INTRA_BLOCK
) -> None:
    """With its wait it is a barrier, at which the blocks meet when they wait."""
    _require_vector_cores(sync_mode)


@intrinsic("pl.system.wait_cross_core", "ALL")
def wait_cross_core(
    *, pipe: PipeType, event_id: Int, sync_mode: CrossCoreSyncMode = CrossCoreSyncMode.INTRA_BLOCK
) -> None:
    _require_vector_cores(sync_mode)
    emit("aiv.sync_all")


@intrinsic("pl.system.dcci", "S")
def dcci(
    target: Tensor | Tile,
    offset: Int | tuple[Int, ...] | None = None,
    *,
    cache_line: CacheLine = CacheLine.ENTIRE_DATA_CACHE,
    dst: DcciDst = DcciDst.AUTO,
) -> None:
    at = linear_offset(target, offset) if isinstance(offset, tuple) else 0 if offset is None else offset
    in_ub = isinstance(target, Tile)
    pointer = (
        ub(target.address + at * target.dtype.size, target.dtype)
        if isinstance(target, Tile)
        else advanced(target.pointer, at)
    )
    chosen = dst.name if dst is not DcciDst.AUTO else "CACHELINE_UB" if in_ub else "CACHELINE_OUT"
    emit(f'pto.dcci {{0}} "{cache_line.name}", "{chosen}"', pointer)


@intrinsic("pl.get_spr", "ALL")
def get_spr() -> Scalar:
    return produce(Scalar(INT64), "aiv.get_ar")


@intrinsic("pl.set_vec_mask", "ALL")
def set_vec_mask(mask_high: Int, mask_low: Int) -> None:
    emit("aiv.set_mask_bits", i64(mask_high), i64(mask_low))


@intrinsic("pl.reset_mask", "ALL")
def reset_mask() -> None:
    set_vec_mask(-1, -1)


def _field_of(start_bit: int, end_bit: int) -> int:
    if not 0 <= start_bit <= end_bit < 64:
        raise OutOfRange(f"the bits {start_bit} to {end_bit} are not a range within 0 to 63")
    return (2 << end_bit) - (1 << start_bit)


def _write_ctrl(start_bit: int, end_bit: int, value: Int) -> None:
    field = _field_of(start_bit, end_bit)
    kept = arithmetic("and_", produce(Scalar(INT64), "pto.get_ctrl"), ~field)
    given = arithmetic("and_", arithmetic("lshift", integer(value), start_bit), field)
    emit("pto.set_ctrl", arithmetic("or_", kept, given))


@intrinsic("pl.set_mask_count", "ALL")
def set_mask_count() -> None:
    _write_ctrl(_COUNTER_MODE_BIT, _COUNTER_MODE_BIT, 1)


@intrinsic("pl.set_mask_norm", "ALL")
def set_mask_norm() -> None:
    _write_ctrl(_COUNTER_MODE_BIT, _COUNTER_MODE_BIT, 0)


@intrinsic("pl.set_ctrl_spr", "ALL")
def set_ctrl_spr(start_bit: int, end_bit: int, value: Int) -> None:
    state().uses_ctrl = True
    _write_ctrl(start_bit, end_bit, value)


@intrinsic("pl.reset_ctrl_spr", "ALL")
def reset_ctrl_spr(start_bit: int, end_bit: int) -> None:
    # The register's own default has bit 48 clear.
    set_ctrl_spr(start_bit, end_bit, (DEVICE_CTRL & ~(1 << _SATURATION_BITS["FLOAT"])) >> max(start_bit, 0))


@intrinsic("pl.get_ctrl_spr", "ALL")
def get_ctrl_spr(start_bit: int, end_bit: int) -> Scalar:
    state().uses_ctrl = True
    field = _field_of(start_bit, end_bit) >> start_bit
    return arithmetic("and_", arithmetic("rshift", produce(Scalar(INT64), "pto.get_ctrl"), start_bit), field)


@intrinsic("pl.set_saturation_flag", "ALL")
def set_saturation_flag(mode: SaturationFlagMode, enable: Int) -> None:
    """Only the bit for integers is set to saturate. The others are cleared."""
    bit, on = _SATURATION_BITS[mode.name], int(mode is SaturationFlagMode.INT)
    set_ctrl_spr(bit, bit, select(enable, on, 1 - on))


@intrinsic("pl.get_saturation_flag", "ALL")
def get_saturation_flag(mode: SaturationFlagMode) -> Int:
    bit = _SATURATION_BITS[mode.name]
    return compare("eq", get_ctrl_spr(bit, bit), int(mode is SaturationFlagMode.INT))
