"""Scalars, control flow, structs and launches. Python itself is the reference, where its rules are the same."""

import importlib.util
import random
from dataclasses import dataclass

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import pypto_pro.language as pl
from pypto_pro.runtime.tilingkey import TilingKeyField

Numbers = pl.Tensor[[pl.DYNAMIC], pl.DT_INT64]


def on_device(function, *numbers):
    @pl.jit()
    def kernel(given: Numbers):
        given[0] = function(*[given[at] for at in range(len(numbers))])

    given = np.array(numbers, np.int64)
    kernel(given)
    return given[0]


def random_block(draw, depth, in_loop):
    def expression():
        a, b = draw.choice("abc"), draw.choice([*"abc", str(draw.randrange(1, 9))])
        return draw.choice(
            [f"{a} + {b}", f"{a} * 3 - {b}", f"{a} ^ {b}", f"min({a}, {b})", f"({a} if {a} > {b} else 7)"]
        )

    def condition():
        return draw.choice([f"({expression()}) & 1", "a < b < c", "not a > 9 and c != b or b in (1, 2, 5)", "a >= c"])

    def nested(loops):
        return ["    " + line for line in random_block(draw, depth + 1, in_loop or loops)]

    lines = []
    for _ in range(draw.randrange(1, 4)):
        kind = draw.randrange(7 if depth < 3 else 3)
        if kind < 2:
            lines.append(f"{draw.choice('abc')} = ({expression()}) & 1023")
        elif kind == 2:
            jump = draw.choice(["break", "continue", "return a - c"] if in_loop else ["return b"])
            lines += [f"if {condition()}:", f"    {jump}"]
        elif kind < 5:
            lines += [f"if {condition()}:", *nested(False), *(["else:", *nested(False)] if kind == 4 else [])]
        elif kind == 5:
            lines += [f"for i{depth} in loop(a & 1, b & 7, 2):", f"    c += i{depth}", *nested(True)]
        else:
            lines += [f"n{depth} = 0", f"while n{depth} < (c & 3):", f"    n{depth} += 1", *nested(True)]
    return lines


@pytest.mark.parametrize("seed", range(40))
def test_control_flow_gives_what_python_does(seed, tmp_path):
    draw = random.Random(seed)
    body = [*random_block(draw, 0, False), *random_block(draw, 0, False), "return a + 1000 * b + 1000000 * c"]
    (tmp_path / "drawn.py").write_text("def function(a, b, c):\n" + "".join(f"    {line}\n" for line in body))
    spec = importlib.util.spec_from_file_location("drawn", tmp_path / "drawn.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    for _ in range(3):
        numbers = [draw.randrange(20) for _ in range(3)]
        module.loop = range
        expected = module.function(*numbers)
        module.loop = pl.range
        assert on_device(module.function, *numbers) == expected


def test_run_time_division_truncates_and_folded_division_floors():
    def quotients(a, b):
        return 1000 * (a // b) + 100 * (a % b) + 10 * (-7 // 2) + int(a / b * 2)

    assert on_device(quotients, -7, 2) == -3000 - 100 - 40 - 7


@pytest.mark.parametrize("bounds", [(2, 11, 3), (9, 1, -2), (4, 4, 1)])
def test_membership_of_a_range(bounds):
    def members(start, stop, step):
        bits = 0
        for value in pl.range(12):
            bits |= (value in pl.range(start, stop, step)) << value
        return bits

    assert on_device(members, *bounds) == sum(1 << value for value in range(*bounds))


def test_structs_are_shared_by_their_aliases():
    def tally(count, chosen):
        slots = pl.struct_array(3, "Slot", total=0, seen=[0, 0])
        for i in pl.range(count):
            slot = slots[i % 3]
            slot.total += i
            slot.seen[i % 2] = slot.seen[i % 2] + 1
        pair = pl.make_tuple(total=slots[chosen].total, odd=slots[chosen].seen[1])
        return 100 * pair.total + pair.odd

    assert on_device(tally, 11, 1) == 100 * (1 + 4 + 7 + 10) + 2


def test_a_group_starts_on_its_last_slot():
    def visits(trips):
        group = pl.make_tile_group(type=pl.TileType([1, 4], pl.DT_INT64), addrs=0, mutex_ids=[0, 1, 2])
        for slot in pl.range(3):
            group[slot][0, 0] = slot + 1
        digits = group.current()[0, 0]
        for _ in pl.range(trips):
            digits = 10 * digits + group.next()[0, 0]
        return 10 * digits + group.previous()[0, 0]

    assert on_device(visits, 4) == 312313


@dataclass
class Tiling:
    is_on: bool
    scale: float
    steps: "int[3]"


class Key:
    Sign = TilingKeyField(bits=1, values=[-1, 1])


def test_tiling_data_keys_and_types():
    @pl.jit(tiling_key=Key, datatype={"out": "T"})
    def kernel(out: pl.Ptr[pl.DT_UINT8], tiling: Tiling):
        values = pl.make_tensor(out, [3], dtype=T)
        for i in pl.range(3):
            if tiling.is_on:
                values[i] = Sign * tiling.scale * tiling.steps[i]

    for sign, dtype, own in ((-1, np.float32, pl.DT_FP32), (1, np.int16, pl.DT_INT16)):
        out = np.zeros(3, dtype)
        kernel[None, 1, {"Sign": sign}, {"out": own}](out, Tiling(True, 1.5, [2, 4, 6]))
        assert_array_equal(out, sign * np.array([3, 6, 9]))


def test_only_static_extents_compile_anew():
    @pl.jit()
    def kernel(out: pl.Tensor[[pl.DYNAMIC, pl.STATIC], pl.DT_INT32]):
        out[0, 0] = 100 * out.shape[0] + pl.constexpr(out.shape[1])

    arrays = [np.zeros(shape, np.int32) for shape in ((2, 3), (5, 3), (5, 4))]
    for array in arrays:
        kernel(array)
    assert [array[0, 0] for array in arrays] == [203, 503, 504]
    assert kernel.to_pto(arrays[0]) == kernel.to_pto(arrays[1]) != kernel.to_pto(arrays[2])


def test_printing(capsys):
    @pl.jit()
    def kernel(x: pl.Tensor[[2], pl.DT_FP32], n: pl.DT_INT32):
        pl.printf('{n} * "%03d" is %#x, ', n, n)
        pl.printf("é %.2f\n", x[1])
        pl.pto_assert(n < 0, "n is %d", n)
        pl.dump_data(x)

    kernel(np.array([0.5, -1.25], np.float32), 26)
    assert capsys.readouterr().out.splitlines() == [
        '{n} * "026" is 0x1a, é -1.25',
        "Assertion failed: n < 0",
        "n is 26",
        "Tensor of fp32, shape [2]",
        "   0.5000  -1.2500",
    ]
