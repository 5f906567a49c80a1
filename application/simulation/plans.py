"""The demo's tables. Their rules differ from a preset only in limits, shoe and first banker."""

from dataclasses import dataclass, field
from typing import Any

from ...domain.table.rules import GameName


@dataclass(frozen=True)
class Plan:
    table: str
    game: GameName
    preset: str
    seated: int
    bystanders: int = 0
    rules: dict[str, Any] = field(default_factory=dict)
    #: How many people with no account are seated each evening.
    guests: int = 0


_PUNTO_LIMITS = {"minimum": "5.00", "maximum": "5000.00"}
_BANQUE_LIMITS = {"minimum": "5.00", "maximum": "500.00", "minimum_bank": "100.00"}
_CHEMIN_LIMITS = _BANQUE_LIMITS | {"maximum_bank": "1000.00"}
_PHYSICAL = {"shoe": "physical"}
PLANS = (
    Plan("T1", "punto_banco", "ez", 4, rules=_PUNTO_LIMITS),
    Plan("T2", "punto_banco", "full", 5, rules=_PUNTO_LIMITS),
    Plan("T3", "punto_banco", "mini", 4, rules=_PUNTO_LIMITS),
    Plan("T4", "punto_banco", "no_commission", 3, 1, _PUNTO_LIMITS),
    Plan("T5", "punto_banco", "mini", 3, rules=_PUNTO_LIMITS | _PHYSICAL, guests=1),
    Plan("T6", "chemin_de_fer", "club", 5, 1, _CHEMIN_LIMITS),
    Plan("T7", "chemin_de_fer", "casino", 5, 2, _CHEMIN_LIMITS),
    Plan("T8", "banque", "club", 6, 1, _BANQUE_LIMITS | {"first_bank": "list"}),
    Plan("T9", "banque", "casino", 6, 1, _BANQUE_LIMITS),
    Plan("T10", "chemin_de_fer", "casino", 2, rules=_CHEMIN_LIMITS | _PHYSICAL, guests=1),
    Plan("T11", "banque", "casino", 2, rules=_BANQUE_LIMITS | _PHYSICAL, guests=2),
)
