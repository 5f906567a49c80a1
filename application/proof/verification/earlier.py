"""How things stood at the start of a stretch: its closing state, and the events that it names."""

from collections.abc import Iterator

from ....domain import ledger
from ....domain.accounts.account import Account
from ....domain.days.closing_state import ClosingState
from ....domain.events import Recorded
from ....domain.table.bank import Bank
from ....domain.table.coup_events import CoupOpened
from ....domain.table.floor_events import TimersSet
from ....domain.table.state import Table
from ....infrastructure.errors import DamagedLog
from ....infrastructure.eventstore.records import missing_version
from ...replay.resuming import table_before
from .source import Source


class Earlier:
    """Those events lie outside what is being checked, so here a bad or missing one is an error."""

    def __init__(self, snapshot: Source, state: ClosingState) -> None:
        self._snapshot, self.state = snapshot, state

    def events(self, stream: str, first: int = 1, topics: tuple[str, ...] = ()) -> list[Recorded]:
        """A stream's events from a version on, as far as the start of the stretch."""
        end = self.state.streams.get(stream)
        return self._snapshot.checked(stream, first, end.version, topics) if end else []

    def event(self, stream: str, version: int) -> Recorded:
        for recorded in self._snapshot.checked(stream, version, version):
            return recorded
        raise DamagedLog("missing_event", f"version {version} of {stream} is missing")

    def streams_of(self, kind: str) -> Iterator[str]:
        return (stream for stream in self.state.streams if stream.startswith(f"{kind}:"))

    def account(self, stream: str) -> Account | None:
        end = self.state.streams.get(stream)
        if end is None or not end.names:
            return None
        account, balances = Account(name=stream.partition(":")[2]), self.state.balances
        versions = sorted(set(end.names.values()))
        found = self._snapshot.checked_versions(stream, versions)
        for version in set(versions) - {recorded.version for recorded in found}:
            raise missing_version(stream, version, 0)
        for recorded in found:
            account.fold(recorded)
        account.version = end.version
        account.balance = balances.get(ledger.account(account.name), 0)
        account.debt = -balances.get(ledger.debt(account.name), 0)
        return account

    def banks(self) -> dict[str, Bank]:
        balances = self.state.balances
        return {
            stream: Bank(name=stream.partition(":")[2], balance=balances.get(stream, 0))
            for stream in self.streams_of(Bank.kind)
        }

    def table(self, stream: str) -> tuple[Table, list[Recorded]]:
        """The table just before its latest coup opened, and its events from there on."""
        names = self.state.streams[stream].names
        since = self.events(stream, opening := names.get(CoupOpened.topic, 1))
        if CoupOpened.topic not in names:
            return Table(name=stream.partition(":")[2]), since
        table = table_before(self.event(stream, opening), self.event)
        if timers := names.get(TimersSet.topic):
            self.event(stream, timers).event.apply(table)
        return table, since
