from dataclasses import replace

import pytest

from croupier.domain.table.coup_events import (
    BetRefused,
    CommissionCharged,
    CoupSettled,
    StakeLost,
    WinningsPaid,
)
from croupier.domain.table.floor_events import BoughtIn
from croupier.domain.table.shoe_events import CardDealt, CardShown
from support.felt import BANKER_WINS, judge, refused


def forged(table, kind, change, nth=0):
    """The stream, with one event replaced by the list that ``change`` makes of it."""
    stream = table.stream()
    at = [n for n, recorded in enumerate(stream) if isinstance(recorded.event, kind)][nth]
    stream[at : at + 1] = [replace(stream[at], event=event) for event in change(stream[at].event)]
    return [replace(recorded, version=n) for n, recorded in enumerate(stream, 1)]


def altered(**values):
    return lambda event: [event.model_copy(update=values)]


def first_difference(stream):
    return judge(stream)[1][0]


@pytest.fixture
def played(punto_banco):
    def play(preset="mini", cards=BANKER_WINS, **rules):
        table = punto_banco(preset, **rules)
        table.stake(seat=1, amount="100.00", spot="banker")
        table.stake(seat=2, amount="40.00", spot="player")
        table.play(cards)
        return table

    return play


def test_a_wrong_payout_is_named_with_the_right_one(played):
    [found] = judge(forged(played(), WinningsPaid, altered(amount=9000)))[1]

    assert (found.coup, type(found.recorded.event)) == ("T1-1-1", WinningsPaid)
    assert found.message == "its amount is 90.00, where the rules give 100.00"


def test_a_card_drawn_to_the_wrong_hand_is_reported(played):
    stream = forged(played(cards="K 2 6 3 3"), CardDealt, altered(hand="player"), nth=4)

    assert first_difference(stream).message == "its hand is player, where the rules give banker"


def test_a_draw_that_was_not_made_is_reported(played):
    stream = forged(played(cards="K 2 6 3 3"), CardDealt, lambda event: [], nth=4)

    assert "position 7, which is not recorded" in first_difference(stream).message


def test_a_draw_after_a_natural_is_reported(played):
    def and_another(event):
        return [event, event.model_copy(update={"position": 7})]

    found = first_difference(forged(played(), CardDealt, and_another, nth=3))

    assert (found.recorded.event.position, "already_dealt" in found.message) == (7, True)


@pytest.mark.parametrize(
    ("kind", "message"),
    [
        (CommissionCharged, "the rules give table.commission_charged here, not table.coup_settled"),
        (CoupSettled, "the rules go on to table.coup_settled, which is missing"),
    ],
)
def test_a_missing_event_is_reported(played, kind, message):
    assert first_difference(forged(played(), kind, lambda event: [])).message == message


def test_an_extra_event_is_reported(played):
    table = played()
    stream = forged(table, CoupSettled, lambda event: [event, table.last(StakeLost)])

    found = first_difference(stream)
    assert found.recorded is stream[-1]
    assert found.message == "nothing in the rules gives this event here"


def test_a_good_bet_that_was_refused_is_reported(punto_banco):
    table = punto_banco(maximum="50.00")
    with refused("bet_above_maximum"):
        table.stake(seat=1, amount="60.00", spot="player")

    assert "bet_was_good" in first_difference(forged(table, BetRefused, altered(amount=5))).message


def test_a_transfer_of_less_than_nothing_is_reported(punto_banco):
    stream = forged(punto_banco(), BoughtIn, altered(amount=-100))

    assert "bad_amount" in first_difference(stream).message


def test_a_coup_waits_while_a_card_is_face_down(punto_banco):
    table = punto_banco("full")
    table.close_bets()
    table.deal(BANKER_WINS)
    assert len(judge(table.stream())[0].waiting) == 4

    table.show()

    assert not judge(table.stream())[0].waiting


def test_a_card_that_was_never_shown_does_not_stop_the_judging(played):
    referee, differences = judge(forged(played("full"), CardShown, lambda event: []))

    assert differences[0].coup == "T1-1-1"
    assert not referee.waiting


@pytest.mark.parametrize("rules", [{"preset": "full"}, {"shoe": "physical"}])
def test_the_loss_or_doubling_of_any_event_is_reported_and_never_a_crash(played, rules):
    table = played(**rules)
    table.close()
    stream = table.stream()

    for at, recorded in enumerate(stream):
        for copies in ([], [recorded, recorded]):
            damaged = stream[:at] + copies + stream[at + 1 :]
            damaged = [replace(each, version=n) for n, each in enumerate(damaged, 1)]
            assert judge(damaged)[1], (recorded.event.topic, len(copies))
