"""When each ended gaming day was last verified, shared by all of a venue's services."""

from datetime import date, datetime, timedelta
from typing import Any

from psycopg.types.json import Json

from ...infrastructure.postgres.sql import statements
from ..context import Context
from ..queries.views import View
from ..replies.venue import DayReading, OldestReading
from .ending import first_day

_SQL = statements(__file__)
#: How long a day is left to a service that may have died while reading it.
CLAIM = timedelta(hours=1)
_MOST_LISTED = 10


class Readings:
    def __init__(self, context: Context) -> None:
        self._context = context

    def _run(self, name: str, **given: object) -> list[tuple[Any, ...]]:
        with self._context.database.get_connection() as connection, connection.transaction():
            connection.execute(_SQL["use_indexes"])
            cursor = connection.execute(_SQL[name], given or None, prepare=False)
            return cursor.fetchall() if cursor.description else []

    def may_write(self) -> bool:
        """False on a replica, for a login that only reads, and without the venue's keys."""
        return not self._context.keyless and self._run("may_write") == [(True,)]

    def add_days(self, last: date) -> None:
        """List the ended days up to ``last`` that are not listed yet, as never read."""
        self._run("add_days", first=first_day(self._context), last=last)

    def claim_unread(self, day: date) -> date | None:
        """Take this day, unless it has been read or another service is reading it."""
        return self._claim("claim_unread", day=day)

    def claim_oldest(self, before: datetime) -> date | None:
        """Take the day with the oldest reading, if that was before a time."""
        return self._claim("claim_oldest", before=before)

    def _claim(self, name: str, **given: object) -> date | None:
        now = self._context.now()
        return next((day for (day,) in self._run(name, now=now, until=now + CLAIM, **given)), None)

    def release(self, day: date) -> None:
        self._run("release", day=day)

    def keep(self, first: date, last: date, began: datetime, result: View) -> None:
        """Note the result of verifying these days. One that could not run is no reading."""
        failure = None if result["ok"] else Json(result)
        if "error" in result:
            self._run("keep_error", day=first, failure=failure)
        else:
            self._run("keep", first=first, last=last, began=began, failure=failure)

    def failures(self) -> list[View]:
        """The results of the earliest days whose latest reading was not clean."""
        return [failure for (failure,) in self._run("failures", most=_MOST_LISTED)]

    def oldest(self) -> OldestReading | None:
        context = self._context
        for day, time in self._run("oldest"):
            since = time or context.calendar.start_of(day + timedelta(days=1))
            return {
                "day": day.isoformat(),
                "time": context.local(time) if time else None,
                "age_seconds": max(0, int((context.now() - since).total_seconds())),
            }
        return None

    def latest(self) -> list[DayReading]:
        return [
            {"day": day.isoformat(), "time": self._context.local(time), "ok": is_clean}
            for day, time, is_clean in self._run("latest", most=_MOST_LISTED)
        ]
