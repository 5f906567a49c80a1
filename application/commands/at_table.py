"""What commands at a table share: finding the table, and saying how things stand afterwards."""

from abc import abstractmethod
from typing import ClassVar

from ...domain.events import Posting
from ...domain.table import coups
from ...domain.table.coup_events import CoupEnded
from ...domain.table.session import TableSession
from ..fields import CoupId, TableName
from ..queries.views import ending_view, turn_view
from ..replies.play import TableReply
from ..writing.unit_of_work import UnitOfWork
from .command import Answer, Command


class AtTable(Command):
    reply: ClassVar[type] = TableReply

    @property
    @abstractmethod
    def table_name(self) -> str: ...

    @abstractmethod
    def perform(self, work: UnitOfWork, session: TableSession) -> Answer | None:
        """Do the action, and return anything that the usual answer does not say."""

    def decide(self, work: UnitOfWork) -> Answer:
        session = work.table_session(self.table_name)
        return self.answer(work, session, self.perform(work, session))

    def answer(self, work: UnitOfWork, session: TableSession, own: Answer | None = None) -> Answer:
        table = session.table
        answer: Answer = {
            "table": table.name,
            "version": table.version,
            "coup": table.coup_id,
            "commitment": table.shoe.commitment if table.shoe else None,
            "turn": turn_view(table),
        }
        if customer := getattr(self, "customer", None):
            patron = table.patrons.get(customer)
            answer["stack"] = work.money.plain(patron.stack if patron else 0)
        transfers = []
        for _, _, event in work.events:
            if isinstance(event, CoupEnded):
                answer["ended"] = ending_view(event)
            elif isinstance(event, Posting):
                transfers.append(event.transfer)
        if len(transfers) == 1:
            answer["transfer"] = transfers[0]
        return answer | (own or {})


class OnTable(AtTable):
    table: TableName

    @property
    def table_name(self) -> str:
        return self.table


class OnCoup(AtTable):
    """It names its coup, and is refused once that coup has moved on."""

    coup: CoupId

    @property
    def table_name(self) -> str:
        return self.coup.partition("-")[0]

    def settle_if_complete(self, session: TableSession) -> None:
        if coups.is_complete(session.table):
            coups.settle(session, self.coup)
