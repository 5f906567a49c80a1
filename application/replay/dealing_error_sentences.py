"""Sentences for dealing errors."""

from ...domain.games.punto_banco import dealing_errors as errors
from .scene import Scene, Telling, tells

_WINNERS = {
    "player": "Player wins",
    "banker": "Banker wins",
    "tie": "a tie",
    "no_result": "no result",
}


@tells(errors.CardOverdrawn)
def _overdrawn(e: errors.CardOverdrawn, s: Scene) -> Telling:
    face = f"exposed as {e.card}" if e.card else "face down"
    text = f"Position {e.position}: a card too many is drawn, {face}.{s.reason(e.reason)}"
    outcome = "is burned" if e.outcome == "burned" else "opens the next coup"
    no_bets = [f"By the house rule, coup {e.no_bets_coup} takes no bets"] if e.no_bets_coup else []
    return text, f"By the house rule, it {outcome}", *no_bets


@tells(errors.OverdrawTakenBack)
def _taken_back(e: errors.OverdrawTakenBack, s: Scene) -> Telling:
    return f"Position {e.position}: the card too many was recorded in error.{s.reason(e.reason)}"


def _in_words(reading: errors.Reading) -> str:
    pairs = (("Player", reading.player_pair), ("Banker", reading.banker_pair))
    return ", ".join([_WINNERS[reading.winner], *(f"{hand} pair" for hand, has in pairs if has)])


@tells(errors.ShoeResultDiffered)
def result_differed(e: errors.ShoeResultDiffered, s: Scene) -> Telling:
    return (
        f"The shoe's own result for {e.coup} differs: {_in_words(e.by_shoe)}.",
        f"The recorded cards give: {_in_words(e.by_cards)}",
        "The coup is paid by the recorded cards",
    )
