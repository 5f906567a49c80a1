"""Who is signed in. It is kept in PostgreSQL, so it outlives a restart and all services share it.

A row holds the hash of its cookie, and the rest is encrypted under the venue's key together with
that hash. So neither reading nor writing the table lets anyone become somebody.
"""

import secrets
from collections.abc import Callable
from dataclasses import dataclass
from threading import Lock
from time import time

from cachetools import TTLCache
from pydantic import BaseModel

from ...application import Casino, Session
from ...application.auth.encryption import Cipher
from ...application.auth.tokens import Claim, digest_of
from ...infrastructure.postgres.sign_ins import SignInRow, SignInTable

IDLE_SECONDS = 30 * 60
LONGEST_SECONDS = 12 * 3600
MOST_VISITS, MOST_FOR_ONE = 10_000, 20
#: How long a row outlives its last use, so that a form sent too late can be kept for its sender.
_KEPT_SECONDS = 24 * 3600
#: A row's time of use is written at most this often.
_TOUCH_SECONDS = 10


class Draft(BaseModel):
    """What somebody had typed into a form when their sign-in turned out to have ended."""

    #: The path of the page that shows the form.
    path: str
    typed: dict[str, str]


class _Stored(BaseModel):
    cookie_hash: str
    claim: Claim
    full_name: str
    csrf: str
    began: float
    used: float
    draft: Draft | None = None


@dataclass
class Visit:
    session: Session
    full_name: str
    csrf: str
    draft: Draft | None = None


class Visits:
    def __init__(self, casino: Casino, clock: Callable[[], float] = time) -> None:
        self.clock = clock
        self._casino, self._cipher = casino, Cipher(casino.context, "visit")
        self._table = SignInTable(casino.context.database, MOST_VISITS, MOST_FOR_ONE)
        #: By the cookie's hash. An upload knows its owner by this object, so it must stay the same.
        self._objects: TTLCache[str, Visit] = TTLCache(MOST_VISITS, IDLE_SECONDS)
        self._lock = Lock()

    def begin(self, session: Session, full_name: str, replaces: str = "") -> str:
        """Returns the cookie. ``replaces`` is the browser's last one, which ends.

        If that was the same person's, their draft and the forms in their other tabs stay good.
        """
        cookie, now = secrets.token_urlsafe(32), self.clock()
        stored = _Stored(
            cookie_hash=digest_of(cookie),
            claim=session.guard.claim,
            full_name=full_name,
            csrf=secrets.token_urlsafe(32),
            began=now,
            used=now,
        )
        if earlier := self._load(replaces):
            self.end(replaces)
            if earlier.claim.holder == session.name:
                stored.csrf, stored.draft = earlier.csrf, earlier.draft
        self._table.add(self._row(stored), drop_unused_since=now - _KEPT_SECONDS)
        return cookie

    def find(self, cookie: str) -> Visit | None:
        """The caller must still check that the session's token or identity is good."""
        stored, now = self._load(cookie), self.clock()
        if not stored or now - stored.used > IDLE_SECONDS or now - stored.began > LONGEST_SECONDS:
            return None
        if now - stored.used >= _TOUCH_SECONDS:
            stored.used = now
            self._table.update(self._row(stored))
        with self._lock:
            visit = self._objects.get(stored.cookie_hash) or Visit(
                Session(self._casino.context, self._casino.writer, stored.claim),
                stored.full_name,
                stored.csrf,
            )
            self._objects[stored.cookie_hash] = visit  # Storing it again restarts its idle time.
        visit.draft = stored.draft
        return visit

    def csrf_of(self, cookie: str) -> str | None:
        """What the forms of this sign-in carry, even if it has run out."""
        stored = self._load(cookie)
        return stored.csrf if stored else None

    def set_draft(self, cookie: str, draft: Draft | None) -> None:
        if stored := self._load(cookie):
            stored.draft = draft
            self._table.update(self._row(stored))

    def end(self, cookie: str) -> None:
        self._table.delete(digest_of(cookie))

    def _load(self, cookie: str) -> _Stored | None:
        encrypted = self._table.find(digest_of(cookie)) if cookie else None
        fields = self._cipher.decrypt(encrypted or "")
        # Another person's row, copied under this cookie's hash, names a different hash inside.
        return _Stored(**fields) if fields and fields["cookie_hash"] == digest_of(cookie) else None

    def _row(self, stored: _Stored) -> SignInRow:
        encrypted = self._cipher.encrypt(stored.model_dump())
        return SignInRow(stored.cookie_hash, stored.claim.holder, stored.used, encrypted)
