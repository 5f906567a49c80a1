"""Dealing errors with a physical shoe: a card too many, and a result that the shoe disputes.

A card that is kept for the next coup waits in ``Shoe.drawn_early``. It keeps its position, and is
submitted or burned like any other card when its turn comes.
"""

from typing import Literal

from ...cards import Card, is_pair, total
from ...corrections.coups import Played
from ...events import Event, Value
from ...refusal import Refusal
from ...replay.actions import begins
from ...table import coups, moves, physical_shoe
from ...table.session import TableSession
from ...table.shoe_events import Entry
from ...table.state import Shoe, Table
from .rules import Overdraw, PuntoBancoRules, rules_of

#: Every coup takes four cards, so this many are all used by the next one.
MAX_DRAWN_EARLY = 4

#: ``no_result``: the shoe ended the coup by force, or the table's cards are not complete.
Winner = Literal["player", "banker", "tie", "no_result"]


class CardOverdrawn(Event):
    """A card too many left the shoe. ``card`` is null unless its face was exposed."""

    topic = "table.card_overdrawn"

    shoe: int
    position: int
    card: Card | None
    entry: Entry
    reason: str
    #: What the house rule does with it.
    outcome: Overdraw
    #: The number of the coup that takes no bets because of it.
    no_bets_coup: int | None

    def apply(self, table: Table) -> None:
        shoe = table.live_shoe
        shoe.drawn_early.append(self.card)
        shoe.no_bets_coup = self.no_bets_coup or shoe.no_bets_coup


class OverdrawTakenBack(Event):
    """The latest card kept for the next coup was recorded in error, and never left the shoe."""

    topic = "table.overdraw_taken_back"

    shoe: int
    position: int
    reason: str

    def apply(self, table: Table) -> None:
        table.live_shoe.drawn_early.pop()


class Reading(Value):
    """A coup's result as an electronic shoe gives it. A pair is null where it was not given."""

    winner: Winner
    player_pair: bool | None = None
    banker_pair: bool | None = None


class ShoeResultDiffered(Event):
    """An electronic shoe's own result is not what the recorded cards give. No money moved."""

    topic = "table.shoe_result_differed"

    coup: str
    by_shoe: Reading
    by_cards: Reading


def _physical_shoe(table: Table) -> Shoe:
    if not rules_of(table).physical_shoe:
        raise Refusal("wrong_kind_of_shoe", f"{table.name} deals from a committed shoe")
    return table.live_shoe


def _next_to_bet(table: Table) -> int:
    """The number of the first coup whose bets have not closed."""
    is_betting = table.coup is not None and not table.bets_closed
    return table.live_shoe.coups + (0 if is_betting else 1)


def overdraw(session: TableSession, card: Card | None, entry: Entry, reason: str) -> None:
    """Record a card that left the shoe when no hand was due one."""
    table = session.table
    shoe, rules = _physical_shoe(table), rules_of(table)
    if not table.shoe_is_ready:
        raise Refusal("shoe_not_ready", "submit the card that is shown for the burn first")
    if table.bets_closed and not coups.is_complete(table):
        raise Refusal("card_is_due", f"{table.coup_id} is due a card: submit this one, or burn it")
    if shoe.remaining <= len(shoe.drawn_early):
        raise Refusal("out_of_cards", f"every card of shoe {shoe.number} has been drawn")
    if len(shoe.drawn_early) == MAX_DRAWN_EARLY:
        raise Refusal(
            "too_many_cards", f"at most {MAX_DRAWN_EARLY} cards wait for a coup; burn them first"
        )
    stops_bets = card is not None and rules.no_bets_after_exposed_card
    session.record(
        CardOverdrawn(
            shoe=shoe.number,
            position=shoe.next_position + len(shoe.drawn_early),
            card=card,
            entry=entry,
            reason=reason,
            outcome=rules.card_too_many,
            no_bets_coup=_next_to_bet(table) if stops_bets else None,
        )
    )
    if stops_bets and not table.bets_closed:
        moves.return_all_stakes(session, "exposed_card")
    if rules.card_too_many == "burned":
        physical_shoe.burn_card(session, card, entry, reason)


def take_back_overdraw(session: TableSession, reason: str) -> None:
    shoe = _physical_shoe(session.table)
    if not shoe.drawn_early:
        raise Refusal("no_card_waits", f"no card waits for the next coup at {session.table.name}")
    position = shoe.next_position + len(shoe.drawn_early) - 1
    session.record(OverdrawTakenBack(shoe=shoe.number, position=position, reason=reason))


def require_bets_taken(table: Table) -> None:
    shoe = table.live_shoe
    # An exposed card still waits if the coup with no bets was void before it was dealt.
    known = rules_of(table).no_bets_after_exposed_card and any(shoe.drawn_early)
    if known or shoe.no_bets_coup == _next_to_bet(table):
        raise Refusal(
            "no_bets_this_coup", f"a card was exposed, so {table.coup_id} is dealt with no bets"
        )


def reading_of(player: list[Card], banker: list[Card]) -> Reading:
    lead = total(banker) - total(player)
    return Reading(
        winner="banker" if lead > 0 else "player" if lead < 0 else "tie",
        player_pair=is_pair(player),
        banker_pair=is_pair(banker),
    )


def require_difference(coup: str, by_shoe: Reading, by_cards: Reading) -> None:
    if all(said is None or said == getattr(by_cards, name) for name, said in by_shoe):
        raise Refusal("results_agree", f"that is the result that the cards of {coup} give")


def flag_result(session: TableSession, coup: str, by_shoe: Reading) -> None:
    table = session.table
    _physical_shoe(table)
    coups.require_closed(table, coup)
    by_cards = Reading(winner="no_result")
    if coups.is_complete(table):
        by_cards = reading_of(table.live_coup.showing("player"), table.live_coup.showing("banker"))
    require_difference(coup, by_shoe, by_cards)
    session.record(ShoeResultDiffered(coup=coup, by_shoe=by_shoe, by_cards=by_cards))


def late_flag(played: Played, by_shoe: Reading) -> ShoeResultDiffered:
    """For a coup that has been settled already."""
    if not isinstance(played.rules, PuntoBancoRules) or not played.rules.physical_shoe:
        raise Refusal("wrong_kind_of_shoe", f"{played.coup} was not physical punto banco")
    cards = played.settlement.cards
    by_cards = reading_of(
        [dealt.card for dealt in cards if dealt.hand == "player"],
        [dealt.card for dealt in cards if dealt.hand == "banker"],
    )
    require_difference(played.coup, by_shoe, by_cards)
    return ShoeResultDiffered(coup=played.coup, by_shoe=by_shoe, by_cards=by_cards)


def _flag_again(session: TableSession, event: ShoeResultDiffered) -> None:
    if event.coup == session.table.coup_id:
        flag_result(session, event.coup, event.by_shoe)
    else:  # The table no longer has that coup's cards. Verifying looks them up.
        session.record(event)


#: For replay: the action that each of these events begins.
ACTIONS = (
    begins(CardOverdrawn, lambda s, e: overdraw(s, e.card, e.entry, e.reason))
    | begins(OverdrawTakenBack, lambda s, e: take_back_overdraw(s, e.reason))
    | begins(ShoeResultDiffered, _flag_again)
)
