"""A second process, to work in step with this one. Linux only.

It is a fork: a copy of this process, sharing only the arrays that were made to be shared. A thread
would not do, since Python's threads take turns at everything but the largest products.
"""

import gc
import os
import select
import signal
import sys
import threading
import warnings
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from time import perf_counter

from tracer.engine.threads import threads_allowed
from tracer.errors import InputError

WAKEFUL_SECONDS = 0.002  # falling asleep and waking take longer than most waits
KILLED = (
    "The second training process was killed, perhaps for lack of memory. "
    "Run it again; with OPENBLAS_NUM_THREADS=1, training stays in one process."
)


def may_have_partner() -> bool:
    """A fork is not safe while another thread runs, as in the UI or a notebook."""
    return sys.platform == "linux" and threading.active_count() == 1 and threads_allowed() > 1


class Line:
    """One side's ends of two pipes. Each `wait` lasts until the other side's matching `tell`."""

    def __init__(self, incoming: int, outgoing: int) -> None:
        self.incoming, self.outgoing = incoming, outgoing
        self.news = select.poll()
        self.news.register(incoming, select.POLLIN)

    def tell(self) -> None:
        try:
            os.write(self.outgoing, b".")
        except BrokenPipeError:
            raise InputError(KILLED) from None

    def wait(self) -> None:
        bedtime = perf_counter() + WAKEFUL_SECONDS
        while not self.news.poll(0) and perf_counter() < bedtime:
            os.sched_yield()
        if not os.read(self.incoming, 1):
            raise InputError(KILLED)

    def close(self) -> None:
        os.close(self.incoming)
        os.close(self.outgoing)


@contextmanager
def partner(job: Callable[[Line], object]) -> Iterator[Line]:
    """The partner does `job` until the block ends, or this process does. Gives the line to it."""
    (from_them, to_us), (from_us, to_them) = os.pipe(), os.pipe()
    ours, theirs = Line(from_them, to_them), Line(from_us, to_us)
    with ExitStack() as afterwards:
        afterwards.callback(ours.close)
        blocked = signal.pthread_sigmask(signal.SIG_BLOCK, [])
        try:
            # Ctrl-C and other signals are for this process alone: the partner keeps them blocked.
            signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())
            with warnings.catch_warnings(action="ignore"):  # about libraries' idle threads
                process_id = os.fork()
            if process_id == 0:
                serve(job, ours, theirs)
            afterwards.callback(dismiss, process_id)
        finally:
            theirs.close()
            signal.pthread_sigmask(signal.SIG_SETMASK, blocked)
        yield ours


def serve(job: Callable[[Line], object], parents: Line, own: Line) -> None:
    try:
        gc.disable()  # the files and folders of copied objects are not ours to tidy away
        parents.close()  # so that our line goes dead with the parent
        job(own)
    finally:
        os._exit(0)


def dismiss(process_id: int) -> None:
    with suppress(ProcessLookupError, ChildProcessError):  # where the caller reaps all children
        os.kill(process_id, signal.SIGKILL)
        os.waitpid(process_id, 0)
