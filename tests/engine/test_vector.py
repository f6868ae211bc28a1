import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import example as also
from hypothesis import given, settings
from hypothesis import strategies as st
from threadpoolctl import threadpool_limits

from tests.engine.networks import HIDDEN, PAIRINGS
from tests.engine.vectors import assert_engines_agree, close, example, parameters
from tracer.engine import blas
from tracer.engine.activations import ACTIVATIONS
from tracer.engine.network import Layer, Network
from tracer.engine.recipe import Recipe, Rule
from tracer.engine.records import Dataset
from tracer.engine.scalar import ScalarEngine
from tracer.engine.seeded import MANY, array_permutation, permutation, stream
from tracer.engine.threads import one_thread, threads_allowed
from tracer.engine.training import Training
from tracer.engine.vector import VectorEngine


@pytest.mark.parametrize("batch_size", [1, 4, 11, 64])
@pytest.mark.parametrize(("output", "loss"), PAIRINGS)
@pytest.mark.parametrize("hidden", HIDDEN)
def test_agrees_with_the_scalar_engine(hidden, output, loss, batch_size):
    recipe = Recipe(Rule(0.1, 0.6), epochs=3, batch_size=batch_size, order="shuffle")
    assert_engines_agree(*example((3, 5, 4, 3), (hidden, hidden, output), loss), recipe)


@given(
    hidden=st.lists(st.tuples(st.integers(1, 7), st.sampled_from(HIDDEN)), max_size=4),
    input_count=st.sampled_from([1, 2, 9, 300]),
    ending=st.sampled_from(PAIRINGS),
    batch_size=st.integers(1, 12),
    decay=st.sampled_from([0, 0.1]),
    seed=st.integers(0, 999),
)
def test_agrees_on_random_networks(hidden, input_count, ending, batch_size, decay, seed):
    sizes = input_count, *(size for size, _ in hidden), 2
    network, data = example(
        sizes, [*(name for _, name in hidden), ending[0]], ending[1], seed=seed, bound=0.2
    )
    rule = Rule(0.005, 0.5, decay)
    assert_engines_agree(network, data, Recipe(rule, 2, batch_size, "shuffle", schedule="cosine"))


def test_agrees_with_a_wide_hidden_layer_and_over_many_rows():
    assert_engines_agree(*example((2, 260, 1), ("tanh", "sigmoid")), Recipe(Rule(0.1, 0.5), 2, 4))
    many_rows = example((2, 3, 2), ("relu", "softmax"), rows=1100)
    assert_engines_agree(*many_rows, Recipe(Rule(0.1, 0.5), 1, 7))


@pytest.mark.parametrize("batch_size", [1, 4, 11])
@pytest.mark.parametrize("sizes", [(1, 1, 1, 1), (3, 5, 4, 3), (300, 1, 260, 2)])
@pytest.mark.parametrize("calls_blas", [True, False])
def test_agrees_whether_or_not_blas_makes_the_update(calls_blas, sizes, batch_size, monkeypatch):
    monkeypatch.setattr(blas, "MANY", 0)
    if not calls_blas:
        monkeypatch.setattr(blas, "routine", lambda *arguments: None)
    network, data = example(sizes, ("tanh", "relu", "sigmoid"), bound=0.2)
    assert_engines_agree(network, data, Recipe(Rule(0.1, 0.6, 0.01), 2, batch_size))


@settings(max_examples=150)
@given(
    sizes=st.tuples(*[st.sampled_from([1, 2, 15, 16, 17, 33, 100])] * 3),
    orders=st.tuples(*[st.sampled_from("CF")] * 2),
    small_work=st.sampled_from([16, 600, 9000, 100**3]),
    precision=st.sampled_from(["float32", "float64"]),
)
@also(sizes=(1, 17, 1), orders="CC", small_work=16, precision="float32")  # by row and by column
def test_products_in_pieces_are_numpys(sizes, orders, small_work, precision, monkeypatch):
    for name, value in {"MANY": 0, "LEAST_PIECE": 1, "SMALL_WORK": small_work}.items():
        monkeypatch.setattr(blas, name, value)
    monkeypatch.setattr(blas, "has_avx512", lambda: True)
    (rows, inner, columns), random = sizes, np.random.default_rng(0)
    a = random.normal(size=(rows, inner)).astype(precision, order=orders[0])
    b = random.normal(size=(inner, columns)).astype(precision, order=orders[1])
    room = np.full((rows, columns + 2), np.nan, precision, order="F")
    c = room[:, 1:-1]
    blas.multiplier(c, a, b)()
    blas.product_adder(c.T, b.T, a.T)(0.5, 2.0)
    np.testing.assert_allclose(c, 2.5 * (a @ b), atol=2e3 * np.finfo(precision).eps)
    assert np.isnan(room[:, [0, -1]]).all()


@pytest.mark.parametrize("halved", [False, True])
def test_float32_follows_float64_at_the_size_of_har(halved):
    network, data = example((561, 200, 100, 6), ("tanh", "tanh", "softmax"), rows=150, bound=0)
    engines = [VectorEngine(network, data, "float32", halved), VectorEngine(network, data)]
    start = parameters(engines[1])
    for engine in engines:
        list(Training(engine, Recipe(Rule(0.1, 0.9, 0.01), 2, 64)))
    single, double = map(parameters, engines)
    assert np.abs(single - double).max() < 1e-6 < 1e-3 < np.abs(double - start).max()


@pytest.mark.parametrize("halved", [False, True])
def test_a_copy_trains_on_alone_and_to_the_same_bits(halved):
    engine = VectorEngine(*example((3, 4, 2), ("tanh", "softmax")), halved=halved)
    rule = Rule(0.3, 0.9)
    engine.learn([0, 1], rule)
    before, summary, twin = parameters(engine), engine.summary(), engine.copy()
    twin.learn([2, 3], rule)
    assert (parameters(engine) == before).all() and engine.summary() == summary
    engine.learn([2, 3], rule)
    assert (parameters(engine) == parameters(twin)).all()


@pytest.mark.parametrize("halved", [False, True])
def test_the_summary_describes_the_scalar_engines_numbers(halved):
    network, data = example((300, 5, 4, 2), ("relu", "tanh", "sigmoid"))
    scalar, vector = ScalarEngine(network, data), VectorEngine(network, data, halved=halved)
    for engine in scalar, vector:
        engine.learn([5, 1, 2], Rule(0.3))
    for depth, summary in enumerate(vector.summary().layers):
        for spread, numbers in (
            (summary.outputs, [record.passes[depth].outputs for record in scalar.records]),
            (summary.deltas, [record.deltas[depth] for record in scalar.records]),
            (summary.changes, scalar.changes[depth]),
            (summary.weights, scalar.network.layers[depth].parameters),
        ):
            figures = [figure(numbers) for figure in (np.mean, np.std, np.min, np.max)]
            assert np.array([spread.mean, spread.deviation, spread.low, spread.high]) == close(
                figures
            )


@pytest.mark.parametrize("halved", [False, True])
def test_a_dead_neurons_changes_reach_zero_instead_of_lingering_as_denormals(halved):
    relu = ACTIVATIONS["relu"]
    layers = Layer.of(relu, [[1.0], [1.0]], [0.0, 0.0]), Layer.of(relu, [[1.0, 1.0]], [0.0])
    engine = VectorEngine(Network.of(layers), Dataset([[1.0]], [[-1.0]]), "float32", halved)
    for _ in range(1200):
        engine.learn([0], Rule(0.5, 0.9))
    assert parameters(engine)[0] < 0 and not engine.joined().all_changes.any()


@pytest.mark.parametrize("halved", [False, True])
def test_an_overflowing_weight_is_noticed(halved):
    engine = VectorEngine(*example((3, 4, 2), ("linear", "linear")), "float32", halved)
    assert engine.is_finite()
    for _ in range(3):
        engine.learn([0, 1], Rule(1e30))
    assert not engine.is_finite()


def test_runs_in_several_threads_give_the_same_bits_and_leave_blas_as_it_was():
    job = example((561, 200, 100, 6), ("tanh", "relu", "softmax"), rows=200, bound=0)

    def train(_=None):
        engine = VectorEngine(*job, "float32", halved=True)
        list(Training(engine, Recipe(Rule(0.1, 0.9), 5, 64)))
        with one_thread():
            assert threads_allowed() == 1
        return parameters(engine).tolist()

    allowed, alone = threads_allowed(), train()
    with ThreadPoolExecutor(2) as pool:
        assert all(each == alone for each in pool.map(train, range(4)))
        assert threads_allowed() == allowed
        with threadpool_limits(1):  # the user's own limit
            assert threads_allowed() == 1


@pytest.mark.parametrize("count", [MANY - 1, MANY, 7352])
def test_a_long_order_is_drawn_like_a_short_one(count):
    draw = stream("order", 3, 1)
    keys = [draw() for _ in range(count)]
    assert list(permutation(count, 3, 1)) == sorted(range(count), key=keys.__getitem__)


def test_tied_draws_keep_their_file_order():
    draws = iter([0.5, 0.25] * 500)
    assert list(array_permutation(1000, draws.__next__)) == [*range(1, 1000, 2), *range(0, 1000, 2)]


@pytest.mark.parametrize("halved", [False, True])
def test_a_dropped_engine_frees_its_arrays_at_once(halved):
    engine = VectorEngine(*example((300, 40, 2), ("tanh", "sigmoid")), halved=halved)
    engine.learn([0, 1], Rule(0.1))
    inputs = weakref.ref(engine.samples.inputs)
    del engine
    assert inputs() is None
