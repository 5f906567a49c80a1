"""Compares the stored events with what clients were told, using none of Croupier's own code."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from itertools import groupby
from typing import Any

from .journal import Entry, Journal

#: What is wrong, in a word such as lost, doubled or stranded, and where.
Finding = tuple[str, str]

#: The transfer that each of these commands posts once, for the amount in its request: the end of
#: its event's name.
_POSTS = {
    "account.deposit": "account.deposited",
    "account.withdraw": "account.withdrawn",
    "table.buy-in": "table.bought_in",
    "table.cash-out": "table.cashed_out",
    "coup.bet": "table.bet_placed",
    "table.drop-cash": "table.cash_dropped",
    "table.bring-chips": "table.chips_brought",
    "table.take-chips": "table.chips_taken",
    "chips.sell": ".chips_sold",
    "chips.redeem": ".chips_redeemed",
    "marker.issue": "account.marker_issued",
    "marker.issue-at-table": "table.marker_issued",
    "marker.repay": "account.marker_repaid",
}
_ONCE_A_DAY = ("day.ended", "audit.prepared", "audit.signed")
_ENDINGS = ("table.coup_settled", "table.coup_voided")


@dataclass(frozen=True)
class Logged:
    stream: str
    name: str
    command: str
    time: datetime
    data: dict[str, Any]

    @property
    def table(self) -> str:
        return self.stream.removeprefix("table:")


def read_log(rows: Iterable[tuple[str, str, bytes]]) -> list[Logged]:
    bodies = ((stream, name, json.loads(body)) for stream, name, body in rows)
    return [
        Logged(stream, name, body["command"], datetime.fromisoformat(body["time"]), body["data"])
        for stream, name, body in bodies
    ]


def cents(amount: str) -> int:
    return int(Decimal(amount) * 100)


def check_commands(journal: Journal, log: list[Logged]) -> Iterator[Finding]:
    by_command: dict[str, list[Logged]] = defaultdict(list)
    for event in log:
        # No client sent the venue's creation or its access records, so the journal lacks them.
        if event.command != log[0].command and event.name != "access.recorded":
            by_command[event.command].append(event)
    for entry in journal.entries:
        yield from _check_command(entry, by_command.pop(entry.id, []))
    for command, events in by_command.items():
        # Croupier itself ends and checks days, and each service notes a witness's refusal.
        is_refusal = events[-1].data.get("name") == "witness.record-refusal"
        if not (is_refusal or events[0].name.startswith("day.")):
            yield "doubled", f"nobody sent the command {command}, which wrote {events[0].name}"
    once = Counter((one.stream, one.name) for one in log if one.name in _ONCE_A_DAY)
    yield from (("doubled", f"{name} of {day}") for (day, name), n in once.items() if n > 1)


def _answer(receipt: dict[str, Any]) -> dict[str, Any]:
    """With the names put back, as docs/reference/storage.md gives them."""
    at, rest = receipt["at"], dict(receipt["rest"])
    if at is None:
        return rest
    if ended := rest.get("ended"):
        names = ("position", "hand", "card")
        cards = [dict(zip(names, card, strict=True)) for card in ended["cards"]]
        rest["ended"] = ended | {"cards": cards}
    turn = dict(zip(("action", "customer", "hand"), at[4:], strict=True))
    return dict(zip(("table", "version", "coup", "commitment"), at, strict=False), turn=turn) | rest


def _check_command(entry: Entry, events: list[Logged]) -> Iterator[Finding]:
    where = f"{entry.name} with the key {entry.key}"
    receipts = [event.data for event in events if event.name == "receipt.command_answered"]
    if len(receipts) != 1:
        yield "doubled" if receipts else "lost", f"{where} has {len(receipts)} receipts"
        return
    if any(reply != entry.replies[0] for reply in entry.replies):
        yield "doubled", f"{where} got different answers"
    told = entry.answer if entry.accepted else {"message": entry.answer["detail"]}
    refused = None if entry.accepted else entry.answer["code"]
    if receipts[0]["refused"] != refused or not _answer(receipts[0]).items() <= told.items():
        yield "lost", f"{where} is in the log with another outcome"
    if not entry.accepted:
        if any("debit" in event.data for event in events):
            yield "doubled", f"{where} was refused, and moved money"
    elif entry.name == "account.open":
        opened = [event.stream for event in events if event.name == "account.opened"]
        if opened != [f"account:{entry.answer['customer']}"]:
            yield "doubled" if opened else "lost", f"{where} opened {opened}"
    elif (ending := _POSTS.get(entry.name)) and "amount" in entry.fields:
        posted = [event.data["amount"] for event in events if event.name.endswith(ending)]
        if posted != [cents(entry.fields["amount"])]:
            yield "doubled" if posted else "lost", f"{where} posted {posted}"


def balances(log: list[Logged]) -> Counter[str]:
    held: Counter[str] = Counter()
    for event in log:
        _post(held, event)
    return held


def _post(held: Counter[str], event: Logged) -> None:
    if "debit" in event.data:
        held[event.data["debit"]] -= event.data["amount"]
        held[event.data["credit"]] += event.data["amount"]


def check_overdrafts(log: list[Logged]) -> Iterator[Finding]:
    """No command leaves less than nothing in an account, a stack, a wager or a customer's bank."""
    held: Counter[str] = Counter()
    for command, events in groupby(log, lambda event: event.command):
        for event in events:
            _post(held, event)
        for account, balance in held.items():
            if balance < 0 and account.startswith(("account:", "stack:", "wager:", "bank:")):
                yield "overdrawn", f"{account} holds {balance} after the command {command}"
                return


def check_times(log: list[Logged], began: datetime) -> Iterator[Finding]:
    """Whole days apart, every event is dated within the run."""
    now = datetime.now(UTC)
    for event in log:
        if event.time > now or (event.time - began) % timedelta(days=1) > now - began:
            yield "postdated", f"{event.name} of {event.stream} is dated {event.time}"


def check_stakes(log: list[Logged]) -> Iterator[Finding]:
    """No stake remains at a closed table, or after a coup unless a tie carries it over."""
    held: Counter[str] = Counter()
    for event in log:
        _post(held, event)
        if event.name in _ENDINGS and event.data.get("results", {}).get("punter") != "tie":
            for customer in {wager["customer"] for wager in event.data["wagers"]}:
                if held[f"wager:{event.table}:{customer}"]:
                    yield "stranded", f"{customer} has a stake down after {event.data['coup']}"
    for account, balance in held.items():
        if balance and account.startswith(("wager:", "stack:", "bank:")):
            yield "stranded", f"{account} holds {balance} after its table closed"
