"""A course folder as `init` lays it out."""

import hashlib
import hmac
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from autograder.errors import UserError
from autograder.manifest import Manifest, load_manifest

SECRET_FILE = "secret.key"
NBGRADER_FILES = ("timestamp.txt", "submission_secret.txt")


@dataclass(frozen=True)
class Course:
    root: Path
    manifest: Manifest
    secret: bytes

    @classmethod
    def open(cls, folder: Path) -> "Course":
        if not (folder / "course.yml").is_file() or not (folder / "nbgrader_config.py").is_file():
            raise UserError(f"{folder} is not a course folder; make one with `autograder init {folder}`")
        if not (folder / SECRET_FILE).is_file():
            raise UserError(f"{folder / SECRET_FILE} is missing; restore it, or let `autograder init` make a new one")
        return cls(folder.resolve(), load_manifest(folder / "course.yml"), (folder / SECRET_FILE).read_bytes().strip())

    def folder(self, stage: str, student: str, exercise: str) -> Path:
        return self.root.joinpath(stage, student, exercise)

    def notebook(self, stage: str, exercise: str, student: str = ".") -> Path:
        return self.folder(stage, student, exercise) / f"{exercise}.ipynb"

    def submissions(self, exercises: list[str]) -> list[tuple[str, str]]:
        """(student, exercise) for each folder in submitted/."""
        students = sorted(path.name for path in self.root.glob("submitted/[!.]*"))
        return [(s, e) for s in students for e in exercises if self.folder("submitted", s, e).is_dir()]

    @contextmanager
    def locked(self) -> Iterator[None]:
        """One command at a time. The system drops the lock if its holder is killed."""
        lock = FileLock(self.root / ".lock", is_singleton=True)
        try:
            lock.acquire(timeout=0)
        except Timeout:
            print("Waiting for another autograder command in this course to finish.", file=sys.stderr)
            lock.acquire()
        try:
            yield
        finally:
            lock.release()


def seed_for(secret: bytes, student: str, exercise: str) -> int:
    """The same at every regrade, and not to be guessed without the course's secret."""
    return int.from_bytes(hmac.digest(secret, os.fsencode(f"{student}/{exercise}"), hashlib.sha256)[:16])


def write_whole(path: Path, data: bytes) -> None:
    """A reader, or a run after a crash, finds the old file or the new one and never a part."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.partial")
    partial.write_bytes(data)
    partial.replace(path)
