"""The command line. Each command's module is imported only when it runs, since some take seconds to load."""

import importlib
import io
import os
import sys
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable
from pathlib import Path

from autograder import kit
from autograder.errors import UserError
from autograder.worker import ONE_THREAD

UNCONFINED = "let student code run with all your rights, on a system that cannot confine it"


def at_least(lowest: int) -> Callable[[str], int]:
    def number(text: str) -> int:
        if int(text) < lowest:
            raise ArgumentTypeError(f"must be {lowest} or more")
        return int(text)

    return number


def make_parser() -> ArgumentParser:
    parser = ArgumentParser(prog="autograder", description="Probabilistic machine learning by hand.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(name: str, module: str, summary: str, folder: str = "") -> ArgumentParser:
        added = commands.add_parser(name, help=summary, description=summary)
        added.set_defaults(module=module, function=name)
        if folder:
            added.add_argument("folder", type=Path, metavar="DIR", help=folder)
        return added

    check = command("check", "student.start", "check notebooks or .py files; with no path, show your progress")
    check.add_argument("paths", nargs="*", metavar="PATH", help="a file, a folder, or an exercise's name or number")
    check.add_argument("--watch", action="store_true", help="check again on every save")
    check.add_argument("--json", action="store_true", help="print one line of JSON for each file")
    check.add_argument("--hidden", action="store_true", help="run the hidden checks, confined (staff only)")
    check.add_argument("--seed", type=at_least(0), metavar="N", help="for the hidden inputs; random by default")
    check.add_argument("--unconfined", action="store_true", help=UNCONFINED)
    hint = command("hint", "student.commands", "show the next hint for the first failing check")
    hint.add_argument("exercise", nargs="?", metavar="EXERCISE")
    if kit.IS_STAFF:
        _add_staff_commands(command)
    return parser


def _add_staff_commands(command: Callable[..., ArgumentParser]) -> None:
    course = "a course folder made by init"
    command("init", "grading.setup", "make an nbgrader course, or bring one up to date", "the course folder")
    release = command("release", "authoring.handout", "write the student handout", "a new folder")
    release.add_argument("--course", type=Path, metavar="DIR", help="follow this course's course.yml, not the kit's")

    collect = command("collect", "lms.collect", "import a Canvas, Moodle or Blackboard download", course)
    collect.add_argument("download", type=Path, metavar="ZIP", help="the zip as downloaded, or a folder")
    collect.add_argument("--roster", type=Path, metavar="CSV", help="a class list, or the LMS's grade sheet")
    collect.add_argument(
        "--match", action="append", default=[], metavar="NAME=ID", help="say who someone in the download is"
    )

    grade = command("grade", "grading.batch", "grade what is new or changed", course)
    grade.add_argument("exercises", nargs="*", metavar="EXERCISE")
    grade.add_argument("--jobs", type=at_least(1), metavar="N", help="one for each processor by default")
    grade.add_argument("--force", action="store_true", help="grade unchanged submissions too")
    grade.add_argument("--unconfined", action="store_true", help=UNCONFINED)

    extend = command("extend", "lms.extend", "move one student's deadline", course)
    extend.add_argument("student", metavar="STUDENT", help="an id, a name or an e-mail address")
    extend.add_argument("exercises", nargs="+", metavar="EXERCISE")
    until = extend.add_mutually_exclusive_group(required=True)
    until.add_argument("--days", type=float, metavar="N", help="after the due date; 0 takes the extension back")
    until.add_argument("--until", metavar="DATE", help="such as '2027-03-08 23:59', in the course's time zone")

    export = command("export", "lms.export", "write grade files and feedback for the LMS", course)
    export.add_argument("exercises", nargs="*", metavar="EXERCISE")
    export.add_argument("--sheet", type=Path, metavar="CSV", help="a Canvas gradebook or Moodle worksheet to fill in")
    export.add_argument("--no-feedback", action="store_true", help="write the grade files only")
    command("report", "lms.report", "write the class report", course)

    demo = command("demo", "simulation.demo", "take a small simulated class through the whole flow")
    demo.add_argument("folder", nargs="?", type=Path, metavar="DIR", help="a new folder; a temporary one by default")
    command("build", "authoring.build", "regenerate exercises/ from solutions/")
    verify = command("verify", "authoring.verify", "prove that right answers pass and wrong ones fail")
    verify.add_argument("exercises", nargs="*", metavar="EXERCISE")
    verify.add_argument("--seeds", type=at_least(1), default=2, metavar="N", help="how many seeds to try (default 2)")


def main(arguments: list[str] | None = None) -> int:
    options = make_parser().parse_args(arguments)
    os.environ.update(ONE_THREAD)  # the arrays are small, and submissions run side by side
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    try:
        return getattr(importlib.import_module(f"autograder.{options.module}"), options.function)(options)
    except (UserError, OSError) as error:
        print(f"autograder: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("autograder: stopped", file=sys.stderr)
        return 130
