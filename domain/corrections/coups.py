"""Working out a corrected coup's result, and who gains or loses by the correction."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from .. import ledger
from ..cards import Card, total
from ..events import Event
from ..refusal import Refusal
from ..table.bank import HOUSE
from ..table.catalogue import GAMES
from ..table.coup_events import (
    CagnotteTaken,
    CommissionCharged,
    CoupOpened,
    CoupSettled,
    PlayedCard,
    StakeLost,
    Wager,
    WinningsPaid,
)
from ..table.game import edition_of
from ..table.rules import Rules
from .events import Change, Settlement


@dataclass(frozen=True)
class Played:
    """A settled coup as it was played."""

    coup: str
    banker: str
    rules: Rules
    #: Its nets and levy are summed from the transfers, since those are what a correction undoes.
    settlement: Settlement
    open_bank: bool = False
    #: The events in it that only its game records, such as decisions to draw.
    game_events: tuple[Event, ...] = ()


def as_played(opened: CoupOpened, rules: Rules, events: Iterable[Event]) -> Played | None:
    """None unless the events after ``opened`` settle the coup."""
    nets, levy = Counter[tuple[str, str]](), 0
    own_kinds, own = edition_of(rules).events, []
    for event in events:
        if type(event) in own_kinds:
            own.append(event)
        if isinstance(event, WinningsPaid):
            nets[event.customer, event.spot] += event.amount
        if isinstance(event, StakeLost | CommissionCharged):
            nets[event.customer, event.spot] -= event.amount
        if isinstance(event, CommissionCharged | CagnotteTaken):
            levy += event.amount
        if isinstance(event, CoupSettled):
            settlement = Settlement(
                void=False,
                cards=event.cards,
                totals=event.totals,
                results=event.results,
                wagers=tuple(_with_net(w, nets[w.customer, w.spot]) for w in event.wagers),
                levy=levy,
            )
            return Played(
                opened.coup, opened.banker, rules, settlement, bool(event.open_bank), tuple(own)
            )
    return None


def _with_net(wager: Wager, net: int) -> Wager:
    return wager.model_copy(update={"net": net})


def voided(now: Settlement) -> Settlement:
    wagers = tuple(_with_net(wager, 0) for wager in now.wagers)
    return Settlement(void=True, cards=now.cards, totals={}, results={}, wagers=wagers, levy=0)


def resettled(played: Played, now: Settlement, faces: Sequence[Card]) -> Settlement:
    """Deal ``faces`` and pay again, by the coup's own edition. Cards left over are ignored."""
    rules, coup = played.rules, played.coup
    game = edition_of(rules)
    if not game.fixed_draws and not rules.physical_shoe:
        able = " or ".join(name.replace("_", " ") for name in GAMES if GAMES[name].fixed_draws)
        raise Refusal(
            "wrong_game",
            f"only {able} can be settled again, unless the shoe is physical; void the coup instead",
        )
    if not rules.physical_shoe and list(faces) != [dealt.card for dealt in now.cards]:
        raise Refusal("committed_shoe", f"the cards of {coup} were fixed by its shoe's commitment")
    cards = _dealt_again(played, faces) if game.fixed_draws else _read_again(played, faces)
    hands = _hands(played, cards)
    forbidden_play(played, cards)
    wagers, levy = [], 0
    for wager in now.wagers:
        outcomes = list(game.outcomes(rules, hands, wager.spot, wager.stake))
        commission = sum(outcome.commission for outcome in outcomes)
        wagers.append(_with_net(wager, sum(outcome.gain for outcome in outcomes) - commission))
        levy += commission
    if (win := -sum(wager.net for wager in wagers) - levy) > 0:
        levy += game.cagnotte_under(rules, win, open_bank=played.open_bank)
    return Settlement(
        void=False,
        cards=tuple(cards),
        totals={name: total(held) for name, held in hands.items()},
        results=game.results(hands),
        wagers=tuple(wagers),
        levy=levy,
    )


def _dealt_again(played: Played, faces: Sequence[Card]) -> list[PlayedCard]:
    """The drawing rules say which hand gets each card."""
    game = edition_of(played.rules)
    positions, cards = [dealt.position for dealt in played.settlement.cards], list[PlayedCard]()
    while hand := game.next_hand(_hands(played, cards)):
        if len(cards) == len(faces):
            raise Refusal(
                "card_needed",
                f"{hand.title()} would draw; give the next card from the shoe, "
                f"or void {played.coup}",
            )
        position = positions[len(cards)] if len(cards) < len(positions) else cards[-1].position + 1
        cards.append(PlayedCard(position=position, hand=hand, card=faces[len(cards)]))
    return cards


def _read_again(played: Played, faces: Sequence[Card]) -> list[PlayedCard]:
    """People chose the draws, so each card stays in the hand that had it."""
    dealt = played.settlement.cards
    if len(faces) < len(dealt):
        raise Refusal("card_needed", f"{played.coup} had {len(dealt)} cards")
    return [one.model_copy(update={"card": face}) for one, face in zip(dealt, faces, strict=False)]


def _hands(played: Played, cards: Sequence[PlayedCard]) -> dict[str, list[Card]]:
    names = edition_of(played.rules).hands
    return {name: [one.card for one in cards if one.hand == name] for name in names}


def forbidden_play(played: Played, cards: Sequence[PlayedCard]) -> list[str]:
    """In words, the choices that the rules forbade by these cards. Refuses if it cannot stand."""
    game, wagers = edition_of(played.rules), played.settlement.wagers
    if game.fixed_draws:
        return []
    return game.check_faces(played.rules, _hands(played, cards), wagers, played.game_events)


def changes(played: Played, old: Settlement, new: Settlement) -> tuple[Change, ...]:
    """They sum to zero: whoever banked the coup bears what the punters and the levy gain."""
    gains = Counter[str]()
    for sign, settlement in ((-1, old), (1, new)):
        for wager in settlement.wagers:
            gains[wager.customer] += sign * wager.net
    house_banked = played.banker == HOUSE
    gains[ledger.COMMISSION if house_banked else ledger.CAGNOTTE] = new.levy - old.levy
    gains[ledger.CORRECTIONS if house_banked else played.banker] = -gains.total()
    return as_changes(gains)


def as_changes(gains: Mapping[str, int]) -> tuple[Change, ...]:
    return tuple(Change(party=party, amount=amount) for party, amount in gains.items() if amount)


def is_customer(party: str) -> bool:
    """Whether the party has an account. The others are guests, and the house's ledger accounts."""
    return ":" not in party and not ledger.is_guest(party)
