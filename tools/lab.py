"""Start a private JupyterLab, and drive its notebooks in Chromium.

with start_lab() as lab, lab.open(["1 + 1"]) as notebook:
    notebook.run_all()
    notebook.page.screenshot(path="sum.png")
"""

import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import nbformat
from playwright.sync_api import Browser, Page, ViewportSize, sync_playwright

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
LESSONS = sorted((Path(__file__).parents[1] / "notebooks").glob("*.ipynb"))
LAPTOP: ViewportSize = {"width": 1366, "height": 768}

_SETTINGS = {
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    "apputils-extension/themes": {"adaptive-theme": True},  # follow the browser's light or dark
    "docmanager-extension/plugin": {"autosave": False},
}
_RENDER_ALL = {"notebook-extension/tracker": {"windowingMode": "none"}}
_PANEL = "jupyterapp?.shell.currentWidget"


@dataclass
class Notebook:
    """A notebook that is open in the browser."""

    page: Page
    path: Path

    def command(self, name: str) -> None:
        """Run one of JupyterLab's commands, and wait for it."""
        self.page.evaluate("async name => { await jupyterapp.commands.execute(name) }", name)

    def run_all(self) -> None:
        """Run every cell, wait for the widgets to appear, and raise if a cell failed."""
        self.command("notebook:run-all-cells")
        outputs = f"{_PANEL}.model.toJSON().cells.flatMap(cell => cell.outputs ?? [])"
        if errors := self.page.evaluate(f"{outputs}.filter(o => o.ename).map(o => o.evalue)"):
            raise RuntimeError(f"{self.path.name} failed: {errors}")
        self.page.wait_for_function(
            f"""{outputs}.filter(o => o.data?.["application/vnd.jupyter.widget-view+json"]).length
                <= document.querySelectorAll(".jp-OutputArea-output > .jupyter-widgets").length
            && !document.querySelector(".mrf-screen:not(:has(figure))")"""
        )

    def python(self, code: str) -> str:
        """Run code in the notebook's kernel, and return what it printed."""
        return self.page.evaluate(
            f"""async code => {{
                const future = {_PANEL}.sessionContext.session.kernel.requestExecute({{ code }});
                let printed = "";
                future.onIOPub = message => {{ printed += message.content.text ?? "" }};
                const {{ content }} = await future.done;
                if (content.status !== "ok") throw Error(`${{content.ename}}: ${{content.evalue}}`);
                return printed.trim();
            }}""",
            code,
        )


@dataclass
class Lab:
    """A running server, and a browser to visit it with."""

    browser: Browser
    url: str
    token: str
    folder: Path

    @contextmanager
    def open(
        self, source: Path | list[str], *, dark: bool = False, size: ViewportSize = LAPTOP
    ) -> Iterator[Notebook]:
        """Open a copy of a notebook, or a new one made of these code cells, in a fresh kernel."""
        name = secrets.token_hex(4)
        path = self.folder / name / (source.name if isinstance(source, Path) else "cells.ipynb")
        path.parent.mkdir()
        if isinstance(source, Path):
            shutil.copy(source, path)
        else:
            cells = [nbformat.v4.new_code_cell(code) for code in source]
            kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
            nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=kernel), path)
        theme = "dark" if dark else "light"
        with self.browser.new_context(
            viewport=size, color_scheme="dark" if dark else "light", has_touch=True
        ) as context:
            context.set_default_timeout(120_000)
            page = context.new_page()
            page.goto(
                f"{self.url}/lab/workspaces/{name}/tree/{name}/{path.name}?token={self.token}"
            )
            page.wait_for_function(
                f"""window.{_PANEL}?.sessionContext?.session?.kernel?.status === "idle"
                    && document.body.dataset.jpThemeName?.toLowerCase().includes("{theme}")
                    && !document.getElementById("jupyterlab-splash")"""
            )
            try:
                yield Notebook(page, path)
            finally:
                page.evaluate("jupyterapp.serviceManager.sessions.shutdownAll()")


@contextmanager
def start_lab(render_all: bool = True) -> Iterator[Lab]:
    """Serve an empty folder on loopback, with a token and none of the user's own settings.

    JupyterLab usually skips cells that are out of sight. Timings want that; checks do not.
    """
    with tempfile.TemporaryDirectory() as temporary, sync_playwright() as playwright:
        home, token, port = Path(temporary), secrets.token_hex(16), _free_port()
        for plugin, settings in (_SETTINGS | (_RENDER_ALL if render_all else {})).items():
            file = home / "JUPYTERLAB_SETTINGS_DIR/@jupyterlab" / f"{plugin}.jupyterlab-settings"
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(json.dumps(settings))
        (home / "work").mkdir()
        folders = [f"JUPYTER_{kind}_DIR" for kind in ("CONFIG", "DATA", "RUNTIME")]
        folders += ["JUPYTERLAB_SETTINGS_DIR", "JUPYTERLAB_WORKSPACES_DIR", "IPYTHONDIR"]
        environment = {name: str(home / name) for name in folders} | {"JUPYTER_TOKEN": token}
        options = f"""--no-browser --allow-root --ip=127.0.0.1 --port={port} --port-retries=0
            --LabApp.expose_app_in_browser=True --LabApp.extension_manager=readonly""".split()
        with (home / "log").open("w") as log:
            server = subprocess.Popen(
                [sys.executable, "-m", "jupyterlab", *options],
                cwd=home / "work",
                env=os.environ | environment,
                stdout=log,
                stderr=log,
            )
        try:
            deadline = time.monotonic() + 120
            while "is running at" not in (home / "log").read_text():
                if server.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError(f"JupyterLab did not start:\n{(home / 'log').read_text()}")
                time.sleep(0.1)
            with playwright.chromium.launch(executable_path=CHROMIUM) as browser:
                yield Lab(browser, f"http://127.0.0.1:{port}", token, home / "work")
        finally:
            server.terminate()
            server.wait()


def _free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]
