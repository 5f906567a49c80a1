"""Importing customers from an earlier system: all of a file or none of it, by two people."""

import heapq
from collections.abc import Iterator
from datetime import timedelta
from functools import cached_property

from pydantic import Field

from ...domain.accounts import account as accounts
from ...domain.accounts import imports
from ...domain.accounts.account import Account
from ...domain.accounts.imports import THE_IMPORTS, Imports
from ...domain.corrections.events import Change, CorrectionRequested, Corrections, changes_of
from ...domain.events import Posting
from ...domain.framing import frame
from ...domain.money import MAX_AMOUNT
from ...domain.refusal import BadInput, Refusal
from ...domain.venue.venue import Register
from ...infrastructure.errors import Overloaded
from ..exclusion import identities, register
from ..fields import Amount
from ..moving_in.customers import ImportedCustomer, duplicates
from ..moving_in.progress import counted_off
from ..plurals import counted
from ..replies.cases import DifferenceView
from ..replies.imports import AccountImportReply, BadRowView
from ..writing.unit_of_work import UnitOfWork
from .approval import NeedsApproval
from .command import CASHIER, Answer

#: All are stored in one transaction, which other writers wait for and give up on after 30 seconds.
MAX_CUSTOMERS = 100_000
_LARGEST_SHOWN = 10
_BAD_ROWS_NAMED = 5
_QUICK_ROWS = 1_000
_QUICK_ATTEMPT = timedelta(seconds=10)


class ImportAccounts(NeedsApproval):
    """Open many accounts with their balances, debts and exclusions, once somebody approves."""

    name = "account.import"
    title = "Import customers"
    roles = CASHIER
    reply = AccountImportReply
    is_personal = True
    reads_store = True

    customers: tuple[ImportedCustomer, ...] = Field(max_length=MAX_CUSTOMERS)
    control_total: Amount = Field(description="The balances less the debts, by the old system.")
    dry_run: bool = Field(default=False, description="List the bad rows, and store nothing.")

    @property
    def leaves_receipt(self) -> bool:  # type: ignore[override]
        """A dry run's answer, with all its bad rows, would stay in the log for ever."""
        return not self.dry_run

    @property
    def subject(self) -> str:
        return THE_IMPORTS

    @cached_property
    def _rows(self) -> dict[int, ImportedCustomer]:
        rows = {person.row or at: person for at, person in enumerate(self.customers, 1)}
        if len(rows) < len(self.customers):
            raise BadInput("bad_request", "two customers have the same row")
        return rows

    def decide(self, work: UnitOfWork) -> Answer:
        if self.dry_run:
            self.authorise(work)
            self._require_time(work)
            work.note_access("identity_lookup", THE_IMPORTS)
            bad_rows = self._bad_rows(work)
            return {**self.reply_while_waiting(work), "status": "dry_run", "bad_rows": bad_rows}
        if not self.customers:
            raise BadInput("bad_request", "customers is empty")
        self._require_time(work)
        self._require_new(work)
        answer = super().decide(work)
        self.after_decision(work)
        return answer

    def why_wait(self, work: UnitOfWork) -> str:
        """It outlasts the rows, so it names nobody."""
        balances, debts = map(work.money.show, self._sums(work))
        excluded = sum(person.excluded for person in self.customers)
        return (
            f"An import of {counted(len(self.customers), 'customer')}, {excluded:,} of them "
            f"excluded, with balances of {balances} and debts of {debts}."
        )

    def differences(self, work: UnitOfWork) -> list[DifferenceView]:
        """The largest sums, which are where an approver should look."""
        shown: list[DifferenceView] = []
        for what in ("balance", "debt"):
            amounts = [(_amount(work, getattr(one, what)), row) for row, one in self._rows.items()]
            shown += [
                {
                    "what": f"The {what} of {self._rows[row].full_name} (row {row})",
                    "before": "",
                    "after": work.money.show(amount),
                }
                for amount, row in heapq.nlargest(_LARGEST_SHOWN, amounts)
                if amount
            ]
        return shown

    def reply_while_waiting(self, work: UnitOfWork) -> AccountImportReply:
        (balances, debts), plain = self._sums(work), work.money.plain
        control_total = work.money.parse(self.control_total, least=-MAX_AMOUNT)
        return {
            "status": "pending",
            "customers": len(self.customers),
            "excluded": sum(person.excluded for person in self.customers),
            "balances": plain(balances),
            "debts": plain(debts),
            "total": plain(balances - debts),
            "control_total": plain(control_total),
            "total_agrees": balances - debts == control_total,
            "bad_rows": [],
        }

    def try_out(self, work: UnitOfWork) -> tuple[Change, ...]:
        """Works the transfers out directly, which is far quicker than opening every account."""
        _require_none(self._bad_rows(work))
        figures = self.reply_while_waiting(work)
        if not figures["total_agrees"]:
            raise Refusal(
                "control_total_differs",
                f"balances of {figures['balances']} less debts of {figures['debts']} come to "
                f"{figures['total']}, not {figures['control_total']}",
            )
        rows = zip(counted_off(self._rows.items()), self._ids(work), strict=True)
        return changes_of(
            posting
            for (row, person), name in rows
            for posting in _postings(work, Account(name=name), row, person)
        )

    def carry_out(self, work: UnitOfWork) -> Answer:
        self._require_time(work)
        _require_none(self._bad_rows(work))
        # Looking each account up takes half the time, so it is done where progress is told.
        for name in counted_off(self._ids(work), part=1, parts=2):
            work.load(Account, name)
        opened = identities.open_accounts(work, [person.identity() for person in self.customers])
        exclusions = []
        rows = counted_off(self._rows.items(), part=2, parts=2)
        for (row, person), account in zip(rows, opened, strict=True):
            for posting in _postings(work, account, row, person):
                work.record(account, posting)
            if person.excluded:
                reason = person.exclusion_reason or "Excluded in an earlier system."
                exclusions.append(register.Exclusion(account, reason, person.terms(work.day)))
        if exclusions:
            register.exclude_accounts(work, exclusions)
        fingerprint = self._fingerprint(work, work.context.keys.current("request"))
        done = imports.CustomersImported(customers=len(self.customers), fingerprint=fingerprint)
        work.record(work.load(Imports, THE_IMPORTS), done)
        return {}

    @classmethod
    def after_decision(cls, work: UnitOfWork) -> None:
        """Erase the rows of each import that has been decided.

        They hold everybody's details together, so no one customer's erasure could reach them.
        """
        file, context = work.load(Corrections, THE_IMPORTS), work.context
        stored = set(context.texts.about(THE_IMPORTS))
        hashes = [
            request.identity
            for recorded in context.aggregates.history(file.stream)
            if isinstance(request := recorded.event, CorrectionRequested)
            if request.identity and request.identity in stored and request != file.pending
        ]
        if hashes:
            work.record(work.load(Imports, THE_IMPORTS), imports.ImportErased(texts=tuple(hashes)))
            work.erased += hashes

    def _bad_rows(self, work: UnitOfWork) -> list[BadRowView]:
        rows = list(self._rows)
        refused = identities.problems(work, [person.identity() for person in self.customers])
        problems = {rows[place]: error.message for place, error in refused.items()}
        problems |= duplicates(self._rows, work.context.texts.identities())
        for row, person in self._rows.items():
            try:
                work.money.parse(person.balance, least=0)
                work.money.parse(person.debt, least=0)
            except BadInput as error:
                problems[row] = error.message
        return [{"row": row, "problem": problem} for row, problem in sorted(problems.items())]

    def _ids(self, work: UnitOfWork) -> list[str]:
        """The ids that the customers would be given now."""
        first = work.load(Register, "customer").issued + 1
        return [f"C{number}" for number in range(first, first + len(self.customers))]

    def _sums(self, work: UnitOfWork) -> tuple[int, int]:
        """The balances and the debts."""
        balances = sum(_amount(work, person.balance) for person in self.customers)
        return balances, sum(_amount(work, person.debt) for person in self.customers)

    def _require_new(self, work: UnitOfWork) -> None:
        """This still knows a file after its customers have been amended or erased."""
        earlier = work.load(Imports, THE_IMPORTS).fingerprints
        for key_id in {int(each.partition(":")[0]) for each in earlier}:
            if self._fingerprint(work, key_id) in earlier:
                raise Refusal("already_imported", "these very rows have been imported already")

    def _fingerprint(self, work: UnitOfWork, key_id: int) -> str:
        """Keyed, so that it gives no way to test a guess at a name."""
        rows = sorted(one.model_dump_json(exclude={"row"}).encode() for one in self.customers)
        mac = work.context.keys.mac("request", key_id, frame(b"croupier-import-v1", *rows))
        return f"{key_id}:{mac.hex()}"

    def _require_time(self, work: UnitOfWork) -> None:
        """After a conflict the writer decides again while keeping all other writers out.

        That is no place for minutes of work. A second attempt shows by how late it begins.
        """
        if (
            len(self.customers) > _QUICK_ROWS
            and work.context.now() - work.received > _QUICK_ATTEMPT
        ):
            raise Overloaded(
                "import_interrupted",
                "the venue was busy or changed meanwhile, and nothing was stored; "
                "send it again while nobody is opening accounts",
            )


def _postings(
    work: UnitOfWork, account: Account, row: int, person: ImportedCustomer
) -> Iterator[Posting]:
    """Record each before taking the next, since a transfer's id follows the account's version."""
    reference = f"import-{len(work.load(Imports, THE_IMPORTS).fingerprints) + 1}-row-{row}"
    if balance := _amount(work, person.balance):
        yield accounts.bring_forward(account, balance, reference)
    if debt := _amount(work, person.debt):
        yield imports.bring_debt_forward(account, debt, f"{reference}-debt")


def _amount(work: UnitOfWork, text: str) -> int:
    """A bad amount counts for nothing here. Its row is listed as bad."""
    try:
        return work.money.parse(text, least=0)
    except BadInput:
        return 0


def _require_none(bad_rows: list[BadRowView]) -> None:
    if bad_rows:
        named = "; ".join(f"row {b['row']}: {b['problem']}" for b in bad_rows[:_BAD_ROWS_NAMED])
        more = "; a dry run lists the rest" if len(bad_rows) > _BAD_ROWS_NAMED else ""
        raise Refusal("bad_rows", f"nothing was imported: {named}{more}")
