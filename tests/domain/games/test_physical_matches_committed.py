"""A physical table that is fed a committed shoe's cards and the same decisions ends the same."""

import random

import pytest

from croupier.domain.cards import is_natural
from croupier.domain.games import game_of
from croupier.domain.games.banked.coup_events import CustomBreached, DrawDecided
from croupier.domain.games.banked.physical_events import RuleBreached
from croupier.domain.table.coup_events import CoupSettled
from croupier.domain.table.shoe_events import ShoeRetired
from support.banked_felt import CheminDeFerFelt
from support.banque_felt import BanqueFelt

SEATS = (1, 2, 8, 9)


def play_committed(table, chance):
    table.deal()
    while (turn := table.turn()).action == "draw":
        choices = game_of(table.table).choices(table.session, turn.hand)
        if chance.random() < 0.2:
            table.play_for(turn.customer)
        else:
            table.decide(turn.customer, chance.choice(sorted(choices)))


def copy_coup(committed, table):
    """Report the committed table's coup as a dealer would, step by step as the table asks."""
    coup = committed.table.live_coup
    decisions = {e.hand: e for e in committed.events(DrawDecided) if e.coup == coup.id}
    table.deal_down()
    for hand in coup.holders:
        if is_natural(coup.showing(hand)):
            table.turn_hand(hand, " ".join(coup.showing(hand)))
    while (turn := table.turn()).action != "settle":
        cards = coup.showing(turn.hand)
        if turn.action == "card":
            table.third_card(cards[2])
        elif turn.action == "turn_hand":
            table.turn_hand(turn.hand, " ".join(cards[:2]))
        elif decisions[turn.hand].by_dealer:
            table.decide_for(turn.hand, decisions[turn.hand].draws)
        else:
            table.decide(turn.customer, decisions[turn.hand].draws)
    if table.table.shoe.remaining <= table.table.rules.cut_card:
        table.report_cut_card()


def before_the_cards(table, chance):
    """One step between coups, which is the same at both tables if ``chance`` is."""
    turn = table.turn()
    if turn.action == "offer_bank":
        table.offer_bank()
    elif turn.action == "take_bank":
        table.take_bank(turn.customer, "300.00")
    elif turn.action == "bid":
        table.win_auction(f"C{chance.choice(SEATS)}", "300.00", open_bank=chance.random() < 0.3)
    elif turn.action == "cover":
        table.cover(turn.customer, chance.random() < 0.5)
    elif turn.action in ("shuffle", "load"):
        table.new_shoe()
    else:
        punters = [seat for seat, p in table.table.seated().items() if p.customer != table.banker()]
        staking = chance.sample(punters, chance.randint(1, 3)) if turn.action == "bet" else ()
        for seat in staking:
            if chance.random() < 0.1 and not table.table.bank.open:
                table.banco(seat)
            else:
                table.stake(seat, f"{chance.randint(1, 150)}.37")
        table.close_bets()


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("preset", ["club", "casino"])
@pytest.mark.parametrize("kind", [CheminDeFerFelt, BanqueFelt])
def test_the_same_cards_and_decisions_give_the_same_results(felt, kind, preset, seed):
    committed, physical = tables = felt(kind), felt(kind)
    committed.session.seed_of = lambda shoe: random.Random(f"{seed} {shoe}").randbytes(32)
    for table, shoe in zip(tables, ("committed", "physical"), strict=True):
        table.open(preset, shoe=shoe, decks=1, forbidden_draw="void")
        for seat in SEATS:
            table.sit(seat, stack="10000000.00")
    chance = random.Random(seed)

    while len(committed.events(ShoeRetired)) < 3:
        if committed.turn().action == "deal":
            play_committed(committed, chance)
            copy_coup(committed, physical)
            committed.settle()
            physical.settle()
        else:
            step = chance.random()
            for table in tables:
                before_the_cards(table, random.Random(step))

    assert len(committed.events(CoupSettled)) > 12
    for event in (CoupSettled, DrawDecided, CustomBreached):
        assert physical.events(event) == committed.events(event)
    assert physical.table.patrons == committed.table.patrons
    assert (physical.table.tenure, physical.table.shoe) == (committed.table.tenure, None)
    assert physical.events(RuleBreached) == []
