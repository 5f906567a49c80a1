"""A hostile zip is refused with a clear error, before it can cost time or memory."""

import io
import stat
import struct
import tracemalloc
import warnings
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from croupier.application import BadInput
from croupier.application.proof.evidence.archive import MOST_PACKED, MOST_UNPACKED
from croupier.application.proof.evidence.check import check_pack
from croupier.infrastructure.crypto.checkpoints import Signer

KEY = str(Signer("0" * 32, bytes(32)).key)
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


@pytest.mark.parametrize("why", HOSTILE)
def test_a_hostile_zip_is_refused_with_its_cause(why):
    with pytest.raises(BadInput, match=f"not_a_pack: .*{why}"):
        check_pack(HOSTILE[why](), KEY)


@pytest.mark.parametrize("name", ["../x", "/x", "a\\..\\x", "C:x", "a\x1b[2J", "x" * 256])
def test_an_unsafe_name_is_refused(name):
    with pytest.raises(BadInput, match="unsafe name") as refusal:
        check_pack(zipped(MANIFEST, (name, b"")), KEY)
    assert refusal.value.message.isprintable()


def test_a_bomb_is_not_inflated_whether_it_lies_about_its_size_or_is_unsigned():
    zeros = bytes(20 * 2**20)
    liar = claiming(zipped(("manifest.txt", zeros)), SIZE, 100)
    unsigned = zipped(MANIFEST, ("events.jsonl", zeros))
    tracemalloc.start()
    try:
        with pytest.raises(BadInput, match="is damaged"):
            check_pack(liar, KEY)
        assert not check_pack(unsigned, KEY)["ok"]
        assert tracemalloc.get_traced_memory()[1] < 2**21
    finally:
        tracemalloc.stop()


WHOLE = zipped(MANIFEST, ("coup.html", b"page"))


@settings(max_examples=300)
@given(st.dictionaries(st.integers(0, len(WHOLE) - 1), st.integers(0, 255), max_size=6))
def test_a_zip_with_any_damage_fails_or_is_refused(damage):
    data = bytes(damage.get(offset, byte) for offset, byte in enumerate(WHOLE))
    try:
        assert not check_pack(data, KEY)["ok"]
    except BadInput as refusal:
        assert refusal.code == "not_a_pack"
