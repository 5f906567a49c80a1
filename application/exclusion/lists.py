"""Comparing a regulator's list with the register, and bringing the register into line with it."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import NamedTuple

from ...domain.accounts.age import require_believable
from ...domain.exclusion import entries
from ...domain.exclusion.entries import THE_REGISTER, Entry, ExclusionRegister, Terms
from ...domain.refusal import BadInput
from ..context import Context
from ..writing.unit_of_work import UnitOfWork
from . import register, screening, stored
from .matching import Person, plain, words_of
from .register import ListedPerson


class Listing(NamedTuple):
    person: ListedPerson
    terms: Terms


@dataclass
class Plan:
    added: list[Listing] = field(default_factory=list)
    #: Entries whose details or term differ, or that are back on the list.
    changed: dict[str, Listing] = field(default_factory=dict)
    #: Entries that the list has dropped since it was last imported.
    removed: list[str] = field(default_factory=list)
    unchanged: int = 0


def _key(name: str, born: object, document: str | None) -> tuple[object, ...]:
    """What makes a row of one list the same person as a row of the next."""
    return tuple(sorted(words_of(name))) or name, str(born or ""), plain(document or "")


def _merged(people: Iterable[ListedPerson], today: date) -> dict[tuple[object, ...], ListedPerson]:
    """Someone who is listed twice gets all their aliases, and the term that ends last."""
    merged: dict[tuple[object, ...], ListedPerson] = {}
    for place, person in enumerate(people, 1):
        if person.birth_date and person.birth_date > today:
            raise BadInput("bad_request", f"the birth date of person {place} is in the future")
        require_believable(person.birth_date)
        key = _key(person.full_name, person.birth_date, person.document)
        if earlier := merged.get(key):
            aliases = tuple(dict.fromkeys(earlier.aliases + person.aliases))
            last = max(earlier, person, key=lambda p: p.terms("regulator", today).ends or date.max)
            person = last.model_copy(update={"aliases": aliases})
        merged[key] = person
    return merged


def plan(context: Context, people: Sequence[ListedPerson], list_name: str, today: date) -> Plan:
    by_text = {
        entry.identity: entry
        for entry in stored.entries(context).values()
        if entry.terms.list_name == list_name
    }
    # Oldest first, so that of two entries for one person the later is kept.
    known: dict[tuple[object, ...], tuple[Entry, str]] = {}
    for text in context.texts.listed():
        if entry := by_text.get(text.hash):
            was = json.loads(text.checked())
            known[_key(was["full_name"], was["birth_date"], was["document"])] = entry, text.content
    result = Plan()
    for key, person in _merged(people, today).items():
        entry, details = known.pop(key, (None, ""))
        terms = person.terms("regulator", entry.terms.start if entry else today, list_name)
        is_same = entry and (entry.terms, details) == (terms, person.as_text())
        if entry is None or (entry.lifted_on and not (is_same and entry.has_run_out(today))):
            result.added.append(Listing(person, person.terms("regulator", today, list_name)))
        elif is_same and (entry.lifted_on or not entry.is_off_list):
            result.unchanged += 1
        else:
            result.changed[entry.name] = Listing(person, terms)
    result.removed = [e.name for e, _ in known.values() if not e.lifted_on and not e.is_off_list]
    return result


def load(work: UnitOfWork, people: Sequence[ListedPerson], list_name: str) -> tuple[Plan, set[str]]:
    """Returns what was done, and the customers who became likely matches."""
    work.load(ExclusionRegister, THE_REGISTER)
    wanted = plan(work.context, people, list_name, work.day)
    if not (wanted.added or wanted.changed or wanted.removed):
        return wanted, set()
    listed: list[Person] = []

    def record(entry: Entry, event: type[entries.EntryAdded], listing: Listing) -> None:
        listed.append(register.keep_details(work, entry, listing.person))
        work.record(entry, event(terms=listing.terms, identity=listed[-1].text, reason=None))

    added = register.note_change(work, len(wanted.added))
    for entry, listing in zip(added, wanted.added, strict=True):
        record(entry, entries.EntryAdded, listing)
    for name, listing in wanted.changed.items():
        record(work.find(Entry, name), entries.EntryRestated, listing)
    for name in wanted.removed:
        work.record(work.find(Entry, name), entries.RemovalProposed())
    if wanted.changed:
        listed = screening.identities_of(work, {person.subject for person in listed})
    return wanted, screening.screen_against(work, listed)
