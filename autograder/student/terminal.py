"""Results in a terminal."""

import re
import textwrap
from collections.abc import Mapping

from rich.console import Console

from autograder.checking.result import Result

STYLES = {"passed": "green", "skipped": "dim", "message": "", "diagnosis": "bold yellow", "note": "yellow"}
CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def say(text: str = "", style: str = "", indent: int = 0) -> None:
    """Prints text as text: a student's message can hold markup or escape codes."""
    plain = textwrap.indent(CONTROL.sub("?", text), " " * indent)
    Console(markup=False, highlight=False, emoji=False, soft_wrap=True).print(plain, style=style)


def print_result(path: str, result: Result, hidden_seed: int | None = None) -> None:
    kind = "public checks" if hidden_seed is None else f"hidden checks, seed {hidden_seed}"
    say(f"{path}: {result.score:g} / {result.max_score:g} ({result.exercise}, {kind})", "bold")
    for note in result.notes:
        say(f"! {note}", STYLES["note"], 2)
    for task, part in result.by_task().items():
        _print_task(task, part)
    if hidden_seed is None and not result.passed:
        say(f"For a hint: autograder hint {result.exercise}", "dim")


def print_progress(results: Mapping[str, Result | Exception]) -> None:
    width = max(map(len, results))
    for path, result in results.items():
        if isinstance(result, Exception):
            say(f"✗ {path:{width}}  unreadable: {result}", "red")
            continue
        done = [part.passed for part in result.by_task().values()]
        bar = "".join("■" if passed else "□" for passed in done)
        say(
            f"{'✓' if result.passed else '○'} {path:{width}}  {bar:6}  {sum(done)} of {len(done)} functions",
            "green" * result.passed,
        )
    say()
    for path, result in results.items():
        if isinstance(result, Result) and not result.passed:
            task, part = next((task, part) for task, part in result.by_task().items() if not part.passed)
            say(f"Next: {task} in {path}", "bold")
            _print_task(task, part)
            say("For a hint: autograder hint", "dim")
            return
    if all(isinstance(result, Result) for result in results.values()):
        say("Every public check passes. Answer the written questions, then hand in your notebooks.", "green")


def _print_task(task: str, result: Result) -> None:
    score = f"{result.score:g} / {result.max_score:g}"
    if result.passed:
        say(f"✓ {task}  {score}", "green", 2)
    elif all(check.status == "skipped" for check in result.checks):
        say(f"○ {task}  to do: {result.checks[0].message}", "", 2)
    else:
        say(f"✗ {task}  {score}", "red", 2)
        for kind, text in result.lines():
            say(text, STYLES.get(kind, "red"), 8 if kind in ("message", "diagnosis") else 6)
