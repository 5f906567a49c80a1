"""Recording access, which is a command like everything else that is written."""

from ...domain.venue.access import Activity
from ..writing.unit_of_work import UnitOfWork
from .command import Answer, Command


class RecordAccess(Command):
    """Sent by Croupier itself, in the name of whoever read or was refused."""

    name = "access.record"
    roles = frozenset()
    leaves_receipt = False

    activity: Activity
    subject: str
    login: str | None = None

    def authorise(self, work: UnitOfWork) -> None:
        """Everybody's access is recorded, whatever their roles."""

    def decide(self, work: UnitOfWork) -> Answer:
        work.note_access(self.activity, self.subject, self.login)
        return {}
