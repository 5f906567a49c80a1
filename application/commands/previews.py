"""What the asker and the approver of a correction are told that it changes."""

from ...domain.accounts.account import Account
from ...domain.corrections.events import CorrectionRequested
from ..queries.cases import waiting_changes
from ..queries.correction_effects import effects_of
from ..writing.unit_of_work import UnitOfWork
from .command import Answer


def answer(work: UnitOfWork, request: CorrectionRequested, status: str) -> Answer:
    """The reply to a request or to its approval. Call it before anything is posted."""
    preview = waiting_changes(work.money, request, lambda name: work.load(Account, name))
    about = {
        "correction": request.correction,
        "action": request.command or request.action,
        "status": status,
    }
    return about | {"changes": preview} | dict(effects_of(work.context, request))
