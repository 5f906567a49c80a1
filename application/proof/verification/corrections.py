"""Checks that each correction had two people, was applied once, and was posted as requested."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import Any

from ....domain import ledger
from ....domain.accounts.imports import DebtBroughtForward
from ....domain.corrections import events as fix
from ....domain.corrections import undoing
from ....domain.corrections.events import CorrectionRequested, Corrections, CoupCorrected
from ....domain.corrections.history import corrections_from, coups_of
from ....domain.corrections.reversals import is_reversible, place_of
from ....domain.events import Posting, Recorded
from ....domain.refusal import CroupierError
from ....domain.table.chip_events import CashDropped
from ....domain.table.coup_events import CoupOpened, CoupSettled
from ....domain.venue.venue import VenueCreated
from ....infrastructure.errors import DamagedLog
from ...replay.corrections import check_corrections
from ...replay.dossier import Dossier, expect
from . import undos
from .coup_runs import coup_run
from .findings import Report
from .source import Source
from .stretch import Stretch

_IN_PLAY = ("stack:", "wager:", "bank:")


def _nets(changes: Iterable[tuple[str, int]]) -> dict[str, int]:
    nets = Counter[str]()
    for account, amount in changes:
        nets[ledger.party_of(account)] += amount
    return {party: amount for party, amount in nets.items() if amount}


def _moved(postings: Iterable[Any]) -> dict[str, int]:
    return _nets(
        side
        for p in postings
        for side in zip(fix.parties_to(p), (-p.amount, p.amount), strict=True)
    )


def _asked(changes: Iterable[fix.Change]) -> dict[str, int]:
    return _nets((change.party, change.amount) for change in changes)


def _keyed_transfer(request: CorrectionRequested) -> str | None:
    """The transfer that a request reverses, or whose reversal it undoes."""
    return {"reverse": request.reverses, "undo": request.restores}.get(request.action)


def _fault_in_debts(approval: fix.CorrectionApproved, command: list[Recorded]) -> str | None:
    postings = [
        one.event
        for one in command
        if isinstance(one.event, Posting)
        and not isinstance(one.event, fix.WriteOffPosted | DebtBroughtForward)
    ]
    made = _nets((one.debit, one.amount) for one in postings if one.debit.startswith("debt:"))
    paid = _nets((one.credit, one.amount) for one in postings if one.credit.startswith("debt:"))
    stated = _asked(approval.debts or ()), _asked(approval.debts_cancelled)
    if approval.debts is not None and (made, paid) != stated:
        return "its transfers do not make or cancel the debts that it states"
    return None


class CorrectionChecks:
    def __init__(
        self, snapshot: Source, stretch: Stretch, charter: VenueCreated, report: Report
    ) -> None:
        self._snapshot, self._stretch = snapshot, stretch
        self._charter, self._findings, self._notes = charter, report.findings, report.notes
        #: The events of each coup that is corrected in this stretch.
        self._runs: dict[str, list[Recorded]] = {}
        self._files: dict[str, Corrections] = {}

    def file(self, subject: str) -> Corrections:
        """The requests and verdicts about a subject so far."""
        if subject not in self._files:
            file = self._files[subject] = Corrections(name=subject)
            for recorded in self._snapshot.history(file.stream) if self._stretch.start else ():
                if recorded.position <= (self._stretch.after or 0):
                    file.fold(recorded)
        return self._files[subject]

    def is_corrected(self, coup: str) -> bool:
        """Whether a correction of it stands at the end of the log, even after this stretch."""
        history = self._snapshot.history(Corrections.stream_of(coup)) if coup.isprintable() else []
        return corrections_from(coup, history).standing is not None

    def _was_settled(self, coup: str, before: int) -> bool:
        run = self._runs.get(coup) or coup_run(self._snapshot, coup)
        if run and type(run[-1].event) is CoupSettled and run[-1].position < before:
            self._runs[coup] = run
        return coup in self._runs

    def check(self, command: list[Recorded]) -> CorrectionRequested | None:
        """Check one command's correction events. Returns the request that it approves, if any."""
        events = [recorded for recorded in command if recorded.stream.startswith("corrections:")]
        if not events:
            return None
        first, rest, approved = events[0], events[1:], None
        name = first.stream.partition(":")[2]
        file = self.file(name)
        event, request, wrong = first.event, file.pending, None
        if isinstance(event, CorrectionRequested):
            wrong = self._fault_in_request(file, first, event)
        elif not isinstance(event, fix.CorrectionApproved | fix.CorrectionRejected):
            rest = events
        elif request is None or request.correction != event.correction:
            wrong = f"correction {event.correction} is not waiting for a decision"
        elif isinstance(event, fix.CorrectionApproved):
            if request.requested_by == first.actor:
                wrong = f"{first.actor} approves their own request"
            if request.action == "command":
                self._check_carried_out(request, first, command)
                rest = []
            elif not (_keyed_transfer(request) or "cage.").startswith("cage."):
                # Its transfer is an event of the table, so nothing may follow in this stream.
                self._check_carried_out(request, first, command)
            else:
                self._check_applied(name, request, first, rest)
                rest = []
            wrong = wrong or _fault_in_debts(event, command)
            wrong = wrong or undos.fault_in_approval(self._snapshot, request, event, command)
            approved = request
        if wrong:
            self._findings.at(first, "bad_correction", wrong)
        if rest:
            self._findings.at(rest[0], "bad_correction", "no approval in its command calls for it")
        if rest is not events:
            file.fold(first)
        return approved

    def _check_carried_out(
        self, request: CorrectionRequested, approval: Recorded, command: list[Recorded]
    ) -> None:
        postings = (one.event for one in command if isinstance(one.event, Posting))
        if fix.changes_of(postings) != request.changes:
            wrong = f"the transfers of request {request.correction} are not what was asked for"
            self._findings.at(approval, "bad_correction", wrong)

    def _fault_in_request(
        self, file: Corrections, recorded: Recorded, request: CorrectionRequested
    ) -> str | None:
        asked = _asked(request.changes)
        if request.requested_by != recorded.actor:
            return f"{recorded.actor} asks in the name of {request.requested_by}"
        if file.pending or request.correction != file.next_id:
            return f"correction {request.correction} is out of turn"
        if request.action == "undo":
            return self._fault_in_undo(file, request)
        if request.undoes or request.restores or request.refunds:
            return "only an undo takes a correction back"
        if request.action == "reverse":
            return self._fault_in_reversal(file, request.reverses or "", asked)
        against = {"adjust": ledger.ADJUSTMENTS, "write_off": ledger.WRITE_OFFS}.get(request.action)
        if request.marker and request.action != "write_off":
            return "only a write-off names a marker"
        party = ledger.marker(file.name) if request.marker else file.name
        if against and asked.keys() != {party, against}:
            return f"it is not between {party} and {against}"
        return None

    def _fault_in_undo(self, file: Corrections, request: CorrectionRequested) -> str | None:
        try:
            return undos.fault_in_request(self._snapshot, file, request)
        except (CroupierError, LookupError, ValueError) as refusal:
            return f"the rules refuse this undo ({refusal})"

    def _fault_in_reversal(
        self, file: Corrections, transfer: str, asked: dict[str, int]
    ) -> str | None:
        posting = None
        if re.fullmatch(rf"(cage\.)?{re.escape(file.name)}\.[0-9]{{1,15}}", transfer):
            kind, name, version = place_of(transfer)
            found = self._snapshot.history(kind.stream_of(name), version, version)
            posting = found[0].event if found else None
        if not is_reversible(posting):
            return f"{transfer} is not a cage transfer, fill or credit of {file.name}"
        if posting.transfer != transfer or transfer in file.reversed:
            return f"{transfer} has been reversed already"
        if isinstance(posting, CashDropped) and ledger.CHIPS in asked:
            # They have walked away with the chips. The table's referee judges whether that is so.
            posting = posting.model_copy(update={"credit": ledger.CHIPS})
        if asked != {party: -amount for party, amount in _moved([posting]).items()}:
            return f"it is not the reverse of {transfer}"
        return None

    def _check_applied(
        self, subject: str, request: CorrectionRequested, approval: Recorded, rest: list[Recorded]
    ) -> None:
        # An undo has the same parts as the correction that it undoes.
        target = self.file(subject).approved.get(request.undoes or "", request)
        kind = undoing.POSTED_AS.get(target.action, fix.CorrectionPosted)
        asked = _asked(request.changes)
        for recorded in rest:
            if wrong := self._fault_in_part(subject, request, target.action, recorded):
                self._findings.at(recorded, "bad_correction", wrong)
        postings = [recorded for recorded in rest if isinstance(recorded.event, kind)]
        coups = [recorded.event for recorded in rest if isinstance(recorded.event, CoupCorrected)]
        if _moved(recorded.event for recorded in postings) != asked:
            wrong = f"the transfers of correction {request.correction} are not what was asked for"
            self._findings.at((postings or [approval])[0], "bad_correction", wrong)
        elif kind is fix.CorrectionPosted and (
            not coups or _asked(change for coup in coups for change in coup.changes) != asked
        ):
            wrong = f"the coups of correction {request.correction} do not come to what was asked"
            self._findings.at(approval, "bad_correction", wrong)
        elif target.action == "unwind":
            self._check_whole_shoe(subject, request, approval, {coup.coup for coup in coups})
        elif request.undoes and kind is fix.CorrectionPosted:
            for unwinding in self.file(subject.rpartition("-")[0]).in_force("unwind"):
                wrong = f"it restores a coup of the shoe that {unwinding.correction} unwound"
                self._findings.at(approval, "bad_correction", wrong)

    def _check_whole_shoe(
        self, shoe: str, request: CorrectionRequested, approval: Recorded, corrected: set[str]
    ) -> None:
        """An unwinding leaves no coup standing, and its undo puts back all that it voided."""

        def is_left_out(file: Corrections) -> bool:
            if request.undoes:
                return request.undoes in file.settlements
            return not (file.standing and file.standing.void)

        try:
            settled = [coup for coup, played in coups_of(self._snapshot.history, shoe) if played]
        except (LookupError, ValueError):
            wrong = f"the coups of {shoe} cannot be found among its table's events"
            self._findings.at(approval, "bad_correction", wrong)
            return
        for coup in (coup for coup in settled if coup not in corrected):
            history = self._snapshot.history(Corrections.stream_of(coup))
            earlier = (one for one in history if one.position < approval.position)
            if not is_left_out(corrections_from(coup, earlier)):
                continue
            wrong = f"correction {request.correction} of the whole shoe leaves out {coup}"
            if is_left_out(corrections_from(coup, history)):
                self._findings.at(approval, "bad_correction", wrong)
            else:
                self._notes.at(approval, "corrected", f"{wrong}, which has since been corrected")

    def _fault_in_part(
        self, subject: str, request: CorrectionRequested, action: fix.Kind, recorded: Recorded
    ) -> str | None:
        event, kind = recorded.event, undoing.POSTED_AS.get(action, fix.CorrectionPosted)
        name = recorded.stream.partition(":")[2]
        about = name.rpartition("-")[0] if action == "unwind" else name
        if about == subject and getattr(event, "correction", None) == request.correction:
            if isinstance(event, kind):
                if event.debit.startswith(_IN_PLAY) or event.credit.startswith(_IN_PLAY):
                    return "a correction never moves money that is on a table"
                return None
            if isinstance(event, CoupCorrected) and kind is fix.CorrectionPosted:
                settled = event.coup == name and self._was_settled(name, recorded.position)
                return None if settled else f"there is no settled coup {event.coup} to correct"
        return f"it is no part of correction {request.correction}, which its command approves"

    def finish(self) -> None:
        """Calculate each corrected coup again, from the log and not from the index."""
        for coup, run in self._runs.items():
            try:
                faults = check_corrections(self._dossier(coup, run))
            except (DamagedLog, LookupError, ValueError):
                wrong = f"the corrections of {coup} cannot be worked out from its events"
                self._findings.add(None, "bad_correction", wrong)
                continue
            for recorded, wrong in faults:
                if self._stretch.holds(recorded.position):
                    self._findings.at(recorded, "bad_correction", wrong)

    def _dossier(self, coup: str, run: list[Recorded]) -> Dossier:
        history, stream = self._snapshot.history, run[0].stream
        opened = expect(run[0], CoupOpened)
        of_shoe = history(Corrections.stream_of(coup.rpartition("-")[0]))
        return Dossier(
            charter=self._charter,
            rules=history(stream, opened.rules_version, opened.rules_version)[0],
            shoe=history(stream, opened.shoe_version, opened.shoe_version)[0],
            prelude=[],
            run=run,
            corrections=of_shoe + history(Corrections.stream_of(coup)),
        )
