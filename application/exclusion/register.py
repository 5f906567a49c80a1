"""Changing the exclusion register, and the accounts that its entries concern."""

from collections.abc import Sequence
from datetime import date
from typing import NamedTuple, Self

from pydantic import Field, model_validator

from ...domain.accounts import account as accounts
from ...domain.accounts.account import Account
from ...domain.accounts.age import anniversary, require_believable
from ...domain.accounts.exclusion import EntriesChanged, ExclusionLifted
from ...domain.exclusion import entries
from ...domain.exclusion.entries import THE_REGISTER, Entry, ExclusionRegister, Source, Terms
from ...domain.refusal import BadInput, Refusal
from ..fields import Line
from ..request import Request
from ..writing.unit_of_work import UnitOfWork
from . import screening
from .matching import Person


class Term(Request):
    """With neither ``term_years`` nor ``ends``, it is for life or until it is lifted."""

    start: date | None = Field(default=None, description="YYYY-MM-DD. Without it, today.")
    term_years: int | None = Field(default=None, ge=1, le=100, description="Without it, for life.")
    ends: date | None = Field(default=None, description="The day that it ends, if not by years.")

    @model_validator(mode="after")
    def _has_one_end(self) -> Self:
        if self.ends and self.term_years:
            raise ValueError("give term_years or ends, not both")
        if self.ends and self.start and self.ends <= self.start:
            raise ValueError("the term ends before it starts")
        return self

    def keyed_terms(self, source: Source, today: date) -> Terms:
        """A list may hold a term that has run out. At the keyboard, that is a mistyped year."""
        if self.ends and not self.start and self.ends <= today:
            raise BadInput(
                "bad_request",
                f"the term would have ended already, on {self.ends}; if so, give its start too",
            )
        return self.terms(source, today)

    def terms(self, source: Source, today: date, list_name: str | None = None) -> Terms:
        start = self.start or min(today, self.ends or today)
        ends = anniversary(start, self.term_years) if self.term_years else self.ends
        return Terms(source=source, start=start, ends=ends, list_name=list_name)


class Details(Request):
    full_name: Line
    aliases: tuple[Line, ...] = Field(default=(), max_length=50, description="Other names.")
    birth_date: date | None = Field(default=None, description="YYYY-MM-DD.")
    document: Line | None = Field(default=None, description="An ID document, or just its number.")
    address: Line | None = None

    @model_validator(mode="after")
    def _can_be_recognised(self) -> Self:
        if not self.birth_date and not self.document:
            raise ValueError("give a birth date or a document, since a name alone matches nobody")
        return self

    def as_text(self) -> str:
        return self.model_dump_json(include=set(Details.model_fields))


class ListedPerson(Term, Details):
    """One person on a regulator's list."""


class Exclusion(NamedTuple):
    account: Account
    reason: str
    terms: Terms


def note_change(work: UnitOfWork, added: int = 0) -> list[Entry]:
    """Every change to an entry starts here. Returns that many new, empty entries."""
    register = work.load(ExclusionRegister, THE_REGISTER)
    first = register.issued + 1
    work.record(register, entries.RegisterChanged(issued=register.issued + added))
    load_new = work.loader_of_new(Entry, added)
    return [load_new(f"X{number}") for number in range(first, first + added)]


def keep_details(work: UnitOfWork, entry: Entry, details: Details) -> Person:
    if details.birth_date and details.birth_date > work.day:
        raise BadInput("bad_request", "a birth_date is in the future")
    require_believable(details.birth_date)
    work.keep("identity_listed", entry.name, details.as_text())
    return Person.of(work.texts[-1])


def exclude_accounts(work: UnitOfWork, exclusions: Sequence[Exclusion]) -> list[Entry]:
    """Give each account an entry, exclude it, and screen the other customers against it.

    The command needs ``reads_store``.
    """
    added = note_change(work, len(exclusions))
    for entry, (account, why, terms) in zip(added, exclusions, strict=True):
        reason = work.keep("reason", account.name, why)
        work.record(entry, entries.EntryAdded(terms=terms, identity=None, reason=reason))
        link(work, account, entry.name, reason)
    screen_against_accounts(work, {one.account.name for one in exclusions})
    return added


def screen_against_accounts(work: UnitOfWork, customers: set[str]) -> None:
    screening.screen_against(work, screening.identities_of(work, customers))


def entries_of(work: UnitOfWork, account: Account) -> tuple[str, ...]:
    """An exclusion that is older than the register is given an entry first."""
    if account.excluded and not account.entries:
        history = work.context.aggregates.history(account.stream)
        days = [one.day for one in history if type(one.event) is accounts.CustomerExcluded]
        [entry], terms = note_change(work, 1), Terms(source="house", start=days[-1])
        work.record(entry, entries.EntryAdded(terms=terms, identity=None, reason=None))
        work.record(entry, entries.AccountsLinked(customers=(account.name,)))
        work.record(account, EntriesChanged(entries=(entry.name,)))
    return account.entries


def link(work: UnitOfWork, account: Account, name: str, reason: str) -> None:
    """Exclude an account under an entry. ``reason`` is a hash."""
    if name in entries_of(work, account):
        return
    entry = work.find(Entry, name)
    work.record(entry, entries.AccountsLinked(customers=(*entry.customers, account.name)))
    work.record(account, EntriesChanged(entries=(*account.entries, name)))
    if not account.excluded:
        work.record(account, accounts.exclude(account, reason))
    screening.take_from_tables(work, account)


def lift(work: UnitOfWork, entry: Entry, why: str, *, but_for: Account | None = None) -> None:
    """Lift an entry, and the exclusion of each of its accounts that has no other."""
    entries.require_not_lifted(entry)
    note_change(work)
    reason = work.keep("reason", entry.subject, why)
    work.record(entry, entries.EntryLifted(on=work.day, reason=reason))
    for account in [work.find(Account, customer) for customer in entry.customers]:
        others = tuple(name for name in account.entries if name != entry.name)
        work.record(account, EntriesChanged(entries=others))
        if not others and account is not but_for:
            work.record(account, ExclusionLifted(reason=work.keep("reason", account.name, why)))


def lift_entries_of(work: UnitOfWork, account: Account, why: str) -> None:
    """The caller then records the end of the account's own exclusion."""
    for entry in [work.find(Entry, name) for name in account.entries]:
        if entry.is_binding(work.day):
            raise Refusal(
                "term_not_ended",
                f"{account.name} is excluded under {entry.name} "
                f"{f'until {entry.terms.ends}' if entry.terms.ends else 'for life'}; "
                "lifting that entry early takes two people",
            )
        lift(work, entry, why, but_for=account)
