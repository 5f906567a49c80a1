"""What a punto banco table remembers: who holds the shoe in the full-size game."""

from dataclasses import dataclass
from typing import Any

from ...refusal import Refusal
from ...table.game_state import GameState
from ...table.state import Table


@dataclass(slots=True)
class PuntoBancoState(GameState):
    shoe_holder: str | None = None
    #: Who will not take the shoe at the next close.
    declined: tuple[str, ...] = ()

    def on_coup_ended(self) -> None:
        self.declined = ()

    def restated(self) -> dict[str, Any]:
        own = {"shoe_holder": self.shoe_holder, "declined": self.declined}
        return GameState.restated(self) | own


def state_of(table: Table) -> PuntoBancoState:
    if not isinstance(table.game_state, PuntoBancoState):
        raise Refusal("wrong_game", f"table {table.name} does not play punto banco")
    return table.game_state
