"""Exclusion, screening, age, holds and forfeiture. Each venue must still verify afterwards."""

from datetime import UTC, datetime
from threading import Barrier

import pytest

from croupier.application import BadInput, Denied, Refusal
from croupier.application import commands as c
from croupier.domain.accounts import safeguards
from croupier.domain.accounts.account import (
    Account,
    AccountClosed,
    CustomerExcluded,
    CustomerReinstated,
)
from support.house import House
from support.tamper import rewrite

WHY = {"reason": "Simulated reason"}
ZOE = {"full_name": "Zoë Simulée", "birth_date": "1980-02-03"}
IVO = {"full_name": "Ivo Invented", "birth_date": "1975-11-30"}


def refused(code):
    return pytest.raises(Refusal, match=code)


def deposit(house, customer):
    paid = c.Deposit(customer=customer, amount="5", tender="cash", reference=house.slip())
    return house.cashier.do(paid)


def decide(house, customer, verdict, listed="X1"):
    asked = c.DecideMatch(customer=customer, listed=listed, verdict=verdict, **WHY)
    return house.compliance.do(asked)


def waiting(house):
    return [(one["customer"], one["listed"]) for one in house.compliance.likely_matches()]


def findings(house):
    return str(house.casino.verify()["findings"])


def test_an_exclusion_follows_every_document_that_the_person_has_had(house):
    excluded, other = house.customer(**ZOE, document="A1", patron_number="7"), house.customer()
    house.compliance.do(c.Exclude(customer=excluded, **WHY))
    house.cashier.do(c.AmendIdentity(customer=excluded, **ZOE, document="B2"))

    for old in ({"document": "a-1"}, {"patron_number": "7"}):
        with refused("has had the same"):
            house.customer(**old)
        with refused("has had the same"):
            house.cashier.do(c.AmendIdentity(customer=other, **IVO, **old))
    assert findings(house) == "[]"


def test_an_account_that_took_the_document_before_the_exclusion_is_a_likely_match(house):
    first = house.customer(document="A1")
    house.cashier.do(c.AmendIdentity(customer=first, **ZOE, document="B2"))
    second, stranger = house.customer(document="A1"), house.customer(**ZOE)
    house.compliance.do(c.Exclude(customer=first, **WHY))

    assert waiting(house) == [(second, first)] and deposit(house, stranger)
    assert decide(house, second, "same", first)["standing"] == "excluded"
    house.compliance.do(c.Reinstate(customer=first, **WHY))
    assert deposit(house, second) and findings(house) == "[]"


def test_reopening_and_lifting_are_separate_acts(house):
    who = {"customer": house.customer(deposit=None)}
    house.cashier.do(c.CloseAccount(**who))
    assert house.compliance.do(c.Exclude(**who, **WHY))["excluded"]
    assert house.compliance.do(c.Reinstate(**who, **WHY))["standing"] == "excluded"
    with refused("customer_excluded"):
        house.compliance.do(c.Exclude(**who, **WHY))
    house.cashier.do(c.CloseAccount(**who))
    assert house.compliance.do(c.LiftExclusion(**who, **WHY))["standing"] == "closed"
    assert house.compliance.do(c.Reopen(**who, **WHY))["standing"] == "active"
    assert findings(house) == "[]"


def test_format_1s_reinstatement_still_ends_both_closure_and_exclusion():
    account = Account(name="C1")
    for event in (CustomerExcluded(reason=""), AccountClosed(on="2026-01-01")):
        event.apply(account)
    assert (account.standing, account.excluded) == ("closed", True)
    CustomerReinstated(reason="").apply(account)
    assert account.standing == "active"


def test_erasure_keeps_what_recognises_an_excluded_person_until_that_is_lifted(database_url, home):
    with House(database_url, home, retention_years=1) as house:
        who = {"customer": house.customer(None, **ZOE, document="A1", address="Simulated street")}
        house.compliance.do(c.Exclude(**who, **WHY))
        house.compliance.do(c.AddExclusion(**IVO, **WHY))
        house.compliance.do(c.LiftEntry(entry="X2", **WHY))
        house.cashier.do(c.CloseAccount(**who))
        house.clock.advance(days=370)

        assert "birth dates" in house.compliance.do(c.Erase(**who))["kept"]
        house.compliance.do(c.EraseEntry(entry="X2"))
        assert not house.sql("SELECT 1 FROM texts WHERE content ~ 'street|Ivo|reason'")
        with refused("has had the same"):
            house.customer(document="A1")
        house.compliance.do(c.LiftExclusion(**who, **WHY))
        assert house.compliance.do(c.Erase(**who))["kept"] is None
        assert not house.sql("SELECT 1 FROM texts WHERE subject = 'C1'")
        assert house.customer(document="A1") and findings(house) == "[]"


def test_a_likely_match_leaves_the_table_and_a_cleared_pair_stays_cleared(controlled):
    house = controlled
    house.open_table()
    zoe = house.seat(customer=house.customer(full_name="SIMULEE, Zeo", birth_date="1980-02-03"))
    assert house.supervisor.do(c.AddExclusion(**ZOE, **WHY))["matched"] == [zoe]
    assert house.casino.account(zoe)["tables"] == []
    for blocked in (lambda: deposit(house, zoe), lambda: house.seat(customer=zoe)):
        with refused("likely_match"):
            blocked()
    with pytest.raises(Denied):
        house.cashier.likely_matches()

    decide(house, zoe, "different")
    same = {"customer": zoe, "full_name": "SIMULEE, Zeo", "birth_date": "1980-02-03"}
    house.cashier.do(c.AmendIdentity(**same, address="Simulated street"))
    for screening in (False, True):
        house.agreed(house.administrator.do(c.SetControls(controls={"screening": screening})))
    assert waiting(house) == [] and deposit(house, zoe)
    house.cashier.do(c.AmendIdentity(customer=zoe, **ZOE))
    assert waiting(house) == [(zoe, "X1")] and findings(house) == "[]"
    assert b"Simul" not in b"".join(body for (body,) in house.sql("SELECT body FROM records"))


def test_changing_a_birth_date_dodges_no_match(controlled):
    house, dodge = controlled, ZOE | {"birth_date": "1981-05-06"}
    early = house.customer(**ZOE)
    house.cashier.do(c.AmendIdentity(customer=early, **dodge))
    house.compliance.do(c.AddExclusion(**ZOE, **WHY))
    late = house.customer(None, **ZOE)
    asked = house.cashier.do(c.AmendIdentity(customer=late, **dodge))
    assert asked["status"] == "pending"
    house.agreed(asked)
    assert waiting(house) == [(early, "X1"), (late, "X1")]


def test_turning_controls_on_screens_everyone_and_unseats_children(house):
    house.open_table()
    house.compliance.do(c.AddExclusion(**ZOE, **WHY))
    people = (ZOE, IVO, {"birth_date": "2015-01-01"}, {})
    zoe, adult, child, unknown = (house.seat(customer=house.customer(**who)) for who in people)
    house.compliance.do(c.SetControls(preset="standard"))

    assert waiting(house) == [(zoe, "X1")]
    assert [one["customer"] for one in house.casino.table("T1")["customers"]] == [adult]
    for customer, code in ((child, "under_age"), (unknown, "birth_date_required")):
        with refused(code):
            house.dealer.do(c.Sit(table="T1", customer=customer))
    assert findings(house) == "[]"


def test_nobody_under_age_opens_an_account(database_url, home):
    start = datetime(2026, 2, 28, 19, tzinfo=UTC)
    with House(database_url, home, start=start, controls="standard") as house:
        for born, code in (("2008-02-29", "under_age"), (None, "birth_date_required")):
            with refused(code):
                house.customer(birth_date=born)
        house.clock.advance(hours=5)
        customer = house.customer(birth_date="2008-02-29")
        with refused("under_age: .* C1 is unchanged; .* exclude the account"):
            house.cashier.do(
                c.AmendIdentity(customer=customer, **ZOE | {"birth_date": "2015-01-01"})
            )


def test_a_two_digit_year_of_birth_passes_for_an_adult_only_without_controls(house):
    mistyped = ZOE | {"birth_date": "0015-02-03"}
    assert house.customer(**mistyped)
    house.compliance.do(c.SetControls(preset="standard"))
    with pytest.raises(BadInput, match="0015-02-03 is before 1900"):
        house.customer(**mistyped)
    with pytest.raises(BadInput, match="0015-02-03 is before 1900"):
        house.compliance.do(c.AddExclusion(**mistyped, **WHY))
    with pytest.raises(BadInput, match="0015-02-03 is before 1900"):
        house.compliance.preview_exclusions(c.ImportExclusions(people=[mistyped]))


def test_a_term_keyed_with_an_end_in_the_past_needs_its_start(house):
    term = {"source": "self", "ends": "2023-01-01", **WHY}
    for kind, who in ((c.Exclude, {"customer": house.customer()}), (c.AddExclusion, ZOE)):
        with pytest.raises(BadInput, match="ended already, on 2023-01-01"):
            house.compliance.do(kind(**who, **term))
        house.compliance.do(kind(**who, **term, start="2020-01-01"))
    assert [entry["status"] for entry in house.compliance.exclusions()] == ["term_ended"] * 2


@pytest.mark.parametrize("opening_wins", [True, False])
def test_an_account_opened_while_its_entry_is_added_is_matched(
    controlled, monkeypatch, opening_wins
):
    house, decided, futures = controlled, Barrier(2, timeout=30), {}

    def hold(casino, wins):
        recorder = casino.context.store.recorder

        def insert(*arguments, **given):
            monkeypatch.delattr(recorder, "insert_events")
            decided.wait()
            if not wins:
                futures[True].exception(30)
            return recorder.insert_events(*arguments, **given)

        monkeypatch.setattr(recorder, "insert_events", insert)

    with house.reopen() as other:
        sides = {
            opening_wins: (house.casino, house.cashier, c.OpenAccount(**ZOE)),
            not opening_wins: (
                other,
                other.sign_in(house.tokens["compliance"]),
                c.AddExclusion(**ZOE, **WHY),
            ),
        }
        for wins in (True, False):
            casino, session, command = sides[wins]
            hold(casino, wins)
            futures[wins] = session.submit(command)
        assert all(future.result(30) for future in futures.values())
    assert waiting(house) == [("C1", "X1")]


def test_a_list_can_be_loaded_again_and_removals_and_ended_terms_wait(controlled):
    house, zoe = controlled, controlled.customer(**ZOE)
    short = IVO | {"term_years": 1, "aliases": ["Ivo Madeup"]}
    both, one = c.ImportExclusions(people=[ZOE, short, ZOE]), c.ImportExclusions(people=[short])
    assert len(house.compliance.preview_exclusions(both)["added"]) == 2
    assert house.compliance.do(both)["matched"] == [zoe]
    decide(house, zoe, "same")
    house.clock.advance(days=366)
    nothing = {"added": 0, "changed": 0, "removed": 0, "unchanged": 2, "matched": []}
    assert house.compliance.do(both) == nothing
    with refused("term_not_ended"):
        house.compliance.do(c.Reinstate(customer=zoe, **WHY))

    assert house.compliance.preview_exclusions(one)["removed"][0]["full_name"] == ZOE["full_name"]
    assert [house.compliance.do(one)["removed"] for _ in range(2)] == [1, 0]
    due = house.compliance.exclusions(status="due")
    assert [entry["status"] for entry in due] == ["removal_waiting", "term_ended"]
    assert [entry["entry"] for entry in house.compliance.exclusions("madeup")] == ["X2"]
    alias = house.customer(None, **IVO | {"full_name": "Ivo Madeup"})
    assert waiting(house) == [(alias, "X2")] and house.casino.account(zoe)["excluded"]

    for entry in ("X1", "X2"):
        assert house.compliance.do(c.LiftEntry(entry=entry, **WHY))["lifted"]
    assert deposit(house, zoe) and house.compliance.do(one)["added"] == 0
    assert findings(house) == "[]"


def test_a_self_exclusion_is_cut_short_only_by_two_people(house):
    customer = house.customer()
    house.supervisor.do(c.Exclude(customer=customer, source="self", term_years=5, **WHY))
    asked = house.compliance.do(c.LiftEntry(entry="X1", **WHY))
    assert house.casino.account(customer)["excluded"]
    house.supervisor.do(c.Approve(correction=asked["correction"]))
    assert deposit(house, customer) and findings(house) == "[]"


def test_only_compliance_lifts_its_hold_even_over_a_supervisors(controlled):
    house, who = controlled, {"customer": controlled.customer(), **WHY}
    for command in (c.PlaceHold, c.ReleaseHold, c.PlaceHold):
        house.supervisor.do(command(**who))
    house.compliance.do(c.PlaceHold(**who))
    with refused("compliance_decides"):
        house.supervisor.do(c.ReleaseHold(**who))
    assert not house.compliance.do(c.ReleaseHold(**who))["on_hold"]
    assert findings(house) == "[]"
    rewrite(house, "account.hold_placed", by_compliance=True)
    assert "wanted compliance to lift its own hold" in findings(house)


def test_a_format_1_hold_is_compliances_if_its_sender_had_that_role_at_the_time(house, monkeypatch):
    first, second = ({"customer": house.customer(), **WHY} for _ in range(2))
    officer, promoted = (house.casino.sign_in(house.hire(r)) for r in ("compliance", "supervisor"))
    with monkeypatch.context() as patch:
        patch.setattr(
            safeguards, "hold", lambda _, reason, **__: safeguards.HoldPlaced(reason=reason)
        )
        officer.do(c.PlaceHold(**first))
        promoted.do(c.PlaceHold(**second))
    house.administrator.do(c.RemoveStaff(staff=officer.name))
    house.administrator.do(c.GrantRole(staff=promoted.name, role="compliance"))
    house.compliance.do(c.SetControls(preset="standard"))

    with refused("compliance_decides"):
        house.supervisor.do(c.ReleaseHold(**first))
    assert not house.compliance.do(c.ReleaseHold(**first))["on_hold"]
    assert not house.supervisor.do(c.ReleaseHold(**second))["on_hold"]
    assert findings(house) == "[]"


def test_verify_finds_a_deposit_seat_and_buy_in_by_a_likely_match(controlled):
    house = controlled
    house.open_table()
    house.compliance.do(c.AddExclusion(**ZOE, **WHY))
    zoe = house.customer(None, **ZOE)
    decide(house, zoe, "different")
    deposit(house, zoe)
    house.seat(customer=zoe, stack="5")
    rewrite(house, "account.matches_changed", nth=1, matches=["X1"])
    assert findings(house).count("was excluded, or a likely match") == 3


def test_two_people_forfeit_no_more_than_was_won_while_excluded(house):
    house.open_table(shoe="physical", burn=False)
    house.new_shoe()
    zoe = house.seat(customer=house.customer("1000", **ZOE))
    for stake in ("70", "100"):
        house.clock.advance(days=1)
        house.bet(zoe, "player", stake)
        house.deal(cards="9s 2h Kd 3c")
    house.clock.advance(days=1)
    with refused("nothing_won"):
        house.compliance.do(c.Forfeit(customer=zoe, **WHY))
    house.compliance.do(c.Exclude(customer=zoe, source="regulator", start="2026-03-16", **WHY))
    house.cashier.do(c.Withdraw(customer=zoe, amount="1130", tender="cash", reference="out"))
    with refused("above_winnings"):
        house.supervisor.do(c.Forfeit(customer=zoe, amount="100.01", **WHY))

    asked = house.supervisor.do(c.Forfeit(customer=zoe, **WHY))
    assert (asked["amount"], asked["balance"]) == ("100.00", "40.00")
    house.agreed(asked)
    account = house.casino.account(zoe)
    assert (account["balance"], account["debt"]) == ("0.00", "60.00")
    with refused("nothing_won"):
        house.supervisor.do(c.Forfeit(customer=zoe, **WHY))

    for transfer in {
        r["transfer"] for r in house.casino.report("ledger") if r["kind"] == "forfeiture"
    }:
        house.agreed(house.supervisor.do(c.RequestReversal(transfer=transfer, **WHY)))
    house.cashier.do(c.RepayDebt(customer=zoe, amount="60", reference="undone"))
    assert house.casino.account(zoe)["balance"] == "40.00" and findings(house) == "[]"
    rewrite(house, "corrections.requested", command="account.amend")
    assert "a forfeiture takes two people" in findings(house)
