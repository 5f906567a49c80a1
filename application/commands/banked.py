"""Commands of the games that a customer banks."""

from typing import Any

from pydantic import Field

from ...domain.games.banked import actions as banked
from ...domain.games.banked.coup_events import CallRefused
from ...domain.games.banque import actions as banque
from ...domain.table.precedence import CallKind
from ...domain.table.session import TableSession
from ..fields import Amount, PatronId
from ..writing.unit_of_work import UnitOfWork
from .at_table import OnCoup, OnTable
from .command import FLOOR
from .play import ByPunter, Staking
from .tables import ByCustomer


class OfferBank(OnTable):
    """At a table that is waiting, start the rotation, the list or the auction."""

    name = "bank.offer"
    roles = FLOOR

    def perform(self, work: UnitOfWork, session: TableSession) -> None:
        banked.offer_bank(session)


class TakeBank(ByCustomer):
    """Accept the bank that is on offer, or refill one that has run out."""

    name = "bank.take"

    amount: Amount | None = Field(default=None, description="Not needed where the terms fix it.")

    def perform(self, work: UnitOfWork, session: TableSession) -> None:
        amount = None if self.amount is None else work.money.parse(self.amount)
        banked.take_bank(session, self.customer, amount)


class DeclineBank(ByCustomer):
    """Turn down the bank that is on offer."""

    name = "bank.decline"

    def perform(self, work: UnitOfWork, session: TableSession) -> None:
        banked.decline_bank(session, self.customer, by_dealer=False)


class SkipOffer(ByCustomer):
    """Turn the bank down for a customer who is absent or out of time."""

    name = "bank.skip"
    roles = FLOOR

    def perform(self, work: UnitOfWork, session: TableSession) -> None:
        banked.decline_bank(session, self.customer, by_dealer=True)


class PassBank(ByCustomer):
    """Withdraw with the bank. Stakes not yet in play return."""

    name = "bank.pass"

    def perform(self, work: UnitOfWork, session: TableSession) -> None:
        banked.pass_bank(session, self.customer)


class AddToBank(ByCustomer):
    """Between coups of chemin de fer, add to one's bank."""

    name = "bank.add"

    amount: Amount

    def perform(self, work: UnitOfWork, session: TableSession) -> None:
        banked.add_to_bank(session, self.customer, work.money.parse(self.amount))


class Bid(ByCustomer):
    """Bid for the bank in banque."""

    name = "bank.bid"

    amount: Amount
    open_bank: bool = Field(default=False, description="Bid an open bank, starting at this sum.")

    def perform(self, work: UnitOfWork, session: TableSession) -> None:
        banque.bid(session, self.customer, work.money.parse(self.amount), open_bank=self.open_bank)


class CloseAuction(OnTable):
    """Give the bank to the best bid that is in its bidder's stack."""

    name = "bank.close-auction"
    roles = FLOOR

    def perform(self, work: UnitOfWork, session: TableSession) -> None:
        banque.close_auction(session)


class CallBanco(Staking):
    """Offer to match the bank. The close decides between callers, and suivi needs no claiming."""

    name = "coup.banco"

    call: CallKind = Field(
        default="banco", description="avec_la_table is for chemin de fer, and cheval for banque."
    )

    def stake(self, work: UnitOfWork, session: TableSession) -> None:
        banked.call_banco(session, self.coup, self.customer, self.call, work.received)

    def refused(self, work: UnitOfWork, **circumstances: Any) -> CallRefused:
        return CallRefused(call=self.call, **circumstances)


class WithdrawCall(ByPunter):
    """Take a banco call back before the close."""

    name = "coup.withdraw-call"

    def perform(self, work: UnitOfWork, session: TableSession) -> None:
        banked.withdraw_call(session, self.coup, self.customer)


class Cover(ByPunter):
    """As banker, cover stakes above the bank or let them be cut. In banque, covering opens it."""

    name = "coup.cover"

    accept: bool

    def perform(self, work: UnitOfWork, session: TableSession) -> None:
        banked.decide_cover(session, self.coup, self.customer, accept=self.accept)


class Decide(ByPunter):
    """As a hand's holder, draw or stand. The last decision settles the coup."""

    name = "coup.decide"

    draw: bool

    def perform(self, work: UnitOfWork, session: TableSession) -> None:
        banked.decide_draw(session, self.coup, self.customer, draw=self.draw)
        self.settle_if_complete(session)


class PlayForAbsent(OnCoup):
    """Decide by custom for a customer who is absent or out of time."""

    name = "coup.play-for"
    roles = FLOOR

    customer: PatronId

    def perform(self, work: UnitOfWork, session: TableSession) -> None:
        banked.play_for(session, self.coup, self.customer)
        self.settle_if_complete(session)
