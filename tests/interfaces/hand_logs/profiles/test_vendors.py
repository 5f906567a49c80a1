"""Each vendor's history, in the forms that exports and integrators give it."""

import json
import re

import pytest

from croupier.domain.refusal import BadInput
from support.histories import (
    HISTORIES,
    VENDORS,
    audit,
    audit_pages,
    expected,
    records,
    summary,
    zipped,
)

each_vendor = pytest.mark.parametrize("vendor", VENDORS)
XML = (HISTORIES / "sagaming-xml.xml").read_text()


def everywhere(change, value):
    """Changes every value, innermost first, after opening JSON strings."""
    if isinstance(value, str) and value.startswith('{"'):
        value = json.loads(value)
    if isinstance(value, dict):
        value = {key: everywhere(change, inner) for key, inner in value.items()}
    elif isinstance(value, list):
        value = [everywhere(change, inner) for inner in value]
    return change(value)


def reordered(value):
    return dict(reversed(value.items())) if isinstance(value, dict) else value


def number_as_string(value):
    return str(value) if type(value) in (int, float) else value


def with_decimals(value):
    return f"{value:.2f}" if type(value) in (int, float) else value


def string_as_number(value):
    is_number = isinstance(value, str) and re.fullmatch(r"-?\d+(\.\d+)?", value)
    return json.loads(value) if is_number else value


def with_json_strings(record):
    return {k: json.dumps(v) if isinstance(v, dict | list) else v for k, v in record.items()}


FORMS = {
    "a bare list": lambda rows: rows,
    "data.records": lambda rows: {"codeId": 0, "data": {"records": rows}},
    "page.datas": lambda rows: {"page": {"count": len(rows), "datas": rows}},
    "data.list beside other objects": lambda rows: {"roads": [{"x": 1}], "data": {"list": rows}},
    "two days": lambda rows: {"data": [{"games": rows[:2]}, {"games": []}, {"games": rows[2:]}]},
    "an envelope's JSON string": lambda rows: {"data": json.dumps(rows)},
    "JSON Lines": lambda rows: "\r\n".join(map(json.dumps, rows)) + "\n\n",
    "a page on each line": lambda rows: "\n".join(json.dumps({"data": [row]}) for row in rows),
    "a last line of totals": lambda rows: "\n".join(
        map(json.dumps, [*rows, {"rows": len(rows), "totalBet": 5, "totalWin": 7}])
    ),
    "each in a wrapper": lambda rows: {"hits": [{"_id": 1, "_source": row} for row in rows]},
    "an object by id": lambda rows: dict(enumerate(rows)),
    "pages joined end to end": lambda rows: "".join(
        json.dumps({"data": page}, indent=1) for page in (rows[:3], rows[3:], None)
    ),
    "all in one JSON string": lambda rows: json.dumps(json.dumps([None, *rows][::-1])),
    "numbers with decimals": lambda rows: everywhere(with_decimals, rows),
    "a Markdown fence": lambda rows: f"```json\n{json.dumps(rows)}\n```\n",
    "UTF-16": lambda rows: json.dumps(rows, ensure_ascii=False).encode("utf-16"),
    "a byte order mark": lambda rows: json.dumps(rows, ensure_ascii=False).encode("utf-8-sig"),
    "newest first": lambda rows: rows[::-1],
    "keys in another order": lambda rows: everywhere(reordered, rows),
    "extra fields": lambda rows: [row | {"ip": None, "device": {"os": [1.5]}} for row in rows],
    "objects as JSON strings": lambda rows: list(map(with_json_strings, rows)),
    "numbers as strings": lambda rows: everywhere(number_as_string, rows),
    "strings as numbers": lambda rows: everywhere(string_as_number, rows),
    "everything twice": lambda rows: rows + rows,
    "a zip of pages that overlap": lambda rows: zipped(
        {"1.json": rows[:4], "2.json": rows[2:], "3.json": {"data": []}, "__MACOSX/._1": b"\0"}
    ),
}


@pytest.mark.parametrize(
    "name", [*(f"{each}.json" for each in VENDORS), "evolution-single.json", "sagaming-xml.xml"]
)
def test_a_vendors_history_is_read_with_no_option(name):
    result = audit((HISTORIES / name).read_bytes())

    assert summary(result) == expected(name)
    assert result["profile"] and result["unconfirmed"]
    assert all(finding["round_id"] for finding in result["findings"])
    assert all(each["bet_id"] for each in result["findings"] if each["rule"] == "wrong_payout")


@each_vendor
@pytest.mark.parametrize("form", FORMS)
def test_the_form_of_an_export_does_not_change_its_result(vendor, form):
    assert summary(audit(FORMS[form](records(vendor)))) == expected(vendor)


@each_vendor
def test_one_record_is_a_history(vendor):
    record = records(vendor)[0]

    assert audit(record)["coups"] == audit({"uuid": "x", "data": record})["coups"] == 1


def test_xml_may_have_one_item_a_namespace_or_json_for_its_result():
    first = XML[: XML.index("</UserBetItem>")] + "</UserBetItem></UserBetItemList>"
    first += "</GetUserBetItemResponse>"
    spaced = XML.replace("<GetUserBetItemResponse>", '<GetUserBetItemResponse xmlns="urn:sim">')
    item = with_json_strings(records("sagaming")[0])
    alone = "".join(f"<{key}>{value}</{key}>" for key, value in item.items())

    assert summary(audit(first)) == summary(audit(f"<Item>{alone}</Item>")) == (1, 1, [])
    assert summary(audit(spaced)) == expected("sagaming-xml.xml")


def test_chinese_may_be_saved_in_gb18030():
    saved = json.dumps(records("wm"), ensure_ascii=False).encode("gb18030")

    assert summary(audit(saved)) == expected("wm")


def test_the_newer_allbet_api_is_read():
    names = {"client": "player", "winOrLoss": "winOrLossAmount", "state": "status"}
    rows = [{names.get(k, k): v for k, v in row.items()} for row in records("allbet")]

    assert summary(audit([row | {"status": 111} for row in rows])) == expected("allbet")


REFUNDED = {"playerId": "ann", "bets": [{"code": "BAC_Tie", "stake": 5, "payout": 5}]}
NEW_IDS = {
    "evolution": {"id": "x"},
    "pragmatic": {"gameId": "x"},
    "dreamgaming": {"id": 1, "ext": "x"},
    "wm": {"betId": "x", "subround": "99"},
    "allbet": {"betNum": 1, "gameRoundId": 1},
    "sexy": {"platformTxId": "x", "roundId": "x"},
    "ezugi": {"ID": "x", "RoundID": "1"},
    "sagaming": {"BetID": "1", "GameID": "1"},
}


@pytest.mark.parametrize(
    ("vendor", "change", "counted_as"),
    [
        ("evolution", {"status": "Cancelled", "result": {}, "participants": [REFUNDED]}, "void"),
        ("evolution", {"gameType": "roulette", "result": {"outcomes": [7]}}, "other_game"),
        (
            "pragmatic",
            dict.fromkeys(["winner", "player", "playerCards", "bankerCards"]),
            "unsettled",
        ),
        ("dreamgaming", {"isRevocation": 0, "result": "{}", "winOrLoss": None}, "unsettled"),
        ("dreamgaming", {"gameId": 3, "result": '{"result": "1"}'}, "other_game"),
        ("wm", {"reset": "Y"}, "void"),
        ("wm", {"gid": "102", "gameResult": "龙:♣3 虎:♦2"}, "other_game"),
        ("allbet", {"state": 1}, "void"),
        ("allbet", {"gameResult": "", "winOrLoss": 0}, "unsettled"),
        ("allbet", {"status": 120}, "void"),
        ("allbet", {"status": 110}, "unsettled"),
        ("allbet", {"gameType": 301, "gameResult": "{101},{202}"}, "other_game"),
        ("sexy", {"txStatus": -1, "gameInfo": None}, "void"),
        ("sexy", {"txStatus": 9}, "void"),
        ("sexy", {"txStatus": 0}, "unsettled"),
        ("sexy", {"gameCode": "MX-LIVE-006"}, "other_game"),
        ("ezugi", {"BetType": "Table Bet"}, "unsettled"),
        ("ezugi", {"GameString": ""}, "unsettled"),
        ("ezugi", {"ReturnReason": "2"}, "void"),
        ("ezugi", {"GameTypeName": "roulette"}, "other_game"),
        ("sagaming", {"State": "false"}, "void"),
        ("sagaming", {"GameType": "dtx", "GameResult": {}}, "other_game"),
    ],
)
def test_void_and_unsettled_records_and_other_games_are_counted_apart(vendor, change, counted_as):
    odd = records(vendor)[0] | NEW_IDS[vendor] | change

    result = audit([odd, *records(vendor)])

    assert summary(result) == expected(vendor)
    assert {why: n for why, n in result["passed_over"].items() if n} == {counted_as: 1}
    assert "1 record (" in result["notes"][0]
    with pytest.raises(BadInput):
        audit([odd])


def test_a_participants_status_overrides_the_games():
    game = records("evolution")[0]
    [customer] = game["participants"]
    left = game | {"participants": [REFUNDED | {"status": "Cancelled"}]}
    stayed = game | {"status": "Cancelled", "participants": [customer | {"status": "Resolved"}]}

    assert summary(audit(left)) == (1, 0, [])
    assert summary(audit(stayed)) == (1, 2, [])


def test_a_cancelled_game_must_return_its_stakes():
    first, second = records("evolution")[:2]

    findings = audit([first | {"status": "Cancelled"}, second])["findings"]

    assert [(each["bet_id"], each["owed"], each["paid"]) for each in findings[:2]] == [
        ("sim-tx-001", "0.00", "38.00"),
        ("sim-tx-002", "0.00", "-500.00"),
    ]


@pytest.mark.parametrize(
    ("vendor", "change"),
    [
        ("allbet", {"gameResult": "", "winOrLoss": 900}),
        ("wm", {"gameResult": "", "winLoss": "-500.0000"}),
        ("ezugi", {"GameString": "", "Win": "900.00"}),
        ("dreamgaming", {"result": "{}", "winOrLoss": 900}),
    ],
)
def test_a_bet_won_or_lost_with_no_result_is_not_a_pass(vendor, change):
    sound = records(vendor)[0]

    result = audit([sound, sound | NEW_IDS[vendor] | change])

    assert (result["findings"], result["passed"]) == ([], False)
    assert "a bet was won or lost, but" in result["checked"]["payouts"]["text"]


def test_another_kind_of_baccarat_is_not_just_another_game():
    sound = records("ezugi")[0]
    rows = [sound, sound | NEW_IDS["ezugi"] | {"GameTypeName": "Knockout Baccarat"}]

    assert (summary(audit(rows)), audit(rows)["passed"]) == ((1, 1, []), False)
    assert audit(rows, words={"Knockout Baccarat": "unchecked"})["passed"]


def test_a_reversed_ticket_is_not_judged_even_from_another_page():
    tickets = records("dreamgaming")
    reversal = tickets[3] | {"id": 1, "isRevocation": 2, "parentBetId": 9005, "betPoints": -100}

    result = audit_pages([reversal], tickets)

    assert summary(result) == (5, 7, ["wrong_winner"])
    assert result["passed_over"]["reversal"] == 2


def banker_wins_with_six(vendor, net):
    """100 on Banker without commission. Player stands on 2-3-K, and Banker has K-6."""
    card = lambda rank: {"Suit": "1", "Rank": str(rank)}  # noqa: E731
    hands = {f"PlayerCard{n}": card(rank) for n, rank in enumerate((2, 3, 13), 1)}
    hands |= {"BankerCard1": card(13), "BankerCard2": card(6)}
    return (
        records(vendor)[0]
        | {
            "wm": {"commission": "1", "betResult": "庄", "bet": 100, "winLoss": net}
            | {"gameResult": "庄:♠K♠6 闲:♠2♠3♠K"},
            "allbet": {"commission": 1, "betType": 1001, "betAmount": 100, "winOrLoss": net}
            | {"gameResult": "{102,103,113},{113,106,-1}"},
            "sagaming": {"BetType": "27", "BetAmount": 100, "ResultAmount": net}
            | {"GameResult": {"BaccaratResult": hands}},
            "dreamgaming": {"betPoints": 100, "winOrLoss": 100 + net}
            | {"betDetail": {"banker6": 100, "banker6W": 100 + net}}
            | {"result": {"result": "1,2,6", "poker": {"player": "2-3-13", "banker": "13-6-0"}}},
        }[vendor]
    )


@pytest.mark.parametrize("vendor", ["wm", "allbet", "sagaming", "dreamgaming"])
def test_without_commission_banker_wins_half_on_a_six(vendor):
    assert summary(audit(banker_wins_with_six(vendor, 50))) == (1, 1, [])
    assert summary(audit(banker_wins_with_six(vendor, 95))) == (1, 1, ["wrong_payout"])


def test_a_spot_that_cannot_be_checked_is_counted_and_named():
    game = records("evolution")[0]
    game["participants"][0]["bets"].append({"code": "BAC_PerfectPair", "stake": 5, "payout": 130})

    result = audit(game)

    assert (summary(result), result["outcome"]) == ((1, 2, []), "incomplete")
    assert result["checked"]["payouts"]["not_checked"] == 1
    assert "BAC_PerfectPair" in result["checked"]["payouts"]["text"]
    assert not result["passed"]
    assert audit(game, words={"BAC_PerfectPair": "unchecked"})["passed"]
    assert summary(audit(game, words={"BAC_PerfectPair": "tie"})) == (1, 3, ["wrong_payout"])


def test_a_bet_of_2019_has_no_cards_so_it_is_counted_as_not_checked():
    old = {"platformTxId": "x", "roundId": "x", "gameCode": "MX-LIVE-001", "betType": "Tie"}

    result = audit([old | {"betAmt": 5, "winAmt": 0, "gameInfo": "{}"}, *records("sexy")])

    assert summary(result) == expected("sexy")
    assert result["checked"]["payouts"]["not_checked"] == 1


def test_a_push_may_show_only_in_the_tickets_total():
    tie = records("dreamgaming")[0] | {"betDetail": '{"player": 40}'}

    assert summary(audit(tie)) == (1, 1, [])
    assert summary(audit(tie | {"winOrLoss": 0})) == (1, 1, ["wrong_payout"])


def test_a_total_that_is_not_the_sum_of_its_spots_is_a_finding():
    [finding] = audit(records("ezugi")[0] | {"Win": "900.00"})["findings"]

    assert finding["message"] == "Win is 900.00, but the spots add up to 0.00"


def test_an_amount_too_long_for_a_float_is_exact():
    bet = json.dumps(records("allbet")[0] | {"betAmount": "@", "winOrLoss": "#"})
    bet = bet.replace('"@"', "900000000000000.01").replace('"#"', "900000000000000.03")

    [finding] = audit(bet)["findings"]

    assert (finding["owed"], finding["paid"]) == ("900000000000000.01", "900000000000000.03")
