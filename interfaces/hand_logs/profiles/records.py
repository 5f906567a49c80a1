"""One record of a history, read as a profile says."""

import re
from contextlib import suppress
from dataclasses import dataclass
from sys import intern
from typing import Any, Literal, NamedTuple

from ..words import Vocabulary
from . import profile
from .bets import Bet, BetReader, objects
from .conditions import condition, first_to_hold
from .coups import CoupReader, Place, Result
from .paths import Misfit, getter, text

State = Literal["settled", "other_game", "reversal", "void", "unsettled", "no_result"]

_KEY = re.compile(r'"(\w{1,40})\\*"\s*:')


class Ticket(NamedTuple):
    """One customer's part of a record. A record without customers has one, with no bets."""

    state: State
    #: The condition that gave the state.
    why: str = ""
    id: str = ""
    customer: str = ""
    currency: str = ""
    #: On a void ticket, only those whose stake did not come back.
    bets: tuple[Bet, ...] = ()
    #: How the record's totals differ from the sums of its bets.
    wrong_totals: str = ""
    #: It was won or lost, though it has no result.
    moved_money: bool = False


@dataclass(slots=True)
class Record:
    table: str = ""
    round_id: str = ""
    place: Place = Place("", "", "")  # noqa: RUF009
    result: Result | None = None
    tickets: tuple[Ticket, ...] = ()
    #: The id of the ticket that this record cancels.
    reverses: str = ""
    #: Why the record cannot be read.
    misfit: str = ""
    file: str = ""
    row: int = 0


class RecordReader:
    def __init__(
        self, described: profile.Profile, decimal_mark: str | None, words: Vocabulary
    ) -> None:
        record, coup, bets = described.record, described.coup, described.bets
        if record is None or coup is None:
            raise ValueError(f"the profile {described.name} does not describe a history")
        self._coup = CoupReader(coup, described.cards)
        self._bets = BetReader(bets, decimal_mark, words) if bets else None
        self._void_returns_stake = bool(bets and bets.void_returns_stake)
        #: Where the profile describes no bets, the records' keys, which show if they hold any.
        self.keys: set[str] = set()
        self._groups = getter(bets.groups) if bets and bets.groups else None
        self._bets_expected = condition(bets.expected if bets else [])
        self._id_path = " and ".join(coup.id)
        self._cards_path = coup.cards or coup.player[0]
        self._reverses = getter(record.reverses)
        self._without_cards = condition(record.without_cards)
        states: dict[State, list[profile.Condition]] = {
            "other_game": record.other_game,
            "reversal": record.reversal,
            "void": record.void,
            "unsettled": record.unsettled,
            "no_result": record.no_result,
        }
        self._state = first_to_hold(states, "settled")

    def read(self, fields: dict[str, Any]) -> Record:
        record = Record()
        try:
            self._fill(record, fields)
        except Misfit as misfit:
            record.misfit = str(misfit)
        return record

    def _fill(self, record: Record, fields: dict[str, Any]) -> None:
        state, why = self._state(fields)
        if state == "other_game":
            record.tickets = (Ticket(state, why),)
            return
        if self._bets is None:
            self._note_keys(fields)
        record.table, record.round_id = self._coup.ids(fields)
        if state == "reversal":
            record.reverses = text(self._reverses(fields))
        parts: list[tuple[dict[str, Any], dict[str, Any], State, str]] = []
        if self._groups:
            if (
                state == "settled"
                and self._groups(fields) is None
                and (sign := self._bets_expected(fields)[1])
            ):
                raise Misfit(f"{sign}, but it lists no bets")
            groups = objects(self._groups, fields)
            scopes = [fields | {k: v for k, v in g.items() if v is not None} for g in groups]
            parts = [(g, s, *self._state(s)) for g, s in zip(groups, scopes, strict=True)]
        if state == "settled" or any(each == "settled" for _, _, each, _ in parts):
            if not record.round_id:
                raise Misfit(f"it has no {self._id_path}")
            record.place = self._coup.place(fields)
            record.result = self._coup.result(fields, record.table)
            if record.result is None and not self._without_cards(fields)[0]:
                raise Misfit(f"it has no cards in {self._cards_path}")
        if not self._groups:
            record.tickets = (self._ticket(record.result, fields, fields, state, why),)
            return
        tickets = [self._ticket(record.result, *part) for part in parts]
        if all(ticket.state != state for ticket in tickets):
            tickets.append(Ticket(state, why))
        record.tickets = tuple(tickets)

    def _note_keys(self, value: Any) -> None:
        if type(value) is dict:
            self.keys.update(value)
            value = value.values()
        for inner in value:
            if type(inner) in (dict, list):
                self._note_keys(inner)
            elif type(inner) is str and inner.startswith(("{", "[")):
                self.keys.update(_KEY.findall(inner))

    def _ticket(
        self,
        result: Result | None,
        holder: dict[str, Any],
        scope: dict[str, Any],
        state: State,
        why: str,
    ) -> Ticket:
        reader = self._bets
        if reader is None:
            return Ticket(state, why)
        name, customer = text(reader.id(holder)), intern(text(reader.customer(scope)))
        if state == "settled":
            bets, wrong_totals = reader.read(holder, scope, result)
        elif state == "void" and self._void_returns_stake:
            bets, wrong_totals = [], ""
            with suppress(Misfit):  # A void record need not give its amounts.
                bets = [bet for bet in reader.read(holder, scope, None)[0] if bet.net]
        else:
            moved = state == "no_result" and reader.moved_money(holder)
            return Ticket(state, why, name, customer, moved_money=moved)
        currency = intern(text(reader.currency(scope)))
        return Ticket(state, why, name, customer, currency, tuple(bets), wrong_totals)
