"""Counting and signing a gaming day, with a fault in each signature, and checking the packs."""

import json
from decimal import Decimal
from typing import Any

from . import faults
from .audit import cents
from .books import recorded_drop
from .floor import Floor
from .line import Moment
from .tables import OPENER, UNTRACKED
from .venue import Venue
from .waiting import require

#: Each day one tracked table's box is short by this much.
_SHORT_TABLE, _SHORTAGE = "T2", 2000
#: At the table that tracks no bets: cash that nobody recorded, and the most that the tray is down.
_UNRECORDED, _MOST_SOLD = 35000, 200000


def close_day(floor: Floor, venue: Venue, *, with_faults: bool = True) -> None:
    """Let the cut-off pass, then count, prepare, explain and sign the day that has ended."""
    day = str(venue.calendar.day)
    venue.calendar.pass_a_day()
    sign_day(floor, venue, day, with_faults=with_faults)


def sign_day(floor: Floor, venue: Venue, day: str, *, with_faults: bool) -> None:
    office = floor.office
    for row in office.get(floor.supervisor, f"reports/tables?day={day}")["items"]:
        count = _count(floor, venue, row)
        for counter in (floor.supervisor, floor.cashier):
            office.do(counter, "table.count", table=row["table"], day=day, **count)

    def sign(token: str, name: str, fault: faults.Fault, moment: Moment) -> None:
        entry = office.write(token, name, {"day": day})
        if with_faults:
            faults.strike(venue, office.chance.choice(venue.hosts), moment, fault, entry)
        require(office.deliver(entry).accepted, f"{name} would be accepted: {entry.answer}")

    preparer, signer = floor.auditors
    moment: Moment = "after" if venue.calendar.behind % 2 else "before"
    sign(preparer, "day.prepare", faults.cut_database_line, moment)
    if ids := [one["id"] for one in office.get(preparer, f"days/{day}")["exceptions"]]:
        office.do(preparer, "day.explain", day=day, exceptions=ids, note="Simulated explanation")
    sign(signer, "day.sign", faults.send_duplicates, moment)


def _count(floor: Floor, venue: Venue, row: dict[str, Any]) -> dict[str, str]:
    table = row["table"]
    cash, markers = recorded_drop(venue.journal.entries, table)
    reported = cents(row["cash_drop"]), cents(row["markers"])
    require(reported == (cash, markers), f"{table} would drop {cash, markers}, not {reported}")
    if table == UNTRACKED:
        closer = cents(OPENER) - floor.office.chance.randrange(_MOST_SOLD)
        drop = cash + markers + _UNRECORDED
    else:
        # A table where customers bank has no tray, so its closer is below zero in the record.
        whole = cents(row["closer"]) + cents(row["drop"]) - _SHORTAGE * (table == _SHORT_TABLE)
        closer = max(0, cents(row["closer"]))
        drop = max(0, whole - closer)
    return {"closer": str(Decimal(closer).scaleb(-2)), "drop": str(Decimal(drop).scaleb(-2))}


def check_packs(venue: Venue) -> dict[str, str]:
    """Export each signed day, and check the packs where there are no keys. Gives each status."""
    host, key = venue.hosts[0], venue.folder / "venue.key"
    days = [entry.fields["day"] for entry in venue.journal.entries if entry.name == "day.sign"]
    packs = [str(venue.folder / f"{day}.zip") for day in days]
    for day, pack in zip(days, packs, strict=True):
        host.run("evidence", "export", "--day", day, "--output", pack)
    key.write_text(host.run("keys", "public"), encoding="utf-8")
    printed = venue.outsider.run(
        "evidence", "verify", *packs, "--key", str(key), "--format", "json"
    )
    return {day["day"]: day["status"] for day in json.loads(printed)["days"]}
