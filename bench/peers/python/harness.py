"""Times one workload and prints its figures as JSON."""

import argparse
import json
import time
from collections.abc import Callable, Mapping
from pathlib import Path

import numpy as np

from jit import Floats

CAPITAL = 10_000.0
ALPHA = 0.3
SWEEP_ALPHAS = np.linspace(0.025, 1, 40)
SWEEP_EPSILONS = np.linspace(0, 0.24, 25)

type Figures = dict[str, float]
type Compute = Callable[[float], list[Figures]]
# A workload loads a file, and returns the rest of the work as a function of epsilon.
type Workload = Callable[[Path], Compute]


def figures(equity: Floats, alpha: float, epsilon: float) -> Figures:
    """Sums up a run, given its equity at the start and at each day's end, under the names of qtrade's columns."""
    returns = np.diff(equity) / equity[:-1]
    return {
        "alpha": alpha,
        "epsilon": epsilon,
        "total_return": equity[-1] / equity[0] - 1,
        "sharpe": np.sqrt(252) * np.mean(returns) / np.std(returns, ddof=1),
        "max_drawdown": np.min(equity / np.maximum.accumulate(equity)) - 1,
    }


def main(workloads: Mapping[str, Workload]) -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("workload", choices=workloads)
    parser.add_argument("rehearsal", type=Path, help="a small file, run untimed so that every kernel is compiled")
    parser.add_argument("data", type=Path)
    parser.add_argument("--epsilon", type=float, default=0.05, help="for meanrev and technical")
    arguments = parser.parse_args()
    workload = workloads[arguments.workload]
    workload(arguments.rehearsal)(arguments.epsilon)

    start, cpu = time.perf_counter_ns(), time.process_time_ns()
    compute = workload(arguments.data)
    loaded = time.perf_counter_ns()
    runs = compute(arguments.epsilon)
    done, cpu = time.perf_counter_ns(), time.process_time_ns() - cpu
    print(json.dumps({"load_ns": loaded - start, "compute_ns": done - loaded, "cpu_ns": cpu, "runs": runs}))
