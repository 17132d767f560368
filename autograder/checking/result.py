"""The one result that the terminal, the notebook, JSON, the gradebook and the feedback all show."""

from dataclasses import asdict, dataclass, field
from textwrap import indent
from typing import Any

CHECK_BROKE = "The check could not judge this result"


@dataclass(frozen=True)
class Outcome:
    name: str
    task: str
    title: str
    status: str  # passed, failed, error, timeout or skipped
    points: float
    max_points: float
    message: str = ""
    diagnosis: str | None = None

    @property
    def passed(self) -> bool:
        return self.status == "passed"


@dataclass(frozen=True)
class Result:
    exercise: str
    checks: list[Outcome]
    notes: list[str] = field(default_factory=list)

    @property
    def score(self) -> float:
        return round(sum((check.points for check in self.checks), 0.0), 6)

    @property
    def max_score(self) -> float:
        return round(sum((check.max_points for check in self.checks), 0.0), 6)

    @property
    def passed(self) -> bool:
        return all(check.passed for check in self.checks)

    @property
    def unjudged(self) -> list[str]:
        """Checks that broke. That may be the check's fault and not the student's, so a person must look."""
        return [f"{check.name}: {check.message}" for check in self.checks if check.message.startswith(CHECK_BROKE)]

    def by_task(self) -> dict[str, "Result"]:
        tasks = dict.fromkeys(check.task for check in self.checks)
        return {task: Result(self.exercise, [c for c in self.checks if c.task == task]) for task in tasks}

    def to_json(self) -> dict[str, Any]:
        return {"exercise": self.exercise, "score": self.score, "max_score": self.max_score} | asdict(self)

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Result":
        return cls(data["exercise"], [Outcome(**check) for check in data["checks"]], data["notes"])

    def lines(self) -> list[tuple[str, str]]:
        """The checks in words, as (kind, text). A message or diagnosis that repeats is given once."""
        lines: list[tuple[str, str]] = []
        for check in self.checks:
            lines.append((check.status, f"{MARKS[check.status]} {check.title}"))
            details = [
                ("message", check.message),
                ("diagnosis", check.diagnosis and f"Likely cause: {check.diagnosis}"),
            ]
            lines += [(kind, text) for kind, text in details if text and (kind, text) not in lines]
        return lines

    def text(self) -> str:
        return "\n".join(indent(text, "    " * (kind in ("message", "diagnosis"))) for kind, text in self.lines())


MARKS = {"passed": "✓", "failed": "✗", "error": "✗", "timeout": "✗", "skipped": "○"}
