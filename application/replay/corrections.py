"""Describes a coup's corrections, and checks each by calculating it again."""

from collections import Counter
from collections.abc import Iterator, Mapping

from ...domain.corrections import coups, undoing
from ...domain.corrections.events import (
    CorrectionApproved,
    CorrectionPosted,
    CorrectionRequested,
    Corrections,
    CoupCorrected,
    Settlement,
    parties_to,
)
from ...domain.events import Recorded
from ...domain.refusal import Refusal
from ..queries.cases import changes_view
from ..queries.views import cards_view
from ..replies.replays import AppliedCorrection
from .dossier import Dossier
from .record import outward_wager
from .supplied_cards import supplied_positions


def _applied(dossier: Dossier) -> Iterator[tuple[Recorded, CoupCorrected]]:
    for recorded in dossier.corrections:
        if isinstance(recorded.event, CoupCorrected):
            yield recorded, recorded.event


def _request(dossier: Dossier, correction: str) -> tuple[Recorded, CorrectionRequested] | None:
    for recorded in dossier.corrections:
        event = recorded.event
        if isinstance(event, CorrectionRequested) and event.correction == correction:
            return recorded, event
    return None


def _postings(dossier: Dossier, correction: str) -> list[CorrectionPosted]:
    events = (recorded.event for recorded in dossier.corrections)
    return [e for e in events if isinstance(e, CorrectionPosted) and e.correction == correction]


def tell_corrections(dossier: Dossier, texts: Mapping[str, str]) -> list[AppliedCorrection]:
    money, local = dossier.charter.money, dossier.charter.calendar.local
    told: list[AppliedCorrection] = []
    for recorded, event in _applied(dossier):
        asked, now = _request(dossier, event.correction), event.settlement
        told.append(
            {
                "correction": event.correction,
                "action": asked[1].action if asked else None,
                "dispute": asked[1].dispute if asked else None,
                "reason": texts.get(asked[1].reason) if asked else None,
                "requested_by": asked[0].actor if asked else None,
                "approved_by": recorded.actor,
                "time": local(recorded.time).isoformat(),
                "gaming_day": recorded.day.isoformat(),
                "void": now.void,
                "cards": cards_view(now.cards),
                "supplied": supplied_positions(dossier.played(), now.cards),
                "totals": dict(now.totals),
                "results": dict(now.results),
                "wagers": [
                    outward_wager(money, w.customer, w.spot, w.stake, w.net) for w in now.wagers
                ],
                "levy": money.plain(now.levy),
                "changes": changes_view(money, event.changes, None),
                "transfers": [posting.transfer for posting in _postings(dossier, event.correction)],
            }
        )
        if event.undoes:
            told[-1]["undoes"] = event.undoes
            for earlier in (one for one in told if one["correction"] == event.undoes):
                earlier["undone_by"] = event.correction
    return told


def check_corrections(dossier: Dossier) -> list[tuple[Recorded, str]]:
    """Each correction that lacks a second person, or does not follow from the coup."""
    played, faults = dossier.played(), []
    file = Corrections(name=dossier.opened.coup)
    for recorded, event in _applied(dossier):
        if played is None or (file.standing and file.standing.void and not event.undoes):
            fault: str | None = "corrects a coup that had paid nothing"
        else:
            fault = _fault(dossier, recorded, event, played, file)
        if fault:
            faults.append((recorded, f"correction {event.correction} {fault}"))
        event.apply(file)
    return faults


def _due(played: coups.Played, file: Corrections, request: CorrectionRequested) -> Settlement:
    if request.action == "undo":
        return undoing.settlement_before(played, file, request.undoes or "")
    now = file.standing or played.settlement
    if request.action == "resettle":
        return coups.resettled(played, now, request.cards)
    return coups.voided(now)


def _fault(
    dossier: Dossier,
    recorded: Recorded,
    event: CoupCorrected,
    played: coups.Played,
    file: Corrections,
) -> str | None:
    now = file.standing or played.settlement
    asked = _request(dossier, event.correction)
    approved = any(
        isinstance(other.event, CorrectionApproved)
        and other.event.correction == event.correction
        and other.command == recorded.command
        for other in dossier.corrections
    )
    if asked is None or not approved or asked[0].actor == recorded.actor:
        return "was not asked for by one person and approved by another"
    if event.undoes != (asked[1].undoes if asked[1].action == "undo" else None):
        return "does not undo what was asked"
    try:
        due = _due(played, file, asked[1])
    except Refusal as refusal:
        return f"is one that the rules refuse ({refusal})"
    if event.settlement != due or event.changes != coups.changes(played, now, due):
        return "does not come to what the rules give"
    moved = Counter[str]()
    for posting in _postings(dossier, event.correction):
        giver, getter = parties_to(posting)
        moved[getter] += posting.amount
        moved[giver] -= posting.amount
    if set(coups.as_changes(moved)) != set(event.changes):
        return "does not match its transfers"
    return None
