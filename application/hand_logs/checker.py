"""Checking a whole log, and telling one row's coup step by step."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from ...domain.cards import is_natural, total
from ...domain.games.punto_banco import draws
from ...domain.games.punto_banco.rules import PuntoBancoRules
from ...domain.refusal import NotFound
from .coups import coup_findings, natural, playable, result, totals
from .coverage import Coverage
from .entries import Entry, Finding, show
from .pay_tables import OtherPayTable, Payouts
from .shoes import Shoes
from .wagers import Due, PayTable, mispayment, plain_amount, settlement


@dataclass(slots=True)
class Verdict:
    coups: int = 0
    totals_only: int = 0
    wagers: int = 0
    shoes: int = 0
    findings: list[Finding] = field(default_factory=list)
    #: The rows whose cards or totals say too little to settle their wager.
    unsettled: list[int] = field(default_factory=list)
    coverage: Coverage = field(default_factory=Coverage)
    other_pay_tables: list[OtherPayTable] = field(default_factory=list)

    def report(self) -> dict[str, Any]:
        """What was checked and what was not, and the findings, as JSON would hold them."""
        findings = [finding.as_json() for finding in self.findings]
        return self.coverage.report(len(findings)) | {"findings": findings}


def check(entries: Iterable[Entry], rules: PuntoBancoRules) -> Verdict:
    verdict, shoes, payouts = Verdict(), Shoes(), Payouts()
    for entry, coup, due, findings in _judged(entries, rules):
        verdict.findings += findings
        if entry.wager and due:
            payouts.add(entry.wager, coup, due)
        if not entry.void:
            _cover(verdict.coverage, entry, due)
        if entry.had_cards:
            verdict.coups += 1
            if entry.shoe:
                shoes.add(entry)
        elif entry.player_total is not None and totals(entry):
            verdict.totals_only += 1
        if entry.wager and not due and not entry.void:
            verdict.unsettled.append(entry.row)
    verdict.wagers = verdict.coverage.checked["payouts"]
    verdict.shoes = verdict.coverage.checked["shoes"] = len(shoes)
    verdict.findings += shoes.findings(rules.decks)
    verdict.other_pay_tables += payouts.other_pay_tables(rules)
    return verdict


def faulty_rows(entries: Iterable[Entry], rules: PuntoBancoRules) -> tuple[int, int]:
    """How many rows have a finding, and how many there are. Rows that are alike count once."""
    faulty = {
        (entry.player, entry.banker, entry.winner, entry.wager, entry.player or entry.row): found
        for entry, _, _, found in _judged(entries, rules)
    }
    return sum(map(bool, faulty.values())), len(faulty)


def _cover(coverage: Coverage, entry: Entry, due: Due | None) -> None:
    if entry.wager and due:
        coverage.checked["payouts"] += 1 + len(entry.wager.beside)
    elif entry.wager or entry.unchecked:
        why = entry.unchecked or "the log says too little of the cards"
        coverage.skipped["payouts", why] += 1
        coverage.overlooked_money |= not entry.waived
    if entry.continues and not entry.had_cards:
        return
    if entry.player:
        coverage.checked["cards"] += 1
    elif entry.had_cards or entry.faults:
        coverage.skipped["cards", "the hands cannot be read"] += 1
    elif totals(entry):
        coverage.skipped["cards", "the log gives totals alone"] += 1
    if entry.winner and (entry.player or totals(entry)):
        coverage.checked["winners"] += 1
    elif entry.winner:
        coverage.skipped["winners", "there are no hands or totals to compare with"] += 1
    elif entry.had_cards or totals(entry):
        coverage.skipped["winners", "no winner was read"] += 1


def explain(
    entries: Iterable[Entry], rules: PuntoBancoRules, row: int
) -> tuple[list[str], list[Finding]]:
    """The steps of a row's coup, and the row's findings."""
    steps: list[str] = []
    found: list[Finding] = []
    for entry, _, due, findings in _judged(entries, rules):
        if entry.row > row:
            break
        if entry.row == row:
            steps = steps or list(_steps(entry))
            found += findings
            if entry.wager and due:
                whose = f"{entry.customer}'s " if entry.customer else ""
                steps.append(f"{whose}{settlement(entry.wager, due)}.")
    if not steps:
        raise NotFound("no_such_row", f"row {row} holds no coup; rows count titles and the header")
    return steps, found


def _judged(
    entries: Iterable[Entry], rules: PuntoBancoRules
) -> Iterator[tuple[Entry, Entry, Due | None, list[Finding]]]:
    """Each entry, with the one that has its cards, what its wager was due, and its findings."""
    pays, coup = PayTable(rules), Entry(0)
    for entry in entries:
        if entry.had_cards or not entry.continues:
            coup = entry
        if coup.void:
            entry.void = True
            yield entry, coup, None, []
            continue
        findings, due = [*entry.faults], None
        if coup is entry or entry.player_total is not None:
            findings += coup_findings(entry)
        if entry.wager:
            due = pays.due(entry.wager, coup)
            if due and not due.was_paid:
                wrong = Finding(entry.row, "wrong_payout", mispayment(entry.wager, due))
                owed, paid = plain_amount(due.net), plain_amount(entry.wager.net)
                findings.append(wrong._replace(owed=owed, paid=paid))
        yield entry, coup, due, findings and [_with_source(each, entry) for each in findings]


def _with_source(finding: Finding, entry: Entry) -> Finding:
    finding = finding._replace(file=entry.file, round_id=entry.round_id)
    if finding.rule != "wrong_payout":
        return finding
    return finding._replace(bet_id=entry.bet_id, customer=entry.customer, currency=entry.currency)


def _steps(entry: Entry) -> Iterator[str]:
    about = {"Table": entry.table, "Shoe": entry.shoe, "Coup": entry.coup, "Time": entry.time}
    if any(about.values()):
        yield " ".join(f"{name} {value}." for name, value in about.items() if value)
    counts = totals(entry)
    if entry.void:
        yield "The log marks this coup void, so it is not judged."
        return
    if entry.player:
        yield from _deal(entry)
    elif counts:
        yield "The row has totals and no cards, so its draws cannot be checked."
    elif entry.continues and not entry.had_cards:
        yield "The row is a further wager on the coup above it."
    else:
        yield "The row does not give two hands, so the coup cannot be followed."
    if counts:
        yield f"{result(*counts)}."
    if entry.winner:
        yield f"The log's result is {entry.winner.capitalize()}."


def _deal(entry: Entry) -> Iterator[str]:
    player, banker = playable(entry.player), playable(entry.banker)
    yield f"Player is dealt {show(entry.player[:2])}, for {total(player[:2])}."
    yield f"Banker is dealt {show(entry.banker[:2])}, for {total(banker[:2])}."
    over = is_natural(player[:2]) or is_natural(banker[:2])
    yield f"{natural(player, banker) if over else draws.player_rule(total(player[:2]))}."
    if len(player) == 3:
        yield f"Player draws {entry.player[2]}, for {total(player)}."
    if not over:
        yield f"{draws.banker_rule(total(banker[:2]), draws.third_card(player))}."
    if len(banker) == 3:
        yield f"Banker draws {entry.banker[2]}, for {total(banker)}."
