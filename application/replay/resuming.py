"""A table's state from a coup's opening, which restates it, and with no earlier play."""

from collections.abc import Callable
from typing import cast

from ...domain.events import Recorded
from ...domain.table.coup_events import CoupOpened
from ...domain.table.floor_events import RulesChanged
from ...domain.table.restatement import resume
from ...domain.table.shoe_events import ShoeLoaded, ShoeShuffled
from ...domain.table.state import Table
from .dossier import expect


def table_before(opening: Recorded, event_at: Callable[[str, int], Recorded]) -> Table:
    """The table just before that event, but for its timers, which an opening does not restate."""
    opened = expect(opening, CoupOpened)
    rules = expect(event_at(opening.stream, opened.rules_version), RulesChanged)
    made = expect(event_at(opening.stream, opened.shoe_version), ShoeShuffled, ShoeLoaded)
    return resume(opened, opening.version, rules, cast(ShoeShuffled | ShoeLoaded, made))
