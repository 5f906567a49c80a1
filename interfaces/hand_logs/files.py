"""A hand log's bytes as sheets: any spreadsheet, JSON, or an electronic shoe's capture."""

import re

from ..reader.capture import capture_sheet, is_capture
from ..spreadsheets.delimited import delimited_sheets
from ..spreadsheets.files import read_sheets
from ..spreadsheets.sheet import Sheet
from .json_records import json_sheet
from .options import AuditOptions

_LIKELY_WORDS = (
    r"[ÉéE]galité|Égalit|ÉGALITÉ|[Rr]ésultat|[Tt]rèfle|[Cc]œur|[Tt]rébol|[Cc]orazón|[Pp]untuación"
    r"|[♠♣♥♦♤♧♡♢]|[庄莊闲閒][家赢贏胜勝]|[黑红紅]桃|梅花|方[块塊]|和局|结果|結果"
    r"|(?<!\w)[庄莊闲閒和](?!\w)"
)
#: JSON has no signature for a library to find: it is an object or a list, after any comment lines.
_JSON = re.compile(r'(?:\s*+(?://|#|```)[^\n]*+\n)*+\s*+(?:\{\s*["}]|\[\s*[\[{\]])')


def sheets(data: bytes, name: str, options: AuditOptions) -> list[Sheet]:
    if is_capture(data):
        return [capture_sheet(data)]

    def read_text(text: str, encoding: str) -> list[Sheet]:
        if _JSON.match(text) or name.lower().endswith((".json", ".jsonl", ".ndjson")):
            return [json_sheet(text, encoding)]
        return delimited_sheets(text, encoding)

    return read_sheets(
        data,
        encoding=options.encoding,
        sheet=options.sheet,
        likely_words=_LIKELY_WORDS,
        read_text=read_text,
    )
