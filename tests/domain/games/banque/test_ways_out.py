"""No state strands money: somebody goes, the table closes or the shoe ends, at every point."""

import pytest

from croupier.domain.games.banque.events import BidJudged
from croupier.domain.table.coup_events import CagnotteTaken, CoupEnded, CoupSettled, CoupVoided
from croupier.domain.table.floor_events import TenureEnded
from croupier.domain.table.shoe_events import ShoeRetired
from support.banque_felt import ALL_DECIDE, ALL_TIE, BANK_WINS, SIDES_WIN, dealt
from support.felt import refused

#: One walk through every state, each named with the step that reaches it. C2 wins the bank.
WALK = {
    "vacant": lambda t: None,
    "auction": lambda t: (t.offer_bank(), t.bid(1, "500"), t.bid(2, "1000")),
    "no shoe": lambda t: t.close_auction(),
    "uncut": lambda t: t.shuffle(),
    "idle": lambda t: t.cut(),
    "betting": lambda t: (t.stake(1, "900"), t.stake(10, "600")),
    "called": lambda t: t.banco(1),
    "cover": lambda t: (t.withdraw_call(1), t.close_bets()),
    "closed": lambda t: (t.cover(0, accept=False), t.rig(dealt("7 K", "7 K", "6 K"))),
    "right to draw": lambda t: t.deal(),
    "left to draw": lambda t: t.decide(1, False),
    "banker to draw": lambda t: t.decide(10, False),
    "shown": lambda t: t.decide(0, False),
    "run out": lambda t: t.settle(),
    "succession": lambda t: (t.take_bank(0, "1000"), t.pass_bank(0)),
}
STATES = list(WALK)
IN_PLAY = STATES[STATES.index("cover") : STATES.index("run out")]


@pytest.fixture
def reach(vacant):
    def walk(state):
        table = vacant(seated=(1, 2, 10))
        for name in STATES[: STATES.index(state) + 1]:
            WALK[name](table)
        return table

    return walk


def assert_every_unit_returns(table):
    table.close()
    accounts = sum(table.account(customer).balance for customer in ("C1", "C2", "C10"))
    assert accounts + sum(taken.amount for taken in table.events(CagnotteTaken)) == 1_500_000
    assert (table.table.patrons, table.table.tenure, table.table.shoe) == ({}, None, None)


def play_to_the_last_coup(table):
    while table.table.shoe.remaining > table.table.rules.cut_card + 6:
        table.stake(1, "10")
        table.play(ALL_TIE)


@pytest.mark.parametrize("state", STATES)
@pytest.mark.parametrize(
    ("customer", "way"), [("C1", "stand"), ("C10", "exclude"), ("C2", "stand"), ("C2", "exclude")]
)
def test_anyone_may_go_in_any_state_and_their_money_follows(reach, state, customer, way):
    table = reach(state)
    getattr(table, way)(customer)
    assert (customer in table.table.patrons) == (state in IN_PLAY)
    if state in IN_PLAY:
        assert table.turn().customer != customer
        table.play()
        assert isinstance(table.last(), CoupSettled)
    elif state not in ("run out", "succession"):
        assert table.balance(customer) == "5000.00"
    assert customer not in table.table.patrons
    assert table.turn().customer != customer
    assert_every_unit_returns(table)


@pytest.mark.parametrize("state", STATES)
@pytest.mark.parametrize("suspended", [False, True])
def test_the_table_closes_from_any_state_finishing_a_coup_closed_to_bets(reach, state, suspended):
    table = reach(state)
    if suspended:
        table.suspend()
    assert_every_unit_returns(table)
    assert len(table.events(CoupSettled)) == (STATES.index(state) >= STATES.index("cover"))


@pytest.mark.parametrize("state", STATES)
def test_everybody_may_go_in_any_state(reach, state):
    table = reach(state)
    for customer in "C1", "C2", "C10":
        table.stand(customer)
    if state in IN_PLAY:
        table.play()
    assert (table.table.patrons, table.table.tenure, table.table.game_state.offers) == (
        {},
        None,
        None,
    )
    assert_every_unit_returns(table)


@pytest.mark.parametrize("state", STATES[STATES.index("uncut") :])
def test_retiring_the_shoe_ends_the_tenure_once_no_stake_is_down(reach, state):
    table = reach(state)
    if table.table.layout:
        with refused("coup_in_play"):
            table.retire_shoe()
        table.void()
        assert table.stack(1) == "5000.00"
    table.retire_shoe()
    ending = {"run out": "lost", "succession": "retired"}.get(state, "shoe_ended")
    assert table.last(TenureEnded).ended_by == ending
    assert table.waits_for() == ("bid", None)
    assert_every_unit_returns(table)


def test_the_table_closes_while_the_list_is_called_and_opens_with_a_new_list(vacant, preset):
    table = vacant(seated=(1, 2, 10), first_bank="list")
    table.offer_bank()
    assert_every_unit_returns(table)
    table.open(preset, first_bank="list")
    table.sit(5, "10")
    table.offer_bank()
    assert table.waits_for() == ("take_bank", "C5")


@pytest.mark.parametrize(("way", "ending"), [("stand", "stood"), ("exclude", "stood")])
def test_a_banker_who_goes_in_a_coup_is_succeeded_after_it(banque, way, ending):
    table = banque()
    table.stake(1, "100")
    table.close_bets()
    getattr(table, way)("C20")
    table.play(SIDES_WIN)
    assert (table.last(TenureEnded).ended_by, table.balance("C20")) == (ending, "4900.00")
    table.take_bank(1)
    assert (table.bank(), table.seats()["C1"], table.coup) == ("900.00", 0, "T1-1-2")


def test_a_bidder_who_goes_is_passed_over_and_a_failed_auction_begins_again(reach):
    table = reach("auction")
    table.stand(2)
    table.exclude(1)
    table.close_auction()
    assert [bid.verdict for bid in table.events(BidJudged)] == ["left", "left"]
    table.win_auction(10, "10")
    assert table.table.bank.banker == "C10"


def test_a_banker_left_alone_waits_and_may_retire_and_bid_again(banque):
    table = banque(seated=(1,))
    table.stand(1)
    with refused("no_stakes"):
        table.close_bets()
    table.pass_bank(0)
    assert table.stack("C20") == "5000.00"
    table.win_auction("C20", "10")
    assert table.waits_for() == ("shuffle", None)


@pytest.mark.parametrize(
    ("cards", "leaves", "ending"),
    [(BANK_WINS, False, "shoe_ended"), (BANK_WINS, True, "shoe_ended"), (SIDES_WIN, False, "lost")],
)
def test_nobody_refills_or_succeeds_after_the_shoes_last_coup(banque, cards, leaves, ending):
    table = banque(decks=1, cut_card=26)
    play_to_the_last_coup(table)
    table.banco(1)
    table.close_bets()
    if leaves:
        table.stand("C20")
    table.play(cards)
    assert table.last(TenureEnded).ended_by == ending
    assert table.last(ShoeRetired).cause == "dealt_out"
    assert table.waits_for() == ("bid", None)


def test_a_void_coup_that_passes_the_cut_card_ends_the_shoe(banque):
    table = banque(decks=1, cut_card=26)
    play_to_the_last_coup(table)
    table.stake(1, "10")
    table.close_bets()
    table.deal(ALL_DECIDE)
    table.void()
    assert isinstance(table.last(CoupEnded), CoupVoided)
    assert (table.stack("C20"), table.waits_for()) == ("5000.00", ("bid", None))


def test_the_shortest_cut_card_leaves_enough_for_a_coup_of_nine_cards(banque):
    table = banque(decks=1, cut_card=8)
    for cards in [ALL_TIE] * 6 + [dealt("9 K", "2 K", "7 K", "K"), dealt(*["K K"] * 3, "K K K")]:
        table.stake(1, "10")
        table.stake(10, "10")
        table.play(cards)
    assert [played.position for played in table.last().cards] == list(range(44, 53))
    assert table.table.shoe is None
