"""Commands about accounts, and money crossing the cage."""

import json

from pydantic import Field

from ...domain.accounts import account as accounts
from ...domain.accounts.account import Account
from ...domain.accounts.exclusion import ExclusionLifted, require_excluded
from ...domain.corrections.events import Corrections
from ...domain.exclusion.entries import Entry, Source
from ...domain.ledger import Tender
from ..exclusion import identities, register
from ..exclusion.identities import Identity
from ..exclusion.register import Term
from ..fields import Amount, CustomerId, Prose, Reference
from ..queries.views import account_view
from ..replies.accounts import (
    AccountTransferReply,
    AccountView,
    AmendmentReply,
    OpeningBalanceReply,
)
from ..replies.cases import DifferenceView
from ..writing.unit_of_work import UnitOfWork
from .approval import NeedsApproval
from .command import CASHIER, COMPLIANCE, SUPERVISOR, Command


def account_reply(work: UnitOfWork, account: Account) -> AccountView:
    return account_view(work.context, account)


def post(
    work: UnitOfWork, account: Account, event: accounts.AccountPosting
) -> AccountTransferReply:
    work.record(account, event)
    return {**account_reply(work, account), "transfer": event.transfer}


class _Identity(Command, Identity):
    reads_store = True


class OpenAccount(_Identity):
    """Register a customer. A second account for one patron number or document is refused."""

    name = "account.open"
    roles = CASHIER
    reply = AccountView

    def decide(self, work: UnitOfWork) -> AccountView:
        [account] = identities.open_accounts(work, [self])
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
            return "The account is held, excluded or a likely match."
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
        identities.amend(work, account, self)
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


class Exclude(Command, Term):
    """Bar a customer from play, and take them from every table. They may still withdraw."""

    name = "account.exclude"
    roles = SUPERVISOR | COMPLIANCE
    reply = AccountView
    reads_store = True

    customer: CustomerId
    reason: Prose
    source: Source = Field(default="house", description="Who asked for it.")

    def decide(self, work: UnitOfWork) -> AccountView:
        account, terms = work.find(Account, self.customer), self.keyed_terms(self.source, work.day)
        # Someone who is excluded already gets a further entry only for a new source or term.
        held = [work.find(Entry, name).terms for name in register.entries_of(work, account)]
        if any((one.source, one.ends) == (terms.source, terms.ends) for one in held):
            accounts.require_not_excluded(account)
        register.exclude_accounts(work, [register.Exclusion(account, self.reason, terms)])
        return account_reply(work, account)


class _ByCompliance(Command):
    roles = COMPLIANCE
    reply = AccountView

    customer: CustomerId
    reason: Prose


class LiftExclusion(_ByCompliance):
    """Lift a customer's exclusion. A closed account stays closed."""

    name = "account.lift-exclusion"

    def decide(self, work: UnitOfWork) -> AccountView:
        account = work.find(Account, self.customer)
        require_excluded(account)
        register.lift_entries_of(work, account, self.reason)
        work.record(account, ExclusionLifted(reason=work.keep("reason", account.name, self.reason)))
        return account_reply(work, account)


class Reopen(_ByCompliance):
    """Open a closed account again. Any exclusion stands."""

    name = "account.reopen"

    def decide(self, work: UnitOfWork) -> AccountView:
        account = work.find(Account, self.customer)
        reason = work.keep("reason", self.customer, self.reason)
        work.record(account, accounts.reopen(account, reason))
        return account_reply(work, account)


class Reinstate(_ByCompliance):
    """Open a closed account again, leaving any exclusion; or lift an open one's exclusion."""

    name = "account.reinstate"

    def decide(self, work: UnitOfWork) -> AccountView:
        account = work.find(Account, self.customer)
        event = accounts.reinstate(account, work.keep("reason", self.customer, self.reason))
        if account.standing == "excluded":
            register.lift_entries_of(work, account, self.reason)
        work.record(account, event)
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
