"""Anniversaries, and the controls on a customer's age."""

from datetime import MAXYEAR, date, timedelta

from ..refusal import BadInput, Refusal
from ..venue.controls import Controls

EARLIEST_BIRTH_YEAR = 1900


def anniversary(day: date, years: int) -> date:
    """In a year with no 29 February, that day's anniversary is 1 March."""
    if day.year + years > MAXYEAR:
        return date.max
    return date(day.year + years, day.month, 1) + timedelta(days=day.day - 1)


def require_believable(born: date | None) -> None:
    """A date box makes the year 0015 of "15", which would pass for an adult and match nobody."""
    if born and born.year < EARLIEST_BIRTH_YEAR:
        raise BadInput(
            "bad_request", f"birth_date {born} is before {EARLIEST_BIRTH_YEAR}; check its year"
        )


def require_age(born: date | None, today: date, controls: Controls) -> None:
    if born is None and controls.birth_date_required:
        raise Refusal("birth_date_required", "this venue needs every customer's birth date")
    if born and controls.minimum_age and today < anniversary(born, controls.minimum_age):
        raise Refusal("under_age", f"a customer must be at least {controls.minimum_age}")
