"""A report a page at a time. Every page covers the log as far as the first did."""

import re
from contextlib import closing
from dataclasses import replace
from itertools import islice

from ...domain.refusal import BadInput
from .report import Report, Row


def page_of(report: Report, cursor: str | None, limit: int) -> tuple[list[Row], str | None]:
    """The page's raw rows, and the cursor of the next page if there is one."""
    skip = 0
    if cursor is not None:
        match = re.fullmatch(r"([0-9]{1,18})\.([0-9]{1,12})", cursor)
        if not match or int(match[1]) > report.position:
            raise BadInput("bad_cursor", "give the `next` of the page before as the cursor")
        report.reach = replace(report.reach, position=int(match[1]), head=int(match[1]))
        skip = int(match[2])
    with closing(row for row in report.raw()) as rows:
        page = list(islice(rows, skip, skip + limit + 1))
    return page[:limit], f"{report.position}.{skip + limit}" if len(page) > limit else None


def rows_before(cursor: str | None, limit: int) -> tuple[int, str | None]:
    """For a cursor that ``page_of`` took: the rows that it skips, and the page before's cursor."""
    position, _, skipped = (cursor or "0.0").partition(".")
    skip = int(skipped)
    return skip, f"{position}.{max(0, skip - limit)}" if skip else None
