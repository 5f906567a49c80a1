"""The product works on the oldest version of each dependency that pyproject.toml allows."""

import json
import os
import re
import subprocess
import sys
import tomllib

import httpx
import openpyxl
import pytest
from packaging.requirements import Requirement
from packaging.version import Version

from support.console import sign_in
from support.hand_logs import CASES
from support.outside import REPOSITORY

PROJECT = REPOSITORY / "pyproject.toml"
OLDEST = REPOSITORY / "requirements/oldest.txt"
ENVIRONMENT = REPOSITORY / ".build/oldest"
PYTHON, PROGRAM = ENVIRONMENT / "bin/python", ENVIRONMENT / "bin/croupier"
VERIFY_IN_TWO_PROCESSES = """
from importlib import import_module
from croupier.interfaces.cli.main import main
workers = import_module("croupier.application.proof.verification.workers")
assert workers.WORTH_A_PROCESS
workers.WORTH_A_PROCESS = 0
main()
"""


@pytest.mark.slow
def test_the_oldest_versions_are_exactly_the_floors():
    locked = dict(re.findall(r"(?m)^([\w-]+)==(\S+)", OLDEST.read_text()))
    for wanted in map(Requirement, tomllib.loads(PROJECT.read_text())["project"]["dependencies"]):
        floors = [Version(bound.version) for bound in wanted.specifier if bound.operator == ">="]
        assert floors == [Version(locked[wanted.name])], wanted.name


def install():
    stamp, wanted = ENVIRONMENT / "stamp", f"{REPOSITORY}{OLDEST.read_text()}{PROJECT.read_text()}"
    if PYTHON.exists() and stamp.exists() and stamp.read_text() == wanted:
        return
    subprocess.check_call([sys.executable, "-m", "venv", "--clear", ENVIRONMENT])
    pip = [PYTHON, "-m", "pip", "install", "--quiet", "--no-deps"]
    subprocess.check_call([*pip, "--require-hashes", "--requirement", OLDEST])
    subprocess.check_call([*pip, "--editable", REPOSITORY])
    stamp.write_text(wanted)


class Oldest:
    """The command line on the oldest versions, with a small demo venue."""

    def __init__(self, database_url, folder):
        self.folder = folder
        settings = {"CROUPIER_HOME": str(folder / "home"), "CROUPIER_DATABASE_URL": database_url}
        self.environment = os.environ | settings | {"CROUPIER_VENUE": "demo"}
        self.run("demo", "--coups", "27")
        self.tokens = json.loads(next(folder.rglob("demo-tokens.json")).read_text())
        self.coup = json.loads(self.run("coups", "--format", "json"))[0]["coup"]

    def run(self, *arguments, expect=0, program=(PROGRAM,)):
        done = subprocess.run(
            [*program, *arguments],
            env=self.environment,
            cwd=self.folder,
            capture_output=True,
            text=True,
            timeout=240,
        )
        assert done.returncode == expect, done.stderr + done.stdout[-2000:]
        return done.stdout


@pytest.fixture(scope="module")
def oldest(new_database, tmp_path_factory):
    if sys.version_info >= (3, 13):
        pytest.skip("not all of the oldest versions have wheels for this Python")
    install()
    return Oldest(new_database(), tmp_path_factory.mktemp("oldest"))


@pytest.mark.slow
def test_a_venue_is_rebuilt_and_verified(oldest):
    oldest.run("rebuild")
    told = oldest.run("verify", program=(PYTHON, "-c", VERIFY_IN_TWO_PROCESSES))
    assert "Nothing is wrong" in told


@pytest.mark.slow
@pytest.mark.parametrize(
    ("form", "mark"),
    [
        *((form, b"house:") for form in ("table", "csv", "json", "jsonl")),
        ("xlsx", b"xl/workbook.xml"),
        ("pdf", b"%PDF"),
        ("beancount", b" open "),
    ],
)
def test_a_report_is_written_in_every_format(oldest, form, mark):
    oldest.run("report", "ledger", "--table", "T3", "--format", form, "--output", form)
    assert mark in (oldest.folder / form).read_bytes()


@pytest.mark.slow
def test_an_evidence_pack_is_exported_and_checked(oldest):
    oldest.run("evidence", "export", oldest.coup, "--output", "pack.zip")
    (oldest.folder / "venue.key").write_text(oldest.run("keys", "public"))
    told = oldest.run("evidence", "verify", "pack.zip", "--key", "venue.key", "--format", "json")
    assert json.loads(told)["record"]["coup"] == oldest.coup


@pytest.mark.slow
def test_a_hand_log_is_audited_as_csv_xlsx_and_json(oldest):
    rows = [("player", "banker", "winner"), ("9h Kd", "2c 3s", "Banker")]
    (oldest.folder / "log.csv").write_text("\n".join(map(",".join, rows)), encoding="utf-16")
    (oldest.folder / "log.json").write_text(json.dumps([dict(zip(*rows, strict=True))]))
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(oldest.folder / "log.xlsx")

    for name in ("log.csv", "log.xlsx", "log.json"):
        told = json.loads(oldest.run("audit", name, "--format", "json", expect=1))
        assert [finding["rule"] for finding in told["findings"]] == ["wrong_winner"]
    assert "wrong_payout" in oldest.run("audit", CASES / "payouts.csv", expect=1)


@pytest.fixture
def client(oldest):
    command = [PROGRAM, "serve", "--port", "0"]
    with subprocess.Popen(command, env=oldest.environment, stderr=subprocess.PIPE) as service:
        try:
            url = json.loads(service.stderr.readline())["url"]
            with httpx.Client(base_url=url, timeout=60, trust_env=False) as client:
                yield client
        finally:
            service.terminate()
        logged = service.stderr.read().decode()
    assert (service.returncode, '"traceback"' in logged) == (0, False), logged


@pytest.mark.slow
def test_the_service_serves_commands_pages_a_stream_and_its_description(oldest, client):
    assert sign_in(client, token=oldest.tokens["auditor"]).status_code == 303
    assert oldest.coup in client.get(f"/coups/{oldest.coup}").raise_for_status().text
    assert "/v1/commands/coup.bet" in client.get("/openapi.json").json()["paths"]
    assert "croupier_sealing_lag" in client.get("/metrics").text

    client.headers["Authorization"] = f"Bearer {oldest.tokens['cashier']}"
    deposit = {"customer": "C1", "amount": "5.00", "tender": "cash", "reference": "oldest-1"}
    for body, status in ((deposit, 200), ({"customer": 1}, 422)):
        key = {"Idempotency-Key": f"key-{status}"}
        answer = client.post("/v1/commands/account.deposit", json=body, headers=key)
        assert answer.status_code == status, answer.text

    client.headers["Authorization"] = f"Bearer {oldest.tokens['supervisor']}"
    with client.stream("GET", "/v1/tables/T3/stream?after=0") as answer:
        first = next(line for line in answer.iter_lines() if line.startswith("data: "))
    assert json.loads(first.removeprefix("data: "))["version"] == 1
