"""`check` starts here: its worker loads SciPy while this process loads everything else."""

import os
import re
from argparse import Namespace
from contextlib import closing, nullcontext, suppress

from autograder.worker.process import spawn

HEAVY = re.compile(rb"import [\w, ]{0,80}\bstats\b|scipy\.stats")
SNIFFED_BYTES = 5_000_000


def check(options: Namespace) -> int:
    first = None if options.hidden else spawn(warm=options.watch or _needs_scipy_stats(options.paths))
    with closing(first) if first else nullcontext():
        from autograder.student.commands import check_files

        return check_files(options, first)


def _needs_scipy_stats(paths: list[str]) -> bool:
    """A guess that affects only speed."""
    if paths and os.path.isfile(paths[0]):
        with suppress(OSError), open(paths[0], "rb") as file:
            return bool(HEAVY.search(file.read(SNIFFED_BYTES)))
    return False
