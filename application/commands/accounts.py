"""Commands about accounts, and money crossing the cage."""

import json
from datetime import date

from pydantic import Field

from ...domain.accounts import account as accounts
from ...domain.accounts.account import Account
from ...domain.corrections.events import Corrections
from ...domain.ledger import Tender
from ...domain.refusal import BadInput, Refusal
from ...domain.table import seating
from ...domain.table.state import Table
from ...domain.venue.venue import EntryAmended, Register
from ..fields import Amount, CustomerId, Line, Prose, Reference
from ..queries.views import account_view
from ..replies.accounts import (
    AccountTransferReply,
    AccountView,
    AmendmentReply,
    OpeningBalanceReply,
)
from ..replies.cases import DifferenceView
from ..writing.unit_of_work import LiveTableSession, UnitOfWork
from .approval import NeedsApproval
from .command import CASHIER, COMPLIANCE, SUPERVISOR, Command


def account_reply(work: UnitOfWork, account: Account) -> AccountView:
    return account_view(work.context, account)


def post(
    work: UnitOfWork, account: Account, event: accounts.AccountPosting
) -> AccountTransferReply:
    work.record(account, event)
    return {**account_reply(work, account), "transfer": event.transfer}


class _Identity(Command):
    reads_store = True

    full_name: Line
    birth_date: date | None = Field(default=None, description="YYYY-MM-DD.")
    address: Line | None = None
    document: Line | None = Field(
        default=None, description="The ID document: kind, country and number."
    )
    patron_number: Line | None = Field(default=None, description="The casino's own number.")

    def _keep_identity(self, work: UnitOfWork, customer: str) -> str:
        """The caller writes the customers' Register, so a concurrent duplicate conflicts."""
        if self.birth_date and self.birth_date > work.day:
            raise BadInput("bad_request", "birth_date is in the future")
        if same := work.context.texts.twin(customer, self.patron_number, self.document):
            raise Refusal("duplicate_customer", f"account {same[0]} has the same {same[1]}")
        details = self.model_dump_json(include=set(_Identity.model_fields))
        return work.keep("identity", customer, details)


class OpenAccount(_Identity):
    """Register a customer. A second account for one patron number or document is refused."""

    name = "account.open"
    roles = CASHIER
    reply = AccountView

    def decide(self, work: UnitOfWork) -> AccountView:
        account = work.load(Account, work.next_id("customer"))
        identity = self._keep_identity(work, account.name)
        work.record(account, accounts.AccountOpened(identity=identity))
        return account_reply(work, account)


class AmendIdentity(NeedsApproval, _Identity):
    """Replace a customer's details with these, which are given in full."""

    name = "account.amend"
    title = "Change an identity"
    roles = CASHIER
    reply = AmendmentReply
    is_personal = True

    customer: CustomerId

    @property
    def subject(self) -> str:
        return self.customer

    def why_wait(self, work: UnitOfWork) -> str | None:
        if work.controls.approve_identity_changes and work.find(Account, self.customer).is_watched:
            return "The account is held or excluded."
        return None

    def differences(self, work: UnitOfWork) -> list[DifferenceView]:
        before = json.loads(work.context.texts.content(work.find(Account, self.customer).identity))
        after = self.model_dump(mode="json", include=set(_Identity.model_fields))
        return [
            {
                "what": name.replace("_", " ").capitalize(),
                "before": before.get(name) or "",
                "after": value or "",
            }
            for name, value in after.items()
            if value != before.get(name)
        ]

    def reply_while_waiting(self, work: UnitOfWork) -> AccountView:
        return account_reply(work, work.find(Account, self.customer))

    def carry_out(self, work: UnitOfWork) -> AccountView:
        account = work.find(Account, self.customer)
        accounts.require_open(account)
        work.record(work.load(Register, "customer"), EntryAmended(id=self.customer))
        identity = self._keep_identity(work, self.customer)
        work.record(account, accounts.IdentityAmended(identity=identity))
        return account_reply(work, account)


class _CageTransfer(Command):
    roles = CASHIER
    reply = AccountTransferReply

    customer: CustomerId
    amount: Amount
    tender: Tender
    reference: Reference


class Deposit(_CageTransfer):
    """Take money in at the cage."""

    name = "account.deposit"

    def decide(self, work: UnitOfWork) -> AccountTransferReply:
        amount, account = work.money.parse(self.amount), work.find(Account, self.customer)
        return post(work, account, accounts.deposit(account, amount, self.tender, self.reference))


class Withdraw(_CageTransfer):
    """Pay money out at the cage."""

    name = "account.withdraw"

    def decide(self, work: UnitOfWork) -> AccountTransferReply:
        amount, account = work.money.parse(self.amount), work.find(Account, self.customer)
        event = accounts.withdraw(account, amount, self.tender, self.reference, work.money)
        return post(work, account, event)


class BringForward(NeedsApproval):
    """Open a new account's balance with what an earlier system held for the customer."""

    name = "account.bring-forward"
    title = "Bring a balance forward"
    roles = CASHIER
    reply = OpeningBalanceReply

    customer: CustomerId
    amount: Amount
    reference: Reference

    @property
    def subject(self) -> str:
        return self.customer

    def why_wait(self, work: UnitOfWork) -> str | None:
        if work.controls.approve_opening_balances:
            return f"An opening balance, under the reference {self.reference}."
        return None

    def reply_while_waiting(self, work: UnitOfWork) -> AccountView:
        return account_reply(work, work.find(Account, self.customer))

    def carry_out(self, work: UnitOfWork) -> AccountTransferReply:
        amount, account = work.money.parse(self.amount), work.find(Account, self.customer)
        undone = work.load(Corrections, self.customer).reversed
        return post(work, account, accounts.bring_forward(account, amount, self.reference, undone))


class Exclude(Command):
    """Bar a customer from play, and take them from every table. They may still withdraw."""

    name = "account.exclude"
    roles = SUPERVISOR | COMPLIANCE
    reply = AccountView

    customer: CustomerId
    reason: Prose

    def decide(self, work: UnitOfWork) -> AccountView:
        account = work.find(Account, self.customer)
        reason = work.keep("reason", self.customer, self.reason)
        work.record(account, accounts.exclude(account, reason))
        for name in list(account.tables):
            table = work.find(Table, name)
            if not table.patrons[self.customer].leaving:
                seating.depart(LiveTableSession(work, table), self.customer, "excluded")
        return account_reply(work, account)


class Reinstate(Command):
    """Lift an exclusion, or open a closed account again."""

    name = "account.reinstate"
    roles = COMPLIANCE
    reply = AccountView

    customer: CustomerId
    reason: Prose

    def decide(self, work: UnitOfWork) -> AccountView:
        account = work.find(Account, self.customer)
        reason = work.keep("reason", self.customer, self.reason)
        work.record(account, accounts.reinstate(account, reason))
        return account_reply(work, account)


class CloseAccount(Command):
    """Close an empty account."""

    name = "account.close"
    roles = CASHIER
    reply = AccountView

    customer: CustomerId

    def decide(self, work: UnitOfWork) -> AccountView:
        account = work.find(Account, self.customer)
        work.record(account, accounts.close(account, work.day, work.money))
        return account_reply(work, account)
