"""One solution file gives nbgrader's source notebook, and nbgrader's own steps turn that into the stub."""

import copy
import re
from dataclasses import dataclass

import jupytext
import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_notebook
from nbgrader.preprocessors import ClearHiddenTests, ClearSolutions, ComputeChecksums, LockCells

from autograder import kit
from autograder.errors import UserError
from autograder.manifest import Entry

KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
SETUP = """\
import importlib
import sys

sys.path.append("checker.zip")  # used only where the checker is not installed
importlib.invalidate_caches()

"""
# Only an nbgrader without our configuration runs the hidden part.
TEST = """\
# BEGIN HIDDEN TESTS
import sys as _sys
_sys.path[:] = [_path for _path in _sys.path if _path]
if not hasattr(_sys.modules.get("autograder"), "grading"):  # a student's copy must not shadow the staff's
    for _name in [_name for _name in _sys.modules if _name.partition(".")[0] == "autograder"]:
        del _sys.modules[_name]
import autograder.grading.kernel as _staff
lesson = _staff.Lesson("{exercise}")
# END HIDDEN TESTS
lesson.check("{task}")
# BEGIN HIDDEN TESTS
_staff.points_earned("{exercise}", "{task}", globals(), {points})
# END HIDDEN TESTS"""
HOW_TO = """

*Run the cells from the top. Fill in each function, then run the `lesson.check` line under it. You may add cells, \
helpers and imports, but the notebook must stand alone. No function may change the arrays that it is given. \
On Colab, first upload `checker.zip` in the Files pane.*"""


@dataclass
class Solution:
    """A solution file's cells, sorted by their tags."""

    exercise: str
    cells: list[NotebookNode]
    hints: dict[str, list[str]]

    @property
    def tasks(self) -> dict[str, str]:
        return {cell.metadata.task: cell.source for cell in self.cells if "task" in cell.metadata}

    def tagged(self, role: str) -> NotebookNode:
        found = [cell for cell in self.cells if cell.metadata.get("role") == role]
        if len(found) != 1:
            raise UserError(f'{kit.solution_file(self.exercise)} needs exactly one cell with role="{role}"')
        return found[0]


def read_solution(exercise: str) -> Solution:
    path = kit.solution_file(exercise)
    if not path.is_file():
        raise UserError(f"course.yml lists {exercise}, but there is no {path}")
    cells = jupytext.reads(path.read_text(encoding="utf-8"), fmt="py:percent").cells
    hints = {
        cell.metadata.hints: [" ".join(hint.split()) for hint in re.split(r"(?m)^\d\. ", cell.source)[1:]]
        for cell in cells
        if "hints" in cell.metadata
    }
    return Solution(exercise, [cell for cell in cells if "hints" not in cell.metadata], hints)


def source_notebook(solution: Solution, entry: Entry) -> NotebookNode:
    if set(entry.points) != set(solution.tasks):
        raise UserError(
            f"course.yml: exercises.{solution.exercise}.points: must list exactly {', '.join(solution.tasks)}"
            " (give 0 points to a function that should not count)"
        )
    cells = []
    for number, original in enumerate(solution.cells):
        cell = copy.deepcopy(original)
        role, task = cell.metadata.get("role"), cell.metadata.get("task")
        cell.metadata, cell.id = NotebookNode(), f"lesson-{number}"
        cells.append(cell)
        if number == 0:
            cell.source += HOW_TO
        if role == "setup":
            cell.source = SETUP + cell.source
            _mark(cell, "setup", locked=True)
        elif role == "written":
            _mark(cell, "written", grade=True, solution=True, points=entry.written)
        elif task:
            _mark(cell, task, solution=True)
            cells.append(new_code_cell(TEST.format(exercise=solution.exercise, task=task, points=entry.points[task])))
            _mark(cells[-1], f"check_{task}", grade=True, locked=True, points=entry.points[task])
    return new_notebook(cells=cells, metadata={"kernelspec": KERNEL, "language_info": {"name": "python"}})


def stub_notebook(source: NotebookNode) -> NotebookNode:
    notebook = copy.deepcopy(source)
    for step in (LockCells, ClearSolutions, ClearHiddenTests, ComputeChecksums):
        notebook, _ = step().preprocess(notebook, {})
    return notebook


def notebook_text(notebook: NotebookNode) -> str:
    return nbformat.writes(notebook) + "\n"


def _mark(cell: NotebookNode, name: str, **flags: bool | float) -> None:
    cell.id = name
    plain = {
        "schema_version": 3,
        "grade_id": name,
        "grade": False,
        "solution": False,
        "locked": False,
        "task": False,
    }
    cell.metadata.nbgrader = nbformat.from_dict(plain | flags)
