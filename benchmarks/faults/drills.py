"""The procedures of docs/operations/operations.md, carried out on the venue in play."""

import json
import shutil
from functools import partial
from typing import Any

from croupier.infrastructure.crypto.keys import PURPOSES

from .faults import Held, strike
from .floor import Aim, Floor
from .hosts import Host, output_of, reply_of
from .journal import Entry
from .postgres import AUDITOR, OWNER, SERVICE
from .venue import Venue
from .waiting import require, until


def verified(host: Host, *options: str, url: str | None = None, status: int = 0) -> Any:
    return json.loads(host.run("verify", "--format", "json", *options, url=url, status=status))


def codes(listed: list[dict[str, Any]]) -> list[str]:
    return [item["code"] for item in listed]


def await_followers(floor: Floor) -> None:
    def level() -> bool:
        proof = floor.office.get(floor.supervisor, "proof")
        return bool(proof["position"] == proof["projected"] == proof["sealed"])

    until("the projections and the seal", level, 0.05)


def restore_with_wal(floor: Floor, venue: Venue) -> None:
    """Lose the servers, services and keys just after a settlement commits, then restore."""
    safe = venue.folder / "safe"
    venue.pair.back_up()
    venue.copy_keys(venue.hosts[0].home, safe)
    floor.play_round()

    def disaster(held: Held) -> None:
        for host in venue.hosts:
            host.kill()
            shutil.rmtree(next(host.home.glob("venues/*/keys")))
        venue.pair.restore(with_wal=True)
        require(held.is_stored, "the WAL would hold the last commit")
        venue.hosts[0].run("checkpoint", status=3)
        for host in venue.hosts:
            venue.copy_keys(safe, host.home)
            host.serve()

    floor.play_round(
        Aim("T1", "settlement", partial(strike, venue, venue.hosts[0], "after", disaster))
    )


def restore_without_wal(floor: Floor, venue: Venue) -> None:
    """Restore a backup that lacks the last round of play, while the services still cache it."""
    office, journal, first = floor.office, venue.journal, venue.hosts[0]
    open_coup = floor.leave_a_stake("T1")
    venue.pair.back_up()
    entries, looks, recent = len(journal.entries), len(journal.looks), floor.recent
    floor.play_round()
    kept = venue.folder / "kept.note"
    for sealing in [host.launch("checkpoint") for host in venue.hosts]:
        kept.write_text(output_of(sealing), encoding="utf-8")
    venue.pair.restore(with_wal=False)
    journal.forfeit(entries, looks)
    floor.recent = recent

    deposit = {"customer": "C1", "amount": "1", "tender": "cash", "reference": "SIM"}
    probe = Entry(floor.cashier, f"probe-{entries}", "account.deposit", deposit)
    for host in venue.hosts:
        reply = probe.hear(probe.send(host))
        require(reply and reply.body.get("code") == "history_lost", f"a loss would show: {reply}")
        view = office.get(floor.supervisor, "tables/T1", host)
        require(view["coup"] == open_coup, "reading would go on, from the restored log")
        office.get(floor.supervisor, "reports/daily", host)
    require("log_cut" in codes(verified(first, status=1)["findings"]), "verify would find the cut")
    record_loss(floor, venue, open_coup, checkpoint=kept.read_text(encoding="utf-8"))
    floor.play_round()


def record_loss(floor: Floor, venue: Venue, open_coup: str, **fields: str) -> None:
    answer = floor.administer("venue.record-loss", reason="Simulated restore", **fields)
    require(open_coup in answer["coups_voided"], "the open coup would be void")
    venue.witness.enrol(venue.hosts[0], new_epoch=True)
    venue.hosts[0].run("checkpoint")


def rotate_keys(floor: Floor, venue: Venue) -> None:
    """Every key is replaced in mid-shoe, and the services restart in turn while play goes on."""
    first, second = venue.hosts
    for rotation in [first.launch("keys", "rotate", purpose) for purpose in PURPOSES]:
        output_of(rotation)
    venue.copy_keys(first.home, second.home)
    venue.witness.enrol(first)
    for host in venue.hosts:
        floor.play_round(meanwhile=partial(restart, host))


def restart(host: Host) -> None:
    host.stop()
    host.serve()
    host.await_ready()


def upgrade(floor: Floor, venue: Venue) -> None:
    """Follow the steps of an upgrade, from this release to the same release."""

    def steps() -> None:
        for host in venue.hosts:
            host.stop()
        venue.hosts[0].run("db", "migrate", url=venue.pair.url(OWNER))
        for host in venue.hosts:
            host.serve()

    floor.play_round(meanwhile=steps)


def read_from_replica(floor: Floor, venue: Venue) -> None:
    pair, reporter, token = venue.pair, venue.reporter, floor.supervisor
    report = "reports/trial-balance?limit=1000"
    expected = floor.office.get(token, report)["items"]
    await_followers(floor)
    written = pair.primary.ask("written")
    until("the replica to catch up", lambda: pair.standby.ask("replayed", written))

    reporter.url, auditor = pair.url(SERVICE, replica=True), pair.url(AUDITOR, replica=True)
    venue.copy_keys(venue.hosts[0].home, reporter.home)
    reporter.serve(verifying=True)
    printed = venue.outsider.run("report", "trial-balance", "--format", "jsonl", url=auditor)
    rows = [json.loads(line) for line in printed.splitlines()]
    require(rows == expected, "the command line's report on the replica would be the primary's")
    reporter.await_ready()
    served = floor.office.get(token, report, reporter)["items"]
    require(served == expected, "the service's report on the replica would be the primary's")
    probe = Entry(token, "on-the-replica", "table.resume", {"table": "T1"})
    reply = probe.hear(probe.send(reporter))
    require(reply and reply.body["code"] == "database_forbids", "a replica would take no command")
    reply = reply_of(reporter.send(f"/v1/coups/{floor.recent[0]}/evidence", token))
    require(reply and reply.body["code"] == "database_forbids", "a replica would seal no pack")

    floor.play_round(meanwhile=lambda: verified(venue.outsider, url=auditor))
    result = until(
        "the service to verify the replica",
        lambda: floor.office.get(token, "proof", reporter)["verified"],
        0.1,
    )
    require(result["ok"], f"the replica would verify: {result}")
    reporter.stop()
