"""Random launches of a kernel: geometry, sizes, and where the arrays lie in memory.

Each aspect of a launch has dice of its own, and is tidy or odd. A first launch is mostly tidy, so
that its variant takes many guards. The next one mostly repeats it with one aspect made odd: a
guard that is missing shows only where it is the only one that fails.
"""

import math
from dataclasses import replace

import numpy as np
from arrays import TURNS
from buffers import GUARD_BYTES, Placement, new_buffer, round_up
from dice import Dice
from expressions import HUGE, SMALL
from machine import Machine, RejectedError
from values import ATOMICS, fit

LARGE = 1 << 17  # threads from which the cost model coarsens
MOST_BLOCKS = 65535  # along y or z
MOST_ELEMENTS = 1 << 20
TABLE_BYTES = 32 << 20  # a table for which kopt streams the other arrays
# The aspects that a theme's guards are about. Its launches change these more often.
FOCUS = {
    "in place": ["overlap"],
    "map rows": ["repeated"],
    "table": ["reversed", "turns", "twice"],
    "arithmetic": ["scalar 0", "scalar 1"],
}


class Launch:
    """Raises RejectedError unless the launch has one right answer. That is `digests`.

    `scale` is "small", "large", or "idle": a large grid of which only a corner is in bounds.
    """

    def __init__(self, kernel, dice, earlier, scale, most_bytes):
        self.kernel, self.dice, self.scale, self.most_bytes = kernel, dice, scale, most_bytes
        self.aspects = dict(earlier.aspects) if earlier and dice.chance(0.9) else {}
        focus = kernel.idiom.focus if kernel.idiom else FOCUS.get(kernel.theme, [])
        names = [*self.aspects, *[x for x in focus if x in self.aspects] * 6]
        for name in dice.sample(names, dice.pick(1, 1, 2) * bool(names)):
            self.aspects[name] = dice.random(), not self.aspects[name][1] or dice.chance(0.5)
        self.oddness = dice.pick(0, 0, 0.15, 0.4)
        self.block = self.choose_block()
        self.extents = self.choose_extents()
        self.busy, self.grid = self.choose_grid()
        self.scalars = {
            x: self.choose_scalar(x) if extent is None else self.extents[extent]
            for x, extent in kernel.scalars.items()
        }
        self.placements = {}
        far, overlapping = self.choose_array("far"), self.choose_array("overlap")
        for array in kernel.arrays:
            self.placements[array.parameter] = self.place(array, array is far)
        if overlapping:
            self.overlap(overlapping)
        self.buffers = list(dict.fromkeys(p.buffer for p in self.placements.values()))
        self.digests = self.evaluate()

    def aspect(self, name):
        """Gives its dice, and whether it is odd."""
        if name not in self.aspects:
            self.aspects[name] = self.dice.random(), self.dice.chance(self.oddness)
        seed, is_odd = self.aspects[name]
        return Dice(seed), is_odd

    # ---- Geometry

    def choose_block(self):
        kernel, (dice, is_odd) = self.kernel, self.aspect("block")
        sizes = [1, 2, 4, 4, 8, 8, 16, 32, 32, 64, 128, 256] + [3, 7, 24, 96] * 2 * is_odd
        sizes = (kernel.idiom and kernel.idiom.blocks) or sizes
        most = 256 if kernel.is_cooperative else 1024
        while True:
            block = [1, 1, 1]
            for axis in [0] if kernel.ids == "linear" else kernel.axes:
                block[axis] = dice.choice(sizes)
            count = math.prod(block)
            is_whole = count % 32 == 0 or not kernel.statements.uses_warps
            if count <= most and block[2] <= 64 and is_whole:
                return block

    def choose_extents(self):
        kernel, (dice, _) = self.kernel, self.aspect("shape")
        threads = LARGE if self.scale == "large" else dice.pick(20, 100, 300, 600, 1500, 3000)
        threads = dice.pick(20, 140, 270) if kernel.walks_rows else threads
        evenness, unit = dice.pick(0.3, 0.3, 1), dice.pick(4, 8, 16)
        shares = [dice.uniform(evenness, 1) for _ in range(kernel.rank)]
        shares[0] += (evenness < 1) * 0.5
        extents = {}
        for number, share in enumerate(shares):
            size = math.ceil(threads ** (share / sum(shares)))
            size = round_up(size, unit if size >= unit else 1)
            dice, is_odd = self.aspect(f"extent {number}")
            extents[number] = max(0, size + is_odd * dice.pick(*[1, -1, 2, 3, 4] * 3, -size))
        dice, is_odd = self.aspect("turns")
        turns = [1, 2, 3, 5, 9, 10, 17, 35, 43, 0] if is_odd else [2, 3, 4, 4, 8, 12, 16, 48]
        if kernel.walks_rows or kernel.theme == "accumulate":
            turns = [0, 1, 17, 45, 50, 67] if is_odd else [16, 48, 48, 64]
        extents[TURNS] = dice.choice(turns)
        if kernel.ids == "linear" and kernel.rank == 3 and threads >= 300 and extents[0]:
            extents[0] += 24 * (extents[0] < 24)  # shorter rows are not made an axis
        if kernel.idiom:
            extents |= kernel.idiom.extents(self)
        if kernel.bounds == "none":
            for number, axis in enumerate([0] if kernel.ids == "linear" else kernel.axes):
                extents[number] = round_up(max(1, extents[number]), self.block[axis])
        return extents

    def choose_grid(self):
        """Gives the blocks that may have work, and the grid."""
        kernel, (dice, is_odd) = self.kernel, self.aspect("grid")
        extents = [self.extents[number] for number in range(kernel.rank)]
        spans = (
            {0: math.prod(extents)}
            if kernel.ids == "linear"
            else dict(zip(kernel.axes, extents, strict=True))
        )
        covering = [max(1, -(-spans.get(axis, 1) // self.block[axis])) for axis in range(3)]
        if kernel.ids == "linear blocks":
            covering, spans = [math.prod(covering), 1, 1], [0]
        grid, axes = covering[:], list(spans)
        for axis in axes:
            if dice.chance(0.6 if kernel.bounds == "stride" else 0.4 * is_odd):
                grid[axis] = max(1, dice.pick(grid[axis] - 1, grid[axis] // 2, grid[axis] // 5))
            elif is_odd and kernel.bounds != "none":
                grid[axis] += dice.pick(0, 1, 2, 5)
        spare = [axis for axis in range(3) if axis not in axes]
        if spare and not kernel.statements.outputs and self.aspect("twice")[1]:
            # The kernel ignores these, so its atomics count again.
            for axis in spare[: self.aspect("twice")[0].pick(1, 1, 1, 2)]:
                grid[axis] = covering[axis] = 2
        if kernel.bounds not in ("test", "stride") or kernel.counts_outside:
            return grid, grid
        if is_odd and axes[-1] and dice.chance(0.5):  # past CUDA's limit, so it runs in pieces
            tall = [*grid[: axes[-1]], 2 * MOST_BLOCKS + 5, *grid[axes[-1] + 1 :]]
            grid = tall if math.prod(tall) * math.prod(self.block) <= 16 * LARGE else grid
        dice = Dice(self.aspects["shape"][0])
        threads = LARGE * dice.pick(1, 1, 2, 2, 4, 8) * (self.scale == "idle")
        threads //= 16 if kernel.walks_rows else 2 if kernel.statements.tables else 1
        while math.prod(grid) * math.prod(self.block) < threads:
            grid[dice.choice(axes)] *= 2
        return list(map(min, grid, covering)), grid

    def choose_scalar(self, parameter):
        type = parameter.type
        if type.is_float:
            return self.dice.randint(-16, 16) / 8
        free = [x for x, extent in self.kernel.scalars.items() if extent is None]
        dice, is_odd = self.aspect(f"scalar {free.index(parameter)}")
        number, largest = dice.choice(SMALL), 2 ** (type.bits - 1) - 1
        is_far = self.kernel.theme == "far ids"
        if type.bits == 64 and (is_far or dice.chance(0.25)):
            number += 2**40  # so that guards are about 64 bits from the start
        if is_odd and is_far:
            number = largest - dice.randrange(4)
        elif is_odd:
            huge = dice.choice([*HUGE, 2**62 + 1]) * dice.pick(1, 1, -1)
            number = dice.pick(-number, -number, 0, huge, largest, largest - 9)
        return int(fit(np.array([number]), type)[0])

    # ---- Memory

    def choose_array(self, aspect):
        dice, is_odd = self.aspect(aspect)
        return dice.choice(self.kernel.arrays) if is_odd else None

    def far_elements(self, array):
        """A distance near a limit of 32 bits, in bytes or in elements; or 0."""
        size, dice = array.element.bytes, self.dice
        limits = [2**31 // size, 2**32 // size, 2**31 - 2**24, *[2**31, 2**32] * 2]
        limits = [x for x in limits if x * size <= self.most_bytes and not array.is_narrow]
        return dice.choice(limits or [0])

    def oddity(self, name, array):
        """Dice, if the array's layout is odd in this way. All arrays roll the same numbers."""
        dice, is_odd = self.aspect(name)
        if not is_odd:
            return None
        is_chosen = Dice(f"{dice.random()} {array.parameter}").chance(0.5)
        return dice if dice.chance(0.5) or is_chosen else None

    def choose_sizes(self, array):
        sizes = array.sizes(self.extents)
        for axis, static in enumerate(array.static_sizes()):
            may_grow = static == "?" and (array, axis) not in self.kernel.measured
            if may_grow and (dice := self.oddity("larger", array)):
                sizes[axis] += dice.pick(1, 2, 4, 16)
        if math.prod(sizes) > MOST_ELEMENTS:
            raise RejectedError("too long")
        return sizes

    def choose_strides(self, array, sizes):
        """Gives the strides, the axes from the fastest on, and the elements that they span."""
        order, is_any = list(range(array.rank)), array.layout == "any"
        has_rows = array.layout != "identity" and array.rank > 1
        if array.layout != "columns" and not (
            is_any and has_rows and self.oddity("transposed", array)
        ):
            order.reverse()
        # A stride of 1 becomes a constant, whose guard would hide those on a table's ends.
        is_spaced = is_any and (array.role in ATOMICS or self.oddity("spaced", array))
        strides, span = [0] * array.rank, 2 if is_spaced else 1
        dice = has_rows and self.oddity("padded", array)
        for axis in order:
            strides[axis] = span
            span *= max(1, sizes[axis])
            if dice:
                span = dice.pick(span + 1, span + 2, span + 3, span + 16, round_up(span, 16))
        return strides, order, span

    def place(self, array, is_far):
        dice, size, sizes = self.dice, array.element.bytes, self.choose_sizes(array)
        strides, order, span = self.choose_strides(array, sizes)
        is_odd = bool(self.oddity("misaligned", array))
        start = GUARD_BYTES // size + is_odd * dice.randint(1, 5)
        placement = Placement(new_buffer(dice, array, span + 5), start, sizes, strides)
        far = is_far and self.far_elements(array)
        if array.base:
            far = far or array.is_table * TABLE_BYTES // size
            return self.place_after_base(array, placement, far)
        static = array.static_strides()
        free = [axis for axis in order if static[axis] == "?" and array.layout != "identity"]
        if far and (outer := order[-1]) in free and 2 <= sizes[outer] <= 300:
            buffer = placement.buffer = new_buffer(dice, array, strides[outer] + 5)
            strides[outer] = round_up(far // (sizes[outer] - 1), 16) + dice.pick(-16, 0, 16, 4096)
            buffer.rows, buffer.pitch = sizes[outer], strides[outer] * size
        elif free and (dice := self.oddity("reversed", array)):
            axis = dice.choice(free)
            placement.offset += max(0, sizes[axis] - 1) * strides[axis]
            strides[axis] *= -1
        elif free and (dice := self.oddity("repeated", array)):
            strides[dice.choice(free)] = 0  # a race, unless it is read or stays within a thread
        return placement

    def place_after_base(self, array, placement, far):
        """Grows the array at its start, by as many elements as the kernel will skip."""
        (size,), (stride,) = placement.sizes, placement.strides
        dice, is_odd = self.aspect(array.base.name)
        base = dice.randint(0, 9) if is_odd else dice.pick(0, 16, 32)
        if stride == 1 and far:
            is_short = far == 2**32 and array.base.type.bits == 32
            base += far - round_up(size + 64 if is_short else dice.pick(size // 2, size, 0), 16)
        lead = round_up(base * stride, 16)
        placement.buffer.lead = lead * array.element.bytes
        placement.offset += lead - base * stride
        placement.sizes = [size + base]
        self.scalars[array.base] = int(fit(np.array([base]), array.base.type)[0])
        return placement

    def overlap(self, array):
        """Puts the array on another, or next to it by an element. That may be a race."""
        dice, _ = self.aspect("overlap")
        for other in sorted(self.kernel.arrays, key=lambda other: other.role == array.role):
            placed = self.placements[other.parameter]
            if (
                other is not array
                and (other.memref(), placed.sizes) == (array.memref(), array.sizes(self.extents))
                and {array.role, other.role} <= {"in", "out"}
                and not (array.is_restricted or other.is_restricted)
                and not (array.base or other.base or placed.buffer.pitch)
            ):
                offset = placed.offset + dice.pick(0, 0, 0, 0, 0, 0, 1, -1)
                self.placements[array.parameter] = replace(placed, offset=offset)
                return

    def evaluate(self):
        if math.prod(self.busy) * math.prod(self.block) > 4 * LARGE:
            raise RejectedError("too long")
        memories = {buffer: buffer.fill() for buffer in self.buffers}
        arguments = {x: fit(np.array([number]), x.type) for x, number in self.scalars.items()}
        for parameter, placement in self.placements.items():
            arguments[parameter] = placement.view(memories[placement.buffer])
        machine = Machine(self.grid, self.busy, self.block, arguments)
        self.kernel.run(machine)
        for memory in [*memories.values(), *machine.shared]:
            memory.check_races()
        return [buffer.digest() for buffer in self.buffers]
