"""Where the course's files are: in a checkout beside the package, or inside it once installed."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
ROOT = PACKAGE / "_kit" if (PACKAGE / "_kit").is_dir() else PACKAGE.parent
MANIFEST = ROOT / "course.yml"
SOLUTIONS = ROOT / "solutions"
EXERCISES = ROOT / "exercises"
IS_STAFF = (PACKAGE / "grading").is_dir()


def checks_name(exercise: str) -> str:
    """`01_em_mixture` keeps its checks in `autograder/checks/em_mixture/`."""
    return exercise.lstrip("0123456789_")


def checks_folder(exercise: str) -> Path:
    return PACKAGE / "checks" / checks_name(exercise)


def solution_file(exercise: str) -> Path:
    return SOLUTIONS / f"{exercise}.py"
