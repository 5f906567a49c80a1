"""Bytes to text."""

import codecs
import re

from ...domain.refusal import BadInput
from .sheet import quoted

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8"),
)
_LEGACY = ("cp1252", "gb18030", "cp950", "mac-roman", "cp850", "cp932", "cp949")
#: A hand log has too little prose for statistics, but its own words give the encoding away.
_TELLING = re.compile(
    r"[ÉéE]galité|Égalit|ÉGALITÉ|[Rr]ésultat|[Tt]rèfle|[Cc]œur|[Tt]rébol|[Cc]orazón|[Pp]untuación"
    r"|[♠♣♥♦♤♧♡♢]|[庄莊闲閒][家赢贏胜勝]|[黑红紅]桃|梅花|方[块塊]|和局|结果|結果"
    r"|(?<!\w)[庄莊闲閒和](?!\w)|[€£¥￥] ?\d|\d\s?€|\d\xa0\d"
)
_SAMPLE = 200_000


def decode(data: bytes, encoding: str | None) -> tuple[str, str]:
    """The text, and the name of its encoding."""
    if encoding is None:
        encoding = _encoding(data)
        return data.decode(encoding, "replace").replace("\ufeff", ""), encoding
    try:
        if codecs.lookup(encoding).name in ("idna", "punycode"):
            raise LookupError
        return data.decode(encoding).replace("\ufeff", ""), encoding
    except UnicodeError:
        raise BadInput("bad_encoding", f"the file is not in {quoted(encoding)}") from None
    except (LookupError, ValueError):
        raise BadInput("bad_encoding", f"{quoted(encoding)} is not a known encoding") from None


def _encoding(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    even, odd = data[0:2000:2].count(0), data[1:2000:2].count(0)
    if max(even, odd) > max(4 * min(even, odd), len(data[:2000]) // 10):
        return "utf-16-be" if even > odd else "utf-16-le"
    text = data.decode("utf-8", "replace")
    broken = text.count("\ufffd")
    # A few damaged bytes spoil their own cells, and no others.
    if 4 * broken <= len(text) - len(text.encode("ascii", "ignore")):
        return "utf-8"
    first = re.search(rb"[\x80-\xff]", data)
    start = data.rfind(b"\n", 0, first.start() if first else 0) + 1
    sample = data[start : start + _SAMPLE]
    readings = {name: sample.decode(name, "replace")[:-1] for name in _LEGACY}
    scores = {
        name: len(_TELLING.findall(text)) - text.count("\ufffd") for name, text in readings.items()
    }
    best = max(scores, key=scores.__getitem__)
    if scores[best] > 0:
        return best
    # Lone accented letters are Western text, which statistics mistake for its neighbours.
    if "\ufffd" not in readings["cp1252"] and not re.search(rb"[\x80-\xff]{3}", sample):
        return "cp1252"
    from charset_normalizer import from_bytes

    match = from_bytes(sample[: sample.rfind(b"\n") + 1] or sample).best()
    return match.encoding if match else "cp1252"
