"""Checking an evidence pack, with nothing but the venue's public key.

Each stage reads only what the stage before has proved, so a stranger's file is refused before any
large part of it is inflated or parsed.
"""

import io
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, TypeVar

from pydantic import ValidationError

from ....domain.events import Recorded
from ....domain.refusal import BadInput, CroupierError
from ....domain.table.coup_events import CoupEnded
from ....infrastructure.crypto import checkpoints, merkle
from ....infrastructure.crypto.checkpoints import Checkpoint, VerifierKey
from ....infrastructure.crypto.policy import Policy, read_policy
from ....infrastructure.eventstore.bodies import decode
from ....infrastructure.eventstore.records import Records
from ....infrastructure.eventstore.rows import Row
from ...queries.views import View
from ...replay.record import record_of
from ..witnesses.results import witnessed_sentence, witnessed_view
from . import pack
from .archive import Archive, no_pack
from .examination import Examination, Incomplete, examine
from .pack import MOST_LINES, ConsistencyLine, EventLine, Manifest, ProofLine
from .page_check import page_findings, page_notes

L = TypeVar("L", bound=ProofLine)

_MOST_FINDINGS = 100
_FIELDS = ("coup", "venue", "venue_id", "simulation", "record", "corrections", "shuffle")
_SHUFFLES = {
    "proved": "The shoe's revealed seed matches its commitment, and gives these cards.",
    "live": "The pack holds no seed, as is right while a shoe is in use: the shuffle proof must "
    "wait. Ask for a new pack once the shoe is retired.",
    "seed_lost": "The shoe was abandoned without its seed, so its shuffle cannot be proved.",
    "physical": "The shoe is physical: its cards are as they were reported, and no shuffle can be "
    "proved.",
}


class _Failed(Exception):
    """Stops the check: after these findings, nothing else in the pack can be trusted."""


def check_pack(
    data: bytes, public_key: str, checkpoint: str | None = None, *, policy: str | None = None
) -> View:
    """Check a pack, and compare it with ``checkpoint``, one that the caller kept earlier.

    ``policy`` is the text of a policy, whose quorum must have cosigned the pack's checkpoint.
    Raises BadInput if the pack, key, checkpoint or policy is not in its format at all.
    """
    keys = checkpoints.read_keys(public_key)
    if checkpoint is not None:
        checkpoints.parse_note(checkpoint)
    wanted = None if policy is None else read_policy(policy)
    check = _Check(Archive(data), keys)
    try:
        check.run(checkpoint, wanted)
    except (_Failed, Incomplete) as failure:
        check.findings += failure.args
    findings = check.findings[:_MOST_FINDINGS]
    return {"ok": not findings, **check.proved, "findings": findings, "notes": check.notes}


class _Check:
    def __init__(self, archive: Archive, keys: Sequence[VerifierKey]) -> None:
        self.archive, self.keys = archive, keys
        self.proved: dict[str, Any] = dict.fromkeys(_FIELDS)
        self.findings: list[str] = []
        self.notes: list[str] = []
        #: Leaf indexes, by stream and version.
        self.leaves: dict[tuple[str, int], int] = {}

    def run(self, kept: str | None, policy: Policy | None) -> None:
        manifest = self._manifest()
        self.proved |= {"coup": manifest.coup, "venue_id": manifest.venue_id}
        files = self._files(manifest)
        sealed = self._checkpoint(self._text(pack.CHECKPOINT), manifest, "the pack's checkpoint")
        events = self._events(files[pack.EVENTS], sealed)
        examination = examine(manifest.coup, events)
        if examination.dossier.charter.venue_id != sealed.venue_id:
            raise _Failed("the venue's first event is not that of the checkpoint's venue")
        self._report(examination)
        self.findings += page_findings(files, examination, sealed, len(events))
        self.notes += page_notes(files)
        if sealed.epoch > 1:
            self.notes.append(
                f"THE RECORD HAS A BREAK. The pack is of epoch {sealed.epoch}: the venue has "
                "recorded that it lost events, and may have lost some that bear on this coup."
            )
        if policy:
            self._hold_to(policy, sealed)
        if kept is not None:
            earlier = self._checkpoint(kept, manifest, "your checkpoint")
            self._compare(earlier, sealed, files[pack.CONSISTENCY])
            self._say_what_it_covers(earlier, examination)

    def _hold_to(self, policy: Policy, sealed: Checkpoint) -> None:
        witnessing = policy.check(self._text(pack.CHECKPOINT))
        self.proved["witnessed"] = view = witnessed_view(witnessing, sealed.size)
        if witnessing.problem:
            self.findings.append(witnessing.problem)
        else:
            said = witnessed_sentence(view, "the pack's events")
            self.notes.append(f"{said[0].upper()}{said[1:]}.")

    def _text(self, name: str) -> str:
        return self.archive.read(name, checkpoints.MAX_LENGTH).decode(errors="replace")

    def _manifest(self) -> Manifest:
        if pack.MANIFEST not in self.archive.sizes():
            raise no_pack(f"it has no {pack.MANIFEST}")
        note = self._text(pack.MANIFEST)
        if note.split(maxsplit=1)[:1] != [pack.LABEL]:
            raise no_pack(f"{pack.MANIFEST} does not start with {pack.LABEL}")
        try:
            manifest = Manifest.read(checkpoints.open_text(note, self.keys))
            if manifest is None:
                raise _Failed("the manifest is signed, but is not in the form of one")
            # The list may hold keys of several venues. Only this venue's may sign its pack.
            name = checkpoints.key_name(manifest.venue_id)
            checkpoints.open_text(note, [key for key in self.keys if key.name == name])
        except BadInput as error:
            if error.code == "unknown_signer":
                raise _Failed(
                    "the manifest is not signed by this key for this venue: the key is another "
                    "venue's or out of date, or the pack is forged"
                ) from None
            raise _Failed("the manifest does not match its signature: it was altered") from None
        return manifest

    def _files(self, manifest: Manifest) -> dict[str, bytes]:
        sizes, files = self.archive.sizes(), {}
        extra = sizes.keys() - {pack.MANIFEST, *manifest.files}
        faults = [f"{name} is not in the manifest" for name in extra]
        for name in {pack.PAGE, pack.CHECKPOINT, pack.EVENTS, pack.CONSISTENCY, *manifest.files}:
            if name not in sizes:
                faults.append(f"{name} is missing")
            elif promised := manifest.files.get(name):
                files[name] = self.archive.read(name) if sizes[name] == promised[1] else b""
                if sizes[name] != promised[1] or pack.fingerprint(files[name]) != promised:
                    faults.append(f"{name} is not the file that the manifest names: it was altered")
        if faults:
            raise _Failed(*sorted(faults))
        return files

    def _checkpoint(self, note: str, manifest: Manifest, whose: str) -> Checkpoint:
        try:
            checkpoint = checkpoints.open_note(note, self.keys)
        except BadInput as error:
            raise _Failed(f"{whose} fails: {error.message}") from None
        if checkpoint.venue_id != manifest.venue_id:
            raise _Failed(f"{whose} is of another venue")
        return checkpoint

    def _events(self, content: bytes, sealed: Checkpoint) -> list[Recorded]:
        records, events = Records(sealed.venue_id, None), []
        for line in _lines(EventLine, pack.EVENTS, content):
            row = Row(line.stream, line.version, line.name, line.body.encode(), line.event)
            leaf = merkle.leaf_hash(records.record_of(row))
            if not merkle.verify_inclusion(
                leaf, line.leaf, sealed.size, line.hashes(), sealed.root
            ):
                raise _Failed(f"{row} is not in the log that the checkpoint seals")
            try:
                events.append(decode(row))
            except CroupierError as error:
                if error.code in ("newer_event", "unknown_event"):
                    raise BadInput(
                        "newer_pack", f"this cannot be checked: {error.message}"
                    ) from None
                raise _Failed(error.message) from None
            self.leaves[line.stream, line.version] = line.leaf
        return events

    def _report(self, examination: Examination) -> None:
        dossier, story, notes = examination.dossier, examination.story, self.notes
        charter = dossier.charter
        self.proved |= {
            "venue": charter.name,
            "simulation": charter.simulation,
            "record": record_of(dossier),
            "corrections": story["corrections"],
            "shuffle": story["shuffle"],
        }
        self.findings += examination.findings
        if charter.simulation:
            notes.append("This venue is a simulation: its clock and seeds may be set by hand.")
        if story["shuffle"] in _SHUFFLES:
            notes.append(_SHUFFLES[story["shuffle"]])
        notes += (
            f"Correction {name} was asked for, and the pack shows no decision: ask for a new pack."
            for name in examination.undecided_corrections()
        )
        notes.append(
            "Only `croupier verify`, on the whole log, can rule out an omitted rule change or "
            "correction."
        )

    def _compare(self, kept: Checkpoint, sealed: Checkpoint, links: bytes) -> None:
        """Compare with a kept checkpoint. A missing proof fails, or a venue could omit it."""
        if kept.epoch != sealed.epoch:
            raise _Failed(
                f"your checkpoint is of epoch {kept.epoch} and the pack's of {sealed.epoch}: the "
                "venue has recorded a loss of events between them"
            )
        if kept.size > sealed.size:
            raise _Failed("your checkpoint is later than the pack's; ask for a new pack")
        lines = _lines(ConsistencyLine, pack.CONSISTENCY, links)
        proof = next((line.hashes() for line in lines if line.size == kept.size), None)
        if proof is None and kept.size < sealed.size:
            raise _Failed(
                f"the pack has no proof that links it to your checkpoint of {kept.size:,} events; "
                "ask for a pack exported with `--checkpoint` and that file"
            )
        if not merkle.verify_consistency(
            kept.size, sealed.size, kept.root, sealed.root, proof or []
        ):
            raise _Failed("the pack's log does not begin with the one that your checkpoint seals")

    def _say_what_it_covers(self, kept: Checkpoint, examination: Examination) -> None:
        dossier = examination.dossier
        landmarks = {"the whole coup": dossier.first(CoupEnded), "the shoe's making": dossier.shoe}
        covered = (
            what
            for what, at in landmarks.items()
            if at and self.leaves[at.stream, at.version] < kept.size
        )
        what = next(covered, "neither the coup nor its shoe")
        self.notes.append(f"The pack's log extends your checkpoint, which covers {what}.")


def _lines(kind: type[L], name: str, content: bytes) -> Iterator[L]:
    file = io.BytesIO(content)
    for number, line in enumerate(islice(file, MOST_LINES), 1):
        try:
            yield kind.model_validate_json(line)
        except ValidationError as error:
            why = error.errors(include_input=False)[0]["msg"][:100]
            raise no_pack(f"line {number} of {name} cannot be read ({why})") from None
    if file.read(1):
        raise no_pack(f"{name} has more than {MOST_LINES:,} lines")
