import pytest

from croupier.domain.games.punto_banco.ceremony import HolderSkipped, ShoeReleased
from croupier.domain.table.shoe_events import CardShown
from support.felt import BANKER_WINS, PLAYER_WINS, TIE, refused


def holder(table, on_banker=(1, 2, 3), cards=BANKER_WINS):
    """Play a coup with these seats on Banker, and say who held the shoe."""
    for seat in on_banker:
        table.stake(seat=seat, amount="10.00", spot="banker")
    table.close_bets()
    held = table.table.coup.holders["banker"]
    table.play(cards)
    return held


def test_the_first_seat_takes_the_shoe_and_keeps_it_until_player_wins(punto_banco):
    table = punto_banco("full")
    coups = [BANKER_WINS, TIE, PLAYER_WINS, PLAYER_WINS, PLAYER_WINS, TIE]

    assert [holder(table, cards=cards) for cards in coups] == ["C1", "C1", "C1", "C2", "C3", "C1"]


def test_the_shoe_passes_from_a_holder_with_no_banker_bet(punto_banco):
    table = punto_banco("full")
    holder(table)

    assert holder(table, on_banker=(3,)) == "C3"
    assert table.last(ShoeReleased).because == "no_banker_bet"
    assert [(s.seat, s.because) for s in table.events(HolderSkipped)] == [(2, "no_banker_bet")]


def test_the_shoe_passes_from_a_holder_with_a_player_bet(punto_banco):
    table = punto_banco("full")
    holder(table)
    table.stake(seat=1, amount="1.00", spot="player")

    assert (holder(table), table.last(ShoeReleased).because) == ("C2", "player_bet")


def test_the_holder_may_pass_the_shoe_and_the_next_may_decline_it(punto_banco):
    table = punto_banco("full")
    holder(table)
    table.pass_shoe(1)
    table.pass_shoe(2)
    with refused("already_declined"):
        table.pass_shoe(2)

    assert (holder(table), table.last(ShoeReleased).because) == ("C3", "passed")


def test_if_everyone_declines_the_dealer_deals_that_coup(punto_banco):
    table = punto_banco("full")
    for seat in (1, 2, 3):
        table.pass_shoe(seat)

    assert [holder(table), holder(table)] == [None, "C1"]


def test_a_pass_is_not_carried_to_the_next_shoe(punto_banco):
    table = punto_banco("full")
    table.pass_shoe(1)
    table.retire_shoe()
    table.new_shoe()

    assert holder(table) == "C1"


def test_the_holder_stays_through_a_void_coup_and_a_new_shoe(punto_banco):
    table = punto_banco("full")
    holder(table, on_banker=(2,))
    table.stake(seat=2, amount="10.00", spot="banker")
    table.close_bets()
    table.deal(PLAYER_WINS)
    table.void()
    table.retire_shoe()
    table.new_shoe()

    assert holder(table) == "C2"


@pytest.mark.parametrize("in_play", [False, True])
def test_a_holder_who_leaves_gives_up_the_shoe(punto_banco, in_play):
    table = punto_banco("full")
    holder(table)
    if in_play:
        table.stake(seat=1, amount="10.00", spot="banker")
        table.close_bets()
    table.stand(1)
    if in_play:
        table.play(BANKER_WINS)

    assert (table.last(ShoeReleased).because, holder(table, on_banker=(2, 3))) == ("left", "C2")


def test_the_holder_gives_the_shoe_up_when_the_rules_give_it_to_the_dealer(punto_banco):
    table = punto_banco("full")
    holder(table)
    table.retire_shoe()

    table.change_rules(customer_holds_shoe=False)

    assert table.table.game_state.shoe_holder is None


def test_after_a_seat_that_the_rules_took_away_comes_the_first(punto_banco):
    table = punto_banco("full", seated=(1, 2, 3, 8))
    holder(table, on_banker=(8,))
    table.stand(8)
    table.retire_shoe()
    table.change_rules(seats=7)
    table.new_shoe()

    assert holder(table) == "C1"


def test_only_the_seated_at_a_full_size_table_hold_the_shoe(punto_banco):
    table = punto_banco("full")
    table.stand_by("C21", stack="50.00")

    assert holder(table, on_banker=("C21",)) is None
    with refused("not_seated"):
        table.pass_shoe("C21")
    with refused("dealer_holds_shoe"):
        punto_banco("mini").pass_shoe(1)


@pytest.mark.parametrize(
    ("stakes", "receiver"),
    [
        ({1: "10.00", 3: "20.00"}, "C3"),
        ({"C21": "20.00", 3: "20.00", 2: "20.00"}, "C2"),
        ({1: "10.00", "C21": "20.00"}, "C21"),
        ({}, None),
    ],
)
def test_players_cards_go_to_the_largest_bettor_the_earlier_seat_among_equals(
    punto_banco, stakes, receiver
):
    table = punto_banco("full")
    table.stand_by("C21", stack="50.00")
    for seat, amount in stakes.items():
        table.stake(seat=seat, amount=amount, spot="player")
    table.close_bets()

    assert table.table.coup.holders["player"] == receiver


def test_cards_go_face_down_thirds_included_and_player_shows_first(punto_banco):
    table = punto_banco("full")
    table.close_bets()
    table.deal("2 K 3 6 7 A")
    hidden = []
    while table.turn().action == "show":
        with refused("coup_incomplete"):
            table.settle()
        hidden.append("".join(dealt.hand[0] for dealt in table.table.coup.face_down))
        table.show()

    assert hidden == ["pbpb", "p", "b"]
    assert "".join(shown.hand[0] for shown in table.events(CardShown)) == "ppbbpb"
    with refused("nothing_to_show"):
        table.show()


def test_nothing_recorded_depends_on_a_face_down_card(punto_banco):
    one, other = punto_banco("full"), punto_banco("full")
    for table, cards in ((one, PLAYER_WINS), (other, "2 K 3 6 7 A")):
        table.close_bets()
        table.deal(cards)

    assert (one.session.log, one.table, one.turn()) == (
        other.session.log,
        other.table,
        other.turn(),
    )
