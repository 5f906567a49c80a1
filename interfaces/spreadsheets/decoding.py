"""Bytes to text."""

import codecs
import re

from charset_normalizer import from_bytes

from ...domain.refusal import BadInput
from .sheet import quoted

#: The library chooses among these. Given all that it knows, it takes "Muñoz" for Polish.
_DETECTED = [
    *("utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32"),
    *("cp1252", "cp1251", "gb18030", "cp950", "cp932", "cp949"),
]
_TRIED_FOR_WORDS = ("cp1252", "gb18030", "cp950", "mac-roman", "cp850", "cp932", "cp949")
_AMOUNTS = r"[€£¥￥] ?\d|\d\s?€|\d\xa0\d"
_SAMPLE_BYTES = 200_000


def decode(data: bytes, encoding: str | None, likely_words: str = "") -> tuple[str, str]:
    """The text, and the name of its encoding.

    ``likely_words`` is a regular expression for words beyond ASCII that such a file often has.
    """
    if encoding is None:
        encoding = codecs.lookup(_detect(data, likely_words)).name
        return data.decode(encoding, "replace").replace("\ufeff", ""), encoding
    try:
        if codecs.lookup(encoding).name in ("idna", "punycode"):
            raise LookupError
        return data.decode(encoding).replace("\ufeff", ""), encoding
    except UnicodeError:
        raise BadInput("bad_encoding", f"the file is not in {quoted(encoding)}") from None
    except (LookupError, ValueError):
        raise BadInput("bad_encoding", f"{quoted(encoding)} is not a known encoding") from None


def _detect(data: bytes, likely_words: str) -> str:
    # The library rules UTF-8 out at one damaged byte, which should spoil only its own cell.
    text = data.decode("utf-8", "replace")
    beyond_ascii = len(text) - len(text.encode("ascii", "ignore"))
    if 4 * text.count("\ufffd") <= beyond_ascii and "\0" not in text[:100]:
        return "utf-8"
    match = from_bytes(data, cp_isolation=_DETECTED).best()
    if match and match.encoding.startswith("utf"):
        return match.encoding
    # The library judges by the statistics of prose, and often misreads a table that has only a
    # word or two beyond ASCII. So an encoding that shows likely words wins over its choice.
    likely = re.compile("|".join(filter(None, (likely_words, _AMOUNTS))))
    first = re.search(rb"[\x80-\xff]", data)
    start = data.rfind(b"\n", 0, first.start() if first else 0) + 1

    def score(encoding: str) -> int:
        sample = data[start : start + _SAMPLE_BYTES].decode(encoding, "replace")[:-1]
        return len(likely.findall(sample)) - sample.count("\ufffd")

    return max((match.encoding if match else "cp1252", *_TRIED_FOR_WORDS), key=score)
