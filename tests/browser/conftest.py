"""A real browser and a real JupyterLab, for the tests of what people see."""

import json
import os
import re
import secrets
import shutil
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import pytest

_BROWSERS = ("chromium", "chromium-browser", "google-chrome")
_OFFLINE = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
_LAB_SETTINGS = [
    "--no-browser",
    "--allow-root",
    "--ip=127.0.0.1",
    "--port=0",
    "--LabApp.news_url=None",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager=readonly",
    "--LabApp.expose_app_in_browser=True",
]
_ELSEWHERE = re.compile(r"^https?://(?!(127\.0\.0\.1|localhost)[:/])")
_SECONDS = 180  # generous, for a busy machine


@pytest.fixture(scope="module")
def browser():
    """Module-wide only: Playwright's event loop would get in the way of later tests' kernels."""
    path = next(filter(None, map(shutil.which, _BROWSERS)), None)
    if path is None:
        pytest.skip("Browser tests need Chromium on PATH.")
    api = pytest.importorskip("playwright.sync_api", reason="Browser tests need Playwright.")
    with api.sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=path, args=_OFFLINE)
        yield chromium
        chromium.close()


@pytest.fixture
def page(browser):
    context = browser.new_context(viewport={"width": 1280, "height": 900})
    context.set_default_timeout(1000 * _SECONDS)
    context.route(_ELSEWHERE, lambda route: route.abort())  # formgrader asks a CDN for MathJax
    yield context.new_page()
    context.close()


@dataclass(frozen=True)
class Lab:
    base: str
    token: str

    def url(self, path="lab"):
        """An address that also logs in, such as `url("lab/tree/01_perceptron.ipynb")`."""
        return f"{self.base}/{path}{'&' if '?' in path else '?'}token={self.token}"


@pytest.fixture
def jupyter_lab(tmp_path_factory):
    """`jupyter_lab(folder, **environment)` serves a folder on loopback until the test ends."""
    servers = []

    def start(folder, **environment):
        home, token = tmp_path_factory.mktemp("jupyter"), secrets.token_hex(16)
        private = {
            name: str(home / name)
            for name in ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR")
        }
        private |= {"IPYTHONDIR": str(home / "ipython"), "JUPYTER_TOKEN": token}
        with (home / "log").open("wb") as log:
            server = subprocess.Popen(
                [sys.executable, "-m", "jupyterlab", *_LAB_SETTINGS],
                cwd=folder,
                env={**os.environ, **private, **environment},
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )
        servers.append(server)
        return Lab(f"http://127.0.0.1:{_port(server, home)}", token)

    yield start
    for server in servers:
        server.terminate()
        try:
            server.wait(30)
        except subprocess.TimeoutExpired:
            server.kill()
            server.wait()


def _port(server, home: Path):
    deadline = time.monotonic() + _SECONDS
    while server.poll() is None and time.monotonic() < deadline:
        if b"is running at" in (home / "log").read_bytes():
            (record,) = (home / "JUPYTER_RUNTIME_DIR").glob("jpserver-*.json")
            return json.loads(record.read_bytes())["port"]
        time.sleep(0.2)
    pytest.fail(f"JupyterLab did not start:\n{(home / 'log').read_text('utf-8', 'replace')}")
