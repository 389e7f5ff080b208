"""Pages to time with, and the clocks."""

import itertools
import subprocess
import time
import tracemalloc
from pathlib import Path

import numpy as np

import mrf_lesson as ml

A4 = (3508, 2480)
PRINT_PEAK = "print(1024 * int(open('/proc/self/status').read().split('VmHWM:')[1].split()[0]))"


def tiled(shape):
    """Handwriting repeated to fill a shape."""
    notes = ml.example("notes")
    return np.pad(notes, [(0, size) for size in shape], mode="wrap")[: shape[0], : shape[1]].copy()


def clean_pages():
    return {"177×88": ml.example("bayes"), "400×300": ml.example("notes"), "A4": tiled(A4)}


def race(*calls, budget=0.6):
    """The fastest time of each call, in seconds. They take turns, so that noise hits all alike."""
    best, spent = [float("inf")] * len(calls), 0.0
    for turn in itertools.count(1):
        for n, call in enumerate(calls):
            started = time.perf_counter()
            call()
            taken = time.perf_counter() - started
            best[n], spent = min(best[n], taken), spent + taken
        if spent > 8 or (turn >= 3 and spent > budget):
            return best


def peak_bytes(call):
    tracemalloc.start()
    call()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def run_process(command):
    """The seconds that a command takes, and its peak memory in bytes."""
    started, peak = time.perf_counter(), 0
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            status = Path(f"/proc/{process.pid}/status").read_text().split("VmHWM:")
            peak = 1024 * int(status[1].split()[0]) if len(status) > 1 else peak
            time.sleep(0.005)
    assert process.returncode == 0, command
    return time.perf_counter() - started, peak


def pretty(seconds):
    return f"{seconds * 1000:.3g} ms" if seconds < 0.9995 else f"{seconds:.3g} s"


def heading(title, *columns):
    print(f"\n## {title}\n\n| {' | '.join(columns)} |\n|{'---|' * len(columns)}")


def row(*cells):
    print(f"| {' | '.join(cells)} |", flush=True)
