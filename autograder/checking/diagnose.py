"""Names the likely mistake behind a failed check, from behaviour alone. Says nothing rather than guess."""

from collections.abc import Collection, Sequence
from contextlib import suppress

from autograder.checking.check import Check, Failure
from autograder.checking.comparison import AnswerKey, Comparison, finite
from autograder.checking.patterns import recognise_pattern
from autograder.checking.probes import Experiments
from autograder.checking.student import Student
from autograder.checking.values import Parts
from autograder.worker.execute import quiet

INHERITED = "This relies on your"
EXCEPTIONS = {
    "NameError": "That name is defined nowhere in the saved file. If it works in Jupyter, it is left over from a "
    "cell that was since changed or deleted.",
    "OverflowError": "A value on the way is too large for a float. Work with logarithms.",
    "RecursionError": "The function keeps calling itself.",
}


def diagnose(check: Check, failure: Failure, student: Student, failed_tasks: Collection[str]) -> str | None:
    """The most specific explanation wins. `failed_tasks` have failed an ordinary check already."""
    if failure.status in ("skipped", "timeout") or failure.error in ("crash", "undefined"):
        return None
    behind = [
        task
        for task in failed_tasks
        if task != check.task and any(task in student.callee.uses(f) for f in student.called)
    ]
    inherited = f"{INHERITED} `{behind[0]}`, which fails its own checks. Fix that first." if behind else None
    if check.extreme:
        return inherited or (None if check.task in failed_tasks else check.extreme)
    stated = failure.diagnosis or check.explains.get(failure.error) or EXCEPTIONS.get(failure.error)
    # A result too odd to analyse gets no diagnosis. It must not stop the marking.
    with quiet(), suppress(ValueError, TypeError, LookupError, ArithmeticError):
        return _known_mistake(student, failure) or inherited or stated or _general(student)
    return inherited or stated


def _known_mistake(student: Student, failure: Failure) -> str | None:
    if student.mismatch is not None:
        return _match(student.comparisons[-1], student.mismatch, student.key)
    if failure.error or not student.calls:
        return None
    function = student.calls[-1][0].function
    calls = [(call.args, parts) for call, parts in reversed(student.calls) if call.function == function]
    comparison = Comparison(student.signatures[function], [args for args, _ in calls])
    results = [parts for _, parts in calls]
    # A mistake that does not show on these calls matches right code too.
    return None if comparison.reproduces(student.key.reference, results) else _match(comparison, results, student.key)


def _match(comparison: Comparison, results: Sequence[Parts | None], key: AnswerKey) -> str | None:
    if not any(map(finite, results)):
        return None  # many mistakes end in NaN
    found = {
        words for words, version in key.mistakes(comparison.signature.name) if comparison.reproduces(version, results)
    }
    return found.pop() if len(found) == 1 else None


def _general(student: Student) -> str | None:
    if student.mismatch is None:
        return None
    comparison, results = student.comparisons[-1], student.mismatch
    rights = [comparison.observe(student.key.reference, args) or () for args in comparison.cases]
    experiments = Experiments(comparison, student.callee, student.key.reference, results, rights)
    complete = [parts for parts in results if parts is not None]
    return (
        (recognise_pattern(comparison, complete, rights) if len(complete) == len(results) else None)
        or experiments.ignored_argument()
        or experiments.misread_argument()
        or experiments.special_case()
    )
