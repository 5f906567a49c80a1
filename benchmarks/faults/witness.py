"""An outside witness, which the services ask to cosign every checkpoint."""

import json
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from .audit import Finding
from .hosts import POLICY, Host
from .line import LOOPBACK


class Witness:
    def __init__(self, folder: Path, stack: ExitStack) -> None:
        self.host, self._folder, self._epoch = Host("witness", "", folder, stack), folder, 1
        self._place = ("--folder", str(self.host.home))
        self._run("init", "witness.example")
        policy = self._run("policy", "--url", f"http://{LOOPBACK}:{self.host.port}")
        (folder / POLICY).write_text(policy, encoding="utf-8")
        self.host.launch("witness", "serve", "--port", str(self.host.port), *self._place)

    def _run(self, *words: str) -> str:
        return self.host.run("witness", *words, *self._place)

    def enrol(self, host: Host, *, new_epoch: bool = False, url: str | None = None) -> None:
        """Trust the seal keys that the host has now."""
        self._epoch += new_epoch
        keys = self._folder / "enrolled.key"
        keys.write_text(host.run("keys", "public", url=url), encoding="utf-8")
        self._run("enrol", str(keys), "--epoch", str(self._epoch), *["--accept-loss"] * new_epoch)

    def latest(self) -> Path:
        """A file with the last checkpoint that it cosigned."""
        origins = (row["origin"] for row in json.loads(self._run("list", "--format", "json")))
        [origin] = (one for one in origins if one.endswith(f"/{self._epoch}"))
        note = self._folder / "cosigned.note"
        note.write_text(self._run("latest", origin), encoding="utf-8")
        return note

    def forks(self) -> Iterator[Finding]:
        listing = self.host.launch("witness", "conflicts", "--format", "json", *self._place)
        listing.wait()
        conflicts: list[dict[str, Any]] = json.loads(listing.printed.read_text())
        # A checkpoint that arrives after a later one is only "shorter".
        yield from (("forked", str(one)) for one in conflicts if one["kind"] != "shorter")
