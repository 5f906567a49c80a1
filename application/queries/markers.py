"""Credit lines and markers as callers see them."""

from ...domain.accounts.account import Account
from ...domain.markers.marker import Marker
from ...domain.money import Currency
from ..context import Context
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
