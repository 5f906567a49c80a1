"""Customers and their accounts."""

from typing import NotRequired

from typing_extensions import TypedDict

from .cases import MayWait
from .values import Day, Money


class AccountView(TypedDict):
    customer: str
    version: int
    standing: str
    balance: Money
    debt: Money
    on_hold: bool
    #: A closed account may be excluded too.
    excluded: bool
    likely_match: bool
    tables: list[str]


class AccountTransferReply(AccountView):
    """The account after a transfer, and the transfer's id."""

    transfer: str


class AmendmentReply(AccountView, MayWait):
    """The account."""


class OpeningBalanceReply(AccountView, MayWait):
    """The account, and the transfer's id unless it waits for a second person."""

    transfer: NotRequired[str]


class ErasureReply(AccountView):
    """The account, and how many stored texts were erased. ``kept`` says what was not, and why."""

    erased: int
    kept: str | None


class CustomerIdentity(TypedDict):
    """The fields from `first_name` on are there only if they were given."""

    customer: str
    full_name: str
    birth_date: Day | None
    address: str | None
    document: str | None
    patron_number: str | None
    first_name: NotRequired[str]
    middle_name: NotRequired[str]
    last_name: NotRequired[str]
    street: NotRequired[str]
    city: NotRequired[str]
    state: NotRequired[str]
    postcode: NotRequired[str]
    country: NotRequired[str]
    tax_number: NotRequired[str]
    tax_number_kind: NotRequired[str]
    document_kind: NotRequired[str]
    document_country: NotRequired[str]
    document_state: NotRequired[str]
    occupation: NotRequired[str]
