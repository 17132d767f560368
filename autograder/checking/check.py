"""A check: a small function of the student's code and a seeded generator, titled by its docstring."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from autograder.checking.student import Student

CheckFunction = Callable[["Student", np.random.Generator], None]


@dataclass(frozen=True)
class Check:
    run: CheckFunction
    task: str
    weight: float = 1
    false_failure: float = 0
    extreme: str = ""
    explains: dict[str, str] = field(default_factory=dict)

    @property
    def name(self) -> str:
        return self.run.__name__

    @property
    def title(self) -> str:
        return (self.run.__doc__ or self.name).strip().partition("\n")[0].removesuffix(".")


def check(
    task: str,
    weight: float = 1,
    false_failure: float = 0,
    extreme: str = "",
    explains: dict[str, str] | None = None,
) -> Callable[[CheckFunction], Check]:
    """Makes a check that earns a share, by `weight`, of the points of the function named `task`.

    `false_failure` bounds the chance that it fails a right answer. `extreme` is the diagnosis when only this
    check's extreme inputs go wrong. `explains` maps an exception's type to what it means here.
    """
    return lambda run: Check(run, task, weight, false_failure, extreme, explains or {})


class Failure(Exception):
    """What was seen, and the likely cause if the check itself can tell."""

    def __init__(self, message: str, diagnosis: str | None = None, status: str = "failed", error: str = "") -> None:
        super().__init__(message)
        self.message, self.diagnosis, self.status, self.error = message, diagnosis, status, error
