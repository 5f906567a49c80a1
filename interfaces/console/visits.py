"""Who is signed in. It is kept in memory, so a restart signs everyone out."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass, field
from threading import Lock
from time import monotonic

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
    seen: float
    csrf: str = field(default_factory=lambda: secrets.token_urlsafe(32))


class Visits:
    def __init__(self, clock: Callable[[], float] = monotonic) -> None:
        self.clock = clock
        #: By the cookie's hash, with the longest unused first.
        self._visits: dict[str, Visit] = {}
        self._lock = Lock()

    def begin(self, session: Session, full_name: str) -> str:
        """Returns the cookie. A person's own visits make room first, so none can evict the rest."""
        cookie, now = secrets.token_urlsafe(32), self.clock()
        with self._lock:
            own = [key for key, visit in self._visits.items() if visit.session.name == session.name]
            if len(own) >= MOST_FOR_ONE:
                del self._visits[own[0]]
            elif len(self._visits) >= MOST_VISITS:
                del self._visits[next(iter(self._visits))]
            self._visits[digest_of(cookie)] = Visit(session, full_name, now, now)
        return cookie

    def find(self, cookie: str) -> Visit | None:
        key, now = digest_of(cookie), self.clock()
        with self._lock:
            visit = self._visits.pop(key, None)
            if not visit or now - visit.seen > IDLE_SECONDS or now - visit.began > LONGEST_SECONDS:
                return None
            visit.seen = now
            self._visits[key] = visit
            return visit

    def end(self, cookie: str) -> None:
        with self._lock:
            self._visits.pop(digest_of(cookie), None)
