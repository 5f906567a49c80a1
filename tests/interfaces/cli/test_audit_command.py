import json
import os
import subprocess
import sys

import pytest

from support.cli import croupier
from support.hand_logs import CASES
from support.outside import outside

EXPECTED = json.loads((CASES / "expected.json").read_text())


@pytest.mark.parametrize("name", EXPECTED)
def test_each_worked_log_gives_its_findings(name):
    case = EXPECTED[name]
    told = croupier({}, "audit", CASES / name, *case["args"], "--format", "json", expect=1).json
    assert told["coups"] == case["coups"]
    assert sorted([each["row"], each["rule"]] for each in told["findings"]) == sorted(
        case["findings"]
    )


def test_the_live_dealer_log_has_fourteen_wrong_winners_and_nothing_else():
    told = croupier({}, "audit", outside("live-dealer-hands.csv"), "--format=json", expect=1).json
    assert told["coups"] == 302
    assert [each["rule"] for each in told["findings"]] == ["wrong_winner"] * 14


def test_the_report_says_which_columns_were_taken():
    out = croupier({}, "audit", CASES / "payouts.csv", expect=1).out
    assert "  spot          bet\n" in out
    assert "Row 5, wrong_payout: 200.00 on Banker wins 190.00 after 10.00 commission" in out


def test_a_row_is_explained_step_by_step():
    assert croupier({}, "audit", CASES / "payouts.csv", "--explain", 2).out.splitlines() == [
        "Player is dealt Kh 6d, for 6.",
        "Banker is dealt 2c 3s, for 5.",
        "Player has 6, and stands on 6–7.",
        "Banker has 5 and draws: when Player stands, Banker draws on 0–5.",
        "Banker draws 3h, for 8.",
        "Player has 6 and Banker has 8, so Banker wins.",
        "The log's result is Banker.",
        "771.00 on Banker wins 732.45 after 38.55 commission.",
        "",
        "No findings.",
    ]


@pytest.mark.parametrize(
    ("option", "code"),
    [
        ("--explain=1", "no_such_row"),
        ("--column=dealer=coup", "unknown_role"),
        ("--column=winner=Sieger", "unknown_column"),
        ("--word=1=house", "unknown_meaning"),
        ("--encoding=rot13", "bad_encoding"),
        ("--sheet=One", "unknown_sheet"),
        ("--rule=tie_pays=0", "bad_rule"),
    ],
)
def test_a_bad_option_is_named(option, code):
    assert code in croupier({}, "audit", CASES / "plain.csv", option, expect=2).err


def test_a_logs_text_cannot_steer_the_terminal(tmp_path):
    (tmp_path / "log.csv").write_text("player,banker,x\x1b[2J\nK 9,\x1b[2J 3\nK 9,K 3")
    assert "\x1b" not in croupier({}, "audit", tmp_path / "log.csv", expect=1).out


def test_an_audit_stores_nothing_and_loads_no_database_code(tmp_path):
    script = (
        "import sys; from croupier.interfaces.cli.main import main\n"
        "try: main()\n"
        "finally: print({'psycopg', 'eventsourcing'} & set(sys.modules))"
    )
    done = subprocess.run(
        [sys.executable, "-c", script, "audit", "-"],
        input="player,banker,winner\nK 9,K 3,P",
        env=os.environ | {"CROUPIER_HOME": str(tmp_path / "home")},
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stdout.splitlines()[-2:]) == (0, ["No findings.", "set()"])
    assert not list(tmp_path.iterdir())
