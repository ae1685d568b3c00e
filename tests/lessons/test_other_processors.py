"""A stored output must not be rounding noise, as the solution of a singular system is."""

import os
import platform
import subprocess
import sys

import pytest

LIST_OUTDATED = """
from autograder.authoring.build import outdated_files
from course.lessons import all_lessons
print([path.name for lesson in all_lessons() for path in outdated_files(lesson)])
"""


@pytest.mark.skipif(platform.machine() != "x86_64", reason="names an x86 processor")
def test_the_stored_outputs_hold_with_an_older_processors_arithmetic():
    environment = {**os.environ, "OPENBLAS_CORETYPE": "Nehalem"}
    command = [sys.executable, "-c", LIST_OUTDATED]
    done = subprocess.run(command, env=environment, capture_output=True, text=True, check=True)
    assert done.stdout.splitlines()[-1] == "[]"
