"""Testing a profile on a history's first rounds. Most of them faulty may be the profile's fault."""

from collections.abc import Callable
from dataclasses import replace
from itertools import islice

from ....application.hand_logs.checker import faulty_rows
from ....application.hand_logs.entries import Entry
from ....domain.games.punto_banco.rules import PuntoBancoRules
from ....domain.refusal import BadInput
from ..options import AuditOptions
from .history import History

_ENTRIES_TRIED = 400
_FEWEST_MENDED = 10


def refuse_misreading(history: History, options: AuditOptions, rules: PuntoBancoRules) -> None:
    """A person who names the pay table gets the findings by it, however many they are."""
    entries = list(islice(history.entries(), _ENTRIES_TRIED))
    faulty, _ = faulty_rows(entries, rules)
    if faulty < _FEWEST_MENDED or options.preset:
        return
    readings: dict[str, Callable[[Entry], Entry]] = {
        "the two hands are the other way round": _swapped,
        "payouts include the stake": lambda entry: _plus_stakes(entry, -1),
        "payouts leave out the stake": lambda entry: _plus_stakes(entry, 1),
    }
    for supposes, changed in readings.items():
        left, _ = faulty_rows(map(changed, entries), rules)
        if faulty >= 3 * left and faulty - left >= _FEWEST_MENDED:
            raise BadInput(
                "ambiguous_reading",
                f"by the profile {history.profile.name}, {faulty} of the first coups and bets are "
                f"faulty, and {left} if {supposes}; say so in a profile of your own, or give "
                f"--preset {rules.preset} to see the findings",
            )


def _swapped(entry: Entry) -> Entry:
    return replace(entry, player=entry.banker, banker=entry.player)


def _plus_stakes(entry: Entry, stakes: int) -> Entry:
    wager = entry.wager
    return replace(entry, wager=wager and wager._replace(net=wager.net + stakes * wager.stake))
