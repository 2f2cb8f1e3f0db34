"""The operations on tiles, against numpy."""

import numpy as np
import pytest
from harness import Tile, call, random, result
from numpy.testing import assert_allclose, assert_array_equal

import pypto_pro.language as pl

SHAPE = (5, 160)
X, Y = random(SHAPE), random(SHAPE, seed=1)


@pytest.mark.parametrize("dtype", [np.float32, np.float16, np.int32, np.int16])
@pytest.mark.parametrize(
    "name, formula", [("add", np.add), ("sub", np.subtract), ("mul", np.multiply), ("maximum", np.maximum)]
)
def test_arithmetic_changes_only_the_valid_part(name, formula, dtype):
    x, y = X.astype(dtype), Y.astype(dtype)
    for other, reference in ((y, y), (3, dtype(3))):
        out = np.full(SHAPE, 99, dtype)
        call(getattr(pl, name), Tile(out, (3, 131)), x, other)
        expected = np.full(SHAPE, 99, dtype)
        expected[:3, :131] = formula(x, reference)[:3, :131]
        assert_array_equal(out, expected)


@pytest.mark.parametrize(
    "name, formula",
    [
        ("exp", np.exp),
        ("log", np.log),
        ("sqrt", np.sqrt),
        ("rsqrt", lambda x: x**-0.5),
        ("recip", np.reciprocal),
        ("neg", np.negative),
    ],
)
def test_functions(name, formula):
    x = abs(X) + np.float32(1.5)
    assert_allclose(result(getattr(pl, name), SHAPE, np.float32, x), formula(x.astype(float)), rtol=3e-7)


@pytest.mark.parametrize("name, formula", [("and_", np.bitwise_and), ("or_", np.bitwise_or), ("xor", np.bitwise_xor)])
def test_logic(name, formula):
    x, y = (random(SHAPE, np.int16, -30000, 30000, seed) for seed in (0, 1))
    assert_array_equal(result(getattr(pl, name), SHAPE, np.int16, x, y), formula(x, y))


def test_accumulating_forms_read_their_output():
    x, y, z = (random(SHAPE, np.int32, seed=seed).astype(np.float32) for seed in range(3))
    for function, arguments, expected in [
        (pl.mul_add_dst, (x, y), x * y + z),
        (pl.fused_mul_add, (x, y), z * x + y),
        (pl.fused_mul_add_relu, (x, y), np.maximum(z * x + y, 0)),
        (pl.axpy, (x, 2.0), 2 * x + z),
        (pl.axpy, (x.astype(np.float16), 2.0), 2 * x + z),
    ]:
        out = z.copy()
        call(function, out, *arguments)
        assert_array_equal(out, expected)


@pytest.mark.parametrize("dtype", [np.float32, np.float16, np.int32])
@pytest.mark.parametrize("name, formula", [("sum", np.sum), ("maximum", np.max), ("minimum", np.min)])
def test_dim_0_reduces_each_row_and_dim_1_each_column(name, formula, dtype):
    x = random((8, 160), np.int32).astype(dtype)
    valid, tmp = x[:7, :150], np.zeros_like(x)
    rows = result(getattr(pl, name), (8, 1), dtype, Tile(x, valid.shape), tmp, dim=0)
    assert_array_equal(rows[:7, 0], formula(valid, axis=1))
    columns = result(getattr(pl, name), (1, 160), dtype, Tile(x, valid.shape), tmp, dim=1)
    assert_array_equal(columns[0, :150], formula(valid, axis=0))


@pytest.mark.parametrize("dtype", [np.float32, np.float16])
@pytest.mark.parametrize("name", ["argmax", "argmin"])
def test_the_first_extreme_wins(name, dtype):
    x = random((8, 160), np.int32, -40, 40).astype(dtype)
    rows = result(getattr(pl, name), (8, 1), np.int32, x, x.copy(), dim=0)
    assert_array_equal(rows[:, 0], getattr(np, name)(x, axis=1))
    columns = result(getattr(pl, name), (1, 160), np.int32, x, x.copy(), dim=1)
    assert_array_equal(columns[0], getattr(np, name)(x, axis=0))


def test_expansions():
    x, by_row, by_column = random((8, 160)), random((8, 1), seed=1), random((1, 160), seed=2)
    assert_array_equal(result(pl.expand_sub, x.shape, np.float32, x, by_row, dim=0), x - by_row)
    assert_array_equal(result(pl.expand_div, x.shape, np.float32, x, by_column, dim=1), x / by_column)
    assert_array_equal(result(pl.row_expand, x.shape, np.float32, by_row), np.broadcast_to(by_row, x.shape))
    assert_array_equal(result(pl.col_expand, x.shape, np.float32, by_column), np.broadcast_to(by_column, x.shape))
    assert_array_equal(result(pl.expands, SHAPE, np.int16, -7), np.full(SHAPE, -7))
    assert_array_equal(result(pl.fill_index, (1, 160), np.int32, 5)[0], np.arange(5, 165))


@pytest.mark.parametrize(
    "mode, formula",
    [
        ("CAST_RINT", np.rint),
        ("CAST_FLOOR", np.floor),
        ("CAST_CEIL", np.ceil),
        ("CAST_TRUNC", np.trunc),
        ("CAST_ROUND", lambda x: np.sign(x) * np.floor(abs(x) + 0.5)),
    ],
)
@pytest.mark.parametrize(
    "source, target",
    [
        (np.float32, np.int32),
        (np.float32, np.int16),
        (np.float32, np.int64),
        (np.float16, np.int8),
        (np.float16, np.int32),
    ],
)
def test_casts_round(source, target, mode, formula):
    x = (random(SHAPE, np.int32, -400, 400) / 4).astype(source)
    assert_array_equal(result(pl.cast, SHAPE, target, x, mode=pl.RoundMode[mode]), formula(x))


@pytest.mark.parametrize(
    "source, target",
    [
        (np.float16, np.float32),
        (np.float32, np.float16),
        (np.int8, np.float16),
        (np.int16, np.float32),
        (np.int32, np.float32),
        (np.int32, np.int64),
        (np.int64, np.float32),
        (np.int8, np.int32),
        (np.int32, np.uint8),
    ],
)
def test_casts_keep_the_order_of_elements(source, target):
    x = random(SHAPE, np.int32, 0, 127).astype(source)
    assert_array_equal(result(pl.cast, SHAPE, target, x), x)


@pytest.mark.parametrize("dtype", [np.float32, np.float16, np.int8])
def test_a_comparison_gives_bits_that_select_takes(dtype):
    x, y = (random((4, 288), dtype, seed=seed) for seed in (0, 1))
    bits = result(pl.gt, (4, 64), np.uint8, x, y)
    assert_array_equal(bits[:, :36], np.packbits(x > y, axis=1, bitorder="little"))
    assert_array_equal(result(pl.select, x.shape, dtype, bits, x, y, x.copy()), np.maximum(x, y))
    assert_array_equal(result(pl.select, x.shape, dtype, bits, x, 5, x.copy()), np.where(x > y, x, 5))


@pytest.mark.parametrize("dtype", [np.float32, np.float16, np.int8])
def test_transposition(dtype):
    x = random((160, 96), dtype, -100, 100)
    assert_array_equal(result(pl.transpose, (96, 160), dtype, x), x.T)


@pytest.mark.parametrize("dtype, index_type", [(np.float32, np.int32), (np.float16, np.int16), (np.float16, np.int32)])
def test_gather(dtype, index_type):
    x, indices = X.astype(dtype), random((2, 144), index_type, 0, X.size)
    assert_array_equal(result(pl.gather, indices.shape, dtype, x, indices, indices.copy()), x.ravel()[indices])


@pytest.mark.parametrize("dtype, index_type", [(np.float32, np.int32), (np.float16, np.int16)])
def test_scatter(dtype, index_type):
    indices = np.random.default_rng(0).permutation(X.size).reshape(SHAPE).astype(index_type)
    assert_array_equal(result(pl.scatter, SHAPE, dtype, X.astype(dtype), indices).ravel()[indices], X.astype(dtype))


@pytest.mark.parametrize("pattern, taken", [(1, np.s_[::2]), (2, np.s_[1::2]), (3, np.s_[::4]), (6, np.s_[3::4])])
def test_gathermask(pattern, taken):
    assert_array_equal(result(pl.gathermask, X[:, taken].shape, np.float32, X, pattern_mode=pattern), X[:, taken])


def test_gatherb_takes_blocks_of_32_bytes():
    blocks = np.random.default_rng(0).permutation(16).astype(np.uint32)[None]
    x = random((1, 128))
    assert_array_equal(
        result(pl.gatherb, x.shape, np.float32, x, blocks * 32).ravel(), x.reshape(16, 8)[blocks].ravel()
    )


def test_moves_and_padding():
    assert_array_equal(result(pl.move, (2, 72), np.float32, X, (1, 3)), X[1:3, 3:75])
    out = X.copy()
    call(pl.insert, out, Y[:2, :72].copy(), (2, 16))
    assert_array_equal(out[2:4, 16:88], Y[:2, :72])
    assert (out != X).sum() == 2 * 72
    call(pl.fillpad, Tile(out, pad=pl.TilePad.min), Tile(X, (3, 70)))
    assert_array_equal(out, np.pad(X[:3, :70], ((0, 2), (0, 90)), constant_values=-np.inf))


def test_a_partial_sum_takes_whichever_is_valid():
    expected = X.copy()
    expected[:2, :70] += Y[:2, :70]
    assert_array_equal(result(pl.partadd, SHAPE, np.float32, X, Tile(Y, (2, 70))), expected)


def test_quantisation():
    x, scale, offset = random((8, 160)), random((8, 1), low=1, high=30), random((8, 1), np.int32).astype(np.float32)
    quantised = result(pl.quant, x.shape, np.int8, x, scale)
    assert_array_equal(quantised, np.clip(np.rint(x * scale), -128, 127))
    assert_array_equal(result(pl.dequant, x.shape, np.float32, quantised, scale, offset), (quantised - offset) * scale)


def records(scores, indices):
    order = np.argsort(-scores, axis=-1, kind="stable")
    pairs = [np.take_along_axis(part, order, -1) for part in (scores, indices.view(np.float32))]
    return np.stack(pairs, -1).reshape(1, -1)


def test_sorts():
    scores, indices = random((1, 128)), np.arange(128, dtype=np.uint32)[None]
    groups = result(pl.sort32, (1, 256), np.float32, scores, indices)
    assert_array_equal(groups, records(scores.reshape(4, 32), indices.reshape(4, 32)))
    assert_array_equal(result(pl.mrgsort, (1, 256), np.float32, groups, block_len=64), records(scores, indices))
    top = np.zeros((1, 64), np.float32)
    call(pl.mrgsort2, groups[:, :64].copy(), groups[:, 64:128].copy(), top, np.zeros((1, 128), np.float32))
    assert_array_equal(top, records(scores[:, :64], indices[:, :64])[:, :64])


def test_a_histogram_is_cumulative():
    x = random((2, 384), np.uint16, 0, 65536)
    counts = result(pl.histogram, (2, 256), np.uint32, x, np.zeros((32, 1), np.uint8), is_msb=True)
    assert_array_equal(counts, [np.bincount(row >> 8, minlength=256).cumsum() for row in x])


def test_copies_follow_order_and_add_atomically():
    @pl.jit()
    def kernel(x: pl.Tensor[[4, 3, 40], pl.DT_INT32], total: pl.Tensor[[4, 24], pl.DT_INT32]):
        tile = pl.make_tile_group(type=pl.TileType([4, 24], pl.DT_INT32), addrs=0, mutex_ids=[0]).next()
        pl.load(tile, x, [0, pl.get_block_idx(), 5], order=[0, 2])
        pl.store(total, tile, [0, 0], atomic=pl.AtomicType.AtomicAdd)

    x, total = random((4, 3, 40), np.int32), np.ones((4, 24), np.int32)
    kernel[3](x, total)
    assert_array_equal(total, 1 + x[:, :, 5:29].sum(axis=1))
