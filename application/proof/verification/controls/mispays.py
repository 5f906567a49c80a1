"""Each mispay agrees with its coup and its transfers, and had a second person if it needed one."""

from collections import Counter
from collections.abc import Iterator

from .....domain import ledger
from .....domain.corrections.events import CoupCorrected
from .....domain.events import Posting, Recorded
from .....domain.mispays import events
from .....domain.mispays.at_table import MispayPostedAtTable
from .....domain.mispays.events import MispayPosted, MispayRecorded, Mispays, MispayStatusChanged
from .....domain.refusal import Refusal
from .....domain.table.bank import HOUSE
from ....replay.mispays import fault_in
from ..coup_runs import coup_run, played_in
from .judged import Breach, Judged

#: The events that these checks look at.
EVENTS = (MispayRecorded, MispayStatusChanged, MispayPosted, MispayPostedAtTable, CoupCorrected)

#: The commands that leave a mispay in each status.
_COMMANDS = {
    "open": ("mispay.record", "mispay.reopen"),
    "put_right": ("mispay.put-right",),
    "written_off": ("mispay.write-off",),
    "taken_back": ("mispay.take-back",),
}


def mispays(command: Judged) -> Iterator[Breach]:
    steps: list[tuple[Recorded, MispayRecorded | MispayStatusChanged]] = [
        *command.of(MispayRecorded),
        *command.of(MispayStatusChanged),
    ]
    postings = [(one, event) for one, event in command.of(Posting) if event.kind == "mispay"]
    if len(steps) != 1:
        for recorded, _ in [*steps, *postings][:1]:
            yield recorded, "its command does not record or change exactly one mispay"
        return
    [(recorded, event)] = steps
    file = command.before(Mispays, recorded.stream.partition(":")[2])
    run = coup_run(command.snapshot, file.name) if isinstance(event, MispayRecorded) else []
    if fault := fault_in(recorded, file, played_in(command.snapshot, run), run):
        yield recorded, fault
        return
    held = file.latest[event.customer].excess() if event.customer in file.latest else 0
    file.fold(recorded)
    mispay, transfers = file.of(event.customer), [posting for _, posting in postings]
    if not _add_up(mispay.recorded, mispay.excess() - held, transfers):
        yield recorded, "its transfers do not move the difference between the person and the banker"
    sides = [side for posting in transfers for side in (posting.debit, posting.credit)]
    in_account = any(side.startswith(("account:", "debt:")) for side in sides)
    needs_two = in_account or mispay.status == "written_off"
    if needs_two and not command.approves(*_COMMANDS[mispay.status]):
        yield recorded, "it needed a second person"


def _add_up(mispay: MispayRecorded, gain: int, transfers: list[Posting]) -> bool:
    table = mispay.coup.partition("-")[0]
    if not transfers:  # Nothing is posted between two people who have both left with chips.
        return not gain or mispay.banker != HOUSE

    def is_held_by(who: str, account: str) -> bool:
        if who == HOUSE:
            return account == ledger.CORRECTIONS or account.startswith(f"bank:{table}:")
        own = [ledger.stack(table, who), ledger.account(who), ledger.debt(who), ledger.CHIPS]
        bank = [ledger.bank(table, mispay.tenure)] if who == mispay.banker else []
        return account in own + bank

    payer, payee = (mispay.banker, mispay.customer)[:: 1 if gain > 0 else -1]
    moved = Counter[bool]()
    for posting in transfers:
        is_about_it = (vars(posting)["coup"], vars(posting)["customer"]) == (
            mispay.coup,
            mispay.customer,
        )
        is_between = is_held_by(payer, posting.debit) and is_held_by(payee, posting.credit)
        moved[is_about_it and is_between] += posting.amount
    return moved == {True: abs(gain)}


def nobody_paid_twice(command: Judged) -> Iterator[Breach]:
    for recorded, event in command.of(CoupCorrected):
        try:
            parties = (change.party for change in event.changes)
            events.require_correctable(command.before(Mispays, event.coup), parties)
        except Refusal as refusal:
            yield recorded, f"the rules refuse this correction ({refusal})"
