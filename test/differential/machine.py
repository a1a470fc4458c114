"""The reference: runs all threads of a launch in step, under a mask.

For a race-free kernel any order of threads gives the same result. The machine also proves that a
launch is free of races and undefined behaviour, so the generator may take chances.
"""

import math
from dataclasses import dataclass

import numpy as np
from values import ATOMICS, from_bits, to_bits, unsigned

MOST_WORK = 15_000_000  # ops times threads
STEP_WORK = 1500  # what an op costs however few threads there are
NOBODY, ATOMIC = -1, -2


class RejectedError(Exception):
    """The launch has no single right answer, or takes too long to work out."""


class Memory:
    def __init__(self, bits, type):
        self.type = type
        self.bits = bits.reshape(-1, type.lanes) if type.lanes else bits
        self.reads, self.writes = [], []  # of (addresses, threads), since the last check

    def check_races(self):
        if self.writes:
            writer = np.full(len(self.bits), NOBODY, np.int32)
            for addresses, threads in self.writes:
                writer[addresses] = threads
            for addresses, threads in self.reads + self.writes:
                found = writer[addresses]
                if ((found != threads) & (found != NOBODY)).any():
                    raise RejectedError("race")
        self.reads, self.writes = [], []


@dataclass
class View:
    memory: Memory
    offset: object  # a number, or one for each thread
    sizes: list
    strides: list


class Machine:
    """Of `grid`, it runs the corner `busy`. The other blocks must fail the kernel's bounds test."""

    def __init__(self, grid, busy, block, arguments):
        self.grid, self.busy, self.block, self.values = grid, busy, block, dict(arguments)
        self.block_size = math.prod(block)
        self.count = math.prod(busy) * self.block_size
        self.threads = np.arange(self.count, dtype=np.int32)
        self.mask = np.ones(self.count, bool)
        self.shared = []  # memories whose accesses a barrier orders
        self.work = 0

    def run(self, steps, mask):
        outer, self.mask = self.mask, mask
        self.work += (len(steps) + 4) * (self.count + STEP_WORK)
        if self.work > MOST_WORK:
            raise RejectedError("too long")
        for step in steps:
            step(self)
        self.mask = outer

    def forbid(self, condition, reason):
        if (condition & self.mask).any():
            raise RejectedError(reason)

    def forbid_nan(self, x):
        """A NaN's bits differ between devices."""
        if x.dtype.kind == "f":
            self.forbid(np.isnan(x), "NaN")

    def id(self, name, axis):
        if name in ("block_dim", "grid_dim"):
            return np.array([(self.block if name == "block_dim" else self.grid)[axis]], np.int64)
        if name == "global_id":
            return self.id("block_id", axis) * self.block[axis] + self.id("thread_id", axis)
        sizes, unit = (self.block, 1) if name == "thread_id" else (self.busy, self.block_size)
        return (self.threads // (unit * math.prod(sizes[:axis])) % sizes[axis]).astype(np.int64)

    def for_each_thread(self, x):
        return x if x.shape[-1] == self.count else np.broadcast_to(x, (*x.shape[:-1], self.count))

    def addresses(self, view, indices):
        address = np.zeros(1, np.int64) + view.offset
        for index, size, stride in zip(indices, view.sizes, view.strides, strict=True):
            self.forbid(unsigned(index) >= size, "out of bounds")
            address = address + index * stride
        address = self.for_each_thread(address)[self.mask]
        if (unsigned(address) >= len(view.memory.bits)).any():
            raise RejectedError("outside the part that is filled")
        return address

    def load(self, view, indices):
        memory, addresses = view.memory, self.addresses(view, indices)
        memory.reads.append((addresses, self.threads[self.mask]))
        bits = np.zeros((self.count, *memory.bits.shape[1:]), memory.bits.dtype)
        bits[self.mask] = memory.bits[addresses]
        return from_bits(bits, memory.type).T

    def store(self, x, view, indices):
        memory, addresses = view.memory, self.addresses(view, indices)
        self.forbid_nan(x)
        memory.writes.append((addresses, self.threads[self.mask]))
        memory.bits[addresses] = self.for_each_thread(to_bits(x, memory.type)).T[self.mask]

    def atomic(self, kind, x, view, indices, is_owned):
        """Gives the old value, which means something only if no other thread has the element."""
        old = self.load(view, indices) if is_owned else None
        memory, addresses = view.memory, self.addresses(view, indices)
        memory.writes.append((addresses, self.threads[self.mask] if is_owned else ATOMIC))
        function, is_unsigned = ATOMICS[kind]
        table, x = memory.bits.view(x.dtype), self.for_each_thread(x)[self.mask]
        if is_unsigned:
            table, x = unsigned(table), unsigned(x)
        function.at(table, addresses, x)
        return old

    def require_whole_blocks(self):
        blocks = self.mask.reshape(-1, self.block_size)
        if (blocks != blocks[:, :1]).any():
            raise RejectedError("divergent barrier")

    def barrier(self):
        self.require_whole_blocks()
        for memory in self.shared:
            memory.check_races()

    def allocate(self, type, size, is_shared):
        owners = self.threads // (self.block_size if is_shared else 1)
        count = (int(owners[-1]) + 1) * size * max(1, type.lanes)
        memory = Memory(np.zeros(count, f"i{type.bits // 8}"), type)
        if is_shared:
            self.shared.append(memory)
        return View(memory, owners.astype(np.int64) * size, [size], [1])

    def shuffle(self, mode, x, offset):
        self.require_whole_blocks()
        lane = self.threads % 32
        source = {"xor": lane ^ offset, "up": lane - offset, "down": lane + offset, "idx": offset}
        valid = self.for_each_thread((source[mode] >= 0) & (source[mode] < 32))
        threads = self.threads - lane + np.where(valid, source[mode], lane)
        return self.for_each_thread(x)[threads], valid

    def sum_groups(self, x, size):
        self.require_whole_blocks()
        sums = self.for_each_thread(x).reshape(-1, size).sum(axis=1, dtype=x.dtype)
        return np.repeat(sums, size)
