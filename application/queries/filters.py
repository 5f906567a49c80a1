"""What coups and reports can be narrowed by."""

import re
from contextlib import suppress
from datetime import date, datetime, time
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from ...domain.refusal import BadInput
from ...domain.table.rules import GameName
from ...domain.venue.gaming_days import Calendar
from ..fields import Amount, CoupId, OptionalBanker, OptionalPatronId, StaffId, TableName
from ..request import Request

EARLIEST, LATEST = date(1900, 1, 1), date(2999, 12, 31)

_DATED = re.compile(r"(?P<date>[0-9]{4}-[0-9]{2}-[0-9]{2})(?:T|,?\s+)(?P<clock>.+)")
_CLOCK = re.compile(
    r"(?P<hour>[0-9]{1,2})"
    r"(?:(?:[:.\s]|\s?h\s?)?(?P<minute>[0-9]{2})(?:[:.](?P<second>[0-9]{2}))?)?"
    r"\s*(?:(?P<half>[ap])\.?(?:\s?m\.?)?|h|hrs)?"
)

Day = Annotated[date, Field(ge=EARLIEST, le=LATEST)]
Position = Annotated[int, Field(ge=0, lt=2**62)]


class _Filters(Request):
    day: Day | None = Field(default=None, description="One gaming day: YYYY-MM-DD.")
    since: Day | None = Field(default=None, description="The period's first gaming day.")
    until: Day | None = Field(default=None, description="The period's last gaming day.")
    table: TableName | None = None
    game: GameName | None = None
    customer: OptionalPatronId = None

    @model_validator(mode="after")
    def _one_period(self) -> Self:
        if self.day and (self.since or self.until):
            raise ValueError("give a day or a period, not both")
        if self.first_day > self.last_day:
            raise ValueError("the period ends before it starts")
        return self

    @property
    def first_day(self) -> date:
        return self.day or self.since or EARLIEST

    @property
    def last_day(self) -> date:
        return self.day or self.until or LATEST

    @property
    def has_period(self) -> bool:
        return bool(self.day or self.since or self.until)


class CoupFilters(_Filters):
    dealer: StaffId | None = None
    shoe: int | None = Field(default=None, ge=1, le=10**9, description="The shoe's number.")
    status: Literal["open", "settled", "void", "corrected"] | None = Field(
        default=None, description="Void also finds coups that a correction voided."
    )
    banco_call: bool = Field(default=False, description="Coups in which banco was called.")
    cut_stake: bool = Field(default=False, description="Coups whose bank did not cover a stake.")
    refused_bet: bool = Field(
        default=False, description="Coups with a refused bet or call: the customer's, if given."
    )
    amount: Amount | None = Field(default=None, description="A stake, win or loss of this size.")
    at: str | None = Field(
        default=None,
        max_length=40,
        description="A local time: 23:40, 11pm or 2026-03-14 23:40.",
    )
    margin: int = Field(default=10, ge=0, le=720, description="Minutes either side of that time.")
    limit: int | None = Field(default=None, ge=1, le=10**9, description="At most this many coups.")
    newest_first: bool = Field(default=False, description="Start with the latest coup.")
    cursor: Position | None = Field(
        default=None, description="Go on past the coup that has this `event`."
    )


class ReportFilters(_Filters):
    account: str | None = Field(
        default=None,
        pattern=r"^[a-z]{1,20}(:[A-Za-z0-9_]{1,30}){1,2}$",
        description="A ledger account, such as house:commission.",
    )
    coup: CoupId | None = None
    kind: str | None = Field(
        default=None,
        pattern=r"^[a-z_]{1,20}(,[a-z_]{1,20}){0,29}$",
        description="Kinds of transfer, such as fill or fill,credit.",
    )
    transfer: str | None = Field(
        default=None,
        pattern=r"^((cage|fix)\.)?[A-Z][A-Z0-9_-]{0,39}\.[1-9][0-9]{0,11}$",
        description="A transfer's id, such as T3.120 or cage.C12.7.",
    )
    banker: OptionalBanker = Field(
        default=None, description="A customer's or guest's id, or house."
    )
    threshold: Amount | None = Field(
        default=None, description="A large sum: 10000 in the cash log, and 5000 in alerts."
    )


def read_time(text: str) -> datetime | time:
    """A time of day as people write it, alone or after a date, or an ISO 8601 date and time."""
    text = text.strip()
    with suppress(ValueError):
        dated = _DATED.fullmatch(text)
        if (clock := _read_clock(dated["clock"] if dated else text)) is None:
            moment = datetime.fromisoformat(text)
        elif dated:
            moment = datetime.combine(date.fromisoformat(dated["date"]), clock)
        else:
            return clock
        if len(text) > len("YYYY-MM-DD") and EARLIEST <= moment.date() <= LATEST:
            return moment
    raise BadInput(
        "bad_time", f"{text[:40]!r} is not a time; write 23:40, 11:40 pm, or 2026-03-14 23:40"
    )


def _read_clock(text: str) -> time | None:
    """None if it has no clock's shape. Raises ValueError for such as 25:00, or 13:00 am."""
    text = text.lower()
    parts = _CLOCK.fullmatch({"noon": "12:00", "midnight": "0:00"}.get(text, text))
    # A bare number could be an hour of either half of the day, or minutes.
    if not parts or (text.isdecimal() and not parts["minute"]):
        return None
    hour, half = int(parts["hour"]), parts["half"]
    if (half == "a" and hour > 12) or (half == "p" and hour == 0):
        raise ValueError("the hour is not in that half of the day")
    if half and hour <= 12:
        hour = hour % 12 + (12 if half == "p" else 0)
    return time(hour, int(parts["minute"] or 0), int(parts["second"] or 0))


def read_instant(text: str, calendar: Calendar) -> datetime:
    """One instant. With no offset it is the venue's local time."""
    moment = read_time(text)
    if not isinstance(moment, datetime):
        raise BadInput("bad_time", "give the date as well: 2026-03-14 23:40")
    instants = [moment] if moment.tzinfo else calendar.instants(moment)
    if len(instants) > 1:
        options = " or ".join(calendar.local(instant).isoformat() for instant in instants)
        raise BadInput("ambiguous_time", f"the clocks changed then; write {options}")
    return instants[0]
