"""An instructor owns the course: tried on a copy of the checkout."""

import re
import shutil
import sys

import pytest
from driving import BETA, cli, notebook, run

from autograder import kit
from autograder.authoring.handout import handout_files
from autograder.authoring.verify import leaks


@pytest.fixture
def checkout(tmp_path):
    folder = tmp_path / "checkout"
    for name in ("autograder", "solutions", "exercises"):
        shutil.copytree(kit.ROOT / name, folder / name)
    shutil.copy(kit.MANIFEST, folder)
    return folder


def autograder(checkout, *arguments, expect=0):
    return run(sys.executable, "-m", "autograder", *arguments, cwd=checkout, expect=expect).out


def replace_in(path, old, new):
    assert old in path.read_text(encoding="utf-8")
    path.write_text(path.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")


def test_following_the_authoring_page_adds_an_eighth_exercise(checkout, course):
    page = (kit.ROOT / "docs" / "authors.md").read_text(encoding="utf-8")
    steps = re.findall(r"(?s)\*\*\d\. [^`]*`([^`]+)`.*?```\w+\n(.*?)```", page)
    assert len(steps) == 5
    for path, text in [(checkout / name, text) for name, text in steps] + [(course.root / "course.yml", steps[0][1])]:
        path.parent.mkdir(exist_ok=True)
        with path.open("a", encoding="utf-8") as file:
            file.write(text)
    autograder(checkout, "build")
    assert "2 mistakes caught" in autograder(checkout, "verify", "8")
    course.submit("a", "def entropy(p):\n    return -np.sum(p * np.log(p))", "08_entropy", "a.py")
    autograder(checkout, "grade", course.root)
    assert course.scores() == {("a", "08_entropy"): 3}

    handout = checkout.parent / "handout"
    autograder(checkout, "release", handout)
    (handout / "a.py").write_text("def entropy(p):\n    return -p @ np.log2(p)", encoding="utf-8")
    assert "in bits" in autograder(handout, "check", "a.py", expect=1)
    notebook_only = "import sys; sys.path.append('checker.zip'); from autograder import Lesson; Lesson('08_entropy').hint('entropy')"
    shutil.rmtree(handout / "autograder")
    assert "fair coin" in run(sys.executable, "-c", notebook_only.replace("append(", "insert(0, "), cwd=handout).out


def test_a_corrected_check_regrades_and_lists_the_differences(checkout, course):
    slightly_off = {"def kl_curve(": "def kl_curve(*a):\n    return 1.001 * right(*a)\n\n\ndef right("}
    course.submit("a", notebook(edits=slightly_off))
    course.submit("b", notebook())
    autograder(checkout, "grade", course.root)
    hidden = checkout / "autograder/checks/beta_bernoulli/hidden.py"
    replace_in(hidden, "for data, a, b in samples(rng)])", "for data, a, b in samples(rng)], rtol=0.01)")
    out = autograder(checkout, "grade", course.root)
    assert "Graded 2 of 2" in out and re.findall(r"Moved: (\w+)", out) == ["a"]


def test_verify_notices_stale_files_and_uncaught_mistakes(checkout):
    replace_in(
        checkout / "autograder/checks/beta_bernoulli/mistakes.py", '{"np.log": "np.log2"}', '{"np.log": "np.log"}'
    )
    replace_in(checkout / "solutions" / f"{BETA}.py", "A seed of", "A bulb of")
    assert f"{BETA}.ipynb is stale" in autograder(checkout, "verify", "7", expect=1)
    autograder(checkout, "build")
    assert "not caught (seed 0): kl_curve" in autograder(checkout, "verify", "7", expect=1)


def test_the_handout_leaks_nothing_and_a_leak_would_be_seen():
    files = handout_files(kit.MANIFEST)
    exercises = [name.removesuffix(".ipynb") for name in files if name.endswith(".ipynb")]
    assert list(leaks(files, exercises)) == []
    assert list(leaks({"notes.txt": kit.solution_file(BETA).read_bytes()}, exercises))
    assert list(leaks({"autograder/checks/x/hidden.py": b""}, exercises))


def test_a_dropped_exercise_leaves_exports_and_the_handout_but_keeps_its_marks(course, tmp_path):
    course.submit("a", notebook())
    course.do("grade")
    manifest = course.root / "course.yml"
    manifest.write_bytes(manifest.read_bytes().partition(f"  {BETA}:".encode())[0])
    assert course.exported() == {}
    assert course.scores() == {("a", BETA): 10}
    assert cli("release", tmp_path / "out", "--course", course.root).status == 0
    assert len(list((tmp_path / "out").glob("*.ipynb"))) == 6
    assert "not empty" in cli("release", tmp_path / "out").err
