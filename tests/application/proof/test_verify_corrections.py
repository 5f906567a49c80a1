"""A venue that holds the keys, and whose software corrects less or more than it should."""

import pytest

from croupier.application import commands as c
from croupier.application.commands import correcting, undoing
from croupier.domain.corrections import undoing as rules
from support.audited import DAY
from support.coup_packs import correct
from support.tamper import rewrite

WHY = {"reason": "Simulated error"}


@pytest.fixture
def pit(house):
    """C1 wins 100.00 in T1-1-1, and nobody bets in T1-1-2. The shoe is retired."""
    house.open_table(shoe="physical", burn=False)
    house.new_shoe()
    house.bet(house.seat(), "player", "100.00")
    for _ in range(2):
        house.deal(cards="9s 2h Kd 3c")
    house.supervisor.do(c.RetireShoe(table="T1", **WHY))
    return house


def found(house, **options):
    return " ".join(one["message"] for one in house.casino.verify(**options)["findings"])


def test_a_partial_unwinding_is_a_finding_until_the_rest_is_unwound(pit, monkeypatch):
    whole = correcting.unwind
    with monkeypatch.context() as faulty:
        faulty.setattr(correcting, "unwind", lambda work, shoe: whole(work, shoe)[:-1])
        correct(pit, c.RequestUnwinding(shoe="T1-1", **WHY))
    pit.clock.advance(days=1)
    pit.customer()
    assert "leaves out T1-1-2" in found(pit)
    assert "leaves out T1-1-2" in found(pit, day=DAY)

    correct(pit, c.RequestUnwinding(shoe="T1-1", **WHY))
    result = pit.casino.verify()
    assert result["findings"] == []
    assert "leaves out T1-1-2" in result["notes"][0]["message"]


def test_a_partial_undo_of_an_unwinding_is_a_finding(pit, monkeypatch):
    correct(pit, c.RequestUnwinding(shoe="T1-1", **WHY))
    whole = undoing.work_out

    def partial(work, correction):
        undo = whole(work, correction)
        undo.remedies.pop()
        return undo

    monkeypatch.setattr(undoing, "work_out", partial)
    correct(pit, c.RequestUndo(correction="T1-1.1", **WHY))
    assert "leaves out T1-1-2" in found(pit)


def test_a_second_undo_of_one_correction_is_a_finding(pit, monkeypatch):
    correct(pit, c.RequestAdjustment(customer="C1", amount="-5", **WHY))
    with monkeypatch.context() as faulty:
        faulty.setattr(rules, "undoable", lambda file, correction: file.approved[correction])
        for _ in range(2):
            correct(pit, c.RequestUndo(correction="C1.1", **WHY))
    assert "C1.1 was undone by C1.2" in found(pit)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("topic", "changes", "says"),
    [
        ("requested", {"undoes": "T1-1-1.7"}, "there is no correction T1-1-1.7"),
        ("requested", {"undoes": None}, "the rules refuse this undo"),
        ("requested", {"changes": []}, "not the opposite of correction T1-1-1.1"),
        ("requested", {"action": "void"}, "only an undo takes a correction back"),
        ("approved", {"debts": [{"party": "C1", "amount": 1}]}, "debts that it states"),
        ("coup_corrected", {"undoes": None}, "a coup that had paid nothing"),
        ("coup_corrected", {"changes": []}, "does not come to what the rules give"),
    ],
)
def test_a_forged_undo_is_a_finding(pit, topic, changes, says):
    correct(pit, c.RequestVoid(coup="T1-1-1", **WHY))
    correct(pit, c.RequestUndo(correction="T1-1-1.1", **WHY))
    rewrite(pit, f"corrections.{topic}", nth=-1, **changes)
    assert says in found(pit)
