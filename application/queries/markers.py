"""Credit lines and markers as callers see them."""

from ...domain.accounts.account import Account
from ...domain.corrections.events import CorrectionRequested
from ...domain.markers.marker import Marker
from ...domain.money import Currency
from ..context import Context
from ..replies.cases import DifferenceView
from ..replies.markers import CreditFile, CreditView, MarkerView


def credit_view(money: Currency, account: Account) -> CreditView:
    return {
        "customer": account.name,
        "credit_line": money.plain(account.credit_line),
        "owed": money.plain(account.owed_on_markers),
        "available": money.plain(max(0, account.credit_line - account.owed_on_markers)),
        "markers": list(account.markers),
    }


def marker_view(money: Currency, marker: Marker) -> MarkerView:
    terms = marker.terms
    return {
        "marker": marker.name,
        "customer": terms.customer,
        "status": marker.status,
        "amount": money.plain(terms.amount),
        "owed": money.plain(marker.owed),
        "written_off": money.plain(marker.written_off),
        "table": terms.table,
        "owed_since": terms.owed_since.isoformat(),
        "replaces": terms.replaces,
        "replaced_by": marker.payment.replaced_by if marker.payment else None,
    }


def credit_file(context: Context, account: Account) -> CreditFile:
    markers = (context.aggregates.load(Marker, number) for number in account.markers)
    outstanding = [marker_view(context.money, marker) for marker in markers]
    return {**credit_view(context.money, account), "outstanding": outstanding}


def write_off_differences(
    context: Context, request: CorrectionRequested, asked: int
) -> list[DifferenceView]:
    """What a write-off, or its undo, does to a marker as it stood at the position ``asked``."""
    if not request.marker:
        return []
    marker = Marker(name=request.marker)
    for recorded in context.aggregates.history(marker.stream):
        if recorded.position < asked:
            marker.fold(recorded)
    amounts = marker.owed, marker.owed - request.changes[0].amount
    before, after = (f"{context.money.show(owed)} owed" for owed in amounts)
    return [{"what": f"Marker {marker.name}", "before": before, "after": after}]
