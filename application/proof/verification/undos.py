"""Checks that an undo takes back a correction that stood, and nothing else."""

from ....domain.corrections import undoing
from ....domain.corrections.events import (
    CorrectionApproved,
    CorrectionRequested,
    Corrections,
    ReversalPosted,
)
from ....domain.corrections.reversals import place_of
from ....domain.events import Posting, Recorded
from .source import Source


def fault_in_request(source: Source, file: Corrections, request: CorrectionRequested) -> str | None:
    """Raises the refusal that the request should have met, if any."""
    target = undoing.undoable(file, request.undoes or "")
    taken = undoing.forfeited_by(source.history, file, target.correction) if target.command else ()
    due = undoing.opposite(target.changes), None, target.reverses, [one.transfer for one in taken]
    if (
        request.changes,
        request.reverses,
        request.restores,
        list(request.refunds),
    ) != due or request.marker != target.marker:
        return f"it is not the opposite of correction {target.correction}"
    return None


def fault_in_approval(
    source: Source,
    request: CorrectionRequested,
    approval: CorrectionApproved,
    command: list[Recorded],
) -> str | None:
    if approval.undoes != request.undoes:
        return "it does not undo what was asked"
    postings = [one.event for one in command if isinstance(one.event, Posting)]
    if request.restores and not request.restores.startswith("cage."):
        if [_slip(posting) for posting in postings] != _slip_of(source, request.restores):
            return f"it does not post {request.restores} again"
    elif request.undoes:
        named = {one.reference for one in postings if isinstance(one, ReversalPosted)}
        if named != ({f"undo {request.restores}"} if request.restores else set(request.refunds)):
            return f"its transfers do not name those of correction {request.undoes}"
    return None


def _slip(posting: Posting) -> tuple[str, str | None]:
    return posting.kind, vars(posting).get("reference")


def _slip_of(source: Source, transfer: str) -> list[tuple[str, str | None]]:
    try:
        kind, name, version = place_of(transfer)
    except ValueError:
        return []
    found = source.history(kind.stream_of(name), version, version)
    return [_slip(one.event) for one in found if isinstance(one.event, Posting)]
