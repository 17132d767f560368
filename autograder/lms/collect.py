"""`collect`: from an LMS download to submitted/<student>/<exercise>/."""

import re
import shutil
import tempfile
from argparse import Namespace
from collections import Counter, defaultdict
from datetime import datetime
from pathlib import Path

from autograder.errors import UserError
from autograder.grading.course import Course
from autograder.grading.freshness import ANSWER_SUFFIXES, digest_of
from autograder.grading.gradebook import Key
from autograder.grading.setup import opened
from autograder.lms.archive import File, Unpacked
from autograder.lms.naming import lms_labels, plain_labels
from autograder.lms.people import Directory, Person
from autograder.lms.placing import Piece, Placer, save_origins
from autograder.lms.sheet import read_sheet
from autograder.student.terminal import say
from autograder.submission.document import Unreadable, parse_cells, read_bytes
from autograder.submission.program import find_exercise


def collect(options: Namespace) -> int:
    if any("=" not in answer for answer in options.match):
        raise UserError("--match takes WHO=ID, as the question spells it")
    answers = dict(answer.rsplit("=", 1) for answer in options.match)
    return collect_download(options.folder, options.download, options.roster, answers)


def collect_download(
    folder: Path, download: Path, roster: Path | None = None, answers: dict[str, str] | None = None
) -> int:
    sheet = read_sheet(roster) if roster else None
    with opened(folder) as (course, book), tempfile.TemporaryDirectory(prefix=".collect-", dir=course.root) as scratch:
        if course.root.is_relative_to(download.resolve()) or download.resolve().is_relative_to(
            course.root / "submitted"
        ):
            raise UserError(f"{download} holds the course's own files; name the download")
        unpacked = Unpacked(Path(scratch))
        unpacked.add_download(download)
        if not unpacked.files and not unpacked.refused:
            raise UserError(f"{download} holds no files")

        directory = Directory(book)
        if sheet:
            directory.identify(filter(None, sheet.people()), add=True, answers=answers)
        pieces, unplaced = _read_pieces(course, unpacked.files, directory.ids)
        known = set(directory.students)
        students = directory.identify((piece.label.person for piece in pieces), add=True, answers=answers)
        directory.save()

        chosen, left_out = _choose([piece for piece in pieces if piece.label.person in students], students)
        placer = Placer(
            course,
            book,
            _keep_original(course, download, unpacked.files),
            sheet.times() if sheet else {},
            Path(scratch),
        )
        outcomes = Counter(placer.place(key, found) for key, found in chosen.items())
        save_origins(book, placer.origins)

    say(
        f"Collected {len(chosen)} submissions: "
        + (", ".join(f"{count} {what}" for what, count in outcomes.items()) or "none")
        + "."
    )
    if untimed := [key for key in chosen if key in placer.untimed]:
        late = sum(placer.origins[key].late for key in untimed)
        say(
            f"The download gives no time for {len(untimed)} of them, so they get no late penalty"
            + f" (the LMS marks {late} as late)" * bool(late)
            + "."
        )
    for student in sorted(set(students.values()) - known) if sheet else ():
        say(f"Not on the roster, added: {student}", "yellow")
    for piece in left_out:
        line = f"{piece.file.name}: {piece.problem or 'a later attempt replaces it'}"
        if piece.problem and piece.label.file.lower().endswith(".ipynb"):
            unplaced.append(line)
        else:
            say(f"Left out: {line}", "dim")
    handed_in = {student for student, _ in chosen}
    unplaced += [f"nothing of {student}'s could be placed" for student in sorted(set(students.values()) - handed_in)]
    problems = (
        [f"Refused: {line}" for line in unpacked.refused]
        + [f"Not placed: {line}" for line in unplaced]
        + directory.questions
    )
    for line in problems:
        say(line, "red")
    return int(bool(problems))


def _read_pieces(course: Course, files: list[File], usernames: set[str]) -> tuple[list[Piece], list[str]]:
    files = [file for file in files if "autograder" not in file.name.parts[1:-1]]  # a zipped handout's checker
    for receipt in (file for file in files if "_attempt_" in file.name.name and file.name.suffix == ".txt"):
        with receipt.path.open(encoding="utf-8", errors="replace") as text:  # Name: Jane Doe (j_doe)
            usernames = usernames | set(re.findall(r"\((\S+)\)\s*$", text.readline(300).casefold()))
    labels = lms_labels([file.name for file in files], usernames)
    found = {
        file: _exercise_of(course, file, labels[file.name].file if file.name in labels else file.name.name)
        for file in files
    }
    labels = labels or plain_labels({file.name: found[file][0] for file in files}, list(course.manifest.exercises))
    pieces = [
        Piece(file, labels[file.name], *found[file]) for file in files if file.name in labels and labels[file.name].file
    ]
    return pieces, [f"{file.name}: its name does not say whose it is" for file in files if file.name not in labels]


def _exercise_of(course: Course, file: File, name: str) -> tuple[str | None, str]:
    try:
        if not name.lower().endswith((*ANSWER_SUFFIXES, ".json", ".ipynb.txt", ".py.txt")):
            raise Unreadable("it is not a notebook or a .py file")
        cells = parse_cells(name, read_bytes(file.path, course.manifest.limits.notebook_mb))
        return find_exercise(name, cells, course.manifest.functions()), ""
    except Unreadable as error:
        return next(
            (exercise for exercise in course.manifest.exercises if exercise in str(file.name).lower()), None
        ), str(error)


def _choose(pieces: list[Piece], students: dict[Person, str]) -> tuple[dict[Key, list[Piece]], list[Piece]]:
    """Each student's latest whole attempt, by exercise; and the rest."""
    attempts: dict[tuple[str, str], list[Piece]] = defaultdict(list)
    for piece in pieces:
        attempts[students[piece.label.person], piece.label.assignment].append(piece)
    exercises = {piece.exercise for piece in pieces if not piece.problem}
    chosen: dict[Key, list[Piece]] = defaultdict(list)
    for (student, _), attempt in attempts.items():
        latest = max(piece.label.time or datetime.min for piece in attempt)
        attempt = [piece for piece in attempt if piece.label.time in (None, latest)]
        answered = {piece.exercise for piece in attempt if not piece.problem}
        for piece in attempt:
            # Broken work is placed too, so that it counts as unreadable and not as missing.
            exercise = piece.exercise or (next(iter(exercises)) if len(exercises) == 1 else None)
            if exercise and (not piece.problem or (exercise not in answered and (piece.exercise or not answered))):
                chosen[student, exercise].append(piece)
    for key, found in chosen.items():
        notebooks = [piece for piece in found if piece.label.file.lower().endswith(".ipynb")] or found
        newest = max((piece.label.time or datetime.min, piece.label.attachment) for piece in notebooks)
        chosen[key] = [piece for piece in found if (piece.label.time or datetime.min, piece.label.attachment) >= newest]
    used = {piece for found in chosen.values() for piece in found}
    return chosen, [piece for piece in pieces if piece not in used]


def _keep_original(course: Course, download: Path, files: list[File]) -> str:
    """Copies the download to originals/, and returns a name for its content."""
    digest = digest_of((file.path for file in files), [str(file.name) for file in files])[:12]
    target = course.root / "originals" / f"{digest}-{download.resolve().name}"
    if not any(target.parent.glob(f"{digest}-*")):
        partial = target.with_name(f".{target.name}")
        target.parent.mkdir(exist_ok=True)
        shutil.rmtree(partial, ignore_errors=True)
        if download.is_dir():
            shutil.copytree(download, partial, symlinks=True)
        else:
            shutil.copyfile(download, partial)
        partial.replace(target)
    return digest
