"""New environments outside the checkout, used without being activated."""

import ast
import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import pytest

_ACTIVATION = ("VIRTUAL_ENV", "PYTHONPATH", "PYTHONHOME", "JUPYTER_PATH")
_UV_NAMES = {"index-url": "UV_DEFAULT_INDEX", "cert": "SSL_CERT_FILE"}


def _run(*command, cwd=None, status=0, **variables):
    environment = {name: value for name, value in os.environ.items() if name not in _ACTIVATION}
    folders = [each for each in os.get_exec_path() if not Path(each, "nncourse").exists()]
    environment |= {"PATH": os.pathsep.join(folders), **variables}
    done = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, encoding="utf-8")
    assert done.returncode == status and "Traceback" not in done.stderr, done.stdout + done.stderr
    return done.stdout


@cache
def _pip_settings():
    """uv reads none of pip's settings, so pass on those that say how to reach the registry."""
    lines = _run(sys.executable, "-m", "pip", "config", "list").splitlines()
    settings = dict(line.partition(".")[2].lstrip(".").split("=", 1) for line in lines[::-1])
    ours = {name: key for key, name in _UV_NAMES.items() if key in settings}
    return {name: ast.literal_eval(settings[key]) for name, key in ours.items()}


def _uv(*arguments):
    return _run(sys.executable, "-m", "uv", *arguments, **_pip_settings())


def _find_python(version):
    if sys.version.startswith(f"{version}."):
        return sys.executable
    name = f"python{version}"
    candidates = [shutil.which(name)]
    if shutil.which("pyenv"):
        candidates += Path(_run("pyenv", "root").strip()).glob(f"versions/{version}.*/bin/{name}")
    for path in filter(None, candidates):
        # pyenv puts a stand-in on PATH even for a version that it will refuse to start.
        if subprocess.run([path, "-V"], capture_output=True).returncode == 0:
            return path
    return None


@dataclass(frozen=True)
class Environment:
    home: Path

    def run(self, program, *arguments, cwd=None, status=0):
        """What one of its programs prints."""
        return _run(self.home / "bin" / program, *arguments, cwd=cwd or self.home, status=status)

    def file_of(self, module):
        return Path(self.run("python", "-c", f"import {module}; print({module}.__file__)").strip())


@pytest.fixture(scope="session")
def run():
    return _run


@pytest.fixture(scope="session")
def uv():
    return _uv


@pytest.fixture(scope="session")
def find_python():
    """`find_python("3.12", "3.11")` is the first of those on this machine, or None."""
    return lambda *versions: next(filter(None, map(_find_python, versions)), None)


@pytest.fixture(scope="session")
def new_environment(tmp_path_factory):
    """With requirements, uv installs them. With none, it is Python's own, with pip."""

    def make(*requirements, python=None):
        home, python = tmp_path_factory.mktemp("environment"), python or sys.executable
        _run(python, "-m", "venv", *["--without-pip"] * bool(requirements), home)
        if requirements:
            _uv("pip", "install", "--python", home / "bin/python", *requirements)
        return Environment(home)

    return make
