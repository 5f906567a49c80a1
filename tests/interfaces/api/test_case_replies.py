"""The replies about reviews and cases fit the OpenAPI document, and the command line has them."""

import json

import pytest

from croupier.application.casework.catalogue import CASEWORK_COMMANDS
from croupier.interfaces.api.commands import operation_id
from support.alerts import alerts, naturals, physical
from support.cases import cash_and_leave
from support.cli import croupier
from support.replies import Checker
from support.serving import serving

ALERT = "20260314-little_play-C1"


@pytest.mark.slow
def test_the_replies_about_reviews_and_cases_fit_the_document(house):
    cash_and_leave(house)
    with serving(house.reopen()) as served:
        api = Checker(served, house.tokens["compliance"])
        second, why = served.client(house.hire("compliance")), {"reason": "A reason"}

        def do(name, client=api.client, **fields):
            path, key = f"/v1/casework/commands/{name}", {"Idempotency-Key": house.slip()}
            return api.check(operation_id(name), client.post(path, json=fields, headers=key))

        do("review.dismiss", alert=ALERT, **why)
        do("review.restore", alert=ALERT, **why)
        assert api.get("show_review_queue")["patterns"][0]["state"] == "restored"
        do("case.open", alerts=[ALERT], note="A note")
        do("case.add", case="K1", transfers=["cage.C1.2", "cage.C1.3"])
        do("case.remove", case="K1", transfers=["cage.C1.3"], **why)
        do("case.note", case="K1", note="Another")
        do("case.assign", case="K1", owner=house.hire("compliance").partition(".")[0])
        do("case.set-deadline", case="K1", due="2026-05-01", **why)
        for name, client, fields in (
            ("case.withdraw", api.client, why),
            ("case.send-back", second, why),
            ("case.confirm", second, {}),
        ):
            do("case.decide", case="K1", outcome="report", **why)
            do(name, client, case="K1", **fields)
        do("case.record-filing", case="K1", number="31000012345678", filed_on="2026-03-14")
        assert api.get("show_case", case="K1")["decision"]["number"] == 3
        do("case.reopen", case="K1", **why)
        assert len(api.get("list_cases", {"status": "open"})["items"]) == 1
        assert api.get("show_case_money", case="K1")["total_in"] == "6000.00"
        assert api.get("show_alert_review", alert=ALERT)["cases"] == ["K1"]
        assert len(api.get("show_alert_details", alert=ALERT)["transfers"]) == 2
        assert api.get("list_reviews", {"limit": 2})["next"] == "2"

    assert api.faults == set()
    own = [name for name in CASEWORK_COMMANDS if name.startswith(("case.", "review."))]
    assert set(map(operation_id, own)) <= api.seen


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


@pytest.mark.slow
def test_an_alert_gives_every_coup_stake_and_transfer(house):
    physical(house)
    customer = house.seat()
    naturals(house, "PBPBP", [(customer, "player", "50.00"), (customer, "banker", "50.00")])
    alert, officer = alerts(house)[0]["alert"], house.environment("compliance")
    with serving(house.reopen()) as served:
        api = Checker(served, house.tokens["compliance"])
        found = api.get("show_alert_details", alert=alert)
        assert api.client.get("/v1/casework/alerts/20260314-little_play-C9").status_code == 404

    assert api.faults == set()
    assert [one["coup"] for one in found["coups"]] == [f"T1-1-{n}" for n in range(1, 6)]
    stakes = [(one["spot"], one["amount"], one["net"]) for one in found["coups"][0]["stakes"]]
    assert stakes == [("player", "50.00", "50.00"), ("banker", "50.00", "-50.00")]
    assert [one["kind"] for one in found["transfers"]] == ["deposit", "buy_in"]
    assert croupier(officer, "review", "details", alert, "--format", "json").json == found
    assert croupier(officer, "review", "details", alert).out.count("T1-1-3") == 2
    croupier(house.environment("auditor"), "review", "details", alert, expect=2)
