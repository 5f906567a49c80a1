"""What a table remembers where a customer banks: offers of the bank, calls and draws."""

from dataclasses import dataclass, field
from typing import Any, Literal

from ...refusal import Refusal
from ...table.game_state import GameState
from ...table.precedence import Call, CallKind
from ...table.state import Hand, Table

Terms = Literal["fresh", "suite", "list", "succession", "refill"]


@dataclass(slots=True)
class Offers:
    """The bank is being offered to these in turn: seats, or under the list rule customers."""

    terms: Terms
    #: The sum to stake, where the terms fix it.
    amount: int | None
    waiting: list[int | str]
    customer: str | None = None


@dataclass(slots=True)
class BankedState(GameState):
    offers: Offers | None = None
    #: Banco calls, until the close decides between them.
    calls: dict[str, CallKind] = field(default_factory=dict)
    #: The calls whose stakes are on the layout.
    bancos: tuple[Call, ...] = ()
    #: The calls that played in the coup that ended last.
    last_bancos: tuple[Call, ...] = ()
    #: Who lost as banco against this bank, and how many calls running.
    suivi: dict[str, int] = field(default_factory=dict)
    #: In the coup in play, whether each hand that has decided drew.
    decisions: dict[Hand, bool] = field(default_factory=dict)
    #: In a physical coup in play, the hands for which the dealer decided.
    by_dealer: tuple[Hand, ...] = ()

    @property
    def seeking_banker(self) -> bool:
        return self.offers is not None

    @property
    def has_calls(self) -> bool:
        return bool(self.calls)

    def on_coup_ended(self) -> None:
        self.riding, self.last_bancos, self.bancos = False, self.bancos, ()
        self.calls, self.decisions, self.by_dealer = {}, {}, ()

    def on_suspended(self) -> None:
        self.calls = {}

    def on_closing(self) -> None:
        self.offers = None

    def restated(self) -> dict[str, Any]:
        return GameState.restated(self) | {"bancos": self.bancos, "suivi": self.suivi}


def state_of(table: Table) -> BankedState:
    if not isinstance(table.game_state, BankedState):
        raise Refusal("wrong_game", f"the house banks at table {table.name}")
    return table.game_state


def offers_at(table: Table) -> Offers | None:
    """At a table of any game."""
    return table.game_state.offers if isinstance(table.game_state, BankedState) else None


def calls_at(table: Table) -> dict[str, CallKind]:
    """At a table of any game."""
    return table.game_state.calls if isinstance(table.game_state, BankedState) else {}
