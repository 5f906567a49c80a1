"""Chemin de fer's house rules and presets."""

from decimal import Decimal
from typing import Literal, Self

from pydantic import Field, model_validator

from ...refusal import Refusal
from ...table.rules import Count
from ...table.state import Table
from ..banked.rules import BankedRules


class CheminDeFerRules(BankedRules):
    game: Literal["chemin_de_fer"] = "chemin_de_fer"
    decks: Count = Field(default=12, ge=1, le=12)
    cut_card: Count = 7
    seats: Count = Field(default=9, ge=2, le=20)
    seats_by_lot: bool = True
    ties: Literal["ride", "return"] = "ride"
    suivi: bool = False
    bystander_banco: bool = False
    avec_la_table: bool = False
    #: After which seat the rotation goes on, when a bank that was passed falls.
    resumes_after: Literal["loser", "first_passer"] = "loser"

    @property
    def draws_seats(self) -> bool:
        return self.seats_by_lot

    @model_validator(mode="after")
    def _playable(self) -> Self:
        self._check_cut_card(5)
        return self


PRESETS = {
    "club": CheminDeFerRules(preset="club"),
    "casino": CheminDeFerRules(
        preset="casino",
        decks=6,
        draws="by_rule",
        ties="return",
        cagnotte_percent=Decimal(5),
        suivi=True,
        bystander_banco=True,
        avec_la_table=True,
        resumes_after="first_passer",
    ),
}


def rules_of(table: Table) -> CheminDeFerRules:
    if not isinstance(table.rules, CheminDeFerRules):
        raise Refusal("wrong_game", f"table {table.name} does not play chemin de fer")
    return table.rules
