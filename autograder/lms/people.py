"""Who is who: matches people in downloads and sheets to the gradebook's students. It never guesses."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import count

from autograder.errors import UserError
from autograder.grading.gradebook import STUDENT, Book, upsert

# Moodle numbers participants anew for each assignment, and a folder's name is whatever somebody typed.
SEVERAL_KEYS = ("moodle", "folder")


@dataclass(frozen=True)
class Person:
    source: str  # canvas, anonymous, moodle, blackboard, roster or folder
    key: str  # their id there
    name: str = ""
    email: str = ""
    login: str = ""  # a second id, from a sheet

    @property
    def alias(self) -> str:
        return f"{self.source}:{self.key}"

    @property
    def spelling(self) -> str:
        return f"spelling:{self.name.casefold()}"


def full_name(student: dict[str, str | None]) -> str:
    return " ".join(filter(None, (student["first_name"], student["last_name"])))


class Directory:
    def __init__(self, book: Book) -> None:
        self.book = book
        self.students: dict[str, dict[str, str | None]] = {}
        self.aliases: dict[str, str] = {}
        self.questions: list[str] = []
        self._by_id: dict[str, set[str]] = defaultdict(set)
        self._by_name: dict[str, set[str]] = defaultdict(set)
        self._sources: dict[str, set[str]] = defaultdict(set)
        for row in book.students().values():
            self._index(row)
        for alias, student in book.settings("alias ").items():
            if student in self.students:
                self._link(alias, student)

    @property
    def ids(self) -> set[str]:
        return {key for key, students in self._by_id.items() if students}

    def find(self, text: str) -> str:
        """The one student meant by what a TA typed."""
        found = {text} & self.students.keys() or self._by_id[text.casefold()] or self._named(text)
        if len(found) != 1:
            problem = (
                f"could be {' or '.join(sorted(found))}"
                if found
                else "is not in the gradebook; collect with --roster first"
            )
            raise UserError(f"{text!r} {problem}")
        return min(found)

    def identify(self, people: Iterable[Person], add: bool, answers: dict[str, str] | None = None) -> dict[Person, str]:
        """Leaves out whoever is ambiguous, with a question for the TA, and (unless `add`) whoever is unknown."""
        everyone = list(dict.fromkeys(people))
        for person in everyone:
            if told := (answers or {}).get(person.key):
                known = self.aliases.get(person.alias)
                self._adopt(person, known if told == "new" else self.find(told), update=True)
        found = {person: self._certain(person) for person in everyone}
        taken = {student for person, students in found.items() if person.source != "folder" for student in students}
        unsure = [person for person in everyone if not found[person]]
        namesakes = Counter(
            name for _, name in {(p.key, min(_spellings(p.name), default="")) for p in unsure if p.source != "folder"}
        )
        found |= {person: self._possible(person) - taken for person in unsure}
        matched, by_name = {}, set(unsure)
        for person, students in found.items():
            shared = person in by_name and namesakes[min(_spellings(person.name), default="")] > 1
            # Moodle spells a name the same way each time, so `Wei Li` need not be the `Li Wei` of last time.
            if person in by_name and person.source == "moodle" and self.aliases.get(person.spelling) not in students:
                shared |= any("spelling" in self._sources[student] for student in students)
            if len(students) > 1 or (students and shared):
                self.questions.append(
                    f"Who is {person.name} ({person.source} {person.key})? "
                    f"It could be {' or '.join(sorted(students))}{', or a namesake' * shared}. "
                    f'Collect again with --match "{person.key}=ID", or with --match "{person.key}=new".'
                )
            elif students or add:
                matched[person] = self._adopt(
                    person, min(students, default=None) or self.aliases.get(person.alias), add
                )
        return matched

    def save(self) -> None:
        with self.book.engine.begin() as connection:
            upsert(connection, STUDENT, ["id"], list(self.students.values()))
        self.book.remember({f"alias {alias}": student for alias, student in self.aliases.items()})

    def _certain(self, person: Person) -> set[str]:
        if person.alias in self.aliases:
            return {self.aliases[person.alias]}
        keys = [person.key] * (person.source != "moodle") + [person.login, person.email]
        return next((set(found) for key in keys if key and (found := self._by_id[key.casefold()])), set())

    def _possible(self, person: Person) -> set[str]:
        """Namesakes, less those whom another id or address shows to be somebody else."""
        return {
            student
            for student in self._named(person.name)
            if not (person.email and self.students[student]["email"])
            and (person.source in SEVERAL_KEYS or person.source not in self._sources[student])
        }

    def _named(self, name: str) -> set[str]:
        return {student for spelling in _spellings(name) for student in self._by_name[spelling]}

    def _adopt(self, person: Person, student: str | None, update: bool) -> str:
        student = student or self._new_id(person)
        if update:
            row = dict(self.students.get(student) or dict.fromkeys(STUDENT.columns.keys()) | {"id": student})
            # Canvas squeezes names into one lower-case word, so the fuller spelling is the better one.
            if len(person.name) > len(full_name(row)):
                last, comma, first = person.name.partition(",")
                first, last = (first, last) if comma else person.name.rpartition(" ")[::2]
                row |= {"first_name": first.strip() or None, "last_name": last.strip()}
            row |= {
                "email": person.email or row["email"],
                "lms_user_id": person.key if person.source == "canvas" else row["lms_user_id"],
            }
            self._index(row)
            self._link(person.alias, student)
            if person.source == "moodle":
                self._link(person.spelling, student)
            if person.login:
                self._link(f"login:{person.login}", student)
        return student

    def _new_id(self, person: Person) -> str:
        """Safe as a folder's name, and in nbgrader's globs and URLs."""
        wanted = person.login or person.email or person.name if person.source == "moodle" else person.key
        plain = re.sub(r"[^\w.@-]+", "_", wanted).strip("._-")[:60] or "student"
        ids = (f"{plain}_{number}" if number > 1 else plain for number in count(1))
        return next(new for new in ids if not any(new.casefold() == s.casefold() for s in self._by_id[new.casefold()]))

    def _index(self, row: dict[str, str | None]) -> None:
        student, email = str(row["id"]), row["email"] or ""
        self.students[student] = row
        for key in filter(None, (student, row["lms_user_id"], email, email.partition("@")[0])):
            self._by_id[key.casefold()].add(student)
        for spelling in _spellings(f"{row['last_name'] or ''}, {row['first_name'] or ''}"):
            self._by_name[spelling].add(student)

    def _link(self, alias: str, student: str) -> None:
        source, _, key = alias.partition(":")
        self.aliases[alias] = student
        self._sources[student].add(source)
        if source in ("login", "roster"):
            self._by_id[key.casefold()].add(student)


def _spellings(name: str) -> set[str]:
    """Letters only, with the words in each rotation: `Doe, Jane`, `jane doe` and `doejane` meet."""
    words = re.findall(r"[^\W_]+", re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", name.casefold())))[:8]
    return {"".join(words[start:] + words[:start]) for start in range(len(words))}
