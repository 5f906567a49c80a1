"""A limit on how often something may happen, for each of many keys, in bounded memory."""

from collections.abc import Callable
from dataclasses import dataclass
from threading import Lock
from time import monotonic

from cachetools import TTLCache

_MOST_KEYS = 100_000


@dataclass
class _Window:
    ends: float
    count: int = 0


class Throttle:
    """At most ``most`` for a key in the ``seconds`` that follow the first of them.

    The ``limits`` package counts the same way, but its memory storage has no bound on the number
    of keys, and some keys are the addresses of strangers.
    """

    def __init__(self, most: int, seconds: float, clock: Callable[[], float] = monotonic) -> None:
        self._most, self._seconds, self._clock = most, seconds, clock
        self._windows: TTLCache[str, _Window] = TTLCache(_MOST_KEYS, seconds, clock)
        self._lock = Lock()

    def wait(self, key: str) -> float:
        """How many seconds until another would be admitted."""
        with self._lock:
            window = self._windows.get(key)
        return max(0.0, window.ends - self._clock()) if window and window.count >= self._most else 0

    def admit(self, key: str) -> bool:
        """Count one, and say whether it is within the limit."""
        with self._lock:
            window = self._windows.setdefault(key, _Window(self._clock() + self._seconds))
            window.count += 1
            return window.count <= self._most
