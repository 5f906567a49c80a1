"""Pages, repeats, files that do not fit their profile, and limits."""

import json

import pytest
from click.testing import CliRunner

from croupier.interfaces.cli.audit import audit as command
from croupier.interfaces.hand_logs import archives
from croupier.interfaces.hand_logs.profiles import documents, paths
from support.hand_logs import CASES, refusal
from support.histories import HISTORIES, audit, audit_pages, records, saved, summary, zipped

BETS = records("allbet")
XML = (HISTORIES / "sagaming-xml.xml").read_text()


def without(record, key):
    return {name: value for name, value in record.items() if name != key}


@pytest.mark.parametrize(
    "change",
    [
        {"winOrLoss": 400},
        {"gameRoundId": 7},
        {"gameResult": "{101,107,-1},{101,101,-1}"},
    ],
)
def test_a_repeat_that_differs_is_a_finding_that_names_both_places(change):
    [finding] = audit_pages([BETS[0]], [BETS[1], BETS[0] | change])["findings"]

    assert (finding["rule"], finding["file"], finding["row"]) == ("differing_repeat", "page2", 2)
    assert "row 1 of page1" in finding["message"]


def test_a_bet_that_is_settled_on_a_later_page_is_judged_once():
    waiting = BETS[3] | {"gameResult": "", "winOrLoss": 0}

    assert summary(audit_pages([waiting], [BETS[3]], [waiting])) == (1, 1, ["wrong_payout"])


@pytest.mark.parametrize("way", [1, -1])
def test_a_bet_listed_as_settled_and_as_void_is_judged_and_noted(way):
    result = audit([BETS[3], BETS[3] | {"state": 1, "winOrLoss": 0}][::way])

    assert summary(result) == (1, 1, ["wrong_payout"])
    assert "state is 1, but also listed as settled" in result["notes"][0]


def test_a_shoe_number_that_comes_back_each_day_is_another_shoe():
    bet = records("sagaming")[0]
    days = [bet | {"BetID": n, "GameID": n, "BetTime": f"2030-01-{n}T12:00"} for n in range(10, 22)]

    assert (audit(days)["shoes"], audit(days)["findings"]) == (12, [])


@pytest.mark.parametrize(
    "document",
    [
        {"gameResult": records("pragmatic"), "bets": [{"stake": 5, "payout": 900}]},
        {"a": BETS[0], "b": BETS[1], "c": {"stake": 5, "payout": 900}},
        [*records("pragmatic"), records("pragmatic")[0] | {"seat": {"stake": 5, "payout": 900}}],
        [*BETS, {"stake": 5, "payout": 900}],
    ],
)
def test_money_that_the_profile_does_not_read_is_named(document):
    why = ["the profile does not read 'payout', 'stake'"]

    assert audit(document)["checked"]["payouts"]["why"] == why
    assert not audit(document)["passed"]
    assert audit(document, words={"stake": "unchecked"})["checked"]["payouts"]["why"] != why


def test_a_round_that_each_customers_export_repeats_has_all_their_bets():
    game = json.loads((HISTORIES / "evolution-single.json").read_bytes())

    result = audit_pages(*(game | {"participants": [each]} for each in game["participants"]))

    assert summary(result) == summary(audit(game))


def test_cards_that_a_record_gives_twice_must_agree():
    record = records("ezugi")[0]
    record["GameString"] = record["GameString"].replace('"8s"', '"8h"', 1)

    assert summary(audit(record)) == (1, 1, ["differing_repeat"])


@pytest.mark.parametrize(
    ("odd", "rule", "said"),
    [
        (without(BETS[0], "winOrLoss"), "bad_record", "a bet has no winOrLoss"),
        (without(BETS[0], "gameRoundId"), "bad_record", "it has no gameRoundId"),
        (BETS[0] | {"betAmount": "lots"}, "bad_record", "'lots', which is not an amount"),
        (BETS[0] | {"betAmount": -40}, "bad_record", "is negative"),
        (BETS[0] | {"betType": {"a": 1}}, "bad_record", "a list or an object"),
        (BETS[0] | {"gameResult": "{314,201,308},{202,304,-1}"}, "bad_card", "314"),
        (BETS[0] | {"gameResult": "{310,-1,308},{202,304,-1}"}, "bad_card", "310,-1,308"),
        (BETS[0] | {"gameResult": "{310,-1,-1},{202,304,-1}"}, "card_count", "1 card;"),
    ],
)
def test_one_record_that_does_not_fit_is_a_finding(odd, rule, said):
    [finding] = audit([BETS[1], odd])["findings"]

    assert (finding["row"], finding["rule"]) == (2, rule)
    assert said in finding["message"]


def test_a_bet_without_a_payout_does_not_borrow_the_games():
    games = records("evolution")[:2]
    del games[0]["participants"][0]["bets"][0]["payout"]

    assert summary(audit(games))[2] == ["bad_record"]


@pytest.mark.parametrize(
    ("document", "said"),
    [
        ([without(each, "GameResult") for each in records("sagaming")], "it has no cards in"),
        ([each | {"gameResult": "K,6;2,3"} for each in BETS], "does not fit 8 of 8 records"),
        ([{"games": BETS}, {"games": [{"bet": 5}]}], "another holds none"),
        (json.dumps(BETS, indent=1)[:-40], "bad_json: line 1"),
        (f"{json.dumps(BETS[0])}\n{{broken\n", "bad_json: line 2"),
        (without(records("evolution")[0], "participants"), "wager is 540, but it lists no bets"),
        (json.dumps(records("evolution")).replace('"bets"', '"wagers"'), "no list of bets"),
        (f"callback({json.dumps(BETS)});", "it has Allbet's fields, but is not their JSON"),
        (XML[:-30], "bad_xml"),
        (zipped({"a": BETS, "b": records("wm")}), "mixed_histories: b: it is WM's"),
        ({"a": BETS, "b": records("wm")}, "records of both Allbet and WM"),
        (zipped({"a": BETS, "b": {"error": "timed out"}}), "b: it is no known vendor's"),
        (zipped({"a": BETS, "b": {"rows": [{"bet": 5}], "x": []}}), "b: it is no known vendor's"),
        (zipped({"a.zip": zipped({"a": BETS})}), "a zip inside a zip"),
        (zipped({"page-one": BETS}).replace(b"page-one", b"page-two", 1), "bad_zip"),
        (zipped({}), "empty_file"),
        (XML.replace("?>", '?><!DOCTYPE a [<!ENTITY b "c">]>'), "declare no entity"),
    ],
    ids=lambda value: value[:25] if isinstance(value, str) else "",
)
def test_a_history_that_does_not_fit_is_refused_with_the_cause(document, said):
    assert said in refusal(saved(document))


def test_json_strings_have_limits():
    record = records("sexy")[0]
    long = '{"a": "' + "x" * paths.MAX_STRING_LENGTH + '"}'
    layered = json.dumps(json.dumps(record["gameInfo"]))

    assert audit(record | {"gameInfo": layered})["coups"] == 1
    assert "at most 3 layers" in refusal(saved(record | {"gameInfo": json.dumps(layered)}))
    assert "characters in a JSON string" in refusal(saved(record | {"gameInfo": long}))
    assert "nested too deeply" in refusal(f"[{json.dumps(record)}, {'[' * 10**5}")


def test_zips_and_xml_have_limits(monkeypatch):
    monkeypatch.setattr(archives, "MAX_FILES", 2)
    monkeypatch.setattr(archives, "MAX_HISTORY_BYTES", 100_000)
    monkeypatch.setattr(documents, "MAX_XML_GAP", 30_000)

    assert "at most 2 files" in refusal(zipped(dict.fromkeys("abc", BETS)))
    assert "100,000 bytes" in refusal(zipped({"a": " " * 100_001}))
    assert "characters of XML" in refusal(XML.replace("</UserBetItemList>", "<a>" * 20_000))


def test_a_zip_may_hold_one_spreadsheet():
    log = (CASES / "payouts.csv").read_bytes()

    assert audit(zipped({"log.csv": log})) == audit(log)


def test_another_log_with_a_vendors_field_names_is_read_by_its_columns():
    coups = [each | {"winner": "Player"} for each in records("pragmatic")]

    assert "profile" not in audit(coups)


def test_the_command_takes_several_files_and_explains_a_row_of_one(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.json").write_bytes(saved(BETS[:2]))
    (tmp_path / "b.json").write_bytes(saved(BETS[1:]))

    run = CliRunner().invoke(command, ["a.json", "b.json"])
    told = CliRunner().invoke(command, ["a.json", "b.json", "--explain", "b.json:3"])

    assert run.exit_code == told.exit_code == 1
    assert "by the profile Allbet.\nUnconfirmed in this profile: the odds" in run.output
    assert "b.json, Row 3, round 104, bet 9004, wrong_payout" in run.output
    assert "Banker draws 4c, for 8.\n" in told.output and "underpaid by 10.00" in told.output


def test_the_command_says_what_money_it_did_not_check():
    run = CliRunner().invoke(command, ["-"], saved([BETS[0], BETS[1] | {"betType": 1005}]))

    assert run.exit_code == 1
    assert "not checked: the profile does not know the spot '1005' (1 payout)" in run.output
    assert "No findings, but the log holds money that was not checked." in run.output
