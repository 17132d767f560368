"""The student's functions as a check sees them: data in, checked data out."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NoReturn

import numpy as np

from autograder.checking.check import Failure
from autograder.checking.comparison import AnswerKey, Args, Callee, Comparison, Measure, Signature
from autograder.checking.values import (
    ATOL,
    RTOL,
    SHOWN_IN_FULL,
    Misshapen,
    Parts,
    Shape,
    close,
    fitted,
    show,
    show_shape,
    split,
)
from autograder.worker.wire import Call, Reply

STATUSES = {"unwritten": "skipped", "timeout": "timeout"}
REMEMBERED_CALLS = 6


class Remembering:
    """A check that chooses its inputs by the reference's answers then asks for the same answers again."""

    def __init__(self, callee: Callee) -> None:
        self.callee, self.uses = callee, callee.uses
        self._replies: dict[Args, Reply] = {}

    def call(self, call: Call) -> Reply:
        key = (call.function, *((a.shape, a.tobytes()) if isinstance(a, np.ndarray) else a for a in call.args))
        if key not in self._replies:
            self._replies[key] = self.callee.call(call)
        return self._replies[key]


class Student:
    """Made anew for each check, and keeps what the diagnosis will need."""

    def __init__(self, callee: Callee, key: AnswerKey, signatures: Mapping[str, Signature]) -> None:
        self.callee, self.key, self.signatures = callee, key, signatures
        self.reference = Remembering(key.reference)
        self.calls: list[tuple[Call, Parts]] = []  # the latest few
        self.called: set[str] = set()
        self.overwritten: dict[str, str] = {}  # by function: what it did to an argument
        self.comparisons: list[Comparison] = []
        self.mismatch: list[Parts | None] | None = None  # the results of a comparison that failed
        self._last: Call | None = None

    def compare(
        self,
        function: str,
        cases: Iterable[Args],
        measure: Measure | None = None,
        rtol: float = RTOL,
        atol: float = ATOL,
        only: Sequence[str] = (),
    ) -> None:
        """Fails unless the function agrees with the reference, or with one accepted convention, on every case.

        Put the smallest case first: the first that differs is the one shown. The docstring of `measure`,
        if it has one, tells the student what was compared. `only` names the results that count.
        """
        comparison = Comparison(self.signatures[function], list(cases), measure, rtol, atol, only)
        self.comparisons.append(comparison)
        results: list[Parts | None] = []
        failure = None
        for args in comparison.cases:
            expected = comparison.observe(self.reference, args)
            if expected is None:
                raise LookupError(f"the reference has no answer for {self._describe(Call(function, args))}")
            got = None
            try:
                got = comparison.measured(lambda *args: self._call(Call(function, args)), args)
                self._last = Call(function, args)
                self._match(got, expected, comparison)
            except Failure as error:
                failure = failure or error
                if error.status in ("timeout", "skipped") or error.error == "crash":
                    raise failure from None
            results.append(got)
        if failure and not any(comparison.reproduces(other, results) for other in self.key.conventions):
            self.mismatch = results
            raise failure

    def right(self, function: str, *args: Any) -> Parts:
        """The reference's results, for choosing inputs and stating what was expected."""
        reply = self.reference.call(Call(function, args))
        if reply.error:
            raise LookupError(f"the reference {reply.message}")
        return split(reply.value, self.signatures[function].returns)

    def parts(self, function: str, *args: Any, shapes: Sequence[Shape] = (), finite: bool = True) -> Parts:
        """The function's results, which must be finite, and have these shapes if any are given."""
        parts = self._call(Call(function, args))
        if shapes:
            parts = tuple(
                self._shaped(part, shape, index) for index, (part, shape) in enumerate(zip(parts, shapes, strict=True))
            )
        for index, part in enumerate(parts):
            if finite and not np.isfinite(part).all():
                self.fail(f"returned {self._label(index)}{show(part)}, with NaN or infinity in it")
        return parts

    def array(self, function: str, *args: Any, shape: Shape) -> np.ndarray:
        return self.parts(function, *args, shapes=[shape])[0]

    def numbers(self, function: str, *args: Any) -> list[float]:
        count = len(self.signatures[function].returns) or 1
        return [float(part) for part in self.parts(function, *args, shapes=[()] * count)]

    def fail(self, seen: str, diagnosis: str | None = None) -> NoReturn:
        """Fails the check. `seen` goes on from the latest call: "returned …; expected …"."""
        assert self._last
        raise Failure(f"{self._describe(self._last)}\n{seen}", diagnosis)

    def _call(self, call: Call) -> Parts:
        self._last = call
        self.called |= {call.function} | {arg.function for arg in call.args if isinstance(arg, Call)}
        reply = self.callee.call(call)
        if reply.error == "unwritten":
            raise Failure(reply.message, status="skipped")
        if reply.error:
            subject = call.function if reply.error == "undefined" else f"{self._describe(call)}\n"
            message = f"{subject} {reply.message}".replace("\n ", "\n", 1)
            raise Failure(message, status=STATUSES.get(reply.error, "error"), error=reply.error)
        signature = self.signatures[call.function]
        for position in reply.changed:
            if 0 <= position < len(call.args):
                change = f"{self._describe(call)}\nchanged its argument {signature.parameters[position]}"
                self.overwritten.setdefault(call.function, change)
        try:
            parts = split(reply.value, signature.returns)
        except Misshapen as error:
            forgot = isinstance(reply.value, str) and reply.value == "None"
            self.fail(str(error), "The function ends without returning its result." if forgot else None)
        self.calls = [*self.calls[1 - REMEMBERED_CALLS :], (call, parts)]
        return parts

    def _match(self, got: Parts, expected: Parts, comparison: Comparison) -> None:
        rtol, atol = comparison.rtol, comparison.atol
        remark = f"\n({comparison.measure.__doc__})" if comparison.measure and comparison.measure.__doc__ else ""
        for index, (part, right) in enumerate(zip(got, expected, strict=True)):
            if close(part, right, rtol, atol):
                continue
            part, label = self._shaped(part, right.shape, index), self._label(index)
            if right.size > SHOWN_IN_FULL:
                where = tuple(map(int, np.argwhere(~np.isclose(part, right, rtol, atol))[0]))
                part, right, label = (
                    part[where],
                    right[where],
                    f"{label.removesuffix(' = ')} at {list(where)}: ".lstrip(),
                )
            self.fail(f"returned {label}{show(part)}\nexpected {label}{show(right)}{remark}")

    def _shaped(self, part: np.ndarray, shape: Shape, index: int) -> np.ndarray:
        shaped = fitted(part, shape)
        if shaped is None:
            self.fail(f"returned {self._label(index)}{show_shape(part.shape)}; expected {show_shape(shape)}")
        return shaped

    def _label(self, index: int) -> str:
        assert self._last
        names = self.signatures[self._last.function].returns
        return f"{names[index]} = " if names else ""

    def _describe(self, call: Call) -> str:
        names = self.signatures[call.function].parameters
        return (
            f"{call.function}({', '.join(f'{name}={show(arg)}' for name, arg in zip(names, call.args, strict=False))})"
        )
