"""Banque's house rules and presets."""

from collections.abc import Sequence
from decimal import Decimal
from typing import Literal, Self

from pydantic import Field, model_validator

from ...refusal import Refusal
from ...table.rules import Count, Percent
from ...table.state import Table
from ..banked.rules import BankedRules


class BanqueRules(BankedRules):
    game: Literal["banque"] = "banque"
    decks: Count = Field(default=3, ge=1, le=12)
    cut_card: Count = 10
    seats: Literal[10] = 10
    first_bank: Literal["auction", "list"] = "auction"
    #: The decks for a bank that was bid open, where they differ.
    open_bank_decks: Count | None = Field(default=None, ge=1, le=12)
    open_bank_cagnotte_percent: Percent = Decimal(0)

    @property
    def seat_order(self) -> Sequence[int]:
        """Seats run counter-clockwise from the banker: 1 is right 1, and 10 is left 1."""
        return (1, 10, 2, 9, 3, 8, 4, 7, 5, 6)

    @model_validator(mode="after")
    def _playable(self) -> Self:
        self._check_cut_card(8)
        if self.open_bank_decks and self.open_bank_decks < self.decks:
            raise ValueError("open_bank_decks is below decks")
        return self


PRESETS = {
    "club": BanqueRules(preset="club"),
    "casino": BanqueRules(
        preset="casino",
        open_bank_decks=6,
        draws="by_rule",
        cagnotte_percent=Decimal(2),
        open_bank_cagnotte_percent=Decimal("1.25"),
    ),
}


def rules_of(table: Table) -> BanqueRules:
    if not isinstance(table.rules, BanqueRules):
        raise Refusal("wrong_game", f"table {table.name} does not play banque")
    return table.rules
