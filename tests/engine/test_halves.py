import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.engine.networks import HIDDEN, PAIRINGS
from tests.engine.vectors import assert_engines_agree, example
from tracer.engine.halves import worth_halving
from tracer.engine.pacing import Pacing
from tracer.engine.recipe import Recipe, Rule


@pytest.mark.parametrize("hidden", [(5,), (5, 4), (2, 1, 3), (5, 4, 7, 2), (4, 3, 2, 5, 6)])
@pytest.mark.parametrize(("output", "loss"), PAIRINGS)
def test_halves_agree_with_the_scalar_engine(hidden, output, loss):
    network, data = example((3, *hidden, 3), ["tanh"] * len(hidden) + [output], loss)
    assert_engines_agree(network, data, Recipe(Rule(0.1, 0.6, 0.01), 3, 4, "shuffle"), halved=True)


@given(
    hidden=st.lists(st.tuples(st.integers(2, 7), st.sampled_from(HIDDEN)), min_size=1, max_size=5),
    input_count=st.sampled_from([1, 9, 300]),
    ending=st.sampled_from(PAIRINGS),
    batch_size=st.integers(1, 12),
    seed=st.integers(0, 999),
)
def test_halves_agree_on_random_networks(hidden, input_count, ending, batch_size, seed):
    sizes = input_count, *(size for size, _ in hidden), 2
    activations = [*(name for _, name in hidden), ending[0]]
    network, data = example(sizes, activations, ending[1], seed=seed, bound=0.2)
    recipe = Recipe(Rule(0.005, 0.5, 0.1), 2, batch_size, "shuffle", schedule="cosine")
    assert_engines_agree(network, data, recipe, halved=True)


@pytest.mark.parametrize(
    ("sizes", "batch_size", "is_halved"),
    [
        ((561, 200, 100, 6), 64, True),
        ((561, 200, 100, 6), 1, False),
        ((2, 10, 1), 314, False),
        ((561, 6), 7352, False),  # nothing to divide
        ((561, 1, 6), 70_000, False),
        ((10, 10, 300, 300), 1000, False),  # nearly all the work would be done twice
    ],
)
def test_only_large_work_that_divides_is_halved(sizes, batch_size, is_halved):
    network, _ = example(sizes, ["tanh"] * (len(sizes) - 1))
    assert worth_halving(network, batch_size) == (is_halved and sys.platform == "linux")


def pace(pacing, alone, together, batches=20_000):
    """Mean seconds a batch on a pretended machine. `together` is a function of the batch."""
    total = 0
    for batch in range(batches):
        seconds = together(batch) if pacing.wants_partner else alone
        pacing.record(seconds)
        total += seconds
    return total / batches


def test_the_partner_is_used_while_it_has_a_core():
    pacing = Pacing()
    assert pace(pacing, 3e-4, lambda batch: 1.6e-4) < 1.02 * 1.6e-4
    assert pace(pacing, 3e-4, lambda batch: 6e-3) < 1.05 * 3e-4
    assert pace(pacing, 3e-4, lambda batch: 1.6e-4) < 1.2 * 1.6e-4


def test_a_hiccup_does_not_cost_the_partner():
    hiccups = pace(Pacing(), 3e-4, lambda batch: 1.6e-4 + 0.02 * (batch % 1000 == 999))
    assert hiccups < 1.02 * (1.6e-4 + 0.02 / 1000)
