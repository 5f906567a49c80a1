"""A dispute with its money, its coups and its corrections, in full or as the customer's copy."""

import re
from contextlib import suppress
from typing import NamedTuple, cast

from ...domain.corrections import coups
from ...domain.corrections.events import CoupCorrected, Settlement
from ...domain.ledger import is_guest
from ...domain.mispays.events import mispays_from
from ...domain.money import MAX_AMOUNT, Currency
from ...domain.refusal import Refusal
from ..context import Context
from ..replay.dossier import Dossier, gather
from ..replay.story import tell
from ..replies.cases import CorrectionView
from ..replies.disputes import (
    CorrectionNotice,
    DisputedCoup,
    DisputeFile,
    DisputeStatement,
    DisputeTerms,
    OwedAndPaid,
)
from ..replies.replays import Replay
from .cases import CorrectionFilters, find_corrections
from .notices import notices_of

#: The id of a customer or a member of staff, but not a coup at a table that is named like one.
_PERSON = re.compile(r"\b[CGS][1-9][0-9]*\b(?!-[0-9])", re.IGNORECASE)


class Payout(NamedTuple):
    """A customer's net gain in minor units."""

    owed: int
    paid: int


def owed_and_paid(dossier: Dossier, customer: str) -> Payout:
    """Owed is by the latest correction, or else by the rules.

    Paid is by the coup's transfers, and by any mispay that has not been put right.
    """
    played = dossier.played()
    if played is None:
        return Payout(owed=0, paid=0)
    paid = owed = played.settlement
    for recorded in dossier.corrections:
        if isinstance(recorded.event, CoupCorrected):
            owed = recorded.event.settlement
    if owed == paid:
        with suppress(Refusal):  # A game in which players choose their draws is not dealt again.
            owed = coups.resettled(played, paid, [dealt.card for dealt in paid.cards])
    mispays = mispays_from(played.coup, dossier.mispays).latest
    if customer == played.banker:
        excess = -sum(mispay.excess() for mispay in mispays.values())
    else:
        excess = mispays[customer].excess() if customer in mispays else 0
    return Payout(
        _gain(customer, played.banker, owed), _gain(customer, played.banker, paid) + excess
    )


def _gain(customer: str, banker: str, settlement: Settlement) -> int:
    if customer == banker:
        return -sum(wager.net for wager in settlement.wagers) - settlement.levy
    return sum(wager.net for wager in settlement.wagers if wager.customer == customer)


def _outward(money: Currency, owed: int, paid: int) -> OwedAndPaid:
    plain = money.plain
    return {"owed": plain(owed), "paid": plain(paid), "difference": plain(owed - paid)}


def dispute_statement(
    context: Context, file: DisputeFile, *, for_customer: bool
) -> DisputeStatement:
    customer, money = file["customer"], context.money
    if for_customer and not customer:
        raise Refusal("no_customer", f"tie {file['dispute']} to its customer first")
    played, payouts, in_chips = [], [], 0
    for coup in file["coups"]:
        dossier = gather(context, coup)
        played.append(_coup(tell(dossier, {}, discreet=for_customer), customer))
        if customer and customer in dossier.parties():
            payouts.append(owed_and_paid(dossier, customer))
            in_chips += _corrected_in_chips(dossier, customer)
            played[-1]["money"] = _outward(money, *payouts[-1])
    notices = notices_of(context, customer) if customer else []
    changes = {one["correction"]: _changes_within(file, one) for one in notices}
    terms = cast(DisputeTerms, {k: v for k, v in file.items() if k in DisputeTerms.__annotations__})
    statement: DisputeStatement = {
        **terms,
        "money": _outward(money, *map(sum, zip(*payouts, strict=True))) if payouts else None,
        "corrected": money.plain(
            in_chips
            + sum(money.parse(one, least=-MAX_AMOUNT) for some in changes.values() for one in some)
        ),
        "played": played,
        "notices": [notice for notice in notices if changes[notice["correction"]]],
        "internal": {"entries": file["entries"], "corrections": _corrections(context, file)},
    }
    return _customers_copy(statement) if for_customer else statement


def _corrected_in_chips(dossier: Dossier, customer: str) -> int:
    """What a coup's corrections gave a guest, who has no account and so gets no notice."""
    events = (one.event for one in dossier.corrections if isinstance(one.event, CoupCorrected))
    changes = (change for event in events for change in event.changes)
    return sum(one.amount for one in changes if one.party == customer and is_guest(customer))


def _changes_within(file: DisputeFile, notice: CorrectionNotice) -> list[str]:
    """All of a correction under the dispute, or of its undo. Of another, the tied coups' part."""
    undos = [one["undone_by"] for one in file["corrections"]]
    if notice["dispute"] == file["dispute"] or notice["correction"] in undos:
        return [notice["change"]]
    return [one["change"] for one in notice["coups"] if one["coup"] in file["coups"]]


def _corrections(context: Context, file: DisputeFile) -> list[CorrectionView]:
    """Those asked for under the dispute, and any others of its coups and their shoes."""
    found = {one["event"]: one for one in file["corrections"]}
    for subject in {*file["coups"], *(coup.rpartition("-")[0] for coup in file["coups"])}:
        others = find_corrections(context, CorrectionFilters(subject=subject))
        found |= {one["event"]: one for one in others}
    return [found[event] for event in sorted(found)]


def _coup(story: Replay, customer: str | None) -> DisputedCoup:
    now = story["corrections"][-1] if story["corrections"] else story
    is_void = story["corrections"] and story["corrections"][-1]["void"]
    stack = next((one for one in story["stacks"] if one["customer"] == customer), None)
    return {
        "coup": story["coup"],
        "time": story["time"],
        "game": story["game"],
        "preset": story["preset"],
        "status": "void" if is_void else story["status"],
        "cards": now["cards"],
        "totals": now["totals"],
        "results": now["results"],
        "wagers": now["wagers"],
        "cards_as_played": story["cards"],
        "rules": [
            rule
            for step in story["steps"]
            if step["part"] == "coup" and step["name"] != "table.bet_placed"
            if not customer or step["customer"] in (None, customer)
            for rule in step["because"]
        ],
        "shuffle": story["shuffle"],
        "same_result": story["same_result"],
        "differences": story["differences"],
        "money": None,
        "stack_before": stack["before"] if stack else None,
        "stack_after": stack["after"] if stack else None,
    }


def _customers_copy(statement: DisputeStatement) -> DisputeStatement:
    customer, explanation = statement["customer"], statement["explanation"]

    def stand_in(found: re.Match[str]) -> str:
        if found[0].upper() == customer:
            return found[0]
        return "another customer" if found[0][0] in "CcGg" else "a member of staff"

    return {
        **statement,
        "explanation": explanation and _PERSON.sub(stand_in, explanation),
        "played": [
            {
                **coup,
                "wagers": [wager for wager in coup["wagers"] if wager["customer"] == customer],
                "rules": [_PERSON.sub(stand_in, rule) for rule in coup["rules"]],
                "differences": [],
            }
            for coup in statement["played"]
        ],
        "internal": None,
    }
