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

from croupier.application import commands as c
from croupier.application.reports.catalogue import REPORTS
from croupier.application.simulation.demo import play_demo, tokens_file
from croupier.infrastructure.local_cluster.binaries import find_binaries
from croupier.infrastructure.local_cluster.cluster import PrivateCluster
from croupier.infrastructure.settings import Settings
from support.surface import reply_shapes, surface_of


def add_what_the_demo_lacks(casino, tokens):
    """More kinds of event, and a table left with cards face down in a live shoe."""
    staff = {role: casino.sign_in(token) for role, token in tokens.items()}
    supervisor, cashier, compliance = (staff[r] for r in ("supervisor", "cashier", "compliance"))
    why, day = {"reason": "Simulated reason"}, next(casino.coups())["gaming_day"]
    for counter in (supervisor, cashier):
        counter.do(c.CountTable(table="T1", day=day, closer="185000", drop="12000"))
    guest = cashier.do(c.OpenAccount(full_name="Simulated guest"))["customer"]
    cashier.do(c.BringForward(customer=guest, amount="900", reference="SIM-OLD"))
    cashier.do(c.AmendIdentity(customer=guest, full_name="Simulated guest, amended"))
    miskeyed = cashier.do(c.Deposit(customer=guest, amount="50", tender="cash", reference="SIM-X"))
    supervisor.do(c.PlaceHold(customer=guest, **why))
    supervisor.do(c.ReleaseHold(customer=guest, **why))
    for request in (
        c.RequestReversal(transfer=miskeyed["transfer"], **why),
        c.RequestAdjustment(customer=guest, amount="25", **why),
        c.RequestVoid(coup="T7-1-1", **why),
    ):
        compliance.do(c.Approve(correction=supervisor.do(request)["correction"]))
    debtor = cashier.do(c.OpenAccount(full_name="Simulated debtor"))["customer"]
    taken = supervisor.do(c.RequestAdjustment(customer=debtor, amount="-30", **why))
    compliance.do(c.Approve(correction=taken["correction"]))
    cashier.do(c.RepayDebt(customer=debtor, amount="10", tender="cash", reference="SIM-R"))
    for verdict, details in ((c.Reject, why), (c.Approve, {})):
        asked = supervisor.do(c.RequestWriteOff(customer=debtor, amount="20", **why))
        compliance.do(verdict(correction=asked["correction"], **details))
    compliance.do(c.Exclude(customer=debtor, **why))
    compliance.do(c.Reinstate(customer=debtor, **why))
    cashier.do(c.CloseAccount(customer=debtor))
    compliance.do(c.AddNote(dispute="D1", note="Simulated note"))
    staff["administrator"].do(c.RevokeRole(staff="S7", role="dealer"))
    staff["administrator"].do(c.RevokeStaffToken(staff="S7"))
    for command in (
        c.OpenTable(table="LIVE", preset="full", opener="100000"),
        c.ChangeRules(table="LIVE", rules={"tie_pays": 9}),
        c.Suspend(table="LIVE", **why),
        c.Resume(table="LIVE"),
        c.Assign(table="LIVE", post="dealer", staff=staff["dealer"].name),
        c.SetTimers(table="LIVE"),
        c.Sit(table="LIVE", customer=guest),
        c.BuyIn(table="LIVE", customer=guest, amount="500"),
        c.Shuffle(table="LIVE"),
        c.Cut(table="LIVE", cards=40),
        c.PlaceBet(coup="LIVE-1-1", customer=guest, spot="tie", amount="5"),
        c.VoidCoup(coup="LIVE-1-1", **why),
    ):
        supervisor.do(command)
    bet = c.PlaceBet(coup="LIVE-1-2", customer=guest, spot="player", amount="20")
    supervisor.do(bet, key="before the dump")
    supervisor.do(c.Deal(coup="LIVE-1-2"))


def write_json(path, content):
    path.write_text(json.dumps(content, indent=1, ensure_ascii=False) + "\n")


def freeze(folder, settings):
    with play_demo(settings, 90, 1, lambda done, total: None) as casino:
        context = casino.context
        add_what_the_demo_lacks(casino, json.loads(tokens_file(context).read_text()))
        corrected = next(casino.coups(table="T5", status="corrected"))["coup"]
        (folder / "pack.zip").write_bytes(casino.evidence(corrected))
        reports = {name: list(casino.report(name)) for name in REPORTS if name != "access"}
        expected = {
            "reports": reports,
            "coups": list(casino.coups()),
            "replies": reply_shapes(casino),
        }
        (folder / "expected.json.xz").write_bytes(lzma.compress(json.dumps(expected).encode()))
        (folder / "venue.key").write_text(casino.public_key())
        (folder / "venue.note").write_text(casino.checkpoint(), encoding="utf-8")
        context.follower.catch_up()
        options = ("--no-owner", "--no-privileges", "--rows-per-insert=500")
        dump = subprocess.check_output([find_binaries() / "pg_dump", *options, settings.url()])
        # Without psql's own commands, any client can load it.
        (folder / "venue.sql.xz").write_bytes(lzma.compress(re.sub(rb"(?m)^\\.*\n", b"", dump)))
        shutil.copytree(settings.home / "venues", folder / "throwaway-home/venues")
        for name, snapshot in surface_of(casino).items():
            write_json(folder / f"{name}.json", snapshot)


if __name__ == "__main__":
    target = Path(__file__).parent / sys.argv[1]
    target.mkdir()
    with tempfile.TemporaryDirectory() as scratch:
        try:
            freeze(target, Settings(home=Path(scratch), database_url=None, venue=None))
        finally:
            PrivateCluster(Path(scratch)).stop()
