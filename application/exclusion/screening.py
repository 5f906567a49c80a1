"""Screening customers against the register and against excluded accounts.

Details are read from stored texts, which have no version. So each look-up first loads the two
streams that every change to those texts writes, and the save checks that neither has moved.
"""

from collections.abc import Collection, Iterable, Sequence

from ...domain.accounts.account import Account, CustomerExcluded
from ...domain.accounts.exclusion import MatchesChanged
from ...domain.exclusion.entries import THE_REGISTER, Entry, ExclusionRegister
from ...domain.exclusion.matches import Grounds, Match, MatchFound
from ...domain.table import seating
from ...domain.table.state import Table
from ...domain.venue.venue import Register
from ...infrastructure.postgres.texts import PERSONS, Text
from .. import guests
from ..writing.unit_of_work import LiveTableSession, UnitOfWork
from . import stored
from .matching import People, Person


def take_from_tables(work: UnitOfWork, account: Account) -> None:
    for name in list(account.tables):
        table = work.find(Table, name)
        if not table.patrons[account.name].leaving:
            seating.depart(LiveTableSession(work, table), account.name, "excluded")
    for guest in guests.playing_as(work, account):
        guests.take_from_table(work, guest)


def _require_unchanged(work: UnitOfWork) -> None:
    work.load(Register, "customer")
    work.load(ExclusionRegister, THE_REGISTER)


def _distinct(texts: Iterable[Text]) -> list[Person]:
    """Of identities that differ only in the address, the first. A cleared pair names that one."""
    people: dict[object, Person] = {}
    for person in (Person.of(text) for text in texts if text.kind in PERSONS):
        people.setdefault(person.compared, person)
    return list(people.values())


def identities_of(work: UnitOfWork, subjects: Collection[str]) -> list[Person]:
    """Every identity that these customers or entries have had, including in this command."""
    _require_unchanged(work)
    unsaved = [text for text in work.texts if text.subject in subjects]
    return _distinct([*work.context.texts.persons(subjects), *unsaved])


def candidates(work: UnitOfWork, people: Sequence[Person]) -> list[Person]:
    """At least everyone who could resemble one of these people."""
    _require_unchanged(work)
    found = work.context.texts.persons_sharing(
        {born for person in people for born in person.birth_dates},
        {person.document for person in people if person.document},
        {person.patron_number for person in people if person.patron_number},
    )
    return _distinct([*found, *work.texts])


def _maybe_listed(work: UnitOfWork, people: Sequence[Person]) -> list[Person]:
    """Leaves out customers who have never been excluded, without loading their accounts."""
    customers = {person.subject for person in people if not person.is_entry}
    excluded = stored.ever_excluded(work.context, customers)
    excluded |= {one.name for one, _, event in work.events if type(event) is CustomerExcluded}
    return [person for person in people if person.is_entry or person.subject in excluded]


def screen_customers(work: UnitOfWork, customers: Sequence[Person]) -> set[str]:
    """Record the likely matches of new identities. Each ``screen`` returns who was matched."""
    return _screen(work, customers, _maybe_listed(work, candidates(work, customers)))


def screen_against(work: UnitOfWork, listed: Sequence[Person]) -> set[str]:
    """Screen every identity that any customer has had against people who are newly excluded."""
    return _screen(work, candidates(work, listed), listed)


def screen_everyone(work: UnitOfWork) -> set[str]:
    _require_unchanged(work)
    everyone = _distinct(work.context.texts.persons())
    return _screen(work, everyone, _maybe_listed(work, everyone))


def _screen(work: UnitOfWork, customers: Sequence[Person], listed: Sequence[Person]) -> set[str]:
    excluded = People(listed, by_name=work.controls.screening)
    return {
        customer.subject
        for customer in customers
        if not customer.is_entry
        for other, grounds in excluded.like(customer)
        if other.subject != customer.subject and _flag(work, customer, other, grounds)
    }


def _flag(work: UnitOfWork, customer: Person, listed: Person, grounds: Grounds) -> bool:
    """Record a match, unless it is known already, was cleared, or excludes nobody any more."""
    account = work.find(Account, customer.subject)
    if listed.is_entry:
        is_news = not work.find(Entry, listed.subject).lifted_on
        is_news &= listed.subject not in account.entries
    else:
        other = work.find(Account, listed.subject)
        is_news = other.excluded and not account.excluded
    if not is_news or listed.subject in account.matches:
        return False
    match = work.load(Match, f"{account.name}:{listed.subject}")
    if customer.text in match.cleared and listed.text in match.cleared:
        return False
    work.record(match, MatchFound(customer=account.name, listed=listed.subject, grounds=grounds))
    work.record(account, MatchesChanged(matches=(*account.matches, listed.subject)))
    take_from_tables(work, account)
    return True
