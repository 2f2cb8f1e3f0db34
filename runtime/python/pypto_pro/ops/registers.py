"""What the `vf` calls share: the names of their parameters, and the register that is assigned to."""

from collections.abc import Callable

from .._dtypes import DataType
from .._enums import MergeMode
from .._errors import InvalidType, NotSupported
from ..compiler.intrinsics import Handler, intrinsic
from ..compiler.ir import Mask, Vector
from ..compiler.state import state
from ..compiler.values import UNDEFINED, Hole, Object, filled, retyped
from .lanes import lanewise

# The language's two versions, and their pages, name the same parameters differently.
_SYNONYMS = {
    "preg": "mask",
    "merge_mode": "mode",
    **dict.fromkeys(["a", "src", "src_true"], "src0"),
    **dict.fromkeys(["b", "src_false", "max_val", "slope"], "src1"),
    **dict.fromkeys(["src_ptr", "dst_ptr", "base_ptr", "dst"], "tile"),
    **dict.fromkeys(["carry_in", "borrow_in", "carry_src", "borrow_src"], "carry"),
    "scalar_or_src": "src",
    "alpha": "scalar",
    "ureg": "align_reg",
    "indices": "index",
}


def vf(name: str, **synonyms: str) -> Callable[[Handler], Handler]:
    return intrinsic(f"vf.{name}", "", **{**_SYNONYMS, **synonyms})


def assigned() -> Object:
    """What the name that the call is assigned to holds, which is UNDEFINED if the call declares it."""
    return state().targets[0] if state().targets else UNDEFINED


def previous(dtype: DataType) -> Vector:
    """The register that the call reads and writes."""
    old = assigned()
    value = filled(Hole(Vector, dtype), old if isinstance(old, Vector) else UNDEFINED)
    assert isinstance(value, Vector)
    return value


def alike(dtype: DataType | None, first: Vector, *more: Vector) -> list[Vector]:
    """As `dtype`, if the call names one. Otherwise they must have one type, but for the sign of integers."""
    for other in more:
        is_integer_pair = first.dtype.is_int() and other.dtype.is_int() and first.dtype.width == other.dtype.width
        if dtype is None and other.dtype is not first.dtype and not is_integer_pair:
            raise InvalidType(f"the registers must have one type, but have {first.dtype!r} and {other.dtype!r}")
    return [retyped(value, dtype or first.dtype) for value in (first, *more)]


def require_zeroing(mode: MergeMode | None) -> None:
    if mode is MergeMode.MERGING:
        raise NotSupported("it cannot merge; vf.move or vf.select can")


def merged(result: Vector, mask: Mask, mode: MergeMode | None) -> Vector:
    return lanewise("aiv.vmov_merge", mask, result, previous(result.dtype)) if mode is MergeMode.MERGING else result
