"""Holding the venue's stored cosignatures to a checker's policy."""

import time
from collections.abc import Sequence
from contextlib import suppress
from datetime import date, timedelta
from typing import NamedTuple

from ....domain.refusal import BadInput
from ....infrastructure.crypto.checkpoints import Checkpoint, VerifierKey, open_note
from ....infrastructure.crypto.policy import Policy, Witnessing
from ....infrastructure.crypto.stored_cosignatures import StoredCosignatures
from ...context import Context
from ...replies.venue import FindingView, Verification, Witnessed
from .. import sealing
from ..witnesses.results import witnessed_sentence, witnessed_view
from .findings import Report
from .snapshot import snapshot_of
from .stretch import stretch_of

#: A running service may need this long, from making a checkpoint, to have it cosigned.
COSIGNING_SECONDS = 7.0
_POLL_SECONDS = 0.25
#: A venue could keep a rewritten history from its witnesses by never sealing it.
_LONGEST_UNSEALED = timedelta(hours=1)
#: How many of the earliest and of the latest cosigned checkpoints are tried.
_TRIED = 100


class Judged(NamedTuple):
    checkpoint: Checkpoint
    witnessing: Witnessing


def check_witnesses(
    context: Context,
    policy: Policy,
    keys: Sequence[VerifierKey],
    given: Sequence[str],
    last_day: date | None,
    report: Report,
) -> tuple[Witnessed, Checkpoint | None]:
    """The quorum must have cosigned the latest checkpoint, or one that covers ``last_day``.

    Returns that checkpoint too, which the caller must hold against the log.
    """
    with sealing.stored_tree(context) as tree:
        epoch, latest = tree.epoch(), tree.latest()
    size, whole = latest.size if latest and latest.epoch == epoch else 0, True
    if last_day:
        with snapshot_of(context.store) as snapshot:
            stretch, _ = stretch_of(snapshot.closings, last_day, last_day)
        if stretch.last is not None:
            size, whole = stretch.closings[-1].ended.size, False
    stored = StoredCosignatures(context.database)
    age = stored.latest_checkpoint_age() or 0
    deadline = time.monotonic() + COSIGNING_SECONDS - max(0, age)
    while True:
        notes = [*given, *stored.covering(epoch, size, _TRIED), *([latest.note] if latest else [])]
        best = _best(policy, keys, notes, epoch, size)
        if not best or not best.witnessing.problem or time.monotonic() >= deadline:
            break
        time.sleep(_POLL_SECONDS)
    if not best:
        report.findings.add(None, "not_witnessed", "no good checkpoint covers the events yet")
        return {"existed_by": None, "size": 0, "cosigned": {}}, None
    checkpoint, witnessing = best
    view = witnessed_view(witnessing, checkpoint.size)
    if witnessing.problem:
        report.findings.add(None, "not_witnessed", witnessing.problem)
        return view, None
    if whole and policy.quorum and latest and not context.charter.simulation:
        _check_unsealed(context, checkpoint, report)
    return view, checkpoint if policy.quorum else None


def with_witnessed(result: Verification, witnessed: Witnessed) -> Verification:
    if not result["ok"]:  # A log with a fault may not be the one that was cosigned.
        return {**result, "witnessed": {**witnessed, "existed_by": None}}
    said = witnessed_sentence(witnessed, f"the log's first {witnessed['size']:,} events")
    note: FindingView = {"event": None, "code": "witnessed", "message": said}
    notes, noted = [*result["notes"], note], result["noted"] + 1
    return {**result, "witnessed": witnessed, "notes": notes, "noted": noted}


def _best(
    policy: Policy, keys: Sequence[VerifierKey], notes: list[str], epoch: int, size: int
) -> Judged | None:
    """The first note that is large enough and meets the policy, or else the nearest to it."""
    failed = []
    for note in notes:
        with suppress(BadInput):
            checkpoint = open_note(note, keys)
            if checkpoint.epoch == epoch and checkpoint.size >= size:
                judged = Judged(checkpoint, policy.check(note))
                if not judged.witnessing.problem:
                    return judged
                failed.append(judged)
    return max(failed, key=lambda judged: len(judged.witnessing.cosigned), default=None)


def _check_unsealed(context: Context, checkpoint: Checkpoint, report: Report) -> None:
    with sealing.stored_tree(context) as tree:
        reached = tree.reach(checkpoint)
        following = tree.event_after(reached[1]) if reached else None
    if following and context.now() - following.time > _LONGEST_UNSEALED:
        why = "is over an hour old, and no checkpoint that the quorum has cosigned covers it"
        report.findings.add(None, "not_witnessed", f"event {following.position} {why}")
