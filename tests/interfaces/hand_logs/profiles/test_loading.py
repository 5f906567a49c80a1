"""Profiles that users write."""

import re
from pathlib import Path

import pytest
from click.testing import CliRunner

from croupier.domain.refusal import BadInput
from croupier.interfaces.cli.audit import audit as command
from croupier.interfaces.hand_logs.options import AuditOptions
from croupier.interfaces.hand_logs.profiles.loading import load_profile, profile_text, shipped
from support.hand_logs import audited, refusal
from support.histories import HISTORIES, summary

GUIDE = (Path(__file__).parents[4] / "docs/guides/audit-profiles.md").read_text()
PROFILE, BASED, COLUMNS = re.findall(r"(?s)```toml\n(.*?)```", GUIDE)
[HISTORY] = re.findall(r"(?s)```json\n(.*?)```", GUIDE)


def test_the_guides_profile_reads_the_guides_history(tmp_path):
    (tmp_path / "own.toml").write_text(PROFILE, encoding="utf-8-sig", newline="\r\n")

    run = CliRunner().invoke(command, ["-", "--profile", str(tmp_path / "own.toml")], HISTORY)

    assert run.exit_code == 1
    assert "Row 1, round R1, bet B1, wrong_payout: 100.00 on Banker wins 95.00" in run.output


def test_a_profile_based_on_another_changes_only_what_it_gives():
    own, base = load_profile(BASED.encode()), shipped()["evolution"]

    assert (own.coup, own.bets.spots) == (base.coup, base.bets.spots)
    assert own.bets.no_commission and not base.bets.no_commission


def test_a_path_may_be_any_jmespath_expression():
    text = PROFILE.replace('"hands.player"', '"[hands.player[0], hands.player[-1]]"')

    result = audited(HISTORY, profile=load_profile(text.encode()))

    assert summary(result) == (1, 1, ["wrong_payout"])


@pytest.mark.parametrize(
    ("right", "wrong", "said"),
    [
        ('stake = "amount"', 'steak = "amount"', "bets.steak: a profile has no such key"),
        ('stake = "amount"', "stake = amount", "is not TOML"),
        ('"hands.player"', '"hands..player"', "is not a JMESPath expression"),
        ("paid_includes_stake = true", 'paid_includes_stake = "maybe"', "boolean"),
        ('tie = "T"', 'draw = "T"', "bets.spots.draw"),
        ('is = "VOID"', 'was = "VOID"', "record.void.was"),
        ('name = "Example"', 'rules.tie_pays = "x"\nname = "Example"', "rules.tie_pays"),
        ('name = "Example"', 'based_on = "evo"', "the shipped profiles are allbet, "),
        ('name = "Example"', 'preset = "maxi"\nname = "Example"', "'maxi' is not one of mini"),
    ],
)
def test_a_wrong_profile_is_refused_with_its_line(right, wrong, said):
    line = PROFILE[: PROFILE.index(right)].count("\n") + 1

    with pytest.raises(BadInput, match=rf"bad_profile: own.toml.*line {line}\b") as caught:
        load_profile(PROFILE.replace(right, wrong).encode(), "own.toml")

    assert said in caught.value.message


@pytest.mark.parametrize("data", [b"", b"\xff\0\x01", b"#" * 20_001, b"a = " + b"[" * 9_000])
def test_what_is_no_profile_is_refused(data):
    with pytest.raises(BadInput, match="bad_profile"):
        load_profile(data)


def test_a_file_without_the_profiles_records_is_refused():
    said = refusal((HISTORIES / "wm.json").read_bytes(), profile=shipped()["allbet"])

    assert "no JSON or XML record has the fields of the profile Allbet" in said


def test_a_profile_may_name_a_spreadsheets_columns_and_an_option_overrides_it():
    log, profile = "Left,Right,Code\nK 9,K 5,1\n", load_profile(COLUMNS.encode())

    result = audited(log, profile=profile)

    assert (result["profile"], result["decks"], result["findings"]) == ("Pit 2", 6, [])
    assert summary(audited(log, profile=profile, words={"1": "tie"}))[2] == ["wrong_winner"]


def test_choices_saved_as_a_profile_give_the_same_result():
    log = 'Left "hand",Right,Code,Note\nK 9,K 5,1,x\n'
    choices = {
        "columns": [("player", 'Left "hand"'), ("banker", "#2"), ("winner", "Code")],
        "words": {"1": "banker"},
        "rules": {"tie_pays": 9},
        "decks": 6,
    }

    profile = load_profile(profile_text("Mine", AuditOptions(**choices)).encode())

    named = {"profile": "Mine", "unconfirmed": []}
    assert audited(log, profile=profile) == audited(log, **choices) | named


@pytest.mark.parametrize("name", shipped())
def test_a_vendors_profile_can_be_saved_and_loaded_again(name):
    profile = shipped()[name]

    text = profile_text(profile.name, AuditOptions(profile=profile))

    assert load_profile(text.encode()) == profile
