"""The demo, and the commands that scripts rely on, run against it."""

import csv
import io
import json
import os
from collections import Counter
from decimal import Decimal

import pytest

from croupier.application import BadInput, Casino
from croupier.application import commands as c
from croupier.application.simulation.demo import MOST_DAYS, play_demo, tokens_file
from croupier.domain.games.presets import PRESETS
from croupier.infrastructure.settings import Settings
from support.cli import croupier

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def demo(new_database, tmp_path_factory):
    home = str(tmp_path_factory.mktemp("home"))
    environment = os.environ | {"CROUPIER_HOME": home, "CROUPIER_DATABASE_URL": new_database()}
    ran = croupier(environment, "demo", "--coups", 150, "--seed", 7)
    assert "gives the same result" in ran.out
    assert "Try next" in ran.err
    assert "croupier day list" in ran.err
    assert "croupier day book 2" in ran.err
    return environment


def play(database_url, home, *arguments):
    environment = os.environ | {"CROUPIER_HOME": str(home), "CROUPIER_DATABASE_URL": database_url}
    croupier(environment, "demo", "--coups", 1, *arguments)
    return environment


@pytest.mark.parametrize("count", [1, 4])
def test_it_has_exactly_the_days_asked_for_and_all_but_the_last_are_signed(
    database_url, home, count
):
    environment = play(database_url, home, "--days", count)
    days = croupier(environment, "day", "list", "--format", "jsonl").rows
    coups = croupier(environment, "coups", "--format", "jsonl").rows

    assert [day["status"] for day in days] == ["signed"] * (count - 1) + ["open"]
    assert {coup["gaming_day"] for coup in coups} == {day["day"] for day in days}
    assert croupier(environment, "verify", "--format", "json").json["ok"]


def test_a_signed_day_has_one_explained_shortage_and_the_last_day_has_work_left(demo):
    names = [day["day"] for day in croupier(demo, "day", "list", "--format", "jsonl").rows[:3]]
    first, second, last = (
        croupier(demo, "day", "show", name, "--format", "json").json for name in names
    )

    for day in (first, second):
        assert day["status"] == "signed"
        assert {count["status"] for count in day["counts"]} == {"agreed"}
        assert all(exception["explained"] for exception in day["exceptions"])
        assert not any("slip" in exception["kind"] for exception in day["exceptions"])
    assert [day["figures"]["over_short"] for day in (first, second)] == ["0.00", "-50.00"]
    assert "variance" in {exception["kind"] for exception in second["exceptions"]}
    to_explain = {one["kind"] for one in last["exceptions"] if not one["explained"]}
    assert to_explain >= {"not_counted", "correction"}


def test_a_newcomer_can_sign_the_last_day_with_the_demos_tokens(database_url, home):
    play(database_url, home, "--days", 1)
    with Casino.open(home=home, database_url=database_url) as casino:
        (day,) = (one["day"] for one in casino.days())
        tokens = json.loads(tokens_file(casino.context).read_text())
        auditor, second = (casino.sign_in(tokens[who]) for who in ("auditor", "second_auditor"))

        auditor.do(c.PrepareDay(day=day))
        ids = [exception["id"] for exception in casino.day(day)["exceptions"]]
        auditor.do(c.ExplainExceptions(day=day, exceptions=ids, note="Simulated note"))

        assert second.do(c.SignDay(day=day))["status"] == "signed"


@pytest.mark.parametrize("days", [0, MOST_DAYS + 1])
def test_days_past_the_limit_are_refused_before_the_old_demo_is_removed(demo, days):
    place = Settings(home=demo["CROUPIER_HOME"], database_url=demo["CROUPIER_DATABASE_URL"])

    assert "1<=x<=1000" in croupier(demo, "demo", "--days", days, expect=2).err
    with pytest.raises(BadInput, match="from 1 to 1,000 days"):
        play_demo(place, 1, 1, print, days)
    assert croupier(demo, "day", "list", "--format", "jsonl").rows


def test_it_plays_about_the_coups_asked_for_over_every_preset_and_three_days(demo):
    coups = croupier(demo, "coups", "--format", "jsonl").rows

    assert 135 <= len(coups) <= 165
    assert len({coup["gaming_day"] for coup in coups}) == 3
    every = {(game, preset) for game, presets in PRESETS.items() for preset in presets}
    assert {(coup["game"], coup["preset"]) for coup in coups} == every
    for coup in coups:
        nets = sum(Decimal(wager["net"]) for wager in coup["wagers"])
        change = Decimal(coup["bank_after"]) - Decimal(coup["bank_before"])
        assert nets + Decimal(coup["levy"]) + change == 0


def test_every_coup_replays_to_the_record_that_the_index_holds(demo):
    place = {"home": demo["CROUPIER_HOME"], "database_url": demo["CROUPIER_DATABASE_URL"]}
    with Casino.open(**place) as casino:
        for record in casino.coups():
            story = casino.replay(record["coup"])
            assert record.items() <= story.items()
            assert story["same_result"] is True


def test_the_ledger_balances_and_is_the_same_in_every_format_and_after_a_rebuild(demo):
    rows = croupier(demo, "report", "ledger", "--format", "jsonl").rows
    balances = Counter()
    for row in rows:
        balances[row["account"]] += Decimal(row["credit"]) - Decimal(row["debit"])
        assert Decimal(row["balance"]) == balances[row["account"]]
    assert sum(balances.values()) == 0

    croupier(demo, "rebuild")
    assert croupier(demo, "report", "ledger", "--format", "json").json == rows
    as_csv = csv.DictReader(io.StringIO(croupier(demo, "report", "ledger", "--format", "csv").out))
    assert list(as_csv) == [{k: "" if v is None else str(v) for k, v in r.items()} for r in rows]
    assert croupier(demo, "report", "ledger").out.splitlines()[-1].startswith("Total")


def test_it_has_the_standard_controls_some_exclusions_a_likely_match_and_a_hold(demo):
    venue = croupier(demo, "venue", "show", "--format", "json").json
    rows = croupier(demo, "report", "safeguards", "--format", "jsonl").rows

    assert venue["controls"]["preset"] == "standard"
    changes = Counter(row["change"] for row in rows)
    assert changes == {"entry_added": 3, "match_found": 1, "hold_placed": 1}


def test_each_game_has_a_physical_table_and_there_are_guests_a_marker_and_a_mispay(demo):
    def rows(report):
        return croupier(demo, "report", report, "--format", "jsonl").rows

    place = {"home": demo["CROUPIER_HOME"], "database_url": demo["CROUPIER_DATABASE_URL"]}
    with Casino.open(**place) as casino:
        tables = [casino.table(name) for name in {coup["table"] for coup in casino.coups()}]
    physical = [table["game"] for table in tables if table["rules"].get("shoe") == "physical"]

    assert sorted(physical) == ["banque", "chemin_de_fer", "punto_banco"]
    assert {row["kind"] for row in rows("ledger")} >= {"cash_drop", "chip_redemption", "over_short"}
    assert [(row["status"], row["owed"]) for row in rows("markers")] == [("outstanding", "2000.00")]
    assert [(row["status"], row["difference"]) for row in rows("mispays")] == [
        ("put_right", "5.00")
    ]


def test_an_empty_period_says_so(demo):
    assert croupier(demo, "report", "ledger", "--day", "2001-01-01").out == "No activity\n"


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        (("replay", "T3-99-1"), "unknown_coup"),
        (("report", "profits"), "unknown_report"),
        (("report", "ledger", "--day", "soon"), "bad_request"),
        (("report", "ledger", "--output", "/no/such/folder/x.csv"), "bad_output"),
        (("table", "show", "T99"), "unknown_table"),
        (("table", "resume", "T3"), "no_token"),
        (("table", "resume", "T3", "--token", "S1.1.wrong"), "bad_token"),
        (("coups", "--venue", "elsewhere"), "unknown_venue"),
        (("venue", "create", "x", "--currency", "EURO", "--time-zone", "UTC"), "bad_currency"),
        (("venue", "create", "x", "--currency", "EUR", "--time-zone", "Paris"), "bad_time_zone"),
        (("odds", "--rule", "tie_pays=0"), "bad_rule"),
    ],
)
def test_bad_input_exits_2_and_names_its_cause(demo, arguments, code):
    ran = croupier(demo, *arguments, expect=2)
    assert (ran.out, ran.err.split(": ")[1]) == ("", code)


def test_a_missing_key_or_database_exits_3(demo, tmp_path):
    assert "key_missing" in croupier(demo | {"CROUPIER_HOME": str(tmp_path)}, "coups", expect=3).err
    nowhere = {"CROUPIER_DATABASE_URL": f"postgresql:///x?host={tmp_path}"}
    assert "database_unavailable" in croupier(demo | nowhere, "coups", expect=3).err


def test_it_runs_again_with_the_same_play_and_leaves_other_venues_alone(house):
    environment, head = house.environment(), house.context.store.recorder.head()
    plays = []
    for _ in range(2):
        croupier(environment, "demo", "--coups", 1)
        plays.append(croupier(environment, "--venue", "demo", "coups", "--format", "jsonl").rows)

    assert plays[0] == plays[1] != []
    assert house.context.store.recorder.head() == head
    assert "several_venues" in croupier(environment, "coups", expect=2).err


def test_it_never_replaces_a_real_venue(house):
    environment = house.environment()
    croupier(
        environment, "venue", "create", "demo", "--currency", "JPY", "--time-zone", "Asia/Tokyo"
    )
    assert "not_a_simulation" in croupier(environment, "demo", expect=2).err


def test_odds_need_no_database():
    odds = croupier({}, "odds", "--decks", 6, "--format", "json").json
    assert odds["counts"]["tie"] == 83552962932288
    assert round(odds["house_edge"]["banker"], 4) == 1.0558
