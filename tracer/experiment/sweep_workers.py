"""Sharing a long sweep's runs among the processor's cores."""

import gc
import multiprocessing
import os
import signal
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from multiprocessing.queues import Queue
from threading import Thread

from tracer.engine.threads import one_thread
from tracer.errors import InputError
from tracer.experiment.sweep_plan import Plan
from tracer.experiment.sweep_trials import Job, Trial, run_group

MOST_WORKERS = 8
# A rough cost, only to tell whether starting processes is worth its half second.
SECONDS_PER_BATCH, SECONDS_PER_SAMPLE, SECONDS_PER_PRODUCT = 2e-5, 1.2e-7, 2e-10
WORTHWHILE_SECONDS = 2.0

_plan: Plan  # a worker's copy, which came with the data already read


def worker_count(plan: Plan, groups: Sequence[Sequence[Job]]) -> int:
    """Groups can be shared out, and so can a stack's arithmetic, but not its calls to NumPy."""
    calls, arithmetic = [], 0.0
    for jobs in groups:
        each = plan.settings[jobs[0][0]].experiment
        samples = plan.epochs * len(each.train)
        calls.append(SECONDS_PER_BATCH * samples / each.recipe.batch_size)
        per_sample = SECONDS_PER_SAMPLE + SECONDS_PER_PRODUCT * each.network.parameter_count
        arithmetic += len(jobs) * samples * per_sample
    if sum(calls) - max(calls) + arithmetic < WORTHWHILE_SECONDS:
        return 1
    return min(os.cpu_count() or 1, MOST_WORKERS)


def run_in_workers(
    plan: Plan, groups: Sequence[Sequence[Job]], count: int
) -> Generator[dict[Job, Trial], None, None]:
    """Each group's trials, as they are finished; and now and then none, as a sign of life."""
    others = set(multiprocessing.active_children())
    context = multiprocessing.get_context("spawn")
    # As an argument, the plan's data would hold up each start until the worker had read it.
    plans: Queue[Plan] = context.Queue()
    plans.cancel_join_thread()
    for _ in range(count):
        plans.put(plan)
    with ProcessPoolExecutor(count, context, start_worker, (plans, gc.get_threshold())) as pool:
        try:
            with deaf_to_ctrl_c():
                waiting = {pool.submit(work, jobs) for jobs in groups}
            while waiting:
                done, waiting = wait(waiting, 0.5, FIRST_COMPLETED)
                yield {job: trial for each in done for job, trial in each.result().items()}
        except BrokenProcessPool:
            message = "A training process was killed, perhaps for lack of memory. Use --jobs 1."
            raise InputError(message) from None
        finally:  # so that Ctrl-C waits for no run to end
            for worker in set(multiprocessing.active_children()) - others:
                worker.terminate()


@contextmanager
def deaf_to_ctrl_c() -> Iterator[None]:
    """Processes started meanwhile inherit this, and so print no traceback while they load."""
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)


def start_worker(plans: "Queue[Plan]", garbage_threshold: tuple[int, int, int]) -> None:
    global _plan
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Windows does not inherit it
    Thread(target=end_with_parent, daemon=True).start()
    gc.set_threshold(*garbage_threshold)
    _plan = plans.get()


def end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def work(jobs: Sequence[Job]) -> dict[Job, Trial]:
    with one_thread():  # the other cores have runs of their own
        return run_group(_plan, jobs, lambda epoch: None)
