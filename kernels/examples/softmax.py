"""y = softmax(x) along each row, in PyPTO Pro. It is the twin of kernels/softmax.pto, which explains the method.

PYTHONPATH=build/python AIVSIM_OPTIONS= python3 kernels/examples/softmax.py
"""

# A kernel's annotations and decorator are those of the language, and mean nothing to a type checker.
# mypy: disable-error-code="type-arg, valid-type, untyped-decorator, operator"

import math

import numpy as np

import pypto_pro.language as pl
from pypto_pro.language import Vf as vf

LANES = 64
TILE = 8192
MOST_ROWS = TILE // LANES


@pl.vector_function
def softmax_rows(x: pl.Tile, y: pl.Tile, sums: pl.Tile, rows: int, cols: int, pitch: int) -> None:
    every = vf.create_mask(dtype=pl.DT_FP32)
    zeros = vf.full(0.0, dtype=pl.DT_FP32)
    ones = vf.full(1.0, dtype=pl.DT_FP32)
    lowest = vf.full(-math.inf, dtype=pl.DT_FP32)
    for row in pl.range(rows):
        maxima = lowest
        for i in pl.range(pitch // LANES):
            mask = vf.update_mask(cols - i * LANES, dtype=pl.DT_FP32)
            values = vf.load_align(x, row * pitch + i * LANES)
            values = vf.select(values, lowest, mask)
            maxima = vf.max(maxima, values, every)
        maximum = vf.reduce_max(maxima, every)
        maximum = vf.full(maximum, every)
        total = zeros
        for i in pl.range(pitch // LANES):
            mask = vf.update_mask(cols - i * LANES, dtype=pl.DT_FP32)
            values = vf.load_align(x, row * pitch + i * LANES)
            powers = vf.exp_sub(values, maximum, mask)
            vf.store_align(y, powers, mask, row * pitch + i * LANES)
            total = vf.add(total, powers, every)
        total = vf.reduce_sum(total, every)
        vf.store_align(sums, total, every, row, dist=pl.StoreDist.FIRST_ELEMENT)
    vf.mem_bar(mode=pl.MemBarMode.VST_VLD)
    for row in pl.range(rows):
        total = vf.load_align(sums, row, dist=pl.LoadDist.BRC)
        scale = vf.div(ones, total, every)
        for i in pl.range(pitch // LANES):
            mask = vf.update_mask(cols - i * LANES, dtype=pl.DT_FP32)
            powers = vf.load_align(y, row * pitch + i * LANES)
            powers = vf.mul(powers, scale, mask)
            vf.store_align(y, powers, mask, row * pitch + i * LANES)


Matrix = pl.Tensor[[pl.DYNAMIC, pl.STATIC], pl.DT_FP32]


@pl.jit()
def softmax(x: Matrix, y: Matrix) -> None:
    rows, cols = x.shape
    pitch = (cols + LANES - 1) // LANES * LANES
    tile_rows = TILE // pitch
    matrix = pl.TileType(shape=[tile_rows, pitch], dtype=pl.DT_FP32, target_memory=pl.MemorySpace.Vec)
    column = pl.TileType(shape=[1, MOST_ROWS], dtype=pl.DT_FP32, target_memory=pl.MemorySpace.Vec)
    # Each call takes the mutexes of its tiles, so two slots are all that double buffering needs.
    xs = pl.make_tile_group(type=matrix, addrs=[0x00000, 0x08000], mutex_ids=[0, 1])
    ys = pl.make_tile_group(type=matrix, addrs=[0x10000, 0x18000], mutex_ids=[2, 3])
    sums = pl.make_tile_group(type=column, addrs=0x20000, mutex_ids=[4, 5])
    with pl.section_vector():
        for first in pl.range(pl.get_block_idx() * tile_rows, rows, pl.get_block_num() * tile_rows):
            count = pl.min(rows - first, tile_rows)
            x_tile, y_tile = xs.next(), ys.next()
            pl.set_validshape(x_tile, [count, cols])
            pl.set_validshape(y_tile, [count, cols])
            pl.load(x_tile, x, [first, 0])
            softmax_rows(x_tile, y_tile, sums.next(), count, cols, pitch)
            pl.store(y, y_tile, [first, 0])


def main() -> None:
    x = np.random.default_rng(1).standard_normal((500, 1000), np.float32)
    y = np.empty_like(x)
    softmax[None, 8](x, y)
    powers = np.exp(x - x.max(axis=1, keepdims=True))
    np.testing.assert_allclose(y, powers / powers.sum(axis=1, keepdims=True), rtol=1e-5)
    print("The softmax is right.")


if __name__ == "__main__":
    main()
