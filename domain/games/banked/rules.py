"""The house rules of every game that a customer banks."""

from decimal import Decimal
from typing import Literal, Self

from pydantic import Field, model_validator

from ...refusal import Refusal
from ...table.rules import Amount, CommonRules, Percent
from ...table.state import Table


class BankedRules(CommonRules):
    minimum_bank: Amount = 1
    maximum_bank: Amount | None = None
    #: ``free`` records a punter's breach of custom, and ``by_rule`` refuses a breach.
    draws: Literal["free", "by_rule"] = "free"
    cagnotte_percent: Percent = Decimal(0)
    cagnotte_step: Amount = 10
    # These two are stored only when changed, so that rules recorded without them keep their bytes.
    shoe: Literal["committed", "physical"] = Field(
        default="committed", exclude_if=lambda kind: kind == "committed"
    )
    #: What becomes of a physical coup whose turned cards show play that the rules forbade.
    forbidden_draw: Literal["stands", "void"] = Field(
        default="stands", exclude_if=lambda ruling: ruling == "stands"
    )

    @property
    def physical_shoe(self) -> bool:
        return self.shoe == "physical"

    @model_validator(mode="after")
    def _bank_limits_ordered(self) -> Self:
        if self.maximum_bank is not None and self.maximum_bank < self.minimum_bank:
            raise ValueError("maximum_bank is below minimum_bank")
        return self


def rules_of(table: Table) -> BankedRules:
    if not isinstance(table.rules, BankedRules):
        raise Refusal("wrong_game", f"the house banks at table {table.name}")
    return table.rules
