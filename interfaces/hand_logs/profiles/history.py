"""The records of one or more files as one history, in which each round and bet counts once."""

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from typing import Any, NamedTuple

from ....application.hand_logs.checker import Verdict
from ....application.hand_logs.entries import Entry, Finding
from ....application.hand_logs.wagers import plain_amount
from ....application.plurals import counted
from ....domain.refusal import BadInput
from ...spreadsheets.sheet import quoted
from ..money import unread_names
from ..words import Vocabulary
from .profile import Profile
from .records import Record, Ticket

_PASSED_OVER = {
    "other_game": "Other games, passed over",
    "void": "Void, and not judged",
    "reversal": "Reversed or reversing, and not judged",
    "unsettled": "Unsettled or without a result, and not judged",
}
_WAITING = ("unsettled", "no_result")
_REASONS_SHOWN = 10
_DAY = re.compile(r"[ T]\d\d?:")
_SUM = re.compile("(?i)total|sum")


class _Listed(NamedTuple):
    record: Record
    ticket: Ticket


class History:
    def __init__(
        self,
        profile: Profile,
        records: list[Record],
        empty_files: list[str],
        unread_keys: set[str],
        words: Vocabulary,
    ) -> None:
        self._words = words
        self._unread = unread_names(sorted(k for k in unread_keys if not _SUM.search(k)), words)
        self.profile, self._records, self._empty_files = profile, records, empty_files
        self._rounds: dict[tuple[str, str], list[_Listed]] = {}
        self._faults: list[Entry] = []
        self._passed_over: dict[str, Counter[str]] = {state: Counter() for state in _PASSED_OVER}
        self._repeats = 0
        reversed_ids = {record.reverses for record in records} - {""}
        for listed in self._once_each():
            record, ticket = listed
            if ticket.state == "settled" and ticket.id in reversed_ids:
                self._passed_over["reversal"]["a later record reverses it"] += 1
            elif ticket.state == "settled":
                self._rounds.setdefault((record.table, record.round_id), []).append(listed)
            else:
                self._pass_over(record, ticket)
        self._refuse_misfits()
        self._reused_shoes = _reused_shoes(self._rounds.values())

    def entries(self) -> Iterator[Entry]:
        """For the checker: each round's coup, followed by its bets."""
        for tickets in self._rounds.values():
            yield from self._entries_of(tickets)
        yield from self._faults

    def round_entries(self, file: str, row: int) -> Iterator[Entry]:
        """The entries of one record, after its round's coup, wherever that was first listed."""
        for record in self._records:
            if (record.file, record.row) != (file, row):
                continue
            tickets = self._rounds.get((record.table, record.round_id), [])
            for entry in self._entries_of(tickets) if tickets else ():
                if not entry.continues or (entry.file, entry.row) == (file, row):
                    entry.row = row
                    yield entry
        yield from (entry for entry in self._faults if (entry.file, entry.row) == (file, row))

    def reading(self, verdict: Verdict) -> dict[str, Any]:
        """How the files were read. Adds the money that was not read to the verdict."""
        notes = self._notes()
        if verdict.coverage.overlooked_money and self._has_unknown_spot():
            notes.append(
                "Some bets are on spots that the profile does not know. Give --word CODE=SPOT, or "
                "--word CODE=unchecked to leave them out."
            )
        if self._unread:
            why = f"the profile does not read {self._unread}"
            verdict.coverage.unread.append(("payouts", why))
            verdict.coverage.overlooked_money = True
            notes.append(
                "The history holds money that was not read. Describe it in a profile, or leave "
                "it out with --word NAME=unchecked."
            )
        for why, count in self._passed_over["other_game"].items():
            game = why.rpartition(" is ")[2]
            if "baccarat" in game.lower():
                why = f"{quoted(game)} is a baccarat that the profile does not describe"
                verdict.coverage.unread.append(("payouts", f"{why} ({counted(count, 'record')})"))
                verdict.coverage.overlooked_money |= self._words.own(game) != "unchecked"
        counts = {state: reasons.total() for state, reasons in self._passed_over.items()}
        return {
            "format": "a history of records",
            "columns": {},
            "ignored_columns": [],
            "notes": notes,
            "passed_over": counts | {"repeat": self._repeats},
        }

    def _has_unknown_spot(self) -> bool:
        tickets = (ticket for listed in self._rounds.values() for _, ticket in listed)
        return any(bet.spot is None for ticket in tickets for bet in ticket.bets)

    def _pass_over(self, record: Record, ticket: Ticket) -> None:
        state = "unsettled" if ticket.state in _WAITING else ticket.state
        self._passed_over[state][ticket.why] += 1
        if ticket.moved_money:
            entry = _bet_entry(record, ticket, ticket.id)
            entry.unchecked = f"a bet was won or lost, but {ticket.why}"
            self._faults.append(entry)
        for bet in ticket.bets:
            entry, net = _bet_entry(record, ticket, bet.id or ticket.id), plain_amount(bet.net)
            message = f"A void bet's stake comes back, for a net of 0.00, but its net is {net}"
            entry.faults = (Finding(record.row, "wrong_payout", message, owed="0.00", paid=net),)
            self._faults.append(entry)

    def _notes(self) -> list[str]:
        notes = []
        for state, reasons in self._passed_over.items():
            told = [f"{why}: {count:,}" for why, count in reasons.most_common(_REASONS_SHOWN)]
            if told:
                count = counted(reasons.total(), "record")
                notes.append(f"{_PASSED_OVER[state]}: {count} ({'; '.join(told)}).")
        if self._repeats:
            notes.append(f"Listed again, and counted once: {counted(self._repeats, 'record')}.")
        if self._empty_files:
            notes.append(f"Pages with no records: {', '.join(self._empty_files)}.")
        return notes

    def _entries_of(self, tickets: list[_Listed]) -> Iterator[Entry]:
        record = next((each.record for each in tickets if each.record.result), tickets[0].record)
        coup = Entry(record.row, file=record.file, round_id=record.round_id, table=record.table)
        coup.shoe, coup.time = record.place.shoe, record.place.time
        if (record.table, coup.shoe) in self._reused_shoes and coup.time:
            coup.shoe += f" on {_DAY.split(coup.time)[0]}"
        coup.coup = record.place.number or record.round_id
        if result := record.result:
            coup.player, coup.banker, coup.had_cards = result.player, result.banker, True
            coup.player_total, coup.banker_total = result.player_total, result.banker_total
            coup.winner = result.winner
            coup.faults = tuple([Finding(record.row, *fault) for fault in result.faults])
        yield coup
        for record, ticket in tickets:
            for bet in ticket.bets:
                entry = _bet_entry(record, ticket, bet.id or ticket.id)
                entry.wager = bet.wager()
                if entry.wager is None:
                    entry.unchecked = f"the profile does not know the spot {quoted(bet.code)}"
                    entry.waived = self._words.own(bet.code) == "unchecked"
                yield entry
            if ticket.wrong_totals:
                entry = _bet_entry(record, ticket, ticket.id)
                entry.faults = (Finding(record.row, "wrong_payout", ticket.wrong_totals),)
                yield entry

    def _once_each(self) -> Iterator[_Listed]:
        first: dict[Hashable, _Listed] = {}
        first_result: dict[tuple[str, str], Record] = {}
        for key, listed in self._keyed():
            record, ticket = listed
            if record.result:
                earlier = first_result.setdefault((record.table, record.round_id), record)
                if earlier.result != record.result and ticket is record.tickets[0]:
                    self._differs(
                        record, "", "The round has other cards or another result", earlier
                    )
            before = first.setdefault(key, listed)
            if before is listed:
                continue
            states = {before.ticket.state, ticket.state}
            if states == {"settled", "void"}:
                # Nothing says which came last. What was paid is judged, and the void is counted.
                void, first[key] = (
                    (before, listed) if ticket.state == "settled" else (listed, before)
                )
                why = f"{void.ticket.why}, but also listed as settled"
                self._pass_over(void.record, void.ticket._replace(why=why))
                continue
            self._repeats += 1
            if states == {"settled"} and _terms(before) != _terms(listed):
                what = f"{ticket.customer}'s bet" if ticket.customer else "The record"
                self._differs(record, ticket.id, f"{what} has other terms", before.record)
            elif before.ticket.state in _WAITING and not (
                before.ticket.moved_money and ticket.state in _WAITING
            ):
                first[key] = listed
        return iter(first.values())

    def _keyed(self) -> Iterator[tuple[Hashable, _Listed]]:
        """Each ticket, with a key that is the same wherever the ticket is listed again."""
        bets = self.profile.bets
        holds_whole_round = not bets or bool(bets.groups or bets.each)
        alike: Counter[Hashable] = Counter()
        for record in self._records:
            if record.misfit:
                message = f"The record cannot be read: {record.misfit}"
                self._faults.append(_fault(record, "bad_record", message))
                continue
            if alike and (holds_whole_round or record.row == 1):
                alike.clear()
            for ticket in record.tickets:
                if ticket.state == "other_game":
                    self._passed_over["other_game"][ticket.why] += 1
                    continue
                key: Hashable = (ticket.id, "reversal") if ticket.state == "reversal" else ticket.id
                if not ticket.id:
                    terms = None if holds_whole_round else ticket.bets
                    key = (record.table, record.round_id, ticket.customer, terms)
                    alike[key] += 1
                    key = (key, alike[key])
                yield key, _Listed(record, ticket)

    def _differs(self, record: Record, bet_id: str, what: str, earlier: Record) -> None:
        where = f"row {earlier.row}" + (f" of {earlier.file}" if earlier.file else "")
        entry = _fault(record, "differing_repeat", f"{what} in {where}, and only that is judged")
        entry.continues, entry.faults = True, (entry.faults[0]._replace(bet_id=bet_id),)
        self._faults.append(entry)

    def _refuse_misfits(self) -> None:
        """One bad record is a finding. When most are bad, the profile does not fit the file."""
        read = [record for record in self._records if record.misfit or record.result]
        bad = [r for r in read if r.misfit or (r.result and not r.result.player)]
        if bad and 2 * len(bad) > len(read) and (len(bad) > 1 or bad[0].misfit):
            first = bad[0]
            why = first.misfit or (first.result.faults[0][1] if first.result else "")
            where = f"row {first.row}" + (f" of {first.file}" if first.file else "")
            raise BadInput(
                "profile_mismatch",
                f"the profile {self.profile.name} does not fit {len(bad):,} of "
                f"{counted(len(read), 'record')} ({where}: {why}); give another with --profile",
            )
        if not any(record.result for tickets in self._rounds.values() for record, _ in tickets):
            said = " ".join(self._notes()) or "Its records have no cards."
            raise BadInput(
                "no_coups",
                f"read by the profile {self.profile.name}, the history has no settled baccarat "
                f"coup with cards. {said.removesuffix('.')}",
            )


def _terms(listed: _Listed) -> Hashable:
    record, ticket = listed
    bets = frozenset(Counter(ticket.bets).items())
    whose = (record.table, record.round_id, ticket.customer, ticket.currency)
    return whose, bets, ticket.wrong_totals


def _fault(record: Record, rule: str, message: str) -> Entry:
    faults = (Finding(record.row, rule, message),)
    return Entry(record.row, faults=faults, file=record.file, round_id=record.round_id)


def _reused_shoes(rounds: Iterable[list[_Listed]]) -> set[tuple[str, str]]:
    """The shoes in which two rounds have one number: their vendor counts shoes afresh each day."""
    records = (tickets[0].record for tickets in rounds)
    places = Counter((r.table, r.place.shoe, r.place.number) for r in records if r.place.number)
    return {(table, shoe) for (table, shoe, _), count in places.items() if shoe and count > 1}


def _bet_entry(record: Record, ticket: Ticket, bet_id: str) -> Entry:
    return Entry(
        record.row,
        continues=True,
        customer=ticket.customer,
        currency=ticket.currency,
        file=record.file,
        round_id=record.round_id,
        bet_id=bet_id,
    )
