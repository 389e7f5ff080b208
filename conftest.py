import os

import numpy as np
import pytest

import mrf_lesson as ml

# A progress bar shows only on a slow run, and nbval would take it for a changed output.
os.environ["TQDM_DISABLE"] = "1"


@pytest.fixture(autouse=True)
def _names_for_docstring_examples(doctest_namespace):
    doctest_namespace.update(ml=ml, np=np)
