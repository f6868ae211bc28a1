"""Holding NumPy's matrix products to one thread.

BLAS threads wait for each other by spinning, which is many times slower than one thread once
another program takes a core. Their number also changes how sums round.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from threadpoolctl import ThreadpoolController


@cache
def libraries() -> list[Any]:
    import numpy  # noqa: F401  (it brings the library to be found)

    return list(ThreadpoolController().select(user_api="blas").lib_controllers)


def threads_allowed() -> int:
    """One a core, unless the user has set a limit. Apple's BLAS has no such setting."""
    return max([library.get_num_threads() for library in libraries()], default=1)


@contextmanager
def one_thread() -> Iterator[None]:
    several = [(each, count) for each in libraries() if (count := each.get_num_threads()) > 1]
    try:
        for library, _ in several:
            library.set_num_threads(1)
        yield
    finally:
        for library, count in several:
            library.set_num_threads(count)
