"""Real coups from live-dealer tables, card by card through a physical shoe."""

import csv
from decimal import Decimal

import pytest

from croupier.application import commands as c
from support.outside import outside

HANDS = ("player", "banker") * 3
WINNERS = {"P": "win", "B": "lose", "T": "tie"}


def slots(row):
    for hand, slot in zip(HANDS, row["cards"].split(","), strict=True):
        if slot:
            suit, rank = slot.split(".")
            yield hand, "A23456789TJQK"[int(rank) - 1] + suit.lower()


@pytest.mark.slow
def test_the_table_asks_for_the_cards_drawn_and_disagrees_with_14_winners(house):
    rows = list(csv.DictReader(outside("live-dealer-hands.csv").read_text().splitlines()))
    house.open_table(shoe="physical", burn=False)
    backer, punter = house.seat(stack="9000.00"), house.seat(stack="9000.00")
    disagreements = 0

    for number, row in enumerate(rows):
        if number % 40 == 0:
            if number:
                house.supervisor.do(c.RetireShoe(table="T1", reason="Forty coups"))
            house.new_shoe()
        coup = house.bet(backer, "banker", "11.11")["coup"]
        house.bet(punter, "player", "20.00")
        answer = house.dealer.do(c.CloseBets(coup=coup))
        for hand, card in slots(row):
            assert answer["turn"] == {"action": "card", "customer": None, "hand": hand}
            answer = house.dealer.do(c.SubmitCard(coup=coup, card=card, entry="scanned"))
            assert answer["hand"] == hand
        assert answer["turn"]["action"] == "settle"
        result = house.dealer.do(c.Settle(coup=coup))["ended"]["results"]["player"]
        disagreements += result != WINNERS[row["winner"]]

    records = list(house.casino.coups())
    assert (len(records), disagreements) == (302, 14)
    for record, row in zip(records, rows, strict=True):
        story = house.casino.replay(record["coup"])
        assert story["same_result"] is True
        assert [(card["hand"], card["card"]) for card in story["cards"]] == list(slots(row))
    won = sum(Decimal(record["wagers"][0]["net"]) for record in records)
    assert Decimal(house.stack(backer)) == 9000 + won
