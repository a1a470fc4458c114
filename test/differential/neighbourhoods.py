"""Idioms in which a thread reads what lies around it: stencils, windows and cutoffs."""

from arrays import TURNS, Axis
from idioms import Idiom
from values import F32, I32


class Stencil(Idiom):
    """Neighbours in several rows, which start at any address."""

    ranks = (2, 2, 3)
    elements = (F32, I32)
    scales = (("idle", 12),)
    focus = ("extent 0", "misaligned", "padded")

    def arrays(self):
        self.margin = self.dice.pick(1, 2, 2, 4)
        axes = [Axis(axis.extent, margin=self.margin) for axis in self.plain]
        return [("out", self.element, self.dice.pick(self.plain, axes)), ("in", self.element, axes)]

    def extents(self, launch):
        dice, _ = launch.aspect("extent 0")
        return {0: dice.randint(40, 300), 1: dice.randint(3, 9), 2: dice.randint(2, 5)}

    def body(self, s, total):
        b, e, (array,) = s.b, s.e, s.inputs
        for _ in range(self.dice.randint(5, 12)):
            indices = [
                b.add(e.coordinates[axis.extent], self.dice.randint(0, self.margin))
                for axis in array.axes
            ]
            total = e.mix(total, e.place(array, indices).load(b))
        s.write(total)


class Windows(Idiom):
    """Loops whose bounds are quotients, as in pooling. Some divide a negative number."""

    ranks = (1, 1, 2)
    scales = (("idle", 16),)
    focus = ("turns",)

    def arrays(self):
        return [("out", self.element, self.plain), ("in", self.element, self.plain)]

    def extents(self, launch):
        dice, is_odd = launch.aspect("turns")
        return {TURNS: dice.pick(1, 5, 9, 40) if is_odd else 3}

    def window(self, s, x):
        b, dice, size = s.b, self.dice, s.e.extents[TURNS]
        step, reach = dice.pick(2, 2, 3, 4, size), dice.pick(2, 3, 5, size)
        x = b.add(x, dice.pick(0, 0, 1, -3))

        def over(dividend):
            return b.binary("divsi", dividend, step)

        if dice.chance(0.4):
            past = b.add(b.mul(b.add(x, 1), reach), step)
            return over(b.mul(x, reach)), over(b.sub(past, dice.pick(0, 1, 1)))
        first = b.add(over(b.sub(x, reach)), 1)
        if dice.chance(0.7):
            is_early = b.compare(dice.pick("slt", "slt", "sle", "eq", "sgt"), x, reach)
            first = b.select(is_early, dice.pick(0, 0, -2), first)
        end = b.add(over(x), 1)
        return first, b.binary("minsi", end, dice.pick(20, 900)) if dice.chance(0.6) else end

    def body(self, s, total):
        b, e, (array,) = s.b, s.e, s.inputs

        def visit(total, found):
            if len(found) == self.rank:
                indices = [e.within(x, e.size(a)) for x, a in zip(found, array.axes, strict=True)]
                return e.mix(e.mix(total, e.place(array, indices).load(b)), found[-1])
            first, end = self.window(s, e.coordinates[array.axes[len(found)].extent])
            return b.loop(first, end, 1, [total], lambda at, x: [visit(x, [*found, at])], "window")[
                0
            ]

        s.write(visit(total, []))


class Cutoff(Idiom):
    """A long loop that does much for a few of its turns. It may change what a later test reads."""

    ranks = (1,)
    elements = (F32, I32)
    focus = ("overlap", "turns")

    def arrays(self):
        return [("out", self.element, self.plain), *[("in", self.element, [Axis(TURNS)])] * 2]

    def extents(self, launch):
        dice, is_odd = launch.aspect("turns")
        return {0: 40, TURNS: dice.pick(1, 43, 67) if is_odd else 48}

    def body(self, s, total):
        b, dice, e = s.b, self.dice, s.e
        e.tidiness, rarity, updates = 1, dice.pick(2, 16, 64), dice.chance(0.3)

        def near(total):
            for _ in range(6):
                total = s.read(total, s.inputs[1])
            return [s.write(total) if updates else total]

        def turn(counter, carried):
            with e.scope():
                e.counters.append((counter, e.extents[TURNS]))
                key = s.read(dice.pick(total, total, total, carried), s.inputs[0])
                key = e.convert(s.reread(key) if updates and dice.chance(0.6) else key, I32)
                key = b.add(key, b.resize(e.coordinates[0], I32))
                is_near = b.compare("eq", b.binary("andi", key, rarity - 1), 0)
                if dice.chance(0.35):
                    is_near = b.compare(dice.pick("ne", "eq", "slt"), counter, e.coordinates[0])
                sides = dice.sample([lambda: near(carried), lambda: [carried]], 2)
                (carried,) = b.branch(is_near, *sides)
                return [e.mix(carried, key) if dice.chance(0.4) else carried]

        s.write(b.loop(0, e.extents[TURNS], 1, [total], turn)[0])


NEIGHBOURHOODS = {"stencil": (Stencil, 7), "windows": (Windows, 5), "cutoff": (Cutoff, 4)}
