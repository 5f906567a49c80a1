"""The Account aggregate: a customer's money off the tables, and their standing."""

from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import date
from typing import Literal

from .. import ledger
from ..events import Aggregate, Event, LinkedTransfer, Posting
from ..ledger import Tender
from ..money import Currency
from ..refusal import Refusal

Standing = Literal["active", "excluded", "closed"]


@dataclass(kw_only=True)
class Account(Aggregate):
    kind = "account"

    excluded: bool = False
    #: The entries of the exclusion register under which it is excluded.
    entries: tuple[str, ...] = ()
    #: The entries and excluded accounts that it resembles, until compliance decides each.
    matches: tuple[str, ...] = ()
    balance: int = 0
    #: The salted hash of the current identity.
    identity: str = ""
    #: The tables at which the customer is now.
    tables: list[str] = field(default_factory=list)
    #: Guests who were identified as the customer while at a table, and may still be there.
    guests: tuple[str, ...] = ()
    closed_on: date | None = None
    has_moved_money: bool = False
    #: The transfer of its latest opening balance.
    brought_forward: str | None = None
    #: What a correction could not take back from the balance.
    debt: int = 0
    #: The most that the customer may owe on markers.
    credit_line: int = 0
    #: The numbers of the outstanding markers.
    markers: tuple[str, ...] = ()
    owed_on_markers: int = 0
    on_hold: bool = False
    #: Whether compliance placed the hold. None for a hold whose event does not say.
    held_by_compliance: bool | None = False
    erased: bool = False

    @property
    def standing(self) -> Standing:
        """A closed account may be excluded as well."""
        return "closed" if self.closed_on else "excluded" if self.excluded else "active"

    @property
    def is_barred(self) -> bool:
        """Whether it is excluded, or a likely match with someone who is."""
        return self.excluded or bool(self.matches)

    @property
    def is_watched(self) -> bool:
        """Whether it is held, excluded or a likely match."""
        return self.on_hold or self.is_barred

    def shortfall(self, change: int) -> int:
        """By how much a change would take the balance below zero."""
        return max(0, -change - self.balance)

    def next_transfer(self) -> str:
        return f"cage.{self.name}.{self.version + 1}"


class AccountOpened(Event):
    """A customer was registered. ``identity`` is a salted hash."""

    topic = "account.opened"

    identity: str

    def apply(self, account: Account) -> None:
        account.identity = self.identity


class IdentityAmended(AccountOpened):
    """The customer's details were replaced. The earlier ones are kept until erasure."""

    topic = "account.identity_amended"


class AccountPosting(Posting):
    #: The slip or bank reference.
    reference: str

    def apply(self, account: Account) -> None:
        own = ledger.account(account.name)
        account.balance += self.amount * ((self.credit == own) - (self.debit == own))
        account.has_moved_money = True


class Deposited(AccountPosting):
    """Money came in at the cage."""

    topic = "account.deposited"
    kind = "deposit"

    tender: Tender


class Withdrawn(AccountPosting):
    """Money went out at the cage."""

    topic = "account.withdrawn"
    kind = "withdrawal"

    tender: Tender


class BalanceBroughtForward(AccountPosting):
    """A balance from an earlier system opened the account."""

    topic = "account.balance_brought_forward"
    kind = "opening_balance"

    def apply(self, account: Account) -> None:
        super().apply(account)
        account.brought_forward = self.transfer


class DebtRepaid(AccountPosting):
    """A debt was paid down: with a tender at the cage, and otherwise from the account."""

    topic = "account.debt_repaid"
    kind = "debt_repayment"

    tender: Tender | None

    def apply(self, account: Account) -> None:
        super().apply(account)
        account.debt -= self.amount


class DebtMoved(LinkedTransfer):
    """A correction changed the customer's debt account, in which a debt is a minus."""

    topic = "account.debt_moved"

    def apply(self, account: Account) -> None:
        account.debt -= self.change


class AccountMoved(LinkedTransfer):
    """A transfer posted by a Table or a correction went into or out of this account."""

    topic = "account.moved"

    def apply(self, account: Account) -> None:
        account.balance += self.change
        account.has_moved_money = True


class TableJoined(Event):
    """The customer came to a table."""

    topic = "account.table_joined"

    table: str

    def apply(self, account: Account) -> None:
        account.tables.append(self.table)


class TableLeft(Event):
    """The customer left a table."""

    topic = "account.table_left"

    table: str

    def apply(self, account: Account) -> None:
        account.tables = [table for table in account.tables if table != self.table]


class CustomerExcluded(Event):
    """The customer may no longer play or deposit. ``reason`` is a salted hash."""

    topic = "account.excluded"

    reason: str

    def apply(self, account: Account) -> None:
        account.excluded = True


class CustomerReinstated(Event):
    """The account is open and not excluded, whichever it was not before."""

    topic = "account.reinstated"

    reason: str

    def apply(self, account: Account) -> None:
        account.excluded, account.closed_on = False, None


class AccountReopened(Event):
    """A closed account was opened again. Any exclusion stands."""

    topic = "account.reopened"

    reason: str

    def apply(self, account: Account) -> None:
        account.closed_on = None


class AccountClosed(Event):
    """The account was closed, empty. Its retention period runs from ``on``."""

    topic = "account.closed"

    on: date

    def apply(self, account: Account) -> None:
        account.closed_on = self.on


def require_open(account: Account) -> None:
    if account.standing == "closed":
        raise Refusal("account_closed", f"account {account.name} is closed")


def require_not_excluded(account: Account) -> None:
    if account.excluded:
        raise Refusal("customer_excluded", f"{account.name} is excluded, and may only withdraw")


def require_active(account: Account) -> None:
    require_open(account)
    require_not_excluded(account)
    if account.matches:
        raise Refusal(
            "likely_match",
            f"{account.name} may be an excluded person, and cannot play or deposit "
            "until compliance decides",
        )


def require_funds(account: Account, amount: int, money: Currency) -> None:
    if amount > account.balance:
        raise Refusal(
            "insufficient_funds",
            f"account {account.name} holds {money.show(account.balance)}, "
            f"less than {money.show(amount)}",
        )


def require_spendable(account: Account, amount: int, money: Currency) -> None:
    """The balance that is left must cover any debt."""
    require_funds(account, amount, money)
    if amount > account.balance - account.debt:
        raise Refusal(
            "debt_outstanding", f"{account.name} owes {money.show(account.debt)}; repay it"
        )


def require_debt(account: Account, amount: int, money: Currency) -> None:
    if not 0 < amount <= account.debt:
        raise Refusal("above_debt", f"{account.name} owes {money.show(account.debt)}")


def require_no_hold(account: Account) -> None:
    if account.on_hold:
        raise Refusal("account_on_hold", f"account {account.name} is on hold; ask a supervisor")


def repay(
    account: Account, amount: int, tender: Tender | None, reference: str, money: Currency
) -> DebtRepaid:
    require_debt(account, amount, money)
    if tender is None:
        require_funds(account, amount, money)
    return DebtRepaid(
        transfer=account.next_transfer(),
        debit=ledger.cage(tender) if tender else ledger.account(account.name),
        credit=ledger.debt(account.name),
        amount=amount,
        tender=tender,
        reference=reference,
    )


def deposit(account: Account, amount: int, tender: Tender, reference: str) -> Deposited:
    require_active(account)
    return Deposited(
        transfer=account.next_transfer(),
        debit=ledger.cage(tender),
        credit=ledger.account(account.name),
        amount=amount,
        tender=tender,
        reference=reference,
    )


def withdraw(
    account: Account, amount: int, tender: Tender, reference: str, money: Currency
) -> Withdrawn:
    """Allowed even from a closed account, which a later correction may have paid into."""
    require_no_hold(account)
    require_spendable(account, amount, money)
    return Withdrawn(
        transfer=account.next_transfer(),
        debit=ledger.account(account.name),
        credit=ledger.cage(tender),
        amount=amount,
        tender=tender,
        reference=reference,
    )


def bring_forward(
    account: Account, amount: int, reference: str, reversed_transfers: Collection[str] = ()
) -> BalanceBroughtForward:
    require_open(account)
    if account.has_moved_money and account.brought_forward not in reversed_transfers:
        raise Refusal(
            "account_in_use",
            f"an opening balance is {account.name}'s first transfer, or replaces a reversed one",
        )
    return BalanceBroughtForward(
        transfer=account.next_transfer(),
        debit=ledger.OPENING_BALANCES,
        credit=ledger.account(account.name),
        amount=amount,
        reference=reference,
    )


def exclude(account: Account, reason: str) -> CustomerExcluded:
    require_not_excluded(account)
    return CustomerExcluded(reason=reason)


def reopen(account: Account, reason: str) -> AccountReopened:
    if account.closed_on is None:
        raise Refusal("account_not_closed", f"account {account.name} is open already")
    if account.erased:
        raise Refusal("account_erased", f"{account.name}'s identity is erased; open a new account")
    return AccountReopened(reason=reason)


def reinstate(account: Account, reason: str) -> CustomerReinstated | AccountReopened:
    """One step at a time: an account that is both closed and excluded is only reopened."""
    if account.standing == "active":
        raise Refusal("account_active", f"account {account.name} is active already")
    if account.closed_on:
        reopened = reopen(account, reason)
        if account.excluded:
            return reopened
    return CustomerReinstated(reason=reason)


def require_no_markers(account: Account) -> None:
    if account.markers:
        raise Refusal(
            "markers_outstanding",
            f"{account.name} still owes on marker {account.markers[0]}; repay it or write it off",
        )


def close(account: Account, today: date, money: Currency) -> AccountClosed:
    require_open(account)
    require_no_hold(account)
    require_no_markers(account)
    require_spendable(account, account.balance, money)
    if account.tables:
        raise Refusal("still_at_table", f"{account.name} must first leave {account.tables[0]}")
    if account.balance:
        raise Refusal(
            "account_not_empty", f"withdraw {account.name}'s {money.show(account.balance)} first"
        )
    return AccountClosed(on=today)
