"""What a pack's events show about its coup, once each is known to be in the log."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from ....domain import ledger
from ....domain.corrections.events import (
    CorrectionApproved,
    CorrectionRejected,
    CorrectionRequested,
    Corrections,
    CoupCorrected,
)
from ....domain.events import Event, Recorded
from ....domain.games.punto_banco.dealing_errors import ShoeResultDiffered
from ....domain.linked_events import notices
from ....domain.mispays.events import Mispays
from ....domain.refusal import CroupierError
from ....domain.table.bank import Bank, BankMoved, BankOpened
from ....domain.table.coup_events import (
    CoupEnded,
    CoupOpened,
    CoupSettled,
    PlayedCard,
    StakeRefused,
)
from ....domain.table.floor_events import RulesChanged, TenureBegun
from ....domain.table.shoe_events import CardTaken, ShoeCut, ShoeLoaded, ShoeRetired, ShoeShuffled
from ....domain.table.state import Table
from ....domain.venue.quarantine import RowQuarantined
from ....domain.venue.spent import VersionSpent, stand_in
from ....domain.venue.venue import THE_VENUE, Venue, VenueCreated
from ...queries.views import View
from ...replay.dossier import Dossier, expect, name_of
from ...replay.story import tell
from ..shoe_proof import check_shoe
from .adjustments import tell_adjustments

#: Beyond these, a sealed but absurd event could keep the checker busy for ever.
_MOST_DECKS, _MOST_DIGITS = 12, 18

Stream = Mapping[int, Recorded]


class Incomplete(Exception):
    """The events are not enough to decide the coup again."""


@dataclass(frozen=True)
class Examination:
    dossier: Dossier
    story: View
    findings: list[str]
    #: Those made under a dispute about the coup.
    adjustments: list[View]

    def undecided_corrections(self) -> list[str]:
        """Those that the pack shows as asked for, and as neither approved nor rejected."""
        events = self.dossier.corrections
        decided = _corrections_named(_of(events, CorrectionApproved, CorrectionRejected))
        return sorted(_corrections_named(_of(events, CorrectionRequested)) - decided)


def examine(coup: str, events: Iterable[Recorded]) -> Examination:
    """Each event's part comes from its own content, never from where the pack put it."""
    streams: dict[str, dict[int, Recorded]] = {}
    events = list(events)
    for order in _of(events, RowQuarantined):
        events.append(stand_in(order, expect(order, RowQuarantined).stream or ""))
    for recorded in sorted(events, key=lambda recorded: recorded.version):
        stream = streams.setdefault(recorded.stream, {})
        if recorded.version in stream:
            raise Incomplete(f"version {recorded.version} of {recorded.stream} is there twice")
        stream[recorded.version] = recorded
    try:
        case = _Case(coup, streams)
        story = tell(case.dossier, {})
        adjustments = tell_adjustments(case.dossier.charter, events)
        findings = [*case.links(), *case.positions(), *case.bank(), *story["differences"]]
        findings += case.partial_corrections()
        if story["shuffle"] == "proved":
            findings += case.earlier_cards()
    except CroupierError as error:
        raise Incomplete(error.message) from None
    except (LookupError, ValueError, ArithmeticError, OSError):
        raise Incomplete(f"the events of {coup} hold values that no table could have") from None
    return Examination(case.dossier, story, findings, adjustments)


def bank_movements(table: str, events: Iterable[Recorded]) -> dict[str, list[BankMoved]]:
    """What each Bank's stream must say of these events of a table."""
    due: dict[str, list[BankMoved]] = {}
    source = Table(name=table)
    for recorded in events:
        for _, name, notice in notices(source, recorded.event):
            if isinstance(notice, BankMoved):
                due.setdefault(Bank.stream_of(name), []).append(notice)
    return due


def _of(events: Iterable[Recorded], *kinds: type[Event]) -> list[Recorded]:
    return [recorded for recorded in events if isinstance(recorded.event, kinds)]


def _corrections_named(events: Iterable[Recorded]) -> set[str]:
    return {vars(recorded.event)["correction"] for recorded in events}


def _played(events: Iterable[Recorded]) -> list[Recorded]:
    return [recorded for recorded in events if not isinstance(recorded.event, VersionSpent)]


class _Case:
    def __init__(self, coup: str, streams: Mapping[str, Stream]) -> None:
        self.coup, self.streams, self.table = coup, streams, coup.partition("-")[0]
        self.stream = Table.stream_of(self.table)
        self.events = list(streams.get(self.stream, {}).values())
        first, last = self._own(CoupOpened, "opening"), self._own(CoupEnded, "end")
        self.opened = opened = expect(first, CoupOpened)
        if not opened.previous_end < first.version < last.version:
            raise Incomplete(f"the opening and the end of {coup} are out of order")
        self.before = [recorded for recorded in self.events if recorded.version < first.version]
        self.previous = (
            expect(self._at(self.stream, opened.previous_end), CoupEnded)
            if opened.previous_end
            else None
        )
        end = max(one.version for one in self.events if one.command == last.command)
        inside = range(opened.previous_end + 1, end + 1)
        of_shoe = streams.get(Corrections.stream_of(coup.rpartition("-")[0]), {})
        own, mispays = Corrections.stream_of(coup), Mispays.stream_of(coup)
        retirements = self._this_shoe(_of(self.events, ShoeRetired))
        self.dossier = Dossier(
            charter=expect(self._at(Venue.stream_of(THE_VENUE), 1), VenueCreated),
            rules=self._at(self.stream, opened.rules_version),
            shoe=self._at(self.stream, opened.shoe_version),
            prelude=self._unbroken(self.stream, inside.start, first.version - 1),
            run=self._unbroken(self.stream, first.version, end),
            refusals=[
                recorded
                for recorded in _of(self.events, StakeRefused, ShoeResultDiffered)
                if recorded.version not in inside and vars(recorded.event)["coup"] == coup
            ],
            retirement=retirements[0] if retirements else None,
            corrections=[
                *_played(of_shoe.values()),
                *_played(self._unbroken(own, 1, max(streams.get(own, {}), default=0))),
            ],
            mispays=_played(self._unbroken(mispays, 1, max(streams.get(mispays, {}), default=0))),
        )
        decks, digits = self.dossier.table().live_shoe.decks, self.dossier.charter.currency_digits
        if not (1 <= decks <= _MOST_DECKS and 0 <= digits <= _MOST_DIGITS):
            raise ValueError("out of range")

    def _own(self, kind: type[CoupOpened | CoupEnded], what: str) -> Recorded:
        found = [one for one in _of(self.events, kind) if vars(one.event)["coup"] == self.coup]
        if len(found) != 1:
            raise Incomplete(f"the pack must hold one {what} of {self.coup}, not {len(found)}")
        return found[0]

    def _at(self, stream: str, version: int) -> Recorded:
        if version not in self.streams.get(stream, {}):
            raise Incomplete(f"version {version} of {stream} is missing from the pack")
        return self.streams[stream][version]

    def _unbroken(self, stream: str, first: int, last: int) -> list[Recorded]:
        """A quarantined row may have spent several versions."""
        spent = _of(self.streams.get(stream, {}).values(), VersionSpent)
        skips = {expect(one, VersionSpent).after + 1: one.version for one in spent}
        run, version = [], first
        while version <= last:
            run.append(self._at(stream, max(version, skips.get(version, 0))))
            version = run[-1].version + 1
        return run

    def _this_shoe(self, events: Iterable[Recorded]) -> list[Recorded]:
        return [one for one in events if vars(one.event)["shoe"] == self.opened.shoe]

    def links(self) -> Iterator[str]:
        """The coup before, the rules, the shoe and the cut are those that the opening names."""
        opened, dossier = self.opened, self.dossier
        if opened.number == 1:
            follows = opened.shoe_version > opened.previous_end
        else:
            earlier = f"{self.table}-{opened.shoe}-{opened.number - 1}"
            follows = self.previous is not None and self.previous.coup == earlier
        if not follows or _of(dossier.prelude, CoupOpened, CoupEnded):
            yield f"the run of events does not start at the end of the coup before {self.coup}"
        if _of(self.before, RulesChanged)[-1:] != [dossier.rules]:
            yield f"{self.coup} names rules that were not in force"
        if _of(self.before, ShoeShuffled, ShoeLoaded)[-1:] != [dossier.shoe]:
            yield f"{self.coup} names a shoe that was not on the table"
        cuts = [expect(one, ShoeCut).cards for one in self._this_shoe(_of(self.before, ShoeCut))]
        if cuts != ([] if opened.cut is None else [opened.cut]):
            yield f"the cut that {self.coup} restates is not the shoe's recorded cut"

    def _previous_cards(self) -> Sequence[PlayedCard]:
        return self.previous.cards if self.previous and self.opened.number > 1 else ()

    def positions(self) -> Iterator[str]:
        """Every position is accounted for, from the last card of the coup before."""
        opening, cards = self.dossier.run[0], self._this_shoe(_of(self.events, CardTaken))
        due = 1
        if played := self._previous_cards():
            due = played[-1].position + 1
        elif cards and cards[0].version < self.opened.previous_end:
            due = expect(cards[0], CardTaken).position
        for recorded in sorted([*cards, opening], key=lambda recorded: recorded.version):
            is_card = recorded is not opening
            at = expect(recorded, CardTaken).position if is_card else self.opened.next_position
            if at != due:
                yield f"{name_of(recorded)}: the shoe is at position {at}, where {due} is next"
                return
            due += is_card

    def earlier_cards(self) -> Iterator[str]:
        """The coup before and the burns came from the same order, so no card was skipped."""
        taken = (expect(one, CardTaken) for one in self._this_shoe(_of(self.before, CardTaken)))
        cards = [(one.position, one.card) for one in taken if one.card]
        cards += [(one.position, one.card) for one in self._previous_cards()]
        dossier = self.dossier
        if dossier.retirement:
            made, retired = expect(dossier.shoe, ShoeShuffled), dossier.retirement
            shoe = (dossier.charter.venue_id, self.table, made, expect(retired, ShoeRetired))
            if fault := check_shoe(*shoe, self.opened.cut, cards):
                yield fault[1]

    def partial_corrections(self) -> Iterator[str]:
        """An approval, a transfer or an event of the shoe's unwinding needs its correction.

        The replay checks the other way: that a correction has its request, approval and transfers.
        """
        events, stream = self.dossier.corrections, Corrections.stream_of(self.coup)
        own = [one for one in events if one.stream == stream]
        unapplied = CorrectionRequested | CorrectionRejected
        begun = _corrections_named(
            one for one in events if one.stream != stream or not isinstance(one.event, unapplied)
        )
        for name in sorted(begun - _corrections_named(_of(own, CoupCorrected))):
            yield f"the pack holds part of correction {name}, but not what it did to {self.coup}"

    def bank(self) -> Iterator[str]:
        """The Banks mirror each transfer, and lead from the coup before to the restated bank."""
        opened, prelude, show = self.opened, self.dossier.prelude, self.dossier.charter.money.show
        own = ledger.bank(self.table, opened.tenure)
        begun = expect(self._at(own, 1), BankOpened)
        if (begun.banker, begun.seat) != (opened.banker, opened.banker_seat):
            yield f"{self.coup} names {opened.banker} as banker, but {own} is {begun.banker}'s"
        due = bank_movements(self.table, (*prelude, *self.dossier.run))
        for stream in sorted({own, *due}):
            moved = _of(self.streams.get(stream, {}).values(), BankMoved)
            if moved:
                self._unbroken(stream, moved[0].version, moved[-1].version)
            if [recorded.event for recorded in moved] != due.get(stream, []):
                yield f"the events of {stream} do not match the table's transfers"
        balance = sum(one.change for one in bank_movements(self.table, prelude).get(own, ()))
        if (previous := self.previous) and not _of(prelude, TenureBegun):
            settled = isinstance(previous, CoupSettled)
            balance += vars(previous)["bank_after" if settled else "bank_before"]
        if balance != opened.bank:
            yield (
                f"{self.coup} opens with a bank of {show(opened.bank)}, "
                f"where the coup before and the transfers since leave {show(balance)}"
            )
