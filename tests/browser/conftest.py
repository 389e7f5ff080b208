import pytest

from tools.lab import CHROMIUM, start_lab


@pytest.fixture(scope="package")
def lab():
    if CHROMIUM is None:
        pytest.skip("the browser tests need chromium on the PATH")
    with start_lab() as running:
        yield running
