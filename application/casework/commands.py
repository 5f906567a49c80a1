"""Casework's commands, for ``Casework.do``. Programs import them from here."""

from .case_commands import (
    AddToCase,
    AssignCase,
    NoteCase,
    OpenCase,
    RemoveFromCase,
    SetCaseDeadline,
)
from .cash_reports.commands import (
    RecordAmendment,
    RecordFiling,
    SetCashLimits,
    SetFiler,
    TakeBackFiling,
)
from .decision_commands import (
    ConfirmDecision,
    DecideCase,
    RecordCaseFiling,
    ReopenCase,
    SendDecisionBack,
    WithdrawDecision,
)
from .review_commands import DismissAlert, RestoreAlert
from .upkeep import ExplainLoss, FinishErasures

__all__ = [
    "AddToCase",
    "AssignCase",
    "ConfirmDecision",
    "DecideCase",
    "DismissAlert",
    "ExplainLoss",
    "FinishErasures",
    "NoteCase",
    "OpenCase",
    "RecordAmendment",
    "RecordCaseFiling",
    "RecordFiling",
    "RemoveFromCase",
    "ReopenCase",
    "RestoreAlert",
    "SendDecisionBack",
    "SetCaseDeadline",
    "SetCashLimits",
    "SetFiler",
    "TakeBackFiling",
    "WithdrawDecision",
]
