"""Files as people save them, and files that are too much."""

import csv
import io
import json
import random
import tracemalloc
import zipfile

import pytest

from croupier.domain.refusal import BadInput
from croupier.interfaces.hand_logs.files import sheets
from croupier.interfaces.hand_logs.options import AuditOptions
from croupier.interfaces.spreadsheets.sheet import MAX_BYTES, MAX_ROWS
from support.hand_logs import CASES, audited, found, refusal, workbook

HEADERS = ["Player", "Banker", "Winner"]
ROWS = [["Kh, 9d", "Kc, 3s", "Player"], ["Kh, 9d", "Kc, 3s", "Banker"]]
RECORDS = [dict(zip(HEADERS, row, strict=True)) for row in ROWS]


def text(rows, **dialect):
    out = io.StringIO()
    csv.writer(out, **dialect).writerows(rows)
    return out.getvalue()


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_any_separator_and_line_end_under_titles(separator, end):
    above = [["Night shift; table 3, pit 1"], ["Banker", "House", "Player", "Any"], []]
    log = text([*above, HEADERS, [], *ROWS, ["", "", ""]], delimiter=separator, lineterminator=end)
    assert found(log) == [(7, "wrong_winner")]


@pytest.mark.parametrize(
    ("tie", "encoding"),
    [
        *(("Égalité", name) for name in ("cp1252", "mac-roman", "cp850", "utf-8-sig", "utf-32")),
        *(("和", name) for name in ("gbk", "big5", "utf-16", "utf-16-le", "utf-16-be")),
    ],
)
def test_any_usual_encoding(tie, encoding):
    log = f"player,banker,winner\nK 8,K 8,{tie}\nK 9,K 8,{tie}\n".encode(encoding)
    (finding,) = audited(log)["findings"]
    assert finding["message"].endswith("but the log says Tie")


def test_excels_separator_line_is_not_a_row():
    assert found("sep=;\n" + text([HEADERS, *ROWS], delimiter=";")) == [(3, "wrong_winner")]


def test_spaces_separate_columns_only_where_nothing_else_does():
    assert found("No.; Player Cards; Banker Cards; Result\n1; K 9; K 3; B") == [(2, "wrong_winner")]
    assert found("player  banker  winner\nK 9     K 3     B") == [(2, "wrong_winner")]


def test_headers_may_take_two_rows():
    log = "Player,,,Banker,,,\nCard 1,Card 2,Total,Card 1,Card 2,Total,Winner\nK,9,9,K,3,4,P"
    assert found(log) == [(3, "wrong_total")]


def test_markers_repeated_headers_and_footers_are_passed_over_and_listed():
    rows = [HEADERS, ["Dealer change"], ROWS[0], HEADERS, ["Burn", "5h"], ROWS[1], ["Total", "2"]]
    told = audited(text(rows))
    assert (told["coups"], [each["row"] for each in told["findings"]]) == (2, [6])
    assert told["notes"] == ["Not coups, and passed over: rows 2, 4, 5, 7."]


@pytest.mark.parametrize(
    ("row", "rule"),
    [
        ('"Kh 9d,Kc 3s,Player', "bad_card"),
        ("Kh 9d", "card_count"),
        ("Kh Zd,,", "bad_card"),
        ("unknown,unknown,Player", "bad_card"),
        ("Kh 9d,Kc 3s,Who knows", "wrong_winner"),
        pytest.param('"' + "9" * 200_000 + '",Kc 3s,Player', "bad_card", id="a huge cell"),
    ],
)
def test_one_bad_row_is_one_finding(row, rule):
    assert found(text([HEADERS]) + row + "\n" + text(ROWS)) == [(2, rule), (4, "wrong_winner")]


@pytest.mark.parametrize("lines", [60, 30_000])
def test_a_quoted_cell_of_many_lines_is_one_cell(lines):
    note = "\n".join(["K 9,K 3,Tie"] * lines)
    told = audited(text([[*HEADERS, "Note"], [*ROWS[0], note], [*ROWS[1], ""]]))
    assert (told["coups"], [each["row"] for each in told["findings"]]) == (2, [3])


def test_quotes_left_open_on_every_line_are_refused():
    assert refusal(text([HEADERS]) + 'K 9",K 3,"P\n' * 3000).startswith("bad_csv: line")


def test_a_damaged_byte_in_utf8_spoils_only_its_own_cell():
    log = ("player,banker\n" + "K♥ 9♦,K♣ 3♠\n" * 3).encode() + b"K \xff,K 3\n"
    assert found(log) == [(5, "bad_card")]


def test_comments_and_trailing_commas_in_json_change_no_text_or_amount():
    coup = '"player": "K 9", "banker": "K 3", "spot": "P", "stake": 1.250, "net": 1.25'
    log = f'```json\n[{{{coup}, /* late */ "winner": "x,]",}}, // end\n]\n```'
    (finding,) = audited(log)["findings"]
    assert "'x,]'" in finding["message"]


def test_a_json_log_takes_a_small_multiple_of_its_size_in_memory():
    data = json.dumps([{"player": [13, 9], "banker": [13, 3], "winner": "P"}] * 10_000).encode()
    tracemalloc.start()
    try:
        sheets(data, "log.json", AuditOptions())
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 8 * len(data)


def nested(winner):
    def hand(*ranks):
        return {"cards": [{"rank": rank, "suit": "hearts"} for rank in ranks], "score": ranks[1]}

    return {"player": hand("K", 9), "banker": hand("K", 3), "result": {"winner": winner}}


@pytest.mark.parametrize(
    "log",
    [
        json.dumps(
            {"exported": "today", "dealers": [{"id": n} for n in range(5)], "data": RECORDS}
        ),
        json.dumps({"shoes": [{"shoe": n, "hands": [row]} for n, row in enumerate(RECORDS)]}),
        json.dumps({"columns": HEADERS, "data": ROWS}),
        json.dumps(dict(enumerate(RECORDS))),
        json.dumps({h: {n: RECORDS[n == 1][h] for n in range(4)} for h in HEADERS}),
        json.dumps([nested("Player"), nested("Banker")]),
        json.dumps([{"type": "shuffle"}, RECORDS[1] | {"Player": [13, 9]}]),
        "// export\n" + json.dumps(RECORDS)[:-1] + ",]",
        "\n".join(map(json.dumps, RECORDS)),
    ],
)
def test_json_in_its_usual_shapes(log):
    assert found(log) == [(2, "wrong_winner")]


def test_a_coups_list_of_wagers_shares_its_row():
    bets = [{"spot": "player", "stake": 5, "net": 5}, {"spot": "tie", "stake": 5, "net": 5}]
    told = audited(json.dumps([RECORDS[0] | {"bets": bets}]))
    assert (told["coups"], told["wagers"], [each["row"] for each in told["findings"]]) == (
        1,
        2,
        [1],
    )


def test_a_broken_json_line_is_a_finding_and_a_broken_document_names_its_line():
    lines = ['{"Player": "Kh', *map(json.dumps, RECORDS)]
    assert found("\n".join(lines)) == [(1, "bad_card"), (3, "wrong_winner")]
    assert "bad_json: line 9" in refusal(json.dumps(RECORDS, indent=1)[:100])


def test_the_sheet_that_holds_the_log_is_found_and_two_need_a_choice():
    log = dict(enumerate([HEADERS, *ROWS], 3))
    assert found(workbook(Notes=[["Read me"]], Night=log)) == [(6, "wrong_winner")]
    both = workbook(Day=[HEADERS, ROWS[0]], Night=log)
    assert "--sheet" in refusal(both)
    assert found(both, sheet="day") == []


def repacked(**parts):
    out = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(workbook(Log=[HEADERS]))) as source,
        zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as target,
    ):
        for name in source.namelist():
            with target.open(name, "w") as part:
                for chunk in parts.get(name.rpartition("/")[2][:-4], [source.read(name)]):
                    part.write(chunk)
    return out.getvalue()


def sheet(rows):
    return [b"<worksheet><sheetData>", rows, b"</sheetData></worksheet>"]


TOO_MUCH = {
    "bytes": lambda: bytes(MAX_BYTES + 1),
    "rows": lambda: "player,banker\n" + "K 9,K 3\n" * MAX_ROWS,
    "columns": lambda: "player,banker" + ",x" * 1000 + "\nK 9,K 3",
    "a far cell": lambda: workbook(Log={0: HEADERS, 400_000: [None] * 900 + ["x"]}),
    "a far cell with no address": lambda: repacked(
        sheet1=sheet(b"<row/>" * 20_000 + b"<row>" + b"<c/>" * 900 + b"<c><v>1</v></c></row>")
    ),
    "unpacked": lambda: repacked(sheet1=[b" " * 1_000_000] * 301),
    "one long string in every cell": lambda: repacked(
        sharedStrings=[b"<sst><si><t>", b"x" * 1_000_000, b"</t></si></sst>"],
        sheet1=sheet(b'<row><c t="s"><v>0</v></c></row>' * 20_000),
    ),
}


@pytest.mark.parametrize("what", TOO_MUCH)
def test_a_file_past_a_limit_is_refused(what):
    assert refusal(TOO_MUCH[what]()).startswith("file_too_large: a file may have at most")


@pytest.mark.parametrize(
    ("data", "code"),
    [
        (b"", "empty_file"),
        (b"player,banker\n", "no_coups"),
        (b"%PDF-1.7", "unknown_format"),
        (b"PK\x03\x04 cut short", "bad_workbook"),
        pytest.param(b"[" * 100_000, "bad_json", id="deep"),
        (b"player cards,banker cards\n" + b"x1 y2,x3 y4\n" * 5, "unreadable_cards"),
    ],
)
def test_what_is_no_log_is_refused_by_name(data, code):
    assert refusal(data).startswith(code)


@pytest.mark.parametrize("path", sorted(CASES.iterdir()), ids=lambda path: path.name)
def test_damage_gives_findings_or_a_refusal_and_never_a_crash(path):
    dice = random.Random(path.name)
    for _ in range(60):
        data = bytearray(path.read_bytes())
        for _ in range(dice.randint(1, 6)):
            at = dice.randrange(len(data))
            data[at : at + dice.randint(0, 3)] = [dice.choice(b'",;\n\0\xff[]{}-.0e9 K')]
        try:
            assert audited(bytes(data))["columns"]
        except BadInput as error:
            assert error.code
