"""A client that openapi-python-client makes from the document."""

import importlib
import json
import subprocess
import sys
import zipfile
from datetime import datetime
from pathlib import Path

import pytest

#: The generator knows only one media type for a file that is not text.
CONFIG = {
    "post_hooks": [],
    "content_type_overrides": dict.fromkeys(
        ("application/zip", "application/pdf", "application/xml"), "application/octet-stream"
    ),
}


@pytest.fixture
def generated(served, tmp_path, monkeypatch):
    """Imports a module of the generated package."""
    (tmp_path / "openapi.json").write_bytes(served.client().get("/openapi.json").content)
    (tmp_path / "config.json").write_text(json.dumps(CONFIG))
    done = subprocess.run(
        [
            *(Path(sys.executable).with_name("openapi-python-client"), "generate"),
            *("--path", "openapi.json", "--config", "config.json", "--meta", "none"),
            *("--output-path", "generated_client", "--fail-on-warning"),
        ],
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, (done.stdout + done.stderr)[-6000:]
    monkeypatch.syspath_prepend(tmp_path)
    return lambda name: importlib.import_module(f"generated_client.{name}")


@pytest.mark.slow
def test_a_generated_client_plays_a_coup_and_fetches_a_report(house, served, generated):
    house.open_table()
    house.new_shoe()
    guest, models = house.seat(), generated("models")
    token = house.hire("dealer", "supervisor")
    with generated("client").AuthenticatedClient(
        served.url, token, raise_on_unexpected_status=True, httpx_args={"trust_env": False}
    ) as client:

        def call(operation, *arguments, **options):
            return generated(f"api.{operation}").sync(*arguments, client=client, **options)

        coup = call("tables.show_table", "T1").coup
        bet = models.PlaceBet.from_dict(
            {"coup": coup, "customer": guest, "spot": "player", "amount": "25.00"}
        )
        assert call("commands_coup.coup_bet", body=bet, idempotency_key="bet").stack == "975.00"
        dealt = call("commands_coup.coup_deal", body=models.Deal(coup=coup), idempotency_key="deal")
        assert (dealt.ended.coup, dealt.ended.status) == (coup, "settled")

        replay = call("coups.replay_coup", coup)
        assert (replay.wagers[0].stake, replay.same_result) == ("25.00", True)
        assert isinstance(replay.time, datetime)
        assert zipfile.is_zipfile(call("coups.export_evidence", coup).payload)

        rows = call("reports.read_report", models.ReadReportName.LEDGER).items
        assert {type(row) for row in rows} == {models.LedgerRow}
        assert [(row.account, row.debit) for row in rows] == [
            (row["account"], row["debit"]) for row in house.casino.report("ledger")
        ]
        name, form = models.DownloadReportName.LEDGER, models.DownloadReportFormat.CSV
        text = call("reports.download_report", name, format_=form)
        assert len(text.splitlines()) == len(rows) + 1
