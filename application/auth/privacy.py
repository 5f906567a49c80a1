"""What a customer is not shown: other people's stacks and cage movements, and staff's reasons."""

from typing import Any

from ..queries.views import View
from ..replies.replays import Replay
from ..replies.tables import BankView, TableView

#: Events that are hidden from every customer but the one whom they name.
PERSONAL = frozenset(
    {
        "table.bought_in",
        "table.marker_issued",
        "table.marker_reversed",
        "table.cashed_out",
        "table.cash_dropped",
        "table.cash_drop_reversed",
        "table.chips_brought",
        "table.chips_taken",
        "table.mispay_posted",
        "table.bet_refused",
        "table.call_refused",
    }
)


def table_for(customer: str | None, view: TableView) -> TableView:
    if customer:
        for place in view["customers"]:
            if place["customer"] != customer:
                place["stack"] = None
    return view


def bank_for(customer: str | None, view: BankView) -> BankView:
    if customer and view["ended_by"]:
        view["ended_by"] = discreetly(view["ended_by"])
    return view


def story_for(customer: str, story: Replay) -> Replay:
    steps = [s for s in story["steps"] if s["name"] not in PERSONAL or s["customer"] == customer]
    for step in steps:
        # That compliance, and not the dealer, made somebody stand would say why they left.
        if step["actor"] != customer:
            step["actor"] = "undisclosed"
    stacks = [stack for stack in story["stacks"] if stack["customer"] == customer]
    mispays = [one.copy() for one in story["mispays"] if one["customer"] == customer]
    for mispay in mispays:
        mispay["history"] = []
    return story | {"steps": steps, "stacks": stacks, "mispays": mispays}


def discreetly(cause: str) -> str:
    """The cause of a departure as a customer is told it. Format 1 recorded exclusions."""
    return "stood" if cause == "excluded" else cause


def without_exclusions(view: View) -> dict[str, Any]:
    return {name: discreetly(value) for name, value in view.items()}
