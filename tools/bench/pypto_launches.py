"""Writes the seconds to a small kernel's first result, imports included, and the milliseconds of each later launch."""

import importlib
import sys
import time
from pathlib import Path

LAUNCHES = 1000

start = time.perf_counter()
sys.path.append(str(Path(__file__).parents[2] / "kernels/examples"))
example = importlib.import_module("softmax")
x = example.np.ones((4, 64), "float32")
example.softmax(x, x.copy())
first = time.perf_counter()
for _ in range(LAUNCHES):
    example.softmax(x, x.copy())
Path(sys.argv[1]).write_text(f"{first - start} {(time.perf_counter() - first) * 1000 / LAUNCHES}")
