"""A submission running in a worker, as the checks see it. A crash or a time-out costs only what depends on it."""

from contextlib import AbstractContextManager, suppress
from typing import Any

from autograder.errors import UserError
from autograder.submission.program import Program, Step
from autograder.worker.launch import Launcher
from autograder.worker.process import Worker
from autograder.worker.watchdog import Watchdog
from autograder.worker.wire import PROBE_SECONDS, Call, Reply, receive_reply, send_request

SHARE_AFTER_TIMEOUT = 0.2
FATAL = ("timeout", "crash")


class Remote(AbstractContextManager["Remote"]):
    def __init__(self, program: Program, launcher: Launcher) -> None:
        self.program, self.launcher, self.limits = program, launcher, launcher.limits
        self.notes: list[str] = []
        self.lost = dict(program.broken)  # names that a failed statement would have defined, and why
        self._running: tuple[Worker, Watchdog] | None = None
        self._failed_steps: set[int] = set()
        self._returned: set[str] = set()
        self._timed_out: set[str] = set()
        self._spent = 0.0
        self._last_probe = Reply()

    def uses(self, function: str) -> frozenset[str]:
        return self.program.uses.get(function, frozenset({function}))

    def call(self, call: Call) -> Reply:
        involved = self.uses(call.function).union(*(self.uses(a.function) for a in call.args if isinstance(a, Call)))
        if stuck := involved & (self._timed_out - self._returned):
            return Reply(None, "timeout", f"was not run, because {min(stuck)} never finished")
        # The full limit is paid once: code shared with a function that timed out gets a part of it.
        suspect = any(involved & self.uses(name) for name in self._timed_out)
        while not self._running and not self._out_of_time():
            self._load()
        if self._out_of_time():
            return Reply(None, "timeout", f"was not run: the submission used its {self.limits.submission_seconds:g} s")
        if call.probe:
            self._last_probe = (
                self._last_probe if self._last_probe.error in FATAL else self._ask("call", call, seconds=PROBE_SECONDS)
            )
            return self._last_probe
        reply = self._ask("call", call, seconds=self.limits.call_seconds * (SHARE_AFTER_TIMEOUT if suspect else 1))
        if reply.error == "timeout":
            self._timed_out.add(call.function)
        elif not reply.error:
            self._returned.add(call.function)
        elif reply.error in ("unwritten", "NameError") and (cause := self.lost.get(str(reply.value))):
            return Reply(None, "undefined", f"could not run, because {reply.value} was never defined: {cause}")
        return reply

    def _out_of_time(self) -> bool:
        return self._spent + (self._running[1].spent if self._running else 0) > self.limits.submission_seconds

    def _load(self) -> None:
        """Starts a worker and runs the program. If a statement kills it, the next start leaves that one out."""
        worker = self.launcher.start()
        if not receive_reply(worker.replies):
            worker.close()
            raise UserError("the worker process could not start; are NumPy and SciPy installed?")
        send_request(worker.requests, (self.limits.output_mb,))
        self._running = worker, Watchdog(worker, self.limits)
        keep = frozenset(self.program.uses)
        for number, step in enumerate(self.program.steps):
            statement = step.statement
            if number in self._failed_steps:
                continue
            # `gamma = e_step(…)` in a scratch cell must not break a function that imported gamma.
            seconds = self.limits.call_seconds * (SHARE_AFTER_TIMEOUT if self._failed_steps else 1)
            reply = self._ask(
                "run",
                statement.source,
                step.cell.place,
                statement.line,
                keep & statement.binds,
                seconds=seconds,
            )
            if statement.defines:
                keep |= statement.reads
            if reply.error:
                self._note_failure(number, step, reply)
            if not self._running or self._out_of_time():
                return

    def _note_failure(self, number: int, step: Step, reply: Reply) -> None:
        cause = f"{step.place} {reply.message.partition(chr(10))[0]}"
        self.lost |= dict.fromkeys(step.statement.binds, cause)
        if reply.error in FATAL:
            self._failed_steps.add(number)
        if reply.error != "unwritten" and cause not in self.notes and len(self.notes) < 10:
            self.notes.append(cause)

    def _ask(self, *request: Any, seconds: float) -> Reply:
        assert self._running
        worker, watchdog = self._running
        watchdog.allowance = [seconds]
        with suppress(OSError):  # a dead worker shows as a missing reply
            send_request(worker.requests, (*request, seconds))
        reply = receive_reply(worker.replies)
        watchdog.allowance = None
        if reply:
            return reply
        self._stop()
        return Reply(None, *(watchdog.verdict or ("crash", "crashed the Python interpreter")))

    def _stop(self) -> None:
        if self._running:
            (worker, watchdog), self._running = self._running, None
            watchdog.stop()
            self._spent += watchdog.spent
            worker.close()

    def __exit__(self, *_: object) -> None:
        self._stop()
