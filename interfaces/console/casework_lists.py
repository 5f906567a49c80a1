"""Long lists on the pages of casework, shown a page at a time."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from fastapi import Request

from ...application import BadInput
from .pages import filled_in
from .wording import address

PAGE_ROWS = 100


class Paged(NamedTuple):
    rows: Sequence[Any]
    #: The number of the first row shown, from 1.
    first: int
    total: int
    #: The addresses of the pages on either side.
    before: str | None
    after: str | None


def paged(request: Request, here: str, name: str, rows: Sequence[Any]) -> Paged:
    """Each list has a parameter of its own, ``NAME_page``. A page past the end shows the last."""
    query, parameter = filled_in(request.query_params), f"{name}_page"
    asked = query.get(parameter, "1")
    if not (asked.isdecimal() and len(asked) < 10 and int(asked)):
        raise BadInput("bad_request", f"{parameter} is a page's number, from 1")
    last = max(1, -(-len(rows) // PAGE_ROWS))
    number = min(int(asked), last)
    before, after = (
        f"{address(here, **query | {parameter: str(other)})}#{name}" if 0 < other <= last else None
        for other in (number - 1, number + 1)
    )
    start = (number - 1) * PAGE_ROWS
    return Paged(rows[start : start + PAGE_ROWS], start + 1, len(rows), before, after)
