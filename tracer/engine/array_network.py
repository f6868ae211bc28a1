"""The scalar engine's mathematics for a whole batch at once, in NumPy.

Inputs x, sums v, outputs y and deltas δ have a row per sample. Weights w have a row per neuron,
with the bias last. `np.matmul(a, b, out=c)` is c = a @ b, written into room set aside before.

The passes are generators: they run when looped over, and pause once a layer, at its sums. Where
this is only half of a network, the caller adds the other half's share to the yielded array, in
place (halves.py counts on the order of the pauses). A whole network just goes on.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from tracer.engine.activations import Activation
from tracer.engine.arrays import Array
from tracer.engine.blas import adder, multiplier, product_adder
from tracer.engine.losses import Loss
from tracer.engine.memory import Batch, Memory, Shape
from tracer.engine.recipe import Rule


class ArrayNetwork:
    def __init__(
        self, shapes: Sequence[Shape], activations: Sequence[Activation], loss: Loss, memory: Memory
    ) -> None:
        self.shapes, self.activations, self.loss, self.memory = shapes, activations, loss, memory
        self.all_weights, self.weights = memory.matrices(shapes)  # w
        self.all_changes, self.changes = memory.matrices(shapes)  # Δw
        self.add_changes = adder(self.all_weights, self.all_changes)
        self.batches: dict[int, Batch] = {}  # by size

    def batch(self, size: int) -> Batch:
        if size not in self.batches:
            self.batches[size] = self.new_batch(size)
        return self.batches[size]

    def new_batch(self, size: int) -> Batch:
        batch = Batch(self.weights, size, self.memory)
        for w, x, v in zip(self.weights, batch.inputs, batch.sums):
            batch.find_sums.append(multiplier(v, x, w.T))
        for changes, x, deltas in zip(self.changes, batch.inputs, batch.deltas):
            batch.add_products.append(product_adder(changes, deltas.T, x))
        return batch

    def learn(self, batch: Batch, rule: Rule) -> Iterator[Array]:
        yield from self.forward(batch)
        yield from self.backward(batch)
        self.update(batch, rule)

    def forward(self, batch: Batch) -> Iterator[Array]:
        """v = Σ w·x and y = φ(v). Each layer's y is stored within the next one's x."""
        for depth, v in enumerate(batch.sums):
            batch.find_sums[depth]()  # v = x @ w.T
            yield v
            self.activations[depth].array_values(v, batch.outputs[depth])

    def backward(self, batch: Batch) -> Iterator[Array]:
        """The output's δ = −∂E/∂v, then each hidden δ = φ′(v) · Σ δ_next · w_next."""
        y, deltas = batch.outputs, batch.deltas
        deltas[-1][:] = self.loss.array_deltas(y[-1], batch.targets - y[-1])
        for depth in reversed(range(len(y) - 1)):
            next_weights = self.weights[depth + 1][:, :-1]  # without the biases
            np.matmul(deltas[depth + 1], next_weights, out=deltas[depth])
            yield deltas[depth]
            deltas[depth] *= self.activations[depth].slope(y[depth])

    def update(self, batch: Batch, rule: Rule) -> None:
        """Δw = α·Δw + η·δ·x − η·λ·w, with δ·x averaged over the batch; then w = w + Δw."""
        for add_product in batch.add_products:  # changes = α·changes + η/size · deltas.T @ x
            add_product(rule.momentum, rule.learning_rate / batch.size)
        if rule.weight_decay:
            for changes, w in zip(self.changes, self.weights):
                decay = rule.learning_rate * rule.weight_decay * w
                decay[:, -1] = 0  # biases do not decay
                changes -= decay
        self.add_changes()  # weights = weights + changes

    def summed_loss(self, batch: Batch) -> float:
        """E, added up over the batch as it last went forward."""
        errors = batch.targets - batch.outputs[-1]
        return self.loss.array_value(batch.targets, batch.sums[-1], errors)
