"""Holds, exclusions and changes of identity. It says which details changed, and never to what."""

import json
from collections.abc import Iterator
from itertools import islice

from ...infrastructure.errors import DamagedLog
from ...infrastructure.postgres.texts import Texts
from ...projections.safeguards import queries
from .report import PERIOD, Column, Definition, Report, Row

_ERASED = "(erased)"
_ROWS_AT_ONCE = 1000


def _details_changed(texts: Texts, earlier: str, later: str) -> str:
    try:
        before, after = (json.loads(texts.content(hashed)) for hashed in (earlier, later))
    except DamagedLog as error:
        if error.code != "text_missing":
            raise
        return _ERASED
    changed = [name for name in before | after if before.get(name) != after.get(name)]
    return ", ".join(changed).replace("_", " ") or "none"


def _rows(report: Report) -> Iterator[Row]:
    texts = report.context.texts
    may_compare, rows = texts.shows_identities(), report.select(queries.safeguards)
    while batch := list(islice(rows, _ROWS_AT_ONCE)):
        reasons = texts.notes({row["reason"] for row in batch if row["reason"]})
        for row in batch:
            earlier, later, reason = row["earlier_identity"], row["identity"], row["reason"]
            yield row | {
                "reason": reason and reasons.get(reason, _ERASED),
                "details_changed": (
                    _details_changed(texts, earlier, later)
                    if may_compare and earlier and later
                    else None
                ),
            }


SAFEGUARDS = Definition(
    "safeguards",
    "Holds, exclusions and changes of identity",
    (
        Column("time", "time"),
        Column("gaming_day", "day"),
        *map(Column, ("customer", "entry", "change", "actor", "requested_by", "details_changed")),
        Column("reason", "text"),
        Column("event", "count"),
    ),
    (*PERIOD, "customer"),
    _rows,
)
