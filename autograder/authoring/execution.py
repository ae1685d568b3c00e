"""Runs one of our own notebooks in a real kernel."""

import os
import tempfile

from nbclient import NotebookClient
from nbclient.exceptions import CellTimeoutError
from nbformat import NotebookNode


def execute(notebook: NotebookNode, widgets: bool = False) -> NotebookNode:
    """Fill in the outputs, or raise at the first error. Without widgets, sliders are pictures."""
    try:
        return _execute_once(notebook, widgets)
    except CellTimeoutError:  # on rare occasions an idle kernel never answers
        return _execute_once(notebook, widgets)


def _execute_once(notebook: NotebookNode, widgets: bool) -> NotebookNode:
    static = "" if widgets else "1"
    environment = {**os.environ, "NNCOURSE_STATIC": static, "OPENBLAS_NUM_THREADS": "1"}
    with tempfile.TemporaryDirectory() as folder:
        client = NotebookClient(
            notebook,
            timeout=120,
            startup_timeout=300,
            record_timing=False,
            resources={"metadata": {"path": folder}},
            extra_arguments=["--log-level=ERROR"],
        )
        return client.execute(env=environment)


def printed_text(notebook: NotebookNode) -> str:
    """Everything that an executed notebook shows as text."""
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    return "\n".join(
        each.get("text") or each.get("data", {}).get("text/plain", "") for each in outputs
    )
