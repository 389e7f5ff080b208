import numpy as np
import pytest

import mrf_lesson as ml


@pytest.fixture(autouse=True)
def _names_for_docstring_examples(doctest_namespace):
    doctest_namespace.update(ml=ml, np=np)
