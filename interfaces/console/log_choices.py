"""The form that says how a hand log is to be read."""

import re
from contextlib import suppress
from itertools import islice, zip_longest
from typing import Any

from ...application import BadInput
from ...domain.games.presets import PRESETS
from ..hand_logs.files import sheets
from ..hand_logs.header_row import find_headers
from ..hand_logs.options import CARD_CODES, ROLES, AuditOptions
from .wording import words

MOST_COLUMNS = 80

_ROLES = {role: words(role) for role in ROLES} | {
    "player": "Player's cards",
    "banker": "Banker's cards",
    "cards": "All the cards",
    "player_total": "Player's total",
    "banker_total": "Banker's total",
    "spot": "What was bet on",
    "net": "Net win or loss",
    "returned": "Paid, with the stake",
}
_SKIPS = {"cards": "player", "winners": "winner", "payouts": "stake", "shoes": "shoe"}
CHOICES: dict[str, Any] = {
    "column_roles": _ROLES,
    "skips": list(_SKIPS),
    "presets": list(PRESETS["punto_banco"]),
    "card_codes": {code: re.sub("-(?=[a-z])", " ", code) for code in CARD_CODES},
}


def options_of(typed: dict[str, str]) -> AuditOptions:
    places = range(1, MOST_COLUMNS + 1)
    columns = [(typed[f"c{at}"], f"#{at}") for at in places if f"c{at}" in typed]
    columns += [(role, "") for skip, role in _SKIPS.items() if f"skip_{skip}" in typed]
    if not re.fullmatch("[1-9]|1[0-2]", typed.get("decks", "8")):
        raise BadInput("bad_request", "a shoe has 1 to 12 decks")
    for name, known in (("card_codes", CARD_CODES), ("decimal_mark", (".", ","))):
        if typed.get(name, known[0]) not in known:
            raise BadInput("bad_request", f"choose the {words(name).lower()} from the list")
    return AuditOptions(
        columns=columns,
        words=_pairs(typed.get("words", "")),
        rules={name: _value(text) for name, text in _pairs(typed.get("rules", "")).items()},
        decks=int(typed["decks"]) if "decks" in typed else None,
        card_codes=typed.get("card_codes"),
        decimal_mark=typed.get("decimal_mark"),
        encoding=typed.get("encoding"),
        sheet=typed.get("sheet"),
        preset=typed.get("preset"),
    )


def _pairs(text: str) -> dict[str, str]:
    pairs = [pair.partition("=") for pair in text.split(",") if pair.strip()]
    if not all(equals for _, equals, _ in pairs):
        raise BadInput("bad_request", "write each pair with an equals sign, and commas between")
    return {name.strip(): value.strip() for name, _, value in pairs}


def _value(text: str) -> object:
    is_whole = re.fullmatch("[0-9]{1,9}", text)
    return int(text) if is_whole else {"true": True, "false": False}.get(text, text)


def outline(data: bytes, name: str, typed: dict[str, str]) -> dict[str, Any]:
    """The file's sheets, and its columns with their first values, as far as it can be read."""
    found: dict[str, Any] = {"sheets": {}, "columns": []}
    with suppress(BadInput):
        options = AuditOptions(encoding=typed.get("encoding"))
        every = sheets(data, name, options)
        found["sheets"] = {sheet.name: sheet.name for sheet in every if sheet.name}
        chosen = [sheet for sheet in every if sheet.name == typed.get("sheet")] or every
        top = find_headers(chosen, ())
        below = (row for number, row in top.sheet.rows() if number > top.number and row)
        columns = zip_longest(top.headers, *islice(below, 3), fillvalue="")
        found["columns"] = list(islice(columns, min(len(top.headers), MOST_COLUMNS)))
    return found


def without_flags(message: str) -> str:
    """The readers end by naming a flag of the command line. Here the form stands for them all."""
    message = re.sub(r" \(see --[a-z-]+\)", "", message)
    flag = re.search("--(column|word|card-codes|decimal-mark|sheet|encoding)", message)
    if not flag:
        return message
    ends = [end.start() for end in re.finditer("[;.:] ", message[: flag.start()])]
    cause = message[: ends[-1]] if ends else "The choices of column conflict"
    return f"{cause}. You can settle this under “How to read the file”."
