"""The run of a coup from a physical shoe, in which no face is known until it is turned."""

from typing import TYPE_CHECKING

from ...cards import total
from ...table import coups
from ...table.game import Turn
from ...table.session import TableSession
from ...table.state import Hand, Table
from . import breaches, custom, stakes
from .coup_events import CustomBreached
from .physical_events import RuleBreached
from .rules import rules_of
from .state import state_of

if TYPE_CHECKING:
    from .game import CustomerBanked


def still_to_deal(game: "CustomerBanked", table: Table) -> tuple[Hand, ...]:
    """The hands that are due a card face down, in order."""
    return (game.hands * 2)[len(table.live_coup.cards) :]


def drawing(table: Table) -> Hand | None:
    """The hand that has asked for a third card, and has not yet had it."""
    coup, decisions = table.live_coup, state_of(table).decisions
    return next((h for h, drew in decisions.items() if drew and len(coup.hand(h)) == 2), None)


def awaited(game: "CustomerBanked", table: Table) -> Turn | None:
    """Once the stakes are fixed, the coup's next step. None when only settling is left."""
    coup = table.live_coup
    if due := still_to_deal(game, table):
        return Turn("deal_down", hand=due[0])
    if hand := drawing(table):
        return Turn("card", hand=hand)
    if hand := breaches.undecided(coup.faces(game.hands), state_of(table).decisions):
        holder = coup.holders[hand]
        if table.is_absent(holder):
            return Turn("decide_for", hand=hand)
        return Turn("draw", holder, hand)
    return Turn("turn_hand", hand=coup.face_down[0].hand) if coup.face_down else None


def go_on(game: "CustomerBanked", session: TableSession) -> None:
    """After any step: judge a coup that is complete, or void one that needs a card too many."""
    table = session.table
    if awaited(game, table) is None:
        _judge(game, session)
    elif table.live_shoe.remaining <= 0 and game.needs_card(table):
        coups.end_void(session, "out_of_cards")


def _judge(game: "CustomerBanked", session: TableSession) -> None:
    table = session.table
    coup, state, rules = table.live_coup, state_of(table), rules_of(table)
    hands = coup.faces(game.hands)
    play = breaches.Play(hands, state.decisions, state.by_dealer, stakes.on_layout(table))
    faults = breaches.faults(game, rules, play)
    for hand, cards in hands.items():
        count, drew, holder = total(cards[:2]), state.decisions.get(hand), coup.holders[hand]
        if hand in faults:
            session.record(
                RuleBreached(
                    coup=coup.id,
                    hand=hand,
                    customer=holder,
                    total=count,
                    drew=drew,
                    fault=faults[hand],
                    ruling=rules.forbidden_draw,
                )
            )
        elif hand != "banker" and drew is not None and drew not in custom.punter_choices(count):
            session.record(
                CustomBreached(coup=coup.id, hand=hand, customer=holder, total=count, drew=drew)
            )
    if faults and rules.forbidden_draw == "void":
        coups.end_void(session, "forbidden_draw")
