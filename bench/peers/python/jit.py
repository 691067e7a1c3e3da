"""What the kernels share: array types, numba's decorator with its types kept, and random draws."""

from collections.abc import Callable
from typing import cast

import numba
import numpy as np
from numpy.typing import NDArray

type Floats = NDArray[np.float64]
type Integers = NDArray[np.int64]


def kernel[F](*, inline: bool = False, fastmath: bool | set[str] = False, parallel: bool = False) -> Callable[[F], F]:
    """Compiles a function with no checks for division by zero, and keeps the result on disk."""
    when = "always" if inline else "never"
    decorator = numba.njit(cache=True, error_model="numpy", inline=when, fastmath=fastmath, parallel=parallel)
    return cast(Callable[[F], F], decorator)


@kernel(inline=True)
def draw(n: int) -> float:
    """Returns the nth number of a fixed uniform sequence in [0, 1), from SplitMix64 as qtrade's are."""
    bits = np.uint64(n) * np.uint64(0x9E3779B97F4A7C15)
    bits ^= bits >> np.uint64(30)
    bits *= np.uint64(0xBF58476D1CE4E5B9)
    bits ^= bits >> np.uint64(27)
    bits *= np.uint64(0x94D049BB133111EB)
    return float(np.int64(bits >> np.uint64(11))) * 2.0**-53


@kernel(inline=True)
def side(value: float, chance: float, epsilon: float) -> float:
    """Returns +1 to buy or -1 to sell, given the value of buying. One draw settles whether and how to explore."""
    return float(np.copysign(1.0, value if chance >= epsilon else chance - epsilon / 2))
