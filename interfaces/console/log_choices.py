"""The form that says how a hand log is to be read."""

import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import islice, zip_longest
from typing import Any, NamedTuple

from ...application import BadInput
from ...domain.games.presets import PRESETS
from ..hand_logs.archives import Files
from ..hand_logs.files import sheets
from ..hand_logs.header_row import find_headers
from ..hand_logs.options import CARD_CODES, COLUMN_MARKS, ROLES, AuditOptions
from ..hand_logs.profiles.profile import Profile
from ..hand_logs.profiles.reading import recognise
from ..spreadsheets.header_row import named_columns
from .wording import words

MOST_COLUMNS = 80

_ADVICE = ". You can settle this under “How to read the file”."
_BOXES = re.compile(
    r"c[0-9]+|skip_[a-z]+|sheet|preset|decks|card_codes|decimal_mark|encoding|words|rules"
)
_ROLES = {role: words(role) for role in ("unused", *ROLES, *COLUMN_MARKS)} | {
    "unused": "Not used",
    "player_third": "Player's third card",
    "banker_third": "Banker's third card",
    "player": "Player's cards",
    "banker": "Banker's cards",
    "cards": "All the cards",
    "cards_player_first": "All the cards, Player's hand first",
    "cards_banker_first": "All the cards, Banker's hand first",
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


class LogColumn(NamedTuple):
    header: str
    #: The first few.
    values: list[str]


def choices_in(query: dict[str, str]) -> dict[str, str]:
    """The boxes of this form, without an address's other parameters."""
    return {name: text for name, text in query.items() if _BOXES.fullmatch(name)}


def options_of(
    typed: dict[str, str], columns: Sequence[LogColumn], profile: Profile | None
) -> AuditOptions:
    """``columns`` are from ``outline``. What was typed overrides the profile."""
    chosen = {at: typed[f"c{at + 1}"] for at in range(MOST_COLUMNS) if f"c{at + 1}" in typed}
    headers = [column.header for column in columns]
    pairs = [(role, _name(headers, at)) for at, role in chosen.items()]
    pairs += [(role, "") for skip, role in _SKIPS.items() if f"skip_{skip}" in typed]
    if profile and profile.columns:
        replaced = {role for role, _ in pairs} - {"unused"}
        pairs += [
            (role, name)
            for role, names in profile.columns.items()
            for name in names
            if role not in replaced and chosen.keys().isdisjoint(named_columns(headers, name))
        ]
        profile = profile.model_copy(update={"columns": {}})
    if not re.fullmatch("[1-9]|1[0-2]", typed.get("decks", "8")):
        raise BadInput("bad_request", "a shoe has 1 to 12 decks")
    for name, known in (("card_codes", CARD_CODES), ("decimal_mark", (".", ","))):
        if typed.get(name, known[0]) not in known:
            raise BadInput("bad_request", f"choose the {words(name).lower()} from the list")
    return AuditOptions(
        profile=profile,
        columns=pairs,
        words=_pairs(typed.get("words", "")),
        rules={name: _value(text) for name, text in _pairs(typed.get("rules", "")).items()},
        decks=int(typed["decks"]) if "decks" in typed else None,
        card_codes=typed.get("card_codes"),
        decimal_mark=typed.get("decimal_mark"),
        encoding=typed.get("encoding"),
        sheet=typed.get("sheet"),
        preset=typed.get("preset"),
    )


def _name(headers: Sequence[str], at: int) -> str:
    """The column's header if it is the only one so named, so that a saved profile can find it
    in a file whose columns have moved. Otherwise its place."""
    header = headers[at].strip() if at < len(headers) else ""
    return header if header and named_columns(headers, header) == [at] else f"#{at + 1}"


def _pairs(text: str) -> dict[str, str]:
    pairs = [pair.partition("=") for pair in text.split(",") if pair.strip()]
    if not all(equals for _, equals, _ in pairs):
        raise BadInput("bad_request", "write each pair with an equals sign, and commas between")
    return {name.strip(): value.strip() for name, _, value in pairs}


def _value(text: str) -> object:
    is_whole = re.fullmatch("[0-9]{1,9}", text)
    return int(text) if is_whole else {"true": True, "false": False}.get(text, text)


def outline(
    files: Sequence[tuple[str, bytes]], typed: dict[str, str], profile: Profile | None
) -> dict[str, Any]:
    """The names of the files, zips unpacked. Unless they are a vendor's history,
    also the first one's sheets and columns, as far as it can be read."""
    found: dict[str, Any] = {"files": {}, "sheets": {}, "columns": [], "is_history": False}
    sheet = typed.get("sheet", profile.sheet if profile else None)
    encoding = typed.get("encoding", profile.encoding if profile else None)
    with suppress(BadInput):
        options, unpacked = AuditOptions(encoding=encoding, profile=profile), Files(files)
        found["files"] = {name: name for name in unpacked.names}
        name, data = next(iter(unpacked))
        if any(recognise(each, options) for _, each in unpacked):
            return found | {"is_history": True}
        every = sheets(data, name, options)
        found["sheets"] = {sheet.name: sheet.name for sheet in every if sheet.name}
        chosen = [each for each in every if each.name == sheet] or every
        top = find_headers(chosen, ())
        below = (row for number, row in top.sheet.rows() if number > top.number and row)
        columns = zip_longest(top.headers, *islice(below, 3), fillvalue="")
        shown = islice(columns, min(len(top.headers), MOST_COLUMNS))
        found["columns"] = [LogColumn(header, values) for header, *values in shown]
    return found


def without_flags(message: str, advice: str = _ADVICE) -> str:
    """The readers end by naming a flag of the command line. Here the form stands for them all."""
    message = re.sub(r" \(see --[a-z-]+\)", "", message)
    message = re.sub("with --profile(?: FILE)?", "when you upload the log", message)
    flag = re.search("--(column|word|card-codes|decimal-mark|sheet|encoding|preset|rule)", message)
    if not flag:
        return message
    ends = [end.start() for end in re.finditer("[;.:] ", message[: flag.start()])]
    cause = message[: ends[-1]] if ends else "The choices of column conflict"
    return cause + advice
