"""A case and an alert as facts and tables in words, for the console and the PDF."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from ...application.alerts.lookup import AlertInFull
from ...application.context import Context
from ...application.replies.casework import (
    CaseDecision,
    CaseFile,
    CaseMoney,
    CaseTransfer,
    MoneyFlow,
    MoneyLine,
    PlayTotals,
)
from ...application.reports.report import Column
from .dispute_words import Facts, amount, day, gain, moment, party, words

#: Gives a person's name and id from their id.
Who = Callable[[str], str]

SECRET = "Secret. Tell nobody outside compliance that this case exists, least of all its people."
ERASED = "(erased)"
STATUSES = {
    "open": "Open",
    "awaiting_confirmation": "Waits for a second officer",
    "awaiting_filing": "Report to be filed",
    "closed": "Closed",
}
OUTCOMES = {"report": "File a suspicious activity report", "no_report": "File no report"}
RISK_NOTE = (
    "At risk leaves out Player and Banker stakes that cancel each other. "
    "Only settled coups with tracked bets count, as they were first settled."
)
_DIRECTIONS = {"in": "In", "out": "Out", "other": "Neither"}
_PLAY = [
    Column("coups", "count"),
    Column("staked", "money"),
    Column("at_risk", "money"),
    Column("net", "money", label="Won or lost"),
]


class Table(NamedTuple):
    #: Tells it from the others on a page.
    name: str
    title: str
    columns: list[Column]
    rows: list[list[str]]


def case_facts(file: CaseFile, who: Who) -> Facts:
    return [
        ("Status", STATUSES[file["status"]]),
        ("Owner", who(file["owner"])),
        ("Deadline", day(file["due"]) + (", overdue" if file["overdue"] else "")),
        ("Detected", day(file["detected"])),
        ("Opened", f"{moment(file['opened'])}, by {who(file['opened_by'])}"),
        *(("Filed", f"{one['number']}, on {day(one['filed_on'])}") for one in file["filings"]),
    ]


def decision_facts(decision: CaseDecision, who: Who) -> Facts:
    confirmer, confirmed = decision["confirmed_by"], decision["confirmed"]
    second = f"{moment(confirmed)}, by {who(confirmer)}" if confirmer and confirmed else "Not yet"
    return [
        ("Outcome", OUTCOMES[decision["outcome"]]),
        ("Reasons", decision["reason"] or ERASED),
        ("Decided", f"{moment(decision['time'])}, by {who(decision['author'])}"),
        ("Confirmed", second),
    ]


def period(money: CaseMoney) -> str:
    return f"Gaming days from {day(money['first_day'])} to {day(money['last_day'])}."


def _lines(lines: Sequence[MoneyLine]) -> Facts:
    return [(line["label"], amount(line["amount"])) for line in lines]


def stages(flow: MoneyFlow) -> list[tuple[str, str, Facts]]:
    """In, risked and out: each with its heading, its total and its lines."""
    play, percent = flow["play"], flow["risked_percent"]
    risked = [
        ("Coups", f"{play['coups']:,}"),
        ("Staked", amount(play["staked"])),
        ("Won or lost", gain(play["net"])),
    ]
    if percent is not None:
        risked.append(("At risk, against what came in", f"{percent:,}%"))
    return [
        ("How it came in", amount(flow["total_in"]), _lines(flow["money_in"])),
        ("What was risked", amount(play["at_risk"]), risked),
        ("How it left", amount(flow["total_out"]), _lines(flow["money_out"])),
    ]


def _play(play: PlayTotals) -> list[str]:
    return [
        f"{play['coups']:,}",
        amount(play["staked"]),
        amount(play["at_risk"]),
        gain(play["net"]),
    ]


def money_summaries(money: CaseMoney) -> list[Table]:
    """Those that add something to the three stages."""
    by_person = Table(
        "people",
        "By person",
        [Column("person"), Column("came_in", "money"), *_PLAY, Column("left", "money")],
        [
            [
                " ".join((one["person"], *one["guests"])),
                amount(one["total_in"]),
                *_play(one["play"]),
                amount(one["total_out"]),
            ]
            for one in money["people"]
        ],
    )
    other = Table(
        "other",
        "Money that neither came in nor left",
        [Column("what"), Column("amount", "money")],
        [list(line) for line in _lines(money["other"])],
    )
    return [table for table, least in ((by_person, 2), (other, 1)) if len(table.rows) >= least]


def money_details(money: CaseMoney) -> list[Table]:
    movements = Table(
        "movements",
        "Every movement of money",
        [
            *(Column("time", "time"), Column("person"), Column("way", label="In or out")),
            *(Column("what", "text"), Column("amount", "money")),
            *(Column("reference", "text"), Column("transfer")),
        ],
        [
            [
                *(moment(one["time"]), one["person"] or "", _DIRECTIONS[one["direction"]]),
                one["label"] + (" (reversed, and in no sum)" if one["reversed"] else ""),
                *(amount(one["amount"]), one["reference"] or "", one["transfer"]),
            ]
            for one in money["movements"]
        ],
    )
    play = Table(
        "play",
        "Play by day",
        [Column("gaming_day", "day"), Column("person"), Column("table"), Column("game"), *_PLAY],
        [
            [
                *(day(one["gaming_day"]), one["person"], one["table"]),
                words(one["game"]) + (", as banker" if one["role"] == "banker" else ""),
                *_play(one),
            ]
            for one in money["play_by_day"]
        ],
    )
    return [movements, play]


def _transfer(one: CaseTransfer) -> list[str]:
    place = [one["person"] or "", one["table"] or ""]
    return [one["transfer"], moment(one["time"]), words(one["kind"]), *place, amount(one["amount"])]


def holdings(file: CaseFile, names: dict[str, str]) -> list[Table]:
    """Each is named as the commands of a case name it, and starts with the items' ids."""
    return [
        Table(
            "people",
            "People",
            [Column("person"), Column("name", "text")],
            [[one, names.get(one, "No name is held")] for one in file["people"]],
        ),
        Table(
            "alerts",
            "Alerts",
            [Column("alert"), Column("gaming_day", "day"), Column("explanation", "text")],
            [
                [one["alert"], day(one["gaming_day"]), one["explanation"]]
                for one in file["alert_details"]
            ],
        ),
        Table(
            "coups",
            "Coups",
            [Column("coup"), Column("gaming_day", "day")],
            [[one["coup"], day(one["gaming_day"])] for one in file["coups"]],
        ),
        Table(
            "transfers",
            "Transfers",
            [
                *(Column("transfer"), Column("time", "time"), Column("kind")),
                *(Column("person"), Column("table"), Column("amount", "money")),
            ],
            [_transfer(one) for one in file["transfers"]],
        ),
    ]


def alert_tables(context: Context, found: AlertInFull) -> list[Table]:
    """A row for each stake, and one for a coup that had none."""
    plain, stakes = context.money.plain, []
    for coup in found.coups:
        after = [moment(context.local(coup.time)), words(coup.banker)]
        bets = [
            [one.customer, words(one.spot), amount(plain(one.amount)), gain(plain(one.net))]
            for one in coup.stakes
        ]
        stakes += [[coup.id, *bet, *after] for bet in bets or [["", "", "", ""]]]
    transfers = [
        [
            *(one["transfer"], moment(context.local(one["time"])), words(one["kind"])),
            *(one["customer"], amount(plain(one["amount"]))),
            *(party(one["debit_account"]), party(one["credit_account"])),
        ]
        for one in found.transfers
    ]
    return [
        Table(
            "coups",
            f"Coups ({len(found.coups):,}), with their stakes",
            [
                *(Column("coup"), Column("person"), Column("bet"), Column("stake", "money")),
                *(_PLAY[-1], Column("time", "time"), Column("banker", label="Bank")),
            ],
            stakes,
        ),
        Table(
            "transfers",
            f"Transfers ({len(transfers):,})",
            [
                *(Column("transfer"), Column("time", "time"), Column("kind"), Column("person")),
                *(Column("amount", "money"), Column("from"), Column("to")),
            ],
            transfers,
        ),
    ]
