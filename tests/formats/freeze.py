"""Makes the files of a new format. Those of a released format never change.

PYTHONPATH=tests python tests/formats/freeze.py NUMBER
"""

import json
import lzma
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from formats.readings import casework_readings, office_readings
from formats.scenario import Scenario
from pytest import MonkeyPatch

from croupier.application import Casino
from croupier.application.reports.catalogue import REPORTS
from croupier.application.simulation.demo import play_demo, tokens_file
from croupier.domain.casework.registry import CASEWORK_EVENTS
from croupier.domain.registry import EVENTS
from croupier.infrastructure.local_cluster.binaries import find_binaries
from croupier.infrastructure.local_cluster.cluster import PrivateCluster
from croupier.infrastructure.settings import Settings
from support.outside import REPOSITORY
from support.running_witness import running_witness
from support.surface import reply_shapes, surface_of


def write_json(path, content):
    path.write_text(json.dumps(content, indent=1, ensure_ascii=False) + "\n")


def freeze_proofs(folder, casino, settings):
    """The packs and a checkpoint, all cosigned, and the folder of the witness that did so."""
    (folder / "venue.key").write_text(casino.public_key())
    with running_witness(folder / "throwaway-witness") as running:
        running.witness.enrol(casino.public_key())
        (folder / "witness.policy").write_text(running.witness.policy())
        (asking := settings.home / "policy").write_text(running.witness.policy(running.url))
        with MonkeyPatch.context() as patch:
            patch.setenv("CROUPIER_WITNESSES", str(asking))
            with Casino.open(home=settings.home, clock=casino.context.clock) as witnessed:
                corrected = next(witnessed.coups(table="T5", status="corrected"))["coup"]
                (folder / "pack.zip").write_bytes(witnessed.evidence(corrected))
                signed = sorted(one["day"] for one in witnessed.days() if one["status"] == "signed")
                with (folder / "days.zip").open("wb") as out:
                    witnessed.day_pack(signed[0], out, until=signed[-1])
                (folder / "venue.note").write_text(witnessed.checkpoint(), encoding="utf-8")


def freeze_readings(folder, casino, tokens):
    expected = {
        "time": casino.context.now().isoformat(),
        "reports": {name: list(casino.report(name)) for name in REPORTS if name != "access"},
        "coups": list(casino.coups()),
        "replies": reply_shapes(casino),
        "office": office_readings(casino),
        "casework": casework_readings(casino.casework(tokens["compliance"])),
    }
    (folder / "expected.json.xz").write_bytes(lzma.compress(json.dumps(expected).encode()))


def freeze_storage(folder, casino, settings):
    casino.context.follower.catch_up()
    options = ("--no-owner", "--no-privileges", "--rows-per-insert=500")
    dump = subprocess.check_output([find_binaries() / "pg_dump", *options, settings.url()])
    # Without psql's own commands, any client can load it.
    (folder / "venue.sql.xz").write_bytes(lzma.compress(re.sub(rb"(?m)^\\.*\n", b"", dump)))
    shutil.copytree(settings.home / "venues", folder / "throwaway-home/venues")
    lacking = [topic for topic in EVENTS | CASEWORK_EVENTS if f"'{topic}'".encode() not in dump]
    print("Only their schemas are frozen:", *sorted(lacking))


def freeze(folder, settings):
    with play_demo(settings, 90, 1, lambda done, total: None) as casino:
        tokens = json.loads(tokens_file(casino.context).read_text())
        Scenario(casino, tokens).play()
        freeze_proofs(folder, casino, settings)
        freeze_readings(folder, casino, tokens)
        freeze_storage(folder, casino, settings)
        for name, snapshot in surface_of(casino).items():
            write_json(folder / f"{name}.json", snapshot)
    shutil.copytree(REPOSITORY / "interfaces/hand_logs/profiles/vendors", folder / "profiles")


if __name__ == "__main__":
    target = Path(__file__).parent / sys.argv[1]
    target.mkdir()
    with tempfile.TemporaryDirectory() as scratch:
        try:
            freeze(target, Settings(home=Path(scratch), database_url=None, venue=None))
        finally:
            PrivateCluster(Path(scratch)).stop()
