"""Tells which processes belong to a private cluster, without trusting a pid file."""

import fcntl
import os
import signal
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil


@contextmanager
def handle_on(path: Path, flags: int = os.O_RDWR | os.O_CREAT) -> Iterator[int]:
    """A file descriptor that a child can inherit, even if the caller's stdin is closed."""
    first = os.open(path, flags, 0o600)
    try:
        handle = fcntl.fcntl(first, fcntl.F_DUPFD_CLOEXEC, 3)
    finally:
        os.close(first)
    try:
        yield handle
    finally:
        os.close(handle)


def try_lock(handle: int) -> bool:
    try:
        fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def works_in(pid: int, folder: Path) -> bool:
    """Whether the process is known to have the folder as its working directory."""
    try:
        return Path(psutil.Process(pid).cwd()).samefile(folder)
    except (OSError, psutil.Error):
        return False


class ClusterProcesses:
    """The processes of one cluster.

    They all inherit a lock on one file, which the kernel frees when the last of them ends,
    however it ends. They also carry the cluster's name in their titles.
    """

    def __init__(self, lock_file: Path, server_folder: Path) -> None:
        self._lock_file = lock_file
        self._server_folder = server_folder

    @property
    def name(self) -> str:
        """Unique among running clusters: an inode is not reused while a process holds it."""
        status = self._lock_file.stat()
        return f"croupier-{status.st_dev:x}-{status.st_ino:x}"

    def all_ended(self) -> bool:
        with handle_on(self._lock_file) as handle:
            ended = try_lock(handle)
            # Closing is not enough: a child that another thread is starting shares the handle.
            fcntl.flock(handle, fcntl.LOCK_UN)
            return ended

    @contextmanager
    def membership(self) -> Iterator[int]:
        """The locked handle for new processes to inherit, once the old ones have ended."""
        with handle_on(self._lock_file) as handle:
            fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
            yield handle

    def ask_to_stop(self) -> bool:
        """Asks the postmaster for a fast shutdown. False if there is none."""
        postmasters, _ = self._members()
        _send(postmasters, signal.SIGINT)
        return bool(postmasters)

    def end_orphans(self) -> None:
        """Kills backends whose postmaster died: a busy one would keep a new server out."""
        postmasters, backends = self._members()
        if not postmasters:
            _send(backends, signal.SIGKILL)

    def _members(self) -> tuple[list[int], list[int]]:
        """The ids of the cluster's postmasters, and of its backends."""
        name, owner = self.name, self._server_folder.stat().st_uid
        owned = [
            (process.pid, " ".join(process.info["cmdline"] or ()) + " ")
            for process in psutil.process_iter(["uids", "cmdline"])
            if process.info["uids"] and process.info["uids"].effective == owner
        ]
        return (
            [pid for pid, title in owned if f" -c cluster_name={name} " in title],
            [pid for pid, title in owned if title.startswith(f"postgres: {name}: ")],
        )


def _send(pids: list[int], number: signal.Signals) -> None:
    for pid in pids:
        with suppress(ProcessLookupError):
            os.kill(pid, number)
