"""The templates' filters: outward values as people read them, and links to their pages."""

import re
from collections.abc import Callable, Mapping
from datetime import date, datetime
from decimal import Decimal
from typing import Any
from urllib.parse import quote, urlencode

from markupsafe import Markup

from ...application.commands.approval import WAITING_COMMANDS
from ...application.commands.catalogue import COMMANDS
from ...application.plurals import counted
from ..exports.requests import approvers_of

GAMES = {"punto_banco": "Punto banco", "chemin_de_fer": "Chemin de fer", "banque": "Banque"}
CUSTOMER_ID = re.compile("[Cc][1-9][0-9]{0,8}")
#: A customer's id, or a guest's.
PATRON_ID = re.compile("[CcGg][1-9][0-9]{0,8}")
_ACTIONS = {
    "resettle": "Settle a coup again",
    "void": "Void a coup",
    "unwind": "Unwind a shoe",
    "adjust": "Adjust an account",
    "reverse": "Reverse a transfer",
    "write_off": "Write off a debt",
    "undo": "Undo a correction",
}
_ROLES = {"compliance": "a compliance officer", "administrator": "an administrator"}
_SUITS = {"c": "♣", "d": "♦", "h": "♥", "s": "♠"}


def money(amount: str | Decimal | None) -> str:
    """``-1250.00`` as ``-1,250.00``."""
    return "" if amount is None else format(Decimal(amount), ",f")


def signed(amount: str | Decimal | None) -> str:
    return f"+{money(amount)}" if amount and Decimal(amount) > 0 else money(amount)


def count(number: int, noun: str = "") -> str:
    return counted(number, noun) if noun else f"{number:,}"


def day(value: str | date | None) -> str:
    """``Sat 14 Mar 2026``, from a day or a time."""
    if not value:
        return ""
    found = date.fromisoformat(str(value)[:10])
    return f"{found:%a} {found.day} {found:%b %Y}"


def clock(time: str | None) -> str:
    """``23:40:05``, from a time that is already the venue's."""
    return f"{datetime.fromisoformat(time):%H:%M:%S}" if time else ""


def when(time: str | None) -> Markup:
    if not time:
        return Markup()
    tag = Markup('<time datetime="{0}" title="{0}">{1}, {2}</time>')
    return tag.format(
        datetime.fromisoformat(time).isoformat("T", "seconds"), day(time), clock(time)
    )


def words(name: str | None) -> str:
    """``no_commission`` as ``No commission``."""
    text = re.sub("[_-]", " ", name or "")
    return GAMES.get(name or "") or text[:1].upper() + text[1:]


def sentence(message: str) -> str:
    text = message.removeprefix("the request: ").rstrip(".")
    return f"{text[:1].upper()}{text[1:]}."


def action(name: str) -> str:
    """What a kind of correction does."""
    return _ACTIONS.get(name) or WAITING_COMMANDS[name].title


def approvers(name: str) -> str:
    """Who may approve a kind of request: ``a supervisor or a compliance officer``."""
    roles = sorted(approvers_of(name), reverse=True)
    return " or ".join(_ROLES.get(role, f"a {role}") for role in roles)


def senders(command: str) -> frozenset[str]:
    return COMMANDS[command].roles


def source(name: str) -> str:
    """Who asked for an exclusion."""
    return "The person" if name == "self" else f"The {name}"


def term(entry: Mapping[str, Any]) -> str:
    start, ends = entry["start"], entry["ends"]
    return f"{start} to {ends}" if ends else f"From {start}, with no end"


def listed_page(name: str) -> str:
    """The page of an excluded person: an entry of the register, or an account."""
    return "/customers/" if CUSTOMER_ID.fullmatch(name) else "/exclusions/"


def card_text(card: str) -> str:
    return card[0].replace("T", "10") + _SUITS[card[1]] if card else "A face-down card"


def face(card: str) -> Markup:
    """A small card, in line with text."""
    return Markup('<span class="face suit-{}">{}</span>').format(card[1], card_text(card))


def address(path: str, /, **query: Any) -> str:
    """Empty parameters are left out."""
    given = {name: value for name, value in query.items() if value not in (None, "")}
    return f"{path}?{urlencode(given, safe=':')}" if given else path


def _link_to(prefix: str) -> Callable[..., Markup]:
    def link(name: str | None, text: str | None = None) -> Markup:
        if not name:
            return Markup()
        tag = Markup('<a class="id" href="{}{}">{}</a>')
        return tag.format(prefix, quote(name, safe=""), text or name)

    return link


FILTERS: dict[str, Callable[..., Any]] = {
    **{one.__name__: one for one in (money, signed, count, day, clock, when, words, face, action)},
    "sentence": sentence,
    **{one.__name__: one for one in (approvers, senders, source, term)},
    "listed_link": lambda name: _link_to(listed_page(name))(name),
    "coup_link": _link_to("/coups/"),
    "shoe_link": _link_to("/shoes/"),
    "customer_link": _link_to("/customers/"),
    "dispute_link": _link_to("/disputes/"),
    "correction_link": _link_to("/corrections/"),
    "transfer_link": _link_to("/reports/ledger?transfer="),
}
