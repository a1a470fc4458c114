"""A kernel's arrays: their shapes and types, and the ops that reach their elements."""

import math
from dataclasses import dataclass

import numpy as np
from builder import Value, names, read, types
from values import I32, I64, INDEX, Type

TURNS = 3  # extents 0 to 2 are those of the thread's coordinates, and this one is for loops
LOAD_HINTS = ["readonly", "readonly", "stream", "cg", "evict_last"]
STORE_HINTS = ["stream", "cg"]
POINTER = "!llvm.ptr"
LLVM_ATOMICS = {"addi": "add", "addf": "fadd", "andi": "_and", "ori": "_or"}
LLVM_ATOMICS |= {"maxs": "max", "mins": "min", "maxu": "umax", "minu": "umin"}


@dataclass(frozen=True)
class Axis:
    """Its size is `scale * extents[extent] + margin`, plus `extents[TURNS]` for a window."""

    extent: int | None
    scale: int = 1
    margin: int = 0
    is_window: bool = False
    order: str = "forward"  # in which threads own elements: forward, reversed or rotated

    def size(self, extents):
        scaled = 0 if self.extent is None else self.scale * extents[self.extent]
        return scaled + self.margin + self.is_window * extents[TURNS]


@dataclass(eq=False)
class Array:
    role: str  # in, out, or the kind of atomic that updates it
    element: Type
    axes: list
    is_flat: bool  # the kernel works out a linear index by itself
    layout: str  # identity, rows, columns or any
    is_narrow: bool = False  # annotated with i32
    is_const: bool = False
    in_dialect: bool = False  # a !kernel.array
    is_raw: bool = False  # a bare pointer
    is_restricted: bool = False  # one with `llvm.noalias`
    hint: str | None = None
    lower_bound: int = 0
    parameter: Value = None
    base: Value = None  # a parameter that is added to the linear index, and may be huge
    is_table: bool = False  # read at indices that come from data
    handle: Value = None  # what accesses use

    @property
    def rank(self):
        return 1 if self.is_flat else len(self.axes)

    def sizes(self, extents):
        sizes = [axis.size(extents) for axis in self.axes]
        return [math.prod(sizes)] if self.is_flat else sizes

    def static_sizes(self):
        if self.is_flat:
            return ["?"]
        return [axis.margin if axis.extent is None else "?" for axis in self.axes]

    def static_strides(self):
        strides = ["?"] * self.rank
        if self.layout != "any":
            strides[0 if self.layout == "columns" else -1] = 1
        for axis in range(self.rank - 1, 0, -1) if self.layout == "identity" else []:
            factors = strides[axis], self.static_sizes()[axis]
            strides[axis - 1] = "?" if "?" in factors else math.prod(factors)
        return strides

    def memref(self):
        strides = None if self.layout == "identity" else self.static_strides()
        return memref_type(self.static_sizes(), self.element, strides)

    def type(self):
        if not self.in_dialect:
            return POINTER if self.is_raw else self.memref()
        index, access = I32 if self.is_narrow else INDEX, "const" if self.is_const else "mut"
        space = "global" if self.is_narrow else "generic"
        return f"!kernel.array<{self.memref()}, {index}, #kernel.{space}, #kernel.{access}>"

    def attributes(self):
        said = ["kernel.index_type = i32"] * self.is_narrow + ["kernel.const"] * self.is_const
        said += ["llvm.noalias"] * self.is_restricted
        said += [f'kernel.cache = "{self.hint}"'] * bool(self.hint)
        return f" {{{', '.join(said)}}}" if said and not self.in_dialect else ""


def memref_type(sizes, element, strides=None):
    layout = f", strided<[{names(strides)}], offset: ?>" if strides else ""
    return f"memref<{''.join(f'{size}x' for size in sizes)}{element}{layout}>"


def kernel_op(name, operands, result, attributes=""):
    return f'"kernel.{name}"({names(operands)}) {attributes}: ({types(operands)}) -> {result}'


def same_view(b, text, type, handle):
    return b.machine_op(text, type, lambda _, view: view, handle)


def open_array(b, array, index_type):
    handle, type = array.parameter, array.type()
    if array.in_dialect and array.hint:
        text = kernel_op("cache", [handle], type, f"{{hint = #kernel.{array.hint}}} ")
        handle = same_view(b, text, type, handle)
    if array.lower_bound:
        bounds = [b.constant(array.lower_bound, index_type)] * array.rank
        handle = same_view(b, kernel_op("rebase", [handle, *bounds], type), type, handle)
    array.handle = handle


def memref_of(b, array):
    if not array.in_dialect:
        return array.handle
    text = kernel_op("view", [array.parameter], array.memref())
    return same_view(b, text, array.memref(), array.parameter)


def size_of(b, array, axis):
    operands = [array.parameter, b.constant(axis, INDEX)]
    text = f"memref.dim {names(operands)} : {array.type()}"
    if array.in_dialect:
        text = kernel_op("dim", operands, INDEX)
    return b.op(text, INDEX, lambda view: np.array([view.sizes[axis]]), array.parameter)


@dataclass
class Place:
    """One element. The text may reach it in a roundabout way; the reference goes straight there."""

    element: Type
    view: Value
    indices: list
    operands: list = None  # what the text uses, if not the view and the indices

    def __post_init__(self):
        self.operands = self.operands or [self.view, *self.indices]
        self.in_dialect = self.operands[0].type.startswith("!kernel")

    def __str__(self):
        return f"{self.operands[0]}[{names(self.operands[1:])}]"

    def locate(self, m):
        return m.values[self.view], [x.astype(np.int64, copy=False) for x in read(m, self.indices)]

    def load(self, b):
        text = f"memref.load {self} : {self.operands[0].type}"
        if self.in_dialect:
            text = kernel_op("load", self.operands, self.element)
        return b.machine_op(text, self.element, lambda m: m.load(*self.locate(m)))

    def store(self, b, x):
        text = f"memref.store {x}, {self} : {self.operands[0].type}"
        if self.in_dialect:
            text = kernel_op("store", [x, *self.operands], "()")
        b.effect([text], lambda m: m.store(m.values[x], *self.locate(m)))

    def atomic_text(self, kind, x):
        signature = f"({x.type}, {self.operands[0].type}) -> {x.type}"
        return f"memref.atomic_rmw {kind} {x}, {self} : {signature}"

    def atomic(self, b, kind, x, is_owned=False):
        return b.machine_op(
            self.atomic_text(kind, x),
            x.type,
            lambda m, content: m.atomic(kind, content, *self.locate(m), is_owned),
            x,
        )


class RawPlace(Place):
    """The element that a pointer, its only operand, points at."""

    def load(self, b):
        text = f"llvm.load {self.operands[0]} : {POINTER} -> {self.element}"
        return b.machine_op(text, self.element, lambda m: m.load(*self.locate(m)))

    def store(self, b, x):
        text = f"llvm.store {x}, {self.operands[0]} : {x.type}, {POINTER}"
        b.effect([text], lambda m: m.store(m.values[x], *self.locate(m)))

    def atomic_text(self, kind, x):
        operands = f"{self.operands[0]}, {x} monotonic : {POINTER}, {x.type}"
        return f"llvm.atomicrmw {LLVM_ATOMICS[kind]} {operands}"


def through_pointer(b, array, index):
    index = b.resize(index, I64) if index.type == INDEX else index
    signature = f"({POINTER}, {index.type}) -> {POINTER}, {array.element}"
    text = f"llvm.getelementptr {array.handle}[{index}] : {signature}"
    return RawPlace(
        array.element, array.handle, [index], [same_view(b, text, POINTER, array.handle)]
    )


def through_subview(b, array, indices, is_moved):
    """The same element, in a subview that starts at it along the axes where `is_moved`."""
    zero, whole = b.constant(0, INDEX), memref_of(b, array)
    starts = [x if moved else zero for x, moved in zip(indices, is_moved, strict=True)]
    rest = [zero if moved else x for x, moved in zip(indices, is_moved, strict=True)]
    sizes = [b.sub(size_of(b, array, axis), start) for axis, start in enumerate(starts)]
    ones = [b.constant(1, INDEX)] * array.rank
    type = memref_type("?" * array.rank, array.element, "?" * array.rank)
    ranges = "".join(f"[{names(part)}] " for part in (starts, sizes, ones))
    part = same_view(b, f"memref.subview {whole}{ranges}: {whole.type} to {type}", type, whole)
    return Place(array.element, whole, indices, [part, *rest])
