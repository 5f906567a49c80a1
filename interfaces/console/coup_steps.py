"""The steps that one page of a replay lists. In a crowded coup, the others are only counted."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from ...application.queries.views import View

#: A page tells the steps of this many customers.
CUSTOMERS_A_PAGE = 40
#: And at most this many steps, besides those of the cards and the result.
STEPS_A_PAGE = 500

_ALWAYS = frozenset(
    f"table.{name}"
    for name in (
        *("coup_opened", "bets_closed", "hand_assigned", "card_dealt", "card_shown"),
        *("face_down_deal_reported", "hand_turned", "rule_breached"),
        *("draw_decided", "coup_decided", "coup_settled", "void_declared", "coup_voided"),
    )
)


@dataclass(frozen=True)
class Line:
    """One step, or a stretch of steps that this page leaves out."""

    steps: Sequence[View]
    told: bool

    @property
    def step(self) -> View:
        return self.steps[-1]


def customers_of(story: View) -> list[str]:
    """Everyone whom the coup names: the seated first, and then in order of appearance."""
    steps = story["steps"]
    seated = {seat["customer"] for step in steps for seat in step["shows"].get("seats", ())}
    named = dict.fromkeys(entry["customer"] for entry in (*story["wagers"], *steps))
    return sorted(filter(None, named), key=lambda customer: customer not in seated)


def lines_of(story: View, customers: Sequence[str]) -> list[Line]:
    steps, wanted = story["steps"], {None, *customers}
    earlier = Counter[str | None]()
    ranked = []
    for index, step in enumerate(steps):
        if step["customer"] in wanted and step["name"] not in _ALWAYS:
            # Everyone's first step ranks above anyone's second, so none can crowd out the rest.
            earlier[step["customer"]] += 1
            ranked.append((step["part"] == "before", earlier[step["customer"]], index))
    kept = {index for *_, index in sorted(ranked)[:STEPS_A_PAGE]}
    return list(_folded(steps, kept))


def _folded(steps: Sequence[View], kept: set[int]) -> Iterator[Line]:
    def kind(numbered: tuple[int, View]) -> tuple[bool, str]:
        index, step = numbered
        return index in kept or step["name"] in _ALWAYS, step["part"]

    for (told, _), stretch in groupby(enumerate(steps), kind):
        run = [step for _, step in stretch]
        if told:
            yield from (Line([step], told) for step in run)
        else:
            yield Line(run, told)
