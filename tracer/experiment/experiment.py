"""An experiment ready to run."""

from typing import TYPE_CHECKING

from msgspec import Struct

from tracer.engine.network import Network
from tracer.engine.recipe import Recipe
from tracer.engine.records import Dataset
from tracer.engine.scalar import ScalarEngine
from tracer.experiment.problem import Problem
from tracer.experiment.scaling import Scaling
from tracer.experiment.spec import EngineName, Spec

if TYPE_CHECKING:
    from tracer.engine.vector import VectorEngine

# Work is counted in weight updates, of which plain Python does a few million a second.
QUICK_WORK = 300_000
NUMPY_CALL_WORK = 100  # a batch with less work than this is no faster in NumPy
MOST_LISTED_PARAMETERS = 5_000  # beyond this, summaries replace the numbers


class Experiment(Struct, frozen=True, kw_only=True):
    name: str
    arguments: tuple[str, ...]  # the command-line words that give this experiment again
    spec: Spec  # with nothing left open but the engine
    problem: Problem  # the data in its own units, and its names
    train: Dataset  # as the network sees it: scaled, and with smoothed labels if asked
    test: Dataset | None
    scaling: Scaling | None
    target_scaling: Scaling | None
    network: Network  # at the start
    recipe: Recipe
    notes: tuple[str, ...]  # what was inferred

    @property
    def is_listable(self) -> bool:
        """Whether its numbers can be shown one by one, which takes the scalar engine."""
        small = self.network.parameter_count <= MOST_LISTED_PARAMETERS
        return self.spec.engine == "scalar" or (small and self.spec.engine is None)

    @property
    def is_small(self) -> bool:
        """Whether an epoch is over in an instant, on either engine."""
        return len(self.train) * self.network.parameter_count <= QUICK_WORK

    @property
    def engine_name(self) -> EngineName:
        per_sample = self.network.parameter_count
        samples = len(self.train) * self.recipe.epochs + len(self.test or self.train)
        is_short = per_sample * samples <= QUICK_WORK
        is_light = self.is_small and per_sample * self.recipe.batch_size <= NUMPY_CALL_WORK
        return self.spec.engine or ("scalar" if is_short or is_light else "vector")

    def new_engine(self) -> "ScalarEngine | VectorEngine":
        return self.scalar_engine() if self.engine_name == "scalar" else self.vector_engine()

    def scalar_engine(self) -> ScalarEngine:
        return ScalarEngine(self.network, self.train)

    def vector_engine(self) -> "VectorEngine":
        from tracer.engine.halves import worth_halving
        from tracer.engine.vector import VectorEngine

        halved = worth_halving(self.network, min(self.recipe.batch_size, len(self.train)))
        return VectorEngine(self.network, self.train, self.spec.precision, halved)
