"""Kinds of kernel that a rewrite needs and chance would never give, each with its near misses.

An idiom chooses the arrays, the body and the sizes. Ids, parameters and launches vary as usual.
"""

from dataclasses import replace

from arrays import TURNS, Axis
from values import F32, F64, I8, I16, I32, I64, INDEX, INTEGER_OF_BITS

# Powers of two about the ends of the range in which divisions are quick, and of the type's.
RARE_POWERS = {
    F32: (-147, -135, -126, -123, -102, -100, -98, -64, 64, 100, 122, 124, 126, 127),
    F64: (-1070, -1040, -1022, -1019, -962, -960, -958, -512, 512, 1012, 1014, 1021, 1023),
}


class Idiom:
    ranks = (1, 2, 2, 3)
    elements = (F32, F32, I32, F64, I16, I8)
    layouts = ("identity", "identity", "identity", "rows", "any")
    bounds = ("test",) * 6 + ("none", "clamp", "stride")
    ids = None  # how threads find several coordinates, if not in any way
    blocks = None  # sizes along x, if not any
    scalars = None  # the types of the free parameters, if not any
    scales = ()  # pairs that replace weights of SCALES in fuzz.py
    focus = ()  # see FOCUS in launches.py
    flatness = 0.3  # the share of kernels that work out linear indices by themselves
    is_cooperative = False
    counts_outside = False  # threads that fail the bounds test have an effect too

    def __init__(self, dice):
        self.dice, self.rank = dice, dice.choice(self.ranks)
        self.element = dice.choice(self.elements)
        self.plain = [Axis(extent) for extent in reversed(range(self.rank))]

    def arrays(self):
        """The role, element and axes of each."""
        roles = ["out"] + ["in"] * self.dice.pick(1, 1, 2)
        return [(role, self.element, self.plain) for role in roles]

    def extents(self, launch):
        """Those that replace the usual ones."""
        return {}

    def interleaved(self, fields):
        if fields > 1 and self.dice.chance(0.5):
            return [*self.plain, Axis(None, margin=fields)]
        return [*self.plain[:-1], Axis(0, scale=fields)]


def field_of(s, array, field):
    """The place of one field of the thread's own record."""
    b, e = s.b, s.e
    indices = [
        b.constant(field, e.index_type)
        if axis.extent is None
        else b.add(b.mul(e.coordinates[axis.extent], axis.scale), field % axis.scale)
        for axis in array.axes
    ]
    return e.place(array, indices)


def if_inside(s, body):
    return s.b.branch(s.inside, body) if s.inside else body()


class Dense(Idiom):
    """Elementwise over arrays of one shape."""

    ranks = (2, 2, 3)
    bounds = ("test",) * 5 + ("none",)
    focus = ("grid", "grid", "padded", "larger")

    def arrays(self):
        self.counts_outside = self.dice.chance(0.12)
        return super().arrays() + [("addi", I32, [Axis(None, margin=1)])] * self.counts_outside

    def body(self, s, total):
        s.e.tidiness = 1
        for array in s.inputs:
            total = s.read(total, array)
        if self.dice.chance(0.12):
            total = s.e.mix(total, self.dice.choice(s.e.coordinates))
        if self.dice.chance(0.2):
            total = s.sequence(total, 1)
        s.write(s.reread(total) if self.dice.chance(0.3) else total)


class Bytes(Idiom):
    """A filter over an image of bytes."""

    ranks = (1, 2, 2)
    elements = (I8, I8, I16, I32, F32)
    WEIGHTS = (1, 1, 1, 2, 2, 4, -1, -2, 77, 127, 128, 150, 255, -128, 256, -129, 1000, 40000)

    def arrays(self):
        dice = self.dice
        row = Axis(0, scale=dice.pick(1, 1, 1, 3, 4), margin=dice.pick(0, 16, 16))
        axes = [Axis(1, margin=dice.pick(0, 2, 2))] * (self.rank - 1) + [row]
        return [("out", self.element, self.plain)] + [("in", I8, axes)] * dice.pick(1, 1, 2)

    def extents(self, launch):
        dice, is_odd = launch.aspect("extent 0")
        return {0: 16 * dice.randint(2, 12) + is_odd * dice.pick(1, 4, 8), 1: dice.pick(4, 5, 8)}

    def neighbour(self, s, array, shifts):
        b, e, indices = s.b, s.e, []
        for axis, shift in zip(array.axes, shifts[-len(array.axes) :], strict=True):
            x = b.mul(e.coordinates[axis.extent], axis.scale)
            is_within = shift < axis.scale + axis.margin
            indices.append(b.add(x, shift) if is_within else e.within(b.add(x, -1), e.size(axis)))
        return e.place(array, indices).load(b)

    def weighted_sum(self, s):
        b, dice = s.b, self.dice
        type, unsigned = dice.pick(I32, I32, I32, I32, I16, I8, I64), dice.pick(1, 1, 0, 0.5)
        weights = self.WEIGHTS[: dice.pick(6, 14, 18)]
        across = [dice.choice(weights) for _ in range(dice.randint(1, 5))]
        total, is_separable = b.constant(dice.pick(0, 0, 8, -300), type), dice.chance(0.5)
        for row in range(dice.pick(1, 2, 3) if self.rank > 1 else 1):
            array, factor = dice.choice(s.inputs), dice.pick(1, 1, 2, -1)
            for column, weight in enumerate(across):
                x = b.resize(self.neighbour(s, array, [row, column]), type, dice.chance(unsigned))
                x = b.mul(x, weight * factor if is_separable else dice.choice(weights))
                total = b.binary("subi" if dice.chance(0.1) else "addi", total, x)
        return total

    def body(self, s, total):
        b, dice = s.b, self.dice
        for _ in range(dice.pick(1, 1, 2)):
            x = self.weighted_sum(s)
            if dice.chance(0.35):
                x = b.binary(dice.pick("divsi", "divui", "shrsi"), x, dice.pick(3, 4, 5, 7))
            elif dice.chance(0.2):
                x = b.resize(x, dice.pick(I8, I16))
            if dice.chance(0.2):
                x = b.cast(dice.pick("sitofp", "uitofp"), x, F32)
                x = x if total.type == F32 else b.binary("mulf", x, 0.3)
            total = s.e.mix(total, x)
        s.write(total)


class Divisions(Idiom):
    """Quotients and roots whose every bit reaches the output. A few operands are rare ones."""

    elements = (F32, F64)

    def arrays(self):
        axes = [*self.plain[:-1], Axis(0, margin=4)]
        integer = INTEGER_OF_BITS[self.element.bits]
        return [("out", integer, self.plain), *[("in", self.element, axes)] * 2]

    def operand(self, s, rarity):
        b, dice, e, type = s.b, self.dice, s.e, self.element
        array, integer = dice.choice(s.inputs), INTEGER_OF_BITS[type.bits]
        x = e.place(array, [e.plain_index(axis, False) for axis in array.axes]).load(b)
        if dice.chance(0.3):
            return x
        bits = b.cast("bitcast", x, integer)
        factor = dice.pick(0.0, *[2.0 ** dice.choice(RARE_POWERS[type])] * 3)
        if dice.chance(0.3):  # zero, infinity, or any power between
            exponent = 0xFF << 23 if type == F32 else 0x7FF << 52
            factor = b.cast("bitcast", b.binary("andi", b.mul(bits, 0x9E3779B1), exponent), type)
        is_rare = b.compare("eq", b.binary("andi", bits, rarity - 1), 0)
        return b.select(is_rare, b.binary("mulf", x, factor), x)

    def results(self, s, total):
        b, dice = s.b, self.dice
        rarity, results = dice.pick(4, 64, 64, 256), []
        for _ in range(dice.randint(1, 4)):
            x = results[-1] if results and dice.chance(0.2) else self.operand(s, rarity)
            if dice.chance(0.35):
                x = b.unary("math.sqrt", b.unary("math.absf", x) if dice.chance(0.9) else x)
            else:
                y = dice.pick(3.0, -0.1) if dice.chance(0.2) else self.operand(s, rarity)
                x = b.binary("divf", *((y, x) if dice.chance(0.3) else (x, y)))
            results.append(x)
            number = b.select(b.compare("oge", b.unary("math.absf", x), 0.0), x, 7.0)  # no NaN
            total = b.add(b.mul(total, 3), b.cast("bitcast", number, total.type))
        return total

    def body(self, s, total):
        total = s.e.convert(total, s.outputs[0].element)
        if self.dice.chance(0.25):

            def turn(counter, total):
                return [self.results(s, total)]

            end = s.e.extents[TURNS]
            (total,) = s.b.loop(0, end, 1, [total], turn)
        else:
            total = self.results(s, total)
        s.write(total)

    def extents(self, launch):
        return {TURNS: launch.aspect("turns")[0].pick(2, 3, 43)}


class Records(Idiom):
    """Each thread stores the fields of a record."""

    ranks = (1, 1, 1, 2, 2)
    elements = (F32, F32, F32, I32, I32, F64, I8)
    layouts = ("identity",) * 5 + ("rows",)
    focus = ("overlap",)
    fields = (3, 3, 3, 5, 6)

    def arrays(self):
        dice = self.dice
        self.count = dice.choice(self.fields)
        axes = self.interleaved(self.count)
        if self.count > 1 and dice.chance(0.1):
            axes = [Axis(None, margin=self.count), *self.plain]
        source = axes if dice.chance(0.7) else self.plain
        return [("out", self.element, axes)] * dice.pick(1, 1, 1, 2) + [
            ("in", self.element, source)
        ]

    def extents(self, launch):
        dice, is_odd = launch.aspect("extent 0")
        return {0: 32 * dice.randint(4, 14) + is_odd * dice.randint(1, 31), 1: dice.pick(2, 4, 5)}

    def store_record(self, s, total, array):
        b, dice, fields = s.b, self.dice, list(range(self.count))
        source = array if dice.chance(0.3) else s.inputs[0]
        if dice.chance(0.15):
            fields = dice.pick(fields[::-1], fields[1:] or fields, fields + fields[:2])
        loaded = [field_of(s, source, at).load(b) for at in fields] * dice.chance(0.7)
        for number, at in enumerate(fields):
            x = loaded[number - 1] if loaded else field_of(s, source, at).load(b)
            total = s.e.mix(total, x)
            field_of(s, array, at).store(b, total)
            s.stores[array] += 1

    def body(self, s, total):
        b, dice = s.b, self.dice

        def condition():
            is_before = b.compare("slt", s.e.coordinates[0], dice.pick(70, 128, 200))
            return is_before if dice.chance(0.5) else s.e.condition()

        def store_all():
            for array in s.outputs:
                self.store_record(s, total, array)

        if dice.chance(0.35):
            otherwise = store_all if dice.chance(0.5) else None
            if_inside(s, lambda: b.branch(condition(), store_all, otherwise))
        else:
            if_inside(s, store_all)


class LongRows(Records):
    """Rows of pixels that start at any address."""

    ranks = (2,)
    elements = (I8, I8, I16, F32, F32, F64)
    fields = (1, 1, 1, 2, 3, 3, 4)
    scales = (("idle", 16),)
    focus = ("extent 0", "misaligned", "padded")

    def arrays(self):
        *outputs, (role, element, axes) = super().arrays()
        margin = self.dice.pick(0, 1, 4)  # without which the rows may become one
        axes = [replace(axis, margin=margin) if axis.extent == 0 else axis for axis in axes]
        return [*outputs, (role, element, axes)]

    def extents(self, launch):
        dice, _ = launch.aspect("extent 0")
        return {0: dice.randint(400, dice.pick(600, 2000)) | 1, 1: dice.randint(2, 5)}


class Shared(Idiom):
    """A block filters its elements through shared memory, with no clamp in the way."""

    ranks = (1,)
    elements = (F32, F32, I32, I16)
    bounds = ("none", "none", "none", "clamp")
    layouts = ("identity",)
    blocks = (128, 128, 128, 64, 32)
    scales = (("idle", 0), ("large", 28))
    is_cooperative = True

    def body(self, s, total):
        b, dice, e = s.b, self.dice, s.e
        e.tidiness = 1
        total = s.read(total)
        for _ in range(dice.pick(1, 1, 2)):
            thread, count, buffer = b.id("thread_id", 0), b.id("block_dim", 0), s.shared[-1]
            s.shared_place(buffer, thread).store(b, total)
            s.shared_place(buffer, b.add(thread, count)).store(b, e.mix(total, total))
            s.barrier()
            for shift in dice.sample([0, 1, 2, 3, 4, 8, 16, 32], dice.randint(1, 3)):
                total = e.mix(total, s.shared_place(buffer, b.add(thread, shift)).load(b))
            s.barrier()
        s.write(total)


class Strides(Idiom):
    """A block or a warp strides along a row, and sums it."""

    ranks = (1,)
    blocks = (32, 32, 64)
    focus = ("turns",)

    def __init__(self, dice):
        super().__init__(dice)
        self.is_warp, self.is_cooperative = dice.chance(0.5), dice.chance(0.4)
        self.bounds = ("none",) if self.is_cooperative else ("test", "test", "none")

    def arrays(self):
        rows = [Axis(0), Axis(TURNS)]
        written = [("out", self.element, rows)] * self.dice.chance(0.4)
        return [("out", self.element, self.plain), *written, ("in", self.element, rows)]

    def extents(self, launch):
        dice, is_odd = launch.aspect("turns")
        step = 32 if self.is_warp else launch.block[0]
        length = step * dice.pick(1, 2, 2, 3, 4, 5, 8, 16, 17 if is_odd else 1)
        short = dice.pick(0, 1, 7, 31, 32 * is_odd)
        return {0: launch.aspect("extent 0")[0].pick(64, 100, 128), TURNS: length - short}

    def body(self, s, total):
        b, e = s.b, s.e
        row, first, step = (
            b.resize(b.id(name, 0), e.index_type) for name in ("block_id", "thread_id", "block_dim")
        )
        if self.is_warp:
            row, first, step = (
                b.binary("divui", e.coordinates[0], 32),
                b.binary("remui", first, 32),
                32,
            )

        def add(at, total):
            return [e.mix(total, e.place(s.inputs[0], [row, at]).load(b))]

        def scale(at):
            e.place(s.outputs[1], [row, at]).store(b, add(at, total)[0])

        (total,) = b.loop(first, e.extents[TURNS], step, [total], add, "stride")
        if self.is_cooperative:
            total = self.dice.pick(s.group_sum, s.shuffle, s.tree_sum)(total)
        if s.outputs[1:]:
            b.loop(first, e.extents[TURNS], step, [], scale, "stride")
        s.write(total, s.outputs[0])


class Product(Idiom):
    """A long loop that all threads share, as in a product of matrices."""

    ranks = (2,)
    scales = (("idle", 16),)

    def arrays(self):
        factors = [Axis(1), Axis(TURNS)], [Axis(TURNS), Axis(0)]
        return [("out", self.element, self.plain), *(("in", self.element, x) for x in factors)]

    def extents(self, launch):
        dice, is_odd = launch.aspect("turns")
        return {TURNS: dice.pick(1, 41, 45) if is_odd else 44}

    def body(self, s, total):
        e = s.e

        def turn(counter, total):
            with e.scope():
                e.counters.append((counter, e.extents[TURNS]))
                return [s.read(s.read(total, s.inputs[0]), s.inputs[1])]

        s.write(s.b.loop(0, e.extents[TURNS], 1, [total], turn)[0])


class FarIds(Idiom):
    """Ids that count from a parameter of 64 bits, with which they may wrap."""

    scalars = (INDEX, I64)
    focus = ("scalar 1",) * 2

    def body(self, s, total):
        b, dice, e = s.b, self.dice, s.e
        first = e.invariants[-1]
        x = b.add(b.resize(dice.choice(e.coordinates), first.type), first)
        holds = b.compare(dice.pick("sge", "slt"), x, dice.pick(first, first, 0))
        s.write(b.branch(holds, lambda: [s.read(total)], lambda: [total])[0])


class Histogram(Idiom):
    """A later launch has more bins, or counts again along an axis that the kernel ignores."""

    ranks = (1, 2, 2)
    ids = "linear"
    layouts = ("any",)
    bounds = ("test",)
    scales = (("idle", 8),)
    focus = ("turns", "twice") * 2

    def arrays(self):
        return [("addi", I32, [Axis(TURNS)]), ("in", I32, self.plain)]

    def extents(self, launch):
        dice, is_odd = launch.aspect("turns")
        return {0: 48, 1: 16, TURNS: dice.pick(700, 3000) if is_odd else 16}

    def body(self, s, total):
        b, e, (table,) = s.b, s.e, s.tables
        key = b.binary("remui", e.convert(s.read(total), e.index_type), e.extents[TURNS])
        e.place(table, [key], needs_memref=True).atomic(b, "addi", b.constant(1, I32))


class Columns(Idiom):
    """A loop whose turns are independent, until a launch gives them a stride of 0."""

    ranks = (1,)
    layouts = ("columns",)
    focus = ("repeated",) * 3
    scales = (("idle", 0),)
    flatness = 0

    def arrays(self):
        return [("out", self.element, [Axis(0), Axis(TURNS)]), ("in", self.element, self.plain)]

    def extents(self, launch):
        return {0: 64, TURNS: 48}

    def body(self, s, total):
        s.e.tidiness = 1

        def turn(counter):
            place = s.e.place(s.outputs[0], [s.e.coordinates[0], counter])
            place.store(s.b, s.e.mix(s.read(place.load(s.b)), counter))

        if_inside(s, lambda: s.b.loop(0, s.e.extents[TURNS], 1, [], turn))


IDIOMS = {
    "dense": (Dense, 6),
    "bytes": (Bytes, 6),
    "divisions": (Divisions, 3),
    "records": (Records, 10),
    "long rows": (LongRows, 7),
    "shared": (Shared, 4),
    "strides": (Strides, 3),
    "product": (Product, 5),
    "far ids": (FarIds, 1.5),
    "histogram": (Histogram, 2),
    "columns": (Columns, 1.5),
}
