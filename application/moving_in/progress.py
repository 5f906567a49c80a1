"""Telling the caller how far an import has got."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")

_watcher: ContextVar[Callable[[int, int], None] | None] = ContextVar("watcher", default=None)


@contextmanager
def watching(progress: Callable[[int, int], None]) -> Iterator[None]:
    """``progress`` is told the steps done and the steps in all.

    It hears of commands that are decided in this thread, as those of a program's only sender are.
    """
    token = _watcher.set(progress)
    try:
        yield
    finally:
        _watcher.reset(token)


def counted_off(rows: Collection[T], part: int = 1, parts: int = 1) -> Iterator[T]:
    """For work that goes through the rows in several parts, say which this is."""
    progress = _watcher.get()
    for done, row in enumerate(rows, 1):
        yield row
        if progress:
            progress((part - 1) * len(rows) + done, parts * len(rows))
