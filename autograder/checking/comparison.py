"""A function tried on several inputs beside the right answers: the evidence for a verdict and a diagnosis."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

import numpy as np

from autograder.checking.check import Failure
from autograder.checking.values import ATOL, RTOL, Misshapen, Parts, close, split
from autograder.worker.wire import Call, Reply

Args = tuple[Any, ...]
# Given the function and one case's arguments, gives what is to be compared.
Measure = Callable[..., Parts]


class Callee(Protocol):
    """Some version of the exercise's functions: the student's, the reference or a known mistake."""

    def call(self, call: Call) -> Reply: ...

    def uses(self, function: str) -> frozenset[str]: ...


class Mistake(NamedTuple):
    function: str  # where it is made
    diagnosis: str
    version: Callee


class AnswerKey(Protocol):
    @property
    def reference(self) -> Callee: ...

    @property
    def conventions(self) -> Sequence[Callee]:
        """Versions that differ from the reference and are right as well."""

    def mistakes(self, function: str) -> Sequence[Mistake]:
        """The known mistakes that can show in this function."""


@dataclass(frozen=True)
class Signature:
    name: str
    parameters: list[str]
    returns: Sequence[str]  # empty for a single result


@dataclass
class Comparison:
    signature: Signature
    cases: list[Args]
    measure: Measure | None = None
    rtol: float = RTOL
    atol: float = ATOL
    only: Sequence[str] = ()
    probing: bool = False

    def measured(self, function: Callable[..., Parts], args: Args) -> Parts:
        parts = self.measure(function, *args) if self.measure else function(*args)
        if not self.only:
            return parts
        return tuple(
            part if name in self.only else np.zeros(0) for name, part in zip(self.signature.returns, parts, strict=True)
        )

    def observe(self, callee: Callee, args: Args) -> Parts | None:
        """None where that version gives no result."""

        def function(*args: Any) -> Parts:
            reply = callee.call(Call(self.signature.name, args, self.probing))
            if reply.error:
                raise Misshapen(reply.message)
            return split(reply.value, self.signature.returns)

        try:
            return self.measured(function, args)
        except (ValueError, IndexError, TypeError, Failure):
            return None

    def agree(self, got: Parts | None, expected: Parts | None) -> bool:
        if got is None or expected is None or len(got) != len(expected):
            return False
        return all(close(a, b, self.rtol, self.atol) for a, b in zip(got, expected, strict=True))

    def reproduces(self, callee: Callee, results: Sequence[Parts | None]) -> bool:
        """Whether that version gives these results on every case."""
        return all(self.agree(got, self.observe(callee, args)) for args, got in zip(self.cases, results, strict=True))


def finite(parts: Parts | None) -> bool:
    return parts is not None and all(np.isfinite(part).all() for part in parts)
