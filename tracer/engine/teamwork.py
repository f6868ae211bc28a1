"""Training a network's two halves: in turn, or at once with a partner process.

Both ways do the very same arithmetic, so a result never depends on when a partner helped.
"""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from time import perf_counter

import numpy as np
from msgspec.structs import astuple
from threadpoolctl import threadpool_limits

from tracer.engine.array_network import ArrayNetwork
from tracer.engine.arrays import Array
from tracer.engine.halves import Half
from tracer.engine.memory import Memory, Samples
from tracer.engine.pacing import Pacing
from tracer.engine.partner import Line, may_have_partner, partner
from tracer.engine.recipe import Rule
from tracer.engine.threads import one_thread


class Pair:
    """This process leads, with side 0. Its partner follows, with side 1."""

    line: Line  # to the partner

    def __init__(self, halves: tuple[Half, Half], size: int) -> None:
        self.halves, self.size = halves, size
        # All that both processes touch is shared memory, which must be there before the fork.
        halves[1].batch(size)
        self.rows = Memory("int64", is_shared=True).zeros((size,))
        self.rule = Memory("float64", is_shared=True).zeros((len(Rule.__struct_fields__),))
        zeros = halves[1].arrays.memory.zeros
        self.posts = [[zeros((size, n), "F") for _ in halves] for n in halves[1].share_widths]

    def lead(self, rows: Array, rule: Rule) -> float:
        self.rows[:], self.rule[:] = rows, astuple(rule)
        self.line.tell()
        self._learn(0, rule, self.line)
        loss = self.halves[0].summed_loss(self.size)
        self.line.wait()
        return loss

    @np.errstate(all="ignore")
    def follow(self, line: Line) -> None:
        while True:
            line.wait()
            self._learn(1, Rule(*self.rule.tolist()), line)
            line.tell()

    def _learn(self, side: int, rule: Rule, line: Line) -> None:
        for share, posts in zip(self.halves[side].learn(self.rows, rule), self.posts, strict=True):
            posts[side][:] = share
            line.tell()
            line.wait()
            share += posts[1 - side]


class Team:
    def __init__(self, whole: ArrayNetwork, samples: Samples) -> None:
        self.halves = Half(whole, samples, 0), Half(whole, samples, 1)
        self.pair: Pair | None = None
        self.pacing = Pacing()

    def learn(self, rows: Array, rule: Rule) -> float:
        if not self.pair or len(rows) != self.pair.size:
            return self._learn_in_turn(rows, rule)
        learn = self.pair.lead if self.pacing.wants_partner else self._learn_in_turn
        start = perf_counter()
        loss = learn(rows, rule)
        self.pacing.record(perf_counter() - start)
        return loss

    @one_thread()
    def _learn_in_turn(self, rows: Array, rule: Rule) -> float:
        for first, second in zip(*(half.learn(rows, rule) for half in self.halves), strict=True):
            first += second
            second[:] = first
        return self.halves[0].summed_loss(len(rows))

    @contextmanager
    def with_partner(self, size: int) -> Iterator[None]:
        """Meanwhile, a partner helps with batches of this size, if one can be had."""
        with ExitStack() as afterwards:
            afterwards.callback(setattr, self, "pair", None)
            if may_have_partner():
                # For every BLAS loaded by now. Lifting the limit also restarts the threads that the
                # fork ends, without which OpenBLAS 0.3.30 can hang in the user's own next call.
                afterwards.enter_context(threadpool_limits(1, "blas"))
                with suppress(OSError):  # a limit on processes or memory
                    pair = Pair(self.halves, size)
                    pair.line = afterwards.enter_context(partner(pair.follow))
                    self.pair = pair
            yield
