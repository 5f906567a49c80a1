"""The accountants' reports, on play whose every figure is known."""

from collections import Counter
from decimal import Decimal

import pytest

from croupier.application import Refusal
from croupier.application import commands as c
from croupier.application.auth.tokens import Denied

DAY = "2026-03-14"
PLAYER_WINS, BANKER_WINS = "9h 2c Kd 3s", "2c 9h 3s Kd"
MONEY = ("ledger", "trial-balance", "statement", "daily", "tables", "levies", "cash-log", "voids")


def rows(house, name, **filters):
    return list(house.casino.report(name, **filters))


def pick(row, names):
    return [row[name] for name in names.split()]


def open_table(house, **given):
    house.open_table(shoe="physical", burn=False, **given)
    house.new_shoe(given.get("name", "T1"))


def cash(house, customer, amount, at=None, tender="cash", command=c.Deposit):
    if at:
        house.clock.set(at)
    slip = house.slip()
    return house.cashier.do(
        command(customer=customer, amount=amount, tender=tender, reference=slip)
    )


def approved(house, request):
    correction = house.supervisor.do(request)["correction"]
    house.compliance.do(c.Approve(correction=correction))


@pytest.fixture
def worked_day(house):
    open_table(house, opener="200000.00")
    house.supervisor.do(c.Fill(table="T1", amount="50000.00", reference="F1"))
    house.supervisor.do(c.Credit(table="T1", amount="10000.00", reference="K1"))
    house.bet(house.seat(stack="80000.00", customer=house.customer("80000.00")), "player", "25000")
    house.deal(cards=BANKER_WINS)
    house.clock.advance(days=1)
    return house


def count(session, closer="185000", drop="80000", day=DAY):
    return session.do(c.CountTable(table="T1", day=day, closer=closer, drop=drop))["status"]


def test_the_worked_table_wins_25000_and_holds_31_25_percent(worked_day):
    assert count(worked_day.dealer) == "waiting"
    assert count(worked_day.supervisor) == "agreed"

    [row] = rows(worked_day, "tables", day=DAY)

    assert pick(row, "opener fills credits closer drop turnover win hold") == [
        *("200000.00", "50000.00", "10000.00", "185000.00", "80000.00", "25000.00", "25000.00"),
        "31.25",
    ]
    # The house's edge on Player is 1.2351%.
    assert pick(row, "theoretical_win difference") == ["308.77", "24691.23"]
    assert pick(row, "counted_closer over_short counted_by") == ["185000.00", "0.00", "S2 S3"]
    assert worked_day.casino.table("T1")["status"] == "open"
    assert worked_day.casino.verify()["ok"]


def test_a_count_stands_only_when_two_people_agree_and_then_shows_what_is_short(worked_day):
    house = worked_day
    assert count(house.dealer, "184500") == count(house.dealer, "184500") == "waiting"
    assert count(house.supervisor, "148500") == "differs"
    assert rows(house, "tables", day=DAY)[0]["over_short"] is None

    assert count(house.supervisor, "184500") == "agreed"

    assert rows(house, "tables", day=DAY)[0]["over_short"] == "-500.00"
    with pytest.raises(Refusal, match="count_agreed"):
        count(house.cashier)
    with pytest.raises(Refusal, match="day_not_begun"):
        count(house.cashier, day="2026-04-01")


def test_a_table_that_stays_open_starts_the_next_day_with_its_bank(worked_day):
    worked_day.bet("C1", "banker", "1000.00")
    worked_day.deal(cards=BANKER_WINS)
    [row] = rows(worked_day, "tables", day="2026-03-15")
    assert pick(row, "opener closer win hold") == ["265000.00", "264050.00", "-950.00", None]
    [levy] = rows(worked_day, "levies", customer="C1", game="punto_banco")
    assert pick(levy, "gaming_day commission cagnotte") == ["2026-03-15", "50.00", "0.00"]


def test_a_statement_and_the_daily_summary_follow_a_customers_money(worked_day):
    lines = rows(worked_day, "statement", customer="C1")
    assert [pick(line, "kind change in_account on_tables balance") for line in lines] == [
        ["deposit", "80000.00", "80000.00", "0.00", "80000.00"],
        ["buy_in", "0.00", "0.00", "80000.00", "80000.00"],
        ["stake_lost", "-25000.00", "0.00", "55000.00", "55000.00"],
    ]
    worked_day.dealer.do(c.CashOut(table="T1", customer="C1", amount="5000.00"))
    cash(worked_day, "C1", "2000.00", command=c.Withdraw)

    figures = "opening deposits withdrawals win_or_loss on_tables closing"
    assert [pick(day, figures) for day in rows(worked_day, "daily")] == [
        ["0.00", "80000.00", "0.00", "-25000.00", "55000.00", "55000.00"],
        ["55000.00", "0.00", "2000.00", "0.00", "50000.00", "53000.00"],
    ]


def test_a_customer_reads_only_their_own_statement(worked_day):
    other = worked_day.as_customer(worked_day.customer())
    assert {line["customer"] for line in other.report("statement")} == {"C2"}
    for name, filters in (("statement", {"customer": "C1"}), ("daily", {}), ("cash-log", {})):
        with pytest.raises(Denied):
            other.report(name, **filters)


def test_cash_over_the_threshold_in_one_gaming_day_is_flagged_and_never_netted(house):
    flagged = house.customer(None, birth_date="1980-01-01")
    exact, wired = house.customer(None), house.customer(None)
    cash(house, flagged, "4000", "2026-03-14T22:10+01:00")
    cash(house, exact, "10000")
    cash(house, wired, "50000", tender="wire")
    cash(house, flagged, "3500", "2026-03-15T01:30+01:00")
    cash(house, flagged, "7000", command=c.Withdraw)
    cash(house, flagged, "2600", "2026-03-15T05:55+01:00")
    cash(house, exact, "1", "2026-03-15T06:00+01:00")

    log = rows(house, "cash-log", day=DAY)

    assert [pick(row, "customer cash_in cash_out flagged") for row in log] == [
        [flagged, "10100.00", "7000.00", True],
        [exact, "10000.00", "0.00", False],
    ]
    assert pick(log[0], "full_name missing") == ["Simulated customer", "address document"]
    assert all(row["flagged"] for row in rows(house, "cash-log", day=DAY, threshold="9999.99"))
    assert rows(house, "access")[-1]["subject"].startswith(f"cash-log day={DAY}")


def test_a_final_days_figures_outlast_corrections_and_a_coup_settled_after_the_cut_off(house):
    open_table(house)
    customer = house.seat()
    deposit = cash(house, customer, "12000")["transfer"]
    house.bet(customer, "banker", "100.00")
    wrong = house.deal(cards=BANKER_WINS)
    house.bet(customer, "player", "40.00")
    house.dealer.do(c.CloseBets(coup="T1-1-2"))
    house.clock.advance(days=1)
    house.customer()
    final = {name: rows(house, name, day=DAY) for name in MONEY}

    for card in PLAYER_WINS.split():
        house.dealer.do(c.SubmitCard(coup="T1-1-2", card=card))
    house.dealer.do(c.Settle(coup="T1-1-2"))
    approved(house, c.RequestVoid(coup=wrong, reason="=A misdeal"))
    approved(house, c.RequestReversal(transfer=deposit, reason="Miskeyed"))
    house.casino.rebuild()

    assert {name: rows(house, name, day=DAY) for name in MONEY} == final
    later = {"day": "2026-03-15"}
    assert pick(rows(house, "tables", **later)[0], "win corrections") == ["-40.00", "95.00"]
    assert pick(rows(house, "cash-log", **later)[0], "cash_out reversed_in") == ["0.00", "12000.00"]
    [void] = rows(house, "voids", table="T1", game="punto_banco", customer=customer)
    assert pick(void, "from_customers requested_by decided_by") == ["95.00", "S3", "S5"]
    assert void["reason"] == "=A misdeal"


@pytest.mark.parametrize(
    ("day", "start", "end"),
    [
        ("2026-03-28", "2026-03-28T06:00+01:00", "2026-03-29T06:00+02:00"),
        ("2026-10-24", "2026-10-24T06:00+02:00", "2026-10-25T06:00+01:00"),
    ],
)
def test_days_of_23_and_25_hours_hold_all_their_money(house, day, start, end):
    customer = house.customer(None)
    for edge, before, after in ((start, "1", "10"), (end, "100", "1000")):
        house.clock.set(edge)
        house.clock.advance(seconds=-1)
        cash(house, customer, before)
        cash(house, customer, after, edge)
    [summary] = rows(house, "daily", day=day)
    assert pick(summary, "opening deposits closing") == ["1.00", "110.00", "111.00"]
    assert rows(house, "cash-log", day=day)[0]["cash_in"] == "110.00"


def test_the_reports_agree_with_each_other_when_customers_bank(house):
    house.open_table(game="chemin_de_fer", preset="casino")
    banker, punter = house.seat(), house.seat()
    house.new_shoe()
    levy = 0
    while not levy:
        if not (view := house.casino.table("T1"))["bank"]:
            view = view if view["offer"] else house.dealer.do(c.OfferBank(table="T1"))
            offered = view["turn"]["customer"]
            banker, punter = (banker, punter) if offered == banker else (punter, banker)
            house.dealer.do(c.TakeBank(table="T1", customer=banker, amount="100.00"))
        if not house.casino.table("T1")["riding"]:
            house.bet(punter, "punter", "100.00")
        answer = house.dealer.do(c.Deal(coup=(coup := house.coup())))
        while "ended" not in answer:
            answer = house.dealer.do(
                c.PlayForAbsent(coup=coup, customer=answer["turn"]["customer"])
            )
        levy = Decimal(house.casino.replay(coup)["levy"])

    [table], [day], [levies] = (rows(house, name) for name in ("tables", "daily", "levies"))
    assert Decimal(table["win"]) == -Decimal(day["win_or_loss"]) == levy
    assert (Decimal(levies["cagnotte"]), table["theoretical_win"]) == (levy, None)
    assert Decimal(day["on_tables"]) == 2000 - levy
    own = [rows(house, "statement", customer=who) for who in ("C1", "C2")]
    assert own[0] + own[1] == rows(house, "statement")
    assert sum(Decimal(lines[-1]["balance"]) for lines in own) == Decimal(day["closing"])


def test_the_trial_balance_balances_and_matches_the_ledger(worked_day):
    worked_day.bet("C1", "banker", "1000.00")
    worked_day.deal(cards=BANKER_WINS)
    closing = {entry["account"]: entry["balance"] for entry in rows(worked_day, "ledger")}

    accounts = rows(worked_day, "trial-balance", day="2026-03-15")

    assert all(row["closing"] == closing[row["account"]] for row in accounts)
    for filters in ({"day": "2026-03-15"}, {"table": "T1"}, {"game": "punto_banco"}):
        totals = Counter()
        for row in rows(worked_day, "trial-balance", **filters):
            totals.update({name: Decimal(row[name]) for name in ("debit", "credit", "closing")})
        assert totals["debit"] == totals["credit"] > totals["closing"] == 0


def test_changes_of_rules_and_staff_say_who_changed_what(house):
    house.open_table(maximum="500.00")
    house.supervisor.do(c.ChangeRules(table="T1", rules={"tie_pays": 9}))
    house.administrator.do(c.GrantRole(staff="S2", role="cashier"))

    told = [pick(row, "actor change staff detail") for row in rows(house, "changes")[-5:]]

    assert told[0][3].endswith("maximum from null to 500.00")
    assert told[1] == ["S3", "staff_assigned", "S2", "dealer"]
    assert told[3:] == [
        ["S3", "rules_changed", None, "tie_pays from 8 to 9"],
        ["S1", "role_granted", "S2", "cashier"],
    ]


def test_a_void_of_an_open_coup_is_listed_and_an_empty_period_has_no_rows(house):
    open_table(house)
    house.bet(house.seat(), "tie", "10.00")
    house.supervisor.do(c.VoidCoup(coup="T1-1-1", reason="A card fell"))
    [void] = rows(house, "voids", customer="C1")
    assert pick(void, "action coup requested_by") == ["void_open", "T1-1-1", "S3"]
    assert not any(rows(house, name, day="2026-03-01") for name in (*MONEY, "changes"))
    assert [name for name in MONEY if rows(house, name, day="2026-05-01")] == ["trial-balance"]


def test_the_trial_balance_of_a_day_with_no_transfers_shows_the_balances(worked_day):
    closing = {row["account"]: row["closing"] for row in rows(worked_day, "trial-balance", day=DAY)}

    idle = rows(worked_day, "trial-balance", day="2026-03-15")

    assert {row["account"]: pick(row, "opening debit credit closing") for row in idle} == {
        account: [balance, "0.00", "0.00", balance]
        for account, balance in closing.items()
        if balance != "0.00"
    }
    assert len(idle) == 4


def test_a_reopened_tables_money_belongs_to_the_game_that_it_was_playing_then(house):
    house.open_table()
    house.seat()
    house.supervisor.do(c.CloseTable(table="T1"))
    house.open_table(game="chemin_de_fer", preset="casino")
    house.seat()

    def buyers(game):
        entries = rows(house, "ledger", game=game, kind="buy_in")
        return [row["account"] for row in entries if row["account"].startswith("account:")]

    assert buyers("punto_banco") == ["account:C1"]
    assert buyers("chemin_de_fer") == ["account:C2"]
    assert buyers("banque") == []
    assert [row["game"] for row in rows(house, "tables")] == ["chemin_de_fer"]
