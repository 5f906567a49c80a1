"""The simulation's tables, and their house rules."""

from typing import Any

_PUNTO = {"minimum": "5.00", "maximum": "5000.00", "side_bets": [], "decks": 4}
_BANQUE = {"minimum": "5.00", "maximum": "500.00", "minimum_bank": "100.00"}
_CHEMIN = _BANQUE | {"maximum_bank": "1000.00"}
_PHYSICAL = {"shoe": "physical"}

#: The table that tracks no bets.
UNTRACKED = "T7"
TABLES: dict[str, tuple[str, dict[str, Any]]] = {
    "T1": ("punto_banco", _PUNTO),
    "T2": ("punto_banco", _PUNTO | _PHYSICAL | {"card_too_many": "opens_next_coup"}),
    "T3": ("chemin_de_fer", _CHEMIN),
    "T4": ("banque", _BANQUE),
    "T5": ("chemin_de_fer", _CHEMIN | _PHYSICAL),
    "T6": ("banque", _BANQUE | _PHYSICAL),
    UNTRACKED: ("punto_banco", _PUNTO | _PHYSICAL | {"tracks_bets": False}),
}
TRACKED = [table for table in TABLES if table != UNTRACKED]
#: The house's bank at each punto banco table.
OPENER = "5000000"
#: Every customer's date of birth.
BORN = "1970-01-01"


def is_physical(table: str) -> bool:
    return TABLES[table][1].get("shoe") == "physical"


def is_guest(person: str) -> bool:
    return person.startswith("G")
