"""Two people can undo a fill or a credit that was keyed in error."""

import pytest

from croupier.application import BadInput, Refusal
from croupier.application import commands as c
from croupier.application.proof.evidence.check import check_pack
from croupier.domain.table import house_bank

WHY = {"reason": "Simulated reason"}


@pytest.fixture
def house(controlled):
    controlled.open_table(opener="1000")
    controlled.new_shoe()
    yield controlled
    assert controlled.casino.verify()["findings"] == []


def key(house, command=c.Fill, amount="900", reference="F-1"):
    return house.supervisor.do(command(table="T1", amount=amount, reference=reference))["transfer"]


def ask(house, transfer):
    asked = house.supervisor.do(c.RequestReversal(transfer=transfer, **WHY))
    return c.Approve(correction=asked["correction"])


@pytest.mark.parametrize(
    ("command", "kind", "columns", "bank"),
    [
        (c.Fill, "fill", ("fills", "added"), 1090),
        (c.Credit, "credit", ("credits", "withdrawn"), 910),
    ],
)
def test_a_reversal_happens_once_frees_the_slip_and_shows_everywhere(
    house, command, kind, columns, bank
):
    transfer = key(house, command)
    approval = ask(house, transfer)
    with pytest.raises(Refusal, match="own_request"):
        house.supervisor.do(approval)
    changes = house.compliance.do(approval)["changes"]
    assert [change["party"] for change in changes] == ["bank:T1:1", "house:vault"]
    view = house.casino.bank("T1")
    assert (view["balance"], view["movements"][f"{kind}_reversal"].lstrip("-")) == (
        "1000.00",
        "900.00",
    )
    assert [row["closing"] for row in house.casino.report("rotation")] == ["1000.00"]
    with pytest.raises(Refusal, match="already_reversed"):
        ask(house, transfer)
    key(house, command, "90")

    [day], [tenure] = house.casino.report("tables"), house.casino.report("rotation")
    assert (day[columns[0]], day["win"]) == ("90.00", "0.00")
    assert {tenure["added"], tenure["withdrawn"]} == {"0.00", "90.00"}
    assert (tenure[columns[1]], tenure["closing"]) == ("90.00", f"{bank}.00")
    in_view = house.sql(
        "SELECT opening + added - withdrawn, added + withdrawn, closing FROM tenures"
    )
    assert in_view == [(bank * 100, 9000, bank * 100)]


def test_a_reversal_during_the_betting_is_replayed_and_in_the_pack(house):
    transfer = key(house)
    house.bet(house.seat(), "player", "10")
    house.compliance.do(ask(house, transfer))
    story = house.casino.replay(house.deal())
    assert (story["same_result"], story["bank_before"]) == (True, "1000.00")
    told = f"Fill {transfer} was keyed in error: 900.00 goes back to the vault."
    assert told in [step["text"] for step in story["steps"]]
    assert check_pack(house.casino.evidence("T1-1-1"), house.casino.public_key())["ok"]


def test_a_reversal_that_the_bank_cannot_bear_is_refused_at_either_step(house):
    transfer, other = key(house), key(house, reference="F-2")
    approval = ask(house, transfer)
    key(house, c.Credit, "1850")
    house.bet(house.seat(), "player", "100")
    with pytest.raises(Refusal, match="bank_cannot_cover"):
        house.compliance.do(approval)
    house.compliance.do(c.Reject(correction=approval.correction, **WHY))
    with pytest.raises(Refusal, match="bank_cannot_cover"):
        ask(house, other)
    assert house.casino.bank("T1")["balance"] == "950.00"


def test_after_the_table_has_closed_the_refusal_says_what_to_do(house):
    transfer = key(house)
    approval = ask(house, transfer)
    house.supervisor.do(c.CloseTable(table="T1"))
    with pytest.raises(Refusal, match=r"bank_closed.*table count"):
        house.compliance.do(approval)
    house.compliance.do(c.Reject(correction=approval.correction, **WHY))
    house.open_table(opener="1000")
    with pytest.raises(Refusal, match="bank_closed"):
        ask(house, transfer)
    assert [day["win"] for day in house.casino.report("tables")] == ["0.00"]


def test_no_other_transfer_of_a_table_can_be_reversed(house):
    for opener_or_nothing in ("T1.3", "T1.1", "T1.999"):
        with pytest.raises(Refusal, match="unknown_transfer"):
            ask(house, opener_or_nothing)
    with pytest.raises(Refusal, match="unknown_table"):
        ask(house, "T9.3")
    with pytest.raises(BadInput, match=r"such as T3\.41"):
        ask(house, "F-1")


def test_verify_finds_a_reversal_that_nobody_approved(controlled, monkeypatch):
    controlled.open_table(opener="1000")
    monkeypatch.setattr(house_bank, "credit", house_bank.reverse_fill)
    key(controlled, c.Credit)
    [finding] = controlled.casino.verify()["findings"]
    assert "no approval" in finding["message"]
