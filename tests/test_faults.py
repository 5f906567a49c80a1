"""A short run of the fault simulation, in which every kind of fault strikes real processes."""

import json
import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

from support.outside import REPOSITORY

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(sys.platform != "linux", reason="the simulation needs Linux"),
]


def processes_in(folder):
    """Croupier's have their home there, and PostgreSQL's work there."""
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            if (process / "cwd").readlink().is_relative_to(folder) or (
                f"CROUPIER_HOME={folder}".encode() in (process / "environ").read_bytes()
            ):
                yield process.name


def test_no_fault_loses_doubles_strands_or_redraws_anything(tmp_path):
    done = subprocess.run(
        [sys.executable, "-m", "benchmarks.faults", "--seed", "1"],
        cwd=REPOSITORY,
        env=os.environ | {"TMPDIR": str(tmp_path)},
        capture_output=True,
        text=True,
    )

    assert done.returncode == 0, done.stdout + done.stderr
    result = json.loads(done.stdout)
    assert result["findings"] == []
    assert result["faults"] == {
        "service killed": 4,
        "PostgreSQL killed": 4,
        "database line cut": 2,
        "client dropped": 2,
        "duplicates to both services": 2,
        "follower killed": 1,
        "rebuild killed": 1,
        "sealer killed": 1,
        "failover": 1,
        "failover past an unreplicated commit": 1,
        "restored with the WAL": 1,
        "restored without the WAL": 1,
        "dump loaded": 1,
        "both hosts rotate": 1,
        "wrong shoe key": 1,
        "bad row": 1,
        "service frozen": 1,
        "clock ahead": 1,
    }
    assert set(result["coups"]) == {"punto_banco", "chemin_de_fer", "banque"}
    assert set(result["physical_coups"]) == set(result["coups"])
    assert result["days_signed"] == 3
    assert set(result["accepted"]) >= {
        "chips.redeem",
        "chips.sell",
        "correction.undo",
        "correction.write-off",
        "marker.issue",
        "marker.issue-at-table",
        "marker.repay",
        "mispay.put-right",
        "mispay.record",
        "mispay.take-back",
        "mispay.write-off",
        "shoe.overdraw",
        "table.bring-chips",
        "table.drop-cash",
        "table.seat-guest",
        "table.take-chips",
    }
    assert result["breaks_reported"] == 2
    assert result["quarantined"] == 1
    caught = {kind for kind, finding in result["planted"].items() if finding}
    assert caught == {
        "lost",
        "doubled",
        "stranded",
        "redrawn",
        "miscounted",
        "unbalanced",
        "misnumbered",
        "overdrawn",
        "postdated",
    }
    assert list(processes_in(tmp_path)) == list(tmp_path.iterdir()) == []
