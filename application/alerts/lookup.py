"""Alerts by period and by id. These check no permission and record nothing: the caller must."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date

from ...domain.refusal import BadInput, NotFound
from ...projections.patterns import evidence
from ...projections.query import Scope
from ..context import Context
from .alert import Alert, Coup
from .history import StoredHistory
from .record import DEFAULT_THRESHOLD, GamingDay, days_on_record

ALERT_ID = r"^[0-9]{8}-[a-z_]{1,30}-[A-Za-z0-9_.@:-]{1,200}$"


@dataclass(frozen=True)
class DatedAlert:
    """``alert.pattern`` groups the alerts of several days, and ``alert.size`` measures each."""

    day: date
    alert: Alert

    @property
    def id(self) -> str:
        return self.alert.id_on(self.day)


@dataclass(frozen=True)
class AlertInFull(DatedAlert):
    """Amounts are in minor units, and times in UTC."""

    #: Oldest first, with the stakes of the alert's customers. A coup has all its stakes if
    #: the alert names nobody, or names only its banker.
    coups: list[Coup]
    #: Its customers' transfers on the days that it covers, other than stakes and settlements.
    transfers: list[evidence.PersonsTransfer]


def alerts_between(context: Context, first: date, last: date) -> Iterator[DatedAlert]:
    """The alerts of these gaming days, at the default threshold, oldest first."""
    reach, large = context.follower.catch_up(), context.money.parse(DEFAULT_THRESHOLD)
    for day in days_on_record(context, first, last):
        for alert in GamingDay(context, reach, day, large).alerts():
            yield DatedAlert(day, alert)


def day_of(alert_id: str) -> date:
    """The gaming day with which an alert's id begins."""
    try:
        if re.fullmatch(ALERT_ID, alert_id):
            return date.fromisoformat(alert_id[:8])
    except ValueError:
        pass
    raise BadInput("bad_alert_id", "an alert's id looks like 20260314-little_play-C1")


def find_alert(context: Context, alert_id: str) -> AlertInFull:
    """The alert as it stands. One of the open day can lapse, as when a winner loses it all."""
    day, reach = day_of(alert_id), context.follower.catch_up()
    # The second finds an alert that only a report with a lower threshold shows.
    for large in (context.money.parse(DEFAULT_THRESHOLD), 1):
        for _ in days_on_record(context, day, day):
            for alert in GamingDay(context, reach, day, large).alerts():
                if alert.id_on(day) == alert_id:
                    return _in_full(context, Scope(reach.position, alert.since or day, day), alert)
    raise NotFound("unknown_alert", f"the record does not raise the alert {alert_id}")


def _in_full(context: Context, scope: Scope, alert: Alert) -> AlertInFull:
    named = [*alert.customers, *alert.guests]
    # The detectors of shoes and of late bets do not read their coups' stakes.
    bare = [coup.id for coup in alert.coups if not coup.stakes]
    staked = {c.id: c for c in StoredHistory(context, scope.position, scope.last_day).coups(bare)}
    coups = [
        coup._replace(stakes=[s for s in coup.stakes if _concerns(coup, s.customer, named)])
        for coup in (staked.get(coup.id, coup) for coup in alert.coups)
    ]
    transfers = list(evidence.transfers_of(context.database, scope, customers=named))
    return AlertInFull(scope.last_day, alert, coups, transfers)


def _concerns(coup: Coup, customer: str, named: list[str]) -> bool:
    if coup.banker in named and not any(stake.customer in named for stake in coup.stakes):
        return True
    return not named or customer in named
