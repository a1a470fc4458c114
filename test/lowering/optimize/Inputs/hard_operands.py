"""Writes two arrays of floats that are hard to divide: hard_operands.py DTYPE A.npy B.npy.

Each run of 16 shares its exponent, so whole batches lie on either side of each limit.
"""

import sys

import numpy as np

dtype, *paths = sys.argv[1:]
info, random = np.finfo(dtype), np.random.default_rng(1)
runs, ones, top = 1 << 14, (1 << info.nmant) - 1, (1 << info.nexp) - 1


def pick(edges, high, shape):
    return np.where(
        random.random(shape) < 0.5, random.choice(edges, shape), random.integers(0, high + 1, shape)
    ).astype(np.uint64)


for path in paths:
    near_limits = [*range(70), *range(top - 12, top + 1), *range(top // 2 - 8, top // 2 + 8)]
    exponents = pick(near_limits, top, (runs, 1))
    fractions = pick([0, 1, 2, 3, ones, ones - 1, ones - 2, ones // 2 + 1], ones, (runs, 16))
    signs = random.integers(0, 2, (runs, 1)).astype(np.uint64) << np.uint64(info.nexp)
    bits = (signs | exponents) << np.uint64(info.nmant) | fractions
    np.save(path, bits.astype(f"u{info.bits // 8}").view(dtype).ravel())
