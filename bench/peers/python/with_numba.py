"""The four workloads with polars and numba."""

from pathlib import Path

import numba

import load
import meanrev
import orderbook
import technical
from harness import ALPHA, SWEEP_ALPHAS, SWEEP_EPSILONS, Compute, Figures, figures, main


def weekly(path: Path) -> Compute:
    close, week_ends = load.panel(path)

    def compute(epsilon: float) -> list[Figures]:
        weights = meanrev.targets(close, week_ends, ALPHA, epsilon)
        return [figures(meanrev.equity(close, week_ends, weights), ALPHA, epsilon)]

    return compute


def single(path: Path) -> Compute:
    close, volume, day_ends = load.bars(path)

    def compute(epsilon: float) -> list[Figures]:
        sides = technical.decide(close, technical.encode(close, volume), ALPHA, epsilon)
        return [figures(technical.equity(close, sides, day_ends), ALPHA, epsilon)]

    return compute


def scalper(path: Path) -> Compute:
    book = load.book(path)

    def compute(_: float) -> list[Figures]:
        profits = orderbook.train_seeds(book, *orderbook.scales(book), 10)
        return [{"train_final_reward": profits[:, -20:].mean()}]

    return compute


def grid(path: Path) -> Compute:
    close, volume, day_ends = load.bars(path)

    def compute(_: float) -> list[Figures]:
        states = technical.encode(close, volume)
        curves = technical.sweep(close, states, day_ends, SWEEP_ALPHAS, SWEEP_EPSILONS, numba.get_num_threads())
        return [
            figures(curves[a, e], alpha, epsilon)
            for a, alpha in enumerate(SWEEP_ALPHAS)
            for e, epsilon in enumerate(SWEEP_EPSILONS)
        ]

    return compute


if __name__ == "__main__":
    main({"meanrev": weekly, "technical": single, "orderbook": scalper, "sweep": grid})
