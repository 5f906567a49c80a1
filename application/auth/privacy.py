"""What a customer is not shown: other people's stacks and cage movements, and staff's reasons."""

from ..queries.views import View

#: Events that are hidden from every customer but the one whom they name.
PERSONAL = frozenset(
    {"table.bought_in", "table.cashed_out", "table.bet_refused", "table.call_refused"}
)


def table_for(customer: str | None, view: View) -> View:
    if customer:
        for place in view["customers"]:
            if place["customer"] != customer:
                place["stack"] = None
    return view


def story_for(customer: str, story: View) -> View:
    steps = [s for s in story["steps"] if s["name"] not in PERSONAL or s["customer"] == customer]
    stacks = [stack for stack in story["stacks"] if stack["customer"] == customer]
    return story | {"steps": steps, "stacks": stacks}


def discreetly(cause: str) -> str:
    """The cause of a departure as a customer is told it, which hides an exclusion."""
    return "stood" if cause == "excluded" else cause


def without_exclusions(view: View) -> View:
    return {name: discreetly(value) for name, value in view.items()}
