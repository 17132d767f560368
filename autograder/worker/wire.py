"""What crosses between grader and worker. Requests are pickled; replies, being untrusted, are JSON and floats."""

import json
import math
import pickle
import struct
from dataclasses import dataclass, field
from typing import IO, Any

import numpy as np

MAX_REPLY_BYTES = 64 * 2**20
PROBE_SECONDS = 1
SIZES = struct.Struct("<QQ")

# A result as plain data: a float, a float array, a list of results, or words for anything else ("None").
Value = Any


@dataclass(frozen=True)
class Seed:
    """An argument that arrives as `np.random.default_rng(number)`."""

    number: int


@dataclass(frozen=True)
class Call:
    """A call of a student's function. An argument that is itself a Call arrives as its result."""

    function: str
    args: tuple[Any, ...]
    probe: bool = False  # an experiment for a diagnosis: it gets little time, and affects no mark


@dataclass
class Reply:
    value: Value = None
    error: str = ""  # an exception's type, or unwritten, timeout or crash
    message: str = ""
    changed: list[int] = field(default_factory=list)  # positions of the arguments that were overwritten


def send_request(stream: IO[bytes], request: tuple[Any, ...]) -> None:
    pickle.dump(request, stream, protocol=pickle.HIGHEST_PROTOCOL)
    stream.flush()


def send_reply(stream: IO[bytes], reply: Reply) -> None:
    arrays: list[np.ndarray] = []

    def stash(array: np.ndarray) -> dict[str, tuple[int, ...]]:
        arrays.append(np.ascontiguousarray(array, dtype=float).reshape(-1))
        return {"shape": array.shape}

    head = json.dumps([reply.value, reply.error, reply.message, reply.changed], default=stash).encode()
    stream.write(SIZES.pack(len(head), sum(array.nbytes for array in arrays)) + head)
    for array in arrays:
        stream.write(array.data)
    stream.flush()


def receive_reply(stream: IO[bytes]) -> Reply | None:
    """None if the worker died or sent anything but a reply."""
    try:
        head_size, body_size = SIZES.unpack(stream.read(SIZES.size))
        if head_size > MAX_REPLY_BYTES // 16 or body_size > MAX_REPLY_BYTES:
            return None
        head, numbers = stream.read(head_size), np.frombuffer(stream.read(body_size))

        def take(entry: dict[str, list[int]]) -> np.ndarray:
            nonlocal numbers
            size = math.prod(entry["shape"])
            array, numbers = numbers[:size].reshape(entry["shape"]), numbers[size:]
            return array

        value, error, message, changed = json.loads(head, object_hook=take)
        text = str(message)[:2000].encode(errors="replace").decode()
        return Reply(value, str(error)[:100], text, [int(position) for position in changed])
    except (struct.error, ValueError, TypeError, KeyError, OverflowError, RecursionError, OSError):
        return None
