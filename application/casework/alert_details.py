"""An alert with all its coups, stakes and transfers."""

from ..alerts.alert import Coup
from ..alerts.lookup import find_alert
from ..context import Context
from ..replies.casework import AlertCoup, AlertDetails
from .queue import seen
from .review_views import alert_summary
from .session import Casework


def _coup(context: Context, coup: Coup) -> AlertCoup:
    plain = context.money.plain
    return {
        "coup": coup.id,
        "time": context.local(coup.time),
        "table": coup.table,
        "banker": coup.banker,
        "stakes": [
            {
                "person": one.customer,
                "spot": one.spot,
                "amount": plain(one.amount),
                "net": plain(one.net),
            }
            for one in coup.stakes
        ],
    }


def alert_details(officer: Casework, alert: str) -> AlertDetails:
    """Raises NotFound unless the record raises the alert."""
    officer.guard.permit("alerts")
    context = officer.context
    found = find_alert(context, alert)
    return {
        **alert_summary(context, seen(found)),
        "coups": [_coup(context, coup) for coup in found.coups],
        "transfers": [
            {
                "transfer": one["transfer"],
                "gaming_day": one["gaming_day"].isoformat(),
                "time": context.local(one["time"]),
                "kind": one["kind"],
                "person": one["customer"],
                "table": one["table_name"],
                "amount": context.money.plain(one["amount"]),
                "debit_account": one["debit_account"],
                "credit_account": one["credit_account"],
            }
            for one in found.transfers
        ],
    }
