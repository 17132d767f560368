"""Two ways to start a worker: forked and confined (Linux), or as a plain process (anywhere)."""

import os
import socket
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from autograder import kit
from autograder.errors import UserError
from autograder.manifest import Limits
from autograder.worker import ONE_THREAD

# Set order repeats. Freed arrays are reused, in huge pages, since faulting pages in costs more than filling them.
WORKER_SETTINGS = {
    "PYTHONHASHSEED": "0",
    "MALLOC_ARENA_MAX": "1",
    "GLIBC_TUNABLES": "glibc.malloc.hugetlb=1",
    "MALLOC_MMAP_THRESHOLD_": str(32 * 2**20),
    "MALLOC_TRIM_THRESHOLD_": str(128 * 2**20),
}
PASSED_ON = ("LD_LIBRARY_PATH", "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")


class CannotConfine(UserError):
    def __str__(self) -> str:
        return (
            f"student code cannot be confined on this system: {self.args[0]}.\n"
            "Grade on Linux 6.2 or later, under WSL 2 or in a container, "
            "or pass --unconfined to let the code run with all your rights."
        )


@dataclass
class Worker:
    pid: int
    requests: IO[bytes]
    replies: IO[bytes]
    scratch: str
    release: Callable[[], object]

    def close(self) -> None:
        self.release()
        for stream in (self.requests, self.replies):
            with suppress(OSError):
                stream.close()


class Launcher(AbstractContextManager["Launcher"]):
    """Starts loading at once, so make it early. `warm` preloads SciPy, which pays when many workers follow."""

    limits: Limits

    def start(self) -> Worker:
        raise NotImplementedError

    def prepare(self) -> None:
        """Gets the next worker ready ahead of need, where starting one is slow."""

    def close(self) -> None:
        raise NotImplementedError

    def __exit__(self, *_: object) -> None:
        self.close()


def launcher(limits: Limits, confined: bool, warm: bool, private: Iterable[Path] = ()) -> Launcher:
    return Confined(limits, warm, private) if confined else Unconfined(limits, warm)


def require_confinement() -> None:
    """What can be told at once. The fork server finds out the rest, before it runs any student code."""
    if sys.platform != "linux":
        raise CannotConfine("confinement needs Linux")


def _python(module: str, *args: object) -> list[str]:
    # -P keeps the working folder off the path; the package is found where this one is.
    code = (
        f"import sys; sys.path.insert(0, {str(kit.PACKAGE.parent)!r}); import autograder; del sys.path[0]; "
        f"from autograder.worker.{module} import main; main(*{args!a})"
    )
    return [sys.executable, "-P", "-X", "utf8", "-c", code]


class Confined(Launcher):
    def __init__(self, limits: Limits, warm: bool, private: Iterable[Path]) -> None:
        require_confinement()
        self.limits = limits
        self.scratch = ""
        self.control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        hidden = [str(path.resolve()) for path in (kit.PACKAGE, kit.SOLUTIONS, *private)]
        with theirs:
            self.server = subprocess.Popen(
                _python("forkserver", theirs.fileno(), hidden, limits.model_dump(), warm),
                env={name: os.environ[name] for name in PASSED_ON if name in os.environ} | ONE_THREAD | WORKER_SETTINGS,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                start_new_session=True,
            )

    def start(self) -> Worker:
        if not self.scratch:
            state, _, detail = self.control.recv(4096).decode().partition(" ")
            if state != "ready":
                raise CannotConfine(detail or "the worker's server did not start")
            self.scratch = detail
        (their_input, requests), (replies, their_output) = os.pipe(), os.pipe()
        socket.send_fds(self.control, [b"+"], [their_input, their_output])
        os.close(their_input)
        os.close(their_output)
        pid = int(self.control.recv(32))
        return Worker(pid, open(requests, "wb"), open(replies, "rb"), self.scratch, lambda: self.control.send(b"-"))  # noqa: SIM115

    def close(self) -> None:
        self.control.close()
        self.server.wait()


class Unconfined(Launcher):
    def __init__(self, limits: Limits, warm: bool) -> None:
        self.limits, self.warm = limits, warm
        self.spare: Worker | None = self._spawn()

    def start(self) -> Worker:
        worker, self.spare = self.spare or self._spawn(), None
        return worker

    def prepare(self) -> None:
        self.spare = self.spare or self._spawn()

    def close(self) -> None:
        if self.spare:
            self.spare.close()

    def _spawn(self) -> Worker:
        scratch = tempfile.TemporaryDirectory(prefix="autograder-", ignore_cleanup_errors=True)
        process = subprocess.Popen(
            _python("serve", self.limits.output_mb, self.warm),
            env=os.environ | ONE_THREAD,
            cwd=scratch.name,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        assert process.stdin and process.stdout

        def release() -> None:
            process.kill()
            process.wait()
            scratch.cleanup()

        return Worker(process.pid, process.stdin, process.stdout, scratch.name, release)
