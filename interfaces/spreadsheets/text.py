"""A cell's text in a form that can be compared."""

import re
import unicodedata

#: Text past this many characters is not compared.
LONGEST_CELL = 200

_MARKUP = re.compile(r"\x1b\[[0-9;]*m|</?(?:b|i|u|p|em|strong|span|div|td|br)\b[^<>]*>")


def folded(text: str) -> str:
    """Without case, accents, width, markup or invisible characters."""
    text = text[: LONGEST_CELL + 1]
    if "<" in text or "\x1b" in text:
        text = _MARKUP.sub(" ", text)
    if not text.isascii():
        letters = unicodedata.normalize("NFKD", text)
        text = "".join(c for c in letters if unicodedata.category(c) not in ("Mn", "Cf"))
    text = text.casefold().replace("œ", "oe").strip()
    # How exports keep a spreadsheet from turning text into a date or a formula.
    return text[2:-1] if text.startswith('="') and text.endswith('"') else text.removeprefix("'")
