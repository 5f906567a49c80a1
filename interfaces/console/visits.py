"""Who is signed in. It is kept in PostgreSQL, so it outlives a restart and all services share it.

A row holds the hash of its cookie, and the rest is encrypted under the venue's key together with
that hash. So neither reading nor writing the table lets anyone become somebody.

Casework has a table and a record of access of its own. A sign-in begins in the one that its first
page belongs to, and is copied to the other, and recorded there, if it goes on to a page of that.
"""

import secrets
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from threading import Lock
from time import time

from cachetools import TTLCache
from eventsourcing.persistence import IntegrityError
from pydantic import BaseModel

from ...application import BadToken, Casino, CroupierError, Session
from ...application.auth.encryption import Cipher
from ...application.auth.tokens import Claim, digest_of
from ...application.casework.guard import CaseworkGuard
from ...infrastructure.postgres.sign_ins import SignInRow, SignInTable
from ..service.secrecy import is_casework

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

    @cached_property
    def _casework_table(self) -> SignInTable:
        return SignInTable(self._casino.context.casework.store.database, MOST_VISITS, MOST_FOR_ONE)

    def _table_of(self, casework: bool) -> SignInTable:
        return self._casework_table if casework else self._table

    def begin(
        self, session: Session, full_name: str, replaces: str = "", *, casework: bool = False
    ) -> str:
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
        if earlier := self._load(replaces, casework) or self._load(replaces, not casework):
            self.end(replaces)
            if earlier.claim.holder == session.name:
                stored.csrf = earlier.csrf
                if earlier.draft and is_casework(earlier.draft.path) == casework:
                    stored.draft = earlier.draft
        self._table_of(casework).add(self._row(stored), drop_unused_since=now - _KEPT_SECONDS)
        return cookie

    def find(self, cookie: str, *, casework: bool = False, copy: bool = True) -> Visit | None:
        """The caller must still check that the session's token or identity is good.

        Without ``copy``, a sign-in in the other table is found but left there, and unrecorded.
        """
        now = self.clock()
        if stored := self._live(cookie, casework, now):
            if now - stored.used >= _TOUCH_SECONDS:
                stored.used = now
                self._table_of(casework).update(self._row(stored))
        elif stored := self._live(cookie, not casework, now):
            stored.used, stored.draft = now, None
            if copy:
                self._copy(stored, casework)
        else:
            return None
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
        stored = self._load(cookie, casework=False) or self._load(cookie, casework=True)
        return stored.csrf if stored else None

    def set_draft(self, cookie: str, draft: Draft | None, *, casework: bool = False) -> None:
        if stored := self._load(cookie, casework):
            stored.draft = draft
            self._table_of(casework).update(self._row(stored))

    def end(self, cookie: str) -> None:
        self._table.delete(digest_of(cookie))
        if self._load(cookie, casework=True):
            self._casework_table.delete(digest_of(cookie))

    def _copy(self, stored: _Stored, casework: bool) -> None:
        context, claim = self._casino.context, stored.claim
        means = "identity provider" if claim.link else f"token {claim.number}"
        # The page itself turns such a person away. A browser's other tab may have copied it first.
        with suppress(BadToken, IntegrityError):
            guard = CaseworkGuard(context, claim)
            if not casework:
                Session(context, self._casino.writer, claim).guard.note("sign_in", means)
            elif guard.allows("casework"):
                guard.note("sign_in", means)
            else:
                return
            table = self._table_of(casework)
            table.delete(stored.cookie_hash)
            table.add(self._row(stored), drop_unused_since=stored.used - _KEPT_SECONDS)

    def _live(self, cookie: str, casework: bool, now: float) -> _Stored | None:
        stored = self._load(cookie, casework)
        if not stored or now - stored.used > IDLE_SECONDS or now - stored.began > LONGEST_SECONDS:
            return None
        return stored

    def _load(self, cookie: str, casework: bool) -> _Stored | None:
        try:
            encrypted = self._table_of(casework).find(digest_of(cookie)) if cookie else None
        except CroupierError:
            if casework:  # A service with no way into casework still serves every other page.
                return None
            raise
        fields = self._cipher.decrypt(encrypted or "")
        # Another person's row, copied under this cookie's hash, names a different hash inside.
        return _Stored(**fields) if fields and fields["cookie_hash"] == digest_of(cookie) else None

    def _row(self, stored: _Stored) -> SignInRow:
        encrypted = self._cipher.encrypt(stored.model_dump())
        return SignInRow(stored.cookie_hash, stored.claim.holder, stored.used, encrypted)
