"""Guests, cash and chips in a House."""

from croupier.application import commands as c

WHY = {"reason": "Simulated reason"}
PLAYER_WINS, BANKER_WINS = "9s 2h Kd 3c", "2h 9s 3c Kd"


def guest(house, cash="500", table="T1", **place):
    name = house.dealer.do(c.SeatGuest(table=table, **place))["guest"]
    if cash:
        drop(house, name, cash, table)
    return name


def drop(house, who, amount, table="T1"):
    return house.dealer.do(c.DropCash(table=table, customer=who, amount=amount))["transfer"]


def stand(house, who, table="T1"):
    house.dealer.do(c.Stand(table=table, customer=who))


def at_cage(house, command, who, amount, tender="cash", **more):
    fields = {"customer": who, "amount": amount, "tender": tender, "reference": house.slip()}
    return house.cashier.do(command(**fields | more))


def identify(house, name, customer):
    return house.supervisor.do(c.IdentifyGuest(guest=name, customer=customer))


def corrected(house, command, **fields):
    asked = house.supervisor.do(command(**fields, **WHY))
    house.agreed(asked)
    return asked


def balances(house):
    """Each ledger account that is not at zero."""
    last = {row["account"]: row["balance"] for row in house.casino.report("ledger")}
    return {account: balance for account, balance in last.items() if balance != "0.00"}
