"""An audit's findings as people read them, with the sums overpaid and underpaid."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, NamedTuple

from ...application.plurals import counted
from ...application.reports.report import Column

#: What ``audit_log`` returns, and one of its findings.
Result = Mapping[str, Any]
Found = Mapping[str, Any]

TITLE = "Audit of a hand log"
UNNAMED, UNSTATED = "Not named", "Not stated"
SUMS_NOTE = (
    "Overpaid is what a customer got beyond the pay table, and underpaid what they did not get. "
    "Neither is set against the other, and each currency is summed by itself."
)

_FINDING_COLUMNS = (
    Column("file"),
    Column("row", "count"),
    Column("round_id", label="Round"),
    Column("bet_id", label="Bet"),
    Column("rule"),
    Column("customer"),
    Column("currency"),
    Column("owed", "money", label="Net due"),
    Column("paid", "money", label="Net paid"),
    Column("message", "text", label="Why"),
)
_SUM_COLUMNS = [
    Column("customer"),
    Column("currency"),
    Column("payouts", "count", label="Wrong payouts"),
    Column("overpaid", "money"),
    Column("underpaid", "money"),
]


@dataclass(slots=True)
class Mispaid:
    customer: str
    currency: str
    payouts: int = 0
    overpaid: Decimal = Decimal(0)
    underpaid: Decimal = Decimal(0)

    def add(self, excess: Decimal) -> None:
        self.payouts += 1
        self.overpaid += max(excess, Decimal(0))
        self.underpaid += max(-excess, Decimal(0))


class Sums(NamedTuple):
    customers: list[Mispaid]
    #: One for each currency.
    totals: list[Mispaid]
    note: str


class Table(NamedTuple):
    title: str
    columns: list[Column]
    #: Amounts are Decimals, and an empty cell is None.
    rows: list[list[Any]]
    totals: Sequence[list[Any]] = ()


def sums_mispaid(findings: Iterable[Found]) -> Sums:
    by_currency = defaultdict[str, dict[str, Mispaid]](dict)
    totals: dict[str, Mispaid] = {}
    unreadable = 0
    for finding in findings:
        if "owed" not in finding:
            unreadable += finding["rule"] == "wrong_payout"
            continue
        customer, currency = finding.get("customer", UNNAMED), finding.get("currency", UNSTATED)
        excess = Decimal(finding["paid"]) - Decimal(finding["owed"])
        by_currency[currency].setdefault(customer, Mispaid(customer, currency)).add(excess)
        totals.setdefault(currency, Mispaid("Total", currency)).add(excess)
    currencies = sorted(totals)
    left_out = f" Left out, as an amount cannot be read: {counted(unreadable, 'payout')}."
    return Sums(
        [mispaid for one in currencies for _, mispaid in sorted(by_currency[one].items())],
        [totals[one] for one in currencies],
        SUMS_NOTE + (left_out if unreadable else ""),
    )


def sums_table(sums: Sums) -> Table:
    def rows(lines: list[Mispaid]) -> list[list[Any]]:
        return [[getattr(line, column.name) for column in _SUM_COLUMNS] for line in lines]

    return Table("By customer", _SUM_COLUMNS, rows(sums.customers), rows(sums.totals))


def findings_table(findings: Sequence[Found]) -> Table:
    """Without the columns that no finding fills."""
    filled = {"row", "rule", "message"}.union(*findings)
    columns = [column for column in _FINDING_COLUMNS if column.name in filled]

    def cell(column: Column, value: Any) -> Any:
        if column.kind == "money" and value is not None:
            return Decimal(value)
        return _words(value) if column.name == "rule" else value

    rows = [[cell(column, found.get(column.name)) for column in columns] for found in findings]
    return Table("Findings", columns, rows)


def amount(value: Decimal) -> str:
    """With two decimals, or with all that the log has."""
    return f"{value:,.2f}" if value * 100 == int(value * 100) else f"{value.normalize():,f}"


def shown(value: object) -> str:
    return amount(value) if isinstance(value, Decimal) else "" if value is None else str(value)


def coverage_facts(result: Result) -> list[tuple[str, str]]:
    """What was checked and what was not: cards, winners, payouts and shoes."""
    parts = result["checked"].items()
    return [(_words(name), part["text"][:1].upper() + part["text"][1:]) for name, part in parts]


def reading_facts(result: Result, rules: Mapping[str, object]) -> list[tuple[str, str]]:
    """How the log was read, and by which rules. ``rules`` are those changed from the preset."""
    facts = [("Read as", result["format"])]
    if profile := result.get("profile"):
        facts.append(("Profile", profile))
    facts += [("Unconfirmed", fact) for fact in result.get("unconfirmed", ())]
    facts.append(("Pay table", f"{_words(result['preset'])}, {counted(result['decks'], 'deck')}"))
    if rules:
        changed = (f"{_words(rule)}: {value}" for rule, value in rules.items())
        facts.append(("House rules", "; ".join(changed)))
    return facts


def _words(code: str) -> str:
    return code.replace("_", " ").capitalize()
