"""What a gaming day's own events come to, before anybody has counted anything.

docs/reference/day-figures.md describes the format. Its hash is signed, so it never changes:
a later format takes a new name, and this one stays for the days that have it.
"""

import json
from datetime import date
from typing import Annotated, Literal

from pydantic import PlainSerializer

from ..events import Value

#: An amount in minor units. It is written as a string, which no JSON reader rounds.
Minor = Annotated[int, PlainSerializer(str, when_used="json")]

FlagKind = Literal[
    "not_counted",
    "variance",
    "opener_differs",
    "opener_not_counted",
    "tray_reopened",
    "drop_below_record",
    "missing_slip",
    "repeated_slip",
    "void",
    "mispay",
    "mispay_changed",
    "shoe_result_differs",
    "forbidden_draw",
    "correction",
    "coup_left_open",
    "rules_changed",
    "controls_changed",
    "access_changed",
    "unusual_hold",
    "quarantine",
    "signed_day_amended",
    "verify_finding",
    "witness_refused",
]
RegisterKind = Literal["fill", "credit", "fill_reversal", "credit_reversal"]


def encode(value: Value) -> bytes:
    """JSON with its keys in order and no spaces, so that equal values are equal bytes."""
    plain = value.model_dump(mode="json")
    return json.dumps(plain, sort_keys=True, separators=(",", ":")).encode()


class Flag(Value):
    """One of the day's exceptions. It holds facts, so that its wording is free to change."""

    id: str
    kind: FlagKind
    table: str | None = None
    #: The coup, correction, slip, member of staff, witness or day concerned, or verify's message.
    subject: str | None = None
    event: int | None = None
    numbers: dict[str, Minor] = {}


class TableRecord(Value):
    """Where customers bank, ``closer`` and ``win`` are both the house's fee.

    Where ``tracks_bets`` is false, ``closer`` is zero and ``drop`` and ``win`` are only what was
    recorded. The count gives all three.
    """

    table: str
    house_banked: bool
    #: Whether any money moved at it.
    moved: bool
    opener: Minor
    fills: Minor
    credits: Minor
    closer: Minor
    drop: Minor
    win: Minor
    turnover: Minor
    #: The variance of the day's win that its stakes imply, in minor units squared.
    spread: Minor
    #: The house's first opener, if it had no bank there as the day began.
    opened_with: Minor | None
    #: Whether the house has a bank there as the day ends.
    stays_open: bool
    #: The over or short that this day posted for days already signed.
    amended: Minor
    #: The counted win that this day posted for days already signed.
    amended_win: Minor = 0
    #: The parts of ``drop`` that were cash and markers.
    cash_drop: Minor = 0
    markers: Minor = 0
    #: What the house's bank gained by mispays. It is part of ``win``.
    mispays: Minor = 0
    #: False if the table tracked no bets for any part of the day.
    tracks_bets: bool = True
    #: It began the day open and tracking no bets, so its opener is the closer counted last.
    opens_with_count: bool = False
    #: Where it tracks no bets, the opener of each time that it closed and opened again.
    reopened_with: tuple[Minor, ...] = ()


class Slip(Value):
    """A line of the register. A reversal's ``reference`` is the transfer that it undoes."""

    transfer: str
    event: int
    time: str
    table: str
    kind: RegisterKind
    amount: Minor
    reference: str | None
    actor: str


class Holdings(Value):
    """Customers' and guests' money in accounts, on tables and in banks, less their debts."""

    opening: Minor
    deposits: Minor
    withdrawals: Minor
    #: Cash and chips brought to a table or an account, and chips taken away.
    brought_in: Minor
    chips_out: Minor
    #: Markers drawn into a stack or an account, less those repaid from one.
    markers: Minor
    win_or_loss: Minor
    adjustments: Minor
    closing: Minor


class AccountDay(Value):
    opening: Minor
    debit: Minor
    credit: Minor
    closing: Minor


class DayRecord(Value):
    format: Literal["croupier-day-record-v1"] = "croupier-day-record-v1"
    day: date
    tables: tuple[TableRecord, ...]
    slips: tuple[Slip, ...]
    #: Only the customers whose money moved.
    customers: dict[str, Holdings]
    all_customers: Holdings
    accounts: dict[str, AccountDay]
    #: The staff who posted one of the day's transfers, or asked for one that was approved.
    movers: tuple[str, ...]
    flags: tuple[Flag, ...]
