"""A progress bar that appears only once a job has kept someone waiting."""

from collections.abc import Iterable
from typing import TypeVar

from tqdm import tqdm

T = TypeVar("T")


def progress(steps: Iterable[T], label: str) -> Iterable[T]:
    """Yield the steps, with a bar on standard error after the first two seconds."""
    return tqdm(steps, desc=label, delay=2, leave=False)
