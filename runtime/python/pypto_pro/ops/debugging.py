"""Printing, assertions and traps."""

import ast
import contextlib
import os
import re

from .._dtypes import FP32, INT64
from .._errors import InvalidArgument, InvalidType
from ..compiler.access import linear_offset
from ..compiler.expressions import truth
from ..compiler.intrinsics import intrinsic
from ..compiler.ir import GmPointer, builder, compute, emit
from ..compiler.printer import quoted
from ..compiler.scalars import Int, Number, Scalar, convert, dtype_of, i64, minimum
from ..compiler.state import state
from ..compiler.values import Tensor, Tile
from .areas import repeated
from .declarations import integers
from .scalar_calls import getval
from .system import barrier

_CONVERSION = re.compile(r"(%[-+ #0]*\d*(?:\.\d*)?[diuxfp])")


def _literal(text: str) -> str:
    return text.replace("%", "%%")


def print_part(text: str, value: Number = 0, ends_line: bool = False) -> None:
    """`text` has at most one conversion."""
    scalar = value if isinstance(value, Scalar) else convert(value, dtype_of(value))
    form = quoted(text + ("" if ends_line else "%")).replace("{", "{{").replace("}", "}}").replace("*", "\\2A")
    emit(f"pto.print ins({form}, {{0}} : {scalar.type})", scalar)


def _argument(conversion: str, value: Number | GmPointer) -> tuple[str, Number]:
    if isinstance(value, GmPointer):
        if not conversion.endswith("p"):
            raise InvalidType(f"a pointer is printed with %p, not {conversion}")
        return "%#x", compute(Scalar(INT64), "pto.castptr", value)
    if conversion.endswith("p") or conversion.endswith("f") != dtype_of(value).floating:
        raise InvalidType(f"{conversion} cannot print a value of {dtype_of(value)!r}")
    return conversion, convert(value, FP32 if conversion.endswith("f") else INT64)


def _print_place() -> None:
    frame = builder().place.frames[0]
    print_part(_literal(f"{os.path.basename(frame.file)}:{frame.line}: "))


@intrinsic("pl.printf", "ALL")
def printf(format_str: str, *args: Number | GmPointer, loc: bool = False) -> None:
    pieces = _CONVERSION.split(format_str)
    if any("%" in text for text in pieces[::2]):
        raise InvalidArgument("the conversions are %d, %i, %u, %x, %f and %p, with flags, a width and a precision")
    if len(pieces) // 2 != len(args):
        raise InvalidArgument(f"the format has {len(pieces) // 2} conversions, but there are {len(args)} values")
    if loc:
        _print_place()
    for at, piece in enumerate(pieces):
        if at % 2:
            print_part(*_argument(piece, args[at // 2]))
            continue
        *lines, rest = piece.split("\n")
        for line in lines:
            print_part(line, ends_line=True)
        if rest:
            print_part(rest)


@intrinsic("pl.pto_assert", "ALL")
def pto_assert(condition: Int, format_str: str | None = None, *args: Number | GmPointer, loc: bool = False) -> None:
    """As on the device, the kernel goes on."""
    written = state().first_argument
    text = "" if written is None else ast.unparse(written)

    def report() -> None:
        if loc:
            _print_place()
        print_part(_literal(f"Assertion failed: {text}"), ends_line=True)
        if format_str is not None:
            printf(format_str.removesuffix("\n") + "\n", *args)

    state().branch(truth(condition), lambda: None, report)


@intrinsic("pl.trap", "ALL")
def trap() -> None:
    emit("pto.trap")


@intrinsic("pl.dump_data")
def dump_data(
    data: Tensor | Tile,
    offsets: tuple[Int, ...] | None = None,
    shapes: tuple[Int, ...] | None = None,
    *,
    workspace: Tensor | None = None,
    loc: bool = False,
    flag: str | None = None,
) -> None:
    """Waits for all pipes, before and after."""
    whole = data.shape if isinstance(data, Tensor) else state().read(data.valid_shape)
    if (offsets is None) != (shapes is None):
        raise InvalidArgument("offsets and shapes go together")
    starts = integers(offsets or (0,) * len(whole), "offsets", len(whole))
    wanted = integers(shapes or whole, "shapes", len(whole))
    extents = [minimum(want, size - start) for want, size, start in zip(wanted, whole, starts, strict=True)]
    barrier()
    if flag is not None:
        print_part(_literal(flag), ends_line=True)
    if loc:
        _print_place()
    print_part(f"{'Tile' if isinstance(data, Tile) else 'Tensor'} of {data.dtype}, shape [")
    for axis, extent in enumerate(extents):
        print_part(", %d" if axis else "%d", i64(extent))
    print_part("]", ends_line=True)
    with contextlib.ExitStack() as loops:
        outer = [
            start + loops.enter_context(repeated(extent)) for start, extent in zip(starts, extents[:-1], strict=False)
        ]
        with repeated(extents[-1]) as column:
            value = getval(data, linear_offset(data, (*outer, starts[-1] + column)))
            print_part(*_argument(" %8.4f" if data.dtype.floating else " %6d" if data.dtype.signed else " %6u", value))
        print_part("", ends_line=True)
    barrier()
