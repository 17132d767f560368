"""`verify`: references earn everything, stubs nothing, mistakes are caught, and nothing is stale or leaks."""

import io
import re
import zipfile
from argparse import Namespace
from collections.abc import Iterator
from dataclasses import dataclass, field

from autograder import kit
from autograder.authoring.build import stale_files
from autograder.authoring.handout import handout_files
from autograder.authoring.notebooks import read_solution
from autograder.checking.chance import BUDGET
from autograder.checking.hidden import Version, hidden_suite, reference_key
from autograder.checking.public import built, public_suite
from autograder.checking.runner import run_checks
from autograder.errors import UserError
from autograder.manifest import Entry, load_manifest
from autograder.student.terminal import say
from autograder.submission.document import parse_cells

LEAK_LENGTH = 36  # a line of an answer this long turns up nowhere by chance


@dataclass
class Findings:
    problems: list[str] = field(default_factory=list)
    mistakes: int = 0
    named: int = 0  # runs in which a mistake got its own diagnosis
    runs: int = 0


def verify(options: Namespace) -> int:
    manifest = load_manifest()
    exercises = manifest.select(options.exercises)
    failed = False
    for exercise in exercises:
        try:
            found = verify_exercise(exercise, manifest.exercises[exercise], range(options.seeds))
        except UserError as error:
            found = Findings([str(error)])
        named = found.named / max(found.runs, 1)
        summary = f"{found.mistakes} mistakes caught on {options.seeds} seeds, named in {named:.0%} of runs"
        say(f"✗ {exercise}" if found.problems else f"✓ {exercise}: {summary}", "red" if found.problems else "green")
        for problem in found.problems:
            say(problem, indent=4)
        failed |= bool(found.problems)
    leaked = list(leaks(handout_files(kit.MANIFEST), exercises))
    say(
        "\n".join(f"✗ {leak}" for leak in leaked)
        or "✓ the handout holds no reference, hidden check, mistake or rubric",
        "red" if leaked else "green",
    )
    return int(failed or bool(leaked))


def verify_exercise(exercise: str, entry: Entry, seeds: range) -> Findings:
    if stale := stale_files(exercise, entry):
        return Findings([f"{path.name} is stale; run `autograder build`" for path in stale])
    key, hidden, public = reference_key(exercise), hidden_suite(exercise), public_suite(exercise)
    points = dict.fromkeys(entry.points, 1.0)  # a function may be worth 0 in this course and must still be sound
    found = Findings(mistakes=len(key.catalogue))
    stub = parse_cells(".ipynb", (kit.EXERCISES / f"{exercise}.ipynb").read_bytes())
    blank = Version("\n".join([built(exercise)["setup"], *(cell.source for cell in stub if cell.ids[0] in points)]))
    for suite, name, tried in ((public, "public", [0]), (hidden, "hidden", seeds)):
        if (rate := sum(check.false_failure for check in suite.checks)) > BUDGET:
            found.problems.append(f"the {name} checks fail right code at a rate of {rate:.2g}, above {BUDGET:g}")
        if run_checks(suite, blank, points).score:
            found.problems.append(f"the stub earns points from the {name} checks")
        for seed in tried:
            for version in (key.reference, *key.conventions):
                for check in run_checks(suite, Version(version.source), points, seed).checks:
                    if not check.passed:
                        found.problems.append(
                            f"a right answer fails {name} {check.name} (seed {seed}): {check.message}"
                        )
    for mistake in key.catalogue:
        wrong = Version(key.version(mistake).source)
        affected = {task: 1.0 for task in points if mistake.function in wrong.uses(task)}
        for seed in seeds:
            result = run_checks(hidden, wrong, affected, seed)
            found.runs += 1
            found.named += any(check.diagnosis == mistake.words for check in result.checks)
            if result.passed:
                found.problems.append(f"not caught (seed {seed}): {mistake.function}: {mistake.words}")
            found.problems += result.unjudged
    return found


def leaks(files: dict[str, bytes], exercises: list[str]) -> Iterator[str]:
    """Looks for what must not be there by name, and for lines of the answers and rubrics by content."""
    texts = {}
    for name, data in files.items():
        if re.search(r"hidden|mistakes|secret|solutions|grading|authoring", name):
            yield f"{name} is for staff only"
        if name.endswith(".ipynb"):
            texts[name] = _squeezed("".join(cell.source for cell in parse_cells(name, data)))
        elif name.endswith(".zip"):
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                yield from leaks({f"{name}/{inner}": archive.read(inner) for inner in archive.namelist()}, exercises)
        else:
            texts[name] = _squeezed(data.decode())
    for exercise in exercises:
        solution = read_solution(exercise)
        bodies = [re.split("# (?:BEGIN|END) SOLUTION", source)[1] for source in solution.tasks.values()]
        lines = [line for text in (*bodies, solution.tagged("written").source) for line in text.splitlines()]
        secrets = [line for line in lines if len(_squeezed(line)) >= LEAK_LENGTH] + ["BEGIN HIDDEN", "**Rubric"]
        for name, text in texts.items():
            yield from (
                f"{name} holds {line.strip()!r}, from {exercise}" for line in secrets if _squeezed(line) in text
            )


def _squeezed(text: str) -> str:
    return "".join(text.split())
