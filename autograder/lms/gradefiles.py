"""The three grade files: a plain CSV, a Canvas import and a filled-in Moodle worksheet."""

import re
from collections import Counter, defaultdict

from autograder.errors import UserError
from autograder.lms.people import Directory, full_name
from autograder.lms.sheet import NUMBER, Sheet
from autograder.lms.standings import GRADED, MISSING, Standing

Table = list[list[object]]
CANVAS_COLUMNS = ("Student", "ID", "SIS User ID", "SIS Login ID", "Section")


def plain_table(standings: list[Standing]) -> Table:
    rows: list[dict[str, object]] = []
    for s in standings:
        marks = s.marks
        row = {
            "student_id": s.student, "name": s.name, "email": s.email, "exercise": s.exercise, "status": s.status,
            "score": s.score, "max_score": s.max_score, "automatic": s.automatic,
            "written": marks.score("written") if marks and "written" not in marks.awaiting else None,
            "late_penalty": marks and marks.penalty, "submitted_utc": marks and marks.timestamp, "remark": s.remark,
        }  # fmt: skip
        checks = s.record.result.checks if marks and s.record and s.record.result else []
        rows.append(row | {f"{s.exercise}.{check.name}": check.points for check in checks})
    columns = list(dict.fromkeys(name for row in sorted(rows, key=lambda row: str(row["exercise"])) for name in row))
    return [list(columns), *([row.get(name) for name in columns] for row in rows)]


def canvas_table(standings: list[Standing], directory: Directory, sheet: Sheet | None) -> Table:
    """With a sheet, its assignment ids are used, and cells for which there is no final score stay as they are."""
    maxima = {s.exercise: s.max_score for s in standings}
    scores = {(s.student, s.exercise): s.score for s in standings}
    if sheet is None:
        rows: Table = [
            [full_name(row), row["lms_user_id"], "", "", "", *(scores[student, exercise] for exercise in maxima)]
            for student, row in directory.students.items()
            if row["lms_user_id"]
        ]
        return [[*CANVAS_COLUMNS, *maxima], ["Points Possible", "", "", "", "", *maxima.values()], *rows]

    own = [sheet.column(name.replace(" ", "").lower()) for name in CANVAS_COLUMNS]
    columns = {exercise: _canvas_column(sheet, exercise) for exercise in maxima}
    possible = next((row for row in sheet.rows if row[0].strip() == "Points Possible"), None)
    worth = {e: _number(possible[at]) if possible and at is not None else None for e, at in columns.items()}
    people = sheet.people()
    students = directory.identify(filter(None, people), add=False)
    table: Table = [
        [*CANVAS_COLUMNS, *(exercise if at is None else sheet.header[at] for exercise, at in columns.items())],
        ["Points Possible", "", "", "", "", *(worth[exercise] or maxima[exercise] for exercise in maxima)],
    ]
    for person, row in zip(people, sheet.rows, strict=True):
        if person:
            table.append(["" if at is None else row[at] for at in own])
            for exercise, at in columns.items():
                old, score = "" if at is None else row[at], scores.get((students.get(person, ""), exercise))
                keep = score is None or old.strip().upper() == "EX"
                table[-1].append(old if keep else _scaled(score or 0, maxima[exercise], worth[exercise]))
    return table


def _canvas_column(sheet: Sheet, exercise: str) -> int | None:
    """Canvas heads a column `Title (id)`. The title must hold the exercise's id, however it is spaced."""
    wanted = re.compile(r"[\W_]*".join(exercise.split("_")) + r".*\(\d+\)$", re.IGNORECASE)
    found = [at for at, title in enumerate(sheet.header) if wanted.search(title.strip())]
    if len(found) > 1:
        raise UserError(f"{sheet.path} has several columns for {exercise}; delete all but one")
    return found[0] if found else None


def moodle_table(standings: list[Standing], directory: Directory, sheet: Sheet, named: bool) -> tuple[Table, list[str]]:
    """The grade is the sum over the exercises that most handed in to this assignment. They are returned too."""
    people = sheet.people()
    participants = {person.key for person in people if person}
    counts = Counter(
        s.exercise for s in standings if s.origin and s.origin.source == "moodle" and s.origin.key in participants
    )
    usual = [exercise for exercise, count in counts.items() if 2 * count > max(counts.values())]
    exercises = sorted({s.exercise for s in standings} if named else usual)
    if not exercises:
        raise UserError(f"nothing was collected from the assignment of {sheet.path}; name its exercises after DIR")
    by_student = defaultdict(list)
    for standing in standings:
        if standing.exercise in exercises:
            by_student[standing.student].append(standing)
    grade, maximum = _moodle_columns(sheet)
    students = directory.identify(filter(None, people), add=False)
    table: Table = [list(sheet.header)]
    for person, old in zip(people, sheet.rows, strict=True):
        row: list[object] = list(old)
        parts = by_student[students.get(person, "")] if person else []
        statuses = {part.status for part in parts}
        if GRADED in statuses and statuses <= {GRADED, MISSING}:
            score = _scaled(
                sum(part.score or 0 for part in parts), sum(part.max_score for part in parts), _number(old[maximum])
            )
            row[grade] = f"{score:.2f}".replace(".", "," if "," in old[maximum] else ".")
        table.append(row)
    return table, exercises


def _moodle_columns(sheet: Sheet) -> tuple[int, int]:
    """Grade and maximum. In a translated sheet the maximum is the one number that all rows share."""
    grade, maximum = sheet.column("grade"), sheet.column("maximumgrade")
    if grade is not None and maximum is not None:
        return grade, maximum
    columns = [{cell.strip() for cell in column} for column in zip(*sheet.rows, strict=True)]
    constant = [at for at, values in enumerate(columns) if at > 3 and len(values) == 1 and _number(min(values))]
    if not constant or not all(not cell or NUMBER.fullmatch(cell) for cell in columns[constant[-1] - 1]):
        raise UserError(
            f"{sheet.path} has no Grade column followed by a Maximum grade; is the assignment graded in points?"
        )
    return constant[-1] - 1, constant[-1]


def _number(text: str) -> float | None:
    return float(text.replace(",", ".")) if NUMBER.fullmatch(text.strip()) else None


def _scaled(score: float, ours: float, theirs: float | None) -> float:
    return round(score * theirs / ours, 2) if theirs and ours else score
