"""What a correction does to coups, worked out from the log: cards, hands and winner."""

from collections.abc import Iterable, Iterator

from ...domain.corrections import coups
from ...domain.corrections.events import (
    CorrectionRequested,
    Corrections,
    CoupCorrected,
    Settlement,
)
from ...domain.events import Recorded
from ...domain.table.coup_events import CoupSettled
from ...domain.table.shoe_events import ShoeRetired
from ..context import Context
from ..replay.dossier import Dossier, gather
from ..replay.supplied_cards import recorded_after, supplied_positions
from ..replies.cases import CardChange, Effects, Standing
from .views import cards_view


def effects_of(context: Context, request: CorrectionRequested, asked: int | None = None) -> Effects:
    """Compared with how things stood at the log's position ``asked``, or else with now."""
    subject = request.correction.partition(".")[0]
    if request.action in ("void", "resettle"):
        return _on_coup(context, gather(context, subject), request, asked)
    if request.action == "unwind":
        standing = list(_standing_coups(context, subject, asked))
        return {"coups_voided": len(standing), "coups": standing}
    return {}


def _corrected(events: Iterable[Recorded], asked: int | None) -> Settlement | None:
    """What the last correction before a position of the log had made of a coup."""
    earlier = [one.event for one in events if asked is None or one.position < asked]
    return next((e.settlement for e in reversed(earlier) if isinstance(e, CoupCorrected)), None)


def settled_coups(context: Context, shoe: str) -> Iterator[str]:
    made = gather(context, f"{shoe}-1").shoe
    for recorded in context.aggregates.history(made.stream, made.version):
        if isinstance(recorded.event, ShoeRetired):
            return
        if isinstance(recorded.event, CoupSettled):
            yield recorded.event.coup


def _standing_coups(context: Context, shoe: str, asked: int | None) -> Iterator[str]:
    for coup in settled_coups(context, shoe):
        corrected = _corrected(context.aggregates.history(Corrections.stream_of(coup)), asked)
        if not (corrected and corrected.void):
            yield coup


def _on_coup(
    context: Context, dossier: Dossier, request: CorrectionRequested, asked: int | None
) -> Effects:
    played = dossier.played()
    if played is None:
        return {}
    before = _corrected(dossier.corrections, asked) or played.settlement
    if request.action == "void":
        after = coups.voided(before)
    else:
        after = coups.resettled(played, before, request.cards)
    return {
        "before": _standing(dossier, before),
        "after": _standing(dossier, after),
        "changed_cards": _changed_cards(before, after),
        "warnings": list(_contradictions(context, dossier, after)),
    }


def _standing(dossier: Dossier, settlement: Settlement) -> Standing:
    return {
        "void": settlement.void,
        "cards": cards_view(settlement.cards),
        "supplied": supplied_positions(dossier, settlement.cards),
        "totals": dict(settlement.totals),
        "results": dict(settlement.results),
    }


def _changed_cards(before: Settlement, after: Settlement) -> list[CardChange]:
    old, new = ({one.position: one.card for one in each.cards} for each in (before, after))
    hands = {one.position: one.hand for one in (*before.cards, *after.cards)}
    return [
        {"position": at, "hand": hands[at], "before": old.get(at), "after": new.get(at)}
        for at in sorted(hands)
        if old.get(at) != new.get(at)
    ]


def _contradictions(context: Context, dossier: Dossier, after: Settlement) -> Iterator[str]:
    """Each added card that is not the one which the table recorded at its position."""
    if after.void or not supplied_positions(dossier, after.cards):
        return
    recorded = recorded_after(context, dossier)
    for one in after.cards:
        if recorded.get(one.position, one.card) != one.card:
            yield (
                f"Position {one.position} is given as {one.card}, "
                f"but the table recorded {recorded[one.position]} there."
            )
