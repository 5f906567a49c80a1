"""Words for the codes in reports, such as ``punto_banco``. CSV and JSON keep the codes."""

import re
from collections.abc import Callable

from ...application.reports.report import Column

#: Codes that do not read well with spaces for their underscores.
_PHRASES = {"void_open": "void while open", "document": "ID document"}
_VALUES = {"null": "none", "true": "yes", "false": "no"}
#: Part of a ledger account's name, such as ``house:write_offs``, is not a code.
_JOINED = re.compile(r"(?<![\w:])[a-z]+(?:_[a-z0-9]+)+\b")


def _spaced(text: str) -> str:
    return _JOINED.sub(lambda code: code[0].replace("_", " "), text)


def code_list(codes: str) -> str:
    """``birth_date document`` as ``Birth date, ID document``. Commas may part the codes too."""
    text = ", ".join(_PHRASES.get(code) or _spaced(code) for code in re.split("[ ,]+", codes))
    return text[:1].upper() + text[1:]


def _settings(text: str) -> str:
    """``side_bets from null to true`` as ``side bets from none to yes``."""
    return re.sub(r"\b(null|true|false)\b", lambda value: _VALUES[value[0]], _spaced(text))


_CODES = ("game", "kind", "action", "status", "change", "activity", "terms", "outcome", "reason")
#: By a column's name and kind. A ``reason`` of the kind ``text`` was typed, and stays as it is.
_WRITERS: dict[tuple[str, str], Callable[[str], str]] = {
    **{(name, "id"): code_list for name in (*_CODES, "acquired_by", "ended_by", "bets")},
    # "missing" holds codes, or a sentence that starts with "identity".
    ("missing", "id"): lambda text: text if text.startswith("identity") else code_list(text),
    ("passed_over", "id"): _spaced,
    ("subject", "id"): _spaced,
    ("detail", "text"): _settings,
}


def in_words(column: Column, text: str) -> str:
    write = _WRITERS.get((column.name, column.kind))
    return write(text) if write else text
