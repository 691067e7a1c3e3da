"""The 729-state strategy on one symbol, with the rules of `--preset paper`."""

import numba
import numpy as np
from numpy.typing import NDArray

from harness import CAPITAL
from jit import Floats, Integers, draw, kernel, side

LOOKBACK = 3
STATES = 9**LOOKBACK

type States = NDArray[np.uint16]
type Sides = NDArray[np.int8]


@kernel()
def encode(close: Floats, volume: Integers) -> States:
    """Returns each bar's state: a base-9 digit for each of the last three changes of price and volume."""
    digits = np.zeros(len(close), np.uint8)
    for bar in range(1, len(close)):
        price = (close[bar] > close[bar - 1]) + (close[bar] >= close[bar - 1])
        digits[bar] = 3 * price + (volume[bar] > volume[bar - 1]) + (volume[bar] >= volume[bar - 1])
    states = np.zeros(len(close), np.uint16)
    for bar in range(LOOKBACK, len(close)):
        states[bar] = digits[bar] + 9 * digits[bar - 1] + 81 * digits[bar - 2]
    return states


@kernel()
def decide(close: Floats, states: States, alpha: float, epsilon: float) -> Sides:
    """Returns the side taken at each bar's close, or 0 where there is no decision."""
    buying = np.zeros(STATES)  # Q of buying; that of selling is its negative
    sides = np.zeros(len(close), np.int8)
    for bar in range(LOOKBACK, len(close) - 1):
        value = buying[states[bar]]
        sides[bar] = side(value, draw(bar), epsilon)
        buying[states[bar]] = value + alpha * (close[bar + 1] / close[bar] - 1 - value)
    return sides


@kernel(fastmath=True)
def equity(close: Floats, sides: Sides, day_ends: Integers) -> Floats:
    """Returns the equity at the start and at each day's end."""
    curve = np.full(len(day_ends) + 1, CAPITAL)
    money, shares, bar = CAPITAL, 0.0, LOOKBACK
    for day, last in enumerate(day_ends):
        while bar < last:
            # Multiplying by 0 or 1 avoids a branch that would be mispredicted half the time.
            turns = 1.0 * (sides[bar] != sides[bar - 1])
            shares = shares * (1 - turns) + money * (turns * sides[bar] / close[bar])
            money += shares * (close[bar + 1] - close[bar])
            bar += 1
        curve[day + 1] = money
    return curve


@kernel(fastmath={"contract"})  # reordered sums would turn a tie in Q into a sale
def step_together(close: Floats, states: States, day_ends: Integers, alphas: Floats, epsilons: Floats) -> Floats:
    """Returns the equity by day, epsilon and alpha. Epsilons share Q, and the loops over alphas are vectorised."""
    width = len(alphas)
    curves = np.full((len(day_ends) + 1, len(epsilons), width), CAPITAL)
    money, shares = curves[0].copy(), np.zeros((len(epsilons), width))
    buying, greedy = np.zeros((STATES, width)), np.empty(width)
    bar = LOOKBACK
    for day, last in enumerate(day_ends):
        while bar < last:
            state, chance = states[bar], draw(bar)
            per_dollar, change = 1 / close[bar], close[bar + 1] - close[bar]
            reward = close[bar + 1] / close[bar] - 1
            for a in range(width):
                value = buying[state, a]
                greedy[a] = per_dollar if value >= 0 else -per_dollar
                buying[state, a] = value + alphas[a] * (reward - value)
            for e in range(len(epsilons)):
                explores, random = chance < epsilons[e], per_dollar * side(0.0, chance, epsilons[e])
                for a in range(width):
                    best, held, worth = greedy[a], shares[e, a], money[e, a]
                    wanted = random if explores else best
                    held = held if held * wanted > 0 else worth * wanted
                    shares[e, a], money[e, a] = held, worth + held * change
            bar += 1
        curves[day + 1] = money
    return curves


@kernel(parallel=True)
def sweep(close: Floats, states: States, day_ends: Integers, alphas: Floats, epsilons: Floats, threads: int) -> Floats:
    """Returns the equity by alpha, epsilon and day, with the epsilons dealt out to the threads."""
    curves = np.empty((len(alphas), len(epsilons), len(day_ends) + 1))
    for thread in numba.prange(threads):
        first, end = len(epsilons) * np.int64(thread) // threads, len(epsilons) * np.int64(thread + 1) // threads
        curves[:, first:end] = step_together(close, states, day_ends, alphas, epsilons[first:end]).T
    return curves
