"""What every kind of file is read into: numbered rows of text. And the limits on its size."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal

from ...domain.refusal import BadInput

MAX_BYTES = 100_000_000
MAX_ROWS = 500_000
MAX_COLUMNS = 1_000
MAX_CELLS = 10_000_000
MAX_UNPACKED_BYTES = 300_000_000

#: A row's number and cells. The cells are None where the record itself is broken.
Row = tuple[int, list[str] | None]


class Number(str):
    """A cell that the file stores as a number, so that a point in it is a decimal point."""

    __slots__ = ()


@dataclass(frozen=True, slots=True)
class Sheet:
    rows: Callable[[], Iterator[Row]]
    #: How the file was read, for the report.
    format: str
    #: The headers, where they are not one of the rows.
    headers: list[str] | None = None
    #: Only a workbook's sheets have names. Sheets without are different readings of one text.
    name: str | None = None
    #: Use this reading only if no other fits, and only if its rows line up.
    last_resort: bool = False
    #: What the file holds that is in no row, for the report.
    notes: Sequence[str] = ()
    #: Headers and keys in the rest of the file, such as its other sheets.
    names_elsewhere: Sequence[str] = ()


def cell(value: object) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, float):
        return Number(int(value) if value.is_integer() else value)
    return "" if value is None else Number(value) if type(value) in (int, Decimal) else str(value)


def quoted(text: str) -> str:
    return repr(text if len(text) <= 50 else text[:50] + "…")


def check_limit(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise BadInput(
            "file_too_large", f"a file may have at most {limit:,} {what}; split it, or trim it"
        )
