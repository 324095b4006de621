"""Loops that never call `evaluate`. Run as a script, this counts what one of them takes.

That needs a process of its own, in which no loop has been seen and no kernel built.
"""

import json
import sys

import numpy as np
from checks import new_programs, resident

import gpuarr as ga

LENGTHS = 100, 400
ROW_BYTES = 1024


def oscillator(xp, table, start, steps):
    q, p = start[0], start[1]
    for _ in range(steps):
        q = q + 0.01 * p
        p = p - 0.01 * xp.sin(q)
    return q, p


def clipped_and_read(xp, table, start, steps):
    a, b, seen = start[0], start[1], []
    for step in range(steps):
        a = a + 0.01 * (xp.exp(-b) - a)
        b = b + 0.01 * (a - b * b)
        if step % 7 == 0:
            a = xp.clip(a, 0.1, 0.9)
        if step % 10 == 0:
            seen.append(float(b.sum()))
    return a, b, np.float32(seen)


def towards_random_rows(xp, table, start, steps):
    w = start[0]
    for row in np.random.default_rng(1).integers(len(table), size=steps).tolist():
        w = w + 0.1 * (table[row] - w)
    return (w,)


def with_history(xp, table, start, steps):
    x, history = start[0], []
    for _ in range(steps):
        x = 0.99 * x + 0.01
        history.append(x)
    return tuple(history)


def runge_kutta(xp, table, start, steps):
    def slope(x, y, z):
        return 0.1 * (y - x), x * (0.5 - z) - y, x * y - 0.3 * z

    def moved(state, slopes, h):
        return [each + h * k for each, k in zip(state, slopes, strict=True)]

    state, h = (start[0], start[1], start[2]), 0.01
    for _ in range(steps):
        k1 = slope(*state)
        k2 = slope(*moved(state, k1, h / 2))
        k3 = slope(*moved(state, k2, h / 2))
        k4 = slope(*moved(state, k3, h))
        total = [a + 2 * b + 2 * c + d for a, b, c, d in zip(k1, k2, k3, k4, strict=True)]
        state = moved(state, total, h / 6)
    return tuple(state)


def measure(loop):
    """For each length of run: the programs that were new, and the bytes in use at its end."""
    data = np.random.default_rng(0).random((50, ROW_BYTES // 4), np.float32)
    table, start = resident(data), [resident(row) for row in data[:3]]
    for steps in LENGTHS:
        with ga.profile() as profile:
            results = loop(ga, table, start, steps)
            used = table.device.memory().used
            actual = [np.asarray(each) for each in results]
            ga.synchronize()
        for pair in zip(actual, loop(np, data, data, steps), strict=True):
            np.testing.assert_allclose(*pair, rtol=1e-3, atol=1e-4)
        yield new_programs(profile), used


if __name__ == "__main__":
    print(json.dumps(list(measure(globals()[sys.argv[1]]))))
