"""A progress bar that appears only once a job has kept someone waiting."""

from collections.abc import Iterable
from typing import Any

from tqdm import tqdm


def progress(steps: Iterable | None, label: str, **options: Any) -> tqdm:
    """Yield the steps. After a second and a half, show a bar on standard error.

    >>> sum(ml.progress(range(4), "Adding"))
    6
    """
    return tqdm(steps, desc=label, delay=1.5, leave=False, **options)
