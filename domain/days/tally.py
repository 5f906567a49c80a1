"""Folding a day's events, from the closing state before it, into the day's record."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import UTC, date
from typing import cast, get_args

from ..corrections.events import CorrectionApproved, CorrectionRequested
from ..events import Event, Posting, Recorded
from ..table.bank import HOUSE, BankOpened
from ..table.coup_events import CoupOpened, CoupSettled
from ..table.floor_events import RulesChanged, TableOpened
from ..table.rules import Rules
from .audit import CountedWinPosted, CountPosting, OverShortPosted
from .closing_state import TRACKS_NO_BETS, ClosingState
from .customer_money import KINDS, OUTGOING
from .event_flags import EventFlags
from .record import AccountDay, DayRecord, Holdings, RegisterKind, Slip, TableRecord

#: Gives a stream's events from one version to another. It is asked only about earlier days.
History = Callable[[str, int, int], Iterable[Recorded]]

_IN_REGISTER = frozenset(get_args(RegisterKind))
_MARKER_SIGNS = {"marker": 1, "marker_reversal": -1}


@dataclass
class _Table:
    #: Its transfers, summed by kind. A customer's opener and closer are left out.
    sums: Counter[str] = field(default_factory=Counter)
    moved: bool = False
    openers: list[int] = field(default_factory=list)
    turnover: int = 0
    spread: int = 0
    amended: int = 0
    amended_win: int = 0
    cash_drop: int = 0
    markers: int = 0
    mispays: int = 0
    tracks_bets: bool = True
    opens_with_count: bool = False


class DayTally:
    """Give ``fold`` each of the day's events in order, and then take the ``record``."""

    def __init__(self, day: date, before: ClosingState, earlier: History) -> None:
        self._day, self._earlier = day, earlier
        self._opening, self._streams = dict(before.balances), before.streams
        self._debits, self._credits = Counter[str](), Counter[str]()
        self._tables: dict[str, _Table] = defaultdict(_Table)
        #: Who holds each bank that lived during the day, by its ledger account.
        self._bankers: dict[str, str] = {}
        for stream, end in before.streams.items():
            kind, _, name = stream.partition(":")
            if kind == "table" and end.time:
                carried = TRACKS_NO_BETS in end.names
                self._tables[name] = _Table(
                    moved=carried, tracks_bets=not carried, opens_with_count=carried
                )
            elif kind == "bank" and end.time:
                opened = self._event(stream, 1) or self._event(stream, 1, end.version)
                self._bankers[stream] = opened.banker if isinstance(opened, BankOpened) else HOUSE
        self._banks_at_start = frozenset(self._bankers)
        self._closed_banks: set[str] = set()
        #: Each customer's gains, by kind of transfer.
        self._gains: dict[str, Counter[str]] = defaultdict(Counter)
        self._slips: list[Slip] = []
        self._movers: set[str] = set()
        self._requests: dict[str, CorrectionRequested] = {}
        self._flags = EventFlags(self._rules_before)

    def _event(self, stream: str, first: int | None, last: int | None = None) -> Event | None:
        found = self._earlier(stream, first, last or first) if first else ()
        return next((recorded.event for recorded in found), None)

    def _named(self, stream: str, name: str) -> Event | None:
        end = self._streams.get(stream)
        return self._event(stream, end.names.get(name)) if end else None

    def _rules_before(self, stream: str) -> Rules | None:
        """The rules of the table's last coup before the day."""
        coup = self._named(stream, CoupOpened.topic)
        rules = self._event(stream, coup.rules_version) if isinstance(coup, CoupOpened) else None
        return rules.rules if isinstance(rules, RulesChanged) else None

    def fold(self, recorded: Recorded) -> None:
        event, stream = recorded.event, recorded.stream
        self._flags.fold(recorded)
        # Topics are compared first, since isinstance is slow on models.
        topic = event.topic
        if "debit" in event.__dict__ and isinstance(event, Posting):
            self._post(recorded, event)
        elif topic == "table.opened":
            table = self._tables[stream.partition(":")[2]]
            table.tracks_bets &= cast(TableOpened, event).rules.bets_are_tracked
        elif topic == CoupSettled.topic:
            _add_stakes(self._tables[stream.partition(":")[2]], cast(CoupSettled, event))
        elif topic == BankOpened.topic:
            self._bankers[stream] = cast(BankOpened, event).banker
        elif topic == "bank.closed":
            self._closed_banks.add(stream)
        elif topic == CorrectionRequested.topic:
            self._requests[stream] = cast(CorrectionRequested, event)
        elif topic == CorrectionApproved.topic:
            request = self._requests.get(stream) or self._named(stream, "waiting")
            if isinstance(request, CorrectionRequested) and request.changes:
                self._movers.add(request.requested_by)

    def _post(self, recorded: Recorded, posting: Posting) -> None:
        self._debits[posting.debit] += posting.amount
        self._credits[posting.credit] += posting.amount
        for account, change in ((posting.debit, -posting.amount), (posting.credit, posting.amount)):
            if customer := self._owner(account):
                self._gains[customer][posting.kind] += change
        if posting.topic.startswith("audit.") and isinstance(posting, CountPosting):
            if not posting.after_signing:
                return  # Preparing one day must not bar the auditor from the next.
            if type(posting) is OverShortPosted:
                self._tables[posting.table].amended += posting.change
            elif type(posting) is CountedWinPosted:
                self._tables[posting.table].amended_win += posting.change
        else:
            self._add_to_drop(posting)
        self._movers.add(recorded.actor)
        kind, _, name = recorded.stream.partition(":")
        if kind == "table":
            self._post_at_table(recorded, posting, name)
        at_table = name if kind == "table" else posting.__dict__.get("table")
        if at_table and posting.kind in _MARKER_SIGNS:
            self._tables[at_table].markers += _MARKER_SIGNS[posting.kind] * posting.amount

    def _add_to_drop(self, posting: Posting) -> None:
        """Cash that the cage takes back out of a box's account, as a reversal does, comes off."""
        for account, change in ((posting.debit, posting.amount), (posting.credit, -posting.amount)):
            if account.startswith("drop:"):
                self._tables[account.partition(":")[2]].cash_drop += change

    def _post_at_table(self, recorded: Recorded, posting: Posting, name: str) -> None:
        table, fields = self._tables[name], posting.__dict__
        table.moved = True
        if posting.kind in ("opener", "closer") and fields.get("customer"):
            return
        table.sums[posting.kind] += posting.amount
        if posting.kind == "opener":
            table.openers.append(posting.amount)
        elif posting.kind == "mispay":
            into, out_of = (
                self._bankers.get(one) == HOUSE for one in (posting.credit, posting.debit)
            )
            table.mispays += posting.amount * (into - out_of)
        if posting.kind in _IN_REGISTER:
            slip = Slip(
                transfer=posting.transfer,
                event=recorded.position,
                time=recorded.time.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ"),
                table=name,
                kind=cast(RegisterKind, posting.kind),
                amount=posting.amount,
                reference=fields.get("reference"),
                actor=recorded.actor,
            )
            self._slips.append(slip)

    def _owner(self, account: str) -> str | None:
        """The customer whose money a ledger account holds, if any."""
        if account.startswith(("stack:", "wager:", "account:", "debt:")):
            return account.rpartition(":")[2]
        banker = self._bankers.get(account, HOUSE)
        return None if banker == HOUSE else banker

    def _closing(self, account: str) -> int:
        return self._opening.get(account, 0) + self._credits[account] - self._debits[account]

    def record(self) -> DayRecord:
        openings = Counter[str]()
        for account, balance in self._opening.items():
            if customer := self._owner(account):
                openings[customer] += balance
        all_gains = Counter[str]()
        for gains in self._gains.values():
            all_gains.update(gains)
        banks: dict[str, list[str]] = defaultdict(list)
        for bank in self._bankers:
            banks[bank.partition(":")[2].partition(":")[0]].append(bank)
        return DayRecord(
            day=self._day,
            tables=tuple(self._table(name, banks[name]) for name in sorted(self._tables)),
            slips=tuple(self._slips),
            customers={who: _holdings(openings[who], gains) for who, gains in self._gains.items()},
            all_customers=_holdings(openings.total(), all_gains),
            accounts={
                account: AccountDay(
                    opening=self._opening.get(account, 0),
                    debit=self._debits[account],
                    credit=self._credits[account],
                    closing=self._closing(account),
                )
                for account in {*self._opening, *self._debits, *self._credits}
            },
            movers=tuple(sorted(who for who in self._movers if who.startswith("S"))),
            flags=self._flags.flags(),
        )

    def _table(self, name: str, banks: list[str]) -> TableRecord:
        table = self._tables[name]
        sums, own = table.sums, {bank for bank in banks if self._bankers[bank] == HOUSE}
        house_banked = bool(own) or not (banks or table.moved)
        opener = sum(self._opening.get(bank, 0) for bank in own) + sums["opener"]
        fills = sums["fill"] - sums["fill_reversal"]
        credits = sums["credit"] - sums["credit_reversal"]
        held = sum(map(self._closing, own)) + sums["closer"] + sums["commission"] + sums["cagnotte"]
        drop, win = (
            sums["buy_in"] + table.cash_drop + table.markers,
            held + credits - opener - fills,
        )
        # The chips that a table sells leave its tray. Where customers bank, there is no tray.
        closer = held - drop if house_banked else held
        at_start = own & self._banks_at_start
        reopened_with = [] if table.tracks_bets else table.openers[0 if at_start else 1 :]
        if not table.tracks_bets:
            # It reopens with the tray that it closed with, so only the day's first opener counts.
            closer, opener = 0, 0 if table.opens_with_count else opener - sum(reopened_with)
        return TableRecord(
            table=name,
            house_banked=house_banked,
            moved=table.moved,
            opener=opener,
            fills=fills,
            credits=credits,
            closer=closer,
            drop=drop,
            win=win,
            turnover=table.turnover,
            spread=table.spread,
            opened_with=None if at_start else next(iter(table.openers), None),
            stays_open=bool(own - self._closed_banks),
            amended=table.amended,
            amended_win=table.amended_win,
            cash_drop=table.cash_drop,
            markers=table.markers,
            mispays=table.mispays,
            tracks_bets=table.tracks_bets,
            opens_with_count=table.opens_with_count,
            reopened_with=tuple(reopened_with),
        )


def _add_stakes(table: _Table, coup: CoupSettled) -> None:
    """Stakes on one spot win or lose together, so they are added before they are squared."""
    swings = Counter[str]()
    for wager in coup.wagers:
        table.turnover += wager.stake
        swings[wager.spot] += max(wager.stake, wager.net)
    table.spread += sum(swing**2 for swing in swings.values())


def _holdings(opening: int, gains: Counter[str]) -> Holdings:
    sums = {column: sum(gains[kind] for kind in kinds) for column, kinds in KINDS.items()}
    return Holdings(
        opening=opening,
        **{column: -gain if column in OUTGOING else gain for column, gain in sums.items()},
        adjustments=gains.total() - sum(sums.values()),
        closing=opening + gains.total(),
    )
