"""Short stretches of play at each game, in which the bank changes hands in every way."""

import pytest

from croupier.application import commands as c

PLAYER_WINS, BANKER_WINS = "9h 2c Kd 3s", "2h 9c 3d Ks"


class At:
    """One table, played through commands."""

    def __init__(self, house, name, game, preset, **rules):
        self.house, self.name = house, house.open_table(name, game, preset, **rules)

    def do(self, command, **fields):
        return self.house.supervisor.do(command(table=self.name, **fields))

    def seat(self, *seats, stack="5000.00"):
        return [self.house.seat(self.name, stack, seat=seat) for seat in seats]

    def view(self):
        return self.house.casino.table(self.name)

    def play(self, customer, spot, amount, cover=False):
        """One coup, with every draw by custom. Returns its record."""
        house, coup = self.house, self.house.coup(self.name)
        if amount:
            house.bet(customer, spot, amount, self.name)
        house.dealer.do(c.Deal(coup=coup))
        if cover:
            banker = self.view()["turn"]["customer"]
            house.dealer.do(c.Cover(coup=coup, customer=banker, accept=True))
            house.dealer.do(c.Deal(coup=coup))
        while (view := self.view())["phase"]:
            house.dealer.do(c.PlayForAbsent(coup=coup, customer=view["turn"]["customer"]))
        return house.casino.replay(coup)

    def play_until_offered(self, customer, spot, stake):
        """``stake`` makes a stake of the bank's size."""
        tied = False
        for _ in range(20):
            riding = tied and self.view()["rules"].get("ties") == "ride"
            bank = self.house.context.money.plain(self.bank())
            record = self.play(customer, spot, None if riding else stake(bank))
            tied = record["results"][spot] == "tie"
            if self.view()["turn"]["action"] == "take_bank":
                return
        pytest.fail("the bank never fell")

    def bank(self):
        tenure = list(self.house.casino.report("rotation", table=self.name))[-1]
        return self.house.context.money.parse(tenure["closing"])


def la_suite(house, name, preset):
    """Seat 1 passes, 2 declines, 3 is empty, 4 cannot afford it, and 5 takes it and loses."""
    at = At(house, name, "chemin_de_fer", preset, seats_by_lot=False, seats=6)
    first, second, fifth, sixth = at.seat(1, 2, 5, 6)
    [poor] = at.seat(4, stack="20.00")
    house.new_shoe(name)
    at.do(c.OfferBank)
    at.do(c.TakeBank, customer=first, amount="100.00")
    at.do(c.PassBank, customer=first)
    at.do(c.DeclineBank, customer=second)
    at.do(c.TakeBank, customer=fifth)
    at.play_until_offered(sixth, "punter", lambda bank: "40.00")
    at.do(c.TakeBank, customer=at.view()["turn"]["customer"], amount="70.00")
    return at, {1: first, 2: second, 4: poor, 5: fifth, 6: sixth}


def garage_and_raise(house):
    at = At(house, "G", "chemin_de_fer", "casino", seats_by_lot=False, seats=2, maximum_bank="200")
    seats = at.seat(1, 2)
    house.new_shoe("G")
    at.do(c.OfferBank)
    for _ in range(20):
        banker = at.view()["turn"]["customer"]
        at.do(c.TakeBank, customer=banker, amount="100.00")
        at.do(c.AddToBank, customer=banker, amount="20.00")
        punter = seats[banker == seats[0]]
        result = at.play(punter, "punter", "150.00", cover=True)["results"]["punter"]
        if result == "lose":
            return
        if result == "tie":
            at.do(c.PassBank, customer=banker)
            at.do(c.DeclineBank, customer=punter)
    pytest.fail("the banker never won")


def banque(house):
    at = At(house, "B", "banque", "casino")
    winner, outbid, short, successor = at.seat(1, 2, 3, 10, stack="9000.00")
    at.do(c.OfferBank)
    for customer, amount in ((outbid, "80.00"), (winner, "100.00"), (short, "300.00")):
        at.do(c.Bid, customer=customer, amount=amount)
    at.do(c.CashOut, customer=short)
    at.do(c.CloseAuction)
    house.new_shoe("B")
    at.do(c.PassBank, customer=winner)
    at.do(c.TakeBank, customer=successor)
    at.play_until_offered(outbid, "right", lambda bank: bank)
    at.do(c.TakeBank, customer=successor, amount="60.00")
    at.play(outbid, "right", "90.00", cover=True)
    return {"winner": winner, "outbid": outbid, "short": short, "successor": successor}


def full_size(house):
    at = At(house, "P", "punto_banco", "full", shoe="physical", burn=False)
    first, second, third = at.seat(1, 2, 3)
    house.new_shoe("P")
    for cards in (BANKER_WINS, PLAYER_WINS, BANKER_WINS):
        house.bet(first, "banker", "100.00", "P")
        house.bet(second, "player", "30.00", "P")
        house.bet(third, "banker", "20.00", "P")
        house.deal("P", cards)
    house.bet(third, "banker", "20.00", "P")
    house.supervisor.do(c.VoidCoup(coup=house.coup("P"), reason="Simulated misdeal"))
    at.do(c.Fill, amount="500.00", reference=house.slip())
    at.do(c.Credit, amount="200.00", reference=house.slip())
    return {1: first, 2: second, 3: third}
