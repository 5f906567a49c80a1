"""Guessing the role of each column that nobody named, by its header and then by its values."""

import re
from collections.abc import Callable, Sequence

from ...domain.games.punto_banco.rules import PuntoSpot
from ...domain.refusal import BadInput
from ..spreadsheets.amounts import Amounts
from .cards import Cards, Notation
from .headers import Meaning, meanings
from .layout import (
    HANDS,
    RIVALS,
    Layout,
    add_third_cards,
    ambiguous_columns,
    columns_named,
    take_given,
)
from .options import COLUMN_MARKS, ROLES
from .words import Vocabulary, is_blank, total

_LABELS = ("table", "coup", "time", "customer")


def lay_out(
    headers: list[str],
    sample: Sequence[list[str]],
    given: Sequence[tuple[str, str]],
    words: Vocabulary,
) -> Layout:
    layout = Layout(headers)
    given = [(_third_card(layout, role, name, given, sample), name) for role, name in given]
    settled = take_given(layout, [pair for pair in given if pair[0] not in COLUMN_MARKS])
    marks = {
        at: mark
        for mark, name in given
        if mark in COLUMN_MARKS
        for at in columns_named(layout, name)
    }
    values = _Values(sample, words, layout)
    meant = [[] if at in marks else meanings(header) for at, header in enumerate(headers)]
    for role in ROLES:
        if role == "stake" and not {"spot", "stake"} & {*layout.roles, *settled}:
            _take_stakes_by_spot(layout, meant, marks, values, words)
        if (
            role in layout.roles
            or role in settled
            or any(rival in layout.roles for rival in RIVALS.get(role, ()))
        ):
            continue
        offers = [(at, m) for at in layout.free() for m in meant[at] if m.role == role]
        fitting = [(at, m) for at, m in offers if m.sure or values.fit(at, role)]
        if fitting:
            layout.roles[role] = _choose(layout, role, fitting)
        if role == "banker" and ("player" in layout.roles) != ("banker" in layout.roles):
            _pair_up(layout, meant, settled)
    add_third_cards(layout, marks)
    _take_by_elimination(layout, meant, values, settled)
    _check(layout, values, settled)
    return layout


def _third_card(
    layout: Layout,
    role: str,
    name: str,
    given: Sequence[tuple[str, str]],
    rows: Sequence[list[str]],
) -> str:
    """A hand's one named column is its third card if no cell there holds more than a card."""
    if role not in ("player", "banker") or not name or [r for r, _ in given].count(role) > 1:
        return role
    cards, columns = Cards(Notation()), columns_named(layout, name)
    sizes = {len(cards.read(row[at]) or ()) for row in rows for at in columns}
    return f"{role}_third" if len(columns) == 1 and max(sizes, default=0) == 1 else role


def _take_stakes_by_spot(
    layout: Layout,
    meant: list[list[Meaning]],
    marks: dict[int, str],
    values: "_Values",
    words: Vocabulary,
) -> None:
    """Columns such as Player Bet, Banker Bet and Tie Bet, beside one payout for the row."""
    spots: dict[PuntoSpot, int] = {}
    for at in layout.free():
        name, staked = re.subn("(?i)bet|stake|wager|amount|mise|apuesta", " ", layout.headers[at])
        spot = words.spot(re.sub("(?<=[a-z])(?=[A-Z])", " ", name))
        fits = staked and at not in marks and (not values.of(at) or values.fit(at, "stake"))
        if spot and fits and spots.setdefault(spot, at) != at:
            return
    if len(spots) > 1:
        layout.spots = sorted(spots, key=lambda spot: spot != "banker")
        layout.roles["stake"] = [[spots[spot]] for spot in layout.spots]
        for at in layout.free():  # "Player Payout" is one spot's, and not the row's.
            meant[at] = [] if words.winner(layout.headers[at].replace("_", " ")) else meant[at]


def _choose(layout: Layout, role: str, offers: list[tuple[int, Meaning]]) -> list[list[int]]:
    if role in _LABELS:
        return [[max(offers, key=lambda offer: offer[1].sure)[0]]]
    places = {meaning.place for _, meaning in offers}
    if 0 in places and 1 in places:
        offers = [offer for offer in offers if offer[1].place]
    slots: dict[int, list[int]] = {}
    for place, is_suit in sorted({(meaning.place, meaning.is_suit) for _, meaning in offers}):
        rivals = [(at, m) for at, m in offers if (m.place, m.is_suit) == (place, is_suit)]
        columns = [at for at, meaning in rivals if meaning.sure] or [at for at, _ in rivals]
        if len(columns) > 1:
            raise ambiguous_columns(layout, role, columns)
        slots.setdefault(place, []).extend(columns)
    return list(slots.values())


def _pair_up(layout: Layout, meant: list[list[Meaning]], settled: set[str]) -> None:
    """Only one hand was found: take the other by its header alone, or else refuse."""
    found, missing = ("player", "banker") if "player" in layout.roles else ("banker", "player")
    offers = [(at, m) for at in layout.free() for m in meant[at] if m.role == missing]
    if offers and missing not in settled:
        layout.roles[missing] = _choose(layout, missing, offers)
    elif found not in settled and any(m.role == "cards" for each in meant for m in each):
        del layout.roles[found]
    else:
        raise BadInput(
            "unknown_columns",
            f"no header names {missing.capitalize()}'s cards among {layout.listed(layout.free())}; "
            f"name it with --column {missing}=HEADER",
        )


def _take_by_elimination(
    layout: Layout, meant: list[list[Meaning]], values: "_Values", settled: set[str]
) -> None:
    """A header that can mean nothing else keeps its role, so that bad values are reported."""
    for at in layout.free():
        role = meant[at][0].role if meant[at] else None
        closed, has_wagers = {*layout.roles, *settled}, "stake" in layout.roles
        if role == "winner" and role not in closed and not has_wagers and values.of(at):
            layout.roles["winner"] = [[at]]
        is_customer = role == "player" and "customer" not in closed and has_wagers
        if is_customer and values.most(at, lambda text: text[:3].isalpha()):
            layout.roles["customer"] = [[at]]


def _check(layout: Layout, values: "_Values", settled: set[str]) -> None:
    roles = layout.roles
    if not ({"player", "cards"} & set(roles) or {"player_total", "banker_total"} <= set(roles)):
        raise BadInput(
            "unknown_columns",
            f"no cards or totals were found under {layout.listed(range(len(layout.headers)))}; "
            "name the columns with --column player=HEADER --column banker=HEADER, or with "
            "--column cards=HEADER (#3 means the third column)",
        )
    if not {"player", "cards"} & set(roles):
        layout.notes.append("No cards were read, so draws and shoes were not checked.")
    if "winner" not in roles and "winner" not in settled:
        likely = [at for at in layout.free() if values.fit(at, "winner")]
        layout.notes.append(
            "Winners were not checked: "
            + (f"{layout.listed(likely)} may hold them" if likely else "no header names them")
            + ". Name the column with --column winner=HEADER."
        )
    for role in HANDS:
        places = [m.place for slot in layout.slots(role) for m in meanings(layout.headers[slot[0]])]
        if places and all(places) and len(layout.slots(role)) < (6 if role == "cards" else 3):
            layout.notes.append(
                f"A third card's column may be missing; list them all with --column {role}=A,B,C."
            )
    layout.has_wagers = bool({"spot", "stake", "net", "customer"} & set(roles))
    present = {"net" if role == "returned" else role for role in roles}
    present.update(["spot"] if layout.spots else [])
    missing = [role for role in ("spot", "stake", "net") if role not in present]
    if 0 < len(missing) < 3:
        options = " ".join(f"--column {role}=HEADER" for role in missing)
        gross = ", or returned=HEADER if it includes the stake" * (missing[-1] == "net")
        layout.notes.append(f"Payouts were not checked: give {options}{gross}.")
        for role in ("spot", "stake", "net", "returned"):
            roles.pop(role, None)
        layout.spots = []
    elif "returned" in roles:
        name = layout.listed([layout.column("returned")])
        layout.notes.append(f"{name} was read as including the stake.")


class _Values:
    def __init__(self, sample: Sequence[list[str]], words: Vocabulary, layout: Layout) -> None:
        self._sample, self._words, self._layout = sample[:300], words, layout
        self._cards, self._amounts = Cards(Notation()), Amounts(None)

    def of(self, at: int) -> list[str]:
        return [row[at] for row in self._sample if not is_blank(row[at])]

    def most(self, at: int, fits: Callable[[str], object]) -> bool:
        texts = self.of(at)
        return 2 * sum(bool(fits(text)) for text in texts) >= max(len(texts), 1)

    def fit(self, at: int, role: str) -> bool:
        if role in HANDS:
            by_place = any(meaning.place for meaning in meanings(self._layout.headers[at]))
            return by_place or not self._sample or self.most(at, lambda t: self._is_hand(t, role))
        if role in ("net", "returned"):
            return self._is_amount(at) and self._paid_as(at) == role
        if role == "stake":
            return self._is_amount(at)
        if role.endswith("_total"):
            return self.most(at, lambda text: total(text) is not None)
        tests = {"winner": self._words.winner, "spot": self._words.spot}
        return self.most(at, tests.get(role, str.isdigit))

    def _is_hand(self, text: str, role: str) -> bool:
        if total(text) is not None:
            return False
        least = 4 if role == "cards" else 2
        if len(self._cards.read(text) or ()) >= least:
            return True
        if role != "cards" and re.fullmatch(r"[0-9]{2,6}", text.strip()):
            return "cards" not in {m.role for h in self._layout.headers for m in meanings(h)}
        return len(re.findall(r"(?i)\d+|(?<![a-z])[atjqkvdr](?![a-z]{2})", text[:200])) >= least

    def _is_amount(self, at: int) -> bool:
        return self.most(at, lambda text: self._amounts.read(text) is not None)

    def _paid_as(self, at: int) -> str | None:
        """Whether a column like Payout is net of the stake or includes it, if its values tell."""
        paid = [self._amounts.read(row[at]) for row in self._sample]
        if any(amount is not None and amount < 0 for amount in paid):
            return "net"
        spot, spots = self._layout.column("spot"), self._layout.spots
        stakes = self._layout.slots("stake")
        doubled = [
            10 * amount > 14 * staked
            for row, amount in zip(self._sample, paid, strict=True)
            if amount
            and (spots or self._words.spot(row[spot]) in ("player", "banker"))
            and (staked := sum(self._amounts.read(row[at]) or 0 for (at,) in stakes))
        ]
        if 2 * sum(doubled) > len(doubled):
            return "returned"
        return "net" if doubled and 0 not in paid else None
