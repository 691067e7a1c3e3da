"""The workloads on bars with vectorbt keeping the account. It has no learner, so numba still makes the decisions."""

from pathlib import Path

import numpy as np
import vectorbt

import load
import meanrev
import technical
from harness import ALPHA, CAPITAL, SWEEP_ALPHAS, SWEEP_EPSILONS, Compute, Figures, figures, main
from jit import Floats


def account(close: Floats, weights: Floats, *, shared: bool) -> Floats:
    """Returns the equity at each bar. Where a weight is NaN, nothing is ordered."""
    portfolio = vectorbt.Portfolio.from_orders(
        close,
        size=weights,
        size_type="targetpercent",
        init_cash=CAPITAL,
        cash_sharing=shared,
        call_seq="auto" if shared else "default",
    )
    return np.asarray(portfolio.value())


def weekly(path: Path) -> Compute:
    close, week_ends = load.panel(path)

    def compute(epsilon: float) -> list[Figures]:
        weights = np.full_like(close, np.nan)
        weights[week_ends] = meanrev.targets(close, week_ends, ALPHA, epsilon)
        return [figures(account(close, weights, shared=True), ALPHA, epsilon)]

    return compute


def trade(bars: load.Bars, alpha: float, epsilons: list[float]) -> list[Figures]:
    states, runs = technical.encode(bars.close, bars.volume), []
    for epsilon in epsilons:
        sides = technical.decide(bars.close, states, alpha, epsilon)
        equity = account(bars.close, np.where(sides == np.roll(sides, 1), np.nan, sides), shared=False)
        runs.append(figures(np.insert(equity[bars.day_ends], 0, CAPITAL), alpha, epsilon))
    return runs


def single(path: Path) -> Compute:
    bars = load.bars(path)
    return lambda epsilon: trade(bars, ALPHA, [epsilon])


def first_of_grid(path: Path) -> Compute:
    """Runs the sweep's first alpha alone, since the points share no work and the whole takes minutes."""
    bars = load.bars(path)
    return lambda _: trade(bars, SWEEP_ALPHAS[0], list(SWEEP_EPSILONS))


if __name__ == "__main__":
    main({"meanrev": weekly, "technical": single, "sweep": first_of_grid})
