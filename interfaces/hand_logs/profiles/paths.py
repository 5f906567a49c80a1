"""Finding values in a record by JMESPath, also inside fields that hold JSON as a string."""

import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from decimal import Decimal
from operator import methodcaller
from typing import Any

import jmespath
import rapidjson
from jmespath.exceptions import JMESPathError

from ....domain.refusal import BadInput
from ...spreadsheets.sheet import check_limit

MAX_PATH_LENGTH = 500
MAX_STRING_LENGTH = 1_000_000
#: How many times over a value may have been written as a JSON string.
MAX_STRING_DEPTH = 3

Getter = Callable[[Any], Any]

_PLAIN = re.compile(r"[A-Za-z_]\w*(?:\.[A-Za-z_]\w*)*", re.ASCII)
_NO_FRACTION = re.compile(r"(?<=\d)\.0+$")
_JSON_START = re.compile(r'\s*(?:\{\s*["}]|\[\s*[\[\]{"\d]|"\s*[\[{\\])')


class Misfit(Exception):
    """A record is not as its profile describes. The message says how."""


def decoder(hook: Callable[[dict[str, Any]], Any] | None = None) -> rapidjson.Decoder:
    """It passes each object through ``hook`` as soon as it is read. No number becomes a float."""
    methods = {"end_object": staticmethod(hook)} if hook else {}
    made: rapidjson.Decoder = type("Decoder", (rapidjson.Decoder,), methods)(
        number_mode=rapidjson.NM_DECIMAL | rapidjson.NM_NAN,
        parse_mode=rapidjson.PM_COMMENTS | rapidjson.PM_TRAILING_COMMAS,
    )
    return made


_DECODER = decoder()


def opened(value: Any, decode: rapidjson.Decoder = _DECODER) -> Any:
    """The object or list that a JSON string holds. Any other value is returned as it is."""
    depth = 0
    while type(value) is str and _JSON_START.match(value):
        check_limit(len(value), MAX_STRING_LENGTH, "characters in a JSON string")
        check_limit(depth := depth + 1, MAX_STRING_DEPTH, "layers of JSON string on one value")
        try:
            value = decode(value)
        except (ValueError, ArithmeticError):
            raise Misfit("a JSON string in it is damaged") from None
    return value


def text(value: Any) -> str:
    """A single value as text, so that ``1``, ``1.0`` and ``"1"`` are the same."""
    kind = type(value)
    if kind is str:
        return str.strip(value)
    if value is None:
        return ""
    if kind is int:
        return str(value)
    if kind is bool:
        return "true" if value else "false"
    if kind in (Decimal, float):
        return str(value).removesuffix(".0")
    if value:
        raise Misfit("it has a list or an object where a single value belongs")
    return ""


def whole(said: str) -> str:
    """A code or a total without the decimals that some exports give every number."""
    return _NO_FRACTION.sub("", said) if "." in said else said


def valid_path(path: str) -> str:
    if len(path) > MAX_PATH_LENGTH:
        raise ValueError(f"a path may have {MAX_PATH_LENGTH} characters")
    try:
        jmespath.compile(path)
    except (JMESPathError, RecursionError):
        raise ValueError(f"{path!r} is not a JMESPath expression") from None
    return path


def getter(path: str | None) -> Getter:
    """Paths like ``a.b || c`` are followed here, which is ten times as fast as the library."""
    if path is None:
        return lambda _: None
    choices = [choice.strip() for choice in path.split("||")]
    if not all(map(_PLAIN.fullmatch, choices)):
        return _searcher(path)
    routes = [(keys[:-1], keys[-1]) for keys in (choice.split(".") for choice in choices)]
    if len(routes) == 1 and not routes[0][0]:
        name = routes[0][1]
        return methodcaller("get", name)

    def follow(record: Any) -> Any:
        for parents, last in routes:
            holder, value = record, None
            for key in parents:
                inner = holder.get(key)
                if type(inner) is str:
                    inner = holder[key] = opened(inner)
                if type(inner) is not dict:
                    break
                holder = inner
            else:
                if (value := holder.get(last)) or value == 0:
                    break
        return value

    return follow


def getters(paths: Sequence[str | None]) -> Callable[[Any], list[Any]]:
    """Several paths' values. Where all are fields of one object, it is found only once."""
    given = [path for path in paths if path]
    parents = {path.rpartition(".")[0] for path in given}
    if len(parents) != 1 or not all(map(_PLAIN.fullmatch, given)):
        each = [getter(path) for path in paths]
        return lambda record: [get(record) for get in each]
    keys = [path and path.rpartition(".")[2] for path in paths]
    if not (parent := parents.pop()):
        return lambda record: list(map(record.get, keys))
    get_parent = getter(parent)

    def fields(record: Any) -> list[Any]:
        holder = get_parent(record)
        if type(holder) is not dict and type(holder := opened(holder)) is not dict:
            holder = {}
        return list(map(holder.get, keys))

    return fields


def roots(paths: Iterable[str]) -> list[str] | None:
    """The record's own fields on which these paths depend, if that is plain from the paths."""
    choices = [choice.strip() for path in paths for choice in path.split("||")]
    if not all(map(_PLAIN.fullmatch, choices)):
        return None
    return sorted({choice.partition(".")[0] for choice in choices})


def _searcher(path: str) -> Getter:
    expression = jmespath.compile(path)

    def search(record: Any) -> Any:
        try:
            return expression.search(_all_opened(record))
        except (JMESPathError, TypeError, ValueError) as error:
            raise BadInput("bad_profile", f"the path {path!r} fails: {error}"[:700]) from None

    return search


def _all_opened(value: Any) -> Any:
    with suppress(Misfit):
        value = opened(value)
    if type(value) is dict:
        return {key: _all_opened(inner) for key, inner in value.items()}
    if type(value) is list:
        return [_all_opened(inner) for inner in value]
    return value
