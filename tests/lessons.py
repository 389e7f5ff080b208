"""Run a lesson's cells in this process, so that tests can reach its sliders and its variables."""

import contextlib
import io
import re
from functools import cache

from tools.build_lessons import SOURCES, read_source


@cache
def cells(number):
    return read_source(SOURCES[number]).cells


def tagged(number, tag):
    return [cell.source for cell in cells(number) if tag in cell.metadata.get("tags", [])]


def code_of(solution):
    (code,) = re.findall(r"```python\n(.*?)```", solution, flags=re.DOTALL)
    return code


@cache
def run(number):
    """The lesson's variables once every cell has run."""
    variables = {}
    with contextlib.redirect_stdout(io.StringIO()):
        for cell in cells(number):
            if cell.cell_type == "code":
                exec(cell.source, variables)
    return variables
