"""The replies about reviews and cases fit the OpenAPI document, and the command line has them."""

import json

from support.cases import cash_and_leave
from support.cli import croupier

ALERT = "20260314-little_play-C1"


def test_from_an_alert_to_a_decided_case_on_the_command_line(house):
    cash_and_leave(house)
    first = house.environment("compliance")
    second = first | {"CROUPIER_TOKEN": house.hire("compliance")}
    assert ALERT in croupier(first, "review", "queue").out
    croupier(first, "case", "open", "--alert", ALERT, "--note", "Cash in, cheque out")
    croupier(first, "case", "add", "K1", "--transfer", "cage.C1.2")
    croupier(first, "case", "decide", "K1", "--outcome", "report", "--reason", "No play")
    croupier(second, "case", "confirm", "K1")

    case = json.loads(croupier(first, "case", "list", "--format", "jsonl").out)
    assert (case["case"], case["status"], case["alerts"]) == ("K1", "awaiting_filing", [ALERT])
    assert "Decided to file a report" in croupier(first, "case", "show", "K1").out
    assert "Withdrawals, by cheque" in croupier(first, "case", "money", "K1").out
    assert "K1" in croupier(first, "review", "show", ALERT).out
    assert "K1" in croupier(first, "review", "history").out
