"""`release`: what students get. It is a list of files, so anything not listed stays with the staff."""

import io
import zipfile
from argparse import Namespace
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from autograder import kit
from autograder.errors import UserError
from autograder.manifest import load_manifest

CHECKER = "checker.zip"
STUDENT_FILES = (
    "__init__.py", "__main__.py", "cli.py", "errors.py", "kit.py", "manifest.py",
    "submission/*.py", "student/*.py", "worker/*.py", "checking/*.py", "checks/__init__.py",
)  # fmt: skip
STAFF_ONLY = ("checking/hidden.py", "worker/confine.py", "worker/forkserver.py")
EXERCISE_FILES = ("public.py", "plots.py", "built.json")
TEMPLATES = Path(__file__).parent / "handout_files"


def release(options: Namespace) -> int:
    folder: Path = options.folder
    files = handout_files(options.course / "course.yml" if options.course else kit.MANIFEST)
    # A notebook that differs may be somebody's work.
    if (
        folder.exists()
        and any(not (folder / n).is_file() or (folder / n).read_bytes() != d for n, d in files.items())
        and any(folder.iterdir())
    ):
        raise UserError(f"{folder} is not empty; choose a new folder, so that nothing is overwritten")
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    print(f"The handout is in {folder}. Zip the folder and give it to the students.")
    return 0


def handout_files(manifest_path: Path) -> dict[str, bytes]:
    from autograder.authoring.notebooks import notebook_text, read_solution, source_notebook, stub_notebook

    manifest = load_manifest(manifest_path)
    exercises = list(manifest.exercises)
    notebooks = {
        f"{exercise}.ipynb": notebook_text(stub_notebook(source_notebook(read_solution(exercise), entry))).encode()
        for exercise, entry in manifest.exercises.items()
    }
    return (
        notebooks
        | package_files(exercises)
        | {
            "README.md": (TEMPLATES / "README.md").read_bytes().replace(b"FIRST_EXERCISE", exercises[0].encode()),
            "pyproject.toml": (TEMPLATES / "pyproject.toml.in").read_bytes(),
            "autograder/_kit/course.yml": manifest_path.read_bytes(),
            CHECKER: checker_zip(*exercises),
        }
    )


def package_files(exercises: Sequence[str]) -> dict[str, bytes]:
    paths = {path for pattern in STUDENT_FILES for path in kit.PACKAGE.glob(pattern)}
    paths -= {kit.PACKAGE / name for name in STAFF_ONLY}
    paths |= {
        path for exercise in exercises for name in EXERCISE_FILES for path in kit.checks_folder(exercise).glob(name)
    }
    # A folder inside a zip is a package only if it has this file.
    markers = {f"autograder/checks/{kit.checks_name(exercise)}/__init__.py": b"" for exercise in exercises}
    return markers | {path.relative_to(kit.PACKAGE.parent).as_posix(): path.read_bytes() for path in sorted(paths)}


def checker_zip(*exercises: str) -> bytes:
    """The student's package as one file that a notebook can import. The same files give the same bytes."""
    return _zipped(tuple(package_files(exercises).items()))


@lru_cache(maxsize=32)
def _zipped(files: tuple[tuple[str, bytes], ...]) -> bytes:
    """Cached by content, since nbgrader's own commands open the course once for each submission."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in files:
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED, compresslevel=1)
    return buffer.getvalue()
