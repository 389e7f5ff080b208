"""Every formula of every lesson, as JupyterLab typesets it."""

import re

import nbformat
import pytest

from tools.lab import LESSONS

# MathJax reports a syntax error as mjx-merror and an unknown macro as red text. Maths that
# JupyterLab did not recognise stays in the prose, with its dollar signs or backslashes.
FIND_BROKEN = r"""() => [...document.querySelectorAll(".jp-RenderedMarkdown")].flatMap(cell => {
    const errors = [...cell.querySelectorAll("mjx-merror, mjx-mtext[style*='red']")]
        .map(error => error.closest("mjx-container").textContent || cell.textContent);
    const prose = cell.cloneNode(true);
    prose.querySelectorAll("mjx-container, code, pre").forEach(part => part.remove());
    return [...errors, ...prose.textContent.match(/.{0,30}(\$|\\[a-zA-Z]{2}).{0,30}/g) ?? []];
})"""


def broken_maths(lab, path):
    """What is broken, and how many formulas there are."""
    cells = [cell for cell in nbformat.read(path, 4).cells if cell.cell_type == "markdown"]
    with lab.open(path) as notebook:
        page = notebook.page
        page.wait_for_function(
            "n => document.querySelectorAll('.jp-MarkdownCell .jp-RenderedMarkdown').length == n",
            arg=len(cells),
        )
        # Typeset once more, with hints open, so that there is a promise to wait for.
        page.evaluate(
            """async () => {
                document.querySelectorAll(".jp-Notebook details").forEach(hint => hint.open = true);
                const { latexTypesetter } = jupyterapp.shell.currentWidget.content.rendermime;
                for (const cell of document.querySelectorAll(".jp-RenderedMarkdown"))
                    await latexTypesetter.typeset(cell);
            }"""
        )
        broken, formulas = page.evaluate(FIND_BROKEN), page.locator("mjx-container").count()
    # Markdown eats the backslashes of \( and \[, and leaves nothing in the page to find.
    lines = [line for cell in cells for line in cell.source.splitlines()]
    return broken + [line for line in lines if re.search(r"(?<!\\)\\[(\[]", line)], formulas


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda path: path.stem)
def test_no_lesson_has_broken_maths(lab, lesson):
    assert broken_maths(lab, lesson)[0] == []


def test_broken_maths_would_be_found_even_far_down_or_in_a_closed_hint(lab, tmp_path):
    good = [r"Fine: $\frac{a}{b}$, `$HOME` and $$\sum_i x_i$$"] * 60
    bad = [
        r"$\frac{a$",
        r"$x^1^2$",
        r"$\argmin_x E$",
        r"a lone $x",
        r"\(x\)",
        "<details><summary>Hint</summary>\n\n$\\nonsense$\n\n</details>",
    ]
    cells = [nbformat.v4.new_markdown_cell(text) for text in good + bad]
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=kernel), tmp_path / "a.ipynb")
    broken, formulas = broken_maths(lab, tmp_path / "a.ipynb")
    assert len(broken) == len(bad), broken
    assert formulas >= 2 * len(good)
