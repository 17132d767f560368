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
from autograder.lms.choosing import Piece


@dataclass
class Origin:
    source: str = ""
    key: str = ""
    prefix: str = ""
    attachment: int = 0
    late: bool = False
    assignment: str = ""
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
        self.held_back: list[str] = []

    def place(self, key: Key, pieces: list[Piece], bundled: bool) -> str:
        """`bundled` says that the student handed in other exercises with this one. Returns what happened."""
        label, target = pieces[0].label, self.course.folder("submitted", *key)
        files, old = _named(pieces, key[1]), self.origins.get(key, Origin())
        local = label.time or (self.times.get(label.person.key) if label.person.source == "moodle" else None)
        time, old_time = local and self.course.manifest.to_utc(local), read_timestamp(target)
        exists, same = target.is_dir(), _holds(target, list(files.values()))
        older = self.download in old.downloads[:-1] or 0 < label.attachment < old.attachment
        if exists and (older or (time and old_time and time < old_time and not same)):
            return "older than what is there"
        if exists and self.download not in old.downloads:
            if same and old_time and bundled:
                return "unchanged"  # handing it in again with later work does not make it late
            if not same and all(piece.is_blank for piece in pieces):
                return "blank, so the earlier work stays"
            if not same and bundled and old.assignment not in ("", label.assignment):
                self.held_back.append(f"{pieces[0].file.name}: it came with another assignment; the earlier work stays")
                return "held back"
            if same and old_time and time:
                time = min(time, old_time)

        downloads = [name for name in old.downloads if name != self.download] + [self.download]
        self.origins[key] = Origin(
            label.person.source,
            label.person.key,
            label.prefix,
            label.attachment,
            label.late,
            label.assignment,
            downloads,
        )
        if not (time or (same and old_time)):
            self.untimed.add(key)
        if same and time in (None, old_time):
            return "unchanged"
        self._swap_in(key, files, time or old_time)  # a resubmission is no earlier than what it replaces
        return "replaced" if exists else "new"

    def _swap_in(self, key: Key, files: dict[str, Path], time: datetime | None) -> None:
        target, staged = self.course.folder("submitted", *key), Path(tempfile.mkdtemp(dir=self.scratch)) / "staged"
        staged.mkdir()
        for name, path in files.items():
            shutil.copyfile(path, staged / name)
        if time:
            (staged / "timestamp.txt").write_text(f"{time:%Y-%m-%d %H:%M:%S.%f} UTC", encoding="utf-8")
        if target.exists():
            (shelf := self.course.folder("replaced", *key)).mkdir(parents=True, exist_ok=True)
            target.replace(Path(tempfile.mkdtemp(prefix=f"{datetime.now():%Y%m%d-%H%M%S}-", dir=shelf)) / key[1])
        target.parent.mkdir(parents=True, exist_ok=True)
        staged.replace(target)


def _named(pieces: list[Piece], exercise: str) -> dict[str, Path]:
    """Safe and distinct names. Of several Canvas uploads the newest notebook gets the name that grading prefers."""
    notebooks = [piece for piece in pieces if piece.is_notebook and piece.label.attachment]
    files = {f"{exercise}.ipynb": notebooks[0].file.path} if len({p.label.attachment for p in notebooks}) > 1 else {}
    for number, piece in enumerate(pieces, 1):
        name = re.sub(r"[^\w.() -]", "_", piece.label.file)[-60:].lstrip("._ ")
        taken = not name or name.lower() in (*map(str.lower, files), *NBGRADER_FILES)
        if piece.file.path not in files.values():
            files[f"{number}_{name}" if taken else name] = piece.file.path
    return files


def _holds(folder: Path, paths: list[Path]) -> bool:
    """Whether the folder has just these files, whatever they are called."""
    present = [path for path in folder.glob("*") if path.name not in NBGRADER_FILES]
    return len(present) == len(paths) and all(any(filecmp.cmp(a, b, shallow=False) for b in present) for a in paths)
