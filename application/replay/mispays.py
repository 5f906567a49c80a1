"""Describes a coup's mispays, and checks each against the coup."""

from collections.abc import Iterator, Mapping, Sequence

from ...domain.corrections.coups import Played
from ...domain.events import Recorded
from ...domain.mispays import events
from ...domain.mispays.at_table import MispayPostedAtTable
from ...domain.mispays.events import MispayRecorded, Mispays, MispayStatusChanged
from ...domain.refusal import CroupierError, Refusal
from ...domain.table.coup_events import BetsClosed, CoupOpened
from ..replies.mispays import MispayView
from .dossier import Dossier
from .scene import Scene, Telling, tells, words


@tells(MispayPostedAtTable)
def _posted(e: MispayPostedAtTable, s: Scene) -> Telling:
    way = f"from {_place(e.debit)} to {_place(e.credit)}"
    return f"{s.sum(e.amount)} moves {way}, for a mispay on {e.coup}."


def _place(account: str) -> str:
    kind, owner = account.partition(":")[0], account.rpartition(":")[2]
    places = {"bank": "the bank", "chips": "chips off the table", "house": "the house"}
    return places.get(kind, f"{owner}'s {kind}")


def tell_mispays(dossier: Dossier, texts: Mapping[str, str]) -> list[MispayView]:
    """Oldest first, with those that were taken back."""
    plain, local = dossier.charter.money.plain, dossier.charter.calendar.local
    told: list[MispayView] = []
    latest: dict[str, MispayView] = {}
    for recorded in dossier.mispays:
        event = recorded.event
        if isinstance(event, MispayRecorded):
            done = "Recorded"
            latest[event.customer] = {
                "customer": event.customer,
                "owed": plain(event.owed),
                "paid": plain(event.paid),
                "difference": plain(event.owed - event.paid),
                "status": "open",
                "dealer": event.dealer,
                "history": [],
            }
            told.append(latest[event.customer])
        elif isinstance(event, MispayStatusChanged) and event.customer in latest:
            done = "Reopened" if event.status == "open" else words(event.status).capitalize()
            latest[event.customer]["status"] = event.status
        else:
            continue
        why = f" Reason: “{texts[event.reason]}”" if event.reason and event.reason in texts else ""
        when = f"{local(recorded.time):%Y-%m-%d %H:%M:%S}"
        latest[event.customer]["history"].append(f"{done} by {recorded.actor} at {when}.{why}")
    return told


def check_mispays(dossier: Dossier) -> Iterator[tuple[Recorded, str]]:
    file = Mispays(name=dossier.opened.coup)
    for recorded in dossier.mispays:
        if fault := fault_in(recorded, file, dossier.played(), dossier.run):
            yield recorded, fault
        file.fold(recorded)


def fault_in(
    recorded: Recorded, file: Mispays, played: Played | None, run: Sequence[Recorded]
) -> str | None:
    """``file`` is as it was before the event, and ``run`` is the coup's own events."""
    event = recorded.event
    try:
        if getattr(event, "coup", file.name) != file.name:
            return f"it is among the mispays of {file.name}, but names another coup"
        if isinstance(event, MispayStatusChanged):
            events.require_change(file, event.customer, event.status)
        elif isinstance(event, MispayRecorded):
            if played is None or run[-1].position > recorded.position:
                raise Refusal("coup_not_settled", f"{file.name} had not been settled")
            events.require_recordable(file, event.customer, event.owed, event.paid)
            opened = next(one.event for one in run if isinstance(one.event, CoupOpened))
            dealers = [one.event.dealer for one in run if isinstance(one.event, BetsClosed)]
            due = (events.owed_to(played, event.customer), opened.banker, opened.tenure, dealers)
            if (event.owed, event.banker, event.tenure, [event.dealer]) != due:
                return f"the mispay's amount owed, banker or dealer is not that of {file.name}"
    except CroupierError as refusal:
        return f"the rules refuse this mispay ({refusal})"
    return None
