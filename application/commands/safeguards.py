"""Commands that guard an account: holds, debts and erasure."""

import json

from pydantic import Field

from ...domain.accounts import account as accounts
from ...domain.accounts import safeguards
from ...domain.accounts.account import Account
from ...domain.accounts.exclusion import IdentityKept
from ...domain.corrections.dispute import THE_DOCKET, Docket
from ...domain.corrections.events import Corrections
from ...domain.ledger import Tender
from ...domain.refusal import Refusal
from ...domain.venue.staff import Staff
from ..casework.erasure import require_no_open_matter
from ..fields import Amount, CustomerId, Prose, Reference
from ..replies.accounts import AccountTransferReply, AccountView, ErasureReply
from ..writing.unit_of_work import UnitOfWork
from .accounts import account_reply, post
from .command import CASHIER, COMPLIANCE, SUPERVISOR, Command
from .dispute_texts import texts_about

#: What an erasure keeps of each identity that an excluded person has had.
_KEPT = ("full_name", "birth_date", "document", "patron_number")
_WHY_KEPT = (
    "The names, birth dates, documents and patron numbers are kept, to recognise an excluded "
    "person. Erase again once the exclusion is lifted."
)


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
        held = safeguards.hold(
            account,
            reason,
            by_compliance="compliance" in work.actor.roles,
            compliance_decides=work.controls.compliance_decides,
        )
        work.record(account, held)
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
        may_be_refused = work.controls.compliance_decides and "compliance" not in work.actor.roles
        if may_be_refused and _is_held_by_compliance(work, account):
            raise Refusal("compliance_decides", f"only compliance lifts its hold on {account.name}")
        reason = work.keep("reason", self.customer, self.reason)
        work.record(account, safeguards.release(account, reason))
        return account_reply(work, account)


def _is_held_by_compliance(work: UnitOfWork, account: Account) -> bool:
    """Where the hold's event does not say, the roles that its sender had at the time decide."""
    if account.held_by_compliance is not None:
        return account.held_by_compliance
    aggregates = work.context.aggregates
    history = aggregates.history(account.stream)
    placed = [one for one in history if type(one.event) is safeguards.HoldPlaced][-1]
    return "compliance" in aggregates.load_as_of(Staff, placed.actor, placed.time).roles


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
    """Delete a closed account's identity and notes for good, once retention allows.

    Of an excluded person it keeps the names, birth dates, documents and patron numbers.
    """

    name = "account.erase"
    roles = COMPLIANCE
    reply = ErasureReply
    erases = "customer"
    reads_store = True

    customer: CustomerId

    def decide(self, work: UnitOfWork) -> ErasureReply:
        account = work.find(Account, self.customer)
        if dispute := work.load(Docket, THE_DOCKET).concerning(self.customer):
            raise Refusal("dispute_open", f"dispute {dispute} concerns {self.customer}")
        if pending := work.load(Corrections, self.customer).pending:
            raise Refusal("correction_pending", f"approve or reject {pending.correction} first")
        persons = work.context.texts.persons([self.customer]) if account.excluded else []
        kept_before = {text.hash for text in persons if text.kind == "identity_kept"}
        hashes = [one for one in texts_about(work, self.customer) if one not in kept_before]
        years = work.context.charter.retention_years
        work.record(account, safeguards.erase(account, hashes, work.day, years))
        require_no_open_matter(work, account.name)
        work.erased += hashes
        for text in (text for text in persons if text.hash not in kept_before):
            details = json.loads(text.checked())
            content = json.dumps({name: details.get(name) for name in _KEPT})
            kept = work.keep("identity_kept", account.name, content)
            work.record(account, IdentityKept(identity=kept))
        return {
            **account_reply(work, account),
            "erased": len(hashes),
            "kept": _WHY_KEPT if persons else None,
        }
