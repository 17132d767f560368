"""Records what the reference and the known mistakes answer on the public checks, since students get neither."""

from typing import Any

import numpy as np

from autograder.checking.check import Failure
from autograder.checking.comparison import Callee, Signature
from autograder.checking.hidden import ReferenceKey
from autograder.checking.probes import probes
from autograder.checking.public import PUBLIC_SEED, call_key, checks_in, checks_module
from autograder.checking.runner import Suite
from autograder.checking.student import Student
from autograder.errors import UserError
from autograder.worker.execute import quiet
from autograder.worker.wire import Call, Reply, Value

MAX_NUMBERS = 200
DIGITS = 9  # well inside the checks' tolerance


class Recorder:
    def __init__(self, callee: Callee) -> None:
        self.callee, self.uses = callee, callee.uses
        self.calls: dict[str, Call] = {}

    def call(self, call: Call) -> Reply:
        self.calls[call_key(call)] = call
        return self.callee.call(call)


def record_answers(exercise: str, signatures: dict[str, Signature]) -> dict[str, Any]:
    key = ReferenceKey(exercise, list(signatures))
    suite = Suite(exercise, checks_in(checks_module(exercise, "public")), key, signatures)
    asked, probed = Recorder(key.reference), Recorder(key.reference)
    for check in suite.checks:
        student = Student(asked, key, signatures)
        with quiet():
            try:
                check.run(student, suite.generator(check, PUBLIC_SEED))
            except Failure as failure:
                raise UserError(f"the reference of {exercise} fails {check.name}: {failure}") from None
            for comparison in student.comparisons:
                for probe in probes(comparison) if len(comparison.cases) > 1 and not check.extreme else ():
                    for args in probe.cases:
                        comparison.observe(probed, args)
    right = _answers(key.reference, asked.calls | probed.calls)

    def differences(version: Callee) -> dict[str, Value]:
        return {name: value for name, value in _answers(version, asked.calls).items() if value != right[name]}

    mistakes = [[mistake.function, mistake.words, differences(key.version(mistake))] for mistake in key.catalogue]
    return {
        "reference": {name: value for name, value in right.items() if value is not None},
        "conventions": [differences(version) for version in key.conventions],
        "mistakes": [mistake for mistake in mistakes if mistake[-1]],
    }


def _answers(callee: Callee, calls: dict[str, Call]) -> dict[str, Value]:
    """None where there is no answer, or one too long to keep."""
    np.random.seed(0)  # some mistakes ignore rng, and a build must repeat
    with quiet():
        replies = {name: callee.call(call) for name, call in calls.items()}
    return {name: None if r.error or _size(r.value) > MAX_NUMBERS else _rounded(r.value) for name, r in replies.items()}


def _size(value: Value) -> int:
    return sum(map(_size, value)) if isinstance(value, list) else np.size(value)


def _rounded(value: Value) -> Value:
    if isinstance(value, float):
        return float(f"{value:.{DIGITS}g}")
    return value if isinstance(value, str) else [_rounded(item) for item in value]
