"""Checking a whole venue from its events, in one snapshot of its database."""

from collections.abc import Callable, Sequence

import psycopg

from ....domain.events import Recorded
from ....domain.refusal import BadInput
from ....infrastructure.crypto.checkpoints import VerifierKey, key_name, open_note, read_keys
from ....infrastructure.crypto.keys import MissingKey
from ....infrastructure.errors import DamagedLog, Unavailable
from ....infrastructure.eventstore.bodies import decode
from ....infrastructure.eventstore.rows import Row
from ....infrastructure.postgres import definitions
from ....projections.follower import Progress
from ...context import Context
from ...replies.venue import Verification
from .. import sealing
from .checkpoint_times import CheckpointTimes
from .findings import Report
from .play import check_play
from .projections import ProjectionChecks
from .seals import Seals
from .second_process import SecondProcess
from .snapshot import Snapshot, snapshot_of
from .tags import Tags
from .texts import TextChecks

#: Below this many events, starting a second process costs more than it saves.
WORTH_A_PROCESS = 30_000


def verify(
    context: Context,
    *,
    checkpoints: Sequence[str] = (),
    public_key: str | None = None,
    progress: Progress | None = None,
) -> Verification:
    report = Report()
    with context.database.get_connection() as connection:
        differences = definitions.check(connection, context.database.schema)
    for difference in differences:
        report.findings.add(None, "wrong_schema", f"{difference}; run `croupier db migrate`")
    try:
        return _check_log(context, report, checkpoints, public_key, progress)
    except (DamagedLog, Unavailable, psycopg.Error, TypeError, ValueError) as error:
        # A replaced view can lack a column, or hold values of any type.
        if not differences or isinstance(error, BadInput):
            raise
    report.unchecked.add(None, "log", "the log cannot be checked until the schema is mended")
    return report.view()


def _check_log(
    context: Context,
    report: Report,
    checkpoints: Sequence[str],
    public_key: str | None,
    progress: Progress | None,
) -> Verification:
    keys = _keys(context, public_key, report)
    if checkpoints and not keys:
        raise BadInput("no_public_key", "give the venue's public key to check a checkpoint")
    given = [open_note(note, keys) for note in checkpoints]
    files = context.note_files
    newest = files.newest()
    with snapshot_of(context.store) as snapshot:
        if newest and snapshot.is_replica:
            newest = None
            why = "a replica may lag, so the saved checkpoints were not compared with it"
            report.unchecked.add(None, "saved_checkpoints", why)
        elif not newest and not given:
            why = "no checkpoint from outside the database was at hand, so the log may have been "
            report.unchecked.add(None, "outside_checkpoint", f"{why}cut short or rewritten")
        times = CheckpointTimes(snapshot, report, simulation=context.charter.simulation)
        seals = Seals(snapshot, context.store.records, keys, times, report)
        seals.expect(given, files, newest.checkpoint if newest else None)
        tell = progress or (lambda done, total: None)
        if snapshot.head < WORTH_A_PROCESS:
            events = _check_storage(context, snapshot, seals, report, lambda position: None)
            played = check_play(context, snapshot, lambda position: tell(position, snapshot.head))
        else:
            with SecondProcess(context, snapshot.export()) as second:

                def reached(position: int) -> None:
                    tell(min(position, second.position()), snapshot.head)

                events = _check_storage(context, snapshot, seals, report, reached)
                played = second.report(reached)
    report.absorb(played)
    return report.view(events, snapshot.head, seals.sealed)


def _check_storage(
    context: Context,
    snapshot: Snapshot,
    seals: Seals,
    report: Report,
    reached: Callable[[int], None],
) -> int:
    """Tags, the tree, the projections and the texts. Returns the number of events."""
    connection, count = snapshot.connection, 0
    projections = ProjectionChecks(connection, report)
    texts = TextChecks(connection, report, sees_identities=context.texts.shows_identities())
    tags = Tags(context.store.records, snapshot.quarantined, report)
    set_aside = snapshot.quarantined.stand_in_for
    wanted = projections.topics | texts.topics
    for rows in snapshot.batches():
        seals.check(rows, tags.check(rows))
        events = _readable([row for row in rows if row.topic in wanted and not set_aside(row)])
        projections.check(events, rows[-1].id)
        texts.check(events)
        count += len(rows)
        reached(rows[-1].id)
    projections.finish(snapshot.head)
    texts.finish()
    tags.finish()
    seals.finish()
    return count


def _readable(rows: list[Row]) -> list[Recorded]:
    """Decode the rows that can be read. check_play reports those that cannot."""
    events = []
    for row in rows:
        try:  # noqa: SIM105  (suppress is slow, and this runs for most events.)
            events.append(decode(row))
        except DamagedLog:
            pass
    return events


def _keys(context: Context, public_key: str | None, report: Report) -> list[VerifierKey]:
    if context.keyless:
        why = "tags need the venue's keys, so only a checkpoint vouches for each event"
        report.unchecked.add(None, "tags", why)
    if public_key is not None:
        keys = read_keys(public_key)
        if all(key.name != key_name(context.charter.venue_id) for key in keys):
            raise BadInput("other_venue", "that public key is another venue's")
        return keys
    if not context.keyless:
        return read_keys(sealing.public_keys(context))
    why = "no public key was given, so the database's own copy of it was trusted"
    report.unchecked.add(None, "public_key", why)
    try:
        return read_keys(sealing.public_keys(context))
    except (BadInput, MissingKey):
        return []
