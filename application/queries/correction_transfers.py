"""The transfers that one approved correction posted, read from the streams of corrections."""

from collections import Counter
from collections.abc import Iterable, Iterator

from ...domain import ledger
from ...domain.corrections.coups import is_customer
from ...domain.corrections.events import CorrectingPosting, Corrections
from ...domain.money import Currency
from ..context import Context
from ..replies.cases import ChangeView, TransferView


def postings_of(
    context: Context, correction: str, coups: Iterable[str]
) -> Iterator[CorrectingPosting]:
    """``coups`` are those of a shoe's correction, whose transfers lie in each coup's stream."""
    for subject in (correction.partition(".")[0], *coups):
        for recorded in context.aggregates.history(Corrections.stream_of(subject)):
            event = recorded.event
            if isinstance(event, CorrectingPosting) and event.correction == correction:
                yield event


def transfer_view(money: Currency, posting: CorrectingPosting) -> TransferView:
    return {
        "transfer": posting.transfer,
        "coup": posting.coup,
        "debit": posting.debit,
        "credit": posting.credit,
        "amount": money.plain(posting.amount),
    }


def with_debts(
    money: Currency, changes: Iterable[ChangeView], postings: Iterable[CorrectingPosting]
) -> list[ChangeView]:
    """Each change with the part of it that became its customer's debt, or cancelled one."""
    debits = Counter[str]()
    for posting in postings:
        debits[posting.debit] += posting.amount
        debits[posting.credit] -= posting.amount
    views = []
    for change in changes:
        rise = debits[ledger.debt(change["party"])] if is_customer(change["party"]) else 0
        view: ChangeView = {**change, "became_debt": money.plain(max(rise, 0))}
        if rise < 0:
            view["cancels_debt"] = money.plain(-rise)
        views.append(view)
    return views
