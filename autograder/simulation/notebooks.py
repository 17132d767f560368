"""Fills a stub notebook with an answer, as a student would."""

import json
from typing import Any

from autograder import kit
from autograder.checking.public import signatures
from autograder.submission.statements import split_statements


def filled_notebook(exercise: str, source: str = "", written: str = "") -> dict[str, Any]:
    """Each function goes into its own cell, and imports and helpers into the first."""
    notebook = json.loads((kit.EXERCISES / f"{exercise}.ipynb").read_bytes())
    tasks = list(signatures(exercise))
    answers: dict[str, list[str]] = {task: [] for task in tasks}
    shared: list[str] = []
    for statement in split_statements(source):
        task = next((task for task in tasks if task in statement.binds), None)
        (answers[task] if task else shared).append(statement.source)
    answers[tasks[0]][:0] = shared
    for cell in notebook["cells"]:
        parts = [written] * bool(written) if cell["id"] == "written" else answers.get(cell["id"])
        cell["source"] = "\n\n\n".join(parts) if parts else "".join(cell["source"])
    return notebook
