"""Finding a history's records in JSON, JSON Lines or XML, whatever envelope they are in.

Each record is handed over as soon as it is parsed, so a whole document is never in memory.
"""

import io
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import Any, Generic, TypeVar
from xml.etree.ElementTree import Element, ParseError, TreeBuilder, XMLParser

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import iterparse

from ....domain.refusal import BadInput
from ...spreadsheets.decoding import decode
from ...spreadsheets.sheet import MAX_ROWS, check_limit
from .paths import Misfit, decoder, opened

#: What XML may hold between the end of one record and the end of the next.
MAX_XML_GAP = 10_000_000

_SAMPLE_BYTES = 200_000
_CHUNK = 16_384
_START = re.compile(
    r'((?:\s*+(?://|#|```)[^\n]*+\n)*+)\s*+(?:<[?!\w]|\{\s*["}]|\[\s*(?:[\[{\]"]|null)|"\[?\{\\")'
)
_BETWEEN_DOCUMENTS = re.compile(rb"(?<=[}\]])\s*+(?=[{\[])")
_COMMENT_LINE = re.compile(rb"(?m)^(?:\xef\xbb\xbf)?[ \t]*+(?://|#|```).*")

T = TypeVar("T")


def document(data: bytes, encoding: str | None) -> bytes | None:
    """The file in UTF-8, if it starts as JSON or XML does."""
    start, encoding = decode(data if encoding else data[:_SAMPLE_BYTES], encoding, "[庄莊闲閒]:")
    if not (opening := _START.match(start)):
        return None
    plain = data if encoding == "utf-8" else data.decode(encoding, "replace").encode()
    return _COMMENT_LINE.sub(b"", plain) if opening[1] else plain


class Records(Generic[T]):
    """The result of ``read`` for each object that has all the fields of one of the ``shapes``."""

    def __init__(
        self, shapes: list[frozenset[str]], read: Callable[[dict[str, Any]], T], result: type[T]
    ) -> None:
        self._shapes, self._read, self._result = shapes, read, result
        self._fewest = min(map(len, shapes))
        self._decoder = decoder(self._take)
        self._count = 0
        #: The fields read so far of each XML element that is not yet closed.
        self._begun: dict[Element, dict[str, Any]] = {}
        #: The names of the lists that held records, and of those that held other objects.
        self.lists: set[str] = set()
        self.other_lists: set[str] = set()
        #: The keys of each kind of object that is in a list and is no record.
        self.strays: set[frozenset[str]] = set()

    def find(self, data: bytes) -> list[T]:
        is_xml = re.match(rb"(?:\xef\xbb\xbf)?\s*<", data)
        try:
            return list(self._gather(self._xml(data) if is_xml else self._json(data), ""))
        except RecursionError:
            raise BadInput("file_too_large", "the file is nested too deeply") from None

    def _take(self, value: dict[str, Any]) -> Any:
        if len(value) < self._fewest or not any(map(value.keys().__ge__, self._shapes)):
            return value
        self._count += 1
        check_limit(self._count, MAX_ROWS, "records")
        return self._read(value)

    def _gather(self, value: Any, name: str) -> Iterator[T]:
        with suppress(Misfit):
            value = opened(value, self._decoder)
        if isinstance(value, self._result):
            self.lists.add(name)
            yield value
        elif isinstance(value, dict):
            if sum(isinstance(inner, self._result) for inner in value.values()) > 1:
                self.strays.update(frozenset(v) for v in value.values() if type(v) is dict)
            for key, inner in value.items():
                yield from self._gather(inner, key)
        elif isinstance(value, list):
            yield from self._gather_list(value, name)

    def _gather_list(self, items: list[Any], name: str) -> Iterator[T]:
        """An item that stands among records is read as one, so that none is lost unseen."""
        among_records = any(isinstance(item, self._result) for item in items)
        if among_records:
            self.lists.add(name)
        for item in items:
            if isinstance(item, self._result):
                yield item
            elif found := list(self._gather(item, name)):
                yield from found
            elif item and among_records and not self._is_summary(item):
                yield self._read(item if isinstance(item, dict) else {})
            elif item and isinstance(item, dict):
                self.strays.add(frozenset(item))
                if not among_records and name not in item and [] not in item.values():
                    self.other_lists.add(name)

    def _is_summary(self, item: Any) -> bool:
        """Such as a line of totals or an empty page: it has no record's field, and no list."""
        return (
            isinstance(item, dict)
            and all(map(item.keys().isdisjoint, self._shapes))
            and not any(value and isinstance(value, dict | list) for value in item.values())
        )

    def _json(self, data: bytes) -> Any:
        try:
            return self._decoder(_text(data))
        except (ValueError, ArithmeticError) as error:
            if "root must not be followed" not in str(error):
                place = re.match(r"Parse error at offset (\d+): (.*)\.", str(error))
                if not place:
                    raise BadInput("bad_json", "a number or a character cannot be read") from None
                line = data.count(b"\n", 0, int(place[1])) + 1
                raise BadInput("bad_json", f"line {line}: {place[2]}") from None
        values, self._count = [], 0
        for number, each in enumerate(_text(data), 1):
            try:
                if each.strip():
                    values.append(self._decoder(each.strip().removesuffix(",")))
            except (ValueError, ArithmeticError):
                return self._joined_pages(data, f"line {number} is not one whole JSON value")
        return values

    def _joined_pages(self, data: bytes, otherwise: str) -> list[Any]:
        self._count = 0
        try:
            return [self._decoder(_text(page)) for page in _BETWEEN_DOCUMENTS.split(data)]
        except (ValueError, ArithmeticError):
            raise BadInput("bad_json", otherwise) from None

    def _xml(self, data: bytes) -> Any:
        try:
            # Entities are declared in a DOCTYPE, which can only stand before the first element.
            # So the safe parser reads that far, and the fast one the whole.
            next(iterparse(_text(data, strip=True), ["start"], forbid_dtd=True))
            return self._elements(_text(data, strip=True))
        except DefusedXmlException:
            raise BadInput("bad_xml", "XML may have no DOCTYPE, and declare no entity") from None
        except ParseError as error:
            raise BadInput("bad_xml", str(error)) from None

    def _elements(self, stream: io.TextIOWrapper) -> Any:
        builder = TreeBuilder()
        top, parser = builder.start("", {}), XMLParser(target=builder)
        gap, count = 0, 0
        while chunk := stream.read(_CHUNK):
            gap, count = len(chunk) + (gap if count == self._count else 0), self._count
            check_limit(gap, MAX_XML_GAP, "characters of XML to a record")
            parser.feed(chunk)
            # Only an element's last child can be unfinished. The others are read, and dropped.
            element = top
            while len(element):
                if len(element) > 1:
                    fields = self._begun.setdefault(element, dict(element.items()))
                    self._add_children(fields, element[:-1])
                    del element[:-1]
                element = element[0]
        parser.close()
        return self._add_children({}, top)

    def _add_children(self, fields: dict[str, Any], children: Iterable[Element]) -> dict[str, Any]:
        """Adds each element as JSON would hold it. A name that repeats makes a list."""
        for child in children:
            name = child.tag
            value: Any = child.text
            if len(child) or (not value and child.keys()):
                value = self._add_children(self._begun.pop(child, child.attrib), child)
                if len(value) >= self._fewest:
                    value = self._take(value)
            elif value is None:
                value = ""
            if "}" in name:
                name = name.rpartition("}")[2]  # Without its namespace.
            if name not in fields:
                fields[name] = value
            elif type(fields[name]) is list:
                fields[name].append(value)
            else:
                fields[name] = [fields[name], value]
        return fields


def _text(data: bytes, *, strip: bool = False) -> io.TextIOWrapper:
    raw = io.BytesIO(data)
    raw.seek(data.index(b"<") if strip else 0)
    return io.TextIOWrapper(raw, "utf-8-sig", "replace")
