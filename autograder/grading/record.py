"""What grading found out about one submission. Stored as JSON in the gradebook, beside its marks."""

import json
from dataclasses import dataclass, field

from autograder.checking.result import Result


@dataclass
class Record:
    student: str
    exercise: str
    fingerprint: str
    status: str  # graded, unreadable or failed
    cause: str = ""
    result: Result | None = None
    scores: dict[str, float | None] = field(default_factory=dict)  # by graded cell; None waits for a person
    answers: dict[str, str] = field(default_factory=dict)  # by graded cell, a digest of what the student wrote
    notes: list[str] = field(default_factory=list)  # repairs
    flags: list[str] = field(default_factory=list)  # what a TA should look at

    def to_json(self) -> str:
        return json.dumps(self, default=vars)

    @classmethod
    def from_json(cls, text: str) -> "Record":
        data = json.loads(text)
        return cls(**data | {"result": data["result"] and Result.from_json(data["result"])})
