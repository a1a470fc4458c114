"""A random kernel: its parameters, how its threads find their coordinates, and its text."""

from functools import reduce

import numpy as np
from arrays import LOAD_HINTS, STORE_HINTS, TURNS, Array, Axis, open_array
from builder import Builder, declarations, indent, names, types
from dice import Dice
from expressions import Expressions
from idioms import IDIOMS as GENERAL_IDIOMS
from neighbourhoods import NEIGHBOURHOODS
from statements import Statements
from values import AGGREGATES, ATOMICS, F32, F64, FLOATS, I8, I32, I64, INDEX, INTEGERS

IDIOMS = GENERAL_IDIOMS | NEIGHBOURHOODS
ELEMENTS = [F32] * 5 + [I32] * 4 + [F64, I8] * 2 + INTEGERS + FLOATS
# A theme starts a kernel on a shape that some optimisation needs, and that chance seldom gives.
THEMES = {
    "none": 60,
    "arithmetic": 6,
    "map rows": 6,
    "scan rows": 6,
    "accumulate": 4,
    "gather": 7,
    "table": 5,
    "in place": 6,
    **{name: weight for name, (_, weight) in IDIOMS.items()},
}


class Kernel:
    def __init__(self, name, dice):
        self.name, self.dice, self.b = name, dice, Builder(name)
        self.theme = dice.weighted(THEMES)
        self.walks_rows = self.theme in ("map rows", "scan rows")
        self.rank = dice.pick(1, 1, 2, 2, 2, 3)
        if self.walks_rows or self.theme == "gather":
            self.rank = 1 + (self.walks_rows and dice.chance(0.2))
        self.idiom = IDIOMS[self.theme][0](dice) if self.theme in IDIOMS else None
        self.rank = self.idiom.rank if self.idiom else self.rank
        self.traits = [self.theme]  # a comment in the text, for firings.py
        self.index_type = dice.pick(INDEX, INDEX, INDEX, I32, I32, I64)
        self.is_cooperative = self.theme in ("none", "table") and dice.chance(0.2)
        # The launch's axis for each coordinate.
        self.axes = dice.sample(range(3), self.rank) if dice.chance(0.25) else range(self.rank)
        self.ids = "axes"
        if self.rank > 1:
            self.ids = dice.weighted({"axes": 6, "linear": 3, "linear blocks": 1.5})
        self.bounds = dice.weighted({"test": 8, "none": 1.5, "clamp": 1, "stride": 1.5})
        if self.is_cooperative:
            self.bounds = dice.pick("none", "clamp")
        if self.idiom:
            self.is_cooperative = self.idiom.is_cooperative
            self.bounds = dice.choice(self.idiom.bounds)
            self.ids = (self.rank > 1 and self.idiom.ids) or self.ids
            self.axes = [0] if self.idiom.blocks else self.axes
        if self.ids == "linear blocks" and self.bounds == "stride":
            self.bounds = "test"
        self.e = Expressions(self.b, dice, self.index_type)
        self.element = self.idiom.element if self.idiom else self.any_element()
        self.arrays = self.arrays_of_idiom() if self.idiom else self.choose_arrays()
        # How a front end for C would write it. Dice of its own leave the rest of a seed as it is.
        style = Dice(f"{name} style")
        self.shared_form = style.pick("buffer", "buffer", "global", "alloca")
        if style.chance(0.15) and not (self.idiom and self.idiom.flatness == 0):
            self.make_pointers(style)
        self.counts_outside = self.idiom and self.idiom.counts_outside
        self.statements = Statements(self.e, self.arrays, self.is_cooperative)
        self.measured = []  # the (array, position) of each size that gives an extent
        self.scalars = {}  # parameters, each with the number of its extent or None
        self.declare_parameters()
        self.build_body()
        self.bundle = self.choose_bundle()
        self.traits += ["several stores"] * any(x > 1 for x in self.statements.stores.values())

    # ---- Parameters

    def any_element(self):
        return self.dice.choice(AGGREGATES if self.dice.chance(0.1) else ELEMENTS)

    def choose_axes(self, role):
        dice = self.dice
        if role in ATOMICS:
            sizes = [Axis(None, margin=size) for size in (1, 1, 4, 37, 256)]
            return [dice.choice([*sizes, Axis(TURNS), Axis(0), Axis(self.rank - 1)])]
        extents = list(reversed(range(self.rank)))
        if self.theme in ("gather", "in place"):
            return [*map(Axis, extents)]
        if self.walks_rows and (role == "out" or dice.chance(0.8)):
            return [*map(Axis, extents), Axis(TURNS, margin=dice.pick(0, 0, 0, 1))]
        if dice.chance(0.25):
            dice.shuffle(extents)
        if role == "in" and dice.chance(0.25):
            extents = dice.sample(extents, dice.randint(1, self.rank))
        axes = [
            Axis(
                extent,
                scale=dice.pick(2, 3, 4) if dice.chance(0.12) else 1,
                margin=dice.pick(0, 0, 0, 1, 2, 2, 4),
                is_window=role == "in" and dice.chance(0.08),
                order=dice.weighted({"forward": 20, "reversed": 2, "rotated": 1}),
            )
            for extent in extents
        ]
        if dice.chance(0.15):
            axes.insert(dice.pick(0, 3, 3), Axis(None, margin=dice.pick(2, 3, 4, 5)))
        elif dice.chance(0.3 if role == "in" else 0.1):
            if role == "in" and dice.chance(0.6):
                axes.pop(dice.randrange(len(axes)))
            axes.insert(dice.pick(0, 3, 3), Axis(TURNS))
        return axes

    def choose_arrays(self):
        dice = self.dice
        roles = ["out"] * dice.pick(1, 1, 2) + ["in"] * dice.pick(1, 1, 2, 3)
        if self.theme == "table" and dice.chance(0.6):
            roles = [role for role in roles if role == "in"]
        roles += ["in"] * (self.theme == "gather")
        if self.theme == "table" or dice.chance(0.12):
            roles += dice.choices([*ATOMICS, "addi", "addi", "addi"], k=dice.pick(1, 1, 2))
        dice.shuffle(roles)
        common_axes, likeness = self.choose_axes("out"), dice.pick(0, 0.5, 1)
        layouts = {"identity": 6, "rows": 2, "columns": 1, "any": 3}
        likeness = 1 if self.theme == "in place" else likeness
        layouts["any"] += 6 * (self.theme == "table")
        layouts["columns"] += 5 * (self.theme == "map rows")
        common_layout, common_flat = dice.weighted(layouts), dice.chance(0.2)
        arrays = []
        for role in roles:
            is_alike = role not in ATOMICS and dice.chance(likeness)
            element = self.element if is_alike or dice.chance(0.6) else self.any_element()
            if role in ATOMICS:
                element = dice.pick(F32, F64) if role == "addf" else dice.pick(I32, I32, I64, I8)
            shape = common_axes, common_flat, common_layout
            if not is_alike:
                shape = self.choose_axes(role), dice.chance(0.2), dice.weighted(layouts)
            arrays.append(Array(role, element, *shape))
        return self.annotate(arrays)

    def arrays_of_idiom(self):
        is_flat = self.dice.chance(self.idiom.flatness)
        layout = self.dice.choice(self.idiom.layouts)
        return self.annotate([Array(*kind, is_flat, layout) for kind in self.idiom.arrays()])

    def annotate(self, arrays):
        dice = self.dice
        annotated, in_dialect = dice.pick(0, 0, 0.5, 1), dice.pick(0, 0, 0.5, 1)
        for array in arrays:
            array.is_narrow, array.in_dialect = dice.chance(annotated), dice.chance(in_dialect)
            array.is_const = array.role == "in" and dice.chance(annotated)
            takes_hint = array.role not in ATOMICS and not array.element.is_complex
            if takes_hint and dice.chance(annotated / 3):
                array.hint = dice.choice(LOAD_HINTS if array.role == "in" else STORE_HINTS)
            if array.in_dialect:
                array.lower_bound = dice.pick(0, 0, 1, -2)
        return arrays

    def make_pointers(self, dice):
        restricted = dice.pick(0, 0, 0.5, 1)
        self.traits.append("pointers")
        for array in self.arrays:
            if array.element != INDEX and not array.element.is_complex and dice.chance(0.9):
                array.is_raw, array.is_flat, array.layout = True, True, "identity"
                array.is_narrow, array.in_dialect, array.lower_bound = False, False, 0
                array.is_restricted = dice.chance(restricted)

    def scalar(self, type, extent=None):
        parameter = self.b.new(type, "p" if extent is None else "n")
        self.scalars[parameter] = extent
        return parameter

    def declare_parameters(self):
        b, dice, e = self.b, self.dice, self.e
        for array in self.arrays:
            array.parameter = b.new(array.type(), "a")
            array.is_table = self.theme == "gather" and array is self.statements.inputs[-1]
            may_skip = array.static_sizes() == ["?"] and not array.is_narrow
            if may_skip and (array.is_table or dice.chance(0.12)):
                array.base = b.new(dice.pick(INDEX, I32), "base")
            open_array(b, array, self.index_type)
        for extent in [*range(self.rank), TURNS]:
            sources = [
                (array, position)
                for array in self.arrays
                for position, axis in enumerate(array.axes)
                if (axis.extent, axis.scale, axis.is_window) == (extent, 1, False)
                and not (array.is_flat or array.base)
            ]
            if sources and dice.chance(0.6):
                self.measured.append(dice.choice(sources))
                e.extents[extent] = e.extent_from(*self.measured[-1])
            else:
                e.extents[extent] = self.scalar(self.index_type, extent)
        e.invariants += e.extents.values()
        kinds = (self.idiom and self.idiom.scalars) or [*INTEGERS, I32]
        e.invariants += [self.scalar(dice.choice(kinds)) for _ in range(2)]

    def choose_bundle(self):
        """Some parameters arrive in one struct or tuple. Gives its type and its fields."""
        dice = self.dice
        if dice.chance(0.1):
            fields = [x for x in self.scalars if x.type != INDEX]
            return f"!llvm.struct<({types(fields)})>", fields
        unannotated = [array.parameter for array in self.arrays if not array.attributes()]
        fields = [x for x in [*unannotated, *self.scalars] if dice.chance(0.7)]
        return f"tuple<{types(fields)}>", fields if dice.chance(0.1) else []

    def parameters(self):
        """Those outside the bundle."""
        bases = [array.base for array in self.arrays if array.base]
        every = [array.parameter for array in self.arrays] + list(self.scalars) + bases
        return [x for x in every if x not in self.bundle[1]]

    # ---- Coordinates

    def id(self, name, axis):
        return self.b.resize(self.b.id(name, axis), self.index_type)

    def position(self, axis, block=None):
        b, dice = self.b, self.dice
        if not block and dice.chance(0.5):
            return self.id("global_id", axis)
        block, size = block or self.id("block_id", axis), self.id("block_dim", axis)
        thread = self.id("thread_id", axis)
        if dice.chance(0.7):
            return b.add(b.mul(block, size), thread)
        return b.sub(b.add(b.mul(b.sub(b.add(block, 1), 1), size), b.add(thread, 1)), 1)  # 1-based

    def split(self, linear, sizes):
        b, dice = self.b, self.dice
        divide, remainder = dice.pick(("divui", "remui"), ("divsi", "remsi"))
        if len(sizes) == 3 and dice.chance(0.6):
            plane = b.mul(sizes[0], sizes[1])
            in_plane, is_nested = b.binary(remainder, linear, plane), dice.chance(0.65)
            self.traits += ["split by planes"] * is_nested
            column = b.binary(remainder, in_plane if is_nested else linear, sizes[0])
            return [column, b.binary(divide, in_plane, sizes[0]), b.binary(divide, linear, plane)]
        parts = []
        for size in sizes[:-1]:
            rest, by_product = b.binary(divide, linear, size), dice.chance(0.3)
            parts.append(
                b.sub(linear, b.mul(rest, size))
                if by_product
                else b.binary(remainder, linear, size)
            )
            linear = rest
        return [*parts, linear]

    def positions(self, extents):
        """Each position with its limit and the launch's axis that it runs along."""
        b = self.b
        if self.ids == "linear":
            return [(self.position(0), reduce(b.mul, extents), 0)]
        blocks = [None] * self.rank
        if self.ids == "linear blocks":
            sizes = [self.id("block_dim", axis) for axis in self.axes]
            counts = [b.binary("ceildivsi", *pair) for pair in zip(extents, sizes, strict=True)]
            blocks = self.split(self.id("block_id", 0), counts)
        parts = zip(self.axes, blocks, extents, strict=True)
        return [(self.position(axis, block), extent, axis) for axis, block, extent in parts]

    def build_body(self):
        b, dice, e = self.b, self.dice, self.e
        extents = [e.extents[number] for number in range(self.rank)]
        positions = self.positions(extents)
        start = self.scalar(self.element.lane or self.element)
        if self.is_cooperative:
            b.effect([], self.statements.declare_shared(self.element))

        def work(found):
            e.coordinates = self.split(found[0], extents) if self.ids == "linear" else found
            e.integers.append(
                b.id(dice.pick("thread_id", "block_id"), 0) if dice.chance(0.15) else found[0]
            )
            if self.idiom:
                self.idiom.body(self.statements, e.convert(start, self.element))
            else:
                self.statements.body(self.theme, e.convert(start, self.element))

        def count():
            (table,) = self.statements.tables
            place = e.place(table, [b.constant(0, self.index_type)], needs_memref=True)
            place.atomic(b, table.role, b.constant(1, table.element))

        def test(x, limit, _):
            return b.compare(dice.pick("slt", "slt", "ult"), x, limit)

        def enter(found):
            if len(found) == len(positions):
                return work(found)
            x, limit, axis = positions[len(found)]
            if self.bounds == "test" or (found and dice.chance(0.5)):
                return b.branch(test(x, limit, axis), lambda: enter([*found, x]))
            stride = b.mul(self.id("grid_dim", axis), self.id("block_dim", axis))
            return b.loop(x, limit, stride, [], lambda at: enter([*found, at]))

        def inside():
            return reduce(lambda x, y: b.binary("andi", x, y), [test(*p) for p in positions])

        plain = [x for x, _, _ in positions]
        if self.counts_outside:  # under some of the tests, or none
            b.branch(test(*dice.choice(positions)), count) if dice.chance(0.6) else count()
        if self.bounds == "none":
            work(plain)
        elif self.bounds == "clamp":
            self.statements.inside = inside()
            work([b.binary("minsi", x, b.sub(limit, 1)) for x, limit, _ in positions])
        elif self.bounds == "stride" or dice.chance(0.3):
            enter([])
        else:
            (b.return_unless if dice.chance(0.1) else b.branch)(inside(), lambda: work(plain))

    # ---- The two forms

    def run(self, machine):
        with np.errstate(all="ignore"):
            machine.run(self.b.prologue.steps + self.b.block.steps, machine.mask)

    def declare_shared(self):
        """Gives the lines for the module, the text for the kernel's head, and the body's lines."""
        shared = self.statements.shared
        if self.shared_form == "buffer":
            return [], f" workgroup({declarations(shared)})" if shared else "", []
        if self.shared_form == "alloca":
            return [], "", [f"{x} = memref.alloca() : {x.type}" for x in shared]
        symbols = {x: f"@shared_{self.name}_{at} : {x.type}" for at, x in enumerate(shared)}
        in_module = [f'memref.global "private" {symbol}' for symbol in symbols.values()]
        return in_module, "", [f"{x} = memref.get_global {y}" for x, y in symbols.items()]

    def lines(self):
        attributes = {array.parameter: array.attributes() for array in self.arrays}
        parameters = [f"{x}: {x.type}{attributes.get(x, '')}" for x in self.parameters()]
        type, fields = self.bundle
        parameters += [f"%bundle: {type}"] * bool(fields)
        unpacking = [
            f'{x} = "kernel.field"(%bundle) {{index = {at}}} : ({type}) -> {x.type}'
            if type.startswith("tuple")
            else f"{x} = llvm.extractvalue %bundle[{at}] : {type}"
            for at, x in enumerate(fields)
        ]
        in_module, buffers, in_body = self.declare_shared()
        head = f"gpu.func @{self.name}({', '.join(parameters)}){buffers} kernel"
        return [
            *in_module,
            *self.b.functions,
            f"{head} {{ // {names(self.traits)}",
            *indent([*unpacking, *in_body, *self.b.prologue.lines, *self.b.block.lines]),
            *indent(["gpu.return"]),
            "}",
        ]
