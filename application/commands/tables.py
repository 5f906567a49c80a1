"""Commands that run a table: opening, staff, rules, the house's bank, seats and stacks."""

from typing import Annotated

from pydantic import Field, JsonValue

from ...domain import ledger
from ...domain.accounts import account as accounts
from ...domain.accounts.account import Account
from ...domain.games import presets
from ...domain.guests.guest import Guest
from ...domain.refusal import BadInput
from ...domain.table import floor, house_bank, seating
from ...domain.table.floor_events import Post
from ...domain.table.rules import GameName
from ...domain.table.session import TableSession
from ...domain.table.state import Table, Timers
from ...domain.venue import staff
from ...domain.venue.staff import Staff
from .. import guests
from ..exclusion.identities import require_may_play
from ..fields import Amount, PatronId, Prose, Reference, StaffId
from ..replies.cases import DifferenceView
from ..replies.play import HouseBankReply, OpeningReply, SeatReply
from ..writing.unit_of_work import LiveTableSession, UnitOfWork
from .approval import NeedsApproval
from .at_table import OnTable
from .command import FLOOR_OR_SELF, SUPERVISOR, Answer

Overrides = Annotated[
    dict[str, JsonValue],
    Field(max_length=50, description="House rules that replace the preset's, by name."),
]
Preset = Annotated[str, Field(max_length=40)]


class _MovesHouseMoney(NeedsApproval, OnTable):
    """Above the controls' amount, it waits for a second person."""

    roles = SUPERVISOR

    @property
    def subject(self) -> str:
        return self.table

    def _why_wait(self, work: UnitOfWork, amount: str | None, reference: str | None) -> str | None:
        if amount is None or not work.controls.holds_for_approval(work.money.parse(amount)):
            return None
        most = work.money.show(work.controls.approve_bank_above or 0)
        return f"It is above {most}." + (f" Its slip is {reference}." if reference else "")

    def carry_out(self, work: UnitOfWork) -> Answer:
        return OnTable.decide(self, work)


class OpenTable(_MovesHouseMoney):
    """Open a table, or open a closed one again, with a preset and any overrides."""

    name = "table.open"
    title = "Open a table"
    reply = OpeningReply

    game: GameName = "punto_banco"
    preset: Preset | None = None
    rules: Overrides = {}
    opener: Amount | None = Field(default=None, description="The house's bank, in punto banco.")
    reference: Reference | None = None

    def why_wait(self, work: UnitOfWork) -> str | None:
        return self._why_wait(work, self.opener, self.reference)

    def differences(self, work: UnitOfWork) -> list[DifferenceView]:
        base = presets.preset(self.game, self.preset)
        usual = presets.outward(base, work.money)
        opened = f"open for {base.game.replace('_', ' ')}, preset {base.preset}"
        table: DifferenceView = {"what": f"Table {self.table}", "before": "closed", "after": opened}
        return [table] + [
            {
                "what": f"Rule: {name.replace('_', ' ')}",
                "before": "not set" if usual.get(name) is None else str(usual[name]),
                "after": "not set" if value is None else str(value),
            }
            for name, value in self.rules.items()
        ]

    def reply_while_waiting(self, work: UnitOfWork) -> Answer:
        return self.answer(work, self._session(work))

    def carry_out(self, work: UnitOfWork) -> Answer:
        self.perform(work, session := self._session(work))
        return self.answer(work, session)

    def _session(self, work: UnitOfWork) -> TableSession:
        return LiveTableSession(work, work.load(Table, self.table))

    def perform(self, work: UnitOfWork, session: TableSession) -> None:
        rules = presets.override(presets.preset(self.game, self.preset), self.rules, work.money)
        opener = None if self.opener is None else work.money.parse(self.opener)
        floor.open_table(session, rules, opener, self.reference)


class ChangeRules(OnTable):
    """Between shoes, replace some rules. With a preset, start again from it."""

    name = "table.change-rules"
    roles = SUPERVISOR

    preset: Preset | None = None
    rules: Overrides = {}

    def perform(self, work: UnitOfWork, session: TableSession) -> None:
        base = session.table.rules
        if self.preset:
            base = presets.preset(base.game, self.preset)
        floor.change_rules(session, presets.override(base, self.rules, work.money))


class Assign(OnTable):
    """Make someone the table's dealer or supervisor, relieving whoever is."""

    name = "table.assign"
    roles = SUPERVISOR

    post: Post
    staff: StaffId

    def perform(self, work: UnitOfWork, session: TableSession) -> None:
        staff.require_role(work.find(Staff, self.staff), self.post)
        floor.assign(session, self.post, self.staff)


class Relieve(OnTable):
    """Leave the dealer's or supervisor's post empty."""

    name = "table.relieve"
    roles = SUPERVISOR

    post: Post

    def perform(self, work: UnitOfWork, session: TableSession) -> None:
        floor.relieve(session, self.post)


class Suspend(OnTable):
    """Stop new bets and return open ones. A coup closed to bets still finishes and pays."""

    name = "table.suspend"
    roles = SUPERVISOR

    reason: Prose

    def perform(self, work: UnitOfWork, session: TableSession) -> None:
        floor.suspend(session, work.keep("reason", self.table, self.reason))


class SetTimers(OnTable):
    """Let `croupier serve` close the betting and act for whoever runs out of time."""

    name = "table.set-timers"
    roles = SUPERVISOR

    betting: int = Field(default=20, ge=1, le=3600, description="Seconds from the first stake.")
    decision: int = Field(default=15, ge=1, le=3600, description="Seconds for any other turn.")
    off: bool = Field(default=False, description="Turn the timers off.")

    def perform(self, work: UnitOfWork, session: TableSession) -> None:
        timers = Timers(betting=self.betting, decision=self.decision)
        floor.set_timers(session, None if self.off else timers)


class Resume(OnTable):
    """Take bets again."""

    name = "table.resume"
    roles = SUPERVISOR

    def perform(self, work: UnitOfWork, session: TableSession) -> None:
        floor.resume(session)


class CloseTable(OnTable):
    """Close the table from any state, and send every unit back to its owner."""

    name = "table.close"
    roles = SUPERVISOR

    reference: Reference | None = None

    def perform(self, work: UnitOfWork, session: TableSession) -> None:
        floor.close_table(session, self.reference)


class _VaultTransfer(_MovesHouseMoney):
    reply = HouseBankReply

    amount: Amount
    reference: Reference

    def why_wait(self, work: UnitOfWork) -> str | None:
        return self._why_wait(work, self.amount, self.reference)

    def reply_while_waiting(self, work: UnitOfWork) -> Answer:
        session = work.table_session(self.table)
        return self.answer(work, session, {"bank": work.money.plain(session.table.bank.balance)})


class Fill(_VaultTransfer):
    """Add to the house's bank from the vault."""

    name = "bank.fill"
    title = "Fill a table's bank"

    def perform(self, work: UnitOfWork, session: TableSession) -> Answer:
        house_bank.fill(session, work.money.parse(self.amount), self.reference)
        return {"bank": work.money.plain(session.table.bank.balance)}


class Credit(_VaultTransfer):
    """Send part of the house's bank back to the vault."""

    name = "bank.credit"
    title = "Send a credit to the vault"

    def perform(self, work: UnitOfWork, session: TableSession) -> Answer:
        house_bank.credit(session, work.money.parse(self.amount), self.reference)
        return {"bank": work.money.plain(session.table.bank.balance)}


class ByCustomer(OnTable):
    roles = FLOOR_OR_SELF

    customer: PatronId


class TakesPlace(OnTable):
    seat: int | None = Field(default=None, ge=1, le=20, description="Without it, any free seat.")
    bystander: bool = Field(default=False, description="Play without a seat.")

    def take_place(self, work: UnitOfWork, session: TableSession, patron: str) -> Answer:
        if self.bystander and self.seat:
            raise BadInput("bad_request", "a bystander has no seat")
        if ledger.is_guest(patron):
            guests.note_seating(work, work.find(Guest, patron), self.table)
        else:
            require_may_play(work, work.find(Account, patron))
        if self.bystander:
            seating.stand_by(session, patron)
        else:
            seating.sit(session, patron, self.seat, work.context.chance.choice)
        return {"seat": session.table.patrons[patron].seat}


class Sit(TakesPlace, ByCustomer):
    """Bring a customer, or a guest who has an id, to a seat or as a bystander."""

    name = "table.sit"
    reply = SeatReply

    def perform(self, work: UnitOfWork, session: TableSession) -> Answer:
        return self.take_place(work, session, self.customer)


class Stand(ByCustomer):
    """Leave the table. The stack goes to the account, and money in play follows once decided.

    A guest takes it in chips, as does a customer who bought in only with cash or chips.
    """

    name = "table.stand"

    def perform(self, work: UnitOfWork, session: TableSession) -> None:
        seating.depart(session, self.customer, "stood")


class BuyIn(ByCustomer):
    """Move money from a customer's account to their stack."""

    name = "table.buy-in"

    amount: Amount

    def perform(self, work: UnitOfWork, session: TableSession) -> None:
        amount = work.money.parse(self.amount)
        if not ledger.is_guest(self.customer):  # The table itself refuses a guest.
            account = work.find(Account, self.customer)
            require_may_play(work, account)
            accounts.require_spendable(account, amount, work.money)
        seating.buy_in(session, self.customer, amount)


class CashOut(ByCustomer):
    """Move money from a customer's stack to their account. A guest takes it in chips."""

    name = "table.cash-out"

    amount: Amount | None = Field(default=None, description="Without it, the whole stack.")

    def perform(self, work: UnitOfWork, session: TableSession) -> None:
        amount = None if self.amount is None else work.money.parse(self.amount)
        seating.cash_out(session, self.customer, amount)
