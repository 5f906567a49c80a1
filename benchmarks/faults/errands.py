"""What the cage and the pit do with cash, chips, markers and mispays while the tables play."""

from collections.abc import Callable, Iterator
from itertools import cycle
from random import Random
from typing import Any

from .journal import Journal
from .tables import TRACKED, UNTRACKED

#: Sends a command as a role. Gives its answer, or None if it was refused.
Send = Callable[..., Any]

_WHY = {"reason": "Simulated reason"}


class Errands:
    """No errand remembers an earlier one, since a restore may have lost it."""

    def __init__(self, chance: Random, customers: list[str], journal: Journal) -> None:
        self._chance, self._customers, self._journal = chance, customers, journal
        money = (self._visit, self._marker, self._mispay, self._chips, self._mispay)
        self._next = cycle((*money, self._miskeyed, *money, self._exclusion))
        self._visited = cycle((UNTRACKED, "T2"))
        self._lenders = cycle((UNTRACKED, "chips", "a tracked table", "account"))
        self._remedies: Iterator[tuple[str, ...]] = cycle(
            (("put-right",), ("write-off", "reopen"), ("take-back",), ())
        )

    def run_next(self, send: Send, coups: list[str]) -> None:
        self._coups = coups
        next(self._next)(send)

    def _amount(self, least: int, most: int) -> str:
        return f"{self._chance.randrange(least, most)}.{self._chance.randrange(100):02d}"

    def _visit(self, send: Send) -> None:
        """A guest buys chips for cash, walks away, is identified, and redeems some."""
        table = next(self._visited)
        guest = send("dealer", "table.seat-guest", table=table, bystander=True)["guest"]
        place = {"table": table, "customer": guest}
        send("dealer", "table.drop-cash", amount=self._amount(300, 900), **place)
        send("dealer", "table.stand", **place)
        customer = self._chance.choice(self._customers)
        send("cashier", "guest.identify", guest=guest, customer=customer)
        if table == UNTRACKED:
            send("supervisor", "guest.undo-identification", guest=guest, **_WHY)
        paid = {"amount": self._amount(1, 300), "tender": "cash", "reference": "SIM"}
        send("cashier", "chips.redeem", customer=guest, **paid)

    def _chips(self, send: Send) -> None:
        """A customer buys chips at the cage and a table, carries some about, and redeems some."""
        chance = self._chance
        customer = chance.choice(self._customers)
        slip = {"customer": customer, "reference": "SIM"}
        tenders = chance.sample(("cash", "account"), 2)
        send("cashier", "chips.sell", amount=self._amount(200, 400), tender=tenders[0], **slip)
        for name in ("table.bring-chips", "table.drop-cash", "table.take-chips"):
            place = {"table": chance.choice(TRACKED), "customer": customer}
            send("dealer", name, amount=self._amount(1, 100), **place)
        send("cashier", "chips.redeem", amount=self._amount(1, 200), tender=tenders[1], **slip)

    def _marker(self, send: Send) -> None:
        """A marker is issued and partly repaid. The rest may be written off, and that undone."""
        chance, lender = self._chance, next(self._lenders)
        customer = chance.choice(self._customers)
        terms = {"customer": customer, "amount": self._amount(500, 900)}
        if lender in ("chips", "account"):
            issued = send("cashier", "marker.issue", proceeds=lender, **terms)
        else:
            table = UNTRACKED if lender == UNTRACKED else chance.choice(TRACKED)
            issued = send("supervisor", "marker.issue-at-table", table=table, **terms)
        part = {"customer": customer, "amount": self._amount(1, 200)}
        tender = chance.choice(("cash", "chips", "account"))
        paid = send("cashier", "marker.repay", marker=issued["marker"], tender=tender, **part)
        if lender in (UNTRACKED, "account"):
            rest = part | _WHY | {"marker": paid["replaced_by"]}
            asked = _agreed(send, "correction.write-off", **rest)
            if lender == "account":
                _agreed(send, "correction.undo", correction=asked["correction"], **_WHY)

    def _miskeyed(self, send: Send) -> None:
        """A deposit, a marker and its payment were keyed in error. The customer complains."""
        who = {"customer": self._chance.choice(self._customers)}
        dispute = send("supervisor", "dispute.open", note="Simulated complaint", **who)["dispute"]
        slip = {"amount": self._amount(1, 200), "tender": "cash", "reference": "SIM"}
        deposit = send("cashier", "account.deposit", **slip, **who)
        _agreed(send, "correction.reverse", transfer=deposit["transfer"], **_WHY)
        terms = {"amount": self._amount(500, 900), "proceeds": "account"}
        who["marker"] = send("cashier", "marker.issue", **terms, **who)["marker"]
        send("cashier", "marker.repay", **slip, **who)
        _agreed(send, "marker.reverse-payment", **who, **_WHY)
        _agreed(send, "marker.reverse", **who, **_WHY)
        send("supervisor", "dispute.decide", dispute=dispute, outcome="upheld", note="Simulated")

    def _exclusion(self, send: Send) -> None:
        """Somebody opens an account and is excluded, and that is lifted."""
        person = {"full_name": "Simulated visitor", "birth_date": "1980-02-03"}
        who = {"customer": send("cashier", "account.open", **person)["customer"]}
        send("supervisor", "account.exclude", **who, **_WHY)
        send("compliance", "account.lift-exclusion", **who, **_WHY)

    def _mispay(self, send: Send) -> None:
        """The dealer paid somebody wrongly in the last round."""
        bets = [
            entry.fields
            for entry in list(self._journal.entries)
            if entry.name == "coup.bet" and entry.fields["coup"] in self._coups and entry.accepted
        ]
        if not bets:
            return
        bet = self._chance.choice(bets)
        about = {"coup": bet["coup"], "customer": bet["customer"]}
        if _agreed(send, "mispay.record", paid=self._amount(-50, 50), **about):
            for remedy in next(self._remedies):
                _agreed(send, f"mispay.{remedy}", **about, **_WHY)


def _agreed(send: Send, name: str, **fields: str) -> Any:
    """Send a supervisor's command, and approve it if it waits."""
    answer = send("supervisor", name, **fields)
    if answer and answer.get("correction"):
        send("compliance", "correction.approve", correction=answer["correction"])
    return answer
