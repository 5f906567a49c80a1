"""Hand logs that are being looked at. Each waits in a temporary file that has no name."""

import os
import secrets
from dataclasses import dataclass, field
from threading import Lock
from time import monotonic
from typing import IO, Any

from ...application import NotFound
from .visits import IDLE_SECONDS, Visit

MOST_UPLOADS = 16


@dataclass
class Upload:
    visit: Visit
    name: str
    #: It closes, and so goes, when the last request that reads it lets go.
    file: IO[bytes]
    seen: float = field(default_factory=monotonic)
    #: The latest audit, with the choices that gave it, so that paging does not repeat it.
    latest: tuple[dict[str, str], dict[str, Any]] | None = None

    def read(self) -> bytes:
        descriptor = self.file.fileno()
        return os.pread(descriptor, os.fstat(descriptor).st_size, 0)

    def __del__(self) -> None:
        self.file.close()


class Uploads:
    """One for each visit. Those that have lain idle go whenever another is used."""

    def __init__(self) -> None:
        self._kept: dict[str, Upload] = {}
        self._lock = Lock()

    def keep(self, upload: Upload) -> str:
        key = secrets.token_hex(8)
        self.forget(upload.visit)
        with self._lock:
            if len(self._kept) >= MOST_UPLOADS:
                del self._kept[min(self._kept, key=lambda other: self._kept[other].seen)]
            self._kept[key] = upload
        return key

    def find(self, key: str, visit: Visit) -> Upload:
        self.forget()
        upload = self._kept.get(key)
        if not upload or upload.visit is not visit:
            raise NotFound("upload_gone", "that log is no longer here; upload it again")
        upload.seen = monotonic()
        return upload

    def forget(self, visit: Visit | None = None) -> None:
        with self._lock:
            self._kept = {
                key: upload
                for key, upload in self._kept.items()
                if upload.visit is not visit and monotonic() - upload.seen < IDLE_SECONDS
            }
