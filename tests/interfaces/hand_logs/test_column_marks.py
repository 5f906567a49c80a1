"""Saying one thing about a column, and leaving the others to be recognised."""

import pytest

from croupier.application import BadInput
from croupier.interfaces.hand_logs.hand_log import audit_log
from croupier.interfaces.hand_logs.options import AuditOptions

THIRDS = "P1,P2,Zusatz,B1,B2,Winner\n2h,3d,4c,Kc,7s,player\n"


def audited(text, *columns):
    return audit_log(text.encode(), "log.csv", AuditOptions(columns=columns))


def test_a_column_that_is_switched_off_leaves_its_role_to_another():
    log = "Player,Banker,Winner,Winner\nKh 9d,2c 3s,banker,player\n"

    assert audited(log, ("unused", "#3"))["findings"] == []
    assert [one["rule"] for one in audited(log, ("unused", "#4"))["findings"]] == ["wrong_winner"]


def test_a_third_card_joins_the_two_that_were_recognised():
    result = audited(THIRDS, ("player_third", "Zusatz"))

    assert (result["columns"]["player"], result["findings"]) == (["P1", "P2", "Zusatz"], [])


@pytest.mark.parametrize(
    ("columns", "said"),
    [
        ([("unused", "Nowhere")], "no column is"),
        ([("player_third", "Zusatz,Winner")], "could each be"),
    ],
)
def test_a_mark_needs_its_one_column(columns, said):
    with pytest.raises(BadInput, match=said):
        audited(THIRDS, *columns)
