"""Allocations, their random contents, and the views of them that a kernel gets."""

from dataclasses import dataclass

import numpy as np
from machine import Memory, View
from values import BF16, F16, F32, F64

GUARD_BYTES = 64  # on each side of an array; they are part of the digest
GOLDEN, MIXER = 0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9
# The bits that stay random and those that are set, so that floats lie between 1/8 and 2.
FLOAT_MASKS = {
    F16: (0x8FFF, 0x3000),
    BF16: (0x81FF, 0x3E00),
    F32: (0x81FFFFFF, 0x3E000000),
    F64: (0x803FFFFFFFFFFFFF, 0x3FC0000000000000),
}


def scramble(words, first):
    """What `@scramble` of the host code gives for each word, counting from `first`."""
    x = words + np.arange(first, first + len(words), dtype=np.uint64) * np.uint64(GOLDEN)
    x = (x ^ (x >> np.uint64(30))) * np.uint64(MIXER)
    return x ^ (x >> np.uint64(31))


@dataclass(eq=False)
class Buffer:
    """An allocation. Only its rows are filled and checked, so a huge one costs little."""

    element: object
    seed: int
    keep: int
    set: int
    row_bytes: int
    rows: int = 1
    pitch: int = 0  # bytes from row to row
    lead: int = 0  # bytes before the first row
    words: np.ndarray = None  # the rows, while the reference runs

    @property
    def bytes(self):
        return self.lead + (self.rows - 1) * self.pitch + self.row_bytes

    def fill(self):
        seeds = np.full(self.rows * self.row_bytes // 8, self.seed, np.uint64)
        self.words = scramble(seeds, 0) & np.uint64(self.keep) | np.uint64(self.set)
        return Memory(self.words.view(f"i{self.element.bits // 8}"), self.element)

    def digest(self):
        return int(scramble(self.words, 0).sum(dtype=np.uint64).astype(np.int64))


@dataclass
class Placement:
    buffer: Buffer
    offset: int  # in elements from the allocation's start
    sizes: list
    strides: list

    def view(self, memory):
        """The reference holds the rows without the gaps between them."""
        buffer, size = self.buffer, self.buffer.element.bytes
        strides = [
            buffer.row_bytes // size if 0 < buffer.pitch == s * size else s for s in self.strides
        ]
        return View(memory, self.offset - buffer.lead // size, self.sizes, strides)


def round_up(number, multiple):
    return -(-number // multiple) * multiple


def new_buffer(dice, array, elements):
    element = array.element
    keep, set = FLOAT_MASKS.get(element.lane or element, (2**element.bits - 1, 0))
    if array.role == "addf":
        keep, set = 0, 0
    elif not element.is_float and dice.chance(0.3):
        keep = dice.pick(1, 15, 127)
    repeat = (2**64 - 1) // (2**element.bits - 1)
    size = round_up(elements * element.bytes + 2 * GUARD_BYTES, 16)
    return Buffer(element, dice.randrange(1000), keep * repeat, set * repeat, size)
