"""Seven exercises in probabilistic machine learning, and their autograder."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from autograder.student.lesson import Lesson

__all__ = ["Lesson"]


def __getattr__(name: str) -> object:
    # Lazy, because the worker imports this package and must load no check.
    if name == "Lesson":
        from autograder.student.lesson import Lesson

        return Lesson
    raise AttributeError(name)
