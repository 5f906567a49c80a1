import pytest

from croupier.domain import shuffle
from croupier.domain.table.coup_events import CoupEnded, VoidDeclared
from croupier.domain.table.shoe_events import CardTaken, ShoeCut, ShoeRetired
from support.felt import refused


def test_a_table_has_one_shoe_which_is_cut_once(punto_banco):
    table = punto_banco(ready=False)
    table.shuffle()
    with refused("shoe_in_use"):
        table.shuffle()
    with refused("not_at_table"):
        table.cut(seat="C9")

    table.cut(415, seat=2)

    assert (table.last(ShoeCut).cards, table.last(ShoeCut).customer) == (415, "C2")
    with refused("already_cut"):
        table.cut()


@pytest.mark.parametrize("cards", [0, 416])
def test_a_cut_moves_some_cards_but_not_all(punto_banco, cards):
    table = punto_banco(ready=False)
    table.shuffle()

    with refused("bad_cut", "from 1 to 415"):
        table.cut(cards)


def test_a_shoe_is_retired_only_with_no_money_on_a_coup(punto_banco):
    table = punto_banco()
    table.stake(seat=1, amount="5.00", spot="player")
    with refused("coup_in_play"):
        table.retire_shoe()
    table.take_back(seat=1, spot="player")

    table.retire_shoe()

    assert table.last(VoidDeclared).cause == "shoe_retired"
    assert (table.last(ShoeRetired).cause, table.turn().action) == ("retired", "shuffle")


def test_the_revealed_seed_gives_every_card_of_a_whole_shoe(punto_banco):
    table = punto_banco(ready=False)
    table.new_shoe("")
    while table.table.shoe:
        table.play()

    order = shuffle.dealing_order(bytes.fromhex(table.last(ShoeRetired).seed), 8, 20)
    taken = table.events(CardTaken)
    assert len(table.events(CoupEnded)) > 70
    assert [card.position for card in taken] == list(range(1, len(taken) + 1))
    assert all(card.card in (None, order[card.position - 1]) for card in taken)
