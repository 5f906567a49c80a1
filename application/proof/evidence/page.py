"""The page that a regulator or customer reads and prints. It is given no name and no reason.

A pack's page is checked by drawing it again, so a released layout must go on giving the same
bytes: its markup, its style and the replay's sentences. To change any of them, add a layout.
It lists the house rules as they were stored, so that a rule added later changes no old page.
"""

from base64 import b64encode
from collections.abc import Callable, Iterator
from functools import cache
from itertools import groupby, pairwise
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined, Template

from ....domain.games import presets
from ....domain.money import Currency
from ....domain.table.coups import spot_name
from ....domain.table.shoe_events import ShoeRetired
from ....infrastructure.crypto.checkpoints import Checkpoint
from ...queries.views import View
from ...replay.dossier import expect
from ...replay.scene import words
from . import pack
from .examination import Examination

# The variation selector keeps a suit from being drawn as an emoji.
_SUITS = {"c": ("♣\ufe0e", "clubs"), "d": ("♦\ufe0e", "diamonds")}
_SUITS |= {"h": ("♥\ufe0e", "hearts"), "s": ("♠\ufe0e", "spades")}

#: Where the pips lie: the column (left, centre, right) and the height in twelfths.
_CORNERS = "l0 r0 l12 r12"
_PIPS = {
    "2": "c0 c12",
    "3": "c0 c6 c12",
    "4": _CORNERS,
    "5": f"{_CORNERS} c6",
    "6": f"{_CORNERS} l6 r6",
    "7": f"{_CORNERS} l6 r6 c3",
    "8": f"{_CORNERS} l6 r6 c3 c9",
    "9": f"{_CORNERS} l4 r4 l8 r8 c6",
    "T": f"{_CORNERS} l4 r4 l8 r8 c2 c10",
}


@cache
def _template() -> Template:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(words=words, spot=spot_name, face=_face, hands=_hands)
    environment.filters.update(headline=_headline, setting=_setting)
    return environment.get_template("page.html")


def page_files(examination: Examination, checkpoint: Checkpoint, events: int) -> dict[str, bytes]:
    """The page in the newest layout, and the file that names that layout."""
    layout, draw = list(LAYOUTS.items())[-1]
    return {pack.PAGE: draw(examination, checkpoint, events), pack.LAYOUT: layout}


def _layout_2(examination: Examination, checkpoint: Checkpoint, events: int) -> bytes:
    dossier, story = examination.dossier, examination.story
    money, retired = dossier.charter.money, dossier.retirement
    page = _template().render(
        story=story,
        corrections=list(_corrections(story)),
        adjustments=examination.adjustments,
        findings=examination.findings,
        venue=dossier.charter,
        shoe=dossier.shoe.event,
        cut=dossier.opened.cut,
        seed=expect(retired, ShoeRetired).seed if retired else None,
        rules=presets.outward(dossier.table().rules, money, as_stored=True),
        parts=[(part, list(steps)) for part, steps in groupby(story["steps"], lambda s: s["part"])],
        amount=lambda plain: _amount(money, plain),
        gain=lambda plain: _amount(money, plain, signed=True),
        checkpoint=checkpoint,
        root=b64encode(checkpoint.root).decode(),
        events=events,
    )
    return page.encode()


#: By the content of layout.txt, oldest first. None is ever removed.
LAYOUTS: dict[bytes, Callable[[Examination, Checkpoint, int], bytes]] = {b"2\n": _layout_2}


def _corrections(story: View) -> Iterator[View]:
    """Each with ``misread``: by position, the cards that it replaces."""
    for before, correction in pairwise((story, *story["corrections"])):
        was = {dealt["position"]: dealt["card"] for dealt in before["cards"]}
        misread = {
            dealt["position"]: was[dealt["position"]]
            for dealt in correction["cards"]
            if was.get(dealt["position"], dealt["card"]) != dealt["card"]
        }
        yield {**correction, "misread": misread}


def _amount(money: Currency, plain: str, *, signed: bool = False) -> str:
    units = int(plain.replace(".", ""))
    return ("+" if signed and units > 0 else "") + money.show(units).replace("-", "−")


def _face(card: str) -> View:
    rank, (symbol, suit) = card[0].replace("T", "10"), _SUITS[card[1]]
    pips = [(pip[0], int(pip[1:])) for pip in _PIPS.get(card[0], "").split()]
    return {"rank": rank, "symbol": symbol, "suit": suit, "pips": pips}


def _hands(outcome: View) -> list[View]:
    """The banker's comes last."""
    held: dict[str, list[View]] = {}
    for dealt in outcome["cards"]:
        held.setdefault(dealt["hand"], []).append(dealt)
    results = outcome["results"]
    beat_all = bool(results) and set(results.values()) == {"lose"}
    return [
        {
            "name": hand,
            "cards": held[hand],
            "total": outcome["totals"].get(hand),
            "won": beat_all if hand == "banker" else results.get(hand) == "win",
        }
        for hand in sorted(held, key=lambda hand: hand == "banker")
    ]


def _headline(outcome: View) -> str:
    results, totals = outcome["results"], outcome["totals"]
    if not results:
        return "Void: nobody gains or loses"
    if len(results) > 1:
        verbs = {"win": "wins", "lose": "loses", "tie": "ties"}
        return ", ".join(f"{hand.title()} {verbs[result]}" for hand, result in results.items())
    [(hand, result)] = results.items()
    if result == "tie":
        return f"Tie at {totals.get(hand)}"
    winner, loser = (hand, "banker") if result == "win" else ("banker", hand)
    return f"{winner.title()} wins, {totals.get(winner)} to {totals.get(loser)}"


def _setting(value: object) -> str:
    if isinstance(value, dict):
        return "; ".join(f"{words(k)} {_setting(v)}" for k, v in value.items()) or "none"
    if isinstance(value, list):
        return ", ".join(map(_setting, value)) or "none"
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "none" if value is None else words(str(value))
