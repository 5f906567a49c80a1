"""Commands that play a coup."""

from abc import abstractmethod
from typing import Any

from pydantic import Field

from ...domain.accounts import account as accounts
from ...domain.games.punto_banco import actions as punto
from ...domain.refusal import Refusal
from ...domain.table import coups, physical_shoe
from ...domain.table.coup_events import BetRefused, StakeRefused
from ...domain.table.rules import Spot
from ...domain.table.session import TableSession, objection
from ...domain.table.shoe_events import CardDealt, CardTaken, Entry
from ...domain.table.state import Table
from .. import guests
from ..fields import Amount, CardFace, PatronId, Prose
from ..replies.play import CardReply
from ..writing.unit_of_work import UnitOfWork
from .at_table import OnCoup
from .command import FLOOR, FLOOR_OR_SELF, SUPERVISOR, Answer


class ByPunter(OnCoup):
    roles = FLOOR_OR_SELF

    customer: PatronId


class Staking(ByPunter):
    """Its refusal is an event at the table, since "I was in time" is a common dispute."""

    @abstractmethod
    def stake(self, work: UnitOfWork, session: TableSession) -> None:
        """The action at the table, without any check of the customer's account."""

    def perform(self, work: UnitOfWork, session: TableSession) -> None:
        self.stake(work, session)

    @abstractmethod
    def refused(self, work: UnitOfWork, **circumstances: Any) -> StakeRefused: ...

    def note_refusal(self, work: UnitOfWork, refusal: Refusal) -> None:
        """Record the table's own objection. The account's is no business of other customers."""
        table = work.load(Table, self.table_name)
        # By their own token, somebody who is not there could write themselves into any coup.
        is_there = self.customer in table.patrons or work.actor.name != self.customer
        person = work.load(guests.kind_of(self.customer), self.customer)
        if not (table.exists and is_there and person.version):
            return
        if own := objection(table, work.money, lambda trial: self.stake(work, trial)):
            who = {"coup": self.coup, "customer": self.customer}
            work.record(table, self.refused(work, **who, received=work.received, code=own.code))


class PlaceBet(Staking):
    """Stake on a spot, adding to any stake already there. A refused bet is recorded too."""

    name = "coup.bet"

    spot: Spot
    amount: Amount

    def decide(self, work: UnitOfWork) -> Answer:
        work.money.parse(self.amount)  # A malformed bet is not a refused one.
        return super().decide(work)

    def perform(self, work: UnitOfWork, session: TableSession) -> None:
        if account := guests.account_of(work, self.customer):
            accounts.require_active(account)
        self.stake(work, session)

    def stake(self, work: UnitOfWork, session: TableSession) -> None:
        amount = work.money.parse(self.amount)
        coups.place_bet(session, self.coup, self.customer, self.spot, amount, work.received)

    def refused(self, work: UnitOfWork, **circumstances: Any) -> StakeRefused:
        return BetRefused(spot=self.spot, amount=work.money.parse(self.amount), **circumstances)


class TakeBack(ByPunter):
    """Take a whole stake back before the close."""

    name = "coup.take-back"

    spot: Spot

    def perform(self, work: UnitOfWork, session: TableSession) -> None:
        coups.take_back(session, self.coup, self.customer, self.spot)


class PassShoe(ByPunter):
    """In the full-size game, give up the shoe, or decline it for this coup."""

    name = "coup.pass-shoe"

    def perform(self, work: UnitOfWork, session: TableSession) -> None:
        punto.pass_shoe(session, self.coup, self.customer)


class CloseBets(OnCoup):
    """No more bets."""

    name = "coup.close-bets"
    roles = FLOOR

    def perform(self, work: UnitOfWork, session: TableSession) -> None:
        coups.close_bets(session, self.coup)


class Deal(OnCoup):
    """Close the betting if it is open, deal from a committed shoe, and settle if complete."""

    name = "coup.deal"
    roles = FLOOR

    settle: bool = Field(default=True, description="Settle at once if the cards are complete.")

    def perform(self, work: UnitOfWork, session: TableSession) -> None:
        coups.require_committed_shoe(session.table)
        if not session.table.bets_closed:
            coups.close_bets(session, self.coup)
            if session.table.live_coup.phase == "cover":
                return
        coups.deal(session, self.coup)
        if self.settle:
            self.settle_if_complete(session)


class ShowCards(OnCoup):
    """In the full-size game, turn the face-down cards, then deal the next or settle."""

    name = "coup.show"
    roles = FLOOR

    def perform(self, work: UnitOfWork, session: TableSession) -> None:
        punto.show_cards(session, self.coup)
        self.settle_if_complete(session)


class SubmitCard(OnCoup):
    """Give the next card of a physical shoe. The answer says which hand it belongs to."""

    name = "coup.card"
    reply = CardReply
    roles = FLOOR

    card: CardFace
    entry: Entry = "keyed"

    def perform(self, work: UnitOfWork, session: TableSession) -> Answer:
        physical_shoe.submit_card(session, self.coup, self.card, self.entry)
        taken = next(event for _, _, event in work.events if isinstance(event, CardTaken))
        hand = taken.hand if isinstance(taken, CardDealt) else "burn"
        return {"hand": hand, "position": taken.position, "impossible": taken.impossible}


class Settle(OnCoup):
    """Pay a coup whose cards are complete."""

    name = "coup.settle"
    roles = FLOOR

    def perform(self, work: UnitOfWork, session: TableSession) -> None:
        coups.settle(session, self.coup)


class VoidCoup(OnCoup):
    """Void a coup that has not been settled. Its stakes return."""

    name = "coup.void"
    roles = SUPERVISOR

    reason: Prose

    def perform(self, work: UnitOfWork, session: TableSession) -> None:
        coups.void(session, self.coup, work.keep("reason", self.table_name, self.reason))
