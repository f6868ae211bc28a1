"""A large network as two narrower ones, so that two processor cores can train it.

Each half has half the neurons of the first hidden layer, the third, and so on, with the weights
into and out of them. Both have all the neurons of the other layers. A sum over a divided layer's
neurons is then found in two shares, and adding those up is all that the halves do together.
"""

import sys
from collections.abc import Iterator, Sequence
from itertools import compress

from tracer.engine.array_network import ArrayNetwork
from tracer.engine.arrays import Array
from tracer.engine.memory import Batch, Samples, Shape
from tracer.engine.network import Network
from tracer.engine.recipe import Rule

LEAST_WORK = 5_000_000  # multiplications going forward; a batch with fewer is quicker whole
LEAST_SHARE = 0.8  # of the weights; those of an odd last layer are work for both halves
UPDATE_COST = 32  # moving the weights takes about as long as this many samples


def worth_halving(network: Network, batch_size: int) -> bool:
    """By sizes and never by timing, because the halves round otherwise than the whole."""
    pairs = list(zip(network.layers[::2], network.layers[1::2]))
    divided = sum(len(first.parameters) + len(second.parameters) for first, second in pairs)
    return (
        sys.platform == "linux"  # where a partner process can take a half
        and divided * (batch_size + UPDATE_COST) >= LEAST_WORK
        and divided >= LEAST_SHARE * network.parameter_count
        and all(first.size >= 2 for first, _ in pairs)
    )


def places_of(shapes: Sequence[Shape], side: int) -> list[tuple[slice, slice]]:
    """The rows and columns of each weight matrix that belong to side 0, or side 1."""
    every = slice(None)
    places = [(every, every)] * len(shapes)
    for depth in range(0, len(shapes) - 1, 2):
        middle = shapes[depth][0] // 2
        if side == 0:  # its spare last column stands where side 1 has the next layer's biases
            places[depth : depth + 2] = (slice(middle), every), (every, slice(middle + 1))
        else:
            places[depth : depth + 2] = (slice(middle, None), every), (every, slice(middle, None))
    return places


class Half:
    def __init__(self, whole: ArrayNetwork, samples: Samples, side: int) -> None:
        self.samples, self.side, self.places = samples, side, places_of(whole.shapes, side)
        shapes = [w[place].shape for w, place in zip(whole.weights, self.places)]
        memory = whole.memory._replace(is_shared=side == 1)  # the side that a partner takes
        self.arrays = ArrayNetwork(shapes, whole.activations, whole.loss, memory)
        for depth, place in enumerate(self.places):
            self.arrays.weights[depth][:] = whole.weights[depth][place]
            self.arrays.changes[depth][:] = whole.changes[depth][place]

        # The passes pause at each layer going forward, then at each hidden one going back.
        depths = range(len(shapes))
        divided = depths[:-1:2]
        pauses = [(depth, depth - 1 in divided) for depth in depths]
        pauses += [(depth, depth + 1 in divided) for depth in reversed(depths[:-1])]
        self.is_partial = [is_partial for _, is_partial in pauses]
        self.share_widths = [shapes[depth][0] for depth, is_partial in pauses if is_partial]

    def batch(self, size: int) -> Batch:
        if self.side == 0 and size not in self.arrays.batches:
            for x in self.arrays.batch(size).inputs[1::2]:
                x[:, -1] = 0  # a bias is added once, by the other side
        return self.arrays.batch(size)

    def learn(self, rows: Array, rule: Rule) -> Iterator[Array]:
        """Pauses at each of its shares, for the caller to add the other half's."""
        batch = self.samples.put(rows, self.batch(len(rows)))
        return compress(self.arrays.learn(batch, rule), self.is_partial)

    def summed_loss(self, size: int) -> float:
        """Either half has all of the outputs."""
        return self.arrays.summed_loss(self.batch(size))

    def copy_into(self, whole: ArrayNetwork) -> None:
        """Side 0 must go first, so that side 1 writes over its spare columns."""
        for depth, place in enumerate(self.places):
            whole.weights[depth][place] = self.arrays.weights[depth]
            whole.changes[depth][place] = self.arrays.changes[depth]

    def copy_signals_into(self, whole: Batch) -> None:
        batch = self.batch(whole.size)
        for depth, (neurons, _) in enumerate(self.places):
            whole.outputs[depth][:, neurons] = batch.outputs[depth]
            whole.deltas[depth][:, neurons] = batch.deltas[depth]
