import random

import pytest

from croupier.application import NotFound, Refusal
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
    return house.compliance.do(c.Approve(correction=asked["correction"]))["correction"]


def undo(house, correction):
    return correct(house, c.RequestUndo(correction=correction, **WHY))


def void(house, coup="T1-1-1"):
    return correct(house, c.RequestVoid(coup=coup, **WHY))


def resettle(house, card="8h"):
    return correct(house, c.RequestResettlement(coup="T1-1-1", position=5, card=card, **WHY))


def money(house, customer):
    account = house.casino.account(customer)
    return account["balance"], account["debt"]


def cage(house, kind, customer, amount, reference="slip"):
    command = kind(customer=customer, amount=amount, tender="cash", reference=reference)
    return house.cashier.do(command)["transfer"]


def everyone_stands(house):
    for place in house.casino.table("T1")["customers"]:
        house.dealer.do(c.Stand(table="T1", customer=place["customer"]))


def two_more_coups(house):
    for cards in ("9h 2c Kd 3s", "2d 9c 3c Ks"):
        house.bet("C1", "banker", "60.00")
        house.deal(cards=cards)
    house.supervisor.do(c.RetireShoe(table="T1", reason="Not shuffled"))


def statuses(house):
    return {record["coup"]: record["status"] for record in house.casino.coups()}


def test_an_undone_void_leaves_the_coup_as_played_and_it_can_be_corrected_again(pit):
    roads = pit.casino.shoe("T1-1")["roads"]
    void(pit)
    asked = pit.supervisor.do(c.RequestUndo(correction="T1-1-1.1", **WHY))
    assert (asked["correction"], asked["action"]) == ("T1-1-1.2", "undo")
    assert [(one["party"], one["amount"]) for one in asked["changes"][:2]] == [
        ("C1", "95.00"),
        ("C2", "-40.00"),
    ]
    assert money(pit, "C1") == ("0.00", "95.00")
    with pytest.raises(Refusal, match="own_request"):
        pit.supervisor.do(c.Approve(correction="T1-1-1.2"))
    pit.compliance.do(c.Approve(correction="T1-1-1.2"))

    assert money(pit, "C1") == money(pit, "C2") == ("0.00", "0.00")
    assert statuses(pit) == {"T1-1-1": "settled"}
    assert pit.casino.shoe("T1-1")["roads"] == roads
    story = pit.casino.replay("T1-1-1")
    first, second = story["corrections"]
    assert (story["status"], story["same_result"]) == ("settled", True)
    assert (first["undone_by"], second["undoes"]) == ("T1-1-1.2", "T1-1-1.1")
    assert second["wagers"] == story["wagers"]
    [row] = pit.casino.report("tables")
    assert row["corrections"] == "0.00"

    resettle(pit)
    assert statuses(pit) == {"T1-1-1": "corrected"}


def test_the_voids_report_names_the_coup_of_an_undo(pit):
    undo(pit, void(pit))
    rows = [(row["action"], row["table"], row["coup"]) for row in pit.casino.report("voids")]
    assert rows == [("void", "T1", "T1-1-1"), ("undo", "T1", "T1-1-1")]


def test_a_correction_is_undone_once_and_an_undo_is_not_undone(pit):
    undone = undo(pit, void(pit))
    waiting = pit.supervisor.do(c.RequestVoid(coup="T1-1-1", **WHY))["correction"]
    pit.supervisor.do(c.Reject(correction=waiting, **WHY))
    refusals = {"T1-1-1.1": "already_undone", undone: "cannot_undo", waiting: "not_approved"}
    for correction, code in refusals.items():
        with pytest.raises(Refusal, match=code):
            undo(pit, correction)
    with pytest.raises(NotFound, match="unknown_correction"):
        undo(pit, "T1-1-1.4")


def test_a_coups_corrections_are_undone_latest_first(pit):
    first = resettle(pit)
    after_first = money(pit, "C1"), money(pit, "C2")
    second = void(pit)
    with pytest.raises(Refusal, match=f"later_correction: .* undo {second} first"):
        undo(pit, first)
    undo(pit, second)

    assert (money(pit, "C1"), money(pit, "C2")) == after_first
    assert statuses(pit) == {"T1-1-1": "corrected"}
    assert pit.casino.shoe("T1-1")["coups"][0]["totals"]["banker"] == 3


def test_undoing_an_unwinding_puts_each_coup_back_as_it_stood(pit):
    two_more_coups(pit)
    resettle(pit)
    voided = void(pit, "T1-1-3")
    before = money(pit, "C1"), money(pit, "C2"), pit.casino.shoe("T1-1")
    unwinding = correct(pit, c.RequestUnwinding(shoe="T1-1", **WHY))
    with pytest.raises(Refusal, match=f"undo {unwinding} first"):
        undo(pit, voided)
    undo(pit, unwinding)

    assert (money(pit, "C1"), money(pit, "C2"), pit.casino.shoe("T1-1")) == before
    assert statuses(pit) == {"T1-1-1": "corrected", "T1-1-2": "settled", "T1-1-3": "corrected"}


def test_a_debt_repaid_since_comes_back_as_balance(pit):
    voided = void(pit)
    cage(pit, c.RepayDebt, "C1", "30.00")
    undo(pit, voided)
    assert money(pit, "C1") == ("30.00", "0.00")


def test_a_debt_written_off_since_is_not_paid_out(pit):
    voided = void(pit)
    written_off = correct(pit, c.RequestWriteOff(customer="C1", amount="20.00", **WHY))
    with pytest.raises(Refusal, match=f"undo {written_off} first"):
        undo(pit, voided)
    undo(pit, written_off)
    assert money(pit, "C1") == ("0.00", "95.00")
    undo(pit, voided)
    assert money(pit, "C1") == ("0.00", "0.00")


def test_what_was_given_and_withdrawn_becomes_a_debt_even_in_a_closed_account(pit):
    customer = pit.customer("5.00")
    given = correct(pit, c.RequestAdjustment(customer=customer, amount="25.00", **WHY))
    cage(pit, c.Withdraw, customer, "30.00")
    pit.cashier.do(c.CloseAccount(customer=customer))
    undo(pit, given)
    assert money(pit, customer) == ("0.00", "25.00")


def test_an_erased_customers_money_is_not_moved(pit):
    customer = pit.customer("5.00")
    taken = correct(pit, c.RequestAdjustment(customer=customer, amount="-5.00", **WHY))
    pit.cashier.do(c.CloseAccount(customer=customer))
    pit.clock.set("2036-03-15T20:00:00+01:00")
    pit.compliance.do(c.Erase(customer=customer))
    with pytest.raises(Refusal, match="account_erased"):
        undo(pit, taken)


def test_an_undone_reversal_leaves_the_cash_log_as_it_was(pit):
    deposit = cage(pit, c.Deposit, "C1", "5000.00")
    withdrawal = cage(pit, c.Withdraw, "C1", "200.00")
    log = list(pit.casino.report("cash-log"))
    for transfer in (deposit, withdrawal):
        undo(pit, correct(pit, c.RequestReversal(transfer=transfer, **WHY)))
        assert money(pit, "C1") == ("4800.00", "0.00")
        assert list(pit.casino.report("cash-log")) == log
    correct(pit, c.RequestReversal(transfer=withdrawal, **WHY))
    assert money(pit, "C1") == ("5000.00", "0.00")


def test_an_opening_balance_that_was_replaced_is_not_restored(pit):
    customer = pit.cashier.do(c.OpenAccount(full_name="Simulated Newcomer"))["customer"]

    def bring(amount):
        command = c.BringForward(customer=customer, amount=amount, reference="old")
        return pit.cashier.do(command)["transfer"]

    reversal = correct(pit, c.RequestReversal(transfer=bring("900.00"), **WHY))
    bring("90.00")
    with pytest.raises(Refusal, match="balance_replaced"):
        undo(pit, reversal)


def test_an_undo_runs_from_the_command_line(pit):
    void(pit)
    asked = ("correction", "undo", "T1-1-1.1", "--reason", "Wrong coup")
    assert "95.00" in croupier(pit.environment("supervisor"), *asked).out
    croupier(pit.environment("compliance"), "correction", "approve", "T1-1-1.2")
    assert "T1-1-1.2 (undo of T1-1-1.1)" in croupier(pit.environment(), "replay", "T1-1-1").out


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_any_run_of_corrections_undone_in_reverse_leaves_everyones_money_as_it_was(pit, seed):
    chance, customers = random.Random(seed), ("C1", "C2")
    two_more_coups(pit)
    transfers = [cage(pit, c.Deposit, who, "70.00") for who in customers]
    transfers += [cage(pit, c.Withdraw, who, f"{chance.randint(1, 70)}.00") for who in customers]

    def any_request():
        who, amount = chance.choice(customers), chance.choice((-90, -15, 10, 45))
        card = chance.choice(("8h", "Ah", "4h", "3h"))
        return chance.choice(
            [
                c.RequestVoid(coup=f"T1-1-{chance.randint(1, 3)}", **WHY),
                c.RequestResettlement(coup="T1-1-1", position=5, card=card, **WHY),
                c.RequestUnwinding(shoe="T1-1", **WHY),
                c.RequestReversal(transfer=chance.choice(transfers), **WHY),
                c.RequestAdjustment(customer=who, amount=str(amount), **WHY),
                c.RequestWriteOff(customer=who, amount=chance.choice((None, "5")), **WHY),
            ]
        )

    def state():
        return [money(pit, who) for who in customers], statuses(pit)

    done = []
    while len(done) < 10:
        before = state()
        try:
            asked = pit.supervisor.do(any_request())
        except Refusal:
            continue
        pit.compliance.do(c.Approve(correction=asked["correction"]))
        done.append((asked["correction"], before))
    for correction, before in reversed(done):
        undo(pit, correction)
        assert state() == before, correction


def test_an_unwinding_finds_its_coups_without_the_index(pit):
    two_more_coups(pit)
    everyone_stands(pit)
    assert len(statuses(pit)) == 3
    pit.sql("DELETE FROM opening_rows WHERE coup = 'T1-1-3' RETURNING 1")
    correct(pit, c.RequestUnwinding(shoe="T1-1", **WHY))

    assert money(pit, "C1") == money(pit, "C2") == ("1000.00", "0.00")
    croupier(pit.environment(), "rebuild")


def test_a_shoe_that_does_not_exist_is_not_told_to_retire(pit):
    for shoe in ("T1-2", "T9-1"):
        with pytest.raises(NotFound, match=f"there is no shoe {shoe}"):
            pit.supervisor.do(c.RequestUnwinding(shoe=shoe, **WHY))


@pytest.mark.parametrize("outcome", ["rejected", "withdrawn"])
def test_a_correction_is_not_approved_once_its_dispute_has_failed(pit, outcome):
    pit.supervisor.do(c.OpenDispute(coup="T1-1-1", customer="C2", note="Underpaid"))
    pit.supervisor.do(c.RequestVoid(coup="T1-1-1", dispute="D1", **WHY))
    pit.supervisor.do(c.DecideDispute(dispute="D1", outcome=outcome, note="Paid in full"))
    with pytest.raises(Refusal, match=f"dispute_decided: dispute D1 was {outcome}"):
        pit.compliance.do(c.Approve(correction="T1-1-1.1"))
    assert pit.compliance.do(c.Reject(correction="T1-1-1.1", **WHY))["status"] == "rejected"


def test_a_debt_that_the_approver_was_not_shown_is_refused(pit):
    everyone_stands(pit)
    pit.supervisor.do(c.RequestVoid(coup="T1-1-1", **WHY))
    cage(pit, c.Withdraw, "C1", "1075.00")
    for shown in (None, "0", "74.00"):
        with pytest.raises(Refusal, match=r"preview_outdated: .* debt of 75\.00"):
            pit.compliance.do(c.Approve(correction="T1-1-1.1", debt=shown))
    assert money(pit, "C1") == ("20.00", "0.00")

    assert pit.casino.correction("T1-1-1.1")["changes"][0]["becomes_debt"] == "75.00"
    croupier(pit.environment("compliance"), "correction", "approve", "T1-1-1.1", "--debt", "75.00")
    assert money(pit, "C1") == ("0.00", "75.00")
