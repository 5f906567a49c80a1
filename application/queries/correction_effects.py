"""What a correction does to coups, worked out from the log: cards, hands and winner."""

from collections.abc import Iterator

from ...domain.corrections import coups, undoing
from ...domain.corrections.coups import Played
from ...domain.corrections.events import CorrectionRequested, Corrections, Settlement
from ...domain.corrections.history import corrections_from, coups_of
from ..context import Context
from ..replay.dossier import history_of
from ..replay.supplied_cards import played_coup, recorded_after, supplied_positions
from ..replies.cases import CardChange, Effects, Standing
from .views import cards_view


def effects_of(context: Context, request: CorrectionRequested, asked: int | None = None) -> Effects:
    """Compared with how things stood at the log's position ``asked``, or else with now."""
    subject = request.correction.partition(".")[0]
    if subject.count("-") == 1:
        return _on_shoe(context, subject, request, asked)
    if subject.count("-") == 2 and (played := played_coup(history_of(context), subject)):
        return _on_coup(context, played, request, asked)
    return {}


def _corrections_then(context: Context, coup: str, asked: int | None) -> Corrections:
    events = context.aggregates.history(Corrections.stream_of(coup))
    return corrections_from(coup, (one for one in events if asked is None or one.position < asked))


def _on_shoe(
    context: Context, shoe: str, request: CorrectionRequested, asked: int | None
) -> Effects:
    files = [
        _corrections_then(context, coup, asked)
        for coup, played in coups_of(history_of(context), shoe)
        if played
    ]
    if request.undoes:
        restored = [file.name for file in files if request.undoes in file.settlements]
        return {"coups_restored": len(restored), "coups": restored}
    voided = [file.name for file in files if not (file.standing and file.standing.void)]
    return {"coups_voided": len(voided), "coups": voided}


def _on_coup(
    context: Context, played: Played, request: CorrectionRequested, asked: int | None
) -> Effects:
    file = _corrections_then(context, played.coup, asked)
    before = file.standing or played.settlement
    forbidden: list[str] = []
    if request.undoes:
        after = undoing.settlement_before(played, file, request.undoes)
    elif request.action == "resettle":
        after = coups.resettled(played, before, request.cards)
        forbidden = coups.forbidden_play(played, after.cards)
    else:
        after = coups.voided(before)
    return {
        "before": _standing(played, before),
        "after": _standing(played, after),
        "changed_cards": _changed_cards(before, after),
        "warnings": [*_contradictions(context, played, after), *forbidden],
    }


def _standing(played: Played, settlement: Settlement) -> Standing:
    return {
        "void": settlement.void,
        "cards": cards_view(settlement.cards),
        "supplied": supplied_positions(played, settlement.cards),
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


def _contradictions(context: Context, played: Played, after: Settlement) -> Iterator[str]:
    """Each added card that is not the one which the table recorded at its position."""
    if after.void or not supplied_positions(played, after.cards):
        return
    recorded = recorded_after(history_of(context), played)
    for one in after.cards:
        if recorded.get(one.position, one.card) != one.card:
            yield (
                f"Position {one.position} is given as {one.card}, "
                f"but the table recorded {recorded[one.position]} there."
            )
