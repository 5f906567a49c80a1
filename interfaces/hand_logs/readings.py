"""Testing how a log was read. Many faulty rows may be the reading's fault, and not the dealer's.

Each other way to read the log is tried on its first rows, and judged by the rules of the game.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from ...application.hand_logs.checker import faulty_rows
from ...domain.games.punto_banco.rules import PuntoBancoRules
from ...domain.refusal import BadInput
from ..spreadsheets.header_row import HeaderRow
from .entries import Entries
from .headers import meanings
from .layout import Layout
from .options import CARD_CODES, CARD_ORDERS, AuditOptions

_ROWS_TRIED = 200


class _Reading(NamedTuple):
    #: Ends the sentence "The rows are lawful if".
    supposes: str
    #: What it changes, as pairs for ``--column``.
    columns: dict[str, str]
    #: Nothing in the headers speaks against it, so it is taken where it clearly fits.
    equally_likely: bool = False
    card_codes: str | None = None


def read_entries(found: HeaderRow, options: AuditOptions, rules: PuntoBancoRules) -> Entries:
    """The log's entries by the reading that fits. Refuses where the choice is a person's."""
    entries = Entries(found, options)
    faulty, tried = faulty_rows(islice(Entries(found, options), _ROWS_TRIED), rules)
    rows = list(islice(found.sheet.rows(), found.number + 2 * _ROWS_TRIED))
    top = found._replace(sheet=replace(found.sheet, rows=lambda: iter(rows)))
    rivals = []
    for reading in _other_readings(entries.layout, options) if 4 * faulty >= tried else ():
        with suppress(BadInput):
            other = Entries(top, _with(options, reading))
            wrong, read = faulty_rows(islice(other, _ROWS_TRIED), rules)
            # A reading gains nothing by making rows look like something other than coups.
            rivals.append((wrong if 2 * read > tried else tried, reading))
    left, best = min(rivals, key=lambda rival: rival[0], default=(faulty, None))
    if faulty >= 20 and 2 * min(left, faulty) > tried:
        entries.layout.notes.append(
            f"{faulty} of {tried} rows tried are faulty. Before relying on the findings, make sure "
            "that the columns, the cards' spelling and the house rules are the right ones."
        )
    if best is None or left >= faulty:
        return entries.unless_unreadable()

    mended, clearly = faulty - left, faulty >= 3 * left
    named = {role for role, _ in options.columns} & {*entries.layout.taken()}
    changed = {role for role in entries.layout.taken() if _is_changed(role, best)}
    chosen = bool(named & changed)
    said = f"{faulty} of {tried} rows tried are faulty as read, and {left} if {best.supposes}"
    if best.equally_likely and not chosen and clearly and mended >= 3:
        entries = read_entries(found, _with(options, best), rules)
        entries.layout.notes.append(
            f"The log was read as if {best.supposes}: {left} of {tried} rows tried are then "
            f"faulty, and otherwise {faulty}."
        )
        return entries
    option = f"--card-codes {best.card_codes}" if best.card_codes else _flags(best.columns)
    doubtful = (best.equally_likely and mended >= 2) or (clearly and mended >= 5)
    if doubtful and not chosen:
        keep = _flags({role: _places(entries.layout, role) for role in sorted(changed)})
        otherwise = f", or {keep} to keep the first reading" if keep else ""
        raise BadInput("ambiguous_reading", f"{said}; give {option} if that is so{otherwise}")
    if doubtful or (best.equally_likely and not chosen):
        entries.layout.notes.append(f"{said}. If that is so, give {option}.")
    return entries.unless_unreadable()


def _other_readings(layout: Layout, options: AuditOptions) -> Iterator[_Reading]:
    def places(role: str) -> str:
        return _places(layout, role)

    if places("cards") and layout.order == "cards":
        for order, first in zip(CARD_ORDERS, ("Player", "Banker"), strict=True):
            supposes = f"the cards are listed hand by hand, {first}'s first"
            yield _Reading(supposes, {order: places("cards")}, first == "Player")
    if places("player"):
        swapped = {"player": places("banker"), "banker": places("player")}
        yield _Reading("the two hands' columns are the other way round", swapped)
    if places("player") or places("cards"):
        totals = [role for role in ("player_total", "banker_total") if places(role)]
        for roles in [[role] for role in totals] + [totals] * (len(totals) == 2):
            columns = [layout.column(role) for role in roles]
            vague = not any(m.sure for at in columns for m in meanings(layout.headers[at]))
            supposes = f"there is no hand's total in {layout.listed(columns)}"
            yield _Reading(supposes, dict.fromkeys(roles, ""), vague)
    at = layout.column("winner")
    if at >= 0 and not any(meaning.sure for meaning in meanings(layout.headers[at])):
        yield _Reading(f"{layout.listed([at])} is not the coup's winner", {"winner": ""})
    for role, other, what in (("net", "returned", "includes"), ("returned", "net", "leaves out")):
        if places(role):
            name = layout.listed([layout.column(role)])
            yield _Reading(f"{name} {what} the stake", {other: places(role)})
    for codes in CARD_CODES if options.card_codes else ():
        yield _Reading(f"the cards are numbered {codes}", {}, card_codes=codes)


def _is_changed(role: str, reading: _Reading) -> bool:
    """Whether the reading gives this role another column, or its column another role."""
    kinds = ({"cards", *CARD_ORDERS}, {"net", "returned"}, {role})
    return any(role in kind and kind & reading.columns.keys() for kind in kinds)


def _with(options: AuditOptions, reading: _Reading) -> AuditOptions:
    kept = [pair for pair in options.columns if not _is_changed(pair[0], reading)]
    return replace(
        options,
        columns=[*kept, *reading.columns.items()],
        card_codes=reading.card_codes or options.card_codes,
    )


def _places(layout: Layout, role: str) -> str:
    return ",".join(f"#{at + 1}" for slot in layout.slots(role) for at in slot)


def _flags(columns: dict[str, str]) -> str:
    return " ".join(f"--column {role}={places}" for role, places in columns.items())
