"""Random numbers, conditions and indices, made from the values that are in scope."""

from contextlib import contextmanager

from arrays import TURNS, Place, memref_of, size_of, through_pointer, through_subview
from values import BF16, F32, F64, I8, I32, I64, INDEX, INTEGER_OF_BITS, INTEGERS

SMALL = [1, 1, 2, 2, 3, 4, 4, 5, 7, 8, 10, 16, 24, 31, 32, 64, 100, 255, 256, 1000]
HUGE = [2**15, 2**16, 2**24, 2**30, 2**31 - 1, 2**31 - 40, -(2**31), 2**32, 2**32 - 3, 0x9E3779B1]
DIVISIONS = ["divsi", "divui", "remsi", "remui", "floordivsi", "ceildivsi", "ceildivui"]
RING = ["addi", "addi", "subi", "muli", "andi", "ori", "xori"]
EXTREMES = ["minsi", "maxsi", "minui", "maxui"]
INTEGER_PREDICATES = ["eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"]


class Expressions:
    def __init__(self, b, dice, index_type):
        self.b, self.dice, self.index_type = b, dice, index_type
        self.extents = {}  # by number
        self.coordinates = []  # each within its extent
        self.invariants = []  # integers that all threads agree on
        self.integers = []  # any others
        self.counters = []  # of (value, bound): the bound is an extent's value, or a number
        self.tidiness = dice.pick(0.5, 0.8, 0.95, 1.0)  # the share of plain indices

    @contextmanager
    def scope(self):
        saved = self.integers[:], self.counters[:]
        yield
        self.integers, self.counters = saved

    def number(self):
        number = self.dice.choice(HUGE if self.dice.chance(0.15) else SMALL)
        return -number if self.dice.chance(0.2) else number

    def invariant(self, type):
        if self.dice.chance(0.4):
            return self.b.constant(self.number(), type)
        return self.b.resize(self.dice.choice(self.invariants), type)

    def divisor(self, type):
        b, dice = self.b, self.dice
        if dice.chance(0.4):
            return b.constant(dice.choice([*SMALL[:15], -3, -4, 127]), type)
        if dice.chance(0.5) and type.bits >= 32:
            return b.resize(dice.choice(list(self.extents.values())), type)
        x = self.invariant(type) if dice.chance(0.8) else self.integer(type, 1)
        return b.select(b.compare("ule", b.add(x, 1), 1), 3, x)  # neither 0 nor -1

    def integer(self, type=None, depth=2):
        b, dice, type = self.b, self.dice, type or self.index_type
        if dice.chance(0.02):  # read where it is used, however deep
            name = dice.pick("global_id", "global_id", "thread_id", "block_id", "grid_dim")
            return b.resize(b.id(name, dice.pick(0, 0, 1, 2)), type)
        if depth == 0 or dice.chance(0.15):
            known = self.coordinates * 2 + self.integers + [x for x, _ in self.counters] * 2
            return b.resize(dice.choice(known), type, dice.chance(0.2))
        kind = dice.weighted({"ring": 8, "divide": 4, "shift": 2, "extreme": 2, "cast": 2, "if": 1})
        if kind == "cast":
            return b.resize(self.integer(dice.choice(INTEGERS), depth - 1), type, dice.chance(0.4))
        x = self.integer(type, depth - 1)
        if kind == "divide":
            return b.binary(dice.choice(DIVISIONS), x, self.divisor(type))
        if kind == "shift":
            places = dice.pick(1, 2, 3, dice.randrange(type.bits))
            if dice.chance(0.2):
                places = b.binary("andi", self.integer(type, 0), type.bits - 1)
            return b.binary(dice.pick("shli", "shrsi", "shrui"), x, places)
        y = self.invariant(type) if dice.chance(0.7) else self.integer(type, depth - 1)
        x, y = (x, y) if dice.chance(0.75) else (y, x)
        if kind == "if":
            return b.select(self.condition(), x, y)
        return b.binary(dice.choice(RING if kind == "ring" else EXTREMES), x, y)

    def condition(self):
        b, dice = self.b, self.dice
        kind = dice.weighted({"edge": 5, "parity": 2, "any": 3, "uniform": 1, "both": 2})
        axis = dice.randrange(len(self.coordinates))
        x, predicate = self.coordinates[axis], dice.choice(INTEGER_PREDICATES)
        if kind == "both":
            return b.binary(dice.pick("andi", "ori", "xori"), self.condition(), self.condition())
        if kind == "parity":
            return b.compare(dice.pick("eq", "ne"), b.binary("remui", x, dice.pick(2, 3, 4, 8)), 0)
        if kind == "uniform":
            return b.compare(predicate, dice.choice(self.invariants), dice.choice(SMALL))
        if kind == "any":
            x = self.integer(dice.pick(None, None, I32, I8))
            return b.compare(predicate, x, self.integer(x.type, 1) if dice.chance(0.5) else 2)
        last = b.sub(self.extents[axis], dice.randint(0, 3))
        limit = dice.pick(0, 1, 5, last, last, dice.choice(self.coordinates))
        return b.compare(predicate, b.add(x, dice.pick(0, 0, 1, -1, -2)), limit)

    def convert(self, x, type):
        """Any conversion that keeps much of `x` and is defined for all of its values."""
        b, dice = self.b, self.dice
        if x.type == type:
            return x
        if x.type.lanes:
            picked = dice.sample(range(x.type.lanes), dice.randint(1, x.type.lanes))
            total, *others = (b.lane(x, at) for at in picked)
            for lane in others:
                total = self.mix(total, lane)
            return self.convert(total, type)
        if type.lanes:
            x = self.convert(x, type.lane)
            lanes = [self.mix(x, b.constant(at + 1, x.type)) for at in range(type.lanes)]
            return b.gather(lanes, type)
        if x.type.is_float and not type.is_float:
            return b.resize(b.cast("bitcast", x, INTEGER_OF_BITS[x.type.bits]), type)
        if not type.is_float:
            return b.resize(x, type, dice.chance(0.3))
        if not x.type.is_float:
            x = b.resize(x, I8 if type.bits == 16 else I64 if x.type == INDEX else x.type)
            return b.cast(dice.pick("sitofp", "sitofp", "uitofp"), x, type)
        if x.type.bits == type.bits or (x.type, type) == (F64, BF16):
            return self.convert(self.convert(x, F32), type)
        return b.cast("extf" if type.bits > x.type.bits else "truncf", x, type)

    def mix(self, total, x):
        b, dice, x = self.b, self.dice, self.convert(x, total.type)
        if not total.type.is_float:
            if not total.type.lanes and dice.chance(0.5):
                total = b.mul(total, dice.pick(3, 5, -7))
            return b.binary(dice.pick("addi", "subi", "xori"), total, x)
        if not total.type.lanes and dice.chance(0.3):
            x = b.binary(dice.pick("mulf", "mulf", "divf"), x, dice.pick(0.3, -1.7, 3.0))
        elif not total.type.is_complex and dice.chance(0.1):
            x = b.unary(dice.pick("arith.negf", "math.sqrt"), b.unary("math.absf", x))
        return b.binary(dice.pick("addf", "subf"), total, x)

    # ---- Indices

    def size(self, axis):
        b = self.b
        if axis.extent is None:
            return b.constant(axis.margin, self.index_type)
        size = b.add(b.mul(self.extents[axis.extent], axis.scale), axis.margin)
        return b.add(size, self.extents[TURNS]) if axis.is_window else size

    def within(self, x, size):
        b, dice = self.b, self.dice
        kind = dice.weighted({"clamp": 4, "select": 2, "unsigned": 1, "remainder": 2, "wrap": 2})
        if kind == "remainder":
            return b.binary("remui", x, size)
        if kind == "wrap":
            rest = b.binary("remsi", x, size)
            return b.select(b.compare("slt", rest, 0), b.add(rest, size), rest)
        last = b.sub(size, 1)
        if kind == "select":
            x = b.select(b.compare("slt", x, 0), 0, x)
            return b.select(b.compare("sge", x, size), last, x)
        if kind == "unsigned":
            return b.binary("minui", x, last)
        return b.binary("minsi", b.binary("maxsi", x, 0), last)

    def below(self, bound):
        """A loop's counter if one fits, or else a number. `bound` is an extent or a number."""
        is_fixed = isinstance(bound, int)
        fitting = [
            counter
            for counter, limit in self.counters
            if limit == bound or (is_fixed and isinstance(limit, int) and limit <= bound)
        ]
        if fitting and self.dice.chance(max(0.85, self.tidiness)):
            return self.dice.choice(fitting)
        if is_fixed:
            return self.dice.randrange(bound)
        return self.within(self.integer(), bound) if self.dice.chance(0.5) else 0

    def plain_index(self, axis, is_owned):
        """If `is_owned`, no other thread gives the same index for an axis of its coordinates."""
        b = self.b
        if axis.extent in (None, TURNS):
            bound = axis.margin if axis.extent is None else self.extents[TURNS]
            x = b.constant(self.below(bound), self.index_type)
            return x if axis.extent is None else b.add(x, self.below(axis.margin + 1))
        x, extent = self.coordinates[axis.extent], self.extents[axis.extent]
        if not is_owned and any(bound == extent for _, bound in self.counters):
            x = self.dice.pick(x, b.constant(self.below(extent), x.type))
        if axis.order == "reversed":
            x = b.sub(b.sub(extent, 1), x)
        elif axis.order == "rotated":
            x = b.binary("remsi", b.add(x, 3), extent)
        x = b.mul(x, axis.scale)
        if is_owned:
            return b.add(b.add(x, self.below(axis.scale)), axis.margin // 2)
        x = b.add(x, self.below(axis.scale + axis.margin))
        return b.add(x, self.below(self.extents[TURNS])) if axis.is_window else x

    def nearby(self, axis):
        """An index that may be outside the axis."""
        return self.b.add(self.plain_index(axis, False), self.dice.pick(-4, -2, -1, -1, 1, 1, 2, 3))

    def any_index(self, axis):
        b, dice = self.b, self.dice
        if dice.chance(self.tidiness):
            return self.plain_index(axis, False)
        kind = dice.weighted({"nearby": 5, "coarse": 2, "any": 3})
        if kind == "coarse":
            name, number = dice.pick(
                ("divui", 2), ("divsi", 3), ("shrsi", 2), ("andi", -4), ("andi", 7), ("remsi", 6)
            )
            return b.binary(name, self.plain_index(axis, False), number)
        x = self.nearby(axis) if kind == "nearby" else self.integer()
        return self.within(x, self.size(axis))

    def place(self, array, indices, needs_memref=False):
        b, dice = self.b, self.dice
        if array.is_flat:
            linear = indices[0]
            for axis, index in zip(array.axes[1:], indices[1:], strict=True):
                linear = b.add(b.mul(linear, self.size(axis)), index)
            indices = [linear]
        if array.base:  # in i32, the sum may pass 2^31, so it counts as unsigned
            moved = b.add(b.resize(indices[0], array.base.type), array.base)
            indices = [b.resize(moved, INDEX, is_unsigned=True)]
        if array.is_raw:
            return through_pointer(b, array, *indices)
        if array.in_dialect and not needs_memref and dice.chance(0.9):
            shifted = [b.add(x, array.lower_bound) for x in indices]
            return Place(array.element, array.handle, indices, [array.handle, *shifted])
        indices = [b.resize(x, INDEX, dice.chance(0.15)) for x in indices]
        if dice.chance(0.06):
            return through_subview(b, array, indices, [dice.chance(0.6) for _ in indices])
        return Place(array.element, memref_of(b, array), indices)

    def extent_from(self, array, position):
        size = self.b.resize(size_of(self.b, array, position), self.index_type)
        return self.b.add(size, -array.axes[position].margin)
