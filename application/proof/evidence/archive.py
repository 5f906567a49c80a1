"""An evidence pack's zip. It is untrusted: read in memory, within limits, and never extracted."""

import io
import stat
import zlib
from collections.abc import Mapping
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from ....domain.refusal import BadInput

MOST_PACKED = 64 * 2**20
MOST_UNPACKED = 256 * 2**20
MOST_ENTRIES = 32

_LONGEST_NAME = 255
ZIP_DAMAGE = (BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError, OverflowError)


def no_pack(why: str) -> BadInput:
    return BadInput("not_a_pack", f"this is no evidence pack: {why}; ask for it to be sent again")


def too_large() -> BadInput:
    return BadInput("pack_too_large", "this coup does not fit in a pack; use `croupier verify`")


def zip_up(files: Mapping[str, bytes]) -> bytes:
    out = io.BytesIO()
    with ZipFile(out, "w") as archive:
        for name, content in files.items():
            entry = ZipInfo(name)
            entry.external_attr = (stat.S_IFREG | 0o644) << 16
            archive.writestr(entry, content, ZIP_DEFLATED)
    if out.tell() > MOST_PACKED or sum(map(len, files.values())) > MOST_UNPACKED:
        raise too_large()
    return out.getvalue()


class Archive:
    """The files of a zip. An enclosing folder, as left by zipping a pack again, is ignored."""

    def __init__(self, data: bytes) -> None:
        if len(data) > MOST_PACKED:
            raise no_pack(f"it is larger than {MOST_PACKED >> 20} MiB")
        # Opening a zip parses its whole directory, which takes seconds for a million entries.
        if data.count(b"PK\x01\x02") > 10 * MOST_ENTRIES:
            raise no_pack(f"it has more than {MOST_ENTRIES} entries")
        try:
            self._zip = ZipFile(io.BytesIO(data))
        except ZIP_DAMAGE:
            raise no_pack("it is not a whole zip file") from None
        self._entries = files_of(self._zip, MOST_UNPACKED)

    def sizes(self) -> dict[str, int]:
        return {name: entry.file_size for name, entry in self._entries.items()}

    def read(self, name: str, most: int = MOST_UNPACKED) -> bytes:
        entry = self._entries[name]
        if entry.file_size > most:
            raise no_pack(f"{name} is larger than {most:,} bytes")
        try:
            with self._zip.open(entry) as file:
                # Limit the read, in case the entry is larger than its declared size.
                return file.read(entry.file_size + 1)
        except ZIP_DAMAGE:
            raise no_pack(f"{name} is damaged") from None


def files_of(archive: ZipFile, most_unpacked: int) -> dict[str, ZipInfo]:
    """The entries that are files, by name, if the zip is safe and within its limits."""
    entries = archive.infolist()
    if len(entries) > MOST_ENTRIES:
        raise no_pack(f"it has more than {MOST_ENTRIES} entries")
    if sum(entry.file_size for entry in entries) > most_unpacked:
        raise no_pack(f"it unpacks to more than {most_unpacked >> 20:,} MiB")
    paths = [(_path_of(entry), entry) for entry in entries]
    files = [(path, entry) for path, entry in paths if _is_content(path, entry)]
    folders = {path[:-1] for path, _ in files}
    depth = min(map(len, folders), default=0)
    depth = depth if len({folder[:depth] for folder in folders}) == 1 else 0
    found = {"/".join(path[depth:]): entry for path, entry in files}
    if len({name.casefold() for name in found}) < len(files):
        raise no_pack("two of its entries have the same name")
    return found


def _path_of(entry: ZipInfo) -> tuple[str, ...]:
    name = entry.orig_filename.replace("\\", "/")
    path = tuple(part for part in name.split("/") if part not in ("", "."))
    outside = name.startswith("/") or ".." in path or ":" in name
    if outside or not name.isprintable() or not 0 < len(name) <= _LONGEST_NAME:
        raise no_pack(f"an entry has the unsafe name {name[:60]!r}")
    if stat.S_ISLNK(entry.external_attr >> 16):
        raise no_pack(f"{name[:60]} is a link")
    if entry.flag_bits & 1:
        raise no_pack(f"{name[:60]} is encrypted")
    if entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise no_pack(f"{name[:60]} is compressed by a method other than deflate")
    return path


def _is_content(path: tuple[str, ...], entry: ZipInfo) -> bool:
    """False for folders, and for the metadata files that macOS adds to a zip."""
    if not path or (entry.orig_filename.endswith(("/", "\\")) and not entry.file_size):
        return False
    return path[-1] != ".DS_Store" and not (path[0] == "__MACOSX" and path[-1].startswith("._"))
