"""Noticing that the log has lost events: by the checkpoints, and by answers that were given."""

from contextlib import suppress
from datetime import datetime
from pathlib import Path

from ...domain.refusal import BadInput
from ...infrastructure import private_files
from ...infrastructure.crypto import checkpoints
from ...infrastructure.crypto.checkpoints import Checkpoint, VerifierKey
from ...infrastructure.crypto.tree import StoredTree
from ...infrastructure.errors import Unavailable
from ...infrastructure.eventstore.recorder import Mark
from ..context import Context

_ADVICE = (
    "Restore a later backup; if there is none, an administrator must run "
    "`croupier venue record-loss`"
)


def contradicts(tree: StoredTree, checkpoint: Checkpoint, epoch: int) -> bool:
    """A loss that the log records has answered for every checkpoint of the epochs before."""
    if checkpoint.epoch != epoch:
        return checkpoint.epoch > epoch
    return tree.reach(checkpoint) is None


def history_lost(checkpoint: Checkpoint) -> Unavailable:
    return Unavailable(
        "history_lost",
        f"the log no longer holds the {checkpoint.size:,} events that a checkpoint of epoch "
        f"{checkpoint.epoch} covers. {_ADVICE}",
    )


def require_history(context: Context, tree: StoredTree) -> None:
    """Refuse a log that contradicts what this host has kept outside the database."""
    saved = context.note_files.newest()
    if saved and contradicts(tree, saved.checkpoint, tree.epoch()):
        raise history_lost(saved.checkpoint)
    if position := lost_answer(context, tree):
        raise Unavailable(
            "history_lost",
            f"the log no longer holds event {position}, for which this host had answered. "
            f"{_ADVICE} here",
        )


def keep_lost_answer(context: Context, event: Mark, time: datetime) -> None:
    """A writer has found an event of its own gone. No checkpoint may show that, so a file does."""
    path = _folder(context) / f"{event.position}-{event.tag.hex()}"
    private_files.write(path, time.isoformat().encode(), replace=True)


def lost_answer(context: Context, tree: StoredTree) -> int | None:
    """The position of such an event, unless it is back or a loss has been recorded since."""
    for path in sorted(_folder(context).glob("[0-9]*-*")):
        position, _, tag = path.name.partition("-")
        with suppress(ValueError):
            event, loss = Mark(int(position), bytes.fromhex(tag)), tree.latest_loss()
            answered_for = loss and loss.time >= datetime.fromisoformat(path.read_text())
            if not answered_for and tree.has_lost(event):
                return event.position
    return None


def contradicted_note(
    context: Context, tree: StoredTree, keys: list[VerifierKey], kept: str | None
) -> str | None:
    """The furthest note that the log contradicts: of the venue's own, and one kept elsewhere."""
    notes = [checkpoints.own_note(kept, keys)] if kept else []
    if saved := context.note_files.newest():
        notes.append(saved.note)
    if latest := tree.latest():
        with suppress(BadInput):
            notes.append(checkpoints.own_note(latest.note, keys))
    epoch = tree.epoch()
    found = {checkpoints.parse_note(note): note for note in notes}
    furthest_first = sorted(found, key=lambda it: (it.epoch, it.size), reverse=True)
    return next((found[it] for it in furthest_first if contradicts(tree, it, epoch)), None)


def _folder(context: Context) -> Path:
    return context.folder / "lost-events"
