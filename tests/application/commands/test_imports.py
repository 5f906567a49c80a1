"""Importing customers: two people, all or nothing, and once."""

import pytest

from croupier.application import Denied, Overloaded, Refusal
from croupier.application import commands as c
from croupier.application.moving_in.progress import watching

BORN = "1980-03-25"
PEOPLE = (
    {"full_name": "Simulated Alba", "birth_date": BORN, "document": "X-1", "balance": "500.00"},
    {"full_name": "Simulated Brook", "birth_date": "1971-01-09", "balance": "20", "debt": "120"},
    {"full_name": "Simulated Cedar", "birth_date": "1990-07-14", "balance": "5", "excluded": True},
)


def ask(house, people=PEOPLE, total="405", **more):
    return house.cashier.do(c.ImportAccounts(customers=people, control_total=total, **more))


def approve(house, asked):
    return house.supervisor.do(c.Approve(correction=asked["correction"]))


def texts_with(house, word):
    return house.sql("SELECT kind, subject FROM texts WHERE strpos(content, %s) > 0", (word,))


def findings(house):
    house.casino.checkpoint()
    return house.casino.verify()["findings"]


@pytest.mark.parametrize("venue", ["house", "controlled"])
def test_accounts_open_only_when_a_second_person_approves(venue, request):
    house = request.getfixturevalue(venue)
    asked = ask(house)
    assert (asked["status"], list(house.casino.customers(""))) == ("pending", [])

    approve(house, asked)

    accounts = [house.casino.account(f"C{n}") for n in (1, 2, 3)]
    assert [(one["balance"], one["debt"], one["standing"]) for one in accounts] == [
        ("500.00", "0.00", "active"),
        ("20.00", "120.00", "active"),
        ("5.00", "0.00", "excluded"),
    ]
    [day] = house.casino.report("daily")
    assert (day["adjustments"], day["closing"]) == ("405.00", "405.00")
    assert (day["in_accounts"], day["debt"]) == ("525.00", "120.00")
    assert findings(house) == []


def test_nobody_approves_their_own_import(house):
    both = house.casino.sign_in(house.hire("cashier", "supervisor"))
    asked = both.do(c.ImportAccounts(customers=PEOPLE, control_total="405"))
    with pytest.raises(Refusal, match="own_request"):
        both.do(c.Approve(correction=asked["correction"]))


def test_a_dry_run_needs_the_role_too(house):
    with pytest.raises(Denied):
        house.auditor.do(c.ImportAccounts(customers=PEOPLE, control_total="405", dry_run=True))


def test_a_dry_run_lists_every_bad_row_and_keeps_none_of_them(controlled):
    controlled.cashier.do(c.OpenAccount(full_name="Simulated", birth_date=BORN, patron_number="7"))
    people = (
        *PEOPLE,
        {"full_name": "Simulated Dale", "birth_date": BORN, "document": "x 1"},
        {"full_name": "BROOK, Simulated", "birth_date": "1971-01-09"},
        {"full_name": "Simulated Elm", "birth_date": BORN, "patron_number": "7"},
        {"full_name": "Simulated Fir", "birth_date": "2015-01-01"},
        {"full_name": "Simulated Gorse", "birth_date": BORN, "balance": "0.001"},
    )
    bad = {one["row"]: one["problem"] for one in ask(controlled, people, dry_run=True)["bad_rows"]}
    assert list(bad) == [4, 5, 6, 7, 8]
    assert (bad[4], bad[6]) == (
        "row 1 has the same ID document",
        "account C1 has the same patron number",
    )
    with pytest.raises(Refusal, match="bad_rows"):
        ask(controlled, people)
    assert texts_with(controlled, "Alba") == []


def test_a_wrong_control_total_is_refused(house):
    with pytest.raises(Refusal, match="control_total_differs.*405.00, not 525.00"):
        ask(house, total="525")


def test_a_row_that_went_bad_while_waiting_stops_them_all(house):
    asked = ask(house)
    house.cashier.do(c.OpenAccount(full_name="Simulated Cedar", birth_date="1990-07-14"))
    with pytest.raises(Refusal, match="row 3: account C1"):
        approve(house, asked)
    assert [one["customer"] for one in house.casino.customers("")] == ["C1"]


def test_the_same_rows_are_never_imported_twice(house):
    approve(house, ask(house, PEOPLE[1:2], "-100"))
    with pytest.raises(Refusal, match="row 2: account C1"):
        ask(house)
    house.cashier.do(c.AmendIdentity(customer="C1", full_name="Simulated other"))
    with pytest.raises(Refusal, match="already_imported"):
        ask(house, PEOPLE[1:2], "-100")


def test_erasing_an_imported_customer_leaves_nothing_of_them(house):
    approve(house, ask(house, [*PEOPLE, {"full_name": "Simulated Dale"}]))
    assert texts_with(house, "Dale") == [("identity", "C4")]
    house.cashier.do(c.CloseAccount(customer="C4"))
    house.clock.advance(days=366 * 11)
    house.compliance.do(c.Erase(customer="C4"))
    assert (texts_with(house, "Dale"), findings(house)) == ([], [])


def test_a_rejected_import_is_erased_and_a_waiting_one_is_not(house):
    house.supervisor.do(c.Reject(correction=ask(house)["correction"], reason="Simulated"))
    asked = ask(house, PEOPLE[:1], "500")
    assert (texts_with(house, "Brook"), findings(house)) == ([], [])
    [largest] = house.supervisor.correction(asked["correction"])["differences"]
    assert (largest["what"], largest["after"]) == (
        "The balance of Simulated Alba (row 1)",
        "500.00",
    )


def test_a_debt_imported_in_error_is_reversed_and_then_cleared(controlled):
    approve(controlled, ask(controlled, [PEOPLE[0] | {"balance": "0", "debt": "9"}], "-9"))
    [row, _] = controlled.casino.report("ledger")
    undo = c.RequestReversal(transfer=row["transfer"], reason="Simulated")
    approve(controlled, controlled.cashier.do(undo))
    account = controlled.cashier.do(c.RepayDebt(customer="C1", amount="9", reference="undo"))
    assert (account["balance"], account["debt"], findings(controlled)) == ("0.00", "0.00", [])


def test_a_long_import_that_meets_a_conflict_gives_way_to_other_writers(house):
    people = [{"full_name": "Simulated", "patron_number": str(n)} for n in range(1001)]

    def open_an_account_elsewhere(done, total):
        if done == total:
            house.clock.advance(seconds=11)
            with house.reopen() as other:
                other.sign_in(house.tokens["cashier"]).do(c.OpenAccount(full_name="Walk-in"))

    with watching(open_an_account_elsewhere), pytest.raises(Overloaded, match="interrupted"):
        ask(house, people, "0")
    assert house.casino.corrections() == []


def test_each_day_of_an_import_that_waited_overnight_verifies_alone(controlled):
    asked = ask(controlled)
    controlled.clock.advance(days=1)
    approve(controlled, asked)
    controlled.clock.advance(days=1)
    controlled.cashier.do(c.RepayDebt(customer="C2", amount="20", reference="repaid"))
    controlled.clock.advance(days=1)
    days = controlled.casino.end_days()
    controlled.casino.checkpoint()
    assert [controlled.casino.verify(day=day)["findings"] for day in days] == [[], [], []]
