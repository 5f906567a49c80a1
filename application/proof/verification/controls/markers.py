"""Two people set each credit line, each marker follows the rules, and no number is missed."""

from collections.abc import Iterator
from copy import deepcopy

from .....domain import ledger
from .....domain.accounts.account import Account
from .....domain.corrections.events import WriteOffPosted
from .....domain.events import Aggregate, Event, Posting, Recorded
from .....domain.markers import credit, postings
from .....domain.markers import marker as markers
from .....domain.markers.marker import Marker
from .....domain.refusal import Refusal
from .....domain.table.game import events_in
from .....domain.venue.venue import IdIssued, Register
from .judged import Breach, Judged

#: What the rules of credit record.
_DECIDED = frozenset(events_in(markers, postings)) - {
    postings.CreditLineSet,
    postings.MarkerIssuedAtTable,
    postings.MarkerReversedAtTable,
}
#: The events that these checks look at.
EVENTS = (*events_in(markers, postings), IdIssued)

_SERIES = Register.stream_of("marker")
_OWING = ledger.marker("")


def credit_lines(command: Judged) -> Iterator[Breach]:
    for recorded, event in command.of(postings.CreditLineSet):
        customer = recorded.stream.partition(":")[2]
        if not _is_approved(command, "marker.set-line", customer):
            yield recorded, "a credit line takes two people"
        account = command.account(customer)
        if account and account.is_barred and event.amount > account.credit_line:
            yield recorded, f"{customer} was excluded, or a likely match"


def _is_approved(command: Judged, name: str, customer: str) -> bool:
    request = command.approved
    return (
        request is not None
        and request.command == name
        and request.correction.partition(".")[0] == customer
        and request.requested_by != command.actor
    )


def _numbers_taken(command: Judged) -> list[tuple[Recorded, str]]:
    return [(one, event.id) for one, event in command.of(IdIssued) if one.stream == _SERIES]


def series(command: Judged) -> Iterator[Breach]:
    """A stream's versions are unbroken, so numbers are too if each follows the one before."""
    written = [one.stream for one, _ in command.of(markers.MarkerWritten)]
    for recorded, number in _numbers_taken(command):
        if number != (due := f"M{_number_before(command, recorded) + 1}"):
            yield recorded, f"the series of markers has a gap: {due} is due, not {number}"
        if Marker.stream_of(number) not in written:
            yield recorded, f"the series of markers has a gap: no marker has the number {number}"


def _number_before(command: Judged, recorded: Recorded) -> int:
    """A quarantined row may have taken the version before."""
    for version in range(recorded.version - 1, 0, -1):
        for earlier in command.snapshot.history(_SERIES, version, version):
            if isinstance(earlier.event, IdIssued) and earlier.event.id[1:].isdecimal():
                return int(earlier.event.id[1:])
    return 0


class _Again(credit.CreditSession):
    """Decides a stored command again, on copies, and keeps what it would record."""

    def __init__(self, command: Judged, account: Account) -> None:
        super().__init__(deepcopy(account), command.money, command.events[0].day)
        self._command = command
        self._numbers = [number for _, number in _numbers_taken(command)]
        self.due: list[tuple[str, Event]] = []

    def load(self, number: str) -> Marker:
        return self._command.before(Marker, number) if number.isalnum() else Marker(name=number)

    def next_number(self) -> str:
        if not self._numbers:
            raise Refusal("no_number", "it takes no number from the series of markers")
        return self._numbers.pop(0)

    def record(self, aggregate: Aggregate, event: Event) -> None:
        self.due.append((aggregate.stream, event))
        event.apply(aggregate)
        aggregate.version += 1


def markers_follow_the_rules(command: Judged) -> Iterator[Breach]:
    stored = [one for one in command.events if type(one.event) in _DECIDED]
    moves = [
        (one, posting)
        for one, posting in command.of(Posting)
        if type(posting) in _DECIDED or _customer_of(posting)
    ]
    if len(moves) != 1:
        for recorded in (stored or [one for one, _ in moves])[:1]:
            yield recorded, "a change to markers has exactly one transfer, and this has not"
        return
    [(recorded, posting)] = moves
    account = command.account(_customer_of(posting))
    if account is None:
        yield recorded, "it moves no marker of a customer who has an account"
        return
    session = _Again(command, account)
    try:
        _decide(command, session, recorded, posting)
    except Refusal as refusal:
        yield recorded, f"the rules of credit refuse this ({refusal})"
        return
    if session.due != [(one.stream, one.event) for one in stored]:
        yield recorded, "what its command records of markers is not what the rules of credit give"


def _customer_of(posting: Posting) -> str:
    sides = (side for side in (posting.debit, posting.credit) if side.startswith(_OWING))
    return next(sides, "").removeprefix(_OWING)


def _require_approval(command: Judged, name: str, session: _Again) -> None:
    if not _is_approved(command, name, session.account.name):
        raise Refusal("not_approved", "a reversal takes two people")


def _decide(command: Judged, session: _Again, recorded: Recorded, posting: Posting) -> None:
    """A table's own transfer is decided again with the rest of that table's events."""
    table = recorded.stream.partition(":")[2]
    match posting:
        case postings.MarkerIssuedAtCage():
            credit.issue_at_cage(session, posting.amount, posting.proceeds)
        case postings.MarkerIssuedAtTable():
            credit.require_credit(session, posting.amount)
            if posting.marker != session.next_number():
                raise Refusal("wrong_number", f"{posting.marker} is not the number that was taken")
            credit.issued_at_table(session, table, posting, posting.marker)
        case postings.MarkerRepaid():
            credit.repay(session, posting.marker, posting.amount, posting.tender, posting.reference)
        case postings.MarkerReversedAtCage():
            _require_approval(command, "marker.reverse", session)
            credit.reverse_at_cage(session, posting.marker, posting.taken_from)
        case postings.MarkerReversedAtTable():
            _require_approval(command, "marker.reverse", session)
            marker = credit.reversible(session, posting.marker)
            if (marker.terms.table, marker.owed) != (table, posting.amount):
                raise Refusal("wrong_marker", f"it is not the reverse of marker {marker.name}")
            credit.void(session, marker, posting.transfer)
        case postings.MarkerPaymentReversed():
            _require_approval(command, "marker.reverse-payment", session)
            credit.reverse_payment(session, posting.marker)
        case WriteOffPosted() if command.approved and command.approved.marker:
            amount = posting.amount if posting.debit == ledger.WRITE_OFFS else -posting.amount
            credit.written_off(session, command.approved.marker, amount, posting.transfer)
        case _:
            raise Refusal("not_a_marker", "it changes what is owed on markers, and names none")
