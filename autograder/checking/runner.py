"""Runs an exercise's checks against one version of its functions. Points need a positive pass."""

import zlib
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from autograder.checking.check import Check, Failure
from autograder.checking.comparison import AnswerKey, Callee, Signature
from autograder.checking.diagnose import diagnose, is_slip
from autograder.checking.result import CHECK_BROKE, Outcome, Result
from autograder.checking.student import Student
from autograder.errors import UserError
from autograder.worker.execute import quiet

FORM_SHARE = 0.1  # of a function's points, so that a slip costs less than a blank
FORM_TITLE = "Is at most a slip from right, and leaves its arguments unchanged"
OVERWRITES = "The function writes into an array that it was given. Make a new array, or work on a copy."


@dataclass(frozen=True)
class Suite:
    exercise: str
    checks: list[Check]
    key: AnswerKey
    signatures: Mapping[str, Signature]
    fixed_seed: int | None = None  # recorded answers hold for one seed only

    def generator(self, check: Check, seed: int) -> np.random.Generator:
        """Each check has its own stream, so adding or skipping one never changes another's inputs."""
        return np.random.default_rng(
            [seed if self.fixed_seed is None else self.fixed_seed, zlib.crc32(check.name.encode())]
        )


def run_checks(
    suite: Suite, callee: Callee, points: Mapping[str, float], seed: int = 0, explain: bool = True
) -> Result:
    """Checks the functions in `points`, in the order of the lesson."""
    outcomes: list[Outcome] = []
    failed: list[str] = []
    if unknown := [task for task in points if not any(check.task == task for check in suite.checks)]:
        raise UserError(f"{suite.exercise} has no function {unknown[0]}; it has {', '.join(suite.signatures)}")
    for task in filter(points.__contains__, suite.signatures):
        checks = [check for check in suite.checks if check.task == task]
        weights = [check.weight for check in checks]
        *shares, form_share = share_out(points[task], [*weights, sum(weights) * FORM_SHARE / (1 - FORM_SHARE)])
        students = [Student(callee, suite.key, suite.signatures) for _ in checks]
        for check, student, share in zip(checks, students, shares, strict=True):
            failure = _attempt(check, student, suite.generator(check, seed))
            if failure and explain:
                failure.diagnosis = diagnose(check, failure, student, failed)
            if failure and not check.extreme:
                failed.append(task)
            outcomes.append(_outcome(check.name, task, check.title, share, failure))
        near = any(outcome.passed for outcome in outcomes[-len(checks) :]) or is_slip(students[0])
        outcomes.append(_outcome(f"{task}_form", task, FORM_TITLE, form_share, _form_failure(task, students, near)))
    return Result(suite.exercise, outcomes)


def share_out(points: float, weights: list[float]) -> list[float]:
    """In hundredths of a point where that works out, so that marks read well and add up."""
    exact = [points * weight / sum(weights) for weight in weights]
    shares = [round(share, 2) for share in exact]
    largest = exact.index(max(exact))
    shares[largest] = round(shares[largest] + points - sum(shares), 6)
    return shares if min(shares) > 0 else exact


def _form_failure(task: str, students: list[Student], near: bool) -> Failure | None:
    for student in students:
        if task in student.overwritten:
            return Failure(student.overwritten[task], OVERWRITES)
    return None if near else Failure("", status="skipped")


def _attempt(check: Check, student: Student, rng: np.random.Generator) -> Failure | None:
    try:
        with quiet():
            check.run(student, rng)
    except Failure as failure:
        return failure
    except UserError:
        raise
    except Exception as error:  # a result too odd for the check must not cost the other checks
        return Failure(f"{CHECK_BROKE} ({type(error).__name__}: {error})", status="error", error="crash")
    return None


def _outcome(name: str, task: str, title: str, share: float, failure: Failure | None) -> Outcome:
    if failure:
        return Outcome(name, task, title, failure.status, 0.0, share, failure.message, failure.diagnosis)
    return Outcome(name, task, title, "passed", share, share)
