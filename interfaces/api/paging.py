"""Lists, a page at a time."""

from collections.abc import Iterable, Mapping
from itertools import islice
from typing import Annotated, Any, Generic, TypeVar

from pydantic import Field
from typing_extensions import TypedDict

Limit = Annotated[int, Field(ge=1, le=1000, description="At most this many items.")]
Cursor = Annotated[
    str | None,
    Field(pattern=r"^[A-Za-z0-9_.]{1,40}$", description="The `next` of the page before."),
]
NumberCursor = Annotated[
    int, Field(ge=0, lt=2**62, description="The `next` of the page before, or 0 for the first.")
]
DEFAULT_LIMIT = 100


Item = TypeVar("Item", bound=Mapping[str, Any])


class Page(TypedDict, Generic[Item]):
    items: list[Item]
    next: Annotated[str | None, Field(description="The cursor of the next page. Null on the last.")]


def page(found: Iterable[Item], limit: int, key: str) -> Page[Item]:
    """``found`` holds one item more than the limit where there is a further page."""
    items = list(islice(found, limit + 1))
    more = len(items) > limit
    return Page(items=items[:limit], next=str(items[limit - 1][key]) if more else None)


def after_cursor(items: Iterable[Item], key: str, cursor: str | None) -> list[Item]:
    """Of a short list of ids, those after the cursor. T2 comes before T10."""

    def place(name: str) -> tuple[int, str]:
        return len(name), name

    later = (item for item in items if place(item[key]) > place(cursor or ""))
    return sorted(later, key=lambda item: place(item[key]))
