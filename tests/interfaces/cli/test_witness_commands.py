"""``croupier witness``, as its operator uses it."""

import re
import subprocess

import pytest

from croupier.application import Refusal
from croupier.infrastructure.crypto.policy import read_policy
from support.cli import PROGRAM, croupier
from support.outside import REPOSITORY
from support.running_witness import NAME, MadeUpLog, RunningWitness

HONEST, FORKED = MadeUpLog(), MadeUpLog(changed=2)


@pytest.fixture
def key(tmp_path):
    path = tmp_path / "venue.key"
    path.write_text(HONEST.keys, encoding="utf-16", newline="\r\n")  # As PowerShell saves it.
    return path


@pytest.fixture
def operator(tmp_path, key):
    operator = RunningWitness(tmp_path / "new" / "witness", "https://witness.example")
    assert operator.run("init", NAME).out == f"{operator.witness.key}\n"
    assert operator.run("enrol", key, "--name", "Riviera").out == f"{HONEST.origin}\n"
    operator.witness.add_checkpoint(HONEST.request(0, 10))
    return operator


def test_the_printed_policy_accepts_the_printed_checkpoint(operator):
    policy = read_policy(operator.run("policy", "--url", operator.url).out)

    assert policy.witnesses[0].url == operator.url
    assert policy.check(operator.run("latest", HONEST.origin).out).existed_by
    [row] = operator.run("list", "--format", "jsonl").rows
    assert (row["name"], row["origin"], row["events"]) == ("Riviera", HONEST.origin, 10)


def test_a_fork_is_listed_exported_and_checked_with_no_witness(operator, key, tmp_path):
    assert "No conflict" in operator.run("conflicts").err
    with pytest.raises(Refusal):
        operator.witness.add_checkpoint(FORKED.request(0, 5))
    assert "does not prove a fork" in operator.run("conflicts").err
    with pytest.raises(Refusal):
        operator.witness.add_checkpoint(FORKED.request(10, 15))
    assert "Another history" in operator.run("conflicts", expect=1).out

    for number, code, words in [(1, 0, "does not prove a fork"), (2, 1, "This proves a fork")]:
        operator.run("export", number, "--output", tmp_path / "it.json")
        checked = croupier({}, "witness", "check", tmp_path / "it.json", "--key", key, expect=code)
        assert words in checked.out
    secret = operator.folder / "witness.secret"
    assert "outside" in operator.run("export", 1, "--output", secret, expect=2).err


def test_a_later_epoch_shows_what_was_cosigned_and_waits_to_be_accepted(operator, key):
    refused = operator.run("enrol", key, "--epoch", 2, expect=2)
    assert "In epoch 1, 10 events" in refused.err
    assert "--accept-loss" in refused.err

    origin = operator.run("enrol", key, "--epoch", 2, "--accept-loss").out.strip()
    assert operator.run("policy", "--origin", origin).out.startswith(f"log {origin}+")
    operator.run("withdraw", origin)
    assert [row["enrolled"] for row in operator.run("list", "--format", "json").json] == [False] * 2


def test_a_mistake_is_named(operator, key, tmp_path):
    mistakes = {
        "witness_exists": ("init", NAME),
        "bad_witness_name": ("init", "The Regulator"),
        "bad_public_key": ("enrol", operator.folder / "witness.sqlite3"),
        "bad_epoch": ("enrol", key, "--epoch", 0),
        "bad_name": ("enrol", key, "--name", "two\nlines"),
        "unknown_origin": ("latest", "Riviera"),
        "unknown_conflict": ("export", 10**30),
        "bad_conflict": ("check", key, "--key", key),
        "--url": ("policy", "--url", "witness.example"),
    }
    for cause, arguments in mistakes.items():
        assert cause in operator.run(*arguments, expect=2).err
    assert "witness init" in operator.run("list", "--folder", tmp_path / "none", expect=3).err


@pytest.mark.slow
def test_the_guides_example_sets_up_a_witness(key, tmp_path):
    guide = (REPOSITORY / "docs/guides/running-a-witness.md").read_text()
    script = re.search(r"(?s)```sh\n(.*?)```", guide)[1]
    environment = {"PATH": str(PROGRAM.parent)}

    told = subprocess.check_output(["/bin/sh", "-ec", script], env=environment, cwd=tmp_path)

    assert b"Riviera" in told
    assert read_policy((tmp_path / "policy.txt").read_text()).quorum == NAME
