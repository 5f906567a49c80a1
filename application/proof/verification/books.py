"""Rebuilds the ledger from the postings, and checks each Bank and Account against it."""

from collections import deque
from collections.abc import Callable, Iterator
from typing import Any, get_args

from ....domain import ledger, linked_events
from ....domain.accounts import account as accounts
from ....domain.accounts import safeguards
from ....domain.accounts.account import Account, AccountMoved, DebtMoved, TableJoined, TableLeft
from ....domain.corrections.events import Corrections
from ....domain.days.audit import TRANSFER_PREFIX, DayAudit
from ....domain.events import Aggregate, Event, Posting, Recorded
from ....domain.guests import cage
from ....domain.guests.guest import Guest
from ....domain.mispays import events as mispays
from ....domain.refusal import Refusal
from ....domain.registry import EVENTS, POSTINGS
from ....domain.table.bank import Bank, BankClosed, BankMoved, BankOpened
from ....domain.table.floor_events import CustomerJoined, CustomerLeft, TenureBegun, TenureEnded
from ....domain.table.state import Patron, Table
from ....domain.venue.spent import VersionSpent
from ....domain.venue.venue import VenueCreated
from .earlier import Earlier
from .findings import Report

# Sets of classes, since isinstance is slow on models.
#: Besides postings, the events of which another aggregate must be told.
_SOURCES = {CustomerJoined, CustomerLeft, TenureBegun, TenureEnded}
_NOTICES = {BankOpened, BankMoved, BankClosed, AccountMoved, DebtMoved, TableJoined, TableLeft}
_OF_ACCOUNTS = frozenset(event for name, event in EVENTS.items() if name.startswith("account."))

_NEVER_OVERDRAWN = ("stack:", "wager:", "bank:", "account:")
#: Like the house's accounts below, these are held by no Table, Bank or Account.
_ONLY_IN_LEDGER = ("drop:",)
_HOUSE = frozenset(
    {
        ledger.VAULT,
        ledger.COMMISSION,
        ledger.CAGNOTTE,
        ledger.CORRECTIONS,
        ledger.ADJUSTMENTS,
        ledger.WRITE_OFFS,
        ledger.FORFEITURES,
        ledger.OPENING_BALANCES,
        ledger.OVER_SHORT,
        ledger.COUNT_DIFFERENCES,
        ledger.CHIPS,
        *map(ledger.cage, get_args(ledger.Tender)),
    }
)
_TRANSFER_PREFIX = {
    Table.kind: "",
    Account.kind: "cage.",
    Guest.kind: "cage.",
    Corrections.kind: "fix.",
    DayAudit.kind: TRANSFER_PREFIX,
    mispays.Mispays.kind: mispays.TRANSFER_PREFIX,
}


class Books:
    def __init__(
        self,
        charter: VenueCreated,
        earlier: Earlier,
        corrections_of: Callable[[str], Corrections],
        report: Report,
    ) -> None:
        money = charter.money
        self._money, self._findings = money, report.findings
        self._retention = charter.retention_years
        #: By ledger account. Those at zero are left out, so finished banks and stacks go.
        self.balances = dict(earlier.state.balances)
        self._earlier = earlier
        #: Each account that has been met. The others are as they were at the start.
        self._accounts: dict[str, Account] = {}
        self._banks = earlier.banks()
        #: Only who is at each table. The referee's own Table lags while cards are face down.
        self._rosters: dict[str, Table] = {}
        self._acts: dict[type[Event], Callable[[Account, Any, Recorded], Event]] = {
            accounts.Deposited: lambda a, e, _: accounts.deposit(
                a, e.amount, e.tender, e.reference
            ),
            accounts.Withdrawn: lambda a, e, _: accounts.withdraw(
                a, e.amount, e.tender, e.reference, money
            ),
            accounts.BalanceBroughtForward: lambda a, e, _: accounts.bring_forward(
                a, e.amount, e.reference, corrections_of(a.name).reversed
            ),
            accounts.DebtRepaid: lambda a, e, _: accounts.repay(
                a, e.amount, e.tender, e.reference, money
            ),
            cage.ChipsRedeemed: lambda a, e, _: cage.redeem(
                a, e.amount, e.tender, e.reference, money
            ),
            cage.ChipsSold: lambda a, e, _: cage.sell(a, e.amount, e.tender, e.reference, money),
            accounts.AccountClosed: lambda a, e, _: accounts.close(a, e.on, money),
            safeguards.IdentityErased: lambda a, e, recorded: safeguards.erase(
                a, e.texts, recorded.day, self._retention
            ),
        }

    def account(self, customer: str) -> Account | None:
        stream = Account.stream_of(customer)
        if stream not in self._accounts and (account := self._earlier.account(stream)):
            self._accounts[stream] = account
        return self._accounts.get(stream)

    def resume_table(self, table: Table, since: list[Recorded]) -> None:
        """Note who is at a table, given an earlier state of it and the events since."""
        patrons = {customer: Patron(customer, None) for customer in table.patrons}
        self._rosters[table.stream] = Table(name=table.name, patrons=patrons)
        for recorded in since:
            if type(recorded.event) in (CustomerJoined, CustomerLeft):
                self._notices(recorded)

    def check(self, command: list[Recorded]) -> None:
        due: deque[tuple[linked_events.Notice, Recorded]] = deque()
        for recorded in command:
            event = recorded.event
            kind = type(event)
            if due or kind in _NOTICES:
                self._match(recorded, due)
            if kind in POSTINGS or kind in _SOURCES:
                for notice in self._notices(recorded):
                    due.append((notice, recorded))
                if kind in POSTINGS:
                    self._post(recorded, event)  # type: ignore[arg-type]
            if kind in _OF_ACCOUNTS:
                self._fold_account(recorded)
            elif kind in _NOTICES:
                self._fold_bank(recorded)
            elif kind is VersionSpent and (account := self._account_of(recorded)):
                account.fold(recorded)

    def _notices(self, recorded: Recorded) -> list[linked_events.Notice]:
        source: Aggregate | None = self._rosters.get(recorded.stream)
        if source is None:
            kind, _, name = recorded.stream.partition(":")
            if kind == Table.kind:
                source = self._rosters[recorded.stream] = Table(name=name)
            else:
                source = Account(name=name) if kind == Account.kind else Corrections(name=name)
        event = recorded.event
        notices = list(linked_events.notices(source, event))
        if type(event) is CustomerJoined:
            self._rosters[recorded.stream].patrons[event.customer] = Patron(event.customer, None)
        elif type(event) is CustomerLeft:
            self._rosters[recorded.stream].patrons.pop(event.customer, None)
        return notices

    def _match(self, recorded: Recorded, due: deque[tuple[linked_events.Notice, Recorded]]) -> None:
        if not due:
            self._findings.at(recorded, "mirror", "no event before it in its command calls for it")
            return
        (kind, name, notice), source = due.popleft()
        stream, event = kind.stream_of(name), recorded.event
        if recorded.stream != stream or type(event) is not type(notice):
            wrong = f"event {source.position} calls for {notice.topic} in {stream} here"
            self._findings.at(recorded, "mirror", wrong)
            due.clear()
        elif event.__dict__ != notice.__dict__:
            wrong = f"{self._difference(event, notice)} by event {source.position}"
            self._findings.at(recorded, "mirror", wrong)

    def _difference(self, stored: Event, due: Event) -> str:
        name = next(name for name, value in stored if value != getattr(due, name))
        show = self._money.show if name in ("amount", "change") else str
        return f"its {name} is {show(getattr(stored, name))}, but is {show(getattr(due, name))}"

    def _post(self, recorded: Recorded, posting: Posting) -> None:
        balances, debit, credit = self.balances, posting.debit, posting.credit
        if left := balances.pop(debit, 0) - posting.amount:
            balances[debit] = left
        if reached := balances.pop(credit, 0) + posting.amount:
            balances[credit] = reached
        kind, _, name = recorded.stream.partition(":")
        transfer = f"{_TRANSFER_PREFIX[kind]}{name}.{recorded.version}"
        if posting.transfer != transfer:
            self._findings.at(recorded, "bad_transfer", f"its transfer's id should be {transfer}")
        if posting.amount <= 0 or debit == credit:
            self._findings.at(recorded, "bad_transfer", "it moves no amount between two accounts")
        if left < 0 and debit.startswith(_NEVER_OVERDRAWN):
            wrong = f"it takes {debit} below zero, to {self._money.show(left)}"
            self._findings.at(recorded, "overdrawn", wrong)
        if reached > 0 and credit.startswith("debt:"):
            self._findings.at(recorded, "overdrawn", f"it pays {credit} more than was owed")

    def _account_of(self, recorded: Recorded) -> Account | None:
        kind, _, name = recorded.stream.partition(":")
        return self.account(name) if kind == Account.kind else None

    def _fold_account(self, recorded: Recorded) -> None:
        event, account = (
            recorded.event,
            self._accounts.get(recorded.stream) or self._account_of(recorded),
        )
        if (account is None) != (type(event) is accounts.AccountOpened):
            self._findings.at(recorded, "against_rules", "an account opens once, before all else")
        if account is None:
            account = self._accounts[recorded.stream] = Account(
                name=recorded.stream.partition(":")[2]
            )
        if act := self._acts.get(type(event)):
            try:
                due = act(account, event, recorded)
            except (Refusal, ValueError, OverflowError) as refusal:
                self._findings.at(recorded, "against_rules", f"the rules refuse this ({refusal})")
            else:
                if due != event:
                    wrong = f"{self._difference(event, due)} by the rules"
                    self._findings.at(recorded, "against_rules", wrong)
        account.fold(recorded)

    def _fold_bank(self, recorded: Recorded) -> None:
        stream = recorded.stream
        if stream not in self._banks:
            self._banks[stream] = Bank(name=stream.partition(":")[2])
        self._banks[stream].fold(recorded)
        if type(recorded.event) is BankClosed and (left := self._banks.pop(stream).balance):
            wrong = f"the bank closes with {self._money.show(left)} still in it"
            self._findings.at(recorded, "books_differ", wrong)

    def finish(self, on_tables: dict[str, int]) -> None:
        """Check that all money that left the house and the cage is held by some aggregate."""
        held = self._untouched() | on_tables | dict(self._held())
        for account in sorted((held.keys() | self.balances.keys()) - _HOUSE):
            has, posted = held.get(account, 0), self.balances.get(account, 0)
            if has != posted and not account.startswith(_ONLY_IN_LEDGER):
                self._findings.add(None, "books_differ", self.disagreement(account, has))

    def _untouched(self) -> dict[str, int]:
        """What the accounts that were not met still hold."""
        state = self._earlier.state
        return {
            name: balance
            for name, balance in state.balances.items()
            if (owner := Account.stream_of(ledger.party_of(name).removeprefix(ledger.marker(""))))
            in state.streams
            and owner not in self._accounts
        }

    def _held(self) -> Iterator[tuple[str, int]]:
        for stream, bank in self._banks.items():
            yield stream, bank.balance
        for stream, account in self._accounts.items():
            if account.balance:
                yield stream, account.balance
            if account.owed_on_markers:
                yield ledger.marker(account.name), -account.owed_on_markers
            if account.debt:
                yield ledger.debt(account.name), -account.debt

    def disagreement(self, account: str, held: int) -> str:
        posted = self._money.show(self.balances.get(account, 0))
        return f"{account} holds {self._money.show(held)}, but its transfers come to {posted}"
