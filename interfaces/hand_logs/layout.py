"""Which column serves which role, and the columns that a person named."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from ...domain.games.punto_banco.rules import PuntoSpot
from ...domain.refusal import BadInput
from ..spreadsheets.header_row import named_columns
from ..spreadsheets.sheet import quoted
from .options import CARD_ORDERS, ROLES

HANDS = ("player", "banker", "cards")
#: Choosing one of these leaves no use for its rivals.
RIVALS = {
    **dict.fromkeys(("player", "banker"), ("cards",)),
    "cards": ("player", "banker"),
    "net": ("returned",),
    "returned": ("net",),
}


@dataclass(slots=True)
class Layout:
    headers: list[str]
    #: By role: its columns, grouped so that a card's rank and suit go together.
    roles: dict[str, list[list[int]]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    #: Rows stand for wagers, so a coup's cards may be repeated.
    has_wagers: bool = False
    #: The role by which ``cards`` was named, which says what order they are in.
    order: str = "cards"
    #: Where each spot has a column of stakes: the spots, in the order of those columns.
    spots: list[PuntoSpot] = field(default_factory=list)

    def slots(self, role: str) -> list[list[int]]:
        return self.roles.get(role, [])

    def column(self, role: str) -> int:
        """A role that is not there reads the empty cell that ends every row."""
        return self.roles[role][0][0] if role in self.roles else -1

    def name(self, at: int) -> str:
        return " ".join(self.headers[at][:200].split()) or f"#{at + 1}"

    def taken(self) -> dict[str, list[str]]:
        return {
            self.order if role == "cards" else role: [
                self.name(at) for slot in self.roles[role] for at in slot
            ]
            for role in ROLES
            if role in self.roles
        }

    def free(self) -> list[int]:
        used = {at for slots in self.roles.values() for slot in slots for at in slot}
        return [at for at in range(len(self.headers)) if at not in used]

    def listed(self, columns: Sequence[int]) -> str:
        return ", ".join(quoted(self.name(at)) for at in columns[:40])


def take_given(layout: Layout, given: Sequence[tuple[str, str]]) -> set[str]:
    settled = set()
    for role, name in given:
        if role in CARD_ORDERS:
            layout.order, role = role, "cards"
        settled.add(role)
        if not name:
            settled.update(HANDS if role in HANDS[:2] else ())
            continue
        columns = columns_named(layout, name)
        if not set(columns) <= set(layout.free()):
            raise BadInput("ambiguous_columns", f"--column names {quoted(name)} twice")
        layout.roles.setdefault(role, []).extend([at] for at in columns)
        if role not in HANDS and len(layout.roles[role]) > 1:
            raise ambiguous_columns(layout, role, [at for (at,) in layout.roles[role]])
        if any(rival in layout.roles for rival in RIVALS.get(role, ())):
            rivals = " and ".join(RIVALS[role])
            raise BadInput("ambiguous_columns", f"give --column for {role} or {rivals}, not both")
    return settled


def add_third_cards(layout: Layout, marks: dict[int, str]) -> None:
    for hand in ("player", "banker"):
        third = [at for at, mark in marks.items() if mark == f"{hand}_third"]
        if len(third) > 1:
            raise ambiguous_columns(layout, f"{hand}_third", third)
        if third and hand not in layout.roles:
            raise BadInput(
                "unknown_columns",
                f"no column holds {hand.capitalize()}'s first two cards; "
                f"name them with --column {hand}=A,B",
            )
        if third:
            layout.roles[hand] = [*layout.roles[hand][:2], third]


def columns_named(layout: Layout, name: str) -> list[int]:
    if columns := named_columns(layout.headers, name):
        return columns
    everything = layout.listed(range(len(layout.headers)))
    raise BadInput("unknown_column", f"no column is {quoted(name)}; there are {everything}")


def ambiguous_columns(layout: Layout, role: str, columns: list[int]) -> BadInput:
    choices = " or ".join(f"--column {role}=#{at + 1}" for at in columns[:5])
    return BadInput(
        "ambiguous_columns", f"{layout.listed(columns)} could each be {role}; say {choices}"
    )
