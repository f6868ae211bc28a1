"""The engine for large jobs: it feeds batches to the mathematics in array_network.py."""

import copy
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import cache

import numpy as np

from tracer.engine.array_network import ArrayNetwork
from tracer.engine.arrays import Array
from tracer.engine.halves import Half
from tracer.engine.memory import Batch, Memory, Samples
from tracer.engine.network import Layer, Network
from tracer.engine.recipe import Rule
from tracer.engine.records import BatchSummary, Dataset, Evaluation
from tracer.engine.summaries import layer_summary
from tracer.engine.teamwork import Team
from tracer.engine.threads import one_thread

EVALUATION_ROWS = 512  # at a time
THREADED_WORK = 9_000  # samples x weights; BLAS keeps anything smaller on one thread
# A dead neuron's Δw (and, with decay, its w) shrinks each batch, into "denormal" numbers that
# some processors are very slow with. Now and then, those about to get there become 0.
TINY, CLEARING_BATCHES = 1e-30, 128


class VectorEngine:
    def __init__(
        self, network: Network, data: Dataset, precision: str = "float64", halved: bool = False
    ) -> None:
        self.start, self.data, self.precision, self.is_halved = network, data, precision, halved
        self.samples = Samples(data, Memory(precision))
        self.updates = 0
        self._make_room()
        for layer, w in zip(network.layers, self._whole.weights):
            w[:] = np.reshape(layer.parameters, w.shape)

    def _make_room(self) -> None:
        shapes = [(layer.size, layer.fan_in + 1) for layer in self.start.layers]
        activations = [layer.activation for layer in self.start.layers]
        self._whole = ArrayNetwork(shapes, activations, self.start.loss, Memory(self.precision))
        self._team: Team | None = None  # once there is one, its halves hold the newest weights
        self.latest_size, self.latest_loss = 0, 0.0

    def _split(self) -> Team:
        self._team = self._team or Team(self._whole, self.samples)
        return self._team

    def _halves(self) -> Sequence[Half]:
        return self._team.halves if self._team else ()

    def _parts(self) -> list[ArrayNetwork]:
        return [half.arrays for half in self._halves()] or [self._whole]

    def joined(self) -> ArrayNetwork:
        """The whole network, brought up to date from any halves."""
        for half in self._halves():
            half.copy_into(self._whole)
        return self._whole

    def with_partner(self, batch_size: int) -> AbstractContextManager[None]:
        """For a long run: meanwhile, a second process may train one half."""
        return self._split().with_partner(batch_size) if self.is_halved else nullcontext()

    @np.errstate(all="ignore")  # the training loop reports a run that diverges
    def learn(self, rows: Sequence[int], rule: Rule) -> float:
        if self.is_halved:
            loss = self._split().learn(np.asarray(rows), rule)
        elif len(rows) * self._whole.all_weights.size < THREADED_WORK:
            loss = self._learn_whole(np.asarray(rows), rule)
        else:
            with one_thread():
                loss = self._learn_whole(np.asarray(rows), rule)

        self.latest_size, self.latest_loss = len(rows), loss
        self.updates += 1
        if self.updates % CLEARING_BATCHES == 0:
            for part in self._parts():
                for numbers in part.all_changes, part.all_weights:
                    numbers[np.abs(numbers) < TINY] = 0
        return loss

    def _learn_whole(self, rows: Array, rule: Rule) -> float:
        batch = self.samples.put(rows, self._whole.batch(len(rows)))
        for _ in self._whole.learn(batch, rule):
            pass  # a whole network needs nothing at its pauses
        return self._whole.summed_loss(batch)

    @np.errstate(all="ignore")
    def forward(self, inputs: Array) -> list[Array]:
        """Each layer's outputs."""
        whole = self.joined()
        return present(whole, whole.new_batch(len(inputs)), inputs).outputs

    @np.errstate(all="ignore")
    def evaluate(self, data: Dataset) -> Evaluation:
        whole, total_loss, predictions = self.joined(), 0.0, []
        room_for = cache(whole.new_batch)
        for start in range(0, len(data), EVALUATION_ROWS):
            rows = slice(start, start + EVALUATION_ROWS)
            inputs = np.asarray(data.inputs[rows])
            batch = present(whole, room_for(len(inputs)), inputs)
            batch.targets[:] = data.targets[rows]
            total_loss += whole.summed_loss(batch)
            predictions.append(batch.outputs[-1].copy())
        return Evaluation(total_loss / len(data), np.concatenate(predictions))

    @property
    def network(self) -> Network:
        layers = [
            Layer(old.activation, old.fan_in, tuple(w.ravel().tolist()))
            for old, w in zip(self.start.layers, self.joined().weights)
        ]
        return Network(tuple(layers), self.start.loss)

    def summary(self) -> BatchSummary:
        """Of the latest batch."""
        assert self.latest_size, "this engine, or this copy, has learnt from a batch"
        whole = self.joined()
        batch = whole.batch(self.latest_size)
        for half in self._halves():
            half.copy_signals_into(batch)
        numbers = whole.activations, batch.outputs, batch.deltas, whole.changes, whole.weights
        layers = tuple(map(layer_summary, *numbers))
        return BatchSummary(batch.size, self.latest_loss / batch.size, layers)

    def is_finite(self) -> bool:
        return all(np.isfinite(part.all_weights).all() for part in self._parts())

    def copy(self) -> "VectorEngine":
        twin, whole = copy.copy(self), self.joined()
        twin._make_room()
        twin._whole.all_weights[:] = whole.all_weights
        twin._whole.all_changes[:] = whole.all_changes
        return twin


@one_thread()
def present(network: ArrayNetwork, batch: Batch, inputs: Array) -> Batch:
    """Send inputs forward through a whole network."""
    batch.inputs[0][:, :-1] = inputs
    for _ in network.forward(batch):
        pass
    return batch
