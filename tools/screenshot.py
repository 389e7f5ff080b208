"""Run a copy of a lesson in JupyterLab, and save it from top to bottom as a series of PNGs."""

import argparse
from pathlib import Path

from tools.lab import start_lab

_OVERLAP = 60  # pixels shown in both of two consecutive pictures


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.screenshot", description=__doc__)
    parser.add_argument("notebook", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--dark", action="store_true", help="use the dark theme")
    parser.add_argument("--saved", action="store_true", help="show the saved outputs; run nothing")
    parser.add_argument("--height", type=int, default=1900, help="of the browser's window")
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    stem = options.notebook.stem + ("-dark" if options.dark else "")
    size = {"width": 1366, "height": options.height}

    with start_lab() as lab, lab.open(options.notebook, dark=options.dark, size=size) as notebook:
        if not options.saved:
            notebook.run_all()
        notebook.page.wait_for_timeout(1500)  # for the maths and the last scroll to settle
        view = notebook.page.locator(".jp-NotebookPanel .jp-WindowedPanel-outer")
        length, height = view.evaluate(
            """view => [[...view.querySelectorAll(".jp-Cell")].at(-1).getBoundingClientRect().bottom
                - view.getBoundingClientRect().top + view.scrollTop, view.clientHeight]"""
        )
        for n, top in enumerate(range(0, max(1, int(length) - _OVERLAP), height - _OVERLAP), 1):
            view.evaluate("(view, top) => view.scrollTo(0, top)", top)
            notebook.page.wait_for_timeout(300)
            path = options.folder / f"{stem}-{n:02}.png"
            view.screenshot(path=path)
            print(path)


if __name__ == "__main__":
    main()
