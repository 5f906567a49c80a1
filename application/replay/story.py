"""A replay: the coup's record, each step in words, and whether deciding it again agrees."""

from collections.abc import Mapping
from itertools import groupby

from ...domain.cards import Card
from ...domain.events import Posting, Recorded
from ...domain.refusal import NotFound
from ...domain.replay.referee import Referee
from ...domain.table.coup_events import BetsClosed, CoupEnded
from ...domain.table.shoe_events import CardShown, CardTaken, ShoeRetired, ShoeShuffled
from ...domain.table.state import Hand
from ..auth.privacy import story_for
from ..context import Context
from ..proof.shoe_proof import check_shoe
from ..replies.coups import CoupRecord
from ..replies.replays import Replay, ReplayStep, StackChange
from . import (
    chip_sentences,  # noqa: F401
    marker_sentences,  # noqa: F401
    table_sentences,  # noqa: F401  (It fills SENTENCES.)
)
from .corrections import check_corrections, tell_corrections
from .dossier import Dossier, expect, gather, name_of
from .mispays import check_mispays, tell_mispays
from .record import record_of
from .scene import SENTENCES, Scene, described
from .showing import Showing


def replay(context: Context, coup: str, customer: str | None = None) -> Replay:
    """A ``customer`` gets only a coup they took part in, without others' private events."""
    dossier = gather(context, coup)
    if customer is None:
        return tell(dossier, texts_of(context, dossier))
    if customer not in dossier.parties():
        raise NotFound("unknown_coup", f"{customer} had no part in {dossier.opened.coup}")
    return story_for(customer, tell(dossier, {}, discreet=True))


def replay_record(context: Context, coup: str) -> CoupRecord:
    return record_of(gather(context, coup))


def texts_of(context: Context, dossier: Dossier) -> dict[str, str]:
    """The staff names and reasons that the story can use."""
    parts = (*dossier.prelude, *dossier.run, *dossier.corrections, *dossier.mispays)
    events = (recorded.event for recorded in parts)
    reasons = {reason for event in events if (reason := getattr(event, "reason", None))}
    return context.texts.staff_names() | (context.texts.notes(reasons) if reasons else {})


def tell(dossier: Dossier, texts: Mapping[str, str], *, discreet: bool = False) -> Replay:
    teller = _Teller(dossier, texts)
    teller.scene.discreet = discreet
    early = [recorded for recorded in dossier.refusals if recorded.version < dossier.run[0].version]
    for recorded in (*early, *dossier.prelude):
        teller.step(recorded)
    teller.part = "coup"
    referee = Referee(teller.scene.table, teller.scene.money, teller.step)
    differences = [
        f"{name_of(difference.recorded)}: {difference.message}"
        for _, events in groupby(dossier.run, lambda recorded: recorded.command)
        for difference in referee.judge(events)
    ]
    hidden = bool(referee.waiting)
    referee.fold_waiting()
    for recorded in dossier.refusals[len(early) :]:
        teller.step(recorded)
    shuffle, fault = _check_shuffle(dossier)
    differences += [fault] if fault else []
    differences += [f"{name_of(at)}: {wrong}" for at, wrong in check_corrections(dossier)]
    differences += [f"{name_of(at)}: {wrong}" for at, wrong in check_mispays(dossier)]
    return {
        **record_of(dossier),
        "corrections": tell_corrections(dossier, texts),
        "mispays": tell_mispays(dossier, texts),
        "steps": teller.steps,
        "stacks": teller.stacks(),
        "shuffle": shuffle,
        # None while cards are face down, because the coup cannot be decided again without them.
        "same_result": False if differences else None if hidden else True,
        "differences": differences,
    }


def _check_shuffle(dossier: Dossier) -> tuple[str, str | None]:
    made = dossier.shoe.event
    if not isinstance(made, ShoeShuffled):
        return "physical", None
    if dossier.retirement is None:
        return "live", None
    cards = [
        (event.position, event.card)
        for event in (recorded.event for recorded in dossier.run)
        if isinstance(event, CardTaken | CardShown) and event.card
    ]
    retired, table = expect(dossier.retirement, ShoeRetired), dossier.table().name
    if retired.cause == "seed_lost":
        return "seed_lost", None
    fault = check_shoe(dossier.charter.venue_id, table, made, retired, dossier.opened.cut, cards)
    return ("wrong", fault[1]) if fault else ("proved", None)


def _shown(dossier: Dossier) -> dict[Hand, list[Card]]:
    ended = dossier.first(CoupEnded)
    hands: dict[Hand, list[Card]] = {}
    for played in expect(ended, CoupEnded).cards if ended else ():
        hands.setdefault(played.hand, []).append(played.card)
    return hands


class _Teller:
    def __init__(self, dossier: Dossier, texts: Mapping[str, str]) -> None:
        table, charter, closed = dossier.table(), dossier.charter, dossier.first(BetsClosed)
        self.scene = Scene(
            money=charter.money,
            calendar=charter.calendar,
            rules=table.rules,
            coup=dossier.opened.coup,
            closed=closed.time if closed else None,
            texts=texts,
            shown=_shown(dossier),
            table=table,
        )
        #: ``before`` the coup opens, the ``coup`` itself, or ``after`` its end.
        self.part = "before"
        self.steps: list[ReplayStep] = []
        self._showing = Showing(self.scene)
        self._before = self._stacks_now()
        self._after: dict[str, int] | None = None
        self._involved: dict[str, None] = {}

    def step(self, recorded: Recorded) -> None:
        event, scene = recorded.event, self.scene
        telling = SENTENCES.get(type(event), described)(event, scene)
        text, *because = (telling,) if isinstance(telling, str) else telling
        self.steps.append(
            {
                "event": recorded.position,
                "version": recorded.version,
                "time": scene.calendar.local(recorded.time).isoformat(),
                "name": event.topic,
                "actor": recorded.actor,
                "customer": getattr(event, "customer", None),
                "part": self.part,
                "text": text,
                "because": because,
                "transfer": event.transfer if isinstance(event, Posting) else None,
                "shows": self._showing.after(event) if self.part == "coup" else {},
            }
        )
        if self.part != "coup":
            return
        if isinstance(event, Posting) and (customer := getattr(event, "customer", None)):
            self._involved[customer] = None
        if isinstance(event, CoupEnded):
            self._involved.update(dict.fromkeys(wager.customer for wager in event.wagers))
            self.part, self._after = "after", self._stacks_now()

    def _stacks_now(self) -> dict[str, int]:
        return {customer: patron.stack for customer, patron in self.scene.table.patrons.items()}

    def stacks(self) -> list[StackChange]:
        """The stack before and after the coup, of each customer whose money moved in it."""
        after, plain = self._after or self._stacks_now(), self.scene.money.plain
        return [
            {
                "customer": customer,
                "before": plain(self._before.get(customer, 0)),
                "after": plain(after.get(customer, 0)),
            }
            for customer in self._involved
        ]
