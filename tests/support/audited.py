"""The worked day, and the steps of a morning's audit."""

from croupier.application import commands as c

DAY, NEXT, THIRD = "2026-03-14", "2026-03-15", "2026-03-16"
BANKER_WINS, PLAYER_WINS = "2s 9h 3s Kh", "9s 2h Ks 3h"


def open_physical(house, table="T1", opener="200000.00"):
    house.open_table(table, opener=opener, shoe="physical", burn=False, maximum="30000.00")
    house.new_shoe(table)


def play_worked_day(house):
    """Opener 200,000, fills 50,000, credits 10,000 and drop 80,000. The record wins 25,100."""
    open_physical(house)
    customer = house.seat(stack="80000.00", customer=house.customer("80000.00"))
    house.agreed(house.supervisor.do(c.Fill(table="T1", amount="50000.00", reference="F-1")))
    house.agreed(house.supervisor.do(c.Credit(table="T1", amount="10000.00", reference="F-2")))
    house.bet(customer, "player", "25100.00")
    house.deal(cards=BANKER_WINS)
    return customer


def count(house, closer="185000.00", drop="80000.00", day=DAY, table="T1"):
    for counter in (house.cashier, house.supervisor):
        reply = counter.do(c.CountTable(table=table, day=day, closer=closer, drop=drop))
    return reply


def ask_to_amend(house, closer, drop="80000.00", day=DAY):
    amendment = c.AmendCount(table="T1", day=day, closer=closer, drop=drop, reason="Miscounted")
    return c.Approve(correction=house.cashier.do(amendment)["correction"])


def amend(house, closer, drop="80000.00", day=DAY):
    house.supervisor.do(ask_to_amend(house, closer, drop, day))


def morning(house, first_day=DAY):
    """The next day, with a first day chosen and ``house.signer``, a second auditor."""
    house.clock.advance(days=1)
    house.signer = house.casino.sign_in(house.hire("auditor"))
    house.auditor.do(c.StartSigning(day=first_day))


def explain_all(house, day=DAY):
    if ids := [one["id"] for one in house.casino.day(day)["exceptions"] if not one["explained"]]:
        house.auditor.do(c.ExplainExceptions(day=day, exceptions=ids, note="Looked into"))


def sign(house, day=DAY):
    house.auditor.do(c.PrepareDay(day=day))
    explain_all(house, day)
    return house.signer.do(c.SignDay(day=day))


def over_short(house):
    """Each posting as (the day it was posted, the day it concerns, the house's gain)."""
    house.context.follower.catch_up()
    return house.sql(
        "SELECT gaming_day::text, reference, "
        "CASE credit_account WHEN 'house:over_short' THEN amount ELSE -amount END "
        "FROM transfers WHERE kind = 'over_short' ORDER BY event"
    )


def exceptions(house, day=DAY, *kinds):
    found = house.casino.day(day)["exceptions"]
    return {one["id"]: one for one in found if not kinds or one["kind"] in kinds}
