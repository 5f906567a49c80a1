"""One shoe: its facts, its coups as they now stand, the roads, and the proof of its shuffle."""

import re
from collections.abc import Iterator

from ...domain.corrections.events import Corrections, CoupCorrected
from ...domain.events import Event, Recorded
from ...domain.games.punto_banco.roads import TIE, Cell, Entry, roads
from ...domain.refusal import NotFound
from ...domain.table.coup_events import CoupSettled
from ...domain.table.shoe_events import (
    CardBurned,
    CardDealt,
    CardShown,
    CardTaken,
    ShoeCut,
    ShoeLoaded,
    ShoeRetired,
    ShoeShuffled,
)
from ...domain.table.state import Table
from ...infrastructure.errors import DamagedLog
from ...projections.coups import play
from ...projections.shoes import queries as shoes
from ..context import Context
from ..proof.shoe_proof import check_shoe
from ..replay.dossier import expect
from ..replies.shoes import RoadCell, ShoeCoup, ShoeView, ShuffleProof
from .views import cards_view

_NO_END = 2**62
_PROOF_TOPICS = [event.topic for event in (ShoeCut, CardBurned, CardDealt, CardShown, CoupSettled)]


def shoe_story(context: Context, shoe: str) -> ShoeView:
    shoe = shoe.strip().upper()
    named = re.fullmatch(r"([A-Z0-9_]{1,16})-([1-9][0-9]{0,8})", shoe)
    context.follower.catch_up()
    indexed = shoes.find_shoe(context.database, named[1], int(named[2])) if named else None
    if not named or not indexed:
        raise NotFound("unknown_shoe", f"there is no shoe {shoe[:40]!r}; write one as T3-12")
    table, number = named[1], int(named[2])
    stream, last = Table.stream_of(table), indexed["last_version"]
    first = context.aggregates.event(stream, indexed["first_version"])
    made: ShoeShuffled | ShoeLoaded = expect(first, ShoeShuffled, ShoeLoaded)  # type: ignore[assignment]
    if made.shoe != number:
        raise DamagedLog("wrong_index", f"the index is wrong about {shoe}; run `croupier verify`")
    end = context.aggregates.event(stream, last) if last else None
    rows = play.coups_of_shoe(context.database, table, number)
    coups = [_coup(context, row) for row in rows]
    try:
        events, damage = list(_proof_events(context, first, end)), None
    except DamagedLog as error:
        events, damage = [], error.message
    return {
        "shoe": shoe,
        "table": table,
        "number": made.shoe,
        "next": f"{table}-{made.shoe + 1}" if made.shoe < indexed["latest"] else None,
        "game": rows[0]["game"] if rows else None,
        "decks": made.decks,
        "made": context.local(first.time),
        "made_by": first.actor,
        "gaming_day": first.day.isoformat(),
        "serial": getattr(made, "serial", None),
        "shuffled_by": getattr(made, "shuffled_by", None),
        "retired": context.local(end.time) if end else None,
        "cause": expect(end, ShoeRetired).cause if end else None,
        "coups": coups,
        "roads": _roads(coups),
        "shuffle": _shuffle(context, table, made, end, events, damage),
        "damage": damage,
    }


def _coup(context: Context, row: play.ShoeCoup) -> ShoeCoup:
    coup: ShoeCoup = {
        "coup": row["coup"],
        "number": row["number"],
        "time": context.local(row["time"]),
        "status": row["status"],
        "cards": [
            {"position": card["position"], "hand": card["hand"], "card": card["card"]}
            for card in row["cards"] or ()
        ],
        "totals": row["totals"] or {},
        "results": row["results"] or {},
    }
    if row["status"] == "corrected":
        for recorded in context.aggregates.history(Corrections.stream_of(row["coup"])):
            if isinstance(recorded.event, CoupCorrected):
                now = recorded.event.settlement
                coup |= {
                    "cards": cards_view(now.cards),
                    "totals": dict(now.totals),
                    "results": dict(now.results),
                }
    return coup


def _roads(coups: list[ShoeCoup]) -> dict[str, dict[str, list[RoadCell]]]:
    """For each hand that plays against the banker's."""
    results: dict[str, list[Entry]] = {}
    for coup in coups:
        for hand, result in sorted(coup["results"].items(), reverse=True):
            mark = {"win": hand, "lose": "banker", "tie": TIE}[result]
            results.setdefault(hand, []).append(Entry(coup["coup"], mark))
    return {
        hand: {name: [_cell(cell) for cell in cells] for name, cells in roads(entries).items()}
        for hand, entries in results.items()
    }


def _cell(cell: Cell) -> RoadCell:
    entry = cell.entry
    return {
        "column": cell.column,
        "row": cell.row,
        "coup": entry.coup,
        "mark": entry.mark,
        "ties": list(entry.ties),
    }


def _shuffle(
    context: Context,
    table: str,
    made: Event,
    end: Recorded | None,
    events: list[Event],
    damage: str | None,
) -> ShuffleProof:
    proof: ShuffleProof = {
        "status": "physical",
        "commitment": None,
        "seed": None,
        "cut": None,
        "cut_by": None,
        "cards": None,
        "fault": None,
    }
    if not isinstance(made, ShoeShuffled):
        return proof
    if end is None:
        return proof | {"status": "live", "commitment": made.commitment}
    retired = expect(end, ShoeRetired)
    if retired.cause == "seed_lost":
        return proof | {"status": "seed_lost", "commitment": made.commitment}
    if damage:
        return proof | {"status": "wrong", "commitment": made.commitment, "fault": damage}
    cut = next((event for event in events if isinstance(event, ShoeCut)), None)
    cards = [
        (e.position, e.card) for e in events if isinstance(e, CardTaken | CardShown) and e.card
    ]
    moved = cut.cards if cut else None
    fault = check_shoe(context.charter.venue_id, table, made, retired, moved, cards)
    return {
        "status": "wrong" if fault else "proved",
        "commitment": made.commitment,
        "seed": retired.seed,
        "cut": moved,
        "cut_by": cut.customer if cut else None,
        "cards": len(cards),
        "fault": fault[1] if fault else None,
    }


def _proof_events(context: Context, first: Recorded, end: Recorded | None) -> Iterator[Event]:
    """The shoe's cut, cards and results, without reading the bets between them."""
    stream, until = first.stream, end.version if end else _NO_END
    ranges = shoes.version_ranges(context.database, stream, first.version, until, _PROOF_TOPICS)
    for versions in ranges:
        after, last = versions["first_version"] - 1, versions["last_version"]
        for recorded in context.aggregates.history(stream, after, last):
            yield recorded.event
