"""A coup to complain about."""

from croupier.application import commands as c

WHY = {"reason": "Simulated reason"}


def misread_coup(house):
    """Player wins T1-1-1 by 9 to 8. The first customer loses 100, and the second wins 333."""
    house.open_table(shoe="physical", burn=False)
    house.new_shoe()
    loser, winner = house.seat(), house.seat()
    house.bet(loser, "banker", "100")
    house.bet(winner, "player", "333")
    house.deal(cards="9s 8d Kh Qc")
    return loser, winner


def approve(house, request):
    return house.compliance.do(c.Approve(correction=house.supervisor.do(request)["correction"]))
