"""Commands that guard an account: holds, debts and erasure."""

from pydantic import Field

from ...domain.accounts import account as accounts
from ...domain.accounts import safeguards
from ...domain.accounts.account import Account
from ...domain.corrections.dispute import THE_DOCKET, Docket
from ...domain.corrections.events import Corrections
from ...domain.ledger import Tender
from ...domain.refusal import Refusal
from ..fields import Amount, CustomerId, Prose, Reference
from ..replies.accounts import AccountTransferReply, AccountView, ErasureReply
from ..writing.unit_of_work import UnitOfWork
from .accounts import account_reply, post
from .command import CASHIER, COMPLIANCE, SUPERVISOR, Command


class PlaceHold(Command):
    """Block a customer's withdrawals at once, while a case is looked into."""

    name = "account.hold"
    roles = SUPERVISOR | COMPLIANCE
    reply = AccountView

    customer: CustomerId
    reason: Prose

    def decide(self, work: UnitOfWork) -> AccountView:
        account = work.find(Account, self.customer)
        reason = work.keep("reason", self.customer, self.reason)
        work.record(account, safeguards.hold(account, reason))
        return account_reply(work, account)


class ReleaseHold(Command):
    """Let a customer withdraw again."""

    name = "account.release"
    roles = SUPERVISOR | COMPLIANCE
    reply = AccountView

    customer: CustomerId
    reason: Prose

    def decide(self, work: UnitOfWork) -> AccountView:
        account = work.find(Account, self.customer)
        reason = work.keep("reason", self.customer, self.reason)
        work.record(account, safeguards.release(account, reason))
        return account_reply(work, account)


class RepayDebt(Command):
    """Repay a debt that a correction left."""

    name = "account.repay"
    roles = CASHIER
    reply = AccountTransferReply

    customer: CustomerId
    amount: Amount
    reference: Reference
    tender: Tender | None = Field(default=None, description="Without it, from the account.")

    def decide(self, work: UnitOfWork) -> AccountTransferReply:
        amount, account = work.money.parse(self.amount), work.find(Account, self.customer)
        repaid = accounts.repay(account, amount, self.tender, self.reference, work.money)
        return post(work, account, repaid)


class Erase(Command):
    """Delete a closed account's identity and notes for good, once retention allows."""

    name = "account.erase"
    roles = COMPLIANCE
    reply = ErasureReply
    reads_store = True

    customer: CustomerId

    def decide(self, work: UnitOfWork) -> ErasureReply:
        account = work.find(Account, self.customer)
        if dispute := work.load(Docket, THE_DOCKET).concerning(self.customer):
            raise Refusal("dispute_open", f"dispute {dispute} concerns {self.customer}")
        if pending := work.load(Corrections, self.customer).pending:
            raise Refusal("correction_pending", f"approve or reject {pending.correction} first")
        hashes = work.context.texts.about(self.customer)
        years = work.context.charter.retention_years
        work.record(account, safeguards.erase(account, hashes, work.day, years))
        work.erased += hashes
        return {**account_reply(work, account), "erased": len(hashes)}
