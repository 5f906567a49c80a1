"""Opening and amending accounts, with every check on who the customer is."""

import json
from collections import defaultdict
from collections.abc import Sequence
from datetime import date
from typing import Self

from pydantic import Field, model_validator

from ...domain.accounts import account as accounts
from ...domain.accounts.account import Account
from ...domain.accounts.age import require_age, require_believable
from ...domain.refusal import BadInput, CroupierError, Refusal
from ...domain.table.state import Table
from ...domain.venue.venue import EntryAmended, Register
from ...infrastructure.postgres.texts import comparable
from .. import guests
from ..fields import Line
from ..identity_fields import ReportFields
from ..request import Request
from ..writing.unit_of_work import UnitOfWork
from . import screening
from .matching import Person


class _MainDetails(Request):
    full_name: Line
    birth_date: date | None = Field(default=None, description="YYYY-MM-DD.")
    address: Line | None = None
    document: Line | None = Field(
        default=None, description="The ID document: kind, country and number."
    )
    patron_number: Line | None = Field(default=None, description="The casino's own number.")


class Identity(ReportFields, _MainDetails):
    @model_validator(mode="after")
    def _agrees(self) -> Self:
        self.require_agreement(self.full_name, self.document)
        return self


def _keep(work: UnitOfWork, customer: str, identity: Identity) -> Person:
    given = {name for name in ReportFields.model_fields if getattr(identity, name)}
    stored = identity.model_dump_json(include={*_MainDetails.model_fields, *given})
    work.keep("identity", customer, stored)
    return Person.of(work.texts[-1])


def _numbers(holder: Identity | Person) -> list[tuple[str, str]]:
    """What no two accounts may share, each with its name."""
    given = {"patron number": holder.patron_number, "ID document": holder.document}
    return [(what, number) for what, text in given.items() if (number := comparable(text or ""))]


def _today(work: UnitOfWork) -> date:
    """A birthday starts at midnight, and not with the gaming day."""
    return work.context.calendar.local(work.received).date()


def problems(
    work: UnitOfWork, identities: Sequence[Identity], amended: Account | None = None
) -> dict[int, CroupierError]:
    """Why each identity would be refused, by its place in the list from 0. It records nothing."""
    wanted = [
        Person("", "", (), "", one.document or "", one.patron_number or "") for one in identities
    ]
    holders: dict[tuple[str, str], list[Person]] = defaultdict(list)
    for person in screening.candidates(work, wanted):
        for number in () if person.is_entry else _numbers(person):
            holders[number].append(person)
    controls, today = work.controls, _today(work)
    found: dict[int, CroupierError] = {}
    first: dict[tuple[str, str], int] = {}
    for place, identity in enumerate(identities):
        try:
            if identity.birth_date and identity.birth_date > work.day:
                raise BadInput("bad_request", "birth_date is in the future")
            if controls.minimum_age or controls.screening:
                require_believable(identity.birth_date)
            require_age(identity.birth_date, today, controls)
            for number in _numbers(identity):
                if first.setdefault(number, place) != place:
                    raise Refusal("duplicate_customer", f"an earlier row has the same {number[0]}")
                _require_free(work, number, holders.get(number, ()), amended)
        except (BadInput, Refusal) as error:
            found[place] = error
    return found


def _require_free(
    work: UnitOfWork, number: tuple[str, str], holders: Sequence[Person], amended: Account | None
) -> None:
    """A number keyed in error is free once amended, unless its account may not play."""
    if amended and holders and number in _current_numbers(work, amended):
        return
    for holder in holders:
        account = work.find(Account, holder.subject)
        if amended and account.name == amended.name:
            continue
        if number in _current_numbers(work, account):
            raise Refusal("duplicate_customer", f"account {account.name} has the same {number[0]}")
        if account.is_barred:
            raise Refusal(
                "duplicate_customer",
                f"account {account.name} has had the same {number[0]}, and "
                f"{'is' if account.excluded else 'may be'} excluded; ask compliance",
            )


def _current(work: UnitOfWork, account: Account) -> Identity:
    unsaved = (text.content for text in work.texts if text.hash == account.identity)
    return Identity(**json.loads(next(unsaved, "") or work.context.texts.content(account.identity)))


def _current_numbers(work: UnitOfWork, account: Account) -> list[tuple[str, str]]:
    is_gone = account.erased and not work.context.texts.has(account.identity)
    return [] if is_gone else _numbers(_current(work, account))


def open_accounts(work: UnitOfWork, identities: Sequence[Identity]) -> list[Account]:
    """Check, open and screen any number of accounts. The command needs ``reads_store``."""
    for problem in problems(work, identities).values():
        raise problem
    opened, people = [], []
    load_new = work.loader_of_new(Account, len(identities))
    for identity in identities:
        opened.append(load_new(work.next_id("customer")))
        people.append(_keep(work, opened[-1].name, identity))
        work.record(opened[-1], accounts.AccountOpened(identity=people[-1].text))
    screening.screen_customers(work, people)
    return opened


def amend(work: UnitOfWork, account: Account, identity: Identity) -> None:
    """A match that waits goes on waiting, whatever the new details are."""
    accounts.require_open(account)
    for problem in problems(work, [identity], account).values():
        if problem.code == "under_age":
            raise Refusal(
                "under_age",
                f"{problem.message}, so {account.name} is unchanged; if that birth date is right, "
                "have a supervisor or compliance exclude the account",
            )
        raise problem
    earlier = {one.compared for one in screening.identities_of(work, {account.name})}
    work.record(work.load(Register, "customer"), EntryAmended(id=account.name))
    person = _keep(work, account.name, identity)
    work.record(account, accounts.IdentityAmended(identity=person.text))
    if person.compared not in earlier:
        screening.screen_customers(work, [person])
        if account.excluded:
            screening.screen_against(work, [person])


def _require_age(work: UnitOfWork, account: Account) -> None:
    controls = work.controls
    if controls.birth_date_required or controls.minimum_age:
        require_age(_current(work, account).birth_date, _today(work), controls)


def require_may_play(work: UnitOfWork, account: Account) -> None:
    """The account may be older than the controls on age, so its birth date is read each time."""
    accounts.require_active(account)
    _require_age(work, account)


def unseat_under_age(work: UnitOfWork) -> None:
    """Take from the tables everyone whom the controls on age would not seat."""
    for name in work.context.tables.names():
        for customer in list(work.load(Table, name).patrons):
            if (account := guests.account_of(work, customer)) is None:
                continue
            try:
                _require_age(work, account)
            except Refusal:
                screening.take_from_tables(work, account)
