"""A gaming day whose table should have won 25,100, and whose count comes to 25,000."""

from croupier.application import commands as c

DAY = "2026-03-14"
COUNT = {"table": "T1", "day": DAY, "closer": "185000", "drop": "80000"}


def play_worked_day(house):
    """Opener 200,000, fills 50,000, credits 10,000 and drop 80,000. It ends a day later."""
    house.open_table(opener="200000.00", shoe="physical", burn=False)
    house.new_shoe()
    customer = house.seat(stack="80000.00", customer=house.customer("80000.00"))
    for command, amount, slip in ((c.Fill, "50000", "F-1"), (c.Credit, "10000", "CR-1")):
        house.agreed(house.supervisor.do(command(table="T1", amount=amount, reference=slip)))
    house.bet(customer, "banker", "25100")
    house.deal(cards="9s 2h Kd 3c")
    house.clock.advance(days=1)
