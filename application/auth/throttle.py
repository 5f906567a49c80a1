"""A limit on how often something may happen, for each of many keys, in bounded memory."""

from collections import OrderedDict
from collections.abc import Callable
from threading import Lock
from time import monotonic

_MOST_KEYS = 100_000


class Throttle:
    """At most ``most`` for a key in the ``seconds`` that follow the first of them."""

    def __init__(self, most: int, seconds: float, clock: Callable[[], float] = monotonic) -> None:
        self._most, self._seconds, self._clock = most, seconds, clock
        self._windows: OrderedDict[str, tuple[float, int]] = OrderedDict()
        self._lock = Lock()

    def wait(self, key: str) -> float:
        """How many seconds until another would be admitted."""
        ends, count = self._windows.get(key, (0.0, 0))
        return max(0.0, ends - self._clock()) if count >= self._most else 0.0

    def admit(self, key: str) -> bool:
        """Count one, and say whether it is within the limit."""
        with self._lock:
            now = self._clock()
            ends, count = self._windows.pop(key, (0.0, 0))
            if ends <= now:
                ends, count = now + self._seconds, 0
            self._windows[key] = (ends, count + 1)
            if len(self._windows) > _MOST_KEYS:
                self._windows.popitem(last=False)
            return count < self._most
