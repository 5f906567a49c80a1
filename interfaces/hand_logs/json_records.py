"""JSON and JSON Lines, flattened so that keys serve as headers."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from sys import intern
from typing import Any

from ...domain.refusal import BadInput
from ..spreadsheets.sheet import (
    MAX_CELLS,
    MAX_COLUMNS,
    MAX_ROWS,
    Row,
    Sheet,
    cell,
    check_limit,
)
from .cards import is_suit
from .headers import meanings
from .json_parsing import parse
from .money import names_money

_COUPS = ("hands", "coups", "rounds", "games")
_WAGERS = ("bets", "wagers")
_RANK_KEYS = ("card", "cardname", "code", "rank", "face", "value")


def json_sheet(text: str, encoding: str) -> Sheet:
    check_limit(text.count(",") + text.count("[") + text.count("{"), 2 * MAX_CELLS, "values")
    try:
        document, lines = parse(text)
        if lines is not None:
            return _sheet(list(lines), list(lines.values()), f"JSON Lines in {encoding}")
        records = _coups(document)
        check_limit(len(records), MAX_ROWS, "rows")
        beside = set(_keys_beside(document, set(map(id, records))))
        del document  # So that each record is freed as soon as it is flattened.
        sheet = _sheet(range(1, len(records) + 1), records, f"JSON in {encoding}")
        own = {key for header in sheet.headers or () for key in header.split(".")}
        return replace(sheet, names_elsewhere=sorted(beside - own))
    except RecursionError:
        raise BadInput("bad_json", "the JSON is nested too deeply") from None


def _coups(value: Any) -> list[Any]:
    """The list of coups, out of whatever wraps it."""
    if isinstance(value, list):
        return [coup for item in value for coup in _of_shoe(item)]
    if not isinstance(value, dict):
        return []
    if isinstance(value.get("columns"), list) and isinstance(value.get("data"), list):
        return [
            dict(zip(map(str, value["columns"]), row, strict=False))
            for row in value["data"]
            if isinstance(row, list)
        ]
    if by_column := _transposed(value):
        return by_column
    if (shoe := _of_shoe(value)) != [value]:
        return shoe
    found = {
        key: _coups(inner)
        for key, inner in value.items()
        if (_holds_records(inner) or isinstance(inner, dict)) and key.lower() not in _WAGERS
    }
    lists = [coups for key, coups in found.items() if coups != [value[key]]]
    # A list of coups comes before the table's present state, which may be beside it.
    if histories := [coups for coups in lists if _are_coups(coups)]:
        return [coup for coups in histories for coup in coups]
    if any(key.lower().startswith("banker") or key.lower() == "cards" for key in value):
        return [value]
    if found and len(found) == len(value) and not lists:
        return list(value.values())
    if _are_coups([value]):
        return [value]
    others = [inner for inner in value.values() if _holds_records(inner)]
    return max([*lists, *others], key=len, default=[value])


def _are_coups(records: list[Any]) -> bool:
    rows = [row for record in records[:100] for row in _rows_of(record) if row]
    return _has_hand_keys({key for row in rows for key in row}) and not _name_their_hands(records)


def _keys_beside(value: Any, records: set[int]) -> Iterator[str]:
    """The keys of the objects in lists, other than those of the records and within them."""
    if id(value) not in records and isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            if isinstance(value, list) and isinstance(inner, dict) and id(inner) not in records:
                yield from inner
            yield from _keys_beside(inner, records)


def _transposed(value: dict[str, Any]) -> list[Any]:
    """The coups of a data frame saved column by column."""
    columns = [
        list(inner.values()) if isinstance(inner, dict) and all(map(str.isdigit, inner)) else inner
        for inner in value.values()
    ]
    if not all(isinstance(column, list) for column in columns) or not _has_hand_keys(set(value)):
        return []
    # Two or three values may as well be one coup's cards.
    if len(set(map(len, columns))) > 1 or len(columns[0]) <= 3 or _of_shoe(value) != [value]:
        return []
    return [dict(zip(value, row, strict=True)) for row in zip(*columns, strict=True)]


def _has_hand_keys(keys: set[str]) -> bool:
    return any(each.role.startswith(("banker", "cards")) for key in keys for each in meanings(key))


def _holds_records(value: Any) -> bool:
    return isinstance(value, list) and any(isinstance(item, dict | list) for item in value[:5])


def _of_shoe(item: Any) -> list[Any]:
    """The coups of an object that holds a list of them, each with its table and shoe."""
    if isinstance(item, dict):
        for key in item:
            if (
                key.lower() in _COUPS
                and _holds_records(item[key])
                and not _name_their_hands(item[key])
            ):
                about = {k: v for k, v in item.items() if k.lower().startswith(("shoe", "table"))}
                return [about | coup if isinstance(coup, dict) else coup for coup in item[key]]
    return [item]


def _name_their_hands(items: list[Any]) -> bool:
    return all(_side(item) for item in items)


def _side(item: Any) -> str:
    side = item.get("hand", item.get("side")) if isinstance(item, dict) else None
    return side if isinstance(side, str) and side.lower() in ("player", "banker") else ""


def _sheet(numbers: Iterable[int], records: list[Any], kind: str) -> Sheet:
    """Empties ``records`` as it goes, so that the log is never in memory twice."""
    if not any(isinstance(record, dict) for record in records):
        grid: list[Row] = [
            (n, [_text(item) for item in record] if isinstance(record, list) else None)
            for n, record in zip(numbers, records, strict=True)
        ]
        return Sheet(lambda: iter(grid), kind)
    flat: list[Row] = []
    headers: dict[str, str] = {}
    records.reverse()
    for number in numbers:
        for row in _rows_of(records.pop()):
            headers.update({"": ""} if row is None else row)
            flat.append((number, None if row is None else [row.get(key, "") for key in headers]))
            check_limit(len(headers), MAX_COLUMNS, "columns")
            check_limit(len(flat) * len(headers), MAX_CELLS, "cells")
    check_limit(len(flat), MAX_ROWS, "rows")

    def rows() -> Iterator[Row]:
        for number, row in flat:
            yield number, None if row is None else row + [""] * (len(headers) - len(row))

    return Sheet(rows, kind, list(headers))


def _rows_of(record: Any) -> list[dict[str, str] | None]:
    """A record's cells by key: one row, or one for each wager. None if the record is broken."""
    if not isinstance(record, dict):
        return [{"": cell(record)} if isinstance(record, str | None) else None]
    cells: dict[str, str] = {}
    wagers: list[dict[str, str]] = []
    _flatten(record, "", cells, wagers)
    return [cells | wagers[0], *wagers[1:]] if wagers else [cells]


def _flatten(
    record: dict[str, Any], prefix: str, cells: dict[str, str], wagers: list[dict[str, str]]
) -> None:
    for key, value in record.items():
        name = prefix + key
        if isinstance(value, str):
            cells[name] = value
        elif value is None or value == []:
            continue
        elif isinstance(value, dict) and not _card(value):
            _flatten(value, name + ".", cells, wagers)
        elif key.lower() in _WAGERS and _holds_records(value):
            for wager in value:
                wagers.append({})
                _flatten(wager if isinstance(wager, dict) else {}, name + ".", wagers[-1], [])
        elif isinstance(value, list) and _name_their_hands(value):
            for side in ("player", "banker"):
                own = [item.get("cards", item) for item in value if _side(item).lower() == side]
                cells[f"{name}.{side}"] = _text(own)
        else:
            cells[name] = _text(value)


def _text(value: Any) -> str:
    if isinstance(value, list):
        return intern(",".join([_text(item) for item in value]))
    if not isinstance(value, dict):
        return cell(value)
    # An object that is not read leaves its keys, which show whether it held money.
    inner = (_text(each) for each in value.values() if isinstance(each, dict | list))
    return _card(value) or intern(f"{{{' '.join([*value, *(t for t in inner if '{' in t)])}}}")


def _card(value: dict[str, Any]) -> str:
    lowered = {key.lower().replace("_", ""): inner for key, inner in value.items()}
    key = next((key for key in _RANK_KEYS if key in lowered), None)
    if key is None or "cards" in lowered or any(map(names_money, value)):
        return ""
    if key == "rank" and "value" in lowered and is_suit(cell(lowered[key])):
        key, lowered["suit"] = "value", lowered[key]
    if key in ("card", "cardname", "code"):
        return cell(lowered[key])
    return f"{cell(lowered[key])} {cell(lowered.get('suit'))}".strip()
