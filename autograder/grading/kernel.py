"""The hidden part of a test cell, for an nbgrader without our configuration. Nothing is confined here."""

from pathlib import Path
from typing import Any

from autograder.checking.hidden import hidden_suite
from autograder.checking.runner import run_checks
from autograder.grading.course import SECRET_FILE, seed_for
from autograder.student.lesson import Lesson, NotebookCallee

__all__ = ["Lesson", "points_earned"]


def points_earned(exercise: str, task: str, names: dict[str, Any], points: float) -> float:
    """A built-in float within 0 and `points`, and nothing on stderr: nbgrader misreads anything else."""
    here = Path.cwd()  # <course>/autograded/<student>/<exercise>
    secret = here.parent.parent.parent / SECRET_FILE
    seed = seed_for(secret.read_bytes().strip() if secret.is_file() else b"", here.parent.name, exercise)
    result = run_checks(hidden_suite(exercise), NotebookCallee(names), {task: points}, seed)
    print(result.text())
    return float(min(result.score, points))
