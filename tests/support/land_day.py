"""A land day whose figures were worked out by hand. T1 tracks bets, and U1 does not."""

from croupier.application import commands as c
from support.audited import BANKER_WINS, count, open_physical

WHY = {"reason": "Simulated reason"}


def open_untracked(house, table="U1", opener="20000.00"):
    house.open_table(table, opener=opener, shoe="physical", burn=False, tracks_bets=False)
    house.new_shoe(table)


def guest_with_cash(house, table, amount):
    guest = house.dealer.do(c.SeatGuest(table=table))["guest"]
    house.dealer.do(c.DropCash(table=table, customer=guest, amount=amount))
    return guest


def play_land_day(house):
    """T1 drops 3,300 and loses 550. U1 records 700 of cash and a marker of 1,500."""
    dealer, supervisor = house.dealer, house.supervisor
    customer = house.customer("500.00")
    line = house.cashier.do(c.SetCreditLine(customer=customer, amount="5000.00", **WHY))
    supervisor.do(c.Approve(correction=line["correction"]))

    open_physical(house, opener="10000.00")
    guest = guest_with_cash(house, "T1", "1000.00")
    dealer.do(c.BringChips(table="T1", customer=guest, amount="200.00"))
    house.seat(stack="300.00", customer=customer)
    supervisor.do(c.IssueTableMarker(table="T1", customer=customer, amount="2000.00"))
    house.bet(guest, "player", "400.00")
    house.bet(customer, "banker", "1000.00")
    coup = house.deal(cards=BANKER_WINS)
    dealer.do(c.Stand(table="T1", customer=guest))
    house.cashier.do(c.RedeemChips(customer=guest, amount="500.00", tender="cash", reference="R1"))
    dealer.do(c.TakeChips(table="T1", customer=customer, amount="1250.00"))

    open_untracked(house)
    supervisor.do(c.Fill(table="U1", amount="5000.00", reference="F-1"))
    supervisor.do(c.Credit(table="U1", amount="1000.00", reference="K-1"))
    dealer.do(c.Stand(table="U1", customer=guest_with_cash(house, "U1", "700.00")))
    dealer.do(c.Sit(table="U1", customer=customer))
    supervisor.do(c.IssueTableMarker(table="U1", customer=customer, amount="1500.00"))
    house.deal("U1", BANKER_WINS)
    return customer, coup


def count_land_day(house):
    """T1's box is 20 short. U1 wins 19,000 + 1,000 + 6,500 - 20,000 - 5,000 = 1,500."""
    count(house, closer="6150.00", drop="3280.00")
    count(house, closer="19000.00", drop="6500.00", table="U1")
