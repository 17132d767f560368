"""Where each student stands in each exercise. Exports and the report both read this."""

from dataclasses import dataclass

from autograder.grading.batch import outdated
from autograder.grading.course import Course
from autograder.grading.gradebook import Book, Marks
from autograder.grading.late import days_late, update_penalties
from autograder.grading.record import Record
from autograder.lms.people import full_name
from autograder.lms.placing import Origin, load_origins

GRADED, AWAITING, NOT_GRADED, MISSING = "graded", "awaiting manual marks", "not graded", "missing"


@dataclass
class Standing:
    student: str
    name: str
    email: str
    exercise: str
    max_score: float
    status: str
    remark: str = ""
    lateness: str = ""
    marks: Marks | None = None  # only where they are current
    record: Record | None = None
    origin: Origin | None = None

    @property
    def score(self) -> float | None:
        """Final, after any penalty. None is not a zero."""
        return self.marks.after_penalty if self.marks and self.status == GRADED else None

    @property
    def automatic(self) -> float | None:
        return round(self.marks.total - self.marks.score("written"), 6) if self.marks else None


def standings(course: Course, book: Book, exercises: list[str]) -> list[Standing]:
    update_penalties(book)
    students, marks, origins = book.students(), book.marks(), load_origins(book)
    submitted = course.submissions(exercises)
    waiting = {(job.student, job.exercise) for job in outdated(course, submitted, marks)}
    found = []
    for student in sorted(students.keys() | {student for student, _ in submitted}):
        name, email = (full_name(students[student]), students[student]["email"]) if student in students else ("", "")
        for exercise in exercises:
            key, entry = (student, exercise), course.manifest.exercises[exercise]
            standing = Standing(
                student,
                name,
                email or "",
                exercise,
                sum(entry.cells.values()),
                MISSING,
                origin=origins.get(key),
            )
            failed = key in marks and marks[key].fingerprint is None and marks[key].ungraded
            if key in waiting and not failed:
                standing.status, standing.remark = NOT_GRADED, "new or changed since the last `autograder grade`"
            elif key in marks:
                _fill(standing, marks[key], book.record(marks[key]), course)
            found.append(standing)
    return found


def _fill(standing: Standing, marks: Marks, record: Record | None, course: Course) -> None:
    standing.record = record
    if marks.ungraded:
        standing.status, standing.remark = NOT_GRADED, "; ".join(record.flags) if record else "grading did not finish"
        return
    entry = course.manifest.exercises[standing.exercise]
    above = [cell for cell, most in entry.cells.items() if (marks.grades[cell].manual_score or 0) > most]
    standing.marks, standing.status = marks, AWAITING if marks.awaiting or above else GRADED
    remarks = [f"the manual mark for {cell} is above its maximum" for cell in above]
    if days := days_late(marks, course.manifest.late):
        standing.lateness = f"{days} day{'s' * (days > 1)} late"
    elif standing.origin and standing.origin.late and not marks.timestamp:
        standing.lateness = "the LMS marks it late but gives no time, so there is no penalty"
    standing.remark = "; ".join(
        filter(None, [*remarks, *(record.flags if record and marks.flagged else []), standing.lateness])
    )
