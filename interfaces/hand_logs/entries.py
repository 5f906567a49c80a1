"""A sheet's rows as entries for the checker. Rows that are skipped are listed in notes."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, islice
from typing import Self, cast

from ...application.hand_logs.coverage import Coverage
from ...application.hand_logs.entries import Entry, Finding, Wager, Winner
from ...domain.refusal import BadInput
from ..spreadsheets.amounts import Amounts
from ..spreadsheets.header_row import HeaderRow, header_key, named_columns
from ..spreadsheets.sheet import Row, quoted
from . import words
from .currencies import Currencies
from .hands import Hands, Unreadable
from .headers import meanings
from .money import holds_money, restates, unread_names
from .options import ROLES, AuditOptions
from .roles import lay_out

_SAMPLE = 2_000
_WAGER_ROLES = ("spot", "stake", "net", "returned")
_PROSE = re.compile(r"[^\W\d_]{4}|[\u4e00-\u9fff]{2}|^\W+$|^\s*(#|//)|^\W*(end|cut|fin)\W*$", re.I)
_UNREAD = (
    "The log holds money that was not read. Name its columns with --column, "
    "describe it in a --profile, or leave it out with --column stake=."
)
_MORE_UNREAD = (
    "The log holds more money than was checked. To leave it out, give --column unused=HEADER, "
    "or --word NAME=unchecked for another part of the file."
)


class Entries:
    """Iterate over it once. ``notes`` is complete only after that."""

    def __init__(self, found: HeaderRow, options: AuditOptions) -> None:
        self._found = found
        self._keys = [(at, key) for at, h in enumerate(found.headers) if (key := header_key(h))]
        rows = self._padded(found.sheet.rows())
        first = list(islice(rows, _SAMPLE))
        self._rows = chain(first, rows)
        sample = [row for _, row in first if row and not self._repeats_headers(row)]
        self._sample, self._more_rows, self._given = sample, len(first) == _SAMPLE, options.columns
        self._words = vocabulary = words.Vocabulary(options.words)
        self.layout = lay_out(found.headers, sample, options.columns, vocabulary)
        self._at = at = {role: self.layout.column(role) for role in ROLES}
        self._paid = max(at["net"], at["returned"])
        self._currencies = Currencies(found.headers, (at["stake"], self._paid))
        self._hands = Hands(self.layout, sample, options.card_codes)
        amounts = (row[column] for row in sample for column in (at["stake"], self._paid))
        self._amounts = Amounts(options.decimal_mark, amounts)
        remembered = lru_cache(maxsize=50_000, typed=True)
        self._winner, self._spot = remembered(vocabulary.winner), remembered(vocabulary.spot)
        self._total, self._blank = remembered(words.total), remembered(words.is_blank)
        self._amount = remembered(self._amounts.read)
        self._noted: dict[str, list[int]] = {}
        self._shoe, self._table, self._markers = "", "", 0
        self._marked = at["shoe"] < 0 and any(
            row and self._marks_a_shoe(row) and self._entry(0, row) is None for _, row in first
        )
        self._noted.clear()

    def __iter__(self) -> Iterator[Entry]:
        last, ended = Entry(0), True
        for number, row in self._rows:
            if row is None:
                fault = Finding(number, "bad_card", "The record is not valid, so it cannot be read")
                yield (last := Entry(number, faults=(fault,)))
                continue
            entry = self._entry(number, row)
            if entry is None:
                self._note_row("Not coups, and passed over", number)
                ended = ended or self._marks_a_shoe(row)
                self._shoe = _label(row[self._at["shoe"]]) or self._shoe
                continue
            if ended and self._marked:
                self._markers += 1
                self._shoe = str(self._markers)
            self._place(entry, row, last)
            if entry.had_cards or not entry.continues:
                last = entry
            ended = False
            yield entry

    def notes(self) -> list[str]:
        notes = [*self.layout.notes, *self._hands.notes]
        if self._amounts.assumed:
            notes.append(
                f"Amounts like {quoted(self._amounts.assumed)} were read as thousands. "
                "If they have three decimals, give --decimal-mark."
            )
        if self._marked:
            notes.append("Shoes were told apart by their marker rows, and numbered from 1.")
        return notes + [rows_note(what, rows) for what, rows in self._noted.items()]

    def report_unread(self, coverage: Coverage) -> None:
        """Adds the money that the file holds in columns and parts that have no role."""
        layout, headers, sample = self.layout, self._found.headers, self._sample
        wagers = [each.wager if each else None for each in self._sampled_entries(len(sample))]
        columns = [
            at
            for at in layout.free()
            if holds_money(headers[at], [row[at] for row in sample], more_rows=self._more_rows)
            and not restates([self._amount(row[at]) for row in sample], wagers)
        ]
        unused = {at for r, n in self._given if r == "unused" for at in named_columns(headers, n)}
        waived = any(not name and role in _WAGER_ROLES for role, name in self._given)
        if columns:
            coverage.unread.append(
                ("payouts", f"the money in {layout.listed(columns)} was not read")
            )
        if elsewhere := unread_names(self._found.sheet.names_elsewhere, self._words):
            coverage.unread.append(("payouts", f"another part of the file has {elsewhere}"))
        if not waived and (elsewhere or set(columns) - unused):
            coverage.overlooked_money = True
            layout.notes.insert(0, _UNREAD if self._paid < 0 else _MORE_UNREAD)

    def _sampled_entries(self, count: int) -> list[Entry | None]:
        """The first rows' entries, read without adding to the notes."""
        noted, self._noted = self._noted, {}
        entries = [self._entry(0, row) for row in self._sample[:count]]
        self._noted = noted
        return entries

    def _padded(self, rows: Iterable[Row]) -> Iterator[Row]:
        width = len(self._found.headers)
        for number, row in rows:
            if number > self._found.number and (row is None or any(map(str.strip, row))):
                yield number, row and [*row, *[""] * max(1, width + 1 - len(row))]

    def _repeats_headers(self, row: list[str]) -> bool:
        return bool(self._keys) and all(header_key(row[at]) == key for at, key in self._keys)

    def unless_unreadable(self) -> Self:
        """One bad row is a finding. When most are bad, it is the reading that is wrong."""
        rows = self._sample[:300]
        coups = [entry for entry in self._sampled_entries(len(rows)) if entry and entry.had_cards]
        faults = [entry.faults[0] for entry in coups if not entry.player and not entry.void]
        if len(faults) >= 5 and 10 * len(faults) > 9 * len(coups):
            raise BadInput(
                "unreadable_cards",
                f"hardly a row has two hands that can be read ({faults[0].message}); "
                "choose other columns with --column, give --card-codes, or write a --profile",
            )
        at = self._at["winner"]
        said = [row[at] for row in rows if not self._blank(row[at])]
        unknown = [text for text in said if not self._winner(text)]
        if len(unknown) > 1 and 2 * len(unknown) > len(said):
            listed = ", ".join(map(quoted, list(dict.fromkeys(unknown))[:5]))
            raise BadInput(
                "ambiguous_winners",
                f"{self.layout.listed([at])} holds {listed}; say what each means with "
                "--word TEXT=player, banker or tie, or choose another --column winner=HEADER",
            )
        return self

    def _entry(self, number: int, row: list[str]) -> Entry | None:
        entry, said = Entry(number), row[self._at["winner"]]
        winner = self._winner(said)
        try:
            entry.player, entry.banker = self._hands.read(row)
            entry.had_cards = bool(entry.player)
        except Unreadable as fault:
            if not winner and self._is_marker(row):
                return None
            entry.had_cards, entry.faults = True, (Finding(number, *fault.args),)
        entry.player_total = self._total(row[self._at["player_total"]])
        entry.banker_total = self._total(row[self._at["banker_total"]])
        if self._hands.hold_totals and entry.player:
            player, banker = self._hands.totals(row)
            entry.player_total = entry.player_total if player is None else player
            entry.banker_total = entry.banker_total if banker is None else banker
        counted = [entry.player_total is not None, entry.banker_total is not None]
        if not (entry.had_cards or all(counted) or (any(counted) and winner)):
            if not self._spot(row[self._at["spot"]]) and not self._has_stake(row):
                return None
            entry.continues = True
        elif winner == "void":
            entry.void = True
            self._note_row("Marked void, and not judged", number)
        else:
            entry.winner = cast("Winner | None", winner)
            self._check_result_cells(entry, row)
        if self._paid >= 0 and not entry.void:
            entry.wager, entry.currency = self._wager(entry, row), self._currencies.of(row)
        return entry

    def _has_stake(self, row: list[str]) -> bool:
        """A row of totals also has a sum of stakes, but it names no spot."""
        if self.layout.spots:
            named = any(row[self._at[role]].strip() for role in ("coup", "customer"))
        else:
            named = bool(row[self._at["spot"]].strip())
        staked = named and any(self._amount(row[at]) for (at,) in self.layout.slots("stake"))
        return staked and not any(map(words.is_marker, row))

    def _check_result_cells(self, entry: Entry, row: list[str]) -> None:
        said = row[self._at["winner"]]
        if entry.winner is None and not self._blank(said):
            _fault(entry, "wrong_winner", f"The winner {quoted(said)} is not Player, Banker or Tie")
        elif entry.winner is None and self._at["winner"] >= 0:
            self._note_row("No winner is recorded", entry.row)
        for name, count in (("player", entry.player_total), ("banker", entry.banker_total)):
            text = row[self._at[f"{name}_total"]]
            if count is None and not self._blank(text):
                _fault(entry, "wrong_total", f"{name.title()}'s total {quoted(text)} is not 0–9")
            elif count is None and not entry.had_cards:
                self._note_row("Only one total is recorded", entry.row)

    def _wager(self, entry: Entry, row: list[str]) -> Wager | None:
        named, staked, paid = row[self._at["spot"]], row[self._at["stake"]], row[self._paid]
        spot, beside = self._spot(named), []
        if self.layout.spots:
            cells = zip(self.layout.spots, self.layout.slots("stake"), strict=True)
            stakes = [(s, row[at]) for s, (at,) in cells if not self._blank(row[at])]
            stakes = [(s, text) for s, text in stakes if self._amount(text) != 0]
            # A stake that is not an amount comes first, and is reported below.
            stakes.sort(key=lambda each: (self._amount(each[1]) or 0) > 0)
            spot, staked = stakes[0] if stakes else (None, "")
            named, beside = spot or "", [(s, self._amount(text) or 0) for s, text in stakes[1:]]
        stake, net = self._amount(staked), self._amount(paid)
        if net is None and re.fullmatch(r"\W*[-–—]\W*", paid):
            net = 0  # The accounting format's zero.
        elif net is None and re.fullmatch(r"(?i)\W*push(ed)?\W*", paid):
            net = stake if self._at["returned"] >= 0 else 0
        if not stake and not net and (stake == 0 or self._blank(staked)):
            return None
        for text, amount in ((staked, stake), (paid, net)):
            if amount is None and not self._blank(text):
                _fault(entry, "wrong_payout", f"{quoted(text)} cannot be read as an amount")
                return None
        if stake is None or net is None or self._blank(named):
            self._note_row("Payout not checked, for want of a spot, stake or net", entry.row)
            entry.unchecked = "the row lacks a spot, a stake or a net"
        elif spot is None:
            self._note_row("Payout not checked: the spot is unknown (see --word)", entry.row)
            entry.unchecked = f"the spot {quoted(named)} is unknown"
            entry.waived = self._words.own(named) == "unchecked"
        elif stake < 0:
            _fault(entry, "wrong_payout", f"The stake {quoted(staked)} is negative")
        else:
            if self._at["returned"] >= 0:
                net -= stake + sum(further for _, further in beside)
            return Wager(spot, stake, net, beside=tuple(beside))
        return None

    def _place(self, entry: Entry, row: list[str], last: Entry) -> None:
        """A table or shoe that is named once holds for the rows below."""
        at = self._at
        entry.table = self._table = _label(row[at["table"]]) or self._table
        entry.shoe = self._shoe = _label(row[at["shoe"]]) or self._shoe
        entry.coup, entry.time = _label(row[at["coup"]]), _label(row[at["time"]])
        entry.customer = _label(row[at["customer"]])
        if entry.continues:
            entry.continues = entry.coup in ("", last.coup) and (
                entry.row == last.row or self._winner(row[at["winner"]]) in (None, last.winner)
            )
        elif self.layout.has_wagers and entry.player and entry.coup == last.coup:
            entry.continues = (entry.player, entry.banker) == (last.player, last.banker)

    def _is_marker(self, row: list[str]) -> bool:
        texts = [text for text in self._hands.texts(row) if not self._blank(text)]
        cards = [self._hands.cards.read(text) for text in texts]
        if sum(len(each or ()) for each in cards) >= 4:
            return False
        if any(map(words.is_marker, row)) or all(map(meanings, texts)):
            return True
        pieces = [piece for text in texts for piece in re.split(r"[\s,;]+", text[:200])]
        if sum(len(self._hands.cards.read(p) or ()) for p in pieces if len(p) > 1) >= 3:
            return False
        if all(re.fullmatch(r"[(\[].*[)\]]", text.strip()) for text in texts) and not any(cards):
            return True
        return self._repeats_headers(row) or (
            not any(cards) and any(_PROSE.search(text[:200]) for text in texts)
        )

    def _marks_a_shoe(self, row: list[str]) -> bool:
        return any(map(words.marks_a_shoe, row)) and not self._repeats_headers(row)

    def _note_row(self, what: str, number: int) -> None:
        self._noted.setdefault(what, []).append(number)


def rows_note(what: str, rows: Sequence[int]) -> str:
    more = f" and {len(rows) - 10:,} more" if len(rows) > 10 else ""
    return f"{what}: row{'s' * (len(rows) > 1)} {', '.join(map(str, rows[:10]))}{more}."


def _label(text: str) -> str:
    return text and text.strip()[:80].removesuffix(".0")


def _fault(entry: Entry, rule: str, message: str) -> None:
    entry.faults += (Finding(entry.row, rule, message),)
    if rule == "wrong_payout":
        entry.unchecked = "an amount cannot be used"
