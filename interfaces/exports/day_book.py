"""Taking a gaming day's book as a PDF."""

import re
import unicodedata
from datetime import date
from typing import NamedTuple

from ...application.queries.reader import Reader


class BookFile(NamedTuple):
    #: Such as ``riviera-2026-03-14-book.pdf``. It has only ASCII letters, digits and hyphens.
    name: str
    content: bytes
    signed: bool


def export_day_book(reader: Reader, day: date | str) -> BookFile:
    """The book of an ended day, from a Casino or a Session. Taking it is recorded."""
    from .day_book_pdf import book_pdf  # Here, so that other commands start without the library.

    book, context = reader.day_book(day), reader.context
    staff_names = {member["staff"]: member["full_name"] for member in reader.staff()}
    content = book_pdf(book, context.charter, context.calendar.local(context.now()), staff_names)
    reader.guard.note("export", f"day-book day={book['day']}")
    signed = book["signed"] is not None
    words = [*_plain_words(book["venue"]), book["day"], "book" if signed else "book-draft"]
    return BookFile("-".join(words) + ".pdf", content, signed)


def _plain_words(name: str) -> list[str]:
    unaccented = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
    return re.findall("[a-z0-9]+", unaccented.lower()[:60]) or ["venue"]
