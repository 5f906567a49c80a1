"""A table of chemin de fer or banque with a physical shoe, on a real venue."""

from croupier.application import commands as c


def open_physical(house, game="chemin_de_fer", **rules):
    """C1 banks 200.00 at T1. C2 sits next, on the right in banque. Each came with 1,000.00."""
    if game == "chemin_de_fer":
        rules["seats_by_lot"] = False
    house.open_table(game=game, preset="casino", shoe="physical", **rules)
    for seat in (1, 2):
        house.seat(customer=house.customer("1000.00"), seat=seat)
    house.dealer.do(c.OfferBank(table="T1"))
    if game == "banque":
        house.dealer.do(c.Bid(table="T1", customer="C1", amount="200.00"))
        house.dealer.do(c.CloseAuction(table="T1"))
    else:
        house.dealer.do(c.TakeBank(table="T1", customer="C1", amount="200.00"))
    house.new_shoe()


def deal_down(house, stake="100.00"):
    """C2 stakes, and the first cards go out. Returns the coup's id."""
    spot = "right" if house.casino.table("T1")["game"] == "banque" else "punter"
    coup = house.bet("C2", spot, stake)["coup"]
    house.dealer.do(c.CloseBets(coup=coup))
    house.dealer.do(c.DealDown(coup=coup))
    return coup


def all_stand(house, cards, stake="100.00"):
    """A coup of these cards, in the order dealt, in which no hand draws or is shown early."""
    coup, cards = deal_down(house, stake), cards.split()
    while (view := house.casino.table("T1"))["phase"]:
        action, customer, hand = (view["turn"][key] for key in ("action", "customer", "hand"))
        if action == "draw":
            step = c.Decide(coup=coup, customer=customer, draw=False)
        elif action == "decide_for":
            step = c.DecideFor(coup=coup, hand=hand, draw=False)
        elif action == "turn_hand":
            held = zip(cards, view["cards"], strict=True)
            first, second = (card for card, dealt in held if dealt["hand"] == hand)
            step = c.TurnHand(coup=coup, hand=hand, first=first, second=second)
        else:
            step = c.Settle(coup=coup)
        house.dealer.do(step)
    return coup
