"""Runs one call of the language on tiles that hold numpy arrays."""

from dataclasses import dataclass

import numpy as np

import aivsim
import pypto_pro.language as pl

TYPES = {
    "float16": pl.DT_FP16,
    "float32": pl.DT_FP32,
    **{
        f"{sign}int{bits}": getattr(pl, f"DT_{sign.upper()}INT{bits}") for sign in ("", "u") for bits in (8, 16, 32, 64)
    },
}


@dataclass
class Tile:
    array: np.ndarray
    valid: tuple | None = None
    pad: object = None


@dataclass
class Placed:
    type: pl.TileType
    address: int


def random(shape, dtype=np.float32, low=-8, high=8, seed=0):
    generator = np.random.default_rng(seed)
    draw = generator.uniform if np.issubdtype(dtype, np.floating) else generator.integers
    return draw(low, high, shape).astype(dtype)


def call(function, *arguments, **named):
    """Each array, or Tile, becomes a tile, and gets that tile's contents afterwards. There must be no finding."""
    tiles = [Tile(one) if isinstance(one, np.ndarray) else one for one in arguments]
    given, size = [], 0
    for one in tiles:
        if isinstance(one, Tile):
            shape = np.atleast_2d(one.array).shape
            given.append(
                Placed(pl.TileType(shape, TYPES[one.array.dtype.name], valid_shape=one.valid, pad=one.pad), size)
            )
            size += -(-one.array.nbytes // 256) * 256
        else:
            given.append(one)
    memory = np.zeros((1, size), np.uint8)
    views = [
        (one.array, np.ndarray(one.array.shape, one.array.dtype, memory, place.address))
        for one, place in zip(tiles, given, strict=True)
        if isinstance(one, Tile)
    ]

    @pl.jit()
    def kernel(everything: pl.Tensor[[1, size], pl.DT_UINT8]):
        whole = pl.make_tile(pl.TileType([1, size], pl.DT_UINT8), addr=0)
        pl.load(whole, everything, [0, 0])
        pl.system.bar_all()
        function(
            *[pl.make_tile(one.type, addr=one.address) if isinstance(one, Placed) else one for one in given], **named
        )
        pl.system.bar_all()
        pl.store(everything, whole, [0, 0])

    for array, view in views:
        view[...] = array
    with aivsim.capture() as run:
        kernel(memory)
    assert run.result.diagnostics == ()
    for array, view in views:
        array[...] = view


def result(function, shape, dtype, *arguments, **named):
    """Of a call whose first argument is its output."""
    out = np.zeros(shape, dtype)
    call(function, out, *arguments, **named)
    return out


def line_of(marker, file):
    """Of the line that ends with the comment `marker`."""
    with open(file, encoding="utf-8") as lines:
        return next(number for number, line in enumerate(lines, 1) if line.rstrip().endswith(f"# {marker}"))
