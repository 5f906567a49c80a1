"""A result that the shoe disputes is set against the cards that its coup really had."""

from collections.abc import Iterator

from .....domain.games.punto_banco.dealing_errors import ShoeResultDiffered, late_flag
from .....domain.refusal import Refusal
from ..coup_runs import coup_run, played_in
from .judged import Breach, Judged

#: The events that this check looks at.
EVENTS = (ShoeResultDiffered,)


def late_flags(command: Judged) -> Iterator[Breach]:
    """A flag during its coup is judged with the rest of that coup's play."""
    for recorded, event in command.of(ShoeResultDiffered):
        run = coup_run(command.snapshot, event.coup)
        played = played_in(command.snapshot, run)
        if played and run[-1].position < recorded.position:
            try:
                if event != late_flag(played, event.by_shoe):
                    yield recorded, f"it misstates what the cards of {event.coup} give"
            except Refusal as refusal:
                yield recorded, f"the rules refuse this ({refusal})"
