"""`grade`: finds what is new or changed, grades it, and says what moved and what needs a look."""

import os
import time
from argparse import Namespace
from contextlib import closing
from pathlib import Path

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

from autograder.grading.course import Course
from autograder.grading.freshness import Fingerprints
from autograder.grading.gradebook import Book, Key, Marks
from autograder.grading.job import Job
from autograder.grading.late import update_penalties
from autograder.grading.pool import graded
from autograder.grading.record import Record
from autograder.grading.saving import Saver
from autograder.grading.setup import opened
from autograder.student.terminal import say
from autograder.worker.launch import require_confinement


def grade(options: Namespace) -> int:
    return grade_course(options.folder, options.exercises, options.jobs, options.force, not options.unconfined)


def grade_course(
    folder: Path, names: list[str], processes: int | None = None, force: bool = False, confined: bool = True
) -> int:
    with opened(folder) as (course, book):
        began = time.monotonic()
        keys = course.submissions(course.manifest.select(names))
        before = book.marks()
        jobs = outdated(course, keys, {} if force else before)
        if jobs and confined:
            require_confinement()
        try:
            _grade_all(course, book, jobs, processes or _processors(), confined, before)
        finally:
            update_penalties(book)
        say(
            f"Graded {len(jobs)} of {len(keys)} submissions in {time.monotonic() - began:.1f} s"
            + "; the rest are unchanged." * (len(jobs) < len(keys))
        )
        _list_strays(course)
        marks = book.marks()
        ungraded = [key for key in keys if marks[key].ungraded]
        for student, exercise in ungraded:
            if record := book.record(marks[student, exercise]):
                say(f"Not graded: {student} {exercise}: {record.cause}", "red")
        if awaiting := sum(bool(marks[key].awaiting) for key in keys) - len(ungraded):
            say(f"{awaiting} submissions await marks by hand in formgrader.")
    return int(bool(ungraded))


def outdated(course: Course, keys: list[Key], marks: dict[Key, Marks]) -> list[Job]:
    fingerprints = Fingerprints(course)
    jobs = [Job(*key, fingerprints.of(*key)) for key in keys]
    return [
        job
        for key, job in zip(keys, jobs, strict=True)
        if key not in marks
        or marks[key].fingerprint != job.fingerprint
        or not course.notebook("autograded", job.exercise, job.student).is_file()
    ]


def _grade_all(
    course: Course, book: Book, jobs: list[Job], processes: int, confined: bool, before: dict[Key, Marks]
) -> None:
    saver, console = Saver(book), Console()
    columns = "Grading", BarColumn(), MofNCompleteColumn(), TimeRemainingColumn(), "left"
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as progress:
        bar = progress.add_task("", total=len(jobs))
        reported = time.monotonic()
        with closing(graded(course, jobs, processes, confined)) as batches:
            for records in batches:
                saver.save(records)
                progress.advance(bar, len(records))
                for record in records:
                    _report(record, before.get((record.student, record.exercise)))
                if not console.is_terminal and time.monotonic() - reported > 10:
                    task, reported = progress.tasks[0], time.monotonic()
                    say(f"Grading: {task.completed:.0f} of {len(jobs)}, about {task.time_remaining or 0:.0f} s left")


def _report(record: Record, old: Marks | None) -> None:
    who = f"{record.student} {record.exercise}"
    if old and old.grades:
        scores = {
            cell: (grade.auto_score, record.scores.get(cell)) for cell, grade in old.grades.items() if cell != "written"
        }
        moves = [
            f"{cell.removeprefix('check_')} {_score(a)} → {_score(b)}" for cell, (a, b) in scores.items() if a != b
        ]
        if moves:
            say(f"Moved: {who}: {', '.join(moves)}")
    for flag in record.flags if record.result else ():
        say(f"Flagged: {who}: {flag}", "yellow")
    for note in record.notes:
        say(f"Note: {who}: {note}", "dim")


def _score(value: float | None) -> str:
    return "none" if value is None else f"{value:g}"


def _list_strays(course: Course) -> None:
    """Work that lies where grading does not look would otherwise pass for missing."""
    known = {path.stem for path in course.root.glob("source/*")} | course.manifest.exercises.keys()
    for path in sorted(course.root.glob("submitted/[!.]*/[!.]*")):
        if path.name not in known:
            say(f"Ignored: {path.relative_to(course.root)} is not the folder of an exercise", "yellow")


def _processors() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
