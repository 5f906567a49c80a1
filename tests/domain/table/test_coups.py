import pytest

from croupier.domain.table import floor
from croupier.domain.table.coup_events import BetRefused, BetsClosed, CoupVoided
from support.felt import BANKER_WINS, PLAYER_WINS, refused


def test_the_table_says_what_it_waits_for(felt):
    table = felt()
    steps = [
        lambda: table.open("mini", "100.00"),
        table.shuffle,
        table.cut,
        table.close_bets,
        table.deal,
        table.settle,
        table.suspend,
    ]
    waits = [table.turn().action]
    for step in steps:
        step()
        waits.append(table.turn().action)

    assert waits == ["open", "shuffle", "cut", "bet", "deal", "settle", "bet", "resume"]


def test_limits_apply_to_a_customers_whole_stake_on_a_spot(punto_banco):
    table = punto_banco(minimum="10.00", maximum="100.00")
    with refused("bet_below_minimum", "table T1 takes at least 10.00 on Banker"):
        table.stake(seat=1, amount="9.99", spot="banker")
    table.stake(seat=1, amount="10.00", spot="banker")
    table.stake(seat=1, amount="0.01", spot="banker")
    with refused("bet_above_maximum", "table T1 takes at most 100.00 on Banker"):
        table.stake(seat=1, amount="90.00", spot="banker")
    table.stake(seat=1, amount="100.00", spot="player")
    table.stake(seat=2, amount="100.00", spot="banker")

    assert table.stakes() == {1: "110.01", 2: "100.00"}


def test_a_spots_own_limits_replace_the_tables(punto_banco):
    table = punto_banco(minimum="25.00", spot_limits={"tie": {"minimum": "1", "maximum": "5"}})
    table.stake(seat=1, amount="1.00", spot="tie")

    with refused("bet_above_maximum", "5.00 on Tie"):
        table.stake(seat=2, amount="25.00", spot="tie")


@pytest.mark.parametrize("spot", ["dragon_7", "punter"])
def test_a_spot_that_is_not_on_the_layout_takes_no_bet(punto_banco, spot):
    with refused("spot_not_offered", "player, banker, tie"):
        punto_banco().stake(seat=1, amount="5.00", spot=spot)


@pytest.mark.parametrize(
    ("coup", "code"),
    [("T1-1-1", "betting_closed"), ("T1-1-3", "wrong_coup"), ("T1-2-1", "wrong_coup")],
)
def test_a_bet_is_never_carried_to_a_coup_that_it_did_not_name(punto_banco, coup, code):
    table = punto_banco()
    table.play()

    with refused(code):
        table.stake(seat=1, amount="5.00", spot="player", coup=coup)
    assert (table.last(BetRefused).coup, table.stakes()) == (coup, {})


def test_only_someone_at_the_table_bets(punto_banco):
    with refused("not_at_table"):
        punto_banco().stake(seat="C9", amount="5.00", spot="player")


def test_no_bet_is_taken_without_a_dealer_or_a_cut_shoe(punto_banco):
    table = punto_banco(ready=False)
    with refused("no_shoe"):
        table.stake(seat=1, amount="5.00", spot="player")
    table.shuffle()
    with refused("shoe_not_ready"):
        table.stake(seat=1, amount="5.00", spot="player")
    table.cut()
    table.perform(floor.relieve, "dealer")
    with refused("no_dealer"):
        table.stake(seat=1, amount="5.00", spot="player")


def test_a_bet_can_be_taken_back_until_the_close(punto_banco):
    table = punto_banco()
    table.stake(seat=1, amount="30.00", spot="player")
    table.stake(seat=1, amount="5.00", spot="tie")
    table.take_back(seat=1, spot="player")
    with refused("no_such_bet"):
        table.take_back(seat=1, spot="player")
    table.close_bets()

    with refused("betting_closed"):
        table.take_back(seat=1, spot="tie")
    assert (table.stack(1), table.stakes()) == ("995.00", {1: "5.00"})


def test_a_coup_is_closed_dealt_and_settled_once_and_in_that_order(punto_banco):
    table = punto_banco()
    with refused("betting_open"):
        table.deal()
    table.close_bets()
    with refused("betting_closed"):
        table.close_bets()
    with refused("coup_incomplete"):
        table.settle()
    table.deal()
    with refused("already_dealt"):
        table.deal()
    table.settle()
    with refused("betting_open"):
        table.settle()


def test_a_coup_may_be_dealt_with_no_bets(punto_banco):
    table = punto_banco()
    table.play(PLAYER_WINS)

    assert (table.last().results, table.nets(), table.coup) == ({"player": "win"}, {}, "T1-1-2")


def test_a_coup_names_the_staff_at_its_close(punto_banco):
    table = punto_banco()
    table.stake(seat=1, amount="5.00", spot="player")
    table.perform(floor.assign, "dealer", "S7")
    table.perform(floor.assign, "supervisor", "S8")
    table.close_bets()

    assert (table.last(BetsClosed).dealer, table.last(BetsClosed).supervisor) == ("S7", "S8")


def test_a_void_coup_shows_its_cards_returns_its_stakes_and_puts_no_card_back(punto_banco):
    table = punto_banco("full")
    table.stake(seat=1, amount="30.00", spot="banker")
    table.close_bets()
    table.deal(BANKER_WINS)

    table.void()

    assert isinstance(table.last(), CoupVoided)
    assert table.hands() == {"player": "2 3", "banker": "9 K"}
    assert (table.stack(1), table.bank()) == ("1000.00", "10000.00")
    assert (table.coup, table.table.shoe.next_position) == ("T1-1-2", 7)
