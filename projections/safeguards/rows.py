"""What was done to guard each account, and to each entry of the exclusion register."""

from collections.abc import Iterator
from datetime import date, datetime
from typing import NamedTuple

from ...domain.accounts import account, exclusion, safeguards
from ...domain.events import Event, Recorded
from ...domain.exclusion import entries, matches
from ..projection import Handler, Projection, ProjectionTable, name_of, short_topic

_ON_AN_ACCOUNT = (
    account.AccountOpened,
    account.IdentityAmended,
    account.CustomerExcluded,
    account.CustomerReinstated,
    account.AccountClosed,
    account.AccountReopened,
    exclusion.ExclusionLifted,
    exclusion.WinningsForfeited,
    safeguards.HoldPlaced,
    safeguards.HoldReleased,
    safeguards.IdentityErased,
)
_ON_AN_ENTRY = (
    entries.EntryAdded,
    entries.EntryRestated,
    entries.RemovalProposed,
    entries.EntryLifted,
    entries.EntryErased,
)


class SafeguardRow(NamedTuple):
    """``reason`` and ``identity`` are salted hashes."""

    event: int
    time: datetime
    gaming_day: date
    actor: str
    customer: str | None
    #: An entry of the exclusion register, or the excluded account of a likely match.
    entry: str | None
    change: str
    reason: str | None
    identity: str | None


class Safeguards(Projection):
    name = "safeguards"
    tables = (ProjectionTable(SafeguardRow, "safeguard_rows", "safeguards"),)

    def handlers(self) -> dict[str, Handler]:
        return {
            **{event.topic: _on_an_account for event in _ON_AN_ACCOUNT},
            **{event.topic: _on_an_entry for event in _ON_AN_ENTRY},
            entries.AccountsLinked.topic: _linked,
            matches.MatchFound.topic: _match_found,
            matches.MatchDecided.topic: _match_decided,
        }


def _row(recorded: Recorded, change: str, customer: str | None, entry: str | None) -> SafeguardRow:
    fields = vars(recorded.event)
    return SafeguardRow(
        event=recorded.position,
        time=recorded.time,
        gaming_day=recorded.day,
        actor=recorded.actor,
        customer=customer,
        entry=entry,
        change=change,
        reason=fields.get("reason"),
        identity=fields.get("identity") if customer else None,
    )


def _on_an_account(recorded: Recorded, event: Event) -> Iterator[SafeguardRow]:
    yield _row(recorded, short_topic(recorded), name_of(recorded), None)


def _on_an_entry(recorded: Recorded, event: Event) -> Iterator[SafeguardRow]:
    yield _row(recorded, f"entry_{short_topic(recorded)}", None, name_of(recorded))


def _linked(recorded: Recorded, event: entries.AccountsLinked) -> Iterator[SafeguardRow]:
    """The event lists every account of the entry, with the new one last."""
    yield _row(recorded, "entry_linked", event.customers[-1], name_of(recorded))


def _match_found(recorded: Recorded, event: matches.MatchFound) -> Iterator[SafeguardRow]:
    yield _row(recorded, "match_found", event.customer, event.listed)


def _match_decided(recorded: Recorded, event: matches.MatchDecided) -> Iterator[SafeguardRow]:
    change = "match_confirmed" if event.same_person else "match_cleared"
    yield _row(recorded, change, event.customer, event.listed)
