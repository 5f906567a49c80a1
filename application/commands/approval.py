"""Commands that wait for a second person.

Such a command is tried out, and kept as a request among the corrections with its preview. The same
``correction.approve`` then carries it out, and ``correction.reject`` drops it.
"""

import json
from abc import abstractmethod
from copy import deepcopy
from typing import Any, ClassVar

from ...domain.corrections import events
from ...domain.corrections.events import CorrectionRequested, Corrections
from ...domain.events import Aggregate, Posting
from ...domain.refusal import Refusal
from ...domain.venue.controls import Controls
from ...domain.venue.staff import Staff
from ..replies.cases import DifferenceView
from ..writing.unit_of_work import UnitOfWork
from . import correcting
from .command import COMPLIANCE, SUPERVISOR, Answer, Command

OVERSEERS = SUPERVISOR | COMPLIANCE

#: Each such command, by its name.
WAITING_COMMANDS: dict[str, type["NeedsApproval"]] = {}


class NeedsApproval(Command):
    #: What a list of requests calls it.
    title: ClassVar[str]
    #: Of those who may send ``correction.approve``, the roles that may approve this.
    approvers: ClassVar[frozenset[str]] = OVERSEERS
    #: Its fields say who somebody is, so the request is kept from the auditor's database role.
    is_personal: ClassVar[bool] = False

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        if "name" in vars(cls):
            WAITING_COMMANDS[cls.name] = cls

    @property
    @abstractmethod
    def subject(self) -> str:
        """What its request is named after. One request at a time waits for each subject."""

    @abstractmethod
    def why_wait(self, work: UnitOfWork) -> str | None:
        """Why a second person must agree, in a sentence. None lets it be carried out at once."""

    @abstractmethod
    def carry_out(self, work: UnitOfWork) -> Answer | Any:
        """Record the command's events, and return its reply."""

    def differences(self, work: UnitOfWork) -> list[DifferenceView]:
        """What it will change besides money, from what and to what."""
        return []

    def reply_while_waiting(self, work: UnitOfWork) -> Answer | Any:
        """The rest of its reply, besides ``correction`` and ``status``."""
        return {}

    @classmethod
    def after_decision(cls, work: UnitOfWork) -> None:
        """Record what else follows once a request for this command no longer waits."""

    def controls_in_force(self, work: UnitOfWork) -> Controls:
        return work.controls

    def decide(self, work: UnitOfWork) -> Answer:
        why = self.why_wait(work)
        if why is None:
            return dict(self.carry_out(work))
        file = work.load(Corrections, self.subject)
        events.require_none_pending(file)
        kept = json.dumps(
            {"fields": self.model_dump(mode="json"), "differences": self.differences(work)}
        )
        field = "identity" if self.is_personal else "details"
        hashed = work.keep("identity_request" if self.is_personal else "request", file.name, kept)
        changes = self.try_out(work)
        request = CorrectionRequested(
            correction=file.next_id,
            action="command",
            command=self.name,
            requested_by=work.actor.name,
            reason=work.keep("reason", file.name, why),
            dispute=None,
            changes=changes,
            debts=correcting.debts_from(work, changes),
            **{field: hashed},  # type: ignore[arg-type]
        )
        work.record(file, request)
        waiting = {"correction": request.correction, "status": "pending"}
        return dict(self.reply_while_waiting(work)) | waiting

    def try_out(self, work: UnitOfWork) -> tuple[events.Change, ...]:
        """Carry it out on copies, so that a request which could only be refused is refused now."""
        copies: dict[str, Aggregate] = {}

        def load(kind: type[Aggregate], name: str) -> Aggregate:
            stream = kind.stream_of(name)
            if stream not in copies:
                copies[stream] = deepcopy(work.load(kind, name))
            return copies[stream]

        trial = UnitOfWork(work.context, load, work.actor, work.command_id, work.received, work.day)
        self.carry_out(trial)
        return _moved(trial)


def _moved(work: UnitOfWork) -> tuple[events.Change, ...]:
    return events.changes_of(event for _, _, event in work.events if isinstance(event, Posting))


def approve(work: UnitOfWork, file: Corrections, request: CorrectionRequested) -> None:
    """Carry out a command that was waiting, if it still does just what its preview showed."""
    kind = WAITING_COMMANDS[request.command or ""]
    if not work.actor.roles & kind.approvers:
        needed = " or ".join(sorted(kind.approvers))
        raise Refusal("wrong_approver", f"approving {kind.name} needs the role {needed}")
    if not kind.roles & set(work.load(Staff, request.requested_by).roles):
        raise Refusal("requester_gone", f"{request.requested_by} may no longer ask this; reject it")
    kept = json.loads(work.context.texts.content(request.details or request.identity or ""))
    command = kind(**kept["fields"])
    record_approval(work, file, request, command.controls_in_force(work))
    is_as_shown = command.differences(work) == kept["differences"]
    command.carry_out(work)
    if not is_as_shown or _moved(work) != request.changes:
        raise Refusal("preview_outdated", "things have changed; reject this and ask again")
    after_decision(work, request)


def after_decision(work: UnitOfWork, request: CorrectionRequested) -> None:
    if request.command:
        WAITING_COMMANDS[request.command].after_decision(work)


def record_approval(
    work: UnitOfWork,
    file: Corrections,
    request: CorrectionRequested,
    controls: Controls,
    debts_cancelled: tuple[events.Change, ...] = (),
) -> None:
    require_second_person(work, request.requested_by, controls)
    approval = events.CorrectionApproved(
        correction=request.correction,
        via_provider=work.actor.via_provider,
        undoes=request.undoes,
        debts=correcting.debts_from(work, request.changes),
        debts_cancelled=debts_cancelled,
    )
    work.record(file, approval)


def require_second_person(work: UnitOfWork, first: str, controls: Controls) -> None:
    if first == work.actor.name:
        raise Refusal("own_request", "somebody other than the person who asked must approve")
    if controls.provider_approvals and not work.actor.via_provider:
        raise Refusal(
            "provider_sign_in_needed",
            "a token cannot approve here; sign in to the console through the identity provider",
        )
