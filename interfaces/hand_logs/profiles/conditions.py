"""Testing a record against a profile's conditions, such as the one for a void round."""

from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any, TypeVar

from ...spreadsheets.text import folded
from .paths import getter, text, whole
from .profile import Condition

_EMPTY = frozenset(("", "{}", "[]", "null"))
_LONGEST_CODE = 50

T = TypeVar("T")


def first_to_hold(
    conditions: Mapping[T, list[Condition]], otherwise: T
) -> Callable[[dict[str, Any]], tuple[T, str]]:
    """A function that gives the key of the first condition to hold, and describes it."""
    tests = [(key, getter(c.field), _test(c)) for key, each in conditions.items() for c in each]

    def first(record: dict[str, Any]) -> tuple[T, str]:
        for key, get, test in tests:
            value = get(record)
            kind = type(value)
            if kind is dict or kind is list or (kind is str and len(value.strip()) > _LONGEST_CODE):
                value = "…" if value else ""
            if why := test(value):
                return key, why
        return otherwise, ""

    return first


def condition(conditions: list[Condition]) -> Callable[[dict[str, Any]], tuple[bool, str]]:
    return first_to_hold({True: conditions}, False)


def _key(code: str) -> str:
    return whole(folded(code)).rstrip(".") or code


def _test(given: Condition) -> Callable[[Any], str]:
    """A field that is missing or empty ``is ""``, and never meets an ``is_not``."""
    wanted = given.is_ is not None
    codes = {_key(code) for code in given.is_ or given.is_not or []}

    @lru_cache(maxsize=1_000, typed=True)
    def test(value: Any) -> str:
        said = text(value)[:_LONGEST_CODE]
        if said in _EMPTY:
            return f"{given.field} is empty" if wanted and "" in codes else ""
        return f"{given.field} is {said}" if (_key(said) in codes) == wanted else ""

    return test
