"""Puts collected work into submitted/, and remembers where in the LMS it came from."""

import filecmp
import json
import re
import shutil
import tempfile
from dataclasses import asdict, dataclass, field
from datetime import datetime
from pathlib import Path

from autograder.grading.course import NBGRADER_FILES, Course
from autograder.grading.gradebook import Book, Key
from autograder.grading.saving import read_timestamp
from autograder.lms.archive import File
from autograder.lms.naming import Label


@dataclass(frozen=True)
class Piece:
    file: File
    label: Label
    exercise: str | None
    problem: str  # why it is no answer; empty if it is one


@dataclass
class Origin:
    source: str = ""
    key: str = ""
    prefix: str = ""
    attachment: int = 0
    late: bool = False
    downloads: list[str] = field(default_factory=list)  # those that held this submission, oldest first


def load_origins(book: Book) -> dict[Key, Origin]:
    return {tuple(json.loads(key)): Origin(**json.loads(value)) for key, value in book.settings("origin ").items()}


def save_origins(book: Book, origins: dict[Key, Origin]) -> None:
    book.remember({f"origin {json.dumps(key)}": json.dumps(asdict(origin)) for key, origin in origins.items()})


class Placer:
    """Puts a submission in place whole. What it replaces is moved to replaced/, never deleted."""

    def __init__(self, course: Course, book: Book, download: str, times: dict[str, datetime], scratch: Path) -> None:
        self.course, self.download, self.times, self.scratch = course, download, times, scratch
        self.origins = load_origins(book)
        self.untimed: set[Key] = set()

    def place(self, key: Key, pieces: list[Piece]) -> str:
        label, target = pieces[0].label, self.course.folder("submitted", *key)
        local = label.time or (self.times.get(label.person.key) if label.person.source == "moodle" else None)
        time, old_time = local and self.course.manifest.to_utc(local), read_timestamp(target)
        old = self.origins.get(key, Origin())
        if target.is_dir() and (
            self.download in old.downloads[:-1]
            or 0 < label.attachment < old.attachment
            or (time and old_time and time < old_time)
        ):
            return "older than what is there"
        downloads = [name for name in old.downloads if name != self.download] + [self.download]
        self.origins[key] = Origin(
            label.person.source, label.person.key, label.prefix, label.attachment, label.late, downloads
        )

        files: dict[str, Path] = {}
        for number, piece in enumerate(pieces, 1):
            name = re.sub(r"[^\w.() -]", "_", piece.label.file)[-60:].lstrip("._ ")
            files[f"{number}_{name}" if name in files or not name or name.lower() in NBGRADER_FILES else name] = (
                piece.file.path
            )
        same = target.is_dir() and {p.name for p in target.iterdir()} - set(NBGRADER_FILES) == files.keys()
        same = same and all(filecmp.cmp(path, target / name, shallow=False) for name, path in files.items())
        if not (time or (same and old_time)):
            self.untimed.add(key)
        if same and time in (None, old_time):
            return "unchanged"
        staged = Path(tempfile.mkdtemp(dir=self.scratch)) / "submission"
        staged.mkdir()
        for name, path in files.items():
            shutil.copyfile(path, staged / name)
        if time:
            (staged / "timestamp.txt").write_text(f"{time:%Y-%m-%d %H:%M:%S.%f} UTC", encoding="utf-8")
        existed = target.exists()
        if existed:
            (shelf := self.course.folder("replaced", *key)).mkdir(parents=True, exist_ok=True)
            target.replace(Path(tempfile.mkdtemp(prefix=f"{datetime.now():%Y%m%d-%H%M%S}-", dir=shelf)) / key[1])
        target.parent.mkdir(parents=True, exist_ok=True)
        staged.replace(target)
        return "replaced" if existed else "new"
