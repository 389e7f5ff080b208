"""Each lesson in a fresh kernel, with numba's cache cold and then warm."""

import os
import tempfile
from unittest.mock import patch

import nbformat

from benchmarks.measure import PRINT_PEAK, heading, row
from tools.build_lessons import SOURCES, execute, read_source


def run(source):
    """The seconds that each cell takes, and the kernel's peak memory."""
    notebook = read_source(source)
    notebook.cells.append(nbformat.v4.new_code_cell(PRINT_PEAK))
    timings = execute(notebook)[:-1]
    return timings, int(notebook.cells[-1].outputs[0].text)


def main():
    columns = "First picture", "Slowest cell with no bar", "In all", "Memory"
    heading("Lessons: warm (cold)", "Lesson", *columns)
    for source in SOURCES.values():
        with tempfile.TemporaryDirectory() as cache, patch.dict(os.environ, NUMBA_CACHE_DIR=cache):
            (cold, _), (warm, peak) = run(source), run(source)
        figures = []
        for timings in (warm, cold):
            seconds = [taken for taken, _ in timings]
            silent = [taken for taken, code in timings if "ml.progress" not in code]
            figures.append((seconds[0], max(silent), sum(seconds)))
        cells = (f"{w:.1f} s ({c:.1f})" for w, c in zip(*figures, strict=True))
        row(source.stem[:2], *cells, f"{peak / 1e6:.0f} MB")
