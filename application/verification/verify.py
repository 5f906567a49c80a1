"""Checking a whole venue from its events, in one reading of the log."""

from collections.abc import Sequence
from itertools import groupby
from operator import attrgetter

from ...domain.events import Recorded
from ...domain.refusal import BadInput
from ...infrastructure.checkpoints import VerifierKey, key_name, open_note, read_keys
from ...infrastructure.keys import MissingKey
from ...projections.follower import Progress
from .. import sealing
from ..context import Context
from ..views import View
from .books import Books
from .corrections import CorrectionChecks
from .findings import Report
from .order import Order
from .projections import ProjectionChecks
from .seals import Seals
from .shoes import Shoes
from .snapshot import Snapshot, snapshot_of
from .tables import Tables
from .texts import TextChecks


class _Play:
    """The checks that take a whole command at a time."""

    def __init__(self, context: Context, snapshot: Snapshot, report: Report) -> None:
        self._books = Books(context.charter, context.money, report)
        self._shoes = Shoes(context, report)
        self._corrections = CorrectionChecks(snapshot, context.charter, report)
        self._tables = Tables(context.money, self._books, self._shoes, self._corrections, report)

    def check(self, command: list[Recorded]) -> None:
        self._books.check(command)
        at_tables = [recorded for recorded in command if recorded.stream.startswith("table:")]
        for stream, events in groupby(at_tables, attrgetter("stream")):
            self._tables.check(stream, list(events), command[-1].position)
        if len(at_tables) < len(command) - 1:
            fixes = [recorded for recorded in command if recorded.stream.startswith("corrections:")]
            if fixes:
                self._corrections.check(fixes)

    def finish(self, head: int) -> None:
        self._books.finish(self._tables.finish(head))
        self._shoes.finish()
        self._corrections.finish()


def verify(
    context: Context,
    *,
    checkpoints: Sequence[str] = (),
    public_key: str | None = None,
    progress: Progress | None = None,
) -> View:
    report = Report()
    keys = _keys(context, public_key, report)
    if checkpoints and not keys:
        raise BadInput("no_public_key", "give the venue's public key to check a checkpoint")
    given = [open_note(note, keys) for note in checkpoints]
    files = sealing.note_files(context)
    newest = files.newest()
    with snapshot_of(context.database) as snapshot:
        if newest and snapshot.is_replica:
            newest = None
            why = "a replica may lag, so the saved checkpoints were not compared with it"
            report.unchecked.add(None, "saved_checkpoints", why)
        elif not newest and not given:
            why = "no checkpoint from outside the database was at hand, so the log may have been "
            report.unchecked.add(None, "outside_checkpoint", f"{why}cut short or rewritten")
        order = Order(context.store.records, report)
        seals = Seals(snapshot, context.store.records, keys, report)
        seals.expect(given, files, newest[0] if newest else None)
        play = _Play(context, snapshot, report)
        projections = ProjectionChecks(snapshot.connection, report)
        texts = TextChecks(
            snapshot.connection, report, sees_identities=context.texts.shows_identities()
        )
        for rows in snapshot.batches():
            seals.check(rows, order.records(rows))
            events = order.events(rows)
            for command in order.commands(events):
                play.check(command)
            projections.check(events, order.position)
            texts.check(events)
            if progress:
                progress(order.position, snapshot.head)
        for command in order.unanswered(snapshot.head):
            play.check(command)
        play.finish(snapshot.head)
        projections.finish(snapshot.head)
        texts.finish()
        seals.finish()
    return report.view(order.count, order.position, seals.sealed)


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
