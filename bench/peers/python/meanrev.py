"""The weekly long-short strategy, with the rules of `--preset paper`."""

import numpy as np

from harness import CAPITAL
from jit import Floats, Integers, draw, kernel, side

QUANTILE = 0.05


@kernel()
def targets(close: Floats, week_ends: Integers, alpha: float, epsilon: float) -> Floats:
    """Returns each symbol's share of equity at each week's end. No two returns may tie at a cut."""
    names = close.shape[1]
    count = max(1, int(names * QUANTILE))
    weights = np.zeros((len(week_ends), names))
    buying = np.zeros(2)  # Q of buying a loser and a winner; that of selling is its negative
    state = np.full(names, -1)
    for week in range(1, len(week_ends)):
        returns = close[week_ends[week]] / close[week_ends[week - 1]] - 1
        for name in range(names):
            if state[name] >= 0:
                buying[state[name]] += alpha * (returns[name] - buying[state[name]])
        ranked = np.partition(returns, (count - 1, names - count))
        buys, row = 0, weights[week]
        for name in range(names):
            state[name] = 0 if returns[name] <= ranked[count - 1] else 1 if returns[name] >= ranked[-count] else -1
            if state[name] >= 0:
                row[name] = side(buying[state[name]], draw(week * names + name), epsilon)
                buys += row[name] > 0
        for name in range(names):
            if state[name] >= 0:
                row[name] /= 2 * (buys if row[name] > 0 else 2 * count - buys)
    return weights


@kernel(fastmath=True)
def equity(close: Floats, week_ends: Integers, weights: Floats) -> Floats:
    """Returns the equity at each day's close."""
    curve = np.full(len(close), CAPITAL)
    for week in range(len(week_ends) - 1):
        start = week_ends[week]
        shares = curve[start] * weights[week] / close[start]
        for day in range(start + 1, week_ends[week + 1] + 1):
            profit = 0.0
            for name in range(len(shares)):
                profit += shares[name] * (close[day, name] - close[start, name])
            curve[day] = curve[start] + profit
    return curve
