import os
import signal
import subprocess
import sys
import threading
import time

import psutil
import pytest

from tests.engine.vectors import example, parameters
from tracer.engine import partner, teamwork
from tracer.engine.pacing import Pacing
from tracer.engine.recipe import Recipe, Rule
from tracer.engine.threads import threads_allowed
from tracer.engine.training import Training
from tracer.engine.vector import VectorEngine
from tracer.errors import InputError
from tracer.experiment.load import load
from tracer.experiment.run import Run

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="partners are for Linux only")

RECIPE = Recipe(Rule(0.1, 0.9, 0.01), 3, 64, "shuffle", schedule="cosine")


@pytest.fixture
def partners(monkeypatch):
    """Every second batch goes to a partner, whatever the machine. Gives those now alive."""

    def take_turns(pacing, seconds):
        pacing.wants_partner = not pacing.wants_partner

    monkeypatch.setattr(teamwork, "may_have_partner", lambda: True)
    monkeypatch.setattr(Pacing, "record", take_turns)
    others = set(psutil.Process().children())
    return lambda: set(psutil.Process().children()) - others


def halved_engine(sizes=(30, 8, 5, 3), precision="float32"):
    activations = ["tanh"] * (len(sizes) - 2) + ["softmax"]
    return VectorEngine(*example(sizes, activations, rows=200, bound=0), precision, halved=True)


def history(engine):
    steps = [(step.running_loss, engine.summary()) for step in Training(engine, RECIPE)]
    return steps, parameters(engine).tolist()


@pytest.mark.parametrize("precision", ["float32", "float64"])
@pytest.mark.parametrize("sizes", [(561, 200, 100, 6), (30, 9, 3), (70, 51, 90, 33, 8, 3)])
def test_a_partner_changes_no_bit(partners, sizes, precision):
    engine, allowed = halved_engine(sizes, precision), threads_allowed()
    with engine.with_partner(64):
        helped = history(engine)
        assert len(partners()) == 1
    assert helped == history(halved_engine(sizes, precision))
    assert not partners() and threads_allowed() == allowed


def test_training_goes_on_alone_where_no_process_can_be_started(partners, monkeypatch):
    def refuse():
        raise BlockingIOError

    monkeypatch.setattr(os, "fork", refuse)
    engine, open_files = halved_engine(), psutil.Process().num_fds()
    with engine.with_partner(64):
        assert history(engine) == history(halved_engine())
    assert psutil.Process().num_fds() == open_files
    assert signal.SIGINT not in signal.pthread_sigmask(signal.SIG_BLOCK, [])


def test_a_killed_partner_is_an_error_and_not_a_hang(partners):
    engine = halved_engine()
    with pytest.raises(InputError, match="was killed"), engine.with_partner(64):
        partners().pop().kill()
        history(engine)
    assert not partners()


def test_a_run_has_a_partner_only_while_it_trains(partners):
    counts = []

    def interrupt(progress):
        counts.append(len(partners()))
        if len(counts) == 5:
            raise KeyboardInterrupt

    run = Run(load("har-demo")).finish(interrupt)
    assert counts == [1] * 5 and not partners()
    assert run.outcome.ending == "interrupted" and run.assessment.count == 2947


@pytest.mark.parametrize(
    ("cores", "threads", "forks"), [(2, 1, True), (16, 1, True), (1, 1, False), (2, 2, False)]
)
def test_a_fork_takes_a_second_core_and_no_second_thread(monkeypatch, cores, threads, forks):
    monkeypatch.setattr(partner, "threads_allowed", lambda: cores)
    monkeypatch.setattr(threading, "active_count", lambda: threads)
    assert partner.may_have_partner() == forks


def test_signals_leave_the_partner_alone(partners):
    engine = halved_engine()
    with engine.with_partner(64):
        for number in signal.SIGINT, signal.SIGTERM:
            partners().pop().send_signal(number)
        assert history(engine) == history(halved_engine())


@pytest.fixture
def training():
    """A long `tracer train`, in a process group of its own, and its partner."""
    if threads_allowed() < 2:
        pytest.skip("a partner needs a second core")
    command = "-c", "from tracer.cli.main import main; main()", "train", "har-demo"
    with subprocess.Popen(
        [sys.executable, *command, "--epochs", "10000"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            assert "running loss" in process.stderr.readline()
            (second,) = psutil.Process(process.pid).children()
            yield process, second
        finally:
            process.kill()


def has_ended(process):
    for _ in range(1000):
        try:
            if process.status() == psutil.STATUS_ZOMBIE:
                return True
        except psutil.NoSuchProcess:
            return True
        time.sleep(0.01)
    return False


def test_ctrl_c_reaches_both_processes_and_gives_one_report(training):
    process, second = training
    os.killpg(process.pid, signal.SIGINT)
    output, errors = process.communicate(timeout=30)
    assert process.returncode == 130 and "Traceback" not in errors
    assert output.count("Interrupted in epoch") == 1 and has_ended(second)


def test_the_partner_does_not_outlive_a_killed_run(training):
    process, second = training
    process.kill()
    assert has_ended(second)
