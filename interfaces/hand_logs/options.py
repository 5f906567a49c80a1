"""What the person auditing a log may say about it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, get_args

from ...domain.games.punto_banco.rules import PuntoSpot

if TYPE_CHECKING:
    from .profiles.profile import Profile

#: In place of ``cards``, which is in deal order: one list of all the cards, hand by hand.
CARD_ORDERS = ("cards_player_first", "cards_banker_first")
ROLES = (
    *("player", "banker", "cards", "winner", "player_total", "banker_total"),
    *("table", "shoe", "coup", "time", "customer", "spot", "stake", "net", "returned"),
    *CARD_ORDERS,
)
#: Said of a column in place of a role. The other columns are still recognised as usual.
COLUMN_MARKS = ("unused", "player_third", "banker_third")
#: What one of the log's own words may mean. Money that is ``unchecked`` is left out on purpose.
WORD_MEANINGS = (*get_args(PuntoSpot), "void", "unchecked")
CARD_CODES = tuple(
    f"{span}-by-{order}{ace}"
    for span in ("0-51", "1-52")
    for order in ("suit", "rank")
    for ace in ("", "-ace-high")
)


@dataclass(frozen=True, slots=True, kw_only=True)
class AuditOptions:
    #: Pairs of role and header. ``#3`` is the third column, and no header leaves the role out.
    columns: Sequence[tuple[str, str]] = ()
    #: The log's own words or codes for winners and spots, such as ``{"1": "banker"}``.
    words: Mapping[str, str] = field(default_factory=dict)
    card_codes: str | None = None
    decimal_mark: str | None = None
    encoding: str | None = None
    sheet: str | None = None
    preset: str | None = None
    decks: int | None = None
    rules: Mapping[str, object] = field(default_factory=dict)
    #: From ``profiles.loading``. The other options override its choices.
    profile: "Profile | None" = None
