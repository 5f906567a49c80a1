"""Forfeiting what a customer won while excluded."""

from pydantic import Field

from ...domain.accounts import exclusion
from ...domain.accounts.account import Account
from ...domain.refusal import Refusal
from ..exclusion.winnings import forfeitable
from ..fields import Amount, CustomerId, Prose
from ..replies.exclusions import ForfeitureReply
from ..writing.unit_of_work import UnitOfWork
from .accounts import account_reply
from .approval import NeedsApproval
from .command import COMPLIANCE, SUPERVISOR, Answer


class Forfeit(NeedsApproval):
    """Ask to forfeit what a customer won while excluded. It always takes a second person."""

    name = "account.forfeit"
    title = "Forfeit winnings"
    roles = SUPERVISOR | COMPLIANCE
    reply = ForfeitureReply
    reads_store = True

    customer: CustomerId
    amount: Amount | None = Field(default=None, description="Without it, all that may be taken.")
    reason: Prose

    @property
    def subject(self) -> str:
        return self.customer

    def why_wait(self, work: UnitOfWork) -> str:
        return f"Winnings made while excluded. {self.reason}"

    def _amount(self, work: UnitOfWork, account: Account) -> int:
        most = forfeitable(work, account)
        if not most:
            raise Refusal("nothing_won", f"{account.name} has no winnings made while excluded")
        amount = most if self.amount is None else work.money.parse(self.amount)
        if amount > most:
            raise Refusal(
                "above_winnings", f"at most {work.money.show(most)} is left that may be forfeited"
            )
        return amount

    def reply_while_waiting(self, work: UnitOfWork) -> Answer:
        account = work.find(Account, self.customer)
        view = account_reply(work, account)
        amount = work.money.plain(self._amount(work, account))
        return {**view, "amount": amount}

    def carry_out(self, work: UnitOfWork) -> None:
        account = work.find(Account, self.customer)
        amount, reason = self._amount(work, account), work.keep("reason", account.name, self.reason)
        for event in exclusion.forfeit(account, amount, reason):
            work.record(account, event)
