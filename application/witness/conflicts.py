"""What two checkpoints of one origin prove about each other, and a file that lets others check."""

from collections.abc import Sequence
from enum import StrEnum
from typing import Literal

from pydantic import BaseModel, ValidationError

from ...domain.refusal import BadInput
from ...infrastructure.crypto import merkle
from ...infrastructure.crypto.checkpoints import Checkpoint, open_note, read_keys
from .submission import read_proof

MOST_FILE_CHARACTERS = 100_000


class Kind(StrEnum):
    TWO_ROOTS = "two_roots"
    OTHER_HISTORY = "other_history"
    FAILED_PROOF = "failed_proof"
    SHORTER = "shorter"

    @property
    def proves_fork(self) -> bool:
        return self in (Kind.TWO_ROOTS, Kind.OTHER_HISTORY)


MEANINGS = {
    Kind.TWO_ROOTS: "The venue's key signed two different logs of the same length. "
    "This proves a fork.",
    Kind.OTHER_HISTORY: "The venue's key signed both checkpoints, and the proof shows that the "
    "longer log does not begin with the shorter one. This proves a fork.",
    Kind.FAILED_PROOF: "The venue's key signed both checkpoints, but the proof does not join them. "
    "This does not prove a fork: a proof is not signed, and anyone can send a wrong one. Ask the "
    "venue for a good proof, which it cannot give if it has forked.",
    Kind.SHORTER: "The venue's key signed both checkpoints, and the one shown later covers fewer "
    "events. This does not prove a fork: it may be an older checkpoint that arrived late. If the "
    "venue's log really is this short, it has lost or removed events.",
}


def conflict_between(
    cosigned: Checkpoint, shown: Checkpoint, proof: Sequence[bytes]
) -> Kind | None:
    """None if the checkpoint that is shown is the cosigned one, or is proved to extend it."""
    if shown.size < cosigned.size:
        return Kind.SHORTER
    if shown.size == cosigned.size:
        return None if shown.root == cosigned.root else Kind.TWO_ROOTS
    sizes = cosigned.size, shown.size
    if not cosigned.size or merkle.verify_consistency(*sizes, cosigned.root, shown.root, proof):
        return None
    if merkle.verify_consistency(*sizes, _earlier_root(*sizes, proof), shown.root, proof):
        return Kind.OTHER_HISTORY
    return Kind.FAILED_PROOF


def _earlier_root(size1: int, size2: int, proof: Sequence[bytes]) -> bytes:
    """The root that a consistency proof gives for the first ``size1`` leaves.

    Where ``size1`` is a power of two the proof leaves that root out, and the result fits nothing.
    """
    steps = sorted(zip(merkle.consistency_spans(size1, size2), proof, strict=False))
    return merkle.root_of([step for (start, _), step in steps if start < size1])


class ConflictFile(BaseModel):
    """An exported conflict. A check reads only the two notes and the proof."""

    format: Literal["croupier-witness-conflict-v1"] = "croupier-witness-conflict-v1"
    witness: str
    seen: str
    kind: str
    meaning: str
    cosigned: str
    shown: str
    proof: list[str]


def check_conflict(text: str, venue_keys: str) -> dict[str, object]:
    """Judge an exported conflict afresh, trusting only the venue's public keys."""
    if len(text) > MOST_FILE_CHARACTERS:
        raise BadInput("bad_conflict", f"the file has over {MOST_FILE_CHARACTERS:,} characters")
    try:
        file = ConflictFile.model_validate_json(text.removeprefix("\ufeff"))
    except ValidationError:
        raise BadInput("bad_conflict", "give a file that `croupier witness export` wrote") from None
    keys = read_keys(venue_keys)
    cosigned, shown = open_note(file.cosigned, keys), open_note(file.shown, keys)
    if cosigned.origin != shown.origin:
        raise BadInput("bad_conflict", "the checkpoints have different origins, so cannot conflict")
    kind = conflict_between(cosigned, shown, read_proof("\n".join(file.proof)))
    return {
        "origin": shown.origin,
        "cosigned_events": cosigned.size,
        "shown_events": shown.size,
        "kind": kind,
        "proves_fork": bool(kind and kind.proves_fork),
        "meaning": MEANINGS[kind] if kind else "The two checkpoints agree.",
    }
