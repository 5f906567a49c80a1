"""A table with a physical shoe, whose coups the tests of previews correct."""

from croupier.application import commands as c

WHY = {"reason": "Simulated error"}


def deal_two_coups(house):
    """T1-1-1: C1's 100.00 on Banker beats C2's 40.00 on Player, 8 to 6, with five cards.

    T1-1-2 lies at positions 6 to 9. Both customers have stood, with 1,095.00 and 960.00.
    """
    house.open_table(shoe="physical", burn=False)
    house.new_shoe()
    for _ in range(2):
        house.seat(customer=house.customer("1000.00"))
    house.bet("C1", "banker", "100.00")
    house.bet("C2", "player", "40.00")
    house.deal(cards="Kh 2c 6d 3s 3h")
    house.deal(cards="9h 8c Kd Ks")
    for customer in ("C1", "C2"):
        house.dealer.do(c.Stand(table="T1", customer=customer))
    return house


def resettle(position, card, **more):
    return c.RequestResettlement(coup="T1-1-1", position=position, card=card, **more, **WHY)


def correct(house, request):
    asked = house.supervisor.do(request)
    return house.compliance.do(c.Approve(correction=asked["correction"]))


def withdraw(house, customer, amount):
    taken = c.Withdraw(customer=customer, amount=amount, tender="cash", reference=house.slip())
    house.cashier.do(taken)


def retire(house):
    house.supervisor.do(c.RetireShoe(table="T1", **WHY))
