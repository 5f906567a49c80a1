"""Checks each committed shoe against its commitment, and each card against the shoe's order."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from ....domain.cards import Card
from ....domain.events import Event, Recorded
from ....domain.table.shoe_events import (
    CardBurned,
    CardDealt,
    CardShown,
    ShoeCut,
    ShoeRetired,
    ShoeShuffled,
)
from ....infrastructure.crypto.keys import MissingKey
from ....infrastructure.crypto.seeds import SeedVault
from ....infrastructure.eventstore.rows import name_event
from ..shoe_proof import check_shoe
from .findings import Report

SHOE_EVENTS: frozenset[type[Event]] = frozenset(
    {ShoeShuffled, ShoeCut, CardBurned, CardDealt, CardShown, ShoeRetired}
)

#: Given a shoe's shuffling, the first retirement after it at that table, if there is one.
LaterRetirement = Callable[[Recorded], Recorded | None]

#: Far more than any rules allow. A forged count must not make the shuffle run for ever.
_MOST_DECKS = 100


@dataclass(slots=True)
class _Shoe:
    shuffling: Recorded
    made: ShoeShuffled
    cut: int | None = None
    #: Each face seen: its position in the shoe, and its event's position, version and name.
    faces: list[tuple[int, Card, int, int, str]] = field(default_factory=list)

    @property
    def table(self) -> str:
        return self.shuffling.stream.partition(":")[2]


class Shoes:
    def __init__(
        self,
        venue_id: str,
        seeds: SeedVault | None,
        later_retirement: LaterRetirement,
        report: Report,
    ) -> None:
        self._venue_id, self._seeds, self._report = venue_id, seeds, report
        self._later_retirement = later_retirement
        self._live: dict[str, _Shoe] = {}

    def see(self, recorded: Recorded) -> None:
        event: Any = recorded.event
        kind = type(event)
        if kind is ShoeShuffled:
            if 1 <= event.decks <= _MOST_DECKS:
                self._live[recorded.stream] = _Shoe(recorded, event)
            else:
                self._report.findings.at(recorded, "wrong_shoe", "no shoe has that many decks")
        elif (shoe := self._live.get(recorded.stream)) is None:
            return
        elif kind is ShoeCut:
            shoe.cut = event.cards
        elif kind is ShoeRetired and event.cause == "seed_lost":
            self._note_abandoned(self._live.pop(recorded.stream), recorded)
        elif kind is ShoeRetired:
            self._check(self._live.pop(recorded.stream), event, recorded)
        elif event.card:
            shoe.faces.append(
                (event.position, event.card, recorded.position, recorded.version, event.topic)
            )

    def _check(self, shoe: _Shoe, retired: ShoeRetired, revealing: Recorded | None) -> None:
        """While a shoe is in play, a finding never says what the card should have been."""
        venue_id, findings = self._venue_id, self._report.findings
        cards = (face[:2] for face in shoe.faces)
        fault = check_shoe(venue_id, shoe.table, shoe.made, retired, shoe.cut, cards)
        if fault is None:
            return
        position, wrong = fault
        if position is None:
            wrong = wrong if revealing else "its sealed seed is not the one committed to"
            findings.at(revealing or shoe.shuffling, "wrong_seed", wrong)
            return
        _, card, event, version, topic = next(face for face in shoe.faces if face[0] == position)
        if not revealing:
            wrong = f"position {position} is recorded as {card}, which is not what the shoe held"
        name = name_event(event, shoe.shuffling.stream, version, topic)
        findings.add(event, "wrong_card", f"{name}: {wrong}")

    def finish(self) -> None:
        for shoe in list(self._live.values()):
            later = self._later_retirement(shoe.shuffling)
            if later and vars(later.event).get("shoe") == shoe.made.shoe:
                self.see(later)
        if self._seeds:
            for shoe in self._live.values():
                self._check_live(shoe)
        elif self._live:
            names = ", ".join(f"{shoe.table}-{shoe.made.shoe}" for shoe in self._live.values())
            why = f"the order of a live shoe is secret until it retires: {names}"
            self._report.unchecked.add(None, "live_shoes", why)

    def _check_live(self, shoe: _Shoe) -> None:
        if not self._check_sealed(shoe):
            wrong = "none of this venue's keys opens its sealed seed; retire the shoe to abandon it"
            self._report.findings.at(shoe.shuffling, "wrong_seed", wrong)

    def _note_abandoned(self, shoe: _Shoe, retirement: Recorded) -> None:
        """A note, because a finding that nothing can mend would hide every later one."""
        said = (
            f"{retirement.actor} abandoned shoe {shoe.table}-{shoe.made.shoe} on {retirement.day} "
            "without revealing its seed, so its shuffle cannot be proved"
        )
        with suppress(MissingKey):
            if self._check_sealed(shoe):
                said += ". A key on this host DOES open the seed: ask why it was said to be lost"
        self._report.notes.at(retirement, "seed_lost", said)

    def _check_sealed(self, shoe: _Shoe) -> bool:
        """Check the cards against the sealed seed. False if that seed is lost."""
        made = shoe.made
        if self._seeds is None:
            return False
        seed = self._seeds.open_unless_lost(shoe.table, made.shoe, made.sealed_seed)
        if seed is not None:
            opened = ShoeRetired(shoe=made.shoe, cause="retired", reason=None, seed=seed.hex())
            self._check(shoe, opened, None)
        return seed is not None
