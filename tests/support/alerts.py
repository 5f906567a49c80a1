"""Play and cash with which the tests of alerts plant their cases."""

import random

from croupier.application import commands as c
from croupier.domain.cards import DECK
from croupier.domain.games.punto_banco.draws import next_hand


def physical(house, table="T1", **rules):
    house.open_table(table, **{"shoe": "physical", "burn": False, **rules})
    house.new_shoe(table)


def mixed(seed):
    return random.Random(seed).sample(DECK, len(DECK))


def deal_from(house, pack, coups, table="T1"):
    """Takes the cards off the front of the pack."""
    dealt = []
    for _ in range(coups):
        hands, cards = {"player": [], "banker": []}, []
        while hand := next_hand(hands["player"], hands["banker"]):
            cards.append(pack.pop(0))
            hands[hand].append(cards[-1])
        dealt.append(house.deal(table, " ".join(cards)))
    return dealt


def naturals(house, winners, bets, table="T1"):
    """A coup of four cards for each P or B, on each of which the same bets are made."""
    coups = []
    for number, winner in enumerate(winners):
        for customer, spot, amount in bets:
            house.bet(customer, spot, amount, table)
        suit, ten = "cdhs"[number % 4], "TJQK"[number // 4 % 4]
        high, low = "89"[number // 4 % 2], "23456"[number % 5]
        first = (high, low) if winner == "P" else (low, high)
        coups.append(house.deal(table, " ".join(rank + suit for rank in (*first, ten, ten))))
    return coups


def next_shoe(house, table="T1"):
    house.supervisor.do(c.RetireShoe(table=table, reason="Change of cards"))
    house.new_shoe(table)


def cage(house, kind, customer, amount, tender="cash"):
    command = kind(customer=customer, amount=amount, tender=tender, reference=house.slip())
    return house.cashier.do(command)


def alerts(house, **filters):
    return list(house.compliance.report("alerts", **filters))


def linked(alert):
    return [entry["coup"] for entry in alert["coups"]]
