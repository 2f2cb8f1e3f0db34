"""The `vf` calls, against numpy."""

import numpy as np
import pytest
from harness import call, random, result
from numpy.testing import assert_allclose, assert_array_equal

import pypto_pro.language as pl

X, Y = random(64), random(64, seed=1)
ACTIVE = np.arange(64) < 40


@pl.vector_function
def masked(out, function, *operands, **named):
    """On the first 40 lanes."""
    mask = vf.update_mask(40, dtype=operands[0].dtype)
    value = vf.load_align(out, 0)
    value = function(
        *[one if isinstance(one, int | float) else vf.load_align(one, 0) for one in operands], mask, **named
    )
    vf.mem_bar(mode=pl.MemBarMode.VLD_VST)
    vf.store_align(out, value, vf.create_mask(dtype=out.dtype))


def test_unsqueeze_counts_the_active_lanes_below():
    @pl.vector_function
    def counts(out, x):
        every = vf.create_mask(pattern=pl.MaskPattern.ALL, dtype=pl.DT_UINT32)
        vf.store_align(out, vf.unsqueeze(every), every)
        vf.store_align(out, vf.unsqueeze(vf.gt(vf.load_align(x, 0), 0.0, every), dtype=pl.DT_UINT32), every, 64)

    out = result(counts, (2, 64), np.uint32, X)
    assert_array_equal(out, [np.arange(64), np.cumsum(X > 0) - (X > 0)])


@pytest.mark.parametrize(
    "name, operands, expected",
    [
        ("add", (X, Y), X + Y),
        ("sub", (X, Y), X - Y),
        ("mul", (X, Y), X * Y),
        ("div", (X, Y), X / Y),
        ("max", (X, Y), np.maximum(X, Y)),
        ("min", (X, Y), np.minimum(X, Y)),
        ("abs_sub", (X, Y), abs(X - Y)),
        ("prelu", (X, Y), np.where(X > 0, X, X * Y)),
        ("exp_sub", (X, Y), np.exp((X - Y).astype(float))),
        ("adds", (X, 2), X + 2),
        ("subs", (X, 2), X - 2),
        ("muls", (X, 2), X * 2),
        ("maxs", (X, 2), np.maximum(X, 2)),
        ("mins", (X, 2), np.minimum(X, 2)),
        ("leaky_relu", (X, 0.25), np.where(X > 0, X, X / 4)),
        ("abs", (X,), abs(X)),
        ("neg", (X,), -X),
        ("relu", (X,), np.maximum(X, 0)),
        ("truncate", (X,), np.trunc(X)),
        ("exp", (X,), np.exp(X)),
        ("sqrt", (abs(X),), np.sqrt(abs(X))),
        ("ln", (abs(X),), np.log(abs(X))),
        ("log2", (abs(X),), np.log2(abs(X))),
        ("log10", (abs(X),), np.log10(abs(X))),
        ("mul_add_dst", (X, Y), X.astype(float) * Y + 3),
        ("mul_dst_add", (X, Y), X.astype(float) * 3 + Y),
        ("axpy", (X, 2), X * 2 + 3),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_inactive_lanes_become_zero(name, operands, expected):
    out = np.full(64, 3, np.float32)
    call(masked, out, getattr(pl.Vf, name), *operands)
    assert_allclose(out, np.where(ACTIVE, expected, 0), rtol=1e-6)


def test_merging_keeps_the_assigned_register():
    out = np.full(64, 3, np.float32)
    call(masked, out, pl.Vf.add, X, Y, mode=pl.MergeMode.MERGING)
    assert_array_equal(out, np.where(ACTIVE, X + Y, 3))


def test_integers():
    x, y = random(64, np.int32, -9999, 9999), random(64, np.int32, 0, 9, seed=1)
    for name, operands, expected in [
        ("and_", (x, y), x & y),
        ("or_", (x, y), x | y),
        ("xor", (x, y), x ^ y),
        ("not_", (x,), ~x),
        ("shift_left", (x, y), x << y),
        ("shift_right", (x, 3), x >> 3),
    ]:
        assert_array_equal(result(masked, 64, np.int32, getattr(pl.Vf, name), *operands), expected * ACTIVE)


def test_reductions_and_squeeze():
    x = random(64, np.int32, -999, 999)
    assert result(masked, 64, np.int32, pl.Vf.reduce_sum, x)[0] == x[:40].sum()
    assert list(result(masked, 64, np.int32, pl.Vf.reduce_max, x)[:2]) == [x[:40].max(), x[:40].argmax()]
    by_block = result(masked, 64, np.int32, pl.Vf.reduce_min, x, datablock=True)
    assert_array_equal(by_block[:5], x[:40].reshape(5, 8).min(axis=1))
    assert_array_equal(result(masked, 64, np.float32, pl.Vf.pair_reduce_sum, X)[:20], X[:40:2] + X[1:40:2])


def test_a_register_carries_through_a_loop_and_into_a_callee():
    @pl.vector_function
    def add_square(total, value, mask):
        total = vf.mul_add_dst(value, value, mask)

    @pl.vector_function
    def squares(out, x):
        every = vf.create_mask()
        total = vf.full(0.0, every)
        for _ in pl.range(5):
            value = vf.load_align(x, 64, post_update=True)
            add_square(total, value, every)
        vf.store_align(out, total, every)

    x = random((5, 64), np.int32).astype(np.float32)
    assert_array_equal(result(squares, 64, np.float32, x), (x * x).sum(axis=0))


@pytest.mark.parametrize("dtype", [np.int8, np.float16, np.float32, np.int64])
def test_interleaving_and_arange(dtype):
    lanes = 256 // np.dtype(dtype).itemsize

    @pl.vector_function
    def shuffle(out, x):
        every = vf.create_mask(dtype=out.dtype)
        low, high = vf.interleave(vf.load_align(x, 0), vf.arange(-3, dtype=out.dtype))
        even, odd = vf.de_interleave(low, high)
        vf.store_align(out, low, every, [0, 0])
        vf.store_align(out, high, every, [1, 0])
        vf.store_align(out, even, every, [2, 0])

    x = random(lanes, dtype)
    out = result(shuffle, (3, lanes), dtype, x)
    assert_array_equal(out[:2].ravel(), np.stack([x, np.arange(-3, lanes - 3).astype(dtype)], 1).ravel())
    assert_array_equal(out[2], x)


def test_astype_rounds_to_even_and_takes_a_part():
    @pl.vector_function
    def convert(whole, wide, x, halves):
        every = vf.create_mask(dtype=pl.DT_FP16)
        vf.store_align(whole, vf.astype(vf.load_align(x, 0), every, dtype=pl.DT_INT32), every)
        vf.store_align(
            wide, vf.astype(vf.load_align(halves, 0), every, dtype=pl.DT_FP32, layout=pl.CastLayout.ONE), every
        )

    whole, wide, x, halves = (
        np.zeros(64, np.int32),
        np.zeros(64, np.float32),
        np.rint(X * 2) / 2,
        random(128, np.float16),
    )
    call(convert, whole, wide, x, halves)
    assert_array_equal(whole, np.rint(x))
    assert_array_equal(wide, halves[1::2])


def test_carries_and_long_products():
    @pl.vector_function
    def wide(out, x, y):
        every = vf.create_mask(dtype=pl.DT_UINT32)
        a, b = vf.load_align(x, 0), vf.load_align(y, 0)
        low, high = vf.mull(a, b, every)
        carry, total = vf.addc(a, b, every, every)
        vf.store_align(out, low, every, 0)
        vf.store_align(out, high, every, 64)
        vf.store_align(out, total, every, 128)
        vf.store_align(out, vf.full(1, carry, dtype=pl.DT_UINT32), every, 192)

    x, y = (random(64, np.uint32, 0, 2**32, seed) for seed in (0, 1))
    product, total = x.astype(np.uint64) * y, x.astype(np.uint64) + y + 1
    assert_array_equal(
        result(wide, (4, 64), np.uint32, x, y), [product % 2**32, product >> 32, total % 2**32, total >> 32]
    )


def test_gather_and_scatter():
    @pl.vector_function
    def permute(out, x, indices):
        every, where = vf.create_mask(), vf.load_align(indices, 0)
        vf.store_align(out, vf.gather(x, where, every), every)
        vf.store_align(out, vf.gather(vf.load_align(x, 0), where), every, 64)
        vf.scatter(out + 128, vf.load_align(x, 0), where, every)

    indices = np.random.default_rng(0).permutation(64).astype(np.uint32)
    assert_array_equal(result(permute, (3, 64), np.float32, X, indices), [X[indices], X[indices], X[indices.argsort()]])


def test_unaligned_streams():
    @pl.vector_function
    def shifted_copy(out, x):
        source, target = x + 3, out + 5
        reading, writing = vf.load_unalign_init(), vf.unalign_reg_for_store()
        vf.load_unalign_pre(reading, source)
        for _ in pl.range(3):
            value = vf.load_unalign(reading, source, 21, post_update=True)
            vf.store_unalign(target, value, writing, 21, post_update=True)
        vf.store_unalign_post(target, writing, 0, post_update=True)

    x = random(128)
    assert_array_equal(result(shifted_copy, 128, np.float32, x), np.pad(x[3:66], (5, 60)))


def test_squeezed_lanes_are_stored_one_after_another():
    @pl.vector_function
    def positives(out, x):
        every, writing = vf.create_mask(), vf.unalign_reg_for_store()
        vf.clear_spr()
        for _ in pl.range(3):
            value = vf.load_align(x, vf.create_addr_reg(64, dtype=pl.DT_FP32))
            kept = vf.squeeze(value, vf.gt(value, 0.0, every), gather_mode=pl.SqueezeMode.STORE_REG)
            vf.squeeze_store_unalign(out, kept, writing)
        vf.squeeze_store_unalign_post(out, writing)

    x = random(192)
    assert_array_equal(result(positives, 192, np.float32, x), np.pad(x[x > 0], (0, (x <= 0).sum())))


def test_packing_and_histograms():
    @pl.vector_function
    def narrow(out, counts, x):
        every = vf.create_mask(dtype=pl.DT_UINT8)
        packed = vf.pack(vf.load_align(x, 0), dtype=pl.DT_UINT8, part=pl.PackPart.UPPER)
        vf.store_align(out, vf.unpack(packed, dtype=pl.DT_UINT16, part=pl.PackPart.UPPER), every)
        bins = vf.full(1, dtype=pl.DT_UINT16)
        bins = vf.histograms(packed, every, bin_type=pl.BinType.BIN1, hist_type=pl.HistType.FREQUENCY)
        vf.store_align(counts, bins, every)

    x, out, counts = random(128, np.uint16, 0, 65536), np.zeros(128, np.uint16), np.zeros(128, np.uint16)
    call(narrow, out, counts, x)
    assert_array_equal(out, x & 255)
    assert_array_equal(counts, 1 + np.bincount(x & 255, minlength=256)[128:])
