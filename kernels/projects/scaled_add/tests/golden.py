"""What ScaledAdd must give."""

from typing import Any

from numpy.typing import NDArray


def golden(x: NDArray[Any], y: NDArray[Any], alpha: float = 1.0) -> Any:
    return x + x.dtype.type(alpha) * y
