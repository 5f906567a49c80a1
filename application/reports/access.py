"""Who signed in, was denied, looked up an identity or took an export."""

from ...infrastructure.postgres.sql import statements
from .report import PERIOD, Column, Definition

_SQL = statements(__file__)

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
    lambda report: report.context.database.stream(_SQL["access"], report.parameters()),
    reading="access",
)
