"""Operations on tiles that take each element by itself. Each is a vector function over the valid shape."""

from collections.abc import Callable
from dataclasses import replace

from .._dtypes import FP16, FP32
from ..compiler.intrinsics import intrinsic
from ..compiler.ir import Mask, Vector
from ..compiler.scalars import Int, Number, convert
from ..compiler.values import Tile
from . import lanes
from .areas import (
    area_of,
    each_vector,
    matching_areas,
    require_same_type,
    valid_lanes,
)
from .lanes import broadcast, lanewise, load, store

Formula = Callable[..., Vector]
"""Takes the mask, and then the operands."""


def apply(formula: Formula, out: Tile, *operands: Tile | Number) -> None:
    tiles = [out, *(one for one in operands if isinstance(one, Tile))]
    require_same_type(*tiles)
    result, *areas = matching_areas(*tiles)
    with each_vector(result) as (row, column, mask):
        loaded = iter([load(area.at(row, column), out.dtype) for area in areas])
        values = [next(loaded) if isinstance(one, Tile) else one for one in operands]
        store(result.at(row, column), formula(mask, *values), mask)


def instruction(name: str) -> Formula:
    """With a scalar last, it is the instruction for that, or else the scalar is broadcast."""

    def formula(mask: Mask, first: Vector, *more: Vector | Number) -> Vector:
        if not more or isinstance(more[-1], Vector):
            return lanewise(f"pto.{name}", mask, first, *more)
        if name == "vsub":
            return lanewise("pto.vadds", mask, first, -more[-1])
        if name in ("vadd", "vmul", "vmax", "vmin", "vshl", "vshr"):
            return lanewise(f"pto.{name}s", mask, first, *more)
        return lanewise(f"pto.{name}", mask, first, broadcast(more[-1], first.dtype))

    return formula


def _reciprocal(mask: Mask, value: Vector) -> Vector:
    return lanewise("pto.vdiv", mask, broadcast(1, value.dtype), value)


def _add_unary(name: str, formula: Formula) -> None:
    @intrinsic(f"pl.{name}", "V")
    def unary(out: Tile, src: Tile) -> None:
        apply(formula, out, src)


def _add_binary(name: str, formula: Formula) -> None:
    @intrinsic(f"pl.{name}", "V", a="lhs", b="rhs")
    def binary(out: Tile, lhs: Tile, rhs: Tile | Number) -> None:
        apply(formula, out, lhs, rhs)


def _add_accumulating(name: str, formula: Formula) -> None:
    @intrinsic(f"pl.{name}", "V", a="lhs", b="rhs")
    def accumulating(out: Tile, lhs: Tile, rhs: Tile) -> None:
        apply(formula, out, out, lhs, rhs)


for _name, _own in {
    "neg": "vneg",
    "abs": "vabs",
    "exp": "vexp",
    "log": "vln",
    "sqrt": "vsqrt",
    "relu": "vrelu",
    "not_": "vnot",
}.items():
    _add_unary(_name, instruction(_own))
_add_unary("recip", _reciprocal)
_add_unary("rsqrt", lambda mask, value: _reciprocal(mask, lanewise("pto.vsqrt", mask, value)))
for _name in "add sub mul div and_ or_ shl shr adds subs muls divs maxs mins ands ors shls shrs".split():
    _add_binary(_name, instruction("v" + _name.rstrip("s_")))
_add_accumulating("mul_add_dst", instruction("vmula"))
_add_accumulating("fused_mul_add", instruction("vmadd"))
_add_accumulating(
    "fused_mul_add_relu", lambda mask, *values: lanewise("pto.vrelu", mask, lanewise("pto.vmadd", mask, *values))
)


@intrinsic("pl.xor", "V")
def xor(out: Tile, lhs: Tile, rhs: Tile | Number, tmp: Tile | None = None) -> None:
    apply(instruction("vxor"), out, lhs, rhs)


@intrinsic("pl.addc", "V")
def addc(out: Tile, a: Tile, b: Tile, c: Tile) -> None:
    apply(lambda mask, x, y, z: lanewise("pto.vadd", mask, lanewise("pto.vadd", mask, x, y), z), out, a, b, c)


@intrinsic("pl.expands", "V")
def expands(out: Tile, scalar: Number) -> None:
    apply(lambda mask: broadcast(scalar, out.dtype), out)


@intrinsic("pl.fill_index", "V")
def fill_index(out: Tile, start: Int) -> None:
    area = area_of(out)
    with each_vector(replace(area, rows=1)) as (row, column, mask):
        store(area.at(row, column), lanes.indices(start + column, out.dtype), mask)


@intrinsic("pl.axpy", "V")
def axpy(out: Tile, src: Tile, alpha: Number) -> None:
    if (out.dtype, src.dtype) != (FP32, FP16):
        return apply(lambda mask, x, y: lanewise("pto.vaxpy", mask, x, y, alpha), out, src, out)
    result, source = matching_areas(out, src)
    with each_vector(result) as (row, column, mask):
        x, y = lanes.load_widened(source.at(row, column), FP16, mask), load(result.at(row, column), FP32)
        return store(result.at(row, column), lanewise("pto.vaxpy", mask, x, y, convert(alpha, FP16)), mask)


def _add_partial(name: str) -> None:
    @intrinsic(f"pl.part{name}", "V")
    def partial(out: Tile, src0: Tile, src1: Tile) -> None:
        require_same_type(out, src0, src1)
        result, left, right = map(area_of, (out, src0, src1))
        with each_vector(result) as (row, column, mask):
            x, y = (load(area.at(row, column), out.dtype) for area in (left, right))
            has_x, has_y = (valid_lanes(area, row, column) for area in (left, right))
            both = lanewise(f"pto.v{name}", mask, x, y)
            store(result.at(row, column), lanes.selected(has_x, lanes.selected(has_y, both, x), y), mask)


for _name in ("add", "mul", "max", "min"):
    _add_partial(_name)
