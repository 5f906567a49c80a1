"""Half of a verification: how the events are stored. The other half checks what they say."""

from collections.abc import Callable

from ....domain.events import Recorded
from ....infrastructure.errors import DamagedLog
from ....infrastructure.eventstore.bodies import decode
from ....infrastructure.eventstore.rows import Row
from ...context import Context
from .checkpoint_times import CheckpointTimes
from .findings import Report
from .projections import ProjectionChecks
from .seals import Checkpoints, Seals
from .snapshot import Snapshot
from .stretch import Stretch
from .tags import Tags
from .texts import TextChecks


def check_storage(
    context: Context,
    snapshot: Snapshot,
    stretch: Stretch,
    checkpoints: Checkpoints,
    read: Callable[[int], None],
) -> Report:
    """Tags, the tree, the projections and the texts. ``read`` is told each batch's size."""
    report, records = Report(), context.store.records
    times = CheckpointTimes(snapshot, report, simulation=context.charter.simulation)
    seals = Seals(snapshot, records, stretch, checkpoints, times, report)
    balances = snapshot.closings.state(stretch.before).balances
    projections = ProjectionChecks(snapshot.connection, stretch.after, balances, report)
    texts = TextChecks(snapshot, stretch, report, sees_identities=context.texts.shows_identities())
    tags = Tags(records, snapshot.quarantined, stretch, report)
    set_aside = snapshot.quarantined.stand_in_for
    wanted = projections.topics | texts.topics
    for rows in snapshot.batches(stretch.after, stretch.last):
        seals.check(rows, tags.check(rows))
        events = _readable([row for row in rows if row.topic in wanted and not set_aside(row)])
        projections.check(events, rows[-1].id)
        texts.check(events)
        report.events += len(rows)
        read(len(rows))
    if stretch.last is None:
        projections.finish(snapshot.head)
    texts.finish()
    tags.finish()
    seals.finish()
    return report


def _readable(rows: list[Row]) -> list[Recorded]:
    """Decode the rows that can be read. check_play reports those that cannot."""
    events = []
    for row in rows:
        try:  # noqa: SIM105  (suppress is slow, and this runs for most events.)
            events.append(decode(row))
        except DamagedLog:
            pass
    return events
