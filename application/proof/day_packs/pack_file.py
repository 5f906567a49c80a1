"""Reading one day pack's zip, which is untrusted, and proving its events against its checkpoint."""

import io
import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path
from zipfile import ZipFile

from ....domain.refusal import BadInput
from ....infrastructure.crypto import checkpoints
from ....infrastructure.crypto.checkpoints import Checkpoint, VerifierKey
from ....infrastructure.crypto.merkle import HASH_BYTES, leaf_hash, node_hash, root_of
from ....infrastructure.errors import DamagedLog
from ....infrastructure.eventstore.records import Records
from ..evidence.archive import MOST_ENTRIES, ZIP_DAMAGE, files_of, no_pack
from ..evidence.pack import CHECKPOINT, MANIFEST
from . import layout
from .layout import DayManifest

#: An event that is proved to be a leaf: its leaf, position, stream, version, name and body.
Leaf = tuple[int, int, str, int, str, bytes]

_CHUNK_BYTES = 2**18
_LARGEST_NUMBER = 2**63 - 1


class _ShortReads(io.FileIO):
    """Opening a zip reads and parses its whole directory at once, so refuse a long one."""

    def read(self, size: int | None = -1, /) -> bytes:
        if size and size > 4 * _CHUNK_BYTES:
            raise no_pack(f"it has more than {MOST_ENTRIES} entries")
        return super().read(size)


@contextmanager
def _opened(path: Path) -> Iterator[ZipFile]:
    with _ShortReads(path) as file:
        if path.stat().st_size > layout.MOST_PACKED:
            raise no_pack(f"it is larger than {layout.MOST_PACKED >> 30} GiB")
        try:
            archive = ZipFile(file)
        except (*ZIP_DAMAGE, OSError):
            raise no_pack("it is not a whole zip file") from None
        with archive:
            yield archive


def is_day_pack(path: Path) -> bool:
    """Whether its manifest says so. Nothing is checked, but a zip past the limits is refused."""
    if not path.is_file():
        return False
    with _opened(path) as archive:
        entry = files_of(archive, layout.MOST_UNPACKED).get(MANIFEST)
        if entry is None:
            return False
        try:
            with archive.open(entry) as file:
                return layout.LABEL.encode() in file.read(2 * len(layout.LABEL))
        except ZIP_DAMAGE:
            raise no_pack(f"{MANIFEST} is damaged") from None


class PackFile:
    """Making one checks its manifest and its checkpoint. A failure is a DamagedLog."""

    def __init__(self, path: Path, keys: Sequence[VerifierKey]) -> None:
        self.path, self._keys = path, keys
        if not is_day_pack(path):
            path.stat()
            raise no_pack(f"{path.name} is not a day pack")
        with _opened(path) as archive:
            entries = files_of(archive, layout.MOST_UNPACKED)
        self._lengths = {name: entry.file_size for name, entry in entries.items()}
        self.manifest = self._manifest()
        expected = {CHECKPOINT, layout.COPIES, layout.LOG}
        if not self._lengths.keys() - {MANIFEST} == self.manifest.files.keys() == expected:
            raise self.fault("bad_manifest", "its files are not those that a manifest must name")
        self.note = self._text(CHECKPOINT)
        self.checkpoint = self.open_checkpoint(self.note, "its checkpoint")
        #: The tree's root at some sizes. ``leaves`` fills it in.
        self.roots: dict[int, bytes] = {}

    def fault(self, code: str, wrong: str) -> DamagedLog:
        return DamagedLog(code, f"{self.path.name}: {wrong}")

    def _text(self, name: str) -> str:
        if self._lengths[name] > checkpoints.MAX_LENGTH:
            raise no_pack(f"{name} is larger than {checkpoints.MAX_LENGTH:,} bytes")
        return b"".join(self.lines(name)).decode(errors="replace")

    def _manifest(self) -> DayManifest:
        note = self._text(MANIFEST)
        try:
            manifest = DayManifest.read(checkpoints.open_text(note, self._keys))
            if manifest is None:
                raise self.fault("bad_manifest", "its manifest is not in the form of one")
            # The list may hold keys of several venues. Only this venue's may sign its pack.
            name = checkpoints.key_name(manifest.venue_id)
            checkpoints.open_text(note, [key for key in self._keys if key.name == name])
        except BadInput as error:
            raise self.fault("bad_manifest", f"its manifest fails: {error.message}") from None
        return manifest

    def open_checkpoint(self, note: str, whose: str) -> Checkpoint:
        try:
            checkpoint = checkpoints.open_note(note, self._keys)
        except BadInput as error:
            raise self.fault("bad_checkpoint", f"{whose} fails: {error.message}") from None
        if checkpoint.venue_id != self.manifest.venue_id:
            raise self.fault("bad_checkpoint", f"{whose} is of another venue")
        return checkpoint

    def lines(self, name: str) -> Iterator[bytes]:
        """A file's lines. Its hash is compared with the manifest's after the last."""
        promised, hashed = None if name == MANIFEST else self.manifest.files[name], sha256()
        altered = self.fault("bad_manifest", f"{name} is not the file that the manifest names")
        if promised and promised[1] != self._lengths[name]:
            raise altered
        with _opened(self.path) as archive:
            try:
                entry = archive.open(files_of(archive, layout.MOST_UNPACKED)[name])
                with io.BufferedReader(entry, _CHUNK_BYTES) as file:  # type: ignore[type-var]
                    while line := file.readline(layout.LONGEST_LINE + 1):
                        if len(line) > layout.LONGEST_LINE:
                            most = layout.LONGEST_LINE >> 20
                            raise no_pack(f"{name} has a line of more than {most} MiB")
                        hashed.update(line)
                        yield line
            except ZIP_DAMAGE:
                raise no_pack(f"{name} is damaged") from None
        if promised and promised[0] != hashed.hexdigest():
            raise altered

    def leaves(self, kept_size: int, read: Callable[[int], None]) -> Iterator[Leaf]:
        """Each event. They are proved only if the iteration ends without an error."""
        sizes, sealed = self.manifest.sizes, self.checkpoint
        record, wanted = Records(sealed.venue_id, None).record, {*sizes, kept_size}
        first, last, size, position = sizes[0], sizes[-1], 0, 0
        # The roots of the largest perfect subtrees so far.
        subtrees: list[bytes] = []
        for number, line in enumerate(self.lines(layout.LOG), 1):
            event, height, hashed = None, 0, b""
            try:
                match json.loads(line):
                    case [int(step), str(stream), int(version), str(name), str(text)]:
                        body = text.encode(errors="surrogateescape")
                        position += step
                        if step > 0 and max(position, abs(version)) <= _LARGEST_NUMBER:
                            hashed = leaf_hash(record(stream, version, name, body))
                            event = size, position, stream, version, name, body
                    case [int(height), str(text)] if 0 <= height < 63 and not size % (1 << height):
                        hashed = bytes.fromhex(text)
            except (ValueError, RecursionError):
                hashed = b""
            if len(hashed) != HASH_BYTES or size >= sealed.size:
                raise self.fault("bad_pack", f"line {number} of {layout.LOG} has no place in it")
            if event:
                yield event
            elif size <= last and size + (1 << height) >= first:
                raise self._left_out(max(size, first - 1), position)
            merging, size = size >> height, size + (1 << height)
            while merging & 1:
                hashed, merging = node_hash(subtrees.pop(), hashed), merging >> 1
            subtrees.append(hashed)
            if size in wanted:
                self.roots[size] = root_of(subtrees)
            if first < size <= last and not size % 1000:
                read(1000)
        if (size, root_of(subtrees)) != (sealed.size, sealed.root) or size <= last:
            wrong = "its events are not those that its checkpoint seals: one is dropped or altered"
            raise self.fault("not_as_sealed", wrong)

    def _left_out(self, leaf: int, after: int) -> DamagedLog:
        wrong = (
            f"leaf {leaf}, after event {after}, is left out. A pack must show every event of its "
            "days, and the one on either side"
        )
        return self.fault("event_left_out", wrong)
