"""`build`: everything that is generated from solutions/ and committed."""

import ast
import json
import math
from argparse import Namespace
from dataclasses import asdict
from pathlib import Path
from typing import Any

from autograder import kit
from autograder.authoring.notebooks import (
    Solution,
    notebook_text,
    read_solution,
    source_notebook,
    stub_notebook,
)
from autograder.authoring.recording import record_answers
from autograder.checking.comparison import Signature
from autograder.checking.public import BUILT_FILE, checks_module
from autograder.errors import UserError
from autograder.manifest import Entry, load_manifest

HINTS_PER_TASK = 3


def build(options: Namespace) -> int:
    manifest = load_manifest()
    changes = {path: text for item in manifest.exercises.items() for path, text in stale_files(*item).items()}
    for path, text in changes.items():
        path.parent.mkdir(exist_ok=True)
        path.write_text(text, encoding="utf-8", newline="\n")
        print(f"wrote {path.relative_to(kit.PACKAGE.parent)}")
    for path in kit.EXERCISES.glob("*.ipynb"):
        if path.stem not in manifest.exercises:
            print(f"exercises/{path.name} is not in course.yml; delete it if the exercise is dropped")
    print(f"{len(manifest.exercises)} exercises are up to date")
    return 0


def stale_files(exercise: str, entry: Entry) -> dict[Path, str]:
    """The generated files that are missing or outdated, with what they should hold."""
    solution = read_solution(exercise)
    stub_path, built_path = kit.EXERCISES / f"{exercise}.ipynb", kit.checks_folder(exercise) / BUILT_FILE
    stub, built = notebook_text(stub_notebook(source_notebook(solution, entry))), _dump(_built(solution))
    files = {stub_path: stub, built_path: built}
    return {
        path: text
        for path, text in files.items()
        if not (path.is_file() and _alike(json.loads(path.read_bytes()), json.loads(text)))
    }


def _built(solution: Solution) -> dict[str, Any]:
    for task in solution.tasks:
        if len(solution.hints.get(task, [])) != HINTS_PER_TASK:
            raise UserError(
                f'{solution.exercise}: {task} needs a cell hints="{task}" with hints 1. to {HINTS_PER_TASK}.'
            )
    solution.tagged("written")
    returns = getattr(checks_module(solution.exercise, "public"), "RETURNS", {})
    signatures = {task: _signature(task, source, returns.get(task, ())) for task, source in solution.tasks.items()}
    return {
        "setup": solution.tagged("setup").source,
        "signatures": [asdict(signature) for signature in signatures.values()],
        "hints": solution.hints,
        "answers": record_answers(solution.exercise, signatures),
    }


def _signature(task: str, source: str, returns: tuple[str, ...]) -> Signature:
    for node in ast.parse(source).body:
        if isinstance(node, ast.FunctionDef) and node.name == task and "BEGIN SOLUTION" in source:
            return Signature(task, [arg.arg for arg in node.args.args], returns)
    raise UserError(
        f'the cell task="{task}" must define {task}, with its body between # BEGIN SOLUTION and # END SOLUTION'
    )


def _dump(built: dict[str, Any]) -> str:
    """A line for each key: short enough to commit, and a changed hint does not rewrite the answers."""
    lines = [f"{json.dumps(key)}: {json.dumps(value, separators=(',', ':'))}" for key, value in built.items()]
    return "{\n" + ",\n".join(lines) + "\n}\n"


def _alike(old: Any, new: Any) -> bool:
    """Equal, but for the last digits, which differ between machines."""
    if isinstance(old, dict) and isinstance(new, dict):
        return old.keys() == new.keys() and all(_alike(old[key], new[key]) for key in old)
    if isinstance(old, list) and isinstance(new, list):
        return len(old) == len(new) and all(map(_alike, old, new))
    if isinstance(old, float) and isinstance(new, float):
        return math.isclose(old, new, rel_tol=1e-6, abs_tol=1e-7) or (math.isnan(old) and math.isnan(new))
    return bool(old == new)
