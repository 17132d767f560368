"""`check` and `hint`."""

import json
import secrets
import sys
import time
from argparse import Namespace
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from autograder import kit
from autograder.errors import UserError
from autograder.manifest import Manifest, load_manifest
from autograder.submission.document import Unreadable, parse_cells, read_bytes
from autograder.submission.program import find_exercise
from autograder.worker.launch import Launcher, launcher
from autograder.worker.process import Worker

if TYPE_CHECKING:
    from autograder.checking.result import Result

HINT_COUNTS = Path(".autograder-hints.json")
WATCH_INTERVAL = 0.02
Stamp = tuple[int, int] | None


@dataclass
class Checker:
    manifest: Manifest
    workers: Launcher
    hidden: bool = False
    seed: int = 0

    def check(self, path: Path) -> "Result":
        # Imported late, so that NumPy loads here and in the worker at the same time.
        from autograder.checking.public import public_suite
        from autograder.checking.submission import check_program, program_for

        cells = parse_cells(path.name, read_bytes(path, self.manifest.limits.notebook_mb))
        exercise = find_exercise(path.name, cells, self.manifest.functions())
        if self.hidden:
            from autograder.checking.hidden import hidden_suite
        suite = (hidden_suite if self.hidden else public_suite)(exercise)
        points = self.manifest.exercises[exercise].points
        return check_program(suite, program_for(suite, cells), points, self.workers, self.seed)


def check_files(options: Namespace, first: Worker | None) -> int:
    if options.hidden and not kit.IS_STAFF:
        raise UserError("the hidden checks are not part of the handout; your TA runs them")
    manifest = load_manifest()
    paths = [found for name in options.paths for found in _expand(name, manifest)] or _course_files(manifest)
    seed = secrets.randbits(32) if options.seed is None else options.seed
    stamps = {path: _stamp(path) for path in paths}  # now, or a save during the first check would be missed
    confined = options.hidden and not options.unconfined
    warm = options.watch or (confined and len(paths) > 1)
    with launcher(manifest.limits, confined, warm, first=first) as workers:
        checker = Checker(manifest, workers, options.hidden, seed)
        if options.paths or options.json:
            status = max([_report(checker, path, options.json) for path in paths])
        else:
            status = _progress(checker, paths)
        if options.watch:
            with suppress(KeyboardInterrupt):
                for path in _saves(stamps, workers):
                    status = _report(checker, path, options.json)
    return status


def hint(options: Namespace) -> int:
    from autograder.student.lesson import hint_text

    manifest = load_manifest()
    with launcher(manifest.limits, confined=False, warm=False) as workers:
        for path in _expand(options.exercise, manifest) if options.exercise else _course_files(manifest):
            try:
                result = Checker(manifest, workers).check(Path(path))
            except Unreadable as error:
                raise UserError(f"{path}: {error}") from None
            if task := next((check.task for check in result.checks if not check.passed), None):
                print(hint_text(result.exercise, task, _count_hint(f"{result.exercise}/{task}")))
                return 0
    print("Every public check passes, so there is nothing to hint at.")
    return 0


def _report(checker: Checker, path: str, as_json: bool) -> int:
    try:
        result = checker.check(Path(path))
    except Unreadable as error:
        print(f"autograder: {path}: {error}", file=sys.stderr)
        if as_json:
            empty: dict[str, object] = {"exercise": None, "score": None, "max_score": None, "checks": []}
            print(json.dumps({"path": path, **empty, "status": "unreadable", "error": str(error)}), flush=True)
        return 2
    if as_json:
        seed = {"seed": checker.seed} if checker.hidden else {}
        print(json.dumps({"path": path, **result.to_json(), **seed}), flush=True)
    else:
        from autograder.student.terminal import print_result

        print_result(path, result, checker.seed if checker.hidden else None)
    return 0 if result.passed else 1


def _progress(checker: Checker, paths: list[str]) -> int:
    from autograder.student.terminal import print_progress

    results: dict[str, Result | Unreadable] = {}
    for path in paths:
        try:
            results[path] = checker.check(Path(path))
        except Unreadable as error:
            results[path] = error
    print_progress(results)
    return max(2 if isinstance(result, Unreadable) else int(not result.passed) for result in results.values())


def _course_files(manifest: Manifest, folder: Path = Path()) -> list[str]:
    """As the handout, a checkout or nbgrader's exchange lays them out."""
    found = []
    for exercise in manifest.exercises:
        places = (
            folder / inner / f"{exercise}{suffix}"
            for suffix in (".ipynb", ".py")
            for inner in ("", "exercises", exercise)
        )
        found += [str(path) for path in places if path.is_file()][:1]
    if not found:
        raise UserError(f"no exercise notebook in {folder.resolve()}; go to the handout's folder, or name a file")
    return found


def _expand(name: str, manifest: Manifest) -> list[str]:
    """A file, a folder of exercises, or an exercise's name or number."""
    path = Path(name)
    if path.is_dir():
        return _course_files(manifest, path)
    if path.exists() or path.suffix or len(path.parts) > 1:
        return [name]
    (exercise,) = manifest.select([name])
    files = [found for found in _course_files(manifest) if Path(found).stem == exercise]
    return files or [f"{exercise}.ipynb"]


def _stamp(path: str) -> Stamp:
    with suppress(OSError):
        return (status := Path(path).stat()).st_mtime_ns, status.st_size
    return None


def _saves(checked: dict[str, Stamp], workers: Launcher) -> Iterator[str]:
    """Yields a file once it has changed and then stood still, so never half-written."""
    previous = checked
    print("Watching for saves. Ctrl-C stops.", file=sys.stderr)
    while True:
        workers.prepare()
        time.sleep(WATCH_INTERVAL)
        current = {path: _stamp(path) for path in checked}
        for path in current:
            if current[path] and checked[path] != current[path] == previous[path]:
                checked = checked | {path: current[path]}
                yield path
        previous = current


def _count_hint(task: str) -> int:
    counts = {}
    with suppress(OSError, ValueError, TypeError, AttributeError):
        counts = {name: int(count) for name, count in json.loads(HINT_COUNTS.read_bytes()).items()}
    counts[task] = counts.get(task, 0) + 1
    try:
        HINT_COUNTS.write_text(json.dumps(counts), encoding="utf-8")
    except OSError:
        return sys.maxsize  # nowhere to count, so give them all
    return counts[task]
