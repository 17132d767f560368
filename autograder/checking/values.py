"""Results as tuples of arrays: reading them from plain data, comparing them and writing them out."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from autograder.worker.wire import Call, Seed, Value

Parts = tuple[np.ndarray, ...]
Shape = tuple[int | None, ...]
RTOL, ATOL = 1e-5, 1e-6  # room for guards such as + 1e-12, and for any order of summation
SHOWN_IN_FULL = 24


class Misshapen(ValueError):
    """Completes the sentence "f(…) …"."""


def split(value: Value, names: Sequence[str]) -> Parts:
    """One array for each name that the function returns; no names means a single result."""
    if isinstance(value, str):
        raise Misshapen(f"returned {value}")
    if not names:
        return (_array(value, ""),)
    count = len(value) if isinstance(value, list) or np.ndim(value) else 1
    if count != len(names):
        raise Misshapen(f"returned {count} value{'s' * (count != 1)}; expected {len(names)}: ({', '.join(names)})")
    return tuple(_array(part, f" as {name}") for part, name in zip(value, names, strict=True))


def _array(value: Value, role: str) -> np.ndarray:
    try:
        if not isinstance(value, str) and value is not None:
            return np.asarray(value, dtype=float)
    except (ValueError, TypeError, OverflowError):
        value = "items that do not form one array of numbers"
    raise Misshapen(f"returned {value}{role}")


def fitted(part: np.ndarray, shape: Shape) -> np.ndarray | None:
    """The part if it has that shape (None is any length). A one-element array counts as a number."""
    if shape == () and part.size == 1:
        return part.reshape(())
    fits = part.ndim == len(shape) and all(want in (None, have) for have, want in zip(part.shape, shape, strict=True))
    return part if fits else None


def close(got: np.ndarray, expected: np.ndarray, rtol: float = RTOL, atol: float = ATOL) -> bool:
    """Same shape and values. NaN matches only NaN."""
    part = got if got.shape == expected.shape else fitted(got, expected.shape)
    if part is None or not part.size:
        return part is not None
    near = (np.abs(part - expected) <= atol + rtol * np.abs(expected)) & np.isfinite(expected)
    return bool(near.all() or (near | (part == expected) | (np.isnan(part) & np.isnan(expected))).all())


def show(value: Any, digits: int = 6) -> str:
    if isinstance(value, Seed):
        return f"default_rng({value.number})"
    if isinstance(value, Call):
        return f"{value.function}({', '.join(map(show, value.args))})"
    array = np.asarray(value)
    if array.ndim == 0:
        return str(value) if isinstance(value, int) else f"{float(array):.{digits}g}"
    if array.size > SHOWN_IN_FULL:
        return f"<array of shape {array.shape}>"
    return f"[{', '.join(show(row, digits) for row in array)}]"


def show_shape(shape: Shape) -> str:
    return "one number" if shape == () else f"an array of shape {shape}".replace("None", "any")
