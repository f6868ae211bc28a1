"""A batch's largest steps, done in place. Nothing here changes the mathematics.

NumPy leaves matrix products to a library called BLAS, which can also add a product to what is
already there. NumPy has no call for that, so we make the calls ourselves where we can. Each is
prepared once, for arrays that every batch then writes over.
"""

from collections.abc import Callable
from ctypes import c_int, c_int64, c_void_p
from functools import cache, lru_cache, partial
from typing import Any, TypeAlias

import numpy as np

from tracer.engine.arrays import Array
from tracer.engine.memory import Memory
from tracer.engine.threads import libraries

MANY = 10_000  # multiplications or additions; for fewer, NumPy is as quick
# With AVX-512, OpenBLAS works on a small product where it lies, but first rearranges a larger one.
SMALL_WORK = 100**3  # multiplications
VECTOR, LEAST_PIECE = 16, 64  # numbers
BY_ROW, PLAIN, TRANSPOSED = 101, 111, 112  # as numbered in cblas.h
LETTERS = {"float32": "s", "float64": "d"}

Call: TypeAlias = Callable[[], object]


def multiplier(c: Array, a: Array, b: Array) -> Call:
    """Gives the function that sets c = a @ b, for a c that is stored by column."""
    if c.size * len(b) < MANY or not routine("gemm", c, a, b):
        return partial(np.matmul, a, b, out=c)
    calls: list[Call] = []
    # Pieces are quicker with `a` by column. A single row or column already counts as that.
    needs_turning = len(pieces(c.T, a.T)) > 1 and a.flags.c_contiguous and not a.flags.f_contiguous
    if needs_turning and (omatcopy := routine("omatcopy", a)):
        by_row, a = a, Memory(a.dtype.name).zeros(a.shape, "F")
        terms = *map(c_int64, a.shape), number(1, a), *place(by_row), *place(a)
        calls.append(partial(omatcopy, BY_ROW, TRANSPOSED, *terms))
    calls += products(c.T, b.T, a.T, keep=0, scale=1)
    return lambda: [call() for call in calls]


def product_adder(c: Array, a: Array, b: Array) -> Callable[[float, float], None]:
    """Gives the function of (keep, scale) that sets c = keep·c + scale·a @ b."""

    def in_numpy(keep: float, scale: float) -> None:
        np.multiply(c, keep, out=c)
        np.add(c, np.dot(scale * a, b), out=c)

    prepared = lru_cache(1)(partial(products, c, a, b))

    def in_blas(keep: float, scale: float) -> None:
        for call in prepared(keep, scale):
            call()

    return in_blas if c.size * len(b) >= MANY and routine("gemm", c, a, b) else in_numpy


def adder(c: Array, a: Array) -> Call:
    """Gives the function that sets c = c + a."""
    if c.size < MANY or not (axpy := routine("axpy", c, a)):
        return partial(np.add, c, a, out=c)
    assert c.shape == a.shape == (c.size,) and c.flags.contiguous and a.flags.contiguous
    step = c_int64(1)
    return partial(axpy, c_int64(c.size), number(1, c), address(a), step, address(c), step)


def products(c: Array, a: Array, b: Array, keep: float, scale: float) -> list[Call]:
    """The calls that, one after another, set c = keep·c + scale·a @ b."""
    if len(b) < b.shape[1]:
        return [gemm(c[:, at], a, b[:, at], keep, scale) for at in pieces(c, b)]
    # Cut this way, each piece adds its terms to those before.
    return [gemm(c, a[:, at], b[at], 1 if at.start else keep, scale) for at in pieces(c, b)]


def pieces(c: Array, b: Array) -> list[slice]:
    """Of the longer side of b, so that each piece of c = a @ b is a small product."""
    step = SMALL_WORK // (len(c) * min(b.shape)) // VECTOR * VECTOR
    if step < LEAST_PIECE or not has_avx512():
        return [slice(None)]
    return [slice(start, start + step) for start in range(0, max(b.shape), step)]


def has_avx512() -> bool:
    names = {getattr(each, "architecture", None) for each in libraries()}
    return bool(names & {"SkylakeX", "Cooperlake", "SapphireRapids"})


def gemm(c: Array, a: Array, b: Array, keep: float, scale: float) -> Call:
    """The call for c = keep·c + scale·a @ b. BLAS takes bare addresses and checks nothing."""
    assert is_by_row(c) and (*a.shape, *b.shape) == (len(c), len(b), len(b), c.shape[1])
    forms = [c_int(PLAIN if is_by_row(each) else TRANSPOSED) for each in (a, b)]
    sizes = map(c_int64, (*c.shape, len(b)))
    terms = number(scale, c), *place(a), *place(b), number(keep, c), *place(c)
    return partial(routine("gemm", c, a, b), BY_ROW, *forms, *sizes, *terms)


def routine(name: str, *arrays: Array) -> Any:
    """The one for these arrays' type of number."""
    (number_type,) = {each.dtype.name for each in arrays}
    return symbol(f"cblas_{LETTERS[number_type]}{name}")


@cache
def symbol(name: str) -> Any:
    """From NumPy's own OpenBLAS; None with another BLAS, such as Apple's."""
    found = (getattr(each.dynlib, f"scipy_{name}64_", None) for each in libraries())
    return next(filter(None, found), None)


def number(value: float, like: Array) -> Any:
    return np.ctypeslib.as_ctypes_type(like.dtype)(value)


def address(array: Array) -> c_void_p:
    """It keeps the array alive."""
    return array.ctypes.data_as(c_void_p)


def is_by_row(matrix: Array) -> bool:
    return matrix.shape[1] == 1 or matrix.strides[1] == matrix.itemsize


def place(matrix: Array) -> tuple[c_void_p, c_int64]:
    """Its address, and how far apart the rows or columns start that it is stored by."""
    rows = matrix if is_by_row(matrix) else matrix.T
    assert is_by_row(rows)
    return address(rows), c_int64(max(rows.strides[0] // rows.itemsize, rows.shape[1]))
