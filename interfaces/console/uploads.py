"""Hand logs that are being looked at. Each waits in a temporary file that has no name."""

import os
import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from threading import Lock
from typing import IO, Any

from cachetools import TTLCache

from ...application import NotFound
from ..hand_logs.profiles.profile import Profile
from .visits import IDLE_SECONDS, Visit

MOST_UPLOADS = 16


@dataclass
class Upload:
    visit: Visit
    name: str
    #: It is closed, which deletes it, once no request or cache refers to this upload.
    file: IO[bytes]
    #: The latest audit, with the choices that gave it, so that paging does not repeat it.
    latest: tuple[dict[str, str], dict[str, Any]] | None = None
    #: Where ``file`` holds several files end to end: the name and the size of each.
    parts: Sequence[tuple[str, int]] = ()
    #: One that was uploaded with a log.
    profile: Profile | None = None

    def files(self) -> list[tuple[str, bytes]]:
        """The name and the bytes of each of the ``parts``."""
        starts = accumulate((size for _, size in self.parts), initial=0)
        return [
            (name, os.pread(self.file.fileno(), size, start))
            for (name, size), start in zip(self.parts, starts, strict=False)
        ]

    def read(self) -> bytes:
        descriptor = self.file.fileno()
        return os.pread(descriptor, os.fstat(descriptor).st_size, 0)

    def __del__(self) -> None:
        self.file.close()


class Uploads:
    """One for each visit. Idle ones are dropped whenever another is used."""

    def __init__(self) -> None:
        #: By the key in the page's address.
        self._kept: TTLCache[str, Upload] = TTLCache(MOST_UPLOADS, IDLE_SECONDS)
        self._lock = Lock()

    def keep(self, upload: Upload) -> str:
        key = secrets.token_hex(8)
        self.forget(upload.visit)
        with self._lock:
            self._kept[key] = upload
        return key

    def find(self, key: str, visit: Visit) -> Upload:
        with self._lock:
            self._kept.expire()
            upload = self._kept.get(key)
            if not upload or upload.visit is not visit:
                raise NotFound("upload_gone", "that log is no longer here; upload it again")
            self._kept[key] = upload  # Storing it again restarts its idle time.
            return upload

    def forget(self, visit: Visit) -> None:
        with self._lock, self._kept.timer:
            for key in [key for key, upload in self._kept.items() if upload.visit is visit]:
                del self._kept[key]
