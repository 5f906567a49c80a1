"""Checking day packs, with nothing but the venue's public key."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field
from datetime import timedelta
from itertools import pairwise
from os import PathLike
from pathlib import Path
from typing import cast

from ....domain.days.audit import DayAudit
from ....domain.refusal import BadInput
from ....domain.venue.venue import FIRST_EPOCH, THE_VENUE, Venue, VenueCreated
from ....infrastructure.crypto import checkpoints
from ....infrastructure.crypto.checkpoints import Checkpoint
from ....infrastructure.crypto.policy import Policy, read_policy
from ....infrastructure.errors import DamagedLog, Unavailable
from ....infrastructure.eventstore.recorder import NO_LIMIT
from ....projections.follower import Progress
from ...queries.views import View
from ...replies.venue import Witnessed
from ..verification.findings import Listing, Report
from ..verification.play import check_play
from ..witnesses.results import hold_packs_to
from .losses import compare_epochs, losses_in, report_losses
from .pack_file import PackFile
from .source import PackSource
from .store import PackStore

Paths = Sequence[str | PathLike[str]]

#: What signed but senseless events or closing states can make the check of play raise.
_SENSELESS = (ArithmeticError, AttributeError, LookupError, TypeError, ValueError)


@dataclass
class CheckedPacks:
    report: Report = field(default_factory=Report)
    #: The next three are set once every pack's events are proved.
    charter: VenueCreated | None = None
    store: PackStore | None = None
    sources: list[PackSource] = field(default_factory=list)
    days: list[View] = field(default_factory=list)
    #: Set if a policy was given.
    witnessed: Witnessed | None = None

    def view(self) -> View:
        charter, days, found = self.charter, self.days, dict(self.report.view())
        del found["position"], found["sealed"]
        if self.witnessed:
            found["witnessed"] = self.witnessed
        return found | {
            "first_day": days[0]["day"] if days else None,
            "last_day": days[-1]["day"] if days else None,
            "venue": charter and charter.name,
            "venue_id": charter and charter.venue_id,
            "simulation": charter and charter.simulation,
            "days": days,
        }


def check_day_packs(
    paths: Paths,
    public_key: str,
    checkpoint: str | None = None,
    *,
    progress: Progress | None = None,
    policy: str | None = None,
) -> View:
    """Check packs, in any order, and compare them with a checkpoint that the caller kept.

    ``policy`` is the text of a policy, whose quorum must have cosigned each pack's checkpoint.
    Raises BadInput if a pack, the key, the checkpoint or the policy is not in its format at all.
    """
    with open_day_packs(paths, public_key, checkpoint, progress=progress, policy=policy) as packs:
        return packs.view()


@contextmanager
def open_day_packs(
    paths: Paths,
    public_key: str,
    checkpoint: str | None = None,
    *,
    progress: Progress | None = None,
    policy: str | None = None,
) -> Iterator[CheckedPacks]:
    """The same check, after which the packs' events can be read."""
    keys, checked = checkpoints.read_keys(public_key), CheckedPacks()
    if checkpoint is not None:
        checkpoints.parse_note(checkpoint)
    wanted = None if policy is None else read_policy(policy)
    if not paths:
        raise BadInput("not_a_pack", "give at least one day pack")
    with ExitStack() as stack:
        try:
            packs = [PackFile(Path(path), keys) for path in paths]
            packs.sort(key=lambda pack: pack.manifest.first_day)
            if len({pack.manifest.venue_id for pack in packs}) > 1:
                raise BadInput("other_venue", "these packs are of different venues")
            packs = compare_epochs(packs, checked.report)
            store = stack.enter_context(closing(PackStore(packs[0].manifest.venue_id)))
            _Check(packs, store, checked, progress).run(checkpoint, wanted)
        except DamagedLog as error:
            checked.report.findings.add(None, error.code, error.message)
        except sqlite3.OperationalError as error:
            why = f"checking needs room for a temporary file; set TMPDIR ({error})"
            raise Unavailable("no_room", why) from None
        for finding in checked.report.findings.listed:
            if finding.code in ("newer_event", "unknown_event"):
                raise BadInput("newer_pack", f"this cannot be checked: {finding.message}")
        yield checked


class _Check:
    def __init__(
        self,
        packs: list[PackFile],
        store: PackStore,
        checked: CheckedPacks,
        progress: Progress | None,
    ) -> None:
        self._packs, self._store, self._checked = packs, store, checked
        self._report, self._progress, self._halves_read = checked.report, progress, 0
        self._events = sum(pack.manifest.sizes[-1] - pack.manifest.sizes[0] for pack in packs)

    def _read(self, count: int) -> None:
        """Each event is read twice: once to prove it, and once to judge it."""
        self._halves_read += count
        if self._progress:
            self._progress(min(self._halves_read // 2, self._events), self._events)

    def run(self, note: str | None, policy: Policy | None) -> None:
        packs, store, checked = self._packs, self._store, self._checked
        kept = packs[0].open_checkpoint(note, "your checkpoint") if note is not None else None
        for pack in packs:
            store.add(pack, kept.size if kept else 0, self._read)
        store.finish()
        sources = [PackSource(store, pack) for pack in packs]
        charter = self._charter(sources)
        followed = [self._chains(*pair) for pair in pairwise(sources)]
        checked.charter, checked.store, checked.sources = charter, store, sources
        for source, is_followed in zip(sources, [*followed, False], strict=True):
            self._judge(charter, source, is_followed=is_followed)
        report_losses(store, sources, self._report)
        if kept:
            self._compare(kept)
        if policy:
            notes = [(pack.path.name, pack.note) for pack in packs]
            checked.witnessed = hold_packs_to(policy, notes, self._report)
        has_kept = bool(kept or (checked.witnessed and checked.witnessed["existed_by"]))
        self._say_what_is_on_trust(sources, followed, has_kept=has_kept)

    def _charter(self, sources: list[PackSource]) -> VenueCreated:
        """Also checks that each pack shows the loss that began its epoch."""
        charter = None
        for source in sources:
            events, sealed = (
                source.checked(Venue.stream_of(THE_VENUE), 1, NO_LIMIT),
                source.pack.checkpoint,
            )
            first = next(self._store.leaves(0, 1), None)
            charter = (
                events[0].event if events and first and events[0].position == first.id else None
            )
            if not isinstance(charter, VenueCreated) or charter.venue_id != sealed.venue_id:
                raise source.pack.fault("missing_event", "it lacks the venue's first event")
            epochs = [FIRST_EPOCH, *(loss.epoch for _, loss in losses_in(source))]
            if epochs[-1] != sealed.epoch:
                wrong = f"it does not show the loss that began its epoch, {sealed.epoch}"
                raise source.pack.fault("loss_left_out", wrong)
        return cast(VenueCreated, charter)

    def _chains(self, earlier: PackSource, later: PackSource) -> bool:
        """Whether the later pack starts on the day after the earlier one ends."""
        ended, first_day = earlier.stretch.closings[-1].ended, later.pack.manifest.first_day
        names = f"{earlier.pack.path.name} and {later.pack.path.name}"
        if first_day <= ended.day:
            raise BadInput("packs_overlap", f"{names} both hold {first_day}; give each day once")
        follows = first_day == ended.day + timedelta(days=1)
        if later.pack.manifest.sizes[0] < ended.size or (follows and later.stretch.before != ended):
            raise DamagedLog("history_rewritten", f"{names} do not chain through their closings")
        return follows

    def _judge(self, charter: VenueCreated, source: PackSource, *, is_followed: bool) -> None:
        stretch, report = source.stretch, self._report
        try:
            played = check_play(
                charter, source, stretch, self._read, later_retirement=source.later_retirement
            )
        except DamagedLog as error:
            raise source.pack.fault(error.code, error.message) from None
        except _SENSELESS:
            wrong = "its events cannot follow from the closing state before them"
            raise source.pack.fault("wrong_closing", wrong) from None
        if is_followed:
            played.unchecked = Listing()  # The next pack takes up what was left open here.
        report.absorb(played)
        for (position, _), order in source.quarantined.orders.items():
            if stretch.holds(position):
                said = f"it sets event {position} aside as forged, which only the venue can check"
                report.notes.at(order, "quarantined", said)
        for ended, _ in stretch.closings:
            audit = DayAudit(name=str(ended.day))
            for recorded in source.history(audit.stream):
                audit.fold(recorded)
            report.events += ended.leaves
            status = "signed" if audit.signed else "prepared" if audit.prepared else "ended"
            figures = audit.prepared.figures if audit.prepared else None
            self._checked.days.append(
                {
                    "day": str(ended.day),
                    "events": ended.leaves,
                    "status": status,
                    "closing": ended.digest,
                    "figures": figures,
                }
            )

    def _compare(self, kept: Checkpoint) -> None:
        """One that cannot be compared fails, or a venue could leave the link out."""
        for pack in self._packs:
            sealed = pack.checkpoint
            root = sealed.root if kept.size == sealed.size else pack.roots.get(kept.size)
            if kept.epoch != sealed.epoch:
                wrong = f"it is of epoch {sealed.epoch}, and your checkpoint of {kept.epoch}"
            elif kept.size > sealed.size:
                wrong = "your checkpoint is later than its own; ask for a new pack"
            elif root is None:
                wrong = "nothing links it to your checkpoint; ask for one exported with that file"
            elif root != kept.root:
                wrong = "its log does not begin with the one that your checkpoint seals"
            else:
                continue
            self._report.findings.add(None, "history_rewritten", f"{pack.path.name}: {wrong}")
        if kept.size < self._packs[-1].manifest.sizes[-1]:
            why = f"your checkpoint covers only the first {kept.size:,} events of the log"
            self._report.unchecked.add(None, "outside_checkpoint", why)

    def _say_what_is_on_trust(
        self, sources: list[PackSource], followed: list[bool], *, has_kept: bool
    ) -> None:
        say = self._report.unchecked.add
        for source, follows in zip(sources, [False, *followed], strict=True):
            if (before := source.stretch.before) and not follows:
                why = (
                    f"no pack of {before.day} was given, so its closing state is on trust: the "
                    "opening balances, which earlier events still count, and that no slip, count "
                    "or exclusion came before those shown"
                )
                say(None, "earlier_days", why)
        if unsigned := [day["day"] for day in self._checked.days if day["status"] != "signed"]:
            say(None, "unsigned_days", f"the packs show no signature for {', '.join(unsigned)}")
        last_day = self._checked.days[-1]["day"]
        why = (
            f"only later packs can show all that came after {last_day}: corrections, amended "
            "counts, and changes to the roles of those who signed"
        )
        say(None, "later_days", why)
        if not has_kept:
            why = "you gave no checkpoint, so a history rewritten and signed again would pass"
            say(None, "outside_checkpoint", why)
