"""`init`, and keeping a course's notebooks and gradebook in step with its course.yml and the kit."""

import hashlib
import logging
import secrets
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from nbgrader.converters import GenerateAssignment, NbGraderException
from nbgrader.coursedir import CourseDirectory

from autograder import kit
from autograder.authoring.handout import CHECKER, checker_zip
from autograder.errors import UserError
from autograder.grading.course import SECRET_FILE, Course, write_whole
from autograder.grading.freshness import digest_of
from autograder.grading.gradebook import Book
from autograder.grading.late import update_due_dates
from autograder.manifest import load_manifest

CONFIG = """\
# nbgrader's settings for this course. Run nbgrader and Jupyter from this folder, so that they are found.
# Import nothing of the autograder's here: nbgrader skips a file that fails, and would then grade unconfined.
from pathlib import Path

c = get_config()  # noqa: F821
here = Path(__file__).resolve().parent

c.CourseDirectory.course_id = "{course}"
c.CourseDirectory.root = str(here)
c.Exchange.root = str(here / "exchange")  # on a JupyterHub, name the shared exchange instead

c.Autograde.exporter_class = "autograder.grading.plugin.ConfinedGrading"
c.Autograde.pre_convert_hook = "autograder.grading.plugin.accept_any_file_name"
c.Autograde.sanitize_preprocessors = []
c.Autograde.autograde_preprocessors = []
c.GenerateFeedback.exporter_class = "autograder.lms.feedback.FeedbackPage"
c.ExportApp.plugin_class = "autograder.lms.export.NbgraderCsv"
"""


def init(options: Namespace) -> int:
    create_course(options.folder)
    print(f"The course is ready in {options.folder}. Set due dates and points in {options.folder / 'course.yml'}.")
    return 0


def create_course(folder: Path) -> None:
    """Adds what is missing and replaces nothing, so it is safe to run again."""
    config, manifest = folder / "nbgrader_config.py", folder / "course.yml"
    if folder.resolve() == kit.ROOT:
        raise UserError("a course needs a folder of its own, not the kit's")
    if config.exists() and b"ConfinedGrading" not in config.read_bytes():
        raise UserError(f"{folder} holds another nbgrader course; choose a new folder")
    if not manifest.exists():
        write_whole(manifest, kit.MANIFEST.read_bytes())
    course_id = load_manifest(manifest).course
    if not (folder / SECRET_FILE).exists():
        write_whole(folder / SECRET_FILE, f"{secrets.token_hex(32)}\n".encode())
        (folder / SECRET_FILE).chmod(0o600)
    if not config.exists():
        write_whole(config, CONFIG.format(course=course_id).encode())
    for name in ("submitted", "exchange"):
        (folder / name).mkdir(exist_ok=True)
    with opened(folder):
        pass


@contextmanager
def opened(folder: Path) -> Iterator[tuple[Course, Book]]:
    """The course, locked and up to date."""
    course = Course.open(folder)
    with course.locked(), Book(course) as book:
        for exercise in course.manifest.exercises:
            _update_notebooks(course, book, exercise)
        update_due_dates(book)
        yield course, book


def _update_notebooks(course: Course, book: Book, exercise: str) -> None:
    entry, source = course.manifest.exercises[exercise], course.notebook("source", exercise)
    if not kit.solution_file(exercise).is_file():
        raise UserError(f"course.yml: exercises.{exercise}: the kit has no solutions/{exercise}.py")
    inputs = [kit.solution_file(exercise), kit.PACKAGE / "authoring" / "notebooks.py"]
    stamp, checker = digest_of(inputs, sorted(entry.cells.items())), checker_zip(exercise)
    current = source.is_file() and course.notebook("release", exercise).is_file()
    if not (current and book.setting(f"built {exercise}") == stamp and book.max_scores(exercise) == entry.cells):
        from autograder.authoring.notebooks import notebook_text, read_solution, source_notebook  # slow to load

        text = notebook_text(source_notebook(read_solution(exercise), entry)).encode()
        found = hashlib.sha256(source.read_bytes()).hexdigest() if source.is_file() else None
        if found not in (None, book.setting(f"source {exercise}"), hashlib.sha256(text).hexdigest()):
            kept = course.root / "replaced" / f"{exercise}-{found[:8]}.ipynb"
            write_whole(kept, source.read_bytes())
            print(f"{source} was edited by hand and is generated anew; your version is kept as {kept}")
        write_whole(source, text)
        book.remember({f"source {exercise}": hashlib.sha256(text).hexdigest()})
        _generate_assignment(course, exercise)
        book.remember({f"built {exercise}": stamp})
    for stage in ("source", "release"):
        path = course.notebook(stage, exercise).with_name(CHECKER)
        if not path.is_file() or path.read_bytes() != checker:
            write_whole(path, checker)


def _generate_assignment(course: Course, exercise: str) -> None:
    directory = CourseDirectory(root=str(course.root), course_id=course.manifest.course, assignment_id=exercise)
    log = logging.getLogger(__name__)
    log.setLevel(logging.ERROR)
    try:
        GenerateAssignment(coursedir=directory, force=True, log=log).start()
    except NbGraderException:
        raise UserError(f"nbgrader could not generate {exercise}; the lines above say why") from None
