"""Every wait of the simulation is for a condition, and has a limit."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Event, Lock
from typing import TypeVar

T = TypeVar("T")

PATIENCE_SECONDS = 120
#: Set when the run is over, so that no thread goes on waiting.
ENDING = Event()
_STARTING = Lock()


class Failure(Exception):
    """The venue did not do what it promises, or the simulation could not go on."""


def until(
    what: str, found: Callable[[], T | None], pause: float = 0.01, seconds: float = PATIENCE_SECONDS
) -> T:
    deadline = time.monotonic() + seconds
    while not (result := found()):
        if ENDING.wait(pause) or time.monotonic() > deadline:
            raise Failure(f"gave up waiting for {what}")
    return result


def require(holds: object, what: str) -> None:
    if not holds:
        raise Failure(f"expected that {what}")


@contextmanager
def starting() -> Iterator[None]:
    """Hold this while starting a process, so that none starts once the clean-up has begun."""
    with _STARTING:
        require(not ENDING.is_set(), "the run would go on")
        yield


def end() -> None:
    with _STARTING:
        ENDING.set()
