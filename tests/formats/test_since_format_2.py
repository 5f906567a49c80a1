"""What format 1 did not have still opens too: signed days, casework, a witness and profiles."""

import shutil

import pytest
from formats.frozen import FORMATS, expected_of, narrowed, staff_tokens
from formats.readings import casework_readings, office_readings

from croupier.application import commands as c
from croupier.application.casework.commands import NoteCase
from croupier.interfaces.hand_logs.profiles.loading import load_profile
from support.cli import croupier
from support.running_witness import running_witness


@pytest.fixture(params=FORMATS[1:], ids=lambda path: path.name)
def frozen(request):
    return request.param


def test_books_disputes_exclusions_and_cases_read_the_same(casino, frozen, monkeypatch):
    expected = expected_of(frozen)
    officer = casino.casework(staff_tokens(casino, monkeypatch)["compliance"])

    assert len(expected["office"]["books"]) == 2
    assert narrowed(office_readings(casino), expected["office"]) == expected["office"]
    assert narrowed(casework_readings(officer), expected["casework"]) == expected["casework"]
    officer.do(NoteCase(case="K1", note="A later note"))
    assert officer.verify()["findings"] == []


def test_the_day_pack_still_verifies_with_its_cosignature(frozen):
    trust = ("--key", frozen / "venue.key", "--policy", frozen / "witness.policy")
    result = croupier(
        {}, "evidence", "verify", frozen / "days.zip", *trust, "--format", "json"
    ).json
    assert (result["ok"], len(result["days"])) == (True, 2)


@pytest.mark.slow
def test_the_witness_remembers_the_venue_and_cosigns_what_follows(
    casino, frozen, home, database_url, tmp_path, monkeypatch
):
    cashier = casino.sign_in(staff_tokens(casino, monkeypatch)["cashier"])
    cashier.do(c.Deposit(customer="C1", amount="1", tender="cash", reference="later"))
    shutil.copytree(frozen / "throwaway-witness", tmp_path / "witness")
    origin, size = (frozen / "venue.note").read_text("utf-8").split("\n")[:2]

    with running_witness(tmp_path / "witness") as running:
        assert running.witness.latest(origin).split("\n")[1] == size
        (policy := tmp_path / "policy").write_text(running.witness.policy(running.url))
        venue = {"CROUPIER_DATABASE_URL": database_url, "CROUPIER_HOME": str(home)}
        croupier(venue | {"CROUPIER_WITNESSES": str(policy)}, "checkpoint")
        assert int(running.witness.latest(origin).split("\n")[1]) > int(size)


def test_the_profiles_still_load(frozen):
    names = {load_profile(path.read_bytes()).name for path in (frozen / "profiles").iterdir()}
    assert len(names) == 8
