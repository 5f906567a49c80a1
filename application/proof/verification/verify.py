"""Checking a venue, or some of its days, from its events, in one snapshot of its database."""

from collections.abc import Sequence
from datetime import date, timedelta

import psycopg

from ....domain.refusal import BadInput
from ....infrastructure.crypto.checkpoints import VerifierKey, key_name, open_note, read_keys
from ....infrastructure.crypto.keys import MissingKey
from ....infrastructure.crypto.policy import read_policy
from ....infrastructure.errors import DamagedLog, Unavailable
from ....infrastructure.postgres import definitions
from ....projections.follower import Progress
from ...context import Context
from ...replies.venue import Verification
from .. import sealing
from .findings import Listing, Report
from .seals import Checkpoints
from .snapshot import Snapshot, snapshot_of
from .stretch import join, stretch_of
from .texts import TextChecks
from .witnesses import check_witnesses, with_witnessed
from .workers import check_each, processes_for

#: A stretch has at least this many events, or resuming from a closing costs more than it saves.
LEAST_STRETCH = 10_000
#: Several stretches for each process, so that none is left working alone for long.
_STRETCHES_A_PROCESS = 4


def verify(
    context: Context,
    *,
    checkpoints: Sequence[str] = (),
    public_key: str | None = None,
    progress: Progress | None = None,
    first_day: date | None = None,
    last_day: date | None = None,
    policy: str | None = None,
) -> Verification:
    report, wanted = Report(), None if policy is None else read_policy(policy)
    with context.database.get_connection() as connection:
        differences = definitions.check(connection, context.database.schema)
    for difference in differences:
        report.findings.add(None, "wrong_schema", f"{difference}; run `croupier db migrate`")
    try:
        outside = _checkpoints(context, checkpoints, public_key, report)
        witnessed = None
        if wanted:  # Before the snapshot, which must hold all that the checkpoint covers.
            witnessed, cosigned = check_witnesses(
                context, wanted, outside.keys, checkpoints, last_day, report
            )
            outside = outside._replace(cosigned=cosigned)
        with snapshot_of(context.store) as snapshot:
            result = _check_log(context, snapshot, outside, (first_day, last_day), report, progress)
        return with_witnessed(result, witnessed) if witnessed else result
    except (DamagedLog, Unavailable, psycopg.Error, TypeError, ValueError) as error:
        # A replaced view can lack a column, or hold values of any type.
        if not differences or isinstance(error, BadInput):
            raise
    report.unchecked.add(None, "log", "the log cannot be checked until the schema is mended")
    return report.view()


def _check_log(
    context: Context,
    snapshot: Snapshot,
    outside: Checkpoints,
    days: tuple[date | None, date | None],
    report: Report,
    progress: Progress | None,
) -> Verification:
    outside = _say_what_is_unchecked(context, snapshot, outside, report)
    wanted, before_first = stretch_of(snapshot.closings, *days)
    last = snapshot.head if wanted.last is None else wanted.last
    events, halves_read = last - (wanted.after or 0), 0

    def read(count: int) -> None:
        nonlocal halves_read
        halves_read += count
        if progress:
            progress(min(halves_read // 2, events), events)

    processes = processes_for(events)
    parts = wanted.split(
        max(LEAST_STRETCH, events // (processes * _STRETCHES_A_PROCESS or events + 1))
    )
    reports = check_each(context, snapshot, parts, outside, processes, read)
    if len(parts) > 1 and reports[-1].findings.count:
        # A later closing may be as wrong as its day, so go on in one pass from a sound one.
        sound = max(0, len(reports) - 2)
        reports[sound:] = check_each(
            context, snapshot, [join(parts[sound:])], outside, processes, read
        )
    for earlier in reports[:-1]:
        earlier.unchecked = Listing()  # What was left open there, a later stretch has checked.
    for each in reports:
        report.absorb(each)
    if wanted.is_whole_log:
        sees_identities = context.texts.shows_identities()
        TextChecks(snapshot, wanted, report, sees_identities=sees_identities).find_unnamed()
    report.events = max(0, report.events - before_first)
    first = wanted.before.day + timedelta(days=1) if wanted.before else snapshot.day_after(0)
    return report.view(last, first, days[1] or context.store.open_day())


def _checkpoints(
    context: Context, notes: Sequence[str], public_key: str | None, report: Report
) -> Checkpoints:
    keys = _keys(context, public_key, report)
    if notes and not keys:
        raise BadInput("no_public_key", "give the venue's public key to check a checkpoint")
    given, newest = [open_note(note, keys) for note in notes], context.note_files.newest()
    return Checkpoints(keys, given, context.note_files, newest.checkpoint if newest else None)


def _say_what_is_unchecked(
    context: Context, snapshot: Snapshot, outside: Checkpoints, report: Report
) -> Checkpoints:
    """Returns the checkpoints that can be compared with this snapshot."""
    if outside.newest and snapshot.is_replica:
        outside = outside._replace(newest=None)
        why = "a replica may lag, so the saved checkpoints were not compared with it"
        report.unchecked.add(None, "saved_checkpoints", why)
    elif not (outside.newest or outside.given or outside.cosigned):
        why = "no checkpoint from outside the database was at hand, so the log may have been "
        report.unchecked.add(None, "outside_checkpoint", f"{why}cut short or rewritten")
    if not context.texts.shows_identities():
        why = "this database role may not read customers' identities"
        report.unchecked.add(None, "identities", why)
    return outside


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
