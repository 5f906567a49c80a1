"""Which faults there are, and the random order that a seed gives them."""

import random
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import cycle, islice
from typing import Any, get_args

from . import days, drills, faults, mistakes
from .floor import CAGE, Aim, Floor, Operation
from .line import Moment
from .tables import TABLES, TRACKED, is_physical
from .venue import Venue
from .verdict import judge

_MOMENTS: tuple[Moment, ...] = get_args(Moment)
_OPERATIONS: tuple[Operation, ...] = get_args(Operation)
#: The faults after which a loss must be recorded.
_LOSSES = {
    "restored without the WAL": drills.restore_without_wal,
    "dump loaded": mistakes.load_dump,
}
_OTHERS = {
    "restored with the WAL": drills.restore_with_wal,
    "both hosts rotate": mistakes.rotate_on_both_hosts,
    "wrong shoe key": mistakes.use_wrong_shoe_key,
    "bad row": mistakes.insert_bad_row,
    "service frozen": mistakes.freeze_service,
    "clock ahead": mistakes.set_clock_ahead,
}


@dataclass(frozen=True)
class Fault:
    kind: str
    inject: Callable[[Floor, Venue], None]
    #: For the report: which operation it interrupts, and on which side of the commit.
    landing: str = ""


def _aimed(
    kind: str, fault: faults.Fault, moment: Moment, operation: Operation, table: str
) -> Fault:
    place = CAGE if operation in ("correction", "cash") else table

    def inject(floor: Floor, venue: Venue) -> None:
        host = floor.office.chance.choice(venue.hosts)
        floor.play_round(Aim(place, operation, partial(faults.strike, venue, host, moment, fault)))

    game = "" if place == CAGE else f" at {'physical ' * is_physical(table)}{TABLES[table][0]}"
    return Fault(kind, inject, f"{operation}{game}, {moment} the commit")


def _deck(chance: random.Random, moments: Iterator[Moment], tables: Iterator[str]) -> list[Fault]:
    """Every kind of fault, in a random order."""
    deck = [
        _aimed(kind, fault, next(moments), operation, next(tables))
        for kind, fault in (
            ("service killed", faults.kill_service),
            ("PostgreSQL killed", faults.kill_postgres),
        )
        for operation in _OPERATIONS
    ]
    deck += [
        _aimed(kind, fault, moment, operation, next(tables))
        for kind, fault in (
            ("database line cut", faults.cut_database_line),
            ("client dropped", faults.drop_client),
            ("duplicates to both services", faults.send_duplicates),
        )
        for moment, operation in zip(_MOMENTS, chance.sample(_OPERATIONS, 2), strict=True)
    ]
    for kind, fault, moment in (
        ("failover", faults.fail_over, next(moments)),
        ("failover past an unreplicated commit", faults.fail_over_unreplicated, _MOMENTS[0]),
    ):
        deck.append(_aimed(kind, fault, moment, chance.choice(_OPERATIONS), next(tables)))
    for kind, kill, moment in (
        ("follower killed", faults.kill_follower, next(moments)),
        ("sealer killed", faults.kill_sealer, next(moments)),
        ("rebuild killed", faults.kill_rebuild, _MOMENTS[0]),
    ):
        deck.append(Fault(kind, partial(kill, moment=moment), f"batch, {moment} the commit"))
    deck += [Fault(kind, inject) for kind, inject in (_LOSSES | _OTHERS).items()]
    chance.shuffle(deck)
    return deck


def deal(seed: int) -> Iterator[Fault]:
    """Endless shuffled sets of every fault. Before and after the commit swap from set to set."""
    chance = random.Random(seed)
    moments = cycle(chance.sample(_MOMENTS, 2))
    while True:
        yield from _deck(chance, moments, cycle(chance.sample(TRACKED, len(TRACKED))))


_ONE_SET = _deck(random.Random(0), cycle(_MOMENTS), cycle(TRACKED))
DECK, KINDS = len(_ONE_SET), sorted({fault.kind for fault in _ONE_SET})


def run(
    floor: Floor, venue: Venue, faults: int, only: list[str], tell: Callable[[str], None]
) -> dict[str, Any]:
    """With ``only``, every other kind of fault is left out, and so are the routine procedures."""
    dealt = [fault for fault in islice(deal(venue.seed), faults) if fault.kind in (only or KINDS)]
    procedures = {} if only else {faults // 3: drills.rotate_keys, 2 * faults // 3: drills.upgrade}
    whole = venue.calendar.behind
    floor.play_round()
    for number, fault in enumerate(dealt):
        if number * whole // len(dealt) > whole - venue.calendar.behind:
            tell("close a day")
            days.close_day(floor, venue)
        if procedure := procedures.get(number):
            tell(procedure.__name__.replace("_", " "))
            procedure(floor, venue)
            venue.await_ready()
        tell(f"{number + 1}. {fault.kind}{': ' * bool(fault.landing)}{fault.landing}")
        fault.inject(floor, venue)
        venue.await_ready()
    if not only:
        tell("read from the replica")
        drills.read_from_replica(floor, venue)
    tell("close the tables and the last day")
    floor.close()
    days.close_day(floor, venue)
    tell("audit")
    kinds = Counter(sorted(fault.kind for fault in dealt))
    landings = Counter(sorted(fault.landing for fault in dealt if fault.landing))
    return {"faults": kinds, "landings": landings} | judge(
        floor, venue, sum(kinds[kind] for kind in _LOSSES)
    )
