import json

import numpy as np
import pytest

from tracer.errors import InputError
from tracer.experiment.load import load
from tracer.experiment.run import Run
from tracer.experiment.scaling import WHITENING_FLOOR, fit_scaling


@pytest.mark.parametrize("loss", ["cross-entropy", "mse"])
@pytest.mark.parametrize("output", ["softmax", "sigmoid"])
def test_each_variant_learns_the_real_data_within_a_few_epochs(har_folder, output, loss):
    run = Run(load("har", data=har_folder, output=output, loss=loss, epochs=12)).finish()
    assert run.engine.joined().all_weights.dtype == np.float32
    assert run.assessment.accuracy > 0.9


def test_saved_weights_bring_their_whitening(har_folder, tracer, tmp_path):
    def predictions(*arguments):
        result = tracer("train", *arguments, "--data", har_folder, "--format", "json")
        return json.loads(result.stdout)["test"]["predictions"]

    saved = tmp_path / "har.json"
    first = predictions("har-best", "--hidden", "260,160", "--epochs", 1, "--save", saved)
    assert predictions("har", "--weights", saved, "--epochs", 0) == first


def test_the_demo_has_the_real_shape_and_says_what_it_is(tracer):
    experiment = load("har-demo", epochs=3)
    assert experiment.train.inputs.shape == (7352, 561) and len(experiment.test) == 2947
    assert np.abs(experiment.train.inputs).max() <= 1
    assert 0.85 < Run(experiment).finish().assessment.accuracy < 0.99
    for command in "train", "trace":
        for form in "text", "json":
            printed = tracer(command, "har-demo", "--epochs", 1, "--format", form).stdout
            assert "generated numbers" in printed


def test_a_trace_is_a_summary(tracer):
    assert len(tracer("trace", "har-demo").stdout.splitlines()) < 60


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("har-demo", {"data": "anything"}),
        ("har", {"test_data": "x.csv"}),
        ("har", {"target": "3"}),
        ("har", {"task": "regression"}),
    ],
)
def test_settings_that_would_be_ignored_are_refused(name, options):
    with pytest.raises(InputError, match=f"--{next(iter(options)).replace('_', '-')}"):
        load(name, **options)


def test_whitening_evens_out_the_principal_variances():
    random = np.random.default_rng(0)
    rows = random.normal(size=(500, 6)) @ random.normal(size=(6, 6)) + 3
    rows[:, 4], rows[:, 5] = rows[:, 0], 7  # a repeated column and a constant one
    before = np.linalg.eigvalsh(np.corrcoef(rows[:, :5].T))
    whitened = fit_scaling("whiten", rows).apply(rows)
    after = np.linalg.eigvalsh(np.cov(whitened.T, bias=True))
    assert after == pytest.approx([0, *(before / (before + WHITENING_FLOOR))], abs=1e-9)
    assert whitened.mean(axis=0) == pytest.approx(0, abs=1e-9)
