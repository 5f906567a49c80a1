"""The files that an audit is given, with each zip replaced by the files in it."""

import io
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence

from ...domain.refusal import BadInput
from ..spreadsheets.sheet import MAX_UNPACKED_BYTES

#: For all of an audit's files together, once unpacked.
MAX_HISTORY_BYTES = MAX_UNPACKED_BYTES
MAX_FILES = 10_000

_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError)
#: xlsx and ods workbooks are zips too.
_WORKBOOK = re.compile(r"(?i)\[Content_Types\]\.xml|mimetype|xl[/\\].*")
_SYSTEM_FILE = re.compile(r"(?i)(^|/)(__MACOSX/|\._|\.DS_Store$|Thumbs\.db$|desktop\.ini$)")


class Files:
    """Names and contents. A zip's files are unpacked one at a time, and only into memory."""

    def __init__(self, given: Sequence[tuple[str, bytes]]) -> None:
        self._files: list[tuple[str, bytes | tuple[zipfile.ZipFile, zipfile.ZipInfo]]] = []
        size = 0
        for name, data in given:
            archive = _archive(data)
            if archive is None:
                self._files.append((name, data))
                size += len(data)
                continue
            for member in sorted(archive.infolist(), key=lambda each: _in_order(each.filename)):
                if not member.filename.endswith("/") and not _SYSTEM_FILE.search(member.filename):
                    inner = f"{name}/{member.filename}" if len(given) > 1 else member.filename
                    self._files.append((inner, (archive, member)))
                    size += member.file_size
        if size > MAX_HISTORY_BYTES or len(self._files) > MAX_FILES:
            raise BadInput(
                "file_too_large",
                f"an audit takes at most {MAX_FILES:,} files and {MAX_HISTORY_BYTES:,} bytes, "
                "once unpacked; audit a shorter period",
            )
        if not self._files:
            raise BadInput("empty_file", "there is no file to audit")
        #: A name that is given twice gets a number, so that a finding names one file.
        self.names: list[str] = []
        seen: Counter[str] = Counter()
        for name, _ in self._files:
            seen[name] += 1
            self.names.append(name if seen[name] == 1 else f"{name} ({seen[name]})")

    def __iter__(self) -> Iterator[tuple[str, bytes]]:
        for name, (_, source) in zip(self.names, self._files, strict=True):
            yield name, source if isinstance(source, bytes) else _unpacked(name, *source)


def _archive(data: bytes) -> zipfile.ZipFile | None:
    if not data.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return None
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
    except (*_DAMAGE, NotImplementedError):
        return None  # The reader of workbooks says that it is damaged.
    return None if any(map(_WORKBOOK.fullmatch, archive.namelist())) else archive


def _unpacked(name: str, archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    # zipfile bounds what it unpacks at once only for these two methods.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise BadInput("bad_zip", f"{name} is not packed by the usual method, deflate")
    try:
        with archive.open(member) as file:
            data = file.read(member.file_size + 1)
    except (*_DAMAGE, RuntimeError):
        raise BadInput("bad_zip", f"{name} is damaged, or has a password") from None
    if _archive(data):
        raise BadInput("bad_zip", f"{name} is a zip inside a zip; unpack it first")
    return data


def _in_order(name: str) -> str:
    """Puts page 2 before page 10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), name)
