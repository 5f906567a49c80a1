"""The check before all casework, and the record of it, which goes to the casework log alone."""

from contextlib import suppress

from ...domain.refusal import CroupierError
from ...domain.venue.access import Activity
from ..auth.guards import Guard
from ..auth.permissions import READING
from ..auth.tokens import Actor, BadToken, Claim, Denied, authenticate, holder_kind
from ..context import Context

ROLE = "compliance"


class CaseworkGuard(Guard):
    def __init__(self, context: Context, claim: Claim) -> None:
        self._context, self.claim = context, claim

    def actor(self) -> Actor:
        """The holder and their roles as they are now. Raises BadToken if the token has ended."""
        return authenticate(self.claim, self._context.aggregates.load)

    def sign_in(self, means: str) -> None:
        try:
            self.permit("casework")
        except BadToken:
            holder = self.claim.holder
            if self._context.aggregates.load(holder_kind(holder), holder).exists:
                self._note_failure("sign_in_refused", holder)
            raise
        self.note("sign_in", means)

    def allows(self, reading: str) -> bool:
        roles = self.actor().roles
        return ROLE in roles and (reading not in READING or bool(roles & READING[reading][1]))

    def permit(self, reading: str, about: str | None = None) -> None:
        """``reading`` is one of the venue's kinds of reading, or any word for casework's own."""
        if not self.allows(reading):
            self._note_failure("denied", reading)
            raise Denied("forbidden", f"casework needs the role {ROLE}")

    def note(self, activity: Activity, subject: str) -> None:
        """What cannot be recorded is not shown, so casework cannot be read on a standby."""
        self._context.casework.note(self.claim.holder, activity, subject)

    def _note_failure(self, activity: Activity, subject: str) -> None:
        """Whoever is turned away learns nothing of the log, not even that it is out of order."""
        if self._context.casework.failures.admit(self.claim.holder):
            with suppress(CroupierError):
                self.note(activity, subject)
