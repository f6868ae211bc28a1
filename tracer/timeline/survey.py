"""What a network does on many inputs at once, for pictures. Importing this loads NumPy."""

import numpy as np

from tracer.engine.activations import RELU
from tracer.engine.arrays import Array
from tracer.engine.records import Dataset
from tracer.engine.vector import VectorEngine
from tracer.timeline.run import Run

MOST_ROWS = 1000  # a picture has no room for more


class Survey:
    def __init__(self, data: Dataset) -> None:
        self.inputs, self.targets = np.asarray(data.inputs), np.asarray(data.targets)
        # At random, since a file sorted in a cycle of classes would fool an even stride.
        self.some_rows = np.random.default_rng(0).permutation(len(data))[:MOST_ROWS]
        self.moment: tuple[Run, int] | None = None

    def look_at(self, run: Run, updates: int) -> None:
        """Take the network as it stands after so many updates."""
        if self.moment == (run, updates):
            return
        engine = run.engine_before(updates)
        if not isinstance(engine, VectorEngine):
            engine = VectorEngine(engine.network, Dataset(self.inputs[:1], self.targets[:1]))
        self.moment, self.engine = (run, updates), engine
        self.dead: set[tuple[int, int]] | None = None

    def outputs(self, inputs: Array) -> Array:
        return self.engine.forward(inputs)[-1]

    def dead_neurons(self) -> set[tuple[int, int]]:
        """The layer and place of each ReLU that gives 0 for every training row."""
        if self.dead is None:  # a few rows are enough to clear most networks
            self.dead = self.silent_on(self.inputs[self.some_rows]) and self.silent_on(self.inputs)
        return self.dead

    def silent_on(self, inputs: Array) -> set[tuple[int, int]]:
        layers = zip(self.engine.start.layers, self.engine.forward(inputs))
        return {
            (depth, neuron)
            for depth, (layer, outputs) in enumerate(layers)
            if layer.activation is RELU
            for neuron in np.flatnonzero(~outputs.any(axis=0)).tolist()
        }
