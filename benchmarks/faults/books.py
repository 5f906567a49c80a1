"""The simulation's own books, kept from what was acknowledged, with none of Croupier's code.

Punto banco is paid here from the acknowledged bets and cards. Where a customer banks, a coup's
gains and losses are taken from its transfers. A resettlement must post what its preview showed.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

from .audit import Finding, Logged, balances, cents
from .journal import Entry, Journal
from .tables import OPENER, UNTRACKED, is_guest

_CHIPS, _CASH = "chips:outstanding", "cage:cash"
#: The accounts that are kept here besides the customers' own. The house's are not.
_KEPT = ("chips:", "drop:", "marker:", _CASH)
#: How many times each command moves a mispay's excess to the person. Reopening follows a write-off.
_MISPAYS = {"mispay.record": 1, "mispay.put-right": -1, "mispay.take-back": -1}
#: The command that reverses each of these, and the field by which it names what to reverse.
_REVERSED_BY = {
    "account.deposit": ("correction.reverse", "transfer"),
    "marker.issue": ("marker.reverse", "marker"),
    "marker.repay": ("marker.reverse-payment", "marker"),
}
_REVERSALS = {reversal for reversal, _ in _REVERSED_BY.values()}

#: By ledger account, credits less debits.
Changes = Counter[str]


def _own(person: str) -> str:
    """Where a person's money is once the tables have closed."""
    return _CHIPS if is_guest(person) else f"account:{person}"


def _move(amount: int, debit: str, credit: str) -> Changes:
    changes = Counter({credit: amount})
    changes[debit] -= amount
    return changes


def _opposite(changes: Changes) -> Changes:
    return Counter({account: -change for account, change in changes.items()})


def _previewed(parties: list[dict[str, str]]) -> Changes:
    changes = Changes()
    for one in parties:
        changes[_own(one["party"])] += cents(one["amount"])
    return changes


def recorded_drop(entries: list[Entry], table: str) -> tuple[int, int]:
    """The cash and the markers that went into a table's box since the last day was signed."""
    dropped: Counter[str] = Counter()
    for entry in entries:
        if entry.name == "day.sign":
            dropped.clear()
        elif entry.accepted and entry.fields.get("table") == table and "amount" in entry.fields:
            dropped[entry.name] += cents(entry.fields["amount"])
    return dropped["table.drop-cash"], dropped["marker.issue-at-table"]


def _transfer(name: str, fields: dict[str, Any]) -> Changes:
    """What a command that names a person and an amount moves."""
    own, owing = _own(fields["customer"]), f"marker:{fields['customer']}"
    means = fields.get("tender") or fields.get("proceeds")
    paid = {"account": own, "chips": _CHIPS}.get(means, f"cage:{means}")
    stack = _CHIPS if fields.get("table") == UNTRACKED else own
    sides = {
        "account.deposit": (paid, own),
        "account.withdraw": (own, paid),
        "table.drop-cash": (f"drop:{fields.get('table')}", stack),
        "table.bring-chips": (_CHIPS, own),
        "table.take-chips": (own, _CHIPS),
        "chips.sell": (paid, _CHIPS),
        "chips.redeem": (_CHIPS, paid),
        "marker.issue": (owing, paid),
        "marker.issue-at-table": (owing, stack),
        "marker.repay": (paid, owing),
        "correction.write-off": ("house", owing),
        "correction.adjust": ("house", own),
    }
    return _move(cents(fields["amount"]), *sides[name]) if name in sides else Counter()


class _Books:
    def __init__(self, entries: list[Entry], log: list[Logged]) -> None:
        self.gains, self.held = _gains_in_log(log), Changes()
        opened = (event.data for event in log if event.name == "table.coup_opened")
        self._bankers = {data["coup"]: data["banker"] for data in opened}
        self._corrections: dict[str, Changes] = {}
        self._posted: dict[tuple[str, str], Changes] = {}
        self._excess: dict[tuple[str, str], int] = {}
        self._tray, self._entries = cents(OPENER), entries
        for number, entry in enumerate(entries):
            if entry.accepted:
                self._enter(entry, number)

    def _enter(self, entry: Entry, number: int) -> None:
        if entry.name == "correction.approve":
            self.held.update(self._corrections[entry.fields["correction"]])
        elif entry.name == "table.count":
            if entry.answer["status"] == "agreed":
                self._count(entry.fields, self._entries[:number])
        elif entry.answer.get("correction"):
            self._corrections[entry.answer["correction"]] = self._changes(entry)
        else:
            self.held.update(changes := self._changes(entry))
            if entry.name in _REVERSED_BY:
                reversal, field = _REVERSED_BY[entry.name]
                self._posted[reversal, (entry.answer | entry.fields)[field]] = changes

    def _changes(self, entry: Entry) -> Changes:
        name, fields = entry.name, entry.fields
        if entry.answer.get("ended", {}).get("status") == "settled":
            return self._coup(entry.answer["ended"]["coup"])
        if name == "correction.void":
            return _opposite(self._coup(fields["coup"]))
        if name == "correction.resettle":
            return _previewed(entry.answer["changes"])
        if name in _REVERSALS:
            return _opposite(self._posted[name, fields.get("transfer") or fields["marker"]])
        if name == "correction.undo":
            return _opposite(self._corrections[fields["correction"]])
        if name in _MISPAYS:
            coup, person = fields["coup"], fields["customer"]
            if name == "mispay.record":
                self._excess[coup, person] = cents(fields["paid"]) - self.gains[coup][person]
            excess = _MISPAYS[name] * self._excess[coup, person]
            return _move(excess, _own(self._bankers[coup]), _own(person))
        return _transfer(name, fields) if fields.keys() >= {"customer", "amount"} else Counter()

    def _coup(self, coup: str) -> Changes:
        changes = Changes()
        for person, gain in self.gains[coup].items():
            changes[_own(person)] += gain
        return changes

    def _count(self, count: dict[str, Any], earlier: list[Entry]) -> None:
        """The box is emptied. Where no bets are tracked, the count says what became of chips."""
        box, drop = f"drop:{count['table']}", cents(count["drop"])
        cash, markers = recorded_drop(earlier, count["table"])
        if count["table"] == UNTRACKED:
            unrecorded, closer = drop - markers - cash, cents(count["closer"])
            self.held.update(_move(unrecorded, box, _CHIPS))
            self.held.update(_move(closer + drop - self._tray, _CHIPS, "house"))
            cash, self._tray = cash + unrecorded, closer
        self.held.update(_move(cash, _CASH, box))


def check_money(journal: Journal, log: list[Logged], shown: dict[str, int]) -> Iterator[Finding]:
    """Each customer's money, the outstanding chips, the boxes, the markers and the cage's cash."""
    books, logged = _Books(journal.entries, log), balances(log)
    # A guest who leaves may have had a stake returned.
    left = {entry.fields["customer"] for entry in journal.entries if entry.name == "table.stand"}
    for coup, paid in _punto_gains(journal):
        if any(paid[one] != books.gains[coup][one] for one in {*shown, *paid} - left):
            yield "miscounted", f"{coup} should have paid {dict(paid)}"
    for customer, figure in shown.items():
        expected = books.held[_own(customer)]
        found = logged[f"account:{customer}"] + logged[f"debt:{customer}"]
        if not expected == found == figure:
            told = f"the log gives {found} and the service {figure}"
            yield "miscounted", f"{customer} should have {expected}; {told}"
    for account in sorted({*books.held, *logged}):
        if account.startswith(_KEPT) and books.held[account] != logged[account]:
            yield "unbalanced", f"{account} should be {books.held[account]}, not {logged[account]}"


def check_markers(journal: Journal, log: list[Logged]) -> Iterator[Finding]:
    """The numbers run from 1 with no gap, and are those that the clients were told."""
    told = [
        entry.answer["replaced_by" if entry.name == "marker.repay" else "marker"]
        for entry in journal.entries
        if entry.accepted and entry.name.startswith(("marker.issue", "marker.repay"))
    ]
    written = [one.stream.partition(":")[2] for one in log if one.name == "marker.written"]
    if not told == written == [f"M{number}" for number in range(1, len(told) + 1)]:
        yield "misnumbered", f"clients were told of markers {told}, and the log has {written}"


def _gains_in_log(log: list[Logged]) -> dict[str, Counter[str]]:
    gains: dict[str, Counter[str]] = defaultdict(Counter)
    bankers: dict[str, str] = {}
    for event in log:
        data = event.data
        if event.name == "table.tenure_begun":
            bankers[f"bank:{event.table}:{data['tenure']}"] = data["banker"]
        elif event.name == "table.mispay_posted":
            continue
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
