"""A coup's replay and the ledger, from day packs whose events have been proved."""

from collections.abc import Iterator
from functools import partial
from itertools import chain

from ....domain.events import Posting, Recorded, reference_of
from ....domain.games.punto_banco.dealing_errors import ShoeResultDiffered
from ....domain.mispays.events import Mispays
from ....domain.refusal import NotFound
from ....domain.registry import POSTINGS
from ....domain.table.coup_events import BetRefused, CoupOpened
from ....domain.table.shoe_events import ShoeRetired
from ....domain.table.state import Table
from ....domain.venue.venue import VenueCreated
from ....infrastructure.errors import DamagedLog
from ....infrastructure.eventstore.recorder import NO_LIMIT
from ...queries.views import View
from ...replay.dossier import Dossier, corrections_of, expect, through_the_end
from ...replay.story import tell
from ...replies.replays import Replay
from .check import CheckedPacks
from .store import PackStore

_POSTING_TOPICS = frozenset(posting.topic for posting in POSTINGS)


def _proved(packs: CheckedPacks) -> tuple[VenueCreated, PackStore]:
    if packs.charter is None or packs.store is None:
        _, code, message = packs.report.findings.listed[0]
        raise DamagedLog(code, message)
    return packs.charter, packs.store


def replay(packs: CheckedPacks, coup: str) -> Replay:
    """As the venue tells it, except that staff are ids and no reason is given."""
    (charter, store), coup = _proved(packs), coup.strip().upper()
    stream = Table.stream_of(coup.partition("-")[0])
    openings = store.named(stream, CoupOpened.topic, f'"{coup}"') if coup.isprintable() else ()
    opening = next((one for one in openings if vars(one.event)["coup"] == coup), None)
    run = through_the_end(_unbroken(store, stream, opening.version)) if opening else []
    held = (source.stretch.holds(one.position) for source in packs.sources for one in run)
    if not any(held):
        raise NotFound("unknown_coup", f"no coup {coup[:40]!r} was played in these packs' days")
    opened, event = expect(run[0], CoupOpened), partial(_event, store, stream)
    inside = range(opened.previous_end + 1, run[-1].version + 1)
    prelude = list(_unbroken(store, stream, inside.start, run[0].version))
    refusals = sorted(
        (
            one
            for kind in (BetRefused, ShoeResultDiffered)
            for one in store.named(stream, kind.topic, f'"{coup}"')
        ),
        key=lambda one: one.version,
    )
    retirements = store.named(stream, ShoeRetired.topic)
    dossier = Dossier(
        charter=charter,
        rules=event(opened.rules_version),
        shoe=event(opened.shoe_version),
        prelude=prelude[:-1],
        run=run,
        refusals=[one for one in refusals if one.version not in inside],
        retirement=next((r for r in retirements if vars(r.event)["shoe"] == opened.shoe), None),
        corrections=corrections_of(lambda name: _unbroken(store, name, 1), coup),
        mispays=list(_unbroken(store, Mispays.stream_of(coup), 1)),
    )
    if prelude[-1:] != run[:1]:
        raise DamagedLog("missing_event", f"the packs leave out events that led up to {coup}")
    return tell(dossier, {})


def _event(store: PackStore, stream: str, version: int) -> Recorded:
    for row in store.versions(stream, version, version):
        return store.read(row)
    raise DamagedLog("missing_event", f"the packs leave out version {version} of {stream}")


def _unbroken(
    store: PackStore, stream: str, first: int, last: int = NO_LIMIT
) -> Iterator[Recorded]:
    """A stream's events from a version on, as far as the first that the packs lack."""
    due = first
    for row in store.versions(stream, first, last):
        if not store.quarantined.stand_in_for(row):
            if row.originator_version != store.next_version(stream, due):
                return
            due = row.originator_version + 1
        yield store.read(row)


def ledger(packs: CheckedPacks) -> Iterator[View]:
    """The rows of the ledger report for the packs' days."""
    charter, store = _proved(packs)
    plain, local = charter.money.plain, charter.calendar.local
    for source in packs.sources:
        balances = store.state(source.stretch.before).balances
        for row in chain.from_iterable(source.batches(None, None)):
            if row.topic not in _POSTING_TOPICS:
                continue
            recorded = store.read(row)
            if not isinstance(posting := recorded.event, Posting):
                continue
            amount = posting.amount
            for account, debit, credit in ((posting.debit, amount, 0), (posting.credit, 0, amount)):
                balances[account] = balances.get(account, 0) + credit - debit
                yield {
                    "transfer": posting.transfer,
                    "time": local(recorded.time).isoformat(),
                    "gaming_day": recorded.day.isoformat(),
                    "kind": posting.kind,
                    "account": account,
                    "debit": plain(debit),
                    "credit": plain(credit),
                    "balance": plain(balances[account]),
                    "coup": vars(posting).get("coup"),
                    "event": recorded.position,
                    "reference": reference_of(posting),
                    "actor": recorded.actor,
                }
