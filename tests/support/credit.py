"""Credit lines and markers, in few words."""

from croupier.application import commands as c

WHY = {"reason": "Simulated reason"}


def set_line(house, customer, amount):
    house.agreed(house.cashier.do(c.SetCreditLine(customer=customer, amount=amount, **WHY)))


def borrower(house, line="1000.00", deposit="100.00"):
    customer = house.customer(deposit)
    set_line(house, customer, line)
    return customer


def issue(house, customer, amount, table=None, **more):
    if table:
        return house.supervisor.do(
            c.IssueTableMarker(table=table, customer=customer, amount=amount)
        )
    return house.cashier.do(c.IssueMarker(customer=customer, amount=amount, **more))


def repay(house, customer, marker, amount=None, tender="cash", **more):
    paid = c.RepayMarker(customer=customer, marker=marker, amount=amount, tender=tender, **more)
    return house.cashier.do(paid)


def agree(house, command, **fields):
    """A supervisor asks and compliance approves. Returns the request's id."""
    house.agreed(reply := house.supervisor.do(command(**fields, **WHY)))
    return reply["correction"]


def balances(house):
    return {row["account"]: row["closing"] for row in house.casino.report("trial-balance")}
