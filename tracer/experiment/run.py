"""One run of an experiment, and what it has reached so far."""

from collections.abc import Callable, Generator
from contextlib import AbstractContextManager, closing, nullcontext, suppress
from functools import cached_property
from typing import TYPE_CHECKING, Self

from msgspec import Struct

from tracer.engine.network import Network
from tracer.engine.scalar import ScalarEngine
from tracer.engine.training import Outcome, Progress, Training
from tracer.experiment.experiment import Experiment
from tracer.experiment.results import Assessment

if TYPE_CHECKING:
    from tracer.engine.vector import VectorEngine


class Epoch(Struct):
    number: int
    running_loss: float  # mean E as the samples were presented
    loss: float | None = None  # mean E with the epoch's final weights
    test_loss: float | None = None


class Run:
    """`Run(experiment).finish()` trains to the end; `batches()` does so a batch at a time.

    Only the last epoch gets its `loss`, unless `curves` asks for an evaluation after each.
    """

    def __init__(
        self,
        experiment: Experiment,
        engine: "ScalarEngine | VectorEngine | None" = None,
        *,
        curves: bool = False,
    ) -> None:
        self.experiment = experiment
        self.engine = engine or experiment.new_engine()
        self.curves = curves
        self.epochs: list[Epoch] = []
        self._training = Training(self.engine, experiment.recipe)

    def batches(self) -> Generator[Progress, None, None]:
        with self._with_partner():
            for progress in self._training:
                if progress.ends_epoch:
                    self.epochs.append(Epoch(progress.epoch, progress.running_loss))
                    if self.curves:
                        self._evaluate(self.epochs[-1])
                yield progress
        if self.epochs and not self.curves and self.outcome.ending != "diverged":
            self._evaluate(self.epochs[-1])

    def finish(self, watch: Callable[[Progress], object] | None = None) -> Self:
        """Ctrl-C ends it too, with what was reached and the outcome "interrupted"."""
        with suppress(KeyboardInterrupt), closing(self.batches()) as batches:
            for progress in batches:
                if watch:
                    watch(progress)
        return self

    def _with_partner(self) -> AbstractContextManager[None]:
        recipe = self.experiment.recipe
        if isinstance(self.engine, ScalarEngine) or not recipe.epochs:
            return nullcontext()
        return self.engine.with_partner(min(recipe.batch_size, len(self.engine.data)))

    def _evaluate(self, epoch: Epoch) -> None:
        epoch.loss = self.engine.evaluate(self.experiment.train).loss
        if self.curves and self.experiment.test:
            epoch.test_loss = self.engine.evaluate(self.experiment.test).loss

    @property
    def outcome(self) -> Outcome:
        return self._training.outcome

    @property
    def network(self) -> Network:
        return self.engine.network

    @cached_property
    def assessment(self) -> Assessment | None:
        """The test of the final weights. A diverged run has nothing worth testing."""
        return (
            None if self.outcome.ending == "diverged" else Assessment(self.experiment, self.engine)
        )
