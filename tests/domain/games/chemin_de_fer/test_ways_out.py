"""No state strands money: whoever goes, and whatever stops, at every point of the game."""

import pytest

from croupier.domain.games.banked.coup_events import DrawDecided
from croupier.domain.table.coup_events import CoupSettled
from croupier.domain.table.floor_events import TenureEnded
from croupier.domain.table.game import Turn
from support.banked_felt import BANKER_WINS, PUNTERS_WIN, TIE, two_cards
from support.felt import EUR, refused

#: Each state, from the one before it. Seat 1 banks 100.00, and seat 2 loses it all as punter.
STEPS = {
    "waiting": lambda table: None,
    "offered": lambda table: table.offer_bank(),
    "banking": lambda table: table.take_bank(1, "100.00"),
    "called": lambda table: table.banco(2),
    "staked": lambda table: (table.withdraw_call(2), table.stake(2, "120.00")),
    "cover": lambda table: table.close_bets(),
    "closed": lambda table: table.cover(1, accept=False),
    "tied": lambda table: table.deal(TIE),
    "riding": lambda table: table.settle(),
    "closed_again": lambda table: table.close_bets(),
    "punter_to_draw": lambda table: table.deal(two_cards(4, 7, "K")),
    "banker_to_draw": lambda table: table.decide(2, draw=True),
    "complete": lambda table: table.decide(1, draw=False),
    "settled": lambda table: table.settle(),
    "suite": lambda table: table.pass_bank(1),
}
STATES = list(STEPS)
IN_PLAY = STATES[STATES.index("cover") : STATES.index("settled")]
#: From these, the stake is lost in the end.
LOST = STATES[STATES.index("cover") :]
every_state = pytest.mark.parametrize("state", STATES)


@pytest.fixture
def table(chemin_de_fer, preset, state):
    table = chemin_de_fer(preset, banker=None, seated=(1, 2, 3), ties="ride")
    table.rig(f"{TIE} {two_cards(4, 7, 'K')}")
    for name in STATES[: STATES.index(state) + 1]:
        STEPS[name](table)
    return table


def finish(table):
    while table.table.stakes_in_play:
        if table.turn().action == "resume":
            table.resume()
        table.play()


def worth(table, customer):
    """All that a customer has: in their account, their stack and their bank."""
    patron, bank = table.table.patrons.get(customer), table.table.tenure
    at_table = patron.stack + sum(patron.stakes.values()) if patron else 0
    banked = bank.balance if bank and bank.banker == customer else 0
    return EUR.plain(table.account(customer).balance + at_table + banked)


def due(preset, lost):
    banker = {"club": "1100.00", "casino": "1095.00"}[preset]
    return {"C1": banker, "C2": "900.00"} if lost else {"C1": "1000.00", "C2": "1000.00"}


@every_state
@pytest.mark.parametrize("way", ["stand", "exclude"])
@pytest.mark.parametrize("customer", ["C1", "C2"], ids=["banker", "punter"])
def test_whoever_goes_gets_their_money_once_it_is_out_of_play(table, preset, state, customer, way):
    getattr(table, way)(customer)
    assert (customer in table.table.patrons) == (state in IN_PLAY)
    assert table.turn().customer != customer
    finish(table)

    assert customer not in table.table.patrons
    assert table.balance(customer) == due(preset, state in LOST)[customer]
    assert {each: worth(table, each) for each in ("C1", "C2")} == due(preset, state in LOST)


@every_state
def test_closing_finishes_a_closed_coup_and_returns_everything_else(table, preset, state):
    table.close()

    # Closing deals no further coup, so a stake that ties or rides comes back.
    lost = state in STATES[STATES.index("closed_again") :]
    assert {each: table.balance(each) for each in ("C1", "C2")} == due(preset, lost)
    assert (table.table.patrons, table.banker(), table.turn()) == ({}, None, Turn("open"))


@every_state
def test_a_suspension_returns_open_bets_and_lets_a_closed_coup_finish(table, preset, state):
    table.suspend()
    assert bool(table.stakes()) == (state in IN_PLAY)
    assert not (table.table.game_state.calls)
    if table.table.bets_closed:
        table.play()
    assert table.turn() == Turn("resume")
    with refused("table_suspended"):
        table.stake(3, "1.00")
    finish(table)

    assert {each: worth(table, each) for each in ("C1", "C2")} == due(preset, state in LOST)


@every_state
def test_a_shoe_is_retired_only_between_coups_and_the_game_goes_on(table, preset, state):
    if table.table.coup:
        with refused("coup_in_play"):
            table.retire_shoe()
        table.void()
        assert (table.stakes(), table.bank()) == ({}, "100.00")
    before = (table.banker(), table.offered(), table.stakes())
    table.retire_shoe()
    table.new_shoe()

    assert (table.banker(), table.offered(), table.stakes()) == before
    assert table.coup == "T1-2-1"


@pytest.mark.parametrize("state", ["banking", "riding"])
@pytest.mark.parametrize(("way", "cause"), [("stand", "stood"), ("exclude", "stood")])
def test_a_banker_who_goes_leaves_la_suite_on_offer(table, way, cause):
    getattr(table, way)(1)
    finish(table)

    ended = table.last(TenureEnded)
    assert (ended.ended_by, table.offered()) == (cause, ("C2", "suite"))
    assert table.table.game_state.offers.amount == ended.closing


@pytest.mark.parametrize("state", ["punter_to_draw"])
def test_the_log_says_that_the_dealer_played_for_those_who_went(table):
    table.stand(1)
    table.exclude(2)

    decided = [(each.customer, each.by_dealer) for each in table.events(DrawDecided)]
    assert (decided, table.turn()) == ([("C2", True), ("C1", True)], Turn("settle"))


@pytest.mark.parametrize("state", ["riding"])
def test_everybody_may_go_between_shoes_while_stakes_ride(table):
    table.retire_shoe()
    for seat in (1, 2, 3):
        table.stand(seat)
    table.new_shoe()
    table.play(PUNTERS_WIN)

    assert [table.balance(each) for each in ("C1", "C2")] == ["900.00", "1100.00"]
    assert (table.table.patrons, table.turn()) == ({}, Turn("offer_bank"))


@pytest.mark.parametrize("state", ["banking"])
def test_the_last_customer_may_wait_or_take_the_bank_back(table):
    table.stand(2)
    table.stand(3)
    assert table.turn() == Turn("bet")
    table.pass_bank(1)
    assert (table.offered(), table.stack(1)) == (("C1", "fresh"), "1000.00")
    table.stand(1)

    assert (table.balance("C1"), table.turn()) == ("1000.00", Turn("offer_bank"))


@pytest.mark.parametrize(
    ("cards", "offered"), [(PUNTERS_WIN, ("C2", "fresh")), (BANKER_WINS, ("C2", "suite"))]
)
def test_the_banker_may_go_during_the_shoes_last_coup(chemin_de_fer, preset, cards, offered):
    table = chemin_de_fer(preset, decks=1, cut_card=26, cagnotte_percent="0")
    for _ in range(6):
        table.stake(3, "10.00")
        table.play(BANKER_WINS)
    table.stake(3, "10.00")
    table.close_bets()
    table.stand(1)
    table.play(cards)

    assert (table.table.shoe, table.offered()) == (None, offered)
    assert table.account("C1").balance == 90000 + table.last(CoupSettled).bank_after
