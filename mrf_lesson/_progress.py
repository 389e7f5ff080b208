"""A progress bar that appears only once a job has kept someone waiting."""

import sys
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import TypeVar

from tqdm import tqdm

T = TypeVar("T")
_bars: list[tqdm] = []


@contextmanager
def progress_bar(total: int, label: str) -> Iterator[tqdm]:
    """A bar to `update`, shown after a second and a half. A job inside another shows none."""
    in_notebook = "ipykernel" in sys.modules  # where standard error is drawn as an alarm
    bar = tqdm(
        total=total,
        desc=label,
        delay=float("inf") if _bars else 1.5,
        leave=False,
        bar_format="{l_bar}{bar:30}| {remaining} left",
        file=sys.stdout if in_notebook else sys.stderr,
    )
    _bars.append(bar)
    try:
        yield bar
    finally:
        _bars.pop()
        bar.close()


def progress(steps: Collection[T], label: str) -> Iterator[T]:
    """Yield the steps, with a progress bar if they take a while.

    >>> sum(ml.progress(range(4), "Adding"))
    6
    """
    with progress_bar(len(steps), label) as bar:
        for step in steps:
            yield step
            bar.update()
