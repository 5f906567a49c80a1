"""The checks at the end of a run, and the proof that they can fail."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from datetime import timedelta
from typing import Any

from .audit import (
    Finding,
    Logged,
    balances,
    cents,
    check_commands,
    check_overdrafts,
    check_stakes,
    check_times,
    read_log,
)
from .books import check_markers, check_money
from .cards import check_cards
from .days import check_packs
from .drills import verified
from .floor import Floor
from .postgres import SQL
from .tables import TABLES, is_physical
from .venue import Venue

_SENT_AGAIN = 100


def _audit(venue: Venue, log: list[Logged], shown: dict[str, int]) -> Iterator[Finding]:
    journal = venue.journal
    yield from check_commands(journal, log)
    yield from check_stakes(log)
    yield from check_overdrafts(log)
    yield from check_times(log, venue.calendar.began)
    yield from check_money(journal, log, shown)
    yield from check_markers(journal, log)
    yield from check_cards(journal, log)


def _spoiled(log: list[Logged]) -> dict[str, list[Logged]]:
    """Copies of the log with one defect each, keyed by the finding that it must cause."""

    def last(name: str) -> Logged:
        return next(event for event in reversed(log) if event.name == name)

    bet, stake, card = last("table.bet_placed"), last("table.stake_lost"), last("table.card_shown")
    paid, emptied = last("account.withdrawn"), last("audit.drop_counted")
    marker = next(event for event in log if event.name == "marker.written")
    other = replace(card, data=card.data | {"card": "Ah" if card.data["card"] != "Ah" else "Kd"})
    return {
        "lost": [event for event in log if event.command != bet.command],
        "doubled": [*log, bet],
        "stranded": [event for event in log if event is not stake],
        "redrawn": [other if event is card else event for event in log],
        "miscounted": [*log, last("corrections.adjustment_posted")],
        "unbalanced": [event for event in log if event is not emptied],
        "misnumbered": [event for event in log if event is not marker],
        "overdrawn": [*log, replace(paid, data=paid.data | {"amount": 10**12})],
        "postdated": [*log[:-1], replace(log[-1], time=log[-1].time + timedelta(hours=13))],
    }


def _reported(floor: Floor) -> Iterator[dict[str, Any]]:
    cursor = ""
    while cursor is not None:
        after = f"&cursor={cursor}" if cursor else ""
        page = floor.office.get(floor.supervisor, f"reports/trial-balance?limit=1000{after}")
        yield from page["items"]
        cursor = page["next"]


def judge(floor: Floor, venue: Venue, losses: int) -> dict[str, Any]:
    journal, office = venue.journal, floor.office
    for entry in office.chance.sample(journal.entries, min(_SENT_AGAIN, len(journal.entries))):
        entry.hear(entry.send(office.chance.choice(venue.hosts)))
    accounts = [office.get(floor.cashier, f"accounts/{name}") for name in floor.customers]
    shown = {one["customer"]: cents(one["balance"]) - cents(one["debt"]) for one in accounts}
    reported = {row["account"]: cents(row["closing"]) for row in _reported(floor)}
    for host in venue.hosts:
        host.stop()
    with venue.servers.primary.connect() as connection:
        log = read_log(connection.execute(SQL["log"], (journal.bad_rows,)))

    findings = list(_audit(venue, log, shown))
    if reported != dict(balances(log)):
        findings.append(("miscounted", "the trial balance differs from the log's transfers"))
    packs = check_packs(venue)
    if set(packs.values()) != {"signed"}:
        findings.append(("packs", f"expected every day to be signed, in {packs}"))
    findings += venue.witness.forks()
    cosigned = venue.witness.latest()
    result = verified(venue.hosts[0], "--checkpoint", str(cosigned))
    if (size := int(cosigned.read_text().splitlines()[1])) < len(log) + len(journal.bad_rows):
        findings.append(("witness", f"expected the whole log to be cosigned, not {size} events"))
    breaks = [note for note in result["notes"] if note["code"] == "recorded_loss"]
    if len(breaks) != losses or result["sealed"] != result["position"]:
        findings.append(("verify", f"expected {losses} breaks and all sealed, in {result}"))
    listed = [note["event"] for note in result["notes"] if note["code"] == "quarantined"]
    if listed != journal.bad_rows:
        findings.append(("verify", f"expected {journal.bad_rows} in quarantine, not {listed}"))
    for host in (*venue.hosts, venue.reporter, venue.outsider, venue.witness.host):
        if re.search('Traceback|"traceback"| failed with ', host.log.read_text()):
            findings.append(("traceback", f"{host.log.name} has a traceback"))
    planted = {
        kind: next((where for found, where in _audit(venue, copy, shown) if found == kind), None)
        for kind, copy in _spoiled(log).items()
    }
    findings += [("blind", f"a planted {kind}") for kind, where in planted.items() if not where]
    settled = [event.table for event in log if event.name == "table.coup_settled"]
    accepted = Counter(sorted(entry.name for entry in journal.entries if entry.accepted))
    return {
        "commands": len(journal.entries),
        "sent_again": sum(entry.sendings > 1 for entry in journal.entries),
        "refused": sum(not entry.accepted for entry in journal.entries),
        "forfeited": len(journal.forfeited),
        "events": len(log),
        "coups": dict(Counter(TABLES[table][0] for table in settled)),
        "physical_coups": dict(Counter(TABLES[one][0] for one in settled if is_physical(one))),
        "accepted": accepted,
        "days_signed": len(packs),
        "witness_refusals": sum(event.name == "witness_refusal.recorded" for event in log),
        "corrections": sum(event.name == "corrections.approved" for event in log),
        "breaks_reported": len(breaks),
        "quarantined": len(listed),
        "planted": planted,
        "findings": [f"{kind}: {where}" for kind, where in findings],
    }
