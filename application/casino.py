"""The library's entry: one venue, opened."""

import shutil
from collections.abc import Mapping
from contextlib import suppress
from datetime import time
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from eventsourcing.application import Application

from ..domain.refusal import Refusal
from ..domain.venue.controls import Controls, change
from ..domain.venue.provider_links import ProviderIdentity, ProviderLink
from ..infrastructure.crypto.policy import policy_text, read_policy
from ..infrastructure.errors import DamagedLog, Unavailable
from ..infrastructure.settings import Settings
from ..projections.follower import Progress
from . import venues
from .auth.allowed import allowed
from .auth.guards import DatabaseGuard
from .auth.identities import identity_hash
from .auth.throttle import Throttle
from .auth.tokens import THE_SYSTEM, BadToken, Claim, actor_of, claim_of, holder_kind
from .casework.guard import CaseworkGuard
from .casework.session import Casework
from .commands.access import RecordAccess
from .commands.provider_links import ConfirmLink, link_view
from .commands.staff import FoundVenue
from .context import Clock, Context
from .days import ending
from .days.day_records import restore_figures
from .queries.reader import Reader
from .replies.provider_links import LinkReply
from .replies.tables import AllowedCommand
from .session import Session
from .writing.writer import Writer

if TYPE_CHECKING:
    from .proof.witnesses.cosigning import Cosigning


def _settings(home: str | Path | None, database_url: str | None) -> Settings:
    given = {"home": home, "database_url": database_url}
    return Settings(**{name: value for name, value in given.items() if value is not None})  # type: ignore[arg-type]


class Casino(Reader):
    """One venue. Reading needs only access to the database; writing needs a token.

    Threads may share it. Close it, or use it in a ``with`` block.
    """

    guard: DatabaseGuard

    def __init__(self, context: Context) -> None:
        self.context = context
        self.writer = Writer(context)
        self.guard = DatabaseGuard(context, self.writer)
        #: Sends Croupier's own commands, such as a table's time-outs.
        self.system = Session(context, self.writer, THE_SYSTEM)
        # The log is for ever, so a stranger must not be able to fill it with failures.
        self._failures = Throttle(most=10, seconds=3600)
        context.cosigned = self._cosigned

    @property
    def witnesses(self) -> "Cosigning | None":
        """Those of CROUPIER_WITNESSES, whose file is read once. Raises BadInput if it is bad."""
        return self._witnesses

    @cached_property
    def _witnesses(self) -> "Cosigning | None":
        if not (path := self.context.settings.witnesses):
            return None
        # Here, so that a venue with no witnesses starts without an HTTP client.
        from .proof.witnesses.cosigning import Cosigning

        return Cosigning(self.context, read_policy(policy_text(path.expanduser())), self.system.do)

    def _cosigned(self, note: str, seconds: float = 5) -> str:
        """A checkpoint with the cosignatures that any witnesses give within ``seconds``.

        Where a witness has already cosigned a later checkpoint, the result is the latest.
        """
        return self.witnesses.cosigned(note, seconds) if self.witnesses else note

    @classmethod
    def create(
        cls,
        name: str,
        *,
        currency: str,
        time_zone: str,
        cutoff: str | time = "06:00",
        administrator: str = "Administrator",
        retention_years: int = 10,
        simulation: bool = False,
        home: str | Path | None = None,
        database_url: str | None = None,
        clock: Clock | None = None,
        seed: int | None = None,
        currency_digits: int | None = None,
        controls: str | Mapping[str, Any] | None = None,
    ) -> tuple[Self, str]:
        """Create a venue. Returns it with its first administrator's token, which is shown once.

        ``currency_digits`` is how many decimal places amounts have. Without it, ISO 4217 decides.
        ``controls`` is a preset's name, or some controls by name with an optional ``preset``.
        """
        charter = venues.draft_charter(
            name,
            currency,
            time_zone,
            cutoff,
            retention_years,
            simulation=simulation,
            currency_digits=currency_digits,
        )
        wanted = {"preset": controls} if isinstance(controls, str) else dict(controls or {})
        chosen = change(Controls(), wanted.pop("preset", None), wanted, charter.money)
        founding = FoundVenue(
            full_name=administrator, grant=("administrator",), controls=chosen if controls else None
        )
        casino = cls(venues.prepare(_settings(home, database_url), charter, clock, seed))
        try:
            answer = casino.system.do(founding)
        except (DamagedLog, Refusal):
            # Another creation won the race, and its first event has a tag from other keys.
            casino.close()
            shutil.rmtree(casino.context.folder)
            raise Refusal("venue_exists", f"the venue {name} exists already") from None
        except BaseException:
            casino.close()
            raise
        return casino, answer["token"]

    @classmethod
    def open(
        cls,
        name: str | None = None,
        *,
        home: str | Path | None = None,
        database_url: str | None = None,
        clock: Clock | None = None,
        seed: int | None = None,
        keyless: bool = False,
    ) -> Self:
        """Open a venue. ``keyless`` is for an auditor who reads without the venue's keys."""
        return cls(venues.find(_settings(home, database_url), name, clock, seed, keyless=keyless))

    @property
    def store(self) -> Application[str]:
        """The venue as an eventsourcing Application, for reading. Write through a Session."""
        return self.context.store

    def close(self) -> None:
        self.writer.close()
        self.context.store.close()
        self.context.casework.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def sign_in(self, token: str) -> Session:
        """The sign-in is recorded, as is a failure with a token that names a real holder."""
        claim = claim_of(token)
        return self._sign_in(claim, f"token {claim.number}")

    def casework(self, token: str) -> Casework:
        """Sign a compliance officer in to casework. Only the casework log records it."""
        claim = claim_of(token)
        casework = Casework(self.context, claim)
        casework.guard.sign_in(f"token {claim.number}")
        return casework

    def link_of(self, issuer: str, subject: str) -> LinkReply | None:
        """The member of staff to whom an identity at the identity provider is linked, if any."""
        link = self._link(issuer, subject)
        return link_view(link) if link else None

    def sign_in_from_provider(
        self, issuer: str, subject: str, *, casework: bool = False
    ) -> Session:
        """For a caller that has itself checked the provider's ID token, as the console does.

        The first such sign-in makes the identity that member of staff's for good.
        With ``casework``, it needs compliance, and is recorded in the casework log instead.
        """
        link = self._link(issuer, subject)
        if not link or not link.identity_hash:
            raise BadToken("not_linked", "that identity is not linked to a member of staff")
        claim = Claim(link.name, digest=link.identity_hash, link=link.number)
        try:
            if casework:
                CaseworkGuard(self.context, claim).sign_in("identity provider")
                session = Session(self.context, self.writer, claim)
            else:
                session = self._sign_in(claim, "identity provider")
        except BadToken:
            raise BadToken("staff_removed", f"{link.name} can no longer sign in") from None
        if not link.confirmed:
            session.do(ConfirmLink())
        return session

    def _link(self, issuer: str, subject: str) -> ProviderLink | None:
        load, hashed = self.context.aggregates.load, identity_hash(self.context, issuer, subject)
        staff = load(ProviderIdentity, hashed).staff
        link = load(ProviderLink, staff) if staff else None
        return link if link and link.identity_hash == hashed else None

    def _sign_in(self, claim: Claim, means: str) -> Session:
        session = Session(self.context, self.writer, claim)
        try:
            session.guard.actor()
        except BadToken:
            known = self.context.aggregates.load(holder_kind(claim.holder), claim.holder).exists
            if known and self._failures.admit(claim.holder):
                self.guard.note("sign_in_refused", claim.holder)
            raise
        with suppress(Unavailable):
            session.do(RecordAccess(activity="sign_in", subject=means))
        return session

    def allowed(self, table: str, person: str) -> list[AllowedCommand]:
        """The commands that a customer or member of staff could send to a table now."""
        actor = actor_of(self._load(holder_kind(person.upper()), person))
        with self.context.tables.current(table) as state:
            return allowed(self.context, state, actor, for_themselves=False)

    def rebuild(self, progress: Progress | None = None) -> int:
        """Build the projections again from the log. Returns the position reached."""
        position = self.context.follower.rebuild(progress)
        ending.restore_states(self.context)
        restore_figures(self.context)
        return position

    def end_days(self) -> list[str]:
        """End, in order, every gaming day whose cut-off has passed. Gives those that it ended."""
        return [ended.day.isoformat() for ended in ending.end_days(self.system)]
