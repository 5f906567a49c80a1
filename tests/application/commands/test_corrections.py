from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from threading import Barrier

import pytest

from croupier.application import BadInput, Refusal
from croupier.application import commands as c
from support.cli import croupier

WHY = {"reason": "Simulated error"}


@pytest.fixture
def pit(house):
    """In T1-1-1, C1's 100.00 on Banker beats C2's 40.00 on Player, 8 to 6."""
    house.open_table(shoe="physical", burn=False)
    house.new_shoe()
    for _ in range(2):
        house.seat(customer=house.customer("1000.00"))
    house.bet("C1", "banker", "100.00")
    house.bet("C2", "player", "40.00")
    house.deal(cards="Kh 2c 6d 3s 3h")
    yield house
    assert house.casino.verify()["findings"] == []


def correct(house, request):
    asked = house.supervisor.do(request)
    return house.compliance.do(c.Approve(correction=asked["correction"]))


def changes(answer):
    return {change["party"]: change["amount"] for change in answer["changes"]}


def money(house, customer):
    account = house.casino.account(customer)
    return account["balance"], account["debt"]


def everyone_stands(house):
    for place in house.casino.table("T1")["customers"]:
        house.dealer.do(c.Stand(table="T1", customer=place["customer"]))


def cage(kind, customer, amount):
    return kind(customer=customer, amount=amount, tender="cash", reference="slip")


def test_a_void_gives_everyone_back_what_they_had(pit):
    everyone_stands(pit)
    asked = pit.supervisor.do(c.RequestVoid(coup="T1-1-1", **WHY))

    assert changes(asked) == {
        "C1": "-95.00",
        "C2": "40.00",
        "house:commission": "-5.00",
        "house:corrections": "60.00",
    }
    assert money(pit, "C1") == ("1095.00", "0.00")
    pit.compliance.do(c.Approve(correction="T1-1-1.1"))
    assert money(pit, "C1") == money(pit, "C2") == ("1000.00", "0.00")
    assert pit.casino.bank("T1")["balance"] == "99940.00"
    assert [record["status"] for record in pit.casino.coups()] == ["corrected"]


def test_nobody_approves_their_own_request_and_a_rejected_one_moves_nothing(pit):
    pit.supervisor.do(c.RequestVoid(coup="T1-1-1", **WHY))
    with pytest.raises(Refusal, match="own_request"):
        pit.supervisor.do(c.Approve(correction="T1-1-1.1"))
    pit.compliance.do(c.Reject(correction="T1-1-1.1", reason="The video agrees with the log"))
    with pytest.raises(Refusal, match="not_pending"):
        pit.compliance.do(c.Approve(correction="T1-1-1.1"))

    assert money(pit, "C2") == ("0.00", "0.00")
    assert pit.casino.correction("T1-1-1.1")["rejection"] == "The video agrees with the log"


def test_two_voids_of_one_coup_at_once_refund_once(pit):
    barrier, tokens = Barrier(2), [pit.hire("supervisor"), pit.hire("supervisor")]

    def race(command):
        def send(token):
            with pit.reopen() as casino:
                session = casino.sign_in(token)
                barrier.wait(30)
                try:
                    return session.do(command)["status"]
                except Refusal as refusal:
                    return refusal.code

        with ThreadPoolExecutor(2) as pool:
            return sorted(pool.map(send, tokens))

    assert race(c.RequestVoid(coup="T1-1-1", **WHY)) == ["correction_pending", "pending"]
    tokens = [pit.hire("compliance"), pit.hire("compliance")]
    assert race(c.Approve(correction="T1-1-1.1")) == ["approved", "not_pending"]
    with pytest.raises(Refusal, match="already_void"):
        pit.supervisor.do(c.RequestVoid(coup="T1-1-1", **WHY))
    assert money(pit, "C2") == ("40.00", "0.00")


def test_a_corrected_card_settles_the_coup_again_and_replay_shows_both(pit):
    everyone_stands(pit)
    correct(pit, c.RequestResettlement(coup="T1-1-1", position=5, card="8h", **WHY))

    assert (money(pit, "C1")[0], money(pit, "C2")[0]) == ("900.00", "1040.00")
    story = pit.casino.replay("T1-1-1")
    [correction] = story["corrections"]
    assert (story["totals"]["banker"], correction["totals"]["banker"]) == (8, 3)
    assert (correction["requested_by"], correction["approved_by"]) == ("S3", "S5")
    assert (story["status"], story["same_result"]) == ("corrected", True)
    told = croupier(pit.environment(), "replay", "T1-1-1").out
    assert "After:  Player Kh 6d (6), Banker 2c 3s 8h* (3). Player wins." in told

    correct(pit, c.RequestVoid(coup="T1-1-1", **WHY))
    assert money(pit, "C1")[0] == money(pit, "C2")[0] == "1000.00"


def test_a_corrected_card_can_change_the_draws(pit):
    natural = pit.supervisor.do(c.RequestResettlement(coup="T1-1-1", position=3, card="9d", **WHY))
    assert changes(natural)["C2"] == "80.00"
    pit.supervisor.do(c.Reject(correction=natural["correction"], **WHY))

    lower = {"coup": "T1-1-1", "position": 2, "card": "Kc", **WHY}
    with pytest.raises(Refusal, match="wrong_position"):
        pit.supervisor.do(c.RequestResettlement(**lower | {"position": 9}))
    with pytest.raises(BadInput, match="both"):
        pit.supervisor.do(c.RequestResettlement(**lower | {"card": None}))
    with pytest.raises(Refusal, match="nothing_to_correct"):
        pit.supervisor.do(c.RequestResettlement(coup="T1-1-1", **WHY))
    pit.deal(cards="2h 2c 3d 2s Kc")
    draws = {"coup": "T1-1-2", "position": 10, "card": "4c", **WHY}
    with pytest.raises(Refusal, match="card_needed: Banker"):
        pit.supervisor.do(c.RequestResettlement(**draws))
    correct(pit, c.RequestResettlement(**draws, next_cards=["5s"]))
    last = pit.casino.replay("T1-1-2")["corrections"][0]["cards"][-1]
    assert last == {"position": 11, "hand": "banker", "card": "5s"}


def test_a_committed_shoes_cards_cannot_be_corrected(house):
    house.open_table()
    house.new_shoe()
    first = house.casino.replay(house.deal())["cards"][0]
    other = "As" if first["card"] != "As" else "Ah"
    with pytest.raises(Refusal, match="committed_shoe"):
        house.supervisor.do(
            c.RequestResettlement(coup="T1-1-1", position=first["position"], card=other, **WHY)
        )


def test_money_already_withdrawn_becomes_a_debt_to_repay_or_write_off(pit):
    everyone_stands(pit)
    pit.cashier.do(cage(c.Withdraw, "C1", "1075.00"))
    answer = correct(pit, c.RequestVoid(coup="T1-1-1", **WHY))
    assert answer["changes"][0] == {"party": "C1", "amount": "-95.00", "becomes_debt": "75.00"}
    assert money(pit, "C1") == ("0.00", "75.00")

    pit.cashier.do(cage(c.Deposit, "C1", "80.00"))
    with pytest.raises(Refusal, match="debt_outstanding"):
        pit.cashier.do(cage(c.Withdraw, "C1", "6.00"))
    pit.cashier.do(c.RepayDebt(customer="C1", amount="30.00", reference="r"))
    pit.cashier.do(cage(c.RepayDebt, "C1", "20.00"))
    with pytest.raises(Refusal, match="above_debt"):
        pit.cashier.do(cage(c.RepayDebt, "C1", "25.01"))
    correct(pit, c.RequestWriteOff(customer="C1", **WHY))

    assert money(pit, "C1") == ("50.00", "0.00")
    rows = pit.casino.report("ledger", account="debt:C1")
    assert [(row["kind"], row["balance"]) for row in rows] == [
        ("correction", "-75.00"),
        ("debt_repayment", "-45.00"),
        ("debt_repayment", "-25.00"),
        ("write_off", "0.00"),
    ]


def test_a_miskeyed_cage_transfer_is_reversed_once(pit):
    transfer = pit.cashier.do(cage(c.Deposit, "C2", "5000.00"))["transfer"]
    pit.cashier.do(c.RequestReversal(transfer=transfer, **WHY))
    pit.supervisor.do(c.Approve(correction="C2.1"))

    assert money(pit, "C2") == ("0.00", "0.00")
    assert [row["balance"] for row in pit.casino.report("ledger", account="cage:cash")][
        -1
    ] == "0.00"
    with pytest.raises(Refusal, match="already_reversed"):
        pit.cashier.do(c.RequestReversal(transfer=transfer, **WHY))
    with pytest.raises(Refusal, match="unknown_transfer"):
        pit.cashier.do(c.RequestReversal(transfer="cage.C2.1", **WHY))


def test_an_adjustment_gives_or_takes_and_posts_to_the_open_day(pit):
    before = list(pit.casino.report("ledger", day="2026-03-14"))
    pit.clock.advance(days=2)
    correct(pit, c.RequestAdjustment(customer="C2", amount="25.00", **WHY))
    correct(pit, c.RequestAdjustment(customer="C2", amount="-30.00", **WHY))

    assert money(pit, "C2") == ("0.00", "5.00")
    assert list(pit.casino.report("ledger", day="2026-03-14")) == before


def test_unwinding_a_shoe_voids_what_stands_and_only_the_net_loss_is_a_debt(pit):
    for cards in ("9h 2c Kd 3s", "2d 9c 3c Ks"):
        pit.bet("C1", "banker", "60.00")
        pit.deal(cards=cards)
    with pytest.raises(Refusal, match="shoe_not_retired"):
        pit.supervisor.do(c.RequestUnwinding(shoe="T1-1", **WHY))
    pit.supervisor.do(c.RetireShoe(table="T1", reason="Not shuffled"))
    stale = pit.supervisor.do(c.RequestUnwinding(shoe="T1-1", **WHY))["correction"]
    correct(pit, c.RequestVoid(coup="T1-1-3", **WHY))
    with pytest.raises(Refusal, match="preview_outdated"):
        pit.compliance.do(c.Approve(correction=stale))
    pit.supervisor.do(c.Reject(correction=stale, **WHY))

    assert changes(correct(pit, c.RequestUnwinding(shoe="T1-1", **WHY)))["C1"] == "-35.00"
    assert money(pit, "C1") == ("0.00", "92.00")
    assert {record["status"] for record in pit.casino.coups()} == {"corrected"}
    assert pit.casino.replay("T1-1-2")["corrections"][0]["action"] == "unwind"


def test_in_a_banked_game_a_void_moves_money_between_the_customers(house):
    house.open_table(game="chemin_de_fer", preset="casino", seats_by_lot=False)
    house.seat(), house.seat()
    house.new_shoe()
    house.dealer.do(c.OfferBank(table="T1"))
    record = {"levy": "0.00"}
    while record["levy"] == "0.00":
        view = house.casino.table("T1")
        if view["offer"]:
            house.dealer.do(c.TakeBank(table="T1", customer=view["turn"]["customer"], amount="100"))
        punter = house.casino.table("T1")["customers"][0]["customer"]
        coup = house.bet(punter, "punter", "100.00")["coup"]
        answer = house.dealer.do(c.Deal(coup=coup))
        while "ended" not in answer:
            answer = house.dealer.do(
                c.PlayForAbsent(coup=coup, customer=answer["turn"]["customer"])
            )
        record = house.casino.replay(coup)

    answer = correct(house, c.RequestVoid(coup=coup, **WHY))
    assert changes(answer) == {
        punter: "100.00",
        record["banker"]: "-95.00",
        "house:cagnotte": "-5.00",
    }
    clearing = list(house.casino.report("ledger", account="house:corrections"))
    assert Decimal(clearing[-1]["balance"]) == 0
    assert house.casino.verify()["findings"] == []


def test_a_hold_blocks_withdrawals_until_it_is_released(pit):
    everyone_stands(pit)
    pit.supervisor.do(c.PlaceHold(customer="C1", **WHY))
    with pytest.raises(Refusal, match="account_on_hold"):
        pit.cashier.do(cage(c.Withdraw, "C1", "1.00"))
    pit.compliance.do(c.ReleaseHold(customer="C1", **WHY))
    assert pit.cashier.do(cage(c.Withdraw, "C1", "1.00"))["balance"] == "1094.00"


@pytest.mark.slow
def test_a_dispute_runs_from_the_command_line(pit):
    supervisor, compliance = pit.environment("supervisor"), pit.environment("compliance")
    croupier(supervisor, "dispute", "open", "T1-1-1", "--customer", "C2", "--note", "Underpaid")
    croupier(supervisor, "dispute", "video", "D1", "--note", "Camera 5")
    assert "Underpaid" in croupier(pit.environment(), "dispute", "list").out
    fix = ("--position", 5, "--card", "8h", "--dispute", "D1", "--reason", "Miskeyed")
    assert "80.00" in croupier(supervisor, "correction", "resettle", "T1-1-1", *fix).out
    assert "pending" in croupier(compliance, "correction", "show", "T1-1-1.1").out
    assert (
        "forbidden"
        in croupier(pit.environment("dealer"), "correction", "approve", "T1-1-1.1", expect=2).err
    )
    croupier(compliance, "correction", "approve", "T1-1-1.1")
    croupier(compliance, "dispute", "decide", "D1", "--outcome", "upheld", "--note", "Agreed")

    assert croupier(compliance, "dispute", "list", "--format", "jsonl").rows == []
    file = croupier(compliance, "dispute", "show", "D1", "--format", "json").json
    assert [entry["note"] for entry in file["entries"]] == ["Underpaid", "Camera 5", "Agreed"]
    assert (file["status"], file["corrections"][0]["status"]) == ("upheld", "approved")
    assert (
        "dispute_decided"
        in croupier(compliance, "dispute", "note", "D1", "--note", "x", expect=2).err
    )


def test_erasure_waits_for_retention_and_open_disputes_and_then_leaves_no_trace(pit):
    pit.cashier.do(c.AmendIdentity(customer="C2", full_name="Simulated Zebedee", document="ZZ9"))
    pit.supervisor.do(c.OpenDispute(coup="T1-1-1", customer="C2", note="Zebedee complains"))
    pit.supervisor.do(c.DecideDispute(dispute="D1", outcome="rejected", note="Zebedee is wrong"))
    pit.supervisor.do(c.OpenDispute(coup="T1-1-1", note="The house looks into the coup"))
    everyone_stands(pit)
    pit.cashier.do(cage(c.Withdraw, "C2", "960.00"))

    def refused():
        with pytest.raises(Refusal) as caught:
            pit.compliance.do(c.Erase(customer="C2"))
        return caught.value.code

    assert refused() == "dispute_open"
    pit.supervisor.do(c.DecideDispute(dispute="D2", outcome="withdrawn", note="Nothing in it"))
    assert refused() == "account_not_closed"
    pit.cashier.do(c.CloseAccount(customer="C2"))
    pit.clock.set("2036-03-13T20:00:00+01:00")
    assert refused() == "retention_period"
    pit.clock.advance(days=1)
    assert pit.compliance.do(c.Erase(customer="C2"))["erased"] == 4

    assert pit.sql("SELECT count(*) FROM texts WHERE content LIKE '%Zebedee%'") == [(0,)]
    assert [found["customer"] for found in pit.casino.customers()] == ["C1"]
    assert pit.casino.dispute("D1")["note"] == "(erased)"
    assert pit.casino.replay("T1-1-1")["same_result"] is True
    with pytest.raises(Refusal, match="account_erased"):
        pit.compliance.do(c.Reinstate(customer="C2", **WHY))
