"""Writes each op twice: as MLIR text, and as a step that the reference machine runs."""

import re
from dataclasses import dataclass, field

import numpy as np
from values import (
    BINARY,
    I1,
    INDEX,
    PREDICATES,
    UNARY,
    fit,
    from_bits,
    to_bits,
    unsigned,
)


@dataclass(eq=False)
class Value:
    name: str
    type: object  # a Type, or the text of one that holds no number

    def __str__(self):
        return self.name


@dataclass
class Block:
    lines: list = field(default_factory=list)
    steps: list = field(default_factory=list)
    results: list = field(default_factory=list)

    def run(self, machine, mask):
        machine.run(self.steps, mask)
        return read(machine, self.results)

    def text(self, terminator):
        operands = f" {names(self.results)} : {types(self.results)}" if self.results else ""
        return indent([*self.lines, terminator + operands])


def names(values):
    return ", ".join(map(str, values))


def types(values):
    return ", ".join(str(value.type) for value in values)


def indent(lines):
    return ["  " + line for line in lines]


def read(machine, values):
    return [machine.values[value] for value in values]


def write(machine, values, contents):
    machine.values.update(zip(values, contents, strict=True))


def merge(condition, chosen, others):
    return [np.where(condition, x, y) for x, y in zip(chosen, others, strict=True)]


def assigning(results):
    return f"{names(results)} = " if results else ""


class Builder:
    def __init__(self, name):
        self.name = name
        self.prologue, self.block = Block(), Block()  # constants go in the prologue
        self.values, self.constants, self.functions = {}, {}, []

    def new(self, type, hint="v"):
        value = Value(f"%{hint}{len(self.values)}", type)
        self.values[value.name] = value
        return value

    def effect(self, lines, step=None):
        self.block.lines += lines
        self.block.steps += [step] if step else []

    def machine_op(self, text, type, function, *operands):
        """An op whose result is `function(machine, *operands)`."""
        result = self.new(type)

        def step(m):
            m.values[result] = function(m, *read(m, operands))

        self.effect([f"{result} = {text}"], step)
        return result

    def op(self, text, type, function, *operands):
        return self.machine_op(text, type, lambda _, *xs: fit(function(*xs), type), *operands)

    def constant(self, number, type):
        if isinstance(number, Value):
            return number
        content = fit(np.array([number]), type)
        literal = re.sub(r"^(-?\d)e", r"\1.0e", repr(content.item()))  # MLIR needs the point
        if (literal, type) not in self.constants:
            outer, self.block = self.block, self.prologue
            text = f"arith.constant {literal} : {type}"
            self.constants[literal, type] = self.op(text, type, lambda: content)
            self.block = outer
        return self.constants[literal, type]

    def pair(self, x, y):
        type = x.type if isinstance(x, Value) else y.type
        return self.constant(x, type), self.constant(y, type)

    def binary(self, name, x, y):
        x, y = self.pair(x, y)
        function, is_undefined = BINARY[name]

        def compute(m, first, second):
            if is_undefined:
                bad = is_undefined(first, second)
                m.forbid(bad, "undefined " + name)
                second = np.where(bad, np.ones_like(second), second)
            return fit(function(first, second), x.type)

        op = "complex." + name[:3] if x.type.is_complex else "arith." + name
        return self.machine_op(f"{op} {x}, {y} : {x.type}", x.type, compute, x, y)

    def add(self, x, y):
        return x if y == 0 else self.binary("addi", x, y)

    def sub(self, x, y):
        return self.binary("subi", x, y)

    def mul(self, x, y):
        return x if y == 1 else self.binary("muli", x, y)

    def unary(self, name, x):
        return self.op(f"{name} {x} : {x.type}", x.type, UNARY[name], x)

    def compare(self, predicate, x, y):
        x, y = self.pair(x, y)
        text = f"arith.cmp{'f' if x.type.is_float else 'i'} {predicate}, {x}, {y} : {x.type}"
        return self.op(text, I1, PREDICATES[predicate], x, y)

    def select(self, condition, x, y):
        x, y = self.pair(x, y)
        text = f"arith.select {condition}, {x}, {y} : {x.type}"
        return self.op(text, x.type, np.where, condition, x, y)

    def cast(self, name, x, type):
        def compute(m, content):
            if name == "bitcast":
                m.forbid_nan(content)
                return from_bits(to_bits(content, x.type), type)
            is_unsigned = name in ("extui", "index_castui", "uitofp")
            return fit(unsigned(content) if is_unsigned else content, type)

        return self.machine_op(f"arith.{name} {x} : {x.type} to {type}", type, compute, x)

    def resize(self, x, type, is_unsigned=False):
        if x.type == type:
            return x
        if INDEX in (x.type, type):
            return self.cast("index_castui" if is_unsigned else "index_cast", x, type)
        extension = "extui" if is_unsigned else "extsi"
        return self.cast(extension if type.bits > x.type.bits else "trunci", x, type)

    def lane(self, x, at):
        text = f"vector.extract {x}[{at}] : {x.type.lane} from {x.type}"
        if x.type.is_complex:
            text = f"complex.{'im' if at else 're'} {x} : {x.type}"
        return self.op(text, x.type.lane, lambda content: content[at], x)

    def gather(self, lanes, type):
        op = "complex.create" if type.is_complex else "vector.from_elements"
        text = f"{op} {names(lanes)} : {type}"
        return self.op(text, type, lambda *xs: np.stack(np.broadcast_arrays(*xs)), *lanes)

    def id(self, name, axis):
        return self.machine_op(f"gpu.{name} {'xyz'[axis]}", INDEX, lambda m: m.id(name, axis))

    # ---- Regions. A body is a function that builds ops, and returns the values to yield.

    def region(self, body, *arguments):
        outer, self.block = self.block, Block()
        self.block.results = list(body(*arguments) or [])
        inner, self.block = self.block, outer
        return inner

    def branch(self, condition, then, otherwise=None):
        sides = [self.region(body) for body in (then, otherwise) if body]
        results = [self.new(value.type) for value in sides[0].results]

        def step(m):
            holds = m.values[condition]
            masks = m.mask & holds, m.mask & ~holds
            given = [side.run(m, mask) for side, mask in zip(sides, masks, strict=False)]
            write(m, results, merge(holds, given[0], given[-1]))

        lines = [f"{assigning(results)}scf.if {condition} -> ({types(results)}) {{"]
        lines += sides[0].text("scf.yield")
        lines += ["} else {", *sides[1].text("scf.yield")] if otherwise else []
        self.effect([*lines, "}"], step)
        return results

    def loop(self, first, end, stride, initial, body, hint="i"):
        counter, carried = self.new(end.type, hint), [self.new(x.type) for x in initial]
        first, stride = self.constant(first, end.type), self.constant(stride, end.type)
        block = self.region(body, counter, *carried)
        results = [self.new(x.type) for x in initial]

        def step(m):
            at, stop, by, *state = read(m, [first, end, stride, *initial])
            m.forbid(by <= 0, "step")
            while (mask := m.mask & (at < stop)).any():
                write(m, [counter, *carried], [at, *state])
                state = merge(mask, block.run(m, mask), state)
                m.forbid(mask & (at + by < at), "counter wraps")
                at = np.where(at < stop, at + by, at)
            write(m, results, state)

        head = f"{assigning(results)}scf.for {counter} = {first} to {end} step {stride}"
        if initial:
            pairs = ", ".join(f"{x} = {y}" for x, y in zip(carried, initial, strict=True))
            head += f" iter_args({pairs}) -> ({types(results)})"
        self.effect([f"{head} : {end.type} {{", *block.text("scf.yield"), "}"], step)
        return results

    def repeat_while(self, initial, test, body):
        tested, carried, results = ([self.new(x.type) for x in initial] for _ in range(3))
        before, after = self.region(lambda: [test(*tested)]), self.region(body, *carried)

        def step(m):
            state, mask = read(m, initial), m.mask
            while True:
                write(m, tested + carried, state + state)
                mask = mask & before.run(m, mask)[0]
                if not mask.any():
                    return write(m, results, state)
                state = merge(mask, after.run(m, mask), state)

        pairs = ", ".join(f"{x} = {y}" for x, y in zip(tested, initial, strict=True))
        kinds = types(initial)
        lines = [
            f"{names(results)} = scf.while ({pairs}) : ({kinds}) -> ({kinds}) {{",
            *indent(before.lines),
            f"  scf.condition({before.results[0]}) {names(tested)} : {kinds}",
            "} do {",
            f"^turn({declarations(carried)}):",
            *after.text("scf.yield"),
        ]
        self.effect([*lines, "}"], step)
        return results

    def call(self, body, no_inline):
        """Puts `body` in a function of its own, whose parameters are the values it captures."""
        outside = set(self.values)
        block = self.region(body)
        outside |= {value.name for value in self.constants.values()}
        text = block.text("return")
        used = dict.fromkeys(re.findall(r"%\w+", "\n".join(text)))
        captured = [self.values[name] for name in used if name in outside]
        results = [self.new(x.type) for x in block.results]
        callee, returned = f"@{self.name}_{len(self.values)}_{len(self.functions)}", types(results)
        attributes = " attributes {no_inline}" if no_inline else ""
        head = f"func.func {callee}({declarations(captured)}) -> ({returned}){attributes} {{"
        self.functions += [head, *text, "}"]
        call = f"func.call {callee}({names(captured)}) : ({types(captured)}) -> ({returned})"
        self.effect([assigning(results) + call], lambda m: write(m, results, block.run(m, m.mask)))
        return results

    def return_unless(self, condition, body):
        """Ends the kernel as a front end would, with `cf` branches."""
        block = self.region(body)
        jump = f"cf.cond_br {condition}, ^work, ^done"
        lines = [jump, "^work:", *block.lines, "cf.br ^done", "^done:"]
        self.effect(lines, lambda m: block.run(m, m.mask & m.values[condition]))


def declarations(values):
    return ", ".join(f"{value}: {value.type}" for value in values)
