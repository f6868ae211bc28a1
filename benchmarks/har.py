"""HAR beside JAX, PyTorch and scikit-learn: 561-200-100-6, float32, momentum, 80 epochs.

    python benchmarks/har.py --peers PYTHON   a Python that has jax, torch and scikit-learn

Whole process: from the unpacked text files to the test accuracy, with our cache warm and empty.
Training loop: timed inside each process, without loading, compiling or testing; at batches 32
and 256, for 30 epochs.
Floor: one batch's eight matrix products alone, at their best on one core, as if two shared them.
One core: the whole process with no partner, which is also how a notebook trains.
Under load: the whole process again, while another program keeps one core busy.
Ten times the rows: the training files repeated, for 8 epochs, on an empty cache.

Figures are medians over rounds in which the programs take turns. Each has every core and its own
default threads. Settings that pin OpenBLAS to an older processor are removed for all of them,
except in the one line that holds ours to AVX2.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
import zipfile
from collections import defaultdict
from pathlib import Path
from statistics import median

from timing import COURSE_FILES, PEER_PYTHON, TRACER, report

HERE = Path(__file__).parent
PEERS = {"jax": "JAX", "torch": "PyTorch", "sklearn": "scikit-learn"}
EPOCHS = {64: 80, 32: 30, 256: 30}  # by batch size; only the first is the whole job

for setting in "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE":
    os.environ.pop(setting, None)


def run(*command):
    """What the process printed as JSON, with its wall time and peak memory."""
    with tempfile.TemporaryFile() as output:
        start = time.perf_counter()
        child = subprocess.Popen(list(map(str, command)), stdout=output, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(child.pid, 0)
        whole = time.perf_counter() - start
        if status:
            sys.exit(f"Failed: {command}")
        output.seek(0)
        text = output.read()
    printed = json.loads(text) if text.startswith(b"{") else {}
    unit = 1 if sys.platform == "darwin" else 1024
    return printed | {"whole": whole, "megabytes": usage.ru_maxrss * unit / 1e6}


def train(data, *options, cold=False):
    if cold:
        shutil.rmtree(os.environ["TRACER_CACHE"], ignore_errors=True)
    return run(TRACER, "train", "har", "--data", data, *options)


def train_with(setting, data):
    return run("env", setting, TRACER, "train", "har", "--data", data)


def in_turns(jobs, rounds):
    """For each job and figure, its value in every round."""
    results = defaultdict(lambda: defaultdict(list))
    for _ in range(rounds):
        for name, job in jobs.items():
            for key, value in job().items():
                results[name][key].append(value)
    return results


def compare(what, ours, peers, key, target):
    seconds = median(ours[key])
    if not peers:
        return report(what, f"{seconds:.2f} s")
    best = min(peers, key=lambda name: median(peers[name][key]))
    ratio = median(peers[best][key]) / seconds
    worst = min(theirs / own for theirs, own in zip(peers[best][key], ours[key]))
    figure = f"{seconds:.2f} s, {ratio:.2f}x {best} (worst round {worst:.2f}x)"
    return report(what, figure, f"{target:g}x", ratio >= target)


def speed(folder, python, batch, rounds):
    jobs = {"loop": lambda: run(sys.executable, HERE / "har_loop.py", folder, batch, EPOCHS[batch])}
    if batch == 64:
        jobs |= {"cold": lambda: train(folder, cold=True), "warm": lambda: train(folder)}
        jobs["avx2"] = lambda: train_with("OPENBLAS_CORETYPE=Haswell", folder)
        jobs["alone"] = lambda: train_with("OPENBLAS_NUM_THREADS=1", folder)
        script = "import sys, tracer; tracer.train('har', data=sys.argv[1])"
        jobs["python"] = lambda: run(sys.executable, "-c", script, folder)
    for module, name in PEERS.items() if python else ():
        command = python, HERE / "peers" / f"har_{module}.py", folder, batch, EPOCHS[batch]
        jobs[name] = lambda command=command: run(*command)
    results = in_turns(jobs, rounds)
    peers = {name: results[name] for name in PEERS.values() if name in results}
    for name, peer in peers.items():
        middles = [median(peer[key]) for key in ("seconds", "whole", "accuracy")]
        figure = "{:.2f} s, {:.2f} s, {:.1%}".format(*middles)
        report(f"{name}, batch {batch}, {EPOCHS[batch]} epochs: loop, whole, accuracy", figure)
    loop, floor = median(results["loop"]["seconds"]), median(results["loop"]["floor"])
    compare(f"HAR training loop, batch {batch}", results["loop"], peers, "seconds", 1)
    report("  its distance from the matrix products", f"{loop / floor:.2f}x their {floor:.2f} s")
    if batch == 64:
        compare("HAR whole process, cache warm", results["warm"], peers, "whole", 2)
        compare("HAR whole process, first run", results["cold"], peers, "whole", 1.4)
        compare("HAR whole process, ours alone held to AVX2", results["avx2"], peers, "whole", 2)
        compare("HAR whole process, ours alone on one core", results["alone"], peers, "whole", 2)
        seconds = median(results["python"]["whole"])
        report("HAR from a Python script, with learning curves", f"{seconds:.2f} s")


def under_load(folder):
    with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as busy:
        try:
            seconds = train(folder)["whole"]
        finally:
            busy.kill()
    report("HAR whole process, another program on one core", f"{seconds:.2f} s")


def first_runs(folder, rounds):
    """The median time and memory of 8 epochs on an empty cache."""
    runs = [train(folder, "--epochs", 8, cold=True) for _ in range(rounds)]
    return [median(each[key] for each in runs) for key in ("whole", "megabytes")]


def growth(archive, folder, rounds):
    first = train(archive, cold=True)
    report("HAR first run from the zip", f"{first['whole']:.2f} s")
    best = run(TRACER, "train", "har-best", "--data", archive)
    report("har-best whole process, cache warm", f"{best['whole']:.2f} s")
    peak = max(each["megabytes"] for each in (first, best, train(folder, cold=True)))
    report("HAR peak memory", f"{peak:.0f} MB", "under 400 MB", peak < 400)
    small = first_runs(folder, rounds)
    for path in folder / "train" / "X_train.txt", folder / "train" / "y_train.txt":
        with path.open("rb") as once, path.with_suffix(".ten").open("wb") as tenfold:
            for _ in range(10):
                once.seek(0)
                shutil.copyfileobj(once, tenfold)
        path.with_suffix(".ten").replace(path)
    ratios = [large / base for large, base in zip(first_runs(folder, rounds), small)]
    figure = "{:.1f}x the time, {:.1f}x the memory".format(*ratios)
    report("HAR at ten times the training rows", figure, "at most 10x", max(ratios) <= 10)


def unpack(archive, place):
    with zipfile.ZipFile(archive) as outer:
        inner = outer.extract("UCI HAR Dataset.zip", place)
    shutil.unpack_archive(inner, place)
    return place / "UCI HAR Dataset"


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--peers", metavar="PYTHON", default=PEER_PYTHON)
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    archive = next((COURSE_FILES / "data" / "har").glob("*.zip"), None)
    if not archive:
        return report("HAR", "skipped: set TRACER_COURSE_FILES")
    with tempfile.TemporaryDirectory() as place:
        os.environ["TRACER_CACHE"] = str(Path(place) / "cache")
        if not options.peers:
            report("HAR peers", "skipped: give --peers")
        folder = unpack(archive, Path(place))
        for batch in EPOCHS:
            speed(folder, options.peers, batch, options.rounds)
        under_load(folder)
        return growth(archive, folder, options.rounds)


if __name__ == "__main__":
    main()
