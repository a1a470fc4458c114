"""Random statements. Each takes a running total and returns the next, so all of them count."""

from collections import Counter

from arrays import TURNS, Place, memref_type
from builder import write
from expressions import DIVISIONS
from values import ATOMICS, F32, I1, I32, I64, INDEX

MOST_DEPTH = 3
SHARED_SIZE = 256  # the most threads in a block that works together


class Statements:
    def __init__(self, expressions, arrays, is_cooperative):
        self.e, self.b, self.dice = expressions, expressions.b, expressions.dice
        self.inputs = [array for array in arrays if array.role == "in"]
        self.outputs = [array for array in arrays if array.role == "out"]
        self.tables = [array for array in arrays if array.role in ATOMICS]
        self.inside = None  # if set, only threads for which it holds own elements
        self.is_uniform = is_cooperative  # all threads of the block get here
        self.depth = 0
        self.shared, self.shared_element = [], None  # workgroup buffers
        self.uses_warps = False
        self.stores = Counter()  # by array
        # Each kernel leaves out some kinds, so that the others meet each other more often.
        weights = {
            self.read: 10,
            self.stencil: 4,
            self.guarded_read: 3,
            self.compute: 4,
            self.guarded_division: 1,
            self.shifted: 0.5,
            self.write: 4,
            self.reread: 3,
            self.accumulate: 0.5,
            self.owned_atomic: 0.4,
            self.scratch: 0.7,
            self.branch: 4,
            self.loop: 5,
            self.while_loop: 1,
            self.call: 1.5,
        }
        if not self.outputs:
            for kind in (self.write, self.reread, self.accumulate, self.owned_atomic):
                del weights[kind]
        self.weights = {kind: w for kind, w in weights.items() if self.dice.chance(0.6)}
        self.weights |= {self.read: 8} | ({self.update_table: 6} if self.tables else {})
        together = {self.exchange: 12, self.tree_sum: 2, self.shuffle: 5, self.group_sum: 1}
        self.together = {kind: w for kind, w in together.items() if self.dice.chance(0.5)}

    def body(self, theme, total):
        """All that a thread does within its bounds."""
        b, dice, e = self.b, self.dice, self.e

        def work(total, lengths):
            total = self.read(total, self.inputs[0])
            for array in self.inputs:
                if array.is_table:
                    total = self.gather(total, array)
                elif array.hint or dice.chance(0.3):
                    total = self.read(total, array)
            return self.sequence(total, dice.choice(lengths))

        def turn(counter, *carried):
            with e.scope():
                e.counters.append((counter, e.extents[TURNS]))
                self.depth += MOST_DEPTH - 1
                result = work(carried[0] if carried else total, [0, 0, 0, 1, 2])
                self.finish(self.reread(result) if dice.chance(0.4) else result)
            return [result] * len(carried)

        if theme in ("map rows", "scan rows"):
            first, step = dice.pick(0, 0, 0, 1), dice.pick(1, 1, 1, 1, 1, 2)
            b.loop(first, e.extents[TURNS], step, [total] * (theme == "scan rows"), turn)
        elif theme == "in place":
            e.tidiness = 1
            self.finish(work(self.write(work(total, [0, 1])), [0, 1, 2]))
        elif theme == "arithmetic":
            for _ in range(dice.randint(1, 2)):
                total = dice.pick(self.guarded_division, self.shifted, self.shifted)(total)
            self.finish(work(total, [0, 0, 1]))
        elif theme == "accumulate":
            self.finish(self.accumulate(work(total, [0, 0, 1])))
        else:
            self.finish(work(total, [0, 0, 0, 1] if theme == "gather" else [0, 1, 1, 2, 3, 4, 6]))

    def sequence(self, total, count):
        for _ in range(count):
            weights = self.weights | (self.together if self.is_uniform else {})
            if self.depth >= MOST_DEPTH:
                for kind in (self.branch, self.loop, self.while_loop, self.call, self.accumulate):
                    weights.pop(kind, None)
            total = self.dice.weighted(weights)(total)
        return total

    def nested(self, total, is_uniform, counter=None, bound=None):
        was_uniform = self.is_uniform
        self.is_uniform &= is_uniform
        self.depth += 1
        with self.e.scope():
            if counter:
                self.e.counters.append((counter, bound))
                total = self.read(total)
            total = self.sequence(total, self.dice.randint(not counter, 2))
        self.is_uniform = was_uniform
        self.depth -= 1
        return total

    def absorb(self, total, x):
        if not x.type.is_float and not x.type.lanes:
            self.e.integers.append(x)
        return self.e.mix(total, x)

    # ---- Global memory

    def read(self, total, array=None):
        array = array or self.dice.choice(self.inputs)
        indices = [self.e.any_index(axis) for axis in array.axes]
        return self.absorb(total, self.e.place(array, indices).load(self.b))

    def stencil(self, total):
        array = self.dice.choice(self.inputs)
        for _ in range(self.dice.randint(2, 5)):
            total = self.read(total, array)
        return total

    def guarded_read(self, total):
        b, e, array = self.b, self.e, self.dice.choice(self.inputs)
        indices = [e.plain_index(axis, False) for axis in array.axes]
        at = self.dice.randrange(len(indices))
        x, size = e.nearby(array.axes[at]), e.size(array.axes[at])
        indices[at] = x
        fits = b.compare("ult", x, size)
        if self.dice.chance(0.7):
            fits = b.binary("andi", b.compare("sge", x, 0), b.compare("slt", x, size))
        return b.branch(
            fits, lambda: [e.mix(total, e.place(array, indices).load(b))], lambda: [total]
        )[0]

    def gather(self, total, table):
        e = self.e
        index = e.within(e.convert(total, e.index_type), e.size(table.axes[0]))
        return self.absorb(total, e.place(table, [index]).load(self.b))

    def on_own_element(self, total, array, action, needs_memref=False):
        def body():
            indices = [self.e.plain_index(axis, True) for axis in array.axes]
            return [action(self.e.place(array, indices, needs_memref)) or total]

        return (self.b.branch(self.inside, body, lambda: [total]) if self.inside else body())[0]

    def write(self, total, array=None):
        array = array or self.dice.choice(self.outputs)
        x = self.e.convert(total, array.element)
        self.stores[array] += 1
        return self.on_own_element(total, array, lambda place: place.store(self.b, x))

    def reread(self, total, array=None):
        array = array or self.dice.choice(self.outputs)
        return self.on_own_element(
            total, array, lambda place: self.e.mix(total, place.load(self.b))
        )

    def accumulate(self, total):
        """A loop that updates one element in memory."""
        b, e, array = self.b, self.e, self.dice.choice(self.outputs)

        def update(place):
            def turn(counter):
                place.store(b, e.mix(place.load(b), self.nested(total, False, counter, end)))

            if self.dice.chance(0.5):
                place.store(b, e.convert(total, array.element))
            b.loop(self.dice.pick(0, 0, 1), end, 1, [], turn)
            return e.mix(total, place.load(b))

        end = e.extents[TURNS]
        return self.on_own_element(total, array, update)

    def owned_atomic(self, total):
        array = self.dice.choice(self.outputs)
        if array.element not in (I32, I64):
            return total
        x = self.e.convert(total, array.element)

        def update(place):
            return self.e.mix(total, place.atomic(self.b, "addi", x, is_owned=True))

        return self.on_own_element(total, array, update, needs_memref=True)

    def update_table(self, total, table=None):
        b, e, table = self.b, self.e, table or self.dice.choice(self.tables)
        if table.element.is_float:  # small whole numbers have the same sum in any order
            x = b.cast(
                "sitofp", b.sub(b.binary("andi", e.convert(total, I32), 3), 1), table.element
            )
        else:
            x = self.dice.pick(e.convert(total, table.element), b.constant(1, table.element))
        key = e.convert(total, e.index_type)
        indices = [
            e.within(key, e.size(axis)) if self.dice.chance(0.4) else e.any_index(axis)
            for axis in table.axes
        ]
        e.place(table, indices, needs_memref=True).atomic(b, table.role, x)
        return total

    def finish(self, total):
        """Leaves the total in every array that the kernel writes."""
        for table in self.tables:
            self.update_table(total, table)
        for array in self.outputs:
            if self.dice.chance(0.25):
                total = self.reread(total, array)
            for _ in range(1 + 2 * any(a.scale > 1 or a.extent is None for a in array.axes)):
                self.write(total, array)

    # ---- Values and private memory

    def compute(self, total):
        type = self.dice.pick(None, None, I32, I64)
        return self.absorb(total, self.e.integer(type, self.dice.randint(1, 4)))

    def guarded_division(self, total):
        """The divisor is a launch value that may be zero or negative."""
        b, dice, e = self.b, self.dice, self.e
        x = dice.pick(e.integer(), dice.choice(e.coordinates))
        divisor = b.resize(dice.choice(e.invariants[-3:]), x.type)
        return b.branch(
            b.compare(dice.pick("ne", "sgt"), divisor, 0),
            lambda: [e.mix(total, b.binary(dice.choice(DIVISIONS), x, divisor))],
            lambda: [total],
        )[0]

    def shifted(self, total):
        """A coordinate plus a parameter may be negative or wrap. Each use here would show it."""
        b, dice, e = self.b, self.dice, self.e
        shift = dice.choice(e.invariants[-2:])
        x = b.add(b.resize(dice.choice(e.coordinates), shift.type), shift)
        if x.type.bits < 32:
            x, shift = b.resize(x, I32), b.resize(shift, I32)
        if dice.chance(0.5):
            size = b.resize(dice.choice(list(e.extents.values())), x.type)
            x = b.binary(dice.choice(DIVISIONS), x, dice.pick(size, size, 4, 7))
            if dice.chance(0.5):  # whose high bits show a bound that is too low
                factor = b.add(b.resize(dice.choice(list(e.extents.values())), I64), 1 << 26)
                x = b.binary("shrsi", b.mul(b.resize(x, I64), dice.pick(factor, 1 << 27)), 20)
            return e.mix(total, x)
        holds = b.compare(dice.pick("slt", "ult", "sge"), x, dice.pick(shift, 0, 50))
        return b.branch(holds, lambda: [e.mix(total, x)], lambda: [total])[0]

    def scratch(self, total):
        b, size = self.b, self.dice.pick(2, 4, 5)
        type = memref_type([size], total.type)
        text = f"memref.alloca() : {type}"
        buffer = b.machine_op(text, type, lambda m: m.allocate(total.type, size, False))

        def place(index):
            return Place(total.type, buffer, [index])

        def anywhere():
            return place(b.binary("remui", self.e.integer(INDEX, 1), size))

        for at in range(size):
            place(b.constant(at, INDEX)).store(b, self.e.mix(total, b.constant(at, I32)))
        anywhere().store(b, self.read(total))
        return self.e.mix(total, anywhere().load(b))

    # ---- Control flow

    def branch(self, total):
        b, dice, e = self.b, self.dice, self.e
        is_uniform = self.is_uniform and dice.chance(0.5)
        if is_uniform:
            x = dice.pick(b.id("block_id", 0), dice.choice(e.invariants))
            condition = b.compare("ne", b.binary("remui", x, 3), 1)
        elif total.type.is_float and not total.type.lanes and dice.chance(0.3):
            condition = b.compare(dice.pick("olt", "oge"), total, 0.5)
        else:
            condition = e.condition()
        has_else = dice.chance(0.5)
        return b.branch(
            condition,
            lambda: [self.nested(total, is_uniform)],
            lambda: [self.nested(total, is_uniform) if has_else else total],
        )[0]

    def loop(self, total):
        b, dice, e = self.b, self.dice, self.e
        kind = dice.weighted({"fixed": 4, "turns": 6, "extent": 1, "window": 2, "own": 2})
        first, step = dice.pick(0, 0, 0, 0, 1, 3), dice.pick(1, 1, 1, 1, 2, 3, 4)
        bound, x = None, dice.choice(e.coordinates)
        if kind == "fixed":
            bound = dice.pick(1, 2, 3, 3, 4, 4, 5, 8, 40)
            end = b.constant(bound, e.index_type)
        elif kind == "window":
            first, end = b.add(x, dice.pick(-2, -1, 0)), b.add(x, dice.pick(1, 2, 3))
            if dice.chance(0.5):
                bound = e.extents[e.coordinates.index(x)]
                first, end = b.binary("maxsi", first, 0), b.binary("minsi", end, bound)
        elif kind == "own":
            first, end = dice.pick(0, -2), b.binary("andi", e.integer(), 7)
        else:
            end = bound = e.extents[
                TURNS if kind == "turns" else dice.randrange(len(e.coordinates))
            ]
            if dice.chance(0.2):
                first, kind = dice.pick(x, b.binary("andi", x, 3)), "own"
            if dice.chance(0.1):
                step = b.add(e.extents[TURNS], 1)
        is_uniform = kind in ("fixed", "turns", "extent")

        def body(counter, total, *walkers):
            with e.scope():
                e.integers += walkers
                total = self.nested(total, is_uniform, counter, bound)
            return [total, *(b.add(walker, 2) for walker in walkers)]

        return b.loop(first, end, step, [total] + [x] * dice.chance(0.2), body)[0]

    def while_loop(self, total):
        b, e = self.b, self.e
        end = self.dice.pick(e.extents[TURNS], b.binary("andi", e.integer(), 3))
        return b.repeat_while(
            [total, b.constant(0, e.index_type)],
            lambda _, counter: b.compare("slt", counter, end),
            lambda total, counter: [self.nested(total, False, counter, end), b.add(counter, 1)],
        )[0]

    def call(self, total):
        return self.b.call(lambda: [self.nested(total, True)], self.dice.chance(0.4))[0]

    # ---- Threads that work together

    def barrier(self):
        self.b.effect(["gpu.barrier"], lambda m: m.barrier())

    def shared_place(self, buffer, index):
        return Place(self.shared_element, buffer, [index])

    def share(self, total):
        """Stores the total at the thread's place. Gives the buffer, that place, and their count."""
        b = self.b
        thread, count = b.id("thread_id", 0), b.id("block_dim", 0)
        for axis in (1, 2):
            thread = b.add(thread, b.mul(b.id("thread_id", axis), count))
            count = b.mul(count, b.id("block_dim", axis))
        buffer = self.dice.choice(self.shared)
        self.shared_place(buffer, thread).store(b, total)
        self.barrier()
        return lambda index: self.shared_place(buffer, index), thread, count

    def declare_shared(self, type):
        self.shared_element = type
        for _ in range(self.dice.randint(1, 2)):
            buffer = self.b.new(f"memref<{SHARED_SIZE}x{type}, #gpu.address_space<workgroup>>", "s")
            self.shared.append(buffer)
        return lambda m: write(
            m, self.shared, [m.allocate(type, SHARED_SIZE, True) for _ in self.shared]
        )

    def exchange(self, total):
        b, dice, e = self.b, self.dice, self.e
        place, thread, count = self.share(total)

        def neighbour(total, shift):
            index = b.sub(b.sub(count, 1), thread) if dice.chance(0.2) else b.add(thread, shift)
            return e.mix(total, place(e.within(index, count)).load(b))

        if dice.chance(0.4):
            end = b.binary("minsi", b.constant(dice.pick(3, 8, 16), INDEX), count)
            total = b.loop(0, end, 1, [total], lambda i, x: [e.mix(x, place(i).load(b))])[0]
        for _ in range(dice.randint(1, 2)):
            total = neighbour(total, dice.pick(-1, 1, 2, 16))
        self.barrier()
        return total

    def tree_sum(self, total):
        b, e = self.b, self.e
        place, thread, count = self.share(total)

        def level(number):
            half = b.binary("shrui", count, number)

            def add_pair():
                pair = place(thread).load(b), place(b.add(thread, half)).load(b)
                place(thread).store(b, e.mix(*pair))

            b.branch(b.compare("ult", thread, half), add_pair)
            self.barrier()

        b.loop(1, b.constant(self.dice.pick(3, 9), INDEX), 1, [], level)
        total = e.mix(total, place(b.constant(0, INDEX)).load(b))
        self.barrier()
        return total

    def shuffle(self, total):
        b, dice, self.uses_warps = self.b, self.dice, True
        x, mode = self.e.convert(total, dice.pick(I32, F32)), dice.pick("xor", "up", "down", "idx")
        offset, got, valid = dice.pick(1, 2, 5, 16, 31), b.new(x.type), b.new(I1)
        operands = f"{x}, {b.constant(offset, I32)}, {b.constant(32, I32)}"
        b.effect(
            [f"{got}, {valid} = gpu.shuffle {mode} {operands} : {x.type}"],
            lambda m: write(m, [got, valid], m.shuffle(mode, m.values[x], m.threads * 0 + offset)),
        )
        return self.e.mix(total, b.select(valid, got, 1))

    def group_sum(self, total):
        b, x, self.uses_warps = self.b, self.e.convert(total, I32), True
        is_warp = self.dice.chance(0.5)
        op = f"subgroup_reduce add {x} uniform" if is_warp else f"all_reduce add {x} uniform {{}}"
        summed = b.machine_op(
            f"gpu.{op} : (i32) -> i32",
            I32,
            lambda m, content: m.sum_groups(content, 32 if is_warp else m.block_size),
            x,
        )
        return self.e.mix(total, summed)
