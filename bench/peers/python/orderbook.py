"""Trains the order-book scalper of docs/orderbook.md, as `--preset paper --reward mtm` does on ten levels.

qtrade also runs three baselines, and keeps lots and fills. The draws differ, so the profits agree only roughly.
"""

import numba
import numpy as np

from jit import Floats, draw, kernel

EPISODES, RANDOM_EPISODES, HORIZON, FINAL_EPSILON = 1000, 50, 300, 0.001
ALPHA, GAMMA, PENALTY, LIMIT = 0.0005, 0.8, 0.05, 10.0
QUOTES = 20
WIDTH = QUOTES + 1  # with the bias
BATCH, LANES = 15, 16  # one idle lane makes a whole number of vectors
MEMORY = 1 << 13  # steps kept for replay
BID, ASK = 0, 2  # rows of the best prices, each followed by its size


def scales(book: Floats) -> tuple[Floats, Floats, float]:
    """Returns the features' means and inverse spreads, and the money that is a reward of 1, from early snapshots."""
    early = book[:, :20_000]
    mid = (early[BID] + early[ASK]) / 2
    features = (early[0::2] - mid) * early[1::2]
    money = 2 * (np.diff(mid).std() + np.mean(early[ASK] - early[BID]))
    return features.mean(axis=1), 1 / features.std(axis=1), float(money)


@kernel(inline=True, fastmath=True)
def squash(x: float) -> float:
    """Returns tanh within 2e-3 by its [5/4] Pade approximant, which vectorises where libm's does not."""
    x = max(-3.64, min(3.64, x))
    square = x * x
    return x * (945 + square * (105 + square)) / (945 + square * (420 + 15 * square))


@kernel(inline=True, fastmath=True)
def worth(score: float, position: float) -> float:
    """Returns the Q of any action that leads to the position."""
    return squash(score * position) - PENALTY * abs(position)


@kernel(inline=True, fastmath=True)
def score_of(theta: Floats, features: Floats, slot: np.uint64) -> float:
    score = 0.0
    for i in range(WIDTH):
        score += features[slot, i] * theta[i]
    return score


@kernel(inline=True, fastmath=True)
def choose(score: float, position: float, chance: float, epsilon: float) -> float:
    if chance < epsilon:
        return float(int(3 * chance / epsilon) - 1)
    hold, buy, sell = worth(score, position), worth(score, position + 1), worth(score, position - 1)
    return 0.0 if hold >= max(buy, sell) else 1.0 if buy >= sell else -1.0


@kernel(fastmath=True)
def train(book: Floats, means: Floats, inverses: Floats, money: float, seed: int) -> Floats:
    """Returns each episode's profit."""
    profits, theta = np.zeros(EPISODES), np.zeros(WIDTH)
    # Snapshots take slots in turn, so a step's next state is in the next slot. An episode's last teaches nothing.
    features = np.ones((MEMORY, WIDTH))
    positions, rewards, discounts = np.zeros(MEMORY), np.zeros(MEMORY), np.zeros(MEMORY)
    slots = np.zeros(BATCH, np.uint64)
    scores, next_scores, held = np.zeros(LANES), np.zeros(LANES), np.zeros(LANES)
    paid, discount, steps = np.zeros(LANES), np.zeros(LANES), np.zeros(LANES)
    mask, seen = np.uint64(MEMORY - 1), 0
    for episode in range(EPISODES):
        left = min(1.0, (EPISODES - 1 - episode) / (EPISODES - RANDOM_EPISODES))
        epsilon = FINAL_EPSILON + (1 - FINAL_EPSILON) * left * left
        first = int(draw(-seed * EPISODES - episode) * (book.shape[1] - HORIZON))
        position, last = 0.0, first + HORIZON - 1
        for now in range(first, last + 1):
            slot, key = np.uint64(seen) & mask, (seed << 32) + seen * LANES
            mid = (book[BID, now] + book[ASK, now]) / 2
            for i in range(QUOTES):
                features[slot, i] = ((book[2 * i, now] - mid) * book[2 * i + 1, now] - means[i]) * inverses[i]
            seen += 1
            if now == last:
                positions[slot] = 0
                break
            action = choose(score_of(theta, features, slot), position, draw(key + BATCH), epsilon)
            touch = ASK if action > 0 else BID
            filled = action * min(1.0, book[touch + 1, now], LIMIT - action * position)
            position += filled
            next_mid = (book[BID, now + 1] + book[ASK, now + 1]) / 2
            profit = position * (next_mid - mid) - filled * (book[touch, now] - mid)
            profits[episode] += profit
            positions[slot], rewards[slot], discounts[slot] = position, profit / money, GAMMA * (now + 1 < last)
            if seen <= BATCH:
                continue

            past = min(seen, MEMORY) - 1
            for b in range(BATCH):
                old = slots[b] = np.uint64(seen - 2 - int(draw(key + b) * past)) & mask
                scores[b] = score_of(theta, features, old)
                next_scores[b] = score_of(theta, features, (old + np.uint64(1)) & mask)
                held[b], paid[b], discount[b] = positions[old], rewards[old], discounts[old]
            for b in range(len(steps)):
                s, ahead = held[b], next_scores[b]
                future = max(worth(ahead, s), max(worth(ahead, s + 1), worth(ahead, s - 1)))
                level = squash(scores[b] * s)
                surprise = paid[b] + discount[b] * future - level + PENALTY * abs(s)
                steps[b] = surprise * s * (1 - level * level) * (ALPHA / BATCH)
            for b in range(BATCH):
                old, step = slots[b], steps[b]
                for i in range(WIDTH):
                    theta[i] += step * features[old, i]
    return profits


@kernel(parallel=True)
def train_seeds(book: Floats, means: Floats, inverses: Floats, money: float, seeds: int) -> Floats:
    profits = np.empty((seeds, EPISODES))
    for i in numba.prange(seeds):
        profits[i] = train(book, means, inverses, money, int(np.int64(i)) + 1)
    return profits
