"""The report of holds, exclusions and changes of identity, and a customer's file."""

from croupier.application import commands as c
from support.cli import croupier


def amendment(customer, **details):
    known = {"full_name": "Simulated customer", "birth_date": "1970-01-01"}
    return c.AmendIdentity(customer=customer, **known | details)


def test_each_act_is_listed_with_who_and_why_and_without_names(controlled):
    house = controlled
    customer, other = house.customer(), house.customer(birth_date="1955-05-05")
    house.cashier.do(amendment(customer, address="1 Simulation Street"))
    house.supervisor.do(c.PlaceHold(customer=customer, reason="Simulated doubt"))
    house.agreed(house.cashier.do(amendment(customer, full_name="Simulated Renamed")))
    house.compliance.do(c.ReleaseHold(customer=customer, reason="Simulated answer"))
    house.compliance.do(c.Exclude(customer=other, reason="Simulated request"))
    cashier, officer = house.cashier.name, house.compliance.name

    rows = list(house.auditor.report("safeguards", customer=customer))

    shown = ("change", "actor", "requested_by", "details_changed", "reason")
    assert [tuple(row[name] for name in shown) for row in rows] == [
        ("identity_amended", cashier, None, "address", None),
        ("hold_placed", house.supervisor.name, None, None, "Simulated doubt"),
        ("identity_amended", officer, cashier, "full name, address", None),
        ("hold_released", officer, None, None, "Simulated answer"),
    ]
    everything = list(house.casino.report("safeguards"))
    assert (other, "excluded") in [(row["customer"], row["change"]) for row in everything]
    assert "Renamed" not in str(everything)
    house.casino.rebuild()
    assert list(house.casino.report("safeguards")) == everything
    assert house.casino.verify()["findings"] == []


def test_erasure_leaves_the_acts_and_takes_their_words(house):
    customer = house.customer(deposit=None)
    house.cashier.do(amendment(customer))
    house.supervisor.do(c.PlaceHold(customer=customer, reason="Simulated doubt"))
    house.supervisor.do(c.ReleaseHold(customer=customer, reason="Simulated answer"))
    house.cashier.do(c.CloseAccount(customer=customer))
    house.clock.advance(days=11 * 366)
    house.compliance.do(c.Erase(customer=customer))

    amended, held, *_, erased = house.casino.report("safeguards")

    assert (amended["details_changed"], held["reason"]) == ("(erased)", "(erased)")
    assert erased["change"] == "identity_erased"


def test_a_file_adds_up_the_money_at_tables_and_tells_only_overseers_why(house):
    for table in ("T1", "T2"):
        house.new_shoe(house.open_table(table))
    customer = house.seat("T1", stack="1000.00")
    house.seat("T2", stack="300.00", customer=customer)
    house.bet(customer, "player", "40.00")
    house.supervisor.do(c.PlaceHold(customer=customer, reason="Simulated doubt"))

    file = house.auditor.customer_file(customer)

    assert (file["balance"], file["on_tables"]) == ("8700.00", "1300.00")
    assert [(one["table"], one["stack"], one["staked"]) for one in file["at_tables"]] == [
        ("T1", "960.00", "40.00"),
        ("T2", "300.00", "0.00"),
    ]
    assert [one["reason"] for one in file["history"]] == ["Simulated doubt"]
    for reader in (house.cashier, house.as_customer(customer)):
        assert reader.customer_file(customer) == file | dict.fromkeys(
            ("history", "disputes", "notices")
        )
    assert "Simulated doubt" in croupier(house.environment(), "account", "file", customer).out
