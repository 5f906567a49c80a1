"""What a recorded loss took away. A venue could use a loss to be rid of a day that it had signed.

A loss starts a new epoch, and the log that is left has no trace of what was lost. Only a pack that
was kept from an earlier epoch can show it.
"""

from collections.abc import Iterable, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from datetime import date

from ....domain.days.audit import DayAudit, DaySigned
from ....domain.days.day import DayEnded
from ....domain.events import Recorded
from ....domain.refusal import BadInput
from ....domain.venue.venue import THE_VENUE, LossRecorded, Venue
from ....infrastructure.crypto.checkpoints import parse_note
from ....infrastructure.eventstore.recorder import NO_LIMIT
from ....infrastructure.eventstore.rows import Row
from ..verification.findings import Report
from .pack_file import PackFile
from .source import PackSource
from .store import PackStore


def losses_in(source: PackSource) -> list[tuple[Recorded, LossRecorded]]:
    """Those under the pack's own checkpoint, in order."""
    return [
        (recorded, recorded.event)
        for recorded in source.checked(Venue.stream_of(THE_VENUE), 1, NO_LIMIT)
        if isinstance(recorded.event, LossRecorded) and recorded.position <= source.head
    ]


def _signature(source: PackSource, day: date) -> Recorded | None:
    events = source.history(DayAudit.stream_of(str(day)))
    return next((one for one in events if isinstance(one.event, DaySigned)), None)


def report_losses(store: PackStore, sources: Sequence[PackSource], report: Report) -> None:
    """Note each loss, and name the days whose signatures it may have taken."""
    losses = {found[0].position: found for source in sources for found in losses_in(source)}
    for position, (recorded, loss) in losses.items():
        lost = 1
        with suppress(BadInput):  # A loss of unsealed events has no checkpoint.
            lost = max(lost, parse_note(loss.checkpoint).size - store.leaf_of(position))
        said = (
            f"on {recorded.day} the venue recorded that it had lost at least {lost:,} of its "
            f"events, and went on as epoch {loss.epoch}"
        )
        report.notes.at(recorded, "loss_recorded", said)
        unsigned = [
            str(day)
            for source in sources
            for day in source.pack.manifest.days
            if day < recorded.day
            and not ((signed := _signature(source, day)) and signed.position < position)
        ]
        if unsigned:
            why = (
                "the loss may have removed signed days; to find out, add the packs that you kept "
                f"from before it. It left no signature for {', '.join(unsigned)}"
            )
            report.unchecked.at(recorded, "signed_before_loss", why)


@dataclass(frozen=True)
class _Outline:
    """The little of one pack that is compared across a loss."""

    pack: PackFile
    #: The closings of its days, and of the day before.
    closings: dict[date, DayEnded]
    #: The leaf of each signed day's signature.
    signatures: dict[date, int]
    #: The leaf of the loss that began each epoch.
    losses: dict[int, int]
    #: Its rows at those signatures' leaves, and at the leaves that were asked for.
    rows: dict[int, Row]


def _outline(pack: PackFile, wanted: Iterable[int]) -> _Outline:
    with closing(PackStore(pack.manifest.venue_id)) as store:
        store.add(pack, 0, lambda count: None)
        store.finish()
        source = PackSource(store, pack)
        ends = (one.ended for one in (source.stretch.start, *source.stretch.closings) if one)
        signatures = {
            day: store.leaf_of(signed.position)
            for day in pack.manifest.days
            if (signed := _signature(source, day))
        }
        leaves = {*wanted, *signatures.values()}
        return _Outline(
            pack,
            {ended.day: ended for ended in ends},
            signatures,
            {loss.epoch: store.leaf_of(at.position) for at, loss in losses_in(source)},
            {leaf: row for leaf in leaves for row in store.leaves(leaf, leaf + 1)},
        )


def compare_epochs(packs: Sequence[PackFile], report: Report) -> list[PackFile]:
    """Report each day of an earlier epoch's pack that a later epoch has lost.

    Returns the packs that are still to be checked as one log. An earlier pack is not among them
    if it has such a day, or if later packs hold all its days again.
    """
    if len({pack.checkpoint.epoch for pack in packs}) == 1:
        return list(packs)
    outlines: list[_Outline] = []
    for pack in sorted(packs, key=lambda pack: pack.checkpoint.epoch):
        wanted = [leaf for one in outlines for leaf in one.signatures.values()]
        outlines.append(_outline(pack, wanted))
    replaced = []
    for old in outlines:
        later = [one for one in outlines if one.pack.checkpoint.epoch > old.pack.checkpoint.epoch]
        days, found = old.pack.manifest.days, report.findings.count
        for day in days if later else ():
            _compare_day(old, day, later, report)
        held_again = {day for one in later for day in one.pack.manifest.days}
        if report.findings.count > found or held_again.issuperset(days):
            replaced.append(old.pack)
    return [pack for pack in packs if pack not in replaced]


def _compare_day(old: _Outline, day: date, later: list[_Outline], report: Report) -> None:
    name, epoch = old.pack.path.name, old.pack.checkpoint.epoch
    # From the leaf of the first later loss on, the log no longer has the old pack's events.
    losses = (leaf for one in later for began, leaf in one.losses.items() if began > epoch)
    surviving = min(losses, default=NO_LIMIT)
    is_changed = old.closings[day].size > surviving or any(
        one.closings.get(earlier, ended) != ended
        for one in later
        for earlier, ended in old.closings.items()
        if earlier <= day
    )
    if (leaf := old.signatures.get(day)) is None:
        if is_changed:
            wrong = f"{name}: a recorded loss removed or changed events of {day}"
            report.findings.add(None, "day_lost", wrong)
        return
    shown = [
        one.rows.get(leaf) for one in later if leaf in one.rows or day in one.pack.manifest.days
    ]
    if is_changed or leaf >= surviving or any(row != old.rows[leaf] for row in shown):
        taken = "removed or changed its events" if is_changed else "removed its signature"
        wrong = f"{name}: {day} was signed in epoch {epoch}, and a recorded loss {taken}"
        report.findings.add(None, "signed_day_lost", wrong)
    elif not shown:
        why = f"only a new pack of {day} can show that the later epoch still has it as signed"
        report.unchecked.add(None, "signed_before_loss", why)
