"""Writes finished Records into the gradebook. Manual marks and comments are never touched."""

from datetime import datetime
from pathlib import Path
from typing import Any

from nbgrader.utils import parse_utc
from sqlalchemy import Connection, select, update

from autograder.grading.gradebook import (
    CELL,
    COMMENT,
    GRADE,
    NOTEBOOK,
    RECORD,
    STUDENT,
    SUBMISSION,
    SUBMITTED,
    Book,
    upsert,
)
from autograder.grading.record import Record


class Saver:
    def __init__(self, book: Book) -> None:
        self.book = book
        self.notebooks = {row.name: row for row in book.rows(select(NOTEBOOK))}
        self.cells = book.rows(select(CELL))

    def save(self, records: list[Record]) -> None:
        """In one transaction. It begins with a write, so what it then reads cannot change under it."""
        with self.book.engine.begin() as connection:
            upsert(connection, STUDENT, ["id"], [{"id": record.student} for record in records])
            for record in records:
                self._save(connection, record)

    def _save(self, connection: Connection, record: Record) -> None:
        notebook = self.notebooks[record.exercise]
        who = {"assignment_id": notebook.assignment_id, "student_id": record.student}
        upsert(connection, SUBMISSION, list(who), [who | {"timestamp": self._timestamp(record)}])
        what = {
            "notebook_id": notebook.id,
            "assignment_id": connection.scalar(select(SUBMISSION.c.id).filter_by(**who)),
        }
        upsert(connection, SUBMITTED, list(what), [what])
        own_id = connection.scalar(select(SUBMITTED.c.id).filter_by(**what))
        stored = connection.scalar(select(RECORD.c.json).where(RECORD.c.notebook_id == own_id))
        before = Record.from_json(stored) if stored else None

        cells = [cell for cell in self.cells if cell.notebook_id == notebook.id]
        graded = [cell for cell in cells if cell.type == "GradeCell"]
        query = select(GRADE).where(GRADE.c.cell_id.in_([cell.id for cell in graded]), GRADE.c.notebook_id == own_id)
        old = {row.cell_id: row for row in connection.execute(query)}
        grades = [
            {"cell_id": c.id, "notebook_id": own_id} | _grade(c.name, record, before, old.get(c.id)) for c in graded
        ]
        upsert(connection, GRADE, ["cell_id", "notebook_id"], grades)
        blank = record.scores.get("written") == 0 and self.book.course.manifest.exercises[record.exercise].written
        comments = [
            {
                "cell_id": cell.id,
                "notebook_id": own_id,
                "auto_comment": "No response." if blank and cell.name == "written" else None,
            }
            for cell in cells
            if cell.type == "SolutionCell"
        ]
        upsert(connection, COMMENT, ["cell_id", "notebook_id"], comments)
        fingerprint = None if record.status == "failed" else record.fingerprint  # so that it is tried again
        # A flag that the TA has cleared comes back only for a new reason.
        if record.flags != (before.flags if before else []):
            connection.execute(update(SUBMITTED).where(SUBMITTED.c.id == own_id).values(flagged=bool(record.flags)))
        upsert(
            connection,
            RECORD,
            ["notebook_id"],
            [{"notebook_id": own_id, "fingerprint": fingerprint, "json": record.to_json()}],
        )

    def _timestamp(self, record: Record) -> datetime | None:
        folder = self.book.course.folder("autograded", record.student, record.exercise)
        time = read_timestamp(folder)
        if time is None and (folder / "timestamp.txt").exists():
            record.flags.append("timestamp.txt cannot be read, so no late penalty is applied")
        return time


def read_timestamp(folder: Path) -> datetime | None:
    """As nbgrader reads it, or formgrader would not list the submission."""
    try:
        return parse_utc((folder / "timestamp.txt").read_text(encoding="utf-8").strip())
    except (OSError, ValueError, OverflowError):
        return None


def _grade(cell: str, record: Record, before: Record | None, old: Any) -> dict[str, Any]:
    score = record.scores.get(cell)
    if old is None or old.manual_score is None:
        return {"auto_score": score, "needs_manual_grade": score is None}
    changed = before is not None and before.answers.get(cell) != record.answers.get(cell)
    if changed or old.needs_manual_grade:
        record.flags.append(
            f"the answer for {cell.removeprefix('check_')} changed after it was marked by hand; the mark is kept"
        )
    return {"auto_score": score, "needs_manual_grade": changed or old.needs_manual_grade}
