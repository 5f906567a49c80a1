"""What the venue's own log holds about one customer. It never reads alerts or casework."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

from ...domain.accounts.account import Account
from ...domain.exclusion.entries import Entry
from ...domain.guests.guest import Guest
from ...projections.cash.queries import once_identified_as
from ..context import Context
from ..exclusion.views import entry_file
from ..replies.customer_data import CustomerData, Rows
from ..reports.catalogue import definition_of, run_report
from .coup_records import find_coups
from .dispute_statement import dispute_statement
from .disputes import DisputeFilters, dispute_file, find_disputes
from .filters import CoupFilters, ReportFilters
from .guest_file import description_of
from .markers import credit_file
from .notices import notices_of
from .views import account_view

_LEFT_OUT = "Other people's data, and the staff's own notes, reasons and look-ups."
#: Fields that name a member of staff or another person, or hold what the staff typed.
_NOT_THEIRS = {"actor", "dealer", "entry", "reason", "event"} | {
    f"{done}_by" for done in ("requested", "issued", "recorded", "closed")
}
_OF_A_COUP = ("coup", "table", "time", "gaming_day", "game", "status", "cards", "totals", "results")
_OF_AN_ENTRY = ("source", "start", "ends", "status", "full_name", "aliases", "birth_date")


def customer_data(context: Context, account: Account) -> CustomerData:
    customer, load = account.name, context.aggregates.load
    context.follower.catch_up()
    once = (load(Guest, name) for name in once_identified_as(context.database, customer))
    guests = [guest for guest in once if guest.customer == customer]
    ids = [customer, *(guest.name for guest in guests)]
    entries: list[Mapping[str, Any]] = [
        entry_file(context, load(Entry, name)) for name in account.entries
    ]
    disputes = (one for who in ids for one in find_disputes(context, DisputeFilters(customer=who)))
    return {
        "venue": context.charter.name,
        "currency": context.money.code,
        "made": context.local(context.now()),
        "account": account_view(context, account),
        "identities": [json.loads(text.checked()) for text in context.texts.persons([customer])],
        "credit": credit_file(context, account),
        "history": _rows(context, "safeguards", [customer]),
        "exclusions": [
            {name: entry[name] for name in (*_OF_AN_ENTRY, "document", "address")}
            for entry in entries
        ],
        "guests": [{"guest": g.name, "description": description_of(context, g)} for g in guests],
        "statement": _rows(context, "statement", ids),
        "cash": _rows(context, "cash-transactions", [customer]),
        "coups": [coup for who in ids for coup in _coups(context, who)],
        "markers": _rows(context, "markers", [customer]),
        "mispays": _rows(context, "mispays", ids),
        "disputes": [
            dispute_statement(context, dispute_file(context, one["dispute"]), for_customer=True)
            for one in disputes
        ],
        "corrections": notices_of(context, customer),
        "left_out": _LEFT_OUT,
    }


def _rows(context: Context, report: str, ids: list[str]) -> Rows:
    return [
        {name: value for name, value in row.items() if name not in _NOT_THEIRS}
        for who in ids
        for row in run_report(context, definition_of(report), ReportFilters(customer=who))
    ]


def _coups(context: Context, who: str) -> Iterator[dict[str, Any]]:
    for record in find_coups(context, CoupFilters(customer=who)):
        now: Mapping[str, Any] = {**record, **record.get("now", {})}
        yield {name: now[name] for name in _OF_A_COUP} | {
            "held_the_bank": record["banker"] == who,
            "wagers": [wager for wager in now["wagers"] if wager["customer"] == who],
        }
