"""What a mark depends on, as one fingerprint, so that a rerun grades only what changed."""

import hashlib
import os
from collections.abc import Iterable
from pathlib import Path

from autograder import kit
from autograder.grading.course import Course

ENGINE = ("submission/*.py", "worker/*.py", "checking/*.py", "checks/*.py", "grading/job.py", "grading/repair.py")
ANSWER_SUFFIXES = (".ipynb", ".py")
NEVER_ANSWERS = (".", "__")  # checkpoints, __MACOSX, __pycache__
MAX_FILES = 200


def digest_of(paths: Iterable[Path], *facts: object) -> str:
    digest = hashlib.sha256(repr(facts).encode())
    for path in paths:
        digest.update(hashlib.sha256(path.read_bytes()).digest())
    return digest.hexdigest()


def submitted_files(folder: Path) -> list[Path]:
    """The student's files. Links are left out: one could point at a reference or at a classmate's work."""
    files: list[Path] = []
    for parent, folders, names in os.walk(folder) if not folder.is_symlink() else ():
        folders[:] = sorted(name for name in folders if not name.startswith(NEVER_ANSWERS) and name != "autograder")
        found = (Path(parent, name) for name in sorted(names) if not name.startswith(NEVER_ANSWERS))
        files += [path for path in found if path.is_file() and not path.is_symlink()]
        if len(files) > MAX_FILES:
            break
    return files


class Fingerprints:
    def __init__(self, course: Course) -> None:
        self.course = course
        engine = digest_of(sorted(path for pattern in ENGINE for path in kit.PACKAGE.glob(pattern)))
        self._checks = {}
        for exercise, entry in course.manifest.exercises.items():
            files = sorted(path for path in kit.checks_folder(exercise).glob("*.py") if path.name != "plots.py")
            facts = engine, sorted(entry.cells.items()), course.manifest.limits, course.secret
            self._checks[exercise] = digest_of([*files, kit.solution_file(exercise)], facts)

    def of(self, student: str, exercise: str) -> str:
        files = submitted_files(self.course.folder("submitted", student, exercise))
        limit = self.course.manifest.limits.notebook_mb * 2**20
        sizes = {path: path.stat().st_size for path in files}
        readable = [path for path in files if sizes[path] <= limit and os.access(path, os.R_OK)]
        return digest_of(readable, self._checks[exercise], [(path.name, size) for path, size in sizes.items()])
