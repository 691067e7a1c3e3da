"""Reads the files of `qtrade data generate` with polars, taking only the columns that are needed."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl

from jit import Floats, Integers

# Text with a stated format is parsed much faster than a column declared as Datetime.
MOMENT = pl.col("timestamp").str.to_datetime("%Y-%m-%dT%H:%M:%S", time_unit="ms", cache=False)


class Panel(NamedTuple):
    close: Floats  # a row a day and a column a symbol, in the order of their names
    week_ends: Integers


class Bars(NamedTuple):
    close: Floats
    volume: Integers
    day_ends: Integers


def ends(periods: Integers) -> Integers:
    """Returns the last index of each run of equal values."""
    return np.flatnonzero(np.concatenate((periods[:-1] != periods[1:], [True])))


def panel(path: Path) -> Panel:
    """Reads daily bars of symbols that all trade every day."""
    table = pl.read_csv(path, columns=["timestamp", "symbol", "close"], schema_overrides={"symbol": pl.Categorical})
    dates = table["timestamp"].str.to_date("%Y-%m-%d", cache=False).to_physical().to_numpy()
    codes = table["symbol"].unique().sort().to_physical().to_numpy()
    column = np.empty(codes.max() + 1, np.int64)
    column[codes] = np.arange(len(codes))
    trades = np.bincount(dates) > 0
    row = np.cumsum(trades) - 1
    close = np.empty((row[-1] + 1, len(codes)))
    close[row[dates], column[table["symbol"].to_physical().to_numpy()]] = table["close"].to_numpy()
    monday = 4  # the first of the epoch
    return Panel(close, ends((np.flatnonzero(trades) - monday) // 7))


def bars(path: Path) -> Bars:
    """Reads one symbol's minute bars, oldest first."""
    table = pl.read_csv(path, columns=["timestamp", "close", "volume"]).with_columns(MOMENT)
    days = table["timestamp"].to_physical().to_numpy() // (24 * 60 * 60 * 1000)
    return Bars(table["close"].to_numpy(), table["volume"].to_numpy(), ends(days))


def book(path: Path) -> Floats:
    """Reads snapshots into a row for each column of the file: bid price, bid size, ask price, ask size, and so on."""
    table = pl.read_csv(path).with_columns(MOMENT)
    if not table["timestamp"].is_sorted():
        raise ValueError(f"{path} is not in order of time")
    return table.drop("timestamp").to_numpy().T
