"""Making a coup's evidence pack."""

from collections.abc import Iterator

from ....domain.table.coup_events import CoupEnded
from ....infrastructure.crypto.checkpoints import Checkpoint, parse_note
from ....infrastructure.errors import DamagedLog
from ....infrastructure.eventstore.bodies import decode
from ....infrastructure.postgres.sql import statements
from ...context import Context
from .. import sealing
from . import pack
from .archive import too_large, zip_up
from .examination import Incomplete, examine
from .pack import ConsistencyLine, EventLine, Manifest, as_jsonl, in_base64
from .page import page_files
from .selection import select

_SQL = statements(__file__)
#: How many earlier checkpoints a pack links to, at each of three points in the log.
_LINKS = 20


def export(context: Context, coup: str, kept: str | None = None) -> bytes:
    """Seals the log first. A coup that breaks the rules is exported too, and its page says so."""
    coup, rows = select(context, coup)
    if len(rows) > pack.MOST_LINES:
        raise too_large()
    try:
        examination = examine(coup, map(decode, rows))
    except Incomplete as why:
        raise DamagedLog("incomplete_coup", f"{why}; run `croupier verify`") from None
    earlier, note = sealing.seal_for_pack(context, kept)
    checkpoint, dossier = parse_note(note), examination.dossier
    proofs = sealing.inclusion(context, (row.id for row in rows), checkpoint.size)
    lines = (
        EventLine(
            event=row.id,
            leaf=proofs[row.id].leaf,
            stream=row.originator_id,
            version=row.originator_version,
            name=row.topic,
            body=row.state.decode(),
            proof=in_base64(proofs[row.id].path),
        )
        for row in rows
    )
    landmarks = [proofs[at.position].leaf for at in (dossier.shoe, dossier.first(CoupEnded)) if at]
    files = {
        **page_files(examination, checkpoint, len(rows)),
        pack.CHECKPOINT: note.encode(),
        pack.EVENTS: as_jsonl(lines),
        pack.CONSISTENCY: as_jsonl(_links(context, checkpoint, landmarks, earlier)),
    }
    manifest = Manifest.of(context.charter.venue_id, coup, files)
    return zip_up(
        files | {pack.MANIFEST: sealing.signer(context).sign_text(str(manifest)).encode()}
    )


def _links(
    context: Context, latest: Checkpoint, leaves: list[int], kept: Checkpoint | None
) -> Iterator[ConsistencyLine]:
    """For the checkpoints that somebody with an interest in the coup is likely to have kept."""
    wanted = {"leaves": leaves, "epoch": latest.epoch, "size": latest.size, "most": _LINKS}
    sizes = {size for (size,) in context.database.rows(_SQL["earlier_sizes"], wanted)}
    for size in sorted(sizes | {kept.size} - {latest.size} if kept else sizes):
        proof = sealing.consistency(context, size, latest.size)
        yield ConsistencyLine(size=size, proof=in_base64(proof))
