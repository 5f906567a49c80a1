"""Commands that exchange cash and chips, at a table or at the cage."""

from pydantic import Field

from ...domain import ledger
from ...domain.accounts import account as accounts
from ...domain.accounts.account import Account
from ...domain.events import Posting
from ...domain.guests import cage
from ...domain.guests.cage import Payment
from ...domain.guests.guest import Guest
from ...domain.refusal import BadInput
from ...domain.table import chips
from ...domain.table.session import TableSession
from .. import guests
from ..exclusion.identities import require_may_play
from ..fields import Amount, PatronId, Reference
from ..replies.guests import ChipsReply
from ..writing.unit_of_work import UnitOfWork
from .at_table import OnTable
from .command import CASHIER, FLOOR, Command
from .guests import Description


def _require_may_buy(work: UnitOfWork, patron: str) -> None:
    """As for a buy-in from the account, whose balance must cover any debt."""
    if account := guests.account_of(work, patron):
        require_may_play(work, account)
        accounts.require_spendable(account, 0, work.money)


class _SeenByStaff(OnTable):
    """Only staff can say that cash or chips changed hands."""

    roles = FLOOR

    customer: PatronId


class DropCash(_SeenByStaff):
    """Sell chips for cash, which goes into the table's drop box."""

    name = "table.drop-cash"

    amount: Amount

    def perform(self, work: UnitOfWork, session: TableSession) -> None:
        amount = work.money.parse(self.amount)
        _require_may_buy(work, self.customer)
        chips.drop_cash(session, self.customer, amount)


class BringChips(_SeenByStaff):
    """Add chips from the cage or another table to a stack."""

    name = "table.bring-chips"

    amount: Amount

    def perform(self, work: UnitOfWork, session: TableSession) -> None:
        amount = work.money.parse(self.amount)
        _require_may_buy(work, self.customer)
        chips.bring_chips(session, self.customer, amount)


class TakeChips(_SeenByStaff):
    """Let somebody take chips from their stack away with them."""

    name = "table.take-chips"

    amount: Amount | None = Field(default=None, description="Without it, the whole stack.")

    def perform(self, work: UnitOfWork, session: TableSession) -> None:
        amount = None if self.amount is None else work.money.parse(self.amount)
        if not session.table.patron(self.customer).leaves_with_chips:
            cage.require_may_be_paid(work.find(Account, self.customer), work.money)
        chips.take_chips(session, self.customer, amount)


class _AtCage(Command):
    roles = CASHIER
    reply = ChipsReply

    customer: PatronId | None = Field(
        default=None, description="A customer or a guest. Without one, a new guest is recorded."
    )
    description: Description = None
    amount: Amount
    tender: Payment
    reference: Reference

    def person(self, work: UnitOfWork) -> Account | Guest:
        if self.customer is None:
            return guests.new_guest(work, self.description)
        if self.description:
            raise BadInput("bad_request", "a description is for a new guest; name nobody with it")
        if ledger.is_guest(self.customer):
            return work.find(Guest, self.customer)
        return work.find(Account, self.customer)

    def post(self, work: UnitOfWork, person: Account | Guest, posting: Posting) -> ChipsReply:
        work.record(person, posting)
        return {"customer": person.name, "transfer": posting.transfer}


class RedeemChips(_AtCage):
    """Take chips in at the cage, and pay for them or credit the customer's account."""

    name = "chips.redeem"

    def decide(self, work: UnitOfWork) -> ChipsReply:
        amount, person = work.money.parse(self.amount), self.person(work)
        terms = amount, self.tender, self.reference
        if isinstance(person, Account):
            return self.post(work, person, cage.redeem(person, *terms, work.money))
        if account := guests.account_of(work, person.name):
            cage.require_may_be_paid(account, work.money)
        return self.post(work, person, cage.pay_guest(person, *terms))


class SellChips(_AtCage):
    """Sell chips at the cage, for a tender or from the customer's account."""

    name = "chips.sell"

    def decide(self, work: UnitOfWork) -> ChipsReply:
        amount, person = work.money.parse(self.amount), self.person(work)
        _require_may_buy(work, person.name)
        terms = amount, self.tender, self.reference
        if isinstance(person, Account):
            return self.post(work, person, cage.sell(person, *terms, work.money))
        return self.post(work, person, cage.sell_to_guest(person, *terms))
