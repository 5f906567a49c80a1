"""The customer's copy of a dispute about a coup of each game."""

import re
from decimal import Decimal

import pytest

from croupier.application import commands as c


@pytest.mark.slow
@pytest.mark.parametrize("game", ["punto_banco", "chemin_de_fer", "banque"])
def test_each_party_is_paid_what_the_record_says_and_is_told_of_nobody_else(demo, game):
    supervisor = demo.casino.sign_in(demo.tokens["supervisor"])
    coup = next(
        one
        for one in demo.casino.coups(game=game, status="settled")
        if any(Decimal(wager["net"]) for wager in one["wagers"])
    )
    paid = Decimal(0)
    for customer in {coup["banker"], *(wager["customer"] for wager in coup["wagers"])} - {"house"}:
        opening = c.OpenDispute(coup=coup["coup"], customer=customer, note="Simulated complaint")
        dispute = supervisor.do(opening)["dispute"]
        supervisor.do(c.DecideDispute(dispute=dispute, outcome="rejected", note="Simulated"))
        copy = supervisor.dispute_statement(dispute, for_customer=True)
        assert set(re.findall(r"\b[CS][0-9]+\b", str(copy))) == {customer}
        assert copy["money"]["difference"] == "0.00"
        paid += Decimal(copy["money"]["paid"])
    banks_gain = Decimal(coup["bank_after"]) - Decimal(coup["bank_before"])
    assert paid + Decimal(coup["levy"]) == (-banks_gain if coup["banker"] == "house" else 0)
