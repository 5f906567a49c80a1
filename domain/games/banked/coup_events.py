"""Events of a coup that a customer banks: calls, cover and draws."""

from datetime import datetime
from typing import Literal

from ...events import Event, Posting
from ...table.coup_events import StakeRefused
from ...table.precedence import Call, CallKind
from ...table.rules import Spot
from ...table.state import Hand, Table
from .state import state_of

#: What a call's place in the order rests on.
Standing = Literal["suivi", "seated", "bystander", "avec_la_table"]
Choice = Literal["offered", "stack_too_small", "above_maximum"]
Verdict = Literal["granted", "shares", "outranked", "cannot_afford"]


class BancoCalled(Event):
    """A punter offered to match the bank. No money moves until the close."""

    topic = "table.banco_called"

    coup: str
    customer: str
    call: CallKind
    received: datetime

    def apply(self, table: Table) -> None:
        state_of(table).calls[self.customer] = self.call


class CallRefused(StakeRefused):
    """A banco call was not taken, for the reason that ``code`` names."""

    topic = "table.call_refused"

    call: CallKind


class CallWithdrawn(Event):
    """A punter took their call back before the close."""

    topic = "table.call_withdrawn"

    coup: str
    customer: str

    def apply(self, table: Table) -> None:
        state_of(table).calls.pop(self.customer, None)


class CallJudged(Event):
    """At the close, what became of one call. Calls are judged in order of priority."""

    topic = "table.call_judged"

    coup: str
    customer: str
    seat: int | None
    call: CallKind
    standing: Standing
    verdict: Verdict

    def apply(self, table: Table) -> None:
        state_of(table).calls.pop(self.customer, None)
        if self.verdict in ("granted", "shares"):
            granted = Call(customer=self.customer, call=self.call)
            state_of(table).bancos += (granted,)


class BancoStaked(Posting):
    """A granted call's stake went onto the layout."""

    topic = "table.banco_staked"
    kind = "banco"

    coup: str
    customer: str
    spot: Spot

    def apply(self, table: Table) -> None:
        table.patrons[self.customer].stack -= self.amount
        table.change_stake(self.customer, self.spot, self.amount)


class BankExceeded(Event):
    """The seated ``stakes`` exceed the bank. ``choice`` says whether the banker may cover them."""

    topic = "table.bank_exceeded"

    coup: str
    stakes: int
    bank: int
    choice: Choice

    def apply(self, table: Table) -> None:
        if self.choice == "offered":
            table.live_coup.phase = "cover"


class CoverDecided(Event):
    """The banker, or the dealer in their absence, said whether the bank covers the excess."""

    topic = "table.cover_decided"

    coup: str
    customer: str
    accepted: bool
    by_dealer: bool

    def apply(self, table: Table) -> None:
        table.live_coup.phase = "cards"


class DrawDecided(Event):
    """A hand drew or stood: by its holder's choice, or by the dealer playing to custom."""

    topic = "table.draw_decided"

    coup: str
    hand: Hand
    customer: str | None
    draws: bool
    by_dealer: bool

    def apply(self, table: Table) -> None:
        state_of(table).decisions[self.hand] = self.draws
        if self.by_dealer and table.live_shoe.physical:
            state_of(table).by_dealer += (self.hand,)


class CustomBreached(Event):
    """Faux tirage, recorded once the cards are shown. ``total`` is that of the first two."""

    topic = "table.custom_breached"

    coup: str
    hand: Hand
    customer: str | None
    total: int
    drew: bool


class StakesRide(Event):
    """After a tie the stakes stay for the next coup, with the calls that made them."""

    topic = "table.stakes_ride"

    coup: str
    bancos: tuple[Call, ...]

    def apply(self, table: Table) -> None:
        state = state_of(table)
        state.riding, state.bancos = True, self.bancos


class SuiviChanged(Event):
    """Who has now lost as banco against this bank, and how many calls running."""

    topic = "table.suivi_changed"

    losers: dict[str, int]

    def apply(self, table: Table) -> None:
        state_of(table).suivi = self.losers
