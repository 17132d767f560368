"""One submission, from its cells to its Result."""

from collections.abc import Mapping

from autograder.checking.public import built
from autograder.checking.result import Result
from autograder.checking.runner import Suite, run_checks
from autograder.submission.document import Cell
from autograder.submission.program import Program, build_program
from autograder.worker.launch import Launcher
from autograder.worker.remote import Remote


def program_for(suite: Suite, cells: list[Cell]) -> Program:
    return build_program(cells, suite.signatures, built(suite.exercise)["setup"])


def check_program(suite: Suite, program: Program, points: Mapping[str, float], launcher: Launcher, seed: int) -> Result:
    with Remote(program, launcher) as remote:
        result = run_checks(suite, remote, points, seed)
    return Result(result.exercise, result.checks, program.notes + remote.notes)
