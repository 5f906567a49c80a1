"""Who is signed in. It is kept in memory, so a restart signs everyone out."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass, field
from threading import Lock
from time import monotonic

from cachetools import TTLCache

from ...application import Session
from ...application.auth.tokens import digest_of

IDLE_SECONDS = 30 * 60
LONGEST_SECONDS = 12 * 3600
MOST_VISITS, MOST_FOR_ONE = 10_000, 20


@dataclass
class Visit:
    session: Session
    full_name: str
    began: float
    csrf: str = field(default_factory=lambda: secrets.token_urlsafe(32))


class Visits:
    def __init__(self, clock: Callable[[], float] = monotonic) -> None:
        self.clock = clock
        #: By the cookie's hash, with the longest unused first.
        self._visits: TTLCache[str, Visit] = TTLCache(MOST_VISITS, IDLE_SECONDS, clock)
        self._lock = Lock()

    def begin(self, session: Session, full_name: str) -> str:
        """Returns the cookie. A person's own visits make room first, so none can evict the rest."""
        cookie = secrets.token_urlsafe(32)
        # The cache's timer stands still in this block, so no visit expires while they are listed.
        with self._lock, self._visits.timer as now:
            own = [key for key, visit in self._visits.items() if visit.session.name == session.name]
            if len(own) >= MOST_FOR_ONE:
                del self._visits[own[0]]
            self._visits[digest_of(cookie)] = Visit(session, full_name, now)
        return cookie

    def find(self, cookie: str) -> Visit | None:
        key = digest_of(cookie)
        with self._lock:
            visit = self._visits.pop(key, None)
            if not visit or self.clock() - visit.began > LONGEST_SECONDS:
                return None
            self._visits[key] = visit  # Storing it again restarts its idle time.
            return visit

    def end(self, cookie: str) -> None:
        with self._lock:
            self._visits.pop(digest_of(cookie), None)
