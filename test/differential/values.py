"""MLIR's types and elementwise ops, as NumPy computes them.

A value is an array with one item for each thread, or a single item if all threads agree. Vectors
and complex numbers have their lanes on a leading axis.
"""

from dataclasses import dataclass

import numpy as np


@dataclass(eq=False)
class Type:
    name: str
    dtype: type
    bits: int  # of one lane
    lanes: int = 0
    lane: "Type | None" = None

    def __str__(self):
        return self.name

    @property
    def is_float(self):
        return issubclass(self.dtype, np.floating)

    @property
    def is_complex(self):
        return self.name.startswith("complex")

    @property
    def bytes(self):
        return self.bits // 8 * max(1, self.lanes)


def vector(lanes, lane):
    return Type(f"vector<{lanes}x{lane}>", lane.dtype, lane.bits, lanes, lane)


I1 = Type("i1", np.bool_, 1)
I8, I16 = Type("i8", np.int8, 8), Type("i16", np.int16, 16)
I32, I64 = Type("i32", np.int32, 32), Type("i64", np.int64, 64)
INDEX = Type("index", np.int64, 64)
F16, BF16 = Type("f16", np.float16, 16), Type("bf16", np.float32, 16)
F32, F64 = Type("f32", np.float32, 32), Type("f64", np.float64, 64)
INTEGERS = [I8, I16, I32, I64, INDEX]
FLOATS = [F16, BF16, F32, F64]
AGGREGATES = [
    *(vector(2, F32), vector(4, F32), vector(2, F64), vector(4, I8), vector(2, I32)),
    *(Type(f"complex<{lane}>", lane.dtype, lane.bits, 2, lane) for lane in (F32, F64)),
]
INTEGER_OF_BITS = {8: I8, 16: I16, 32: I32, 64: I64}


def unsigned(x):
    return x.view(f"u{x.itemsize}")


def to_bits(x, type):
    if type == BF16:
        return (x.view(np.int32) >> 16).astype(np.int16)
    return x.view(f"i{x.itemsize}")


def from_bits(x, type):
    return (x.astype(np.int32) << 16 if type == BF16 else x).view(type.dtype)


def fit(x, type):
    """Wraps or rounds `x` to the type. NumPy has no bf16, so one is held in an f32."""
    x = x.astype(type.dtype, copy=False)
    if type != BF16:
        return x
    bits = x.view(np.uint32)
    rounded = (bits + np.uint32(0x7FFF) + ((bits >> 16) & 1)) & np.uint32(0xFFFF0000)
    return np.where(np.isnan(x), x, rounded.view(np.float32))


def on_unsigned(function):
    return lambda x, y: function(unsigned(x), unsigned(y))


def bad_divisor(x, y):
    return y == 0


def bad_signed_divisor(x, y):
    return (y == 0) | ((y == -1) & (x == np.iinfo(x.dtype).min))


def bad_shift(x, y):
    return unsigned(y) >= 8 * x.itemsize


# What each op computes, and for some where it is undefined.
BINARY = {
    "addi": (np.add, None),
    "subi": (np.subtract, None),
    "muli": (np.multiply, None),
    "andi": (np.bitwise_and, None),
    "ori": (np.bitwise_or, None),
    "xori": (np.bitwise_xor, None),
    "minsi": (np.minimum, None),
    "maxsi": (np.maximum, None),
    "minui": (on_unsigned(np.minimum), None),
    "maxui": (on_unsigned(np.maximum), None),
    "divsi": (lambda x, y: (x - np.fmod(x, y)) // y, bad_signed_divisor),
    "remsi": (np.fmod, bad_signed_divisor),
    "floordivsi": (np.floor_divide, bad_signed_divisor),
    "ceildivsi": (lambda x, y: x // y + (x % y != 0), bad_signed_divisor),
    "divui": (on_unsigned(np.floor_divide), bad_divisor),
    "remui": (on_unsigned(np.remainder), bad_divisor),
    "ceildivui": (on_unsigned(lambda x, y: x // y + (x % y != 0)), bad_divisor),
    "shli": (np.left_shift, bad_shift),
    "shrsi": (np.right_shift, bad_shift),
    "shrui": (on_unsigned(np.right_shift), bad_shift),
    "addf": (np.add, None),
    "subf": (np.subtract, None),
    "mulf": (np.multiply, None),
    "divf": (np.divide, None),
}
UNARY = {"arith.negf": np.negative, "math.absf": np.abs, "math.sqrt": np.sqrt}

ORDERS = {"lt": np.less, "le": np.less_equal, "gt": np.greater, "ge": np.greater_equal}
PREDICATES = {
    "eq": np.equal,
    "ne": np.not_equal,
    **{sign + name: order for name, order in ORDERS.items() for sign in "so"},
    **{"u" + name: on_unsigned(order) for name, order in ORDERS.items()},
}

# Each kind of atomic is a NumPy ufunc, on signed or unsigned numbers.
ATOMICS = {
    "addi": (np.add, False),
    "andi": (np.bitwise_and, False),
    "ori": (np.bitwise_or, False),
    "maxs": (np.maximum, False),
    "mins": (np.minimum, False),
    "maxu": (np.maximum, True),
    "minu": (np.minimum, True),
    "addf": (np.add, False),
}
