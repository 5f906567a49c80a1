"""Zips that no checker of packs may accept, by the cause that it must name."""

import io
import stat
import struct
import warnings
import zipfile

from croupier.application.proof.evidence.archive import MOST_PACKED, MOST_UNPACKED

MANIFEST = ("manifest.txt", b"croupier-evidence-v1\n")
#: Offsets in an entry of the zip's directory.
FLAGS, CHECKSUM, SIZE = 8, 16, 24


def zipped(*entries, method=zipfile.ZIP_DEFLATED):
    out = io.BytesIO()
    with warnings.catch_warnings(action="ignore"), zipfile.ZipFile(out, "w", method) as archive:
        for name, content in entries:
            archive.writestr(name, content)
    return out.getvalue()


def claiming(data, offset, value):
    changed = bytearray(data)
    struct.pack_into(
        "<H" if offset == FLAGS else "<I", changed, data.rindex(b"PK\1\2") + offset, value
    )
    return bytes(changed)


def link():
    entry = zipfile.ZipInfo("coup.html")
    entry.external_attr = (stat.S_IFLNK | 0o777) << 16
    return entry, b"elsewhere"


HOSTILE = {
    "not a whole zip": lambda: zipped(MANIFEST)[:-10],
    "larger than 64 MiB": lambda: bytes(MOST_PACKED + 1),
    "unpacks to more than 256 MiB": lambda: claiming(zipped(MANIFEST), SIZE, MOST_UNPACKED + 1),
    "more than 32 entries": lambda: zipped(*((str(n), b"") for n in range(33))),
    "it has more than 32": lambda: zipped(*((str(n), b"") for n in range(2000))),
    "the same name": lambda: zipped(MANIFEST, MANIFEST),
    "have the same name": lambda: zipped(MANIFEST, ("./Manifest.txt", b"")),
    "is a link": lambda: zipped(MANIFEST, link()),
    "is encrypted": lambda: claiming(zipped(MANIFEST), FLAGS, 1),
    "other than deflate": lambda: zipped(MANIFEST, method=zipfile.ZIP_BZIP2),
    "is damaged": lambda: claiming(zipped(MANIFEST), CHECKSUM, 1),
    "has no manifest.txt": lambda: zipped(("letter.txt", b"Dear Sir")),
    "does not start with": lambda: zipped(("manifest.txt", b"[" * 100_000)),
    "manifest.txt is larger than": lambda: zipped(("manifest.txt", bytes(10**6))),
}
UNSAFE_NAMES = ["../x", "/x", "a\\..\\x", "C:x", "a\x1b[2J", "x" * 256]
