"""An exercise as staff have it: hidden checks, the reference, and versions made by editing the reference."""

import ast
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any, ParamSpec, TypeVar

from autograder import kit
from autograder.checking.comparison import Mistake
from autograder.checking.public import checks_in, checks_module, signatures
from autograder.checking.runner import Suite
from autograder.errors import UserError
from autograder.submission.document import Cell
from autograder.submission.program import build_program
from autograder.worker.execute import Namespace, plain
from autograder.worker.wire import Call, Reply

MAX_DRAWS = 10_000
P = ParamSpec("P")
T = TypeVar("T")


@dataclass(frozen=True)
class Variant:
    """The reference with text replaced inside one function. For a mistake, `words` is its diagnosis."""

    function: str
    words: str
    edits: dict[str, str]

    def applied_to(self, source: str) -> str:
        node = next(n for n in ast.parse(source).body if isinstance(n, ast.FunctionDef) and n.name == self.function)
        lines = source.splitlines(keepends=True)
        body = "".join(lines[node.lineno - 1 : node.end_lineno])
        for old, new in self.edits.items():
            if old not in body:
                raise UserError(f"the reference's {self.function} no longer holds {old!r}, which a variant edits")
            body = body.replace(old, new)
        return "".join([*lines[: node.lineno - 1], body, *lines[node.end_lineno :]])


class Version:
    """Staff code, run in this process as a student's would be."""

    def __init__(self, source: str) -> None:
        self.source = source

    @cached_property
    def namespace(self) -> Namespace:
        names: dict[str, Any] = {}
        exec(compile(self.source, "<version>", "exec", optimize=0), names)
        return Namespace(names)

    def call(self, call: Call) -> Reply:
        return self.namespace.call(call, seconds=0)

    def uses(self, function: str) -> frozenset[str]:
        return self.namespace.uses(function)


class Oracle(Version):
    """The same without the guards, which cost more than most of these calls."""

    def call(self, call: Call) -> Reply:
        try:
            return Reply(plain(self.namespace.evaluate(call)[0]))
        except Exception as error:
            return Reply(None, type(error).__name__, f"raised {error!r}")


class ReferenceKey:
    def __init__(self, exercise: str, functions: list[str]) -> None:
        module = checks_module(exercise, "mistakes")
        self.catalogue: list[Variant] = module.MISTAKES
        self.reference = Oracle(reference_source(exercise, functions))
        self.conventions = [self.version(variant) for variant in getattr(module, "CONVENTIONS", [])]
        self._mistakes: dict[str, list[Mistake]] = {}

    def version(self, variant: Variant) -> Oracle:
        return Oracle(variant.applied_to(self.reference.source))

    def mistakes(self, function: str) -> list[Mistake]:
        if function not in self._mistakes:
            found = self._mistakes[function] = []
            for mistake in self.catalogue:
                # A mistake that a changed reference has outdated must not stop grading; `verify` reports it.
                with suppress(UserError, StopIteration):
                    if mistake.function in self.reference.uses(function):
                        found.append(Mistake(mistake.function, mistake.words, self.version(mistake)))
        return self._mistakes[function]


def reference_source(exercise: str, functions: list[str]) -> str:
    """The solution file's functions and what they need, without the lesson, docstrings or markers."""
    try:
        text = kit.solution_file(exercise).read_text(encoding="utf-8")
    except OSError as error:
        raise UserError(f"cannot read {kit.solution_file(exercise)}: {error.strerror}") from None
    source = "\n\n\n".join(step.statement.source for step in build_program([Cell("code", text)], functions).steps)
    return re.sub(r'(?s) *""".*?"""\n| *# (BEGIN|END) SOLUTION\n', "", source) + "\n"


def redrawn(draw: Callable[P, T | None]) -> Callable[P, T]:
    """For choosing inputs. Calls `draw` again whenever it returns None, or the reference fails on its choice."""

    def until_sound(*args: P.args, **options: P.kwargs) -> T:
        for _ in range(MAX_DRAWS):
            with suppress(LookupError):
                if (case := draw(*args, **options)) is not None:
                    return case
        raise LookupError(f"{draw.__name__} found no sound input")

    return until_sound


@cache
def reference_key(exercise: str) -> ReferenceKey:
    return ReferenceKey(exercise, list(signatures(exercise)))


def hidden_suite(exercise: str) -> Suite:
    return Suite(exercise, checks_in(checks_module(exercise, "hidden")), reference_key(exercise), signatures(exercise))
