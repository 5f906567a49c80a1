"""What stands before every reading: the check that it is allowed, and the record of access."""

import logging
import re
from abc import ABC, abstractmethod

from ...domain.venue.access import Activity
from ...infrastructure.errors import DamagedLog, Unavailable
from ..commands.access import RecordAccess
from ..context import Context
from ..writing.writer import Writer
from .permissions import READING
from .tokens import CUSTOMER, THE_DATABASE, Actor, Claim, Denied, authenticate, claim_of

_CUSTOMER_ID = re.compile(r"C[0-9]{1,9}")
_log = logging.getLogger("croupier.access")


class Guard(ABC):
    @abstractmethod
    def permit(self, reading: str, about: str | None = None) -> str | None:
        """Raise Denied unless allowed. Returns the customer to whom the reading is confined."""

    def allows(self, reading: str) -> bool:
        """Whether a part of a reply may be shown. A no is not recorded as a denial."""
        return True

    @abstractmethod
    def note(self, activity: Activity, subject: str) -> None:
        """Add an entry to the record of access."""


class TokenGuard(Guard):
    """A token's holder reads what their roles allow."""

    def __init__(self, context: Context, writer: Writer, claim: Claim) -> None:
        self._context, self._writer, self.claim = context, writer, claim

    def actor(self) -> Actor:
        """The holder and their roles as they are now. Raises BadToken if the token has ended."""
        return authenticate(self.claim, self._context.aggregates.load)

    def allows(self, reading: str) -> bool:
        return bool(self.actor().roles & READING[reading][1])

    def permit(self, reading: str, about: str | None = None) -> str | None:
        actor, (_, roles) = self.actor(), READING[reading]
        only = actor.name if CUSTOMER in actor.roles else None
        if not actor.roles & roles:
            why = f"reading {reading} needs the role {' or '.join(sorted(roles))}"
        elif only and about not in (None, only):
            why = "a customer's token reads only for that customer"
        else:
            return only
        names_customer = about and _CUSTOMER_ID.fullmatch(about)
        self.note("denied", f"{reading} {about}" if names_customer else reading)
        raise Denied("forbidden", why)

    def note(self, activity: Activity, subject: str) -> None:
        """On a replica, or after a loss, no retry could record it, and reading must go on."""
        try:
            self._writer.do(RecordAccess(activity=activity, subject=subject), self.claim)
        except Unavailable as error:
            if error.code not in ("database_forbids", "history_lost"):
                raise
            holder = self.claim.holder
            _log.warning("%s %s by %s was not recorded (%s)", activity, subject, holder, error.code)


class DatabaseGuard(Guard):
    """Whoever can reach the database could read it anyway, so they need no token."""

    def __init__(self, context: Context, writer: Writer) -> None:
        self._context, self._writer = context, writer
        self._named: TokenGuard | None = None

    def read_as(self, token: str) -> None:
        """Record later look-ups and exports under this token's holder."""
        named = TokenGuard(self._context, self._writer, claim_of(token))
        named.actor()
        self._named = named

    def permit(self, reading: str, about: str | None = None) -> None:
        """One who has said who they are sees alerts or day packs only if their roles allow it."""
        if reading in ("alerts", "day_packs") and self._named:
            self._named.permit(reading)

    def note(self, activity: Activity, subject: str) -> None:
        """A reader who cannot write, such as an auditor or a replica's user, still reads."""
        claim = self._named.claim if self._named else THE_DATABASE
        login = None if self._named else self._context.login
        try:
            self._writer.do(RecordAccess(activity=activity, subject=subject, login=login), claim)
        except (Unavailable, DamagedLog) as error:
            _log.warning("this %s was not recorded (%s)", activity.replace("_", " "), error.code)
