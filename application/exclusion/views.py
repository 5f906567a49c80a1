"""Reading the register, the matches that wait, and what bars an account."""

import json
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from itertools import islice
from typing import Literal

from pydantic import Field

from ...domain.accounts.account import Account
from ...domain.accounts.age import anniversary
from ...domain.events import Recorded
from ...domain.exclusion.entries import THE_REGISTER, Entry, ExclusionRegister, Status, Terms
from ...domain.exclusion.matches import MatchFound
from ...infrastructure.postgres.texts import searchable
from ..context import Context
from ..replies import exclusions as replies
from ..request import Request
from . import lists, stored
from .fields import EntryId
from .register import ListedPerson

_PAGE = 500
#: What each event that an entry's history shows is called.
_STEPS = {
    "exclusion.added": "Added to the register",
    "exclusion.restated": "Details or term restated",
    "exclusion.accounts_linked": "Account linked",
    "exclusion.removal_proposed": "No longer on the regulator's list",
    "exclusion.lifted": "Lifted",
    "exclusion.erased": "Details erased",
}


class EntrySearch(Request):
    query: str = Field(default="", max_length=200, description="An id, or words of the details.")
    status: Status | Literal["due"] | None = Field(
        default=None, description="due is both term_ended and removal_waiting."
    )


class EntryFilters(EntrySearch):
    after: EntryId | None = Field(default=None, description="Only entries after this one.")
    limit: int | None = Field(default=None, ge=1, le=1_000_000)


def _today(context: Context) -> date:
    return context.calendar.day_of(context.now())


def _terms_view(terms: Terms) -> replies.TermsView:
    return {
        "source": terms.source,
        "start": terms.start.isoformat(),
        "ends": terms.ends.isoformat() if terms.ends else None,
        "list_name": terms.list_name,
    }


def entry_reply(entry: Entry, today: date) -> replies.EntryReply:
    return {
        "entry": entry.name,
        "status": entry.status(today),
        **_terms_view(entry.terms),
        "customers": list(entry.customers),
    }


def _person_view(content: str) -> replies.PersonView:
    details = json.loads(content)
    return {
        "full_name": details.get("full_name"),
        "aliases": details.get("aliases", []),
        "birth_date": details.get("birth_date"),
        "document": details.get("document"),
        "address": details.get("address"),
    }


def _entry_views(context: Context, entries: Sequence[Entry]) -> list[replies.EntryView]:
    subjects = [entry.subject for entry in entries]
    latest = {text.subject: text.checked() for text in context.texts.persons(subjects)}
    today = _today(context)
    return [
        {**entry_reply(entry, today), **_person_view(latest.get(subject, "{}"))}
        for entry, subject in zip(entries, subjects, strict=True)
    ]


def _holding_words(context: Context, query: str) -> set[str]:
    """The entries that the query names, or whose person has had details with all its words."""
    words = [word for word in map(searchable, query.split()) if word]
    subjects = {query.strip().upper()} if query.strip().isalnum() else set()
    for text in context.texts.persons() if words else ():
        values = json.loads(text.checked()).values()
        details = " ".join(searchable(str(value)) for value in values if value)
        if all(word in details for word in words):
            subjects.add(text.subject)
    for customer in stored.ever_excluded(context, subjects):
        for recorded in context.aggregates.history(Account.stream_of(customer)):
            subjects.update(getattr(recorded.event, "entries", ()))
    return subjects


def find_entries(context: Context, wanted: EntryFilters) -> list[replies.EntryView]:
    today, issued = _today(context), context.aggregates.load(ExclusionRegister, THE_REGISTER).issued
    names = [f"X{n}" for n in range(int((wanted.after or "X0")[1:]) + 1, issued + 1)]
    statuses = {"term_ended", "removal_waiting"} if wanted.status == "due" else {wanted.status}
    if statuses <= {"term_ended", "removal_waiting"}:
        names = list(filter(stored.may_be_due(context, today).__contains__, names))
    if wanted.query.strip():
        names = list(filter(_holding_words(context, wanted.query).__contains__, names))

    def matching() -> Iterator[Entry]:
        for at in range(0, len(names), _PAGE):
            page = stored.entries(context, names[at : at + _PAGE])
            for entry in sorted(page.values(), key=lambda entry: int(entry.name[1:])):
                if wanted.status is None or entry.status(today) in statuses:
                    yield entry

    return _entry_views(context, list(islice(matching(), wanted.limit)))


def _steps(context: Context, events: Iterable[Recorded]) -> list[replies.Step]:
    shown = [one for one in events if one.event.topic in _STEPS]
    reasons = context.texts.notes(vars(one.event).get("reason") or "" for one in shown)
    return [
        {
            "what": _STEPS[one.event.topic],
            "by": one.actor,
            "time": context.local(one.time),
            "reason": reasons.get(vars(one.event).get("reason") or ""),
        }
        for one in shown
    ]


def entry_file(context: Context, entry: Entry) -> replies.EntryFile:
    history = _steps(context, context.aggregates.history(entry.stream))
    erasable_from = None
    if entry.lifted_on and entry.identity and not entry.erased:
        erasable_from = anniversary(entry.lifted_on, context.charter.retention_years).isoformat()
    return {**_entry_views(context, [entry])[0], "erasable_from": erasable_from, "history": history}


def safeguards(context: Context, account: Account) -> replies.SafeguardsView:
    entries = stored.entries(context, account.entries).values()
    return {
        "customer": account.name,
        "entries": [entry_reply(entry, _today(context)) for entry in entries],
        "matches": list(account.matches),
    }


def likely_matches(context: Context) -> list[replies.MatchView]:
    waiting = [
        (one, one.event)
        for one in stored.waiting_matches(context)
        if isinstance(one.event, MatchFound)
    ]
    subjects = {name for _, event in waiting for name in (event.customer, event.listed)}
    identities: dict[str, list[replies.PersonView]] = {name: [] for name in subjects}
    for text in context.texts.persons(subjects):
        identities[text.subject].insert(0, _person_view(text.checked()))
    return [
        {
            "customer": event.customer,
            "listed": event.listed,
            "grounds": event.grounds,
            "found": context.local(one.time),
            "event": one.position,
            "customer_identities": identities[event.customer],
            "listed_identities": identities[event.listed],
        }
        for one, event in waiting
    ]


def import_preview(
    context: Context, people: Sequence[ListedPerson], list_name: str
) -> replies.ImportPreview:
    def view(name: str | None, row: lists.Listing) -> replies.ListingView:
        return {"entry": name, **_person_view(row.person.as_text()), **_terms_view(row.terms)}

    plan = lists.plan(context, people, list_name, _today(context))
    return {
        "added": [view(None, row) for row in plan.added],
        "changed": [view(name, row) for name, row in plan.changed.items()],
        "removed": _entry_views(context, list(stored.entries(context, plan.removed).values())),
        "unchanged": plan.unchanged,
    }
