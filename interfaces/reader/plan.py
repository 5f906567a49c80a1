"""Which command a step calls for, once the table is seen to be where the step belongs."""

from typing import Any, NamedTuple

from .kept import Kept
from .steps import Step

_WAITS = {"assign": "has no dealer", "resume": "is suspended"}


class OutOfStep(Exception):
    """Nothing more may be sent until a person has looked."""


class NotYet(Exception):
    """The table will take the step once its staff have done something."""


class Command(NamedTuple):
    name: str
    fields: dict[str, Any]


def takes_reader(table: dict[str, Any]) -> bool:
    return bool(table["game"] == "punto_banco" and table["rules"]["shoe"] == "physical")


def command_for(step: Step, kept: Kept, table: dict[str, Any]) -> Command | None:
    """None if the table already has the step."""
    if step.kind == "break":
        raise OutOfStep(step.text)
    if not takes_reader(table):
        raise OutOfStep("the table does not play punto banco with a physical shoe")
    if step.kind == "burn":
        return _burn(step, kept, table)
    if step.kind == "result" and table["coup"] != kept.coup:
        # It had every card, and the dealer or a timer has ended it.
        takes_flag = kept.coup and table["status"] != "closed"
        if takes_flag and step.result and step.result != step.result_by_cards():
            return Command("coup.flag-result", {"coup": kept.coup} | step.result._asdict())
        return None
    if step.kind == "discard" and not kept.coup:
        return None  # The shoe was retired with its last coup.
    _require_same_place(kept, table)
    action, coup = table["turn"]["action"], {"coup": kept.coup}
    if step.kind == "result":
        return _result(step, coup, action)
    if step.kind == "card":
        if (action, table["turn"]["hand"]) != ("card", step.hand):
            raise OutOfStep(f"the shoe dealt to {step.hand.capitalize()}, who is due no card")
        return Command("coup.card", coup | {"card": step.card, "entry": "scanned"})
    if table["cards"]:
        raise OutOfStep(f"{kept.coup} already has cards")
    if step.kind != "begin":
        if (step.kind == "discard") != (table["rules"].get("card_too_many", "burned") == "burned"):
            did = "discarded" if step.kind == "discard" else "kept"
            raise OutOfStep(f"the shoe {did} a card too many, against the rule card_too_many")
        return Command("shoe.overdraw", {"table": kept.table, "entry": "scanned"})
    if action in _WAITS:
        raise NotYet(f"{kept.table} {_WAITS[action]}")
    if action == "card" and not table["turn"]["hand"]:
        raise OutOfStep("a coup began, but the table has not had the card turned for the burn")
    return None if action == "card" else Command("coup.close-bets", coup)


def _require_same_place(kept: Kept, table: dict[str, Any]) -> None:
    if not kept.coup:
        raise OutOfStep("cards were drawn while the table had no shoe")
    if table["coup"] != kept.coup:
        now = f"is at {table['coup']}" if table["coup"] else "has no shoe"
        raise OutOfStep(f"the cards belong to {kept.coup}, but the table {now}")
    if table["shoe"]["next_position"] != kept.next_position:
        raise OutOfStep(
            f"the shoe is at card {kept.next_position}, "
            f"but the table is at card {table['shoe']['next_position']}"
        )


def _burn(step: Step, kept: Kept, table: dict[str, Any]) -> Command:
    if not table["rules"]["burn"]:
        raise OutOfStep("the shoe burned cards, but the table's rules have no burn")
    shoe = table["shoe"]
    if not shoe:
        raise NotYet(f"a new shoe has begun; load it at {kept.table}")
    is_loaded = shoe["number"] == kept.shoe
    if is_loaded and kept.next_position > 1:
        raise NotYet(f"a new shoe has begun; retire shoe {kept.shoe} and load it")
    is_next = kept.shoe is None or shoe["number"] == kept.shoe + 1
    if shoe["next_position"] > 1 or not (is_loaded or is_next):
        raise OutOfStep(f"the shoe began a burn, but the table is already at {table['coup']}")
    return Command("coup.card", {"coup": table["coup"], "card": step.card, "entry": "scanned"})


def _result(step: Step, coup: dict[str, Any], action: str) -> Command:
    is_complete = action == "settle"
    if step.result and (not is_complete or step.result != step.result_by_cards()):
        return Command("coup.flag-result", coup | step.result._asdict())
    if not is_complete:
        raise OutOfStep(f"the shoe has ended {coup['coup']}, which is due another card")
    return Command("coup.settle", coup)
