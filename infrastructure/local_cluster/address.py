"""The URL by which clients reach the private cluster's socket."""

import os
import pwd
import secrets
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote, urlencode

DATABASE = "croupier"
SUPERUSER = "croupier"
PORT = 5432  # Only a part of the socket's name.
SOCKET_NAME = f".s.PGSQL.{PORT}"
LONGEST_SOCKET_PATH = 103  # macOS; Linux allows 107 bytes.
# Not TMPDIR, which can itself be too long. The sticky bit stops others from replacing a link.
SHORTCUT_FOLDER = Path("/tmp")


class SocketAddress:
    """Names the socket's folder directly or, where libpq cannot, through a short link."""

    def __init__(self, folder: Path, record: Path) -> None:
        self._folder = folder
        self._record = record

    def url(self) -> str:
        """The URL. Makes the link if one is needed, so the caller holds the cluster's lock."""
        options = {
            "host": str(self._folder if self._is_usable() else self._shortcut()),
            "hostaddr": "",  # Or PGHOSTADDR would send the connection elsewhere.
            "port": str(PORT),
        }
        # A client that outlives the link must not talk to whoever takes its name.
        with suppress(KeyError):
            options["requirepeer"] = pwd.getpwuid(self._folder.stat().st_uid).pw_name
        return f"postgresql://{SUPERUSER}@/{DATABASE}?{urlencode(options, quote_via=quote)}"

    def remove_shortcut(self) -> None:
        """Removes the link but keeps its name, so that the URL is the same after a restart."""
        link = self._recorded_link()
        if link is not None and self._is_ours(link):
            link.unlink()

    def _is_usable(self) -> bool:
        path = str(self._folder / SOCKET_NAME)
        # libpq reads a comma as the start of another host.
        return path.isprintable() and "," not in path and len(path.encode()) <= LONGEST_SOCKET_PATH

    def _shortcut(self) -> Path:
        link = self._recorded_link()
        if link is not None:
            with suppress(FileExistsError):
                link.symlink_to(self._folder)
            if self._is_ours(link):
                return link
        link = SHORTCUT_FOLDER / f"croupier-{secrets.token_hex(12)}"
        link.symlink_to(self._folder)
        self._record.unlink(missing_ok=True)
        self._record.symlink_to(link)
        return link

    def _recorded_link(self) -> Path | None:
        return self._record.readlink() if self._record.is_symlink() else None

    def _is_ours(self, link: Path) -> bool:
        try:
            return link.lstat().st_uid == os.geteuid() and link.readlink() == self._folder
        except OSError:
            return False
