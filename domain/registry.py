"""The known events, aggregates and games. A stored name is looked up here, never imported."""

from collections.abc import Iterable

from .accounts import account, exclusion, imports, safeguards
from .corrections import dispute
from .corrections import events as corrections
from .days import audit, day
from .events import Event, Posting
from .exclusion import entries, matches
from .games import BUILT_IN
from .guests import cage, guest
from .markers import marker
from .markers import postings as marker_postings
from .mispays import at_table as mispays_at_table
from .mispays import events as mispays
from .table import bank, chip_events, count, coup_events, floor_events, shoe_events
from .table.catalogue import EDITIONS, GAMES, HANDS, SPOTS
from .table.game import Game, events_in
from .table.rules import Rules
from .venue import (
    access,
    controls,
    credentials,
    provider_links,
    quarantine,
    receipt,
    slips,
    staff,
    venue,
    witnesses,
)

_MODULES = (
    venue,
    staff,
    credentials,
    provider_links,
    account,
    safeguards,
    imports,
    exclusion,
    entries,
    matches,
    guest,
    cage,
    floor_events,
    chip_events,
    shoe_events,
    coup_events,
    bank,
    count,
    dispute,
    corrections,
    mispays,
    mispays_at_table,
    access,
    receipt,
    quarantine,
    witnesses,
    controls,
    slips,
    day,
    audit,
    marker,
    marker_postings,
)

EVENTS: dict[str, type[Event]] = {}
#: The events that post a transfer.
POSTINGS: set[type[Event]] = set()
#: How the name of the stream that holds an event begins, by the event's stored name.
STREAM_OF: dict[str, str] = {}
#: The presets of each game's latest edition. The first is its default.
PRESETS: dict[str, dict[str, Rules]] = {}


def register(game: Game) -> None:
    """Add a game, or the next edition of one. Call it before opening a venue that plays it."""
    latest = GAMES.get(game.name)
    due = latest.edition + 1 if latest else 1
    if game.edition != due:
        raise ValueError(f"the next edition of {game.name} is {due}, not {game.edition}")
    if latest and game.state is not latest.state:
        raise ValueError("editions share one state class, since an open table can change edition")
    if {rules.game for rules in game.presets.values()} != {game.name}:
        raise ValueError(f"{game.name} needs a preset, and each must name it as its game")
    for event in game.events:
        if not event.topic.startswith("table.") or EVENTS.get(event.topic, event) is not event:
            raise ValueError(f"{event.topic} must be an unused name that starts with 'table.'")
    _add_events(game.events)
    EDITIONS[game.name, game.edition] = GAMES[game.name] = game
    HANDS.update(dict.fromkeys(game.hands))
    SPOTS.update(dict.fromkeys(game.spots))
    PRESETS[game.name] = {
        name: rules.model_copy(update={"edition": game.edition})
        for name, rules in game.presets.items()
    }


def _add_events(events: Iterable[type[Event]]) -> None:
    for event in events:
        EVENTS[event.topic] = event
        STREAM_OF[event.topic] = event.topic.partition(".")[0] + ":"
        if issubclass(event, Posting):
            POSTINGS.add(event)


_add_events(events_in(*_MODULES))
for _game in BUILT_IN:
    register(_game)
