"""Compares the stored events with what clients were told, using none of Croupier's own code."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from decimal import Decimal
from itertools import groupby
from typing import Any

from .journal import Entry, Journal

#: What is wrong (lost, doubled, stranded, redrawn, miscounted, overdrawn or postdated), and where.
Finding = tuple[str, str]

#: The transfer that each of these commands posts once, for the amount in its request.
_POSTS = {
    "account.deposit": "account.deposited",
    "account.withdraw": "account.withdrawn",
    "table.buy-in": "table.bought_in",
    "table.cash-out": "table.cashed_out",
    "coup.bet": "table.bet_placed",
}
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
        yield "doubled", f"nobody sent the command {command}, which wrote {events[0].name}"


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
    if receipts[0]["refused"] != refused or not receipts[0]["answer"].items() <= told.items():
        yield "lost", f"{where} is in the log with another outcome"
    if not entry.accepted:
        if any("debit" in event.data for event in events):
            yield "doubled", f"{where} was refused, and moved money"
    elif entry.name == "account.open":
        opened = [event.stream for event in events if event.name == "account.opened"]
        if opened != [f"account:{entry.answer['customer']}"]:
            yield "doubled" if opened else "lost", f"{where} opened {opened}"
    elif entry.name in _POSTS and "amount" in entry.fields:
        posted = [event.data["amount"] for event in events if event.name == _POSTS[entry.name]]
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


def check_times(log: list[Logged]) -> Iterator[Finding]:
    now = datetime.now(UTC)
    for event in log:
        if event.time > now:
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


def check_money(journal: Journal, log: list[Logged], shown: dict[str, int]) -> Iterator[Finding]:
    """Counts each customer's money from what was acknowledged, and compares the venue's figure.

    Punto banco is paid here from the acknowledged bets and cards. Where a customer banks, a
    coup's gains and losses are taken from its transfers.
    """
    gains = _gains_in_log(log)
    for coup, paid in _punto_gains(journal):
        if any(paid[customer] != gains[coup][customer] for customer in shown):
            yield "miscounted", f"{coup} should have paid {dict(paid)}"
    money: Counter[str] = Counter()
    asked: dict[str, Entry] = {}
    for entry in journal.entries:
        fields = entry.fields
        if not entry.accepted:
            continue
        if entry.name in ("account.deposit", "account.withdraw"):
            sign = 1 if entry.name == "account.deposit" else -1
            money[fields["customer"]] += sign * cents(fields["amount"])
        elif entry.name in ("correction.void", "correction.adjust"):
            asked[entry.answer["correction"]] = entry
        elif entry.name == "correction.approve":
            request = asked[fields["correction"]].fields
            if "coup" in request:
                money.subtract(gains[request["coup"]])
            else:
                money[request["customer"]] += cents(request["amount"])
        elif entry.answer.get("ended", {}).get("status") == "settled":
            money.update(gains[entry.answer["ended"]["coup"]])
    held = balances(log)
    for customer, figure in shown.items():
        logged = held[f"account:{customer}"] + held[f"debt:{customer}"]
        if not money[customer] == logged == figure:
            told = f"the log gives {logged} and the service {figure}"
            yield "miscounted", f"{customer} should have {money[customer]}; {told}"


def _gains_in_log(log: list[Logged]) -> dict[str, Counter[str]]:
    gains: dict[str, Counter[str]] = defaultdict(Counter)
    bankers: dict[str, str] = {}
    for event in log:
        data = event.data
        if event.name == "table.tenure_begun":
            bankers[f"bank:{event.table}:{data['tenure']}"] = data["banker"]
        elif event.name.startswith("table.") and "debit" in data and data.get("coup"):
            for account, sign in ((data["debit"], -1), (data["credit"], 1)):
                owner = bankers.get(account, account.rpartition(":")[2])
                gains[data["coup"]][owner] += sign * data["amount"]
    return gains


def _punto_gains(journal: Journal) -> Iterator[tuple[str, Counter[str]]]:
    stakes: dict[str, Counter[tuple[str, str]]] = defaultdict(Counter)
    for entry in journal.entries:
        fields, ended = entry.fields, entry.answer.get("ended", {})
        if entry.accepted and entry.name == "coup.bet":
            stakes[fields["coup"]][fields["customer"], fields["spot"]] += cents(fields["amount"])
        elif entry.accepted and entry.name == "coup.take-back":
            del stakes[fields["coup"]][fields["customer"], fields["spot"]]
        elif "player" in ended.get("totals", ()):
            lead = _total(ended["cards"], "player") - _total(ended["cards"], "banker")
            winner = "tie" if lead == 0 else "player" if lead > 0 else "banker"
            paid: Counter[str] = Counter()
            for (customer, spot), stake in stakes[ended["coup"]].items():
                win = {"player": stake, "banker": stake * 95 // 100, "tie": stake * 8}[spot]
                paid[customer] += win if spot == winner else 0 if winner == "tie" else -stake
            yield ended["coup"], paid


def _total(cards: list[dict[str, Any]], hand: str) -> int:
    return sum("A23456789".find(one["card"][0]) + 1 for one in cards if one["hand"] == hand) % 10
