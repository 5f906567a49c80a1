"""Who signed in, was denied, looked up an identity or took an export."""

from ...projections.cases import queries as cases
from .report import PERIOD, Column, Definition

ACCESS = Definition(
    "access",
    "Sign-ins, denials, look-ups and exports",
    (
        Column("time", "time"),
        Column("gaming_day", "day"),
        Column("actor"),
        Column("login", "text"),
        Column("activity"),
        Column("subject"),
        Column("event", "count"),
    ),
    PERIOD,
    lambda report: report.select(cases.access),
    reading="access",
)
