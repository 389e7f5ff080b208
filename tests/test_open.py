"""`mrf-lesson open`, as installed, with a real server. `.ci/run` repeats this on a built wheel."""

import json
import os
import re
import shutil
import socket
import subprocess
import sysconfig
import time
from contextlib import contextmanager
from http.client import HTTPConnection

import psutil

FIRST = "00_start_here.ipynb"
LINK = re.compile(r"http://127\.0\.0\.1:(\d+)(/\S*)\?token=(\w+)\s")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def opened(home):
    """Run the command in `home`. Yield its process, and the port, path and token of its link."""
    command = shutil.which("mrf-lesson", path=sysconfig.get_path("scripts"))
    settings = {
        "JUPYTER_CONFIG_DIR": str(home),
        "JUPYTER_DATA_DIR": str(home),
        "JUPYTER_PREFER_ENV_PATH": "0",  # Jupyter's default outside a virtual environment
    }
    log = home / "log"
    with log.open("w") as output:
        server = subprocess.Popen(
            [command, "open", "--no-browser", "--port", str(free_port())],
            cwd=home,
            env=os.environ | settings,
            stdout=output,
            stderr=subprocess.STDOUT,
        )
    try:
        deadline = time.monotonic() + 90
        while not (link := LINK.search(log.read_text())):
            assert server.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.1)
        yield psutil.Process(server.pid), int(link[1]), link[2], link[3]
    finally:
        server.terminate()
        server.wait(30)


def get(port, path):
    connection = HTTPConnection("127.0.0.1", port, timeout=30)
    connection.request("GET", path)
    with connection.getresponse() as response:
        answer = response.status, response.read()
    connection.close()
    return answer


def test_open_serves_lesson_00_privately_and_keeps_edits(tmp_path):
    # Leftovers from the user's other projects, which must not win.
    lax = {"IdentityProvider": {"token": ""}, "ServerApp": {"token": ""}}
    (tmp_path / "jupyter_server_config.json").write_text(json.dumps(lax))
    other = tmp_path / "kernels" / "python3"
    other.mkdir(parents=True)
    kernel = {"argv": ["another-python"], "display_name": "Other", "language": "python"}
    (other / "kernel.json").write_text(json.dumps(kernel))

    with opened(tmp_path) as (server, port, path, token):
        assert path == f"/lab/tree/{FIRST}"
        assert get(port, f"{path}?token={token}")[0] == 200
        assert get(port, f"/api/contents/{FIRST}")[0] == 403
        assert get(port, f"/api/contents/{FIRST}?token=wrong")[0] == 403
        # On Windows the command is only a launcher for the server.
        processes = server.children(recursive=True) if os.name == "nt" else [server]
        addresses = {
            connection.laddr.ip
            for process in processes
            for connection in process.net_connections()
            if connection.status == psutil.CONN_LISTEN
        }
        assert addresses == {"127.0.0.1"}
        kernels = json.loads(get(port, f"/api/kernelspecs?token={token}")[1])["kernelspecs"]
        assert "ipykernel_launcher" in kernels["python3"]["spec"]["argv"]

    lesson = tmp_path / "my-lessons" / FIRST
    notebook = json.loads(lesson.read_bytes())
    notebook["cells"][0]["source"] = "My own note"
    lesson.write_text(json.dumps(notebook))

    with opened(tmp_path) as (_, port, _, second_token):
        served = json.loads(get(port, f"/api/contents/{FIRST}?token={second_token}")[1])
        assert served["content"]["cells"][0]["source"] == "My own note"
        assert second_token != token
