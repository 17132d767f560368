"""Names the likely mistake behind a failed check, from behaviour alone. Says nothing rather than guess."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace

from autograder.checking.check import Check, Failure
from autograder.checking.comparison import Comparison, finite
from autograder.checking.probes import Experiments, varied
from autograder.checking.student import Student
from autograder.worker.execute import quiet

# A result too odd to analyse gets no diagnosis. It must not stop the marking.
TOO_ODD = ValueError, TypeError, LookupError, ArithmeticError
INHERITED = "This relies on your"
EXCEPTIONS = {
    "NameError": "That name is defined nowhere in the saved file. If it works in Jupyter, it is left over from a "
    "cell that was since changed or deleted.",
    "OverflowError": "A value on the way is too large for a float. Work with logarithms.",
    "RecursionError": "The function keeps calling itself.",
}


def diagnose(check: Check, failure: Failure, student: Student, failed: Collection[str]) -> str | None:
    """The most specific explanation wins. `failed` holds the functions that have failed an ordinary check."""
    if failure.status in ("skipped", "timeout") or failure.error in ("crash", "undefined"):
        return None
    behind = [
        task for task in failed if task != check.task and any(task in student.callee.uses(f) for f in student.called)
    ]
    inherited = f"{INHERITED} `{behind[0]}`, which fails its own checks. Fix that first." if behind else None
    if check.extreme:
        return inherited or (None if check.task in failed else check.extreme)
    stated = failure.diagnosis or check.explains.get(failure.error) or EXCEPTIONS.get(failure.error)
    with quiet(), suppress(*TOO_ODD):
        known = _known_mistake(student, failure, check.task, behind)
        return known or inherited or stated or (None if check.task in failed else _general(student))
    return inherited or stated


def _known_mistake(student: Student, failure: Failure, task: str, behind: list[str]) -> str | None:
    if student.mismatch is not None:
        comparison, results = student.comparisons[-1], student.mismatch
    elif student.calls and not failure.error:
        function = student.calls[-1][0].function
        calls = [(call.args, parts) for call, parts in reversed(student.calls) if call.function == function]
        comparison = Comparison(student.signatures[function], [args for args, _ in calls])
        results = [parts for _, parts in calls]
        if comparison.reproduces(student.key.reference, results):
            return None  # then so do all the mistakes that do not show on these calls
    else:
        return None
    if not any(map(finite, results)):
        return None  # many mistakes end in NaN
    innocent = student.signatures.keys() - {task, *behind}
    suspects = [m for m in student.key.mistakes(comparison.signature.name) if m.function not in innocent]
    matches = [mistake for mistake in suspects if comparison.reproduces(mistake.version, results)]
    if len(matches) > 1 and comparison.only:  # the results that this check leaves out may tell them apart
        whole = replace(comparison, only=(), probing=True)
        results = [whole.observe(student.callee, args) for args in whole.cases]
        matches = [mistake for mistake in matches if whole.reproduces(mistake.version, results)]
    found = {m.diagnosis for m in matches if m.function in behind} or {m.diagnosis for m in matches}
    return found.pop() if len(found) == 1 else None


def is_slip(student: Student) -> bool:
    """Whether the wrong results are exactly what right code gives after one small change. A constant never is."""
    if student.mismatch is None or not varied(student.mismatch):
        return False
    comparison, results = student.comparisons[-1], student.mismatch
    with quiet(), suppress(*TOO_ODD):
        mistakes = student.key.mistakes(comparison.signature.name)
        if any(comparison.reproduces(mistake.version, results) for mistake in mistakes):
            return True
        experiments = Experiments(comparison, student.callee, student.reference, results)
        return bool(experiments.pattern() or experiments.misread_argument())
    return False


def _general(student: Student) -> str | None:
    if student.mismatch is None:
        return None
    experiments = Experiments(student.comparisons[-1], student.callee, student.reference, student.mismatch)
    return (
        experiments.pattern()
        or experiments.ignored_argument()
        or experiments.misread_argument()
        or experiments.special_case()
    )
