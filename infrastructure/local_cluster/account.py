"""Chooses the account that the private cluster runs as, since PostgreSQL refuses root."""

import grp
import os
import pwd
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ..errors import Unavailable

SERVICE_ACCOUNTS = ("postgres", "nobody")
RESERVED_GROUP_IDS = range(65533, 64999, -1)
PROBE_SECONDS = 20
# The caller's PG* variables would redirect the server, and its secrets are not the server's.
PASSED_VARIABLES = ("PATH", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH")


@dataclass(frozen=True)
class ServerAccount:
    """The owner of the server's files, and the way to run a program as that owner."""

    uid: int
    gid: int
    wrapper: tuple[str, ...] = ()

    def run(
        self,
        command: Sequence[str | Path],
        *,
        seconds: float,
        data: str = "",
        output: int = subprocess.DEVNULL,
        handles: Sequence[int] = (),
        stdin: bytes = b"",
    ) -> bool:
        """Runs the command away from the caller's terminal and pipes. True if it succeeded."""
        switch = self.uid != os.geteuid()
        passed = {name: os.environ[name] for name in PASSED_VARIABLES if name in os.environ}
        finished = subprocess.run(
            [*self.wrapper, *command],
            input=stdin,
            stdout=output,
            stderr=output,
            pass_fds=handles,
            cwd="/",
            env={**passed, "PGDATA": data, "LC_ALL": "C", "TZ": "UTC"},
            user=self.uid if switch else None,
            group=self.gid if switch else None,
            extra_groups=[] if switch else None,
            umask=0o077,
            start_new_session=True,
            timeout=seconds,
            check=False,
        )
        return finished.returncode == 0

    def take_over(self, folder: Path) -> None:
        """Gives the account the folder, which root may have made, copied or restored."""
        if folder.stat().st_uid == self.uid:
            return
        # The folder itself comes last, so that an interrupted change is taken up again.
        for _, folders, files, parent in os.fwalk(folder, topdown=False):
            for name in folders + files:
                os.chown(name, self.uid, self.gid, dir_fd=parent, follow_symlinks=False)
        os.chown(folder, self.uid, self.gid)


def server_account(binaries: Path) -> ServerAccount:
    """The caller's own account or, for root, the first stand-in that can run the server."""
    if os.geteuid() != 0:
        return ServerAccount(os.geteuid(), os.getegid())
    for account in _stand_ins_for_root():
        with suppress(OSError, subprocess.TimeoutExpired):
            if account.run([binaries / "postgres", "--version"], seconds=PROBE_SECONDS):
                return account
    raise Unavailable(
        "cluster_needs_user",
        f"PostgreSQL refuses to run as root, and {binaries / 'postgres'} runs neither as "
        f"{' or '.join(SERVICE_ACCOUNTS)} nor in a user namespace; run Croupier as an ordinary "
        "user, install PostgreSQL where every user can read it, or set CROUPIER_DATABASE_URL",
    )


def _stand_ins_for_root() -> Iterator[ServerAccount]:
    # With the account's usual group, its other processes could reach the data through
    # /proc/PID/cwd. The kernel allows that only where both user and group match.
    taken = {group.gr_gid for group in grp.getgrall()}
    gid = next((gid for gid in RESERVED_GROUP_IDS if gid not in taken), None)
    for name in SERVICE_ACCOUNTS:
        try:
            uid = pwd.getpwnam(name).pw_uid
        except KeyError:
            continue
        if gid is not None:
            yield ServerAccount(uid, gid)
        # For binaries that only root can read: root without capabilities, under another id.
        namespace = ("unshare", "--user", f"--map-user={uid}", f"--map-group={uid}", "--")
        yield ServerAccount(0, os.getegid(), namespace)
