"""Testing a record against a profile's conditions, such as the one for a void round."""

from collections.abc import Callable
from typing import Any

from .paths import getter, text, whole
from .profile import Condition

_EMPTY = frozenset(("", "{}", "[]", "null"))


def _key(code: str) -> str:
    return whole(code).lower()


def condition(conditions: list[Condition]) -> Callable[[dict[str, Any]], str | None]:
    """A function that describes the first condition to hold, or gives None.

    A field that is missing or empty ``is ""``, and never meets an ``is_not``.
    """
    tests = [
        (each.field, getter(each.field), each.is_ is not None, set(map(_key, codes)))
        for each in conditions
        for codes in [each.is_ or each.is_not or []]
    ]

    def first_to_hold(record: dict[str, Any]) -> str | None:
        for field, get, wanted, codes in tests:
            value = get(record)
            said = "…" if value and type(value) in (dict, list) else text(value)[:50]
            if said in _EMPTY:
                if wanted and "" in codes:
                    return f"{field} is empty"
            elif (_key(said) in codes) == wanted:
                return f"{field} is {said}"
        return None

    return first_to_hold
