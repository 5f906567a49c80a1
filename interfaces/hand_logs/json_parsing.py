"""Parsing JSON and JSON Lines. No number becomes a float, and equal values share their memory."""

import json
import re
from collections.abc import Collection
from functools import lru_cache
from sys import intern
from typing import Any

import rapidjson

from ...domain.refusal import BadInput
from ..spreadsheets.sheet import MAX_ROWS, Number, check_limit

#: Stands for a line that is not JSON.
_BROKEN = object()
#: Neither parser skips a line that starts with # or with a Markdown fence.
_COMMENT_LINE = re.compile(r"(?m)^[ \t]*+(?://|#|```).*")


def parse(text: str) -> tuple[Any, dict[int, Any] | None]:
    """A JSON document and None or, for JSON Lines, None and each line's value by its number."""
    number = lru_cache(maxsize=10_000)(Number)
    # The standard parser comes first: only it takes a raw tab or line break inside a string.
    decoder = json.JSONDecoder(
        object_hook=_shared, parse_float=number, parse_int=number, parse_constant=str, strict=False
    )
    if (document := _value(decoder, text)) is not _BROKEN:
        return document, None
    text = _COMMENT_LINE.sub("", text)
    try:
        return rapidjson.loads(
            text,
            object_hook=_shared,
            number_mode=rapidjson.NM_DECIMAL | rapidjson.NM_NAN,
            parse_mode=rapidjson.PM_COMMENTS | rapidjson.PM_TRAILING_COMMAS,
        ), None
    except ValueError as error:
        fault = str(error)
    if not re.match(r"\s*\[\s*\{", text):
        check_limit(text.rstrip().count("\n") + 1, MAX_ROWS, "rows")
        lines = {
            at: _value(decoder, line.strip().removesuffix(","))
            for at, line in enumerate(text.split("\n"), 1)
            if line.strip()
        }
        if lines and 2 * sum(isinstance(v, dict | list) for v in lines.values()) >= len(lines):
            return None, lines
    if place := re.match(r"Parse error at offset (\d+): (.*)\.", fault):
        above = text.encode()[: int(place[1])].decode(errors="ignore").split("\n")
        fault = f"line {len(above)}, column {len(above[-1]) + 1}: {place[2]}"
    raise BadInput("bad_json", fault)


def _value(decoder: json.JSONDecoder, text: str) -> Any:
    try:
        return decoder.decode(text)
    except json.JSONDecodeError:
        return _BROKEN


def _shared(parsed: dict[str, Any]) -> dict[str, Any]:
    """The object, using one copy of each string, card and hand that the log repeats."""
    if _is_small(parsed.values()):
        return _small_object(tuple(parsed), *parsed.values())
    for key, value in parsed.items():
        if type(value) is str:
            parsed[key] = intern(value)
        elif type(value) is list and _is_small(value):
            parsed[key] = _small_list(*value)
    return {intern(key): value for key, value in parsed.items()}


def _is_small(values: Collection[Any]) -> bool:
    return len(values) <= 3 and all(isinstance(each, str) and len(each) < 20 for each in values)


@lru_cache(maxsize=5_000, typed=True)
def _small_object(keys: tuple[str, ...], *values: str) -> dict[str, Any]:
    return dict(zip(keys, values, strict=True))


@lru_cache(maxsize=5_000, typed=True)
def _small_list(*values: str) -> list[str]:
    return list(values)
