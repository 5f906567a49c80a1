"""A witness and its folder. It needs no PostgreSQL and nothing of a venue but its public keys."""

import time
from base64 import b64encode
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Self

from ...domain.refusal import NotFound, Refusal
from ...infrastructure import private_files
from ...infrastructure.crypto.checkpoints import VerifierKey, parse_note, read_keys, split_note
from ...infrastructure.witness import key_file
from ...infrastructure.witness.store import Cosigned, Enrolment, Store, Transaction
from . import cosigning, enrolling
from .conflicts import MEANINGS, ConflictFile, Kind
from .enrolling import time_text
from .submission import read_submission

_KEY_FILE, _DATABASE = "witness.secret", "witness.sqlite3"


class Witness:
    def __init__(self, folder: Path, clock: Callable[[], float] = time.time) -> None:
        self._cosigner = key_file.read(folder / _KEY_FILE)
        self._store = Store(folder / _DATABASE)
        self._clock = clock
        self.key = self._cosigner.key
        self.require_database()

    @classmethod
    def create(cls, folder: Path, name: str) -> Self:
        """Make a key. A database that is there already is kept, with all that it remembers."""
        content = key_file.generate(name)
        if (folder / _KEY_FILE).exists():
            raise Refusal("witness_exists", f"{folder} has a key already, which is never replaced")
        private_files.make_folder(folder)
        Store(folder / _DATABASE).create()
        private_files.write(folder / _KEY_FILE, content)
        return cls(folder)

    def require_database(self) -> None:
        with self._store.transaction() as stored:
            stored.enrolment("")

    def add_checkpoint(self, body: bytes) -> str:
        """Return a cosignature line, or raise a refusal. Either is stored on disk first."""
        sent = read_submission(body)
        with self._store.transaction(writing=True) as stored:
            note, now = cosigning.signed_note(stored, sent), int(self._clock())
            shown, latest = parse_note(note), stored.latest(sent.origin)
            if not (refusal := cosigning.refusal_of(sent, shown, latest)):
                line = self._cosigner.cosign(split_note(note)[0], now)
                if not latest or shown.size > latest.size:
                    stored.add_cosigned(sent.origin, Cosigned(shown.size, note, line, now))
                    stored.remove_conflict(shown, Kind.FAILED_PROOF)
                return line
            if conflict := cosigning.conflict_in(stored, sent, note, now):
                stored.add_conflict(conflict)
        # Raised only here, since an error inside the transaction would discard the evidence.
        raise refusal

    def enrol(
        self, venue_keys: str, epoch: int = 1, *, name: str = "", accept_loss: bool = False
    ) -> enrolling.Enrolled:
        """Cosign this epoch of the venue, and no other, when one of these keys has signed."""
        with self._store.transaction(writing=True) as stored:
            now = int(self._clock())
            return enrolling.enrol(stored, venue_keys, epoch, name, accept_loss, now)

    def withdraw(self, origin: str) -> None:
        """Stop cosigning an origin. What was cosigned still binds it if it is enrolled again."""
        with self._store.transaction(writing=True) as stored:
            stored.save_enrolment(replace(_enrolment(stored, origin), active=False))

    def origins(self) -> list[dict[str, object]]:
        """Every origin ever enrolled, and what was last cosigned for it."""
        with self._store.transaction() as stored:
            return [_origin_view(it, stored.latest(it.origin)) for it in stored.enrolments()]

    def latest(self, origin: str) -> str:
        """The last checkpoint cosigned, with the venue's signature and the witness's."""
        with self._store.transaction() as stored:
            if latest := stored.latest(_enrolment(stored, origin).origin):
                return latest.note + latest.cosignature
        raise NotFound("nothing_cosigned", f"no checkpoint of {origin} has been cosigned")

    def policy(self, url: str | None = None, origin: str | None = None) -> str:
        """A policy whose quorum is this witness. With an origin, it accepts that epoch."""
        lines = []
        if origin:
            with self._store.transaction() as stored:
                keys = read_keys(_enrolment(stored, origin).keys)
            lines = [f"log {VerifierKey(origin, key.public)}" for key in keys]
        lines.append(" ".join(filter(None, ("witness", self.key.name, str(self.key), url))))
        return "\n".join([*lines, f"quorum {self.key.name}", ""])

    def conflicts(self) -> list[dict[str, object]]:
        with self._store.transaction() as stored:
            found = stored.conflicts()
        return [
            {
                "number": number,
                "origin": conflict.origin,
                "seen": time_text(conflict.time),
                "kind": conflict.kind,
                "proves_fork": Kind(conflict.kind).proves_fork,
                "cosigned_events": parse_note(conflict.cosigned).size,
                "shown_events": parse_note(conflict.shown).size,
            }
            for number, conflict in found.items()
        ]

    def export(self, number: int) -> str:
        """One conflict as JSON, which ``check_conflict`` judges without the witness."""
        with self._store.transaction() as stored:
            conflict = stored.conflicts().get(number)
        if not conflict:
            raise NotFound("unknown_conflict", f"there is no conflict {number}")
        file = ConflictFile(
            witness=str(self.key),
            seen=time_text(conflict.time),
            kind=conflict.kind,
            meaning=MEANINGS[Kind(conflict.kind)],
            cosigned=conflict.cosigned,
            shown=conflict.shown,
            proof=conflict.proof.split(),
        )
        return file.model_dump_json(indent=2) + "\n"


def _enrolment(stored: Transaction, origin: str) -> Enrolment:
    if enrolment := origin.isprintable() and stored.enrolment(origin):
        return enrolment
    raise NotFound("unknown_origin", "give an origin that `croupier witness list` shows")


def _origin_view(enrolment: Enrolment, latest: Cosigned | None) -> dict[str, object]:
    return {
        "name": enrolment.name,
        "origin": enrolment.origin,
        "enrolled": bool(enrolment.active),
        "events": latest.size if latest else None,
        "cosigned": time_text(latest.time) if latest else None,
        "root": b64encode(parse_note(latest.note).root).decode() if latest else None,
    }
