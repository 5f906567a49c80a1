"""Judging one coup's draws, totals and winner by the engine's own drawing table."""

from collections.abc import Iterator
from functools import lru_cache

from ...domain.cards import is_natural, total
from ...domain.games.punto_banco import draws
from .entries import Entry, Finding, Hand, Winner, show

_RESULTS = {"player": "Player wins", "banker": "Banker wins", "tie": "it is a tie"}


def playable(hand: Hand) -> Hand:
    """The hand as the engine counts it, which is by rank."""
    return tuple(["T" if card == "0" else card for card in hand]) if "0" in hand else hand


@lru_cache(maxsize=10_000)
def _count(cards: Hand) -> int:
    """Of a hand's first two cards, or of its third. A deck has few enough to remember."""
    return total(playable(cards))


def totals(entry: Entry) -> tuple[int, int] | None:
    """From the cards, or failing those from the recorded totals."""
    if player := entry.player:
        banker = entry.banker
        return (
            (_count(player[:2]) + _count(player[2:])) % 10,
            (_count(banker[:2]) + _count(banker[2:])) % 10,
        )
    if entry.had_cards or entry.player_total is None or entry.banker_total is None:
        return None
    return entry.player_total, entry.banker_total


def winner(player: int, banker: int) -> Winner:
    return "tie" if player == banker else "player" if player > banker else "banker"


def result(player: int, banker: int) -> str:
    return f"Player has {player} and Banker has {banker}, so {_RESULTS[winner(player, banker)]}"


def coup_findings(entry: Entry) -> Iterator[Finding]:
    if entry.player:
        for rule, message in _draws(entry):
            yield Finding(entry.row, rule, message)
    counts = totals(entry)
    if counts is None:
        return
    recorded = entry.player_total, entry.banker_total
    if recorded not in (counts, (None, None)):
        hands = (("Player", entry.player), ("Banker", entry.banker))
        if wrong := [
            f"{name}'s {show(hand)} counts {count}, but the log says {said}"
            for (name, hand), count, said in zip(hands, counts, recorded, strict=True)
            if said is not None and said != count
        ]:
            yield Finding(entry.row, "wrong_total", "; ".join(wrong))
    if entry.winner and entry.winner != winner(*counts):
        message = f"{result(*counts)}, but the log says {entry.winner.capitalize()}"
        yield Finding(entry.row, "wrong_winner", message)


def is_lawful(player: Hand, banker: Hand) -> bool:
    return not any(_draws(Entry(0, player, banker)))


def _draws(entry: Entry) -> Iterator[tuple[str, str]]:
    player, banker = playable(entry.player), playable(entry.banker)
    count, bankers = _count(player[:2]), _count(banker[:2])
    if count >= 8 or bankers >= 8:
        if len(player) + len(banker) > 4:
            hands = (("Player", entry.player), ("Banker", entry.banker))
            drew = " and ".join(f"{name} drew {hand[2]}" for name, hand in hands if len(hand) > 2)
            yield "draw_after_natural", f"{natural(player, banker)}, but {drew}"
        return
    if draws.player_draws(count) != (len(player) == 3):
        yield _breach("player", entry.player, draws.player_rule(count))
    third = draws.third_card(player)
    if draws.banker_draws(bankers, third) != (len(banker) == 3):
        yield _breach("banker", entry.banker, draws.banker_rule(bankers, third))


def natural(player: Hand, banker: Hand) -> str:
    name, hand = ("Player", player) if is_natural(player[:2]) else ("Banker", banker)
    return f"{name} has a natural {total(hand[:2])}, which ends the coup"


def _breach(name: str, hand: Hand, rule: str) -> tuple[str, str]:
    if len(hand) == 3:
        return f"{name}_extra_draw", f"{rule}. But {name.capitalize()} drew {hand[2]}"
    return f"{name}_missed_draw", f"{rule}. But {name.capitalize()} took no card"
