"""An exercise as students have it: public checks, and what `build` recorded in place of the reference."""

import hashlib
import importlib
import json
from dataclasses import dataclass
from functools import cache
from importlib import resources
from types import ModuleType
from typing import Any

from autograder import kit
from autograder.checking.check import Check
from autograder.checking.comparison import Mistake, Signature
from autograder.checking.runner import Suite
from autograder.checking.values import show
from autograder.errors import UserError
from autograder.worker.wire import Call, Reply, Value

BUILT_FILE = "built.json"
PUBLIC_SEED = 0


def checks_module(exercise: str, name: str) -> ModuleType:
    path = f"autograder.checks.{kit.checks_name(exercise)}.{name}"
    try:
        return importlib.import_module(path)
    except ModuleNotFoundError as error:
        if not path.startswith(str(error.name)):
            raise
        raise UserError(f"{exercise} has no {path.replace('.', '/')}.py") from None


def checks_in(module: ModuleType) -> list[Check]:
    return [value for value in vars(module).values() if isinstance(value, Check)]


@cache
def built(exercise: str) -> dict[str, Any]:
    """Its title, set-up cell, signatures, hints and recorded answers."""
    try:
        return json.loads(
            resources.files(f"autograder.checks.{kit.checks_name(exercise)}").joinpath(BUILT_FILE).read_bytes()
        )
    except (ModuleNotFoundError, FileNotFoundError):
        raise UserError(f"{exercise} is unknown or not built yet; authors run `autograder build`") from None


def call_key(call: Call) -> str:
    spelled = [
        call.function,
        *(f"{a.shape}{[show(v) for v in a.flat]}" if hasattr(a, "flat") and a.ndim else show(a) for a in call.args),
    ]
    return hashlib.sha256(str(spelled).encode()).hexdigest()[:12]


@dataclass(frozen=True)
class Recording:
    """A version of the functions that knows only the calls made at build time."""

    answers: dict[str, Value]

    def call(self, call: Call) -> Reply:
        value = self.answers.get(call_key(call))
        return Reply(value, "unknown" if value is None else "")

    def uses(self, function: str) -> frozenset[str]:
        return frozenset({function})


class RecordedKey:
    """Other versions store only the answers in which they differ from the reference."""

    def __init__(self, recorded: dict[str, Any]) -> None:
        right = recorded["reference"]
        self.reference = Recording(right)
        self.conventions = [Recording(right | answers) for answers in recorded["conventions"]]
        self._mistakes = [
            Mistake(name, words, Recording(right | answers)) for name, words, answers in recorded["mistakes"]
        ]

    def mistakes(self, function: str) -> list[Mistake]:
        return self._mistakes


def signatures(exercise: str) -> dict[str, Signature]:
    return {entry["name"]: Signature(**entry) for entry in built(exercise)["signatures"]}


def public_suite(exercise: str) -> Suite:
    key = RecordedKey(built(exercise)["answers"])
    return Suite(exercise, checks_in(checks_module(exercise, "public")), key, signatures(exercise), PUBLIC_SEED)
