"""Holding NumPy's matrix products to one thread.

BLAS threads wait for each other by spinning, which is many times slower than one thread once
another program takes a core. Their number also changes how sums round.
"""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from functools import cache
from threading import RLock
from typing import Any

from threadpoolctl import ThreadpoolController

TURNS = RLock()  # the limit is the whole process's, so one Python thread must not lift another's


@cache
def blas_controller() -> Any:
    import numpy  # noqa: F401  (it brings the library to be found)

    return ThreadpoolController().select(user_api="blas")


def libraries() -> list[Any]:
    return list(blas_controller().lib_controllers)


def threads_allowed() -> int:
    """One a core, unless the user has set a limit. Apple's BLAS has no such setting."""
    return max([library.get_num_threads() for library in libraries()], default=1)


@contextmanager
def one_thread() -> Iterator[None]:
    # Setting a limit again would wake the threads that a fork has ended.
    with TURNS, blas_controller().limit(limits=1) if threads_allowed() > 1 else nullcontext():
        yield
