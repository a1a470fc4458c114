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
from values import fit

LARGE = 1 << 17  # threads from which the cost model coarsens
MOST_ELEMENTS = 1 << 20
TABLE_BYTES = 32 << 20  # a table for which kopt streams the other arrays
ODD_LAYOUTS = ["misaligned", "padded", "spaced", "transposed", "reversed", "repeated", "larger"]


class Launch:
    """Raises RejectedError unless the launch has one right answer. That is `digests`.

    `scale` is "small", "large", or "idle": a large grid of which only a corner is in bounds.
    """

    def __init__(self, kernel, dice, earlier, scale, most_bytes):
        self.kernel, self.dice, self.scale, self.most_bytes = kernel, dice, scale, most_bytes
        self.aspects = dict(earlier.aspects) if earlier and dice.chance(0.9) else {}
        for name in dice.sample(list(self.aspects), dice.pick(1, 1, 2) * bool(self.aspects)):
            self.aspects[name] = dice.random(), not self.aspects[name][1] or dice.chance(0.5)
        self.oddness = dice.pick(0, 0, 0.15, 0.5)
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
        if kernel.bounds not in ("test", "stride"):
            return grid, grid
        dice = Dice(self.aspects["shape"][0])
        threads = LARGE * dice.pick(1, 1, 2, 2, 4, 8) * (self.scale == "idle")
        while math.prod(grid) * math.prod(self.block) < threads:
            grid[dice.choice(axes)] *= 2
        return list(map(min, grid, covering)), grid

    def choose_scalar(self, parameter):
        type = parameter.type
        if type.is_float:
            return self.dice.randint(-16, 16) / 8
        dice, is_odd = self.aspect(parameter.name)
        number = dice.choice([*HUGE, 2**62 + 1, 0, 0, 1, 3] if is_odd else SMALL)
        return int(fit(np.array([-number if is_odd and dice.chance(0.3) else number]), type)[0])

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

    def choose_strides(self, array, dice, sizes, odd):
        """Gives the strides, the axes from the fastest on, and the elements that they span."""
        order = list(range(array.rank))
        is_any = array.layout == "any"
        if array.layout != "columns" and not (is_any and "transposed" in odd):
            order.reverse()
        strides, span = [0] * array.rank, dice.pick(2, 3) if is_any and "spaced" in odd else 1
        for axis in order:
            strides[axis] = span
            span *= max(1, sizes[axis])
            if array.layout != "identity" and "padded" in odd:
                span = dice.pick(span + 1, span + 2, span + 3, span + 16, round_up(span, 16))
        return strides, order, span

    def place(self, array, is_far):
        (dice, is_odd), size = self.aspect(array.parameter.name), array.element.bytes
        odd = dice.sample(ODD_LAYOUTS, dice.pick(1, 2, 3)) if is_odd else []
        odd += ["misaligned"] * (is_odd and array.layout == "identity" and dice.chance(0.5))
        sizes = array.sizes(self.extents)
        for axis, static in enumerate(array.static_sizes()):
            if "larger" in odd and static == "?" and (array, axis) not in self.kernel.measured:
                sizes[axis] += dice.pick(0, 1, 4, 16)
        if math.prod(sizes) > MOST_ELEMENTS:
            raise RejectedError("too long")
        strides, order, span = self.choose_strides(array, dice, sizes, odd)
        start = GUARD_BYTES // size + ("misaligned" in odd) * dice.randint(1, 5)
        placement = Placement(new_buffer(dice, array, span + 5), start, sizes, strides)
        far = is_far and self.far_elements(array)
        if array.base:
            far = far or array.is_table * TABLE_BYTES // size
            return self.place_after_base(array, dice, placement, far, is_odd)
        static = array.static_strides()
        free = [axis for axis in order if static[axis] == "?" and array.layout != "identity"]
        if far and (outer := order[-1]) in free and 2 <= sizes[outer] <= 300:
            buffer = placement.buffer = new_buffer(dice, array, strides[outer] + 5)
            strides[outer] = round_up(far // (sizes[outer] - 1), 16) + dice.pick(-16, 0, 16, 4096)
            buffer.rows, buffer.pitch = sizes[outer], strides[outer] * size
        elif free and "reversed" in odd:
            axis = dice.choice(free)
            placement.offset += max(0, sizes[axis] - 1) * strides[axis]
            strides[axis] *= -1
        elif free and "repeated" in odd:  # a race, unless it is read or stays within a thread
            strides[dice.choice(free)] = 0
        return placement

    def place_after_base(self, array, dice, placement, far, is_odd):
        """Grows the array at its start, by as many elements as the kernel will skip."""
        (size,), (stride,) = placement.sizes, placement.strides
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
