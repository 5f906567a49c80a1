"""One or more files that are read by their columns, as one log."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from typing import Any

from ...application.hand_logs.checker import Verdict
from ...application.hand_logs.coverage import Coverage
from ...application.hand_logs.entries import Entry
from ...application.plurals import counted
from ...domain.games.punto_banco.rules import PuntoBancoRules
from ...domain.refusal import BadInput
from ..spreadsheets.sheet import MAX_ROWS, check_limit
from .archives import Files
from .entries import rows_note
from .files import sheets
from .header_row import find_headers
from .options import AuditOptions
from .profiles.reading import lookalike
from .readings import read_entries

_FILES_NAMED = 3


class SheetLog:
    """``reading`` is complete only once the entries have been checked."""

    def __init__(self, files: Files, options: AuditOptions, rules: PuntoBancoRules) -> None:
        self._files, self._options, self._rules = files, options, rules
        self._several = len(files.names) > 1
        self._formats: list[str] = []
        self._columns: dict[str, list[str]] = {}
        self._ignored: list[str] = []
        #: Each note, with the files that it is about.
        self._notes: dict[str, list[str]] = {}
        self._unread = Coverage()
        self._seen: Counter[Hashable] = Counter()
        self._rows = self._repeats = 0

    def entries(self) -> Iterator[Entry]:
        for name, data in self._files:
            entries = self._file_entries(name, data)
            yield from self._once_each(name, entries) if self._several else entries

    def round_entries(self, file: str, row: int) -> Iterator[Entry]:
        """The entries of the file that holds the row."""
        for name, data in self._files:
            if name == file or not self._several:
                yield from self._file_entries(name, data)

    def reading(self, verdict: Verdict) -> dict[str, Any]:
        """How the files were read. Adds the money that was not read to the verdict."""
        if not (verdict.coups or verdict.totals_only or verdict.findings):
            taken = "; ".join(f"{role}: {', '.join(each)}" for role, each in self._columns.items())
            raise BadInput(
                "no_coups",
                f"no row has cards or totals in the columns taken ({taken}); see --column",
            )
        verdict.coverage.unread += dict.fromkeys(self._unread.unread)
        verdict.coverage.overlooked_money |= self._unread.overlooked_money
        notes = [self._about(names) + note for note, names in self._notes.items()]
        if verdict.unsettled and not self._several:
            what = "Payout not checked, since the log says too little of the cards"
            notes.append(rows_note(what, verdict.unsettled))
        if self._repeats:
            notes.append(f"Listed again, and counted once: {counted(self._repeats, 'row')}.")
        return {
            "format": "; ".join(self._formats[:_FILES_NAMED]),
            "columns": self._columns,
            "ignored_columns": self._ignored,
            "notes": notes,
        }

    def _file_entries(self, name: str, data: bytes) -> Iterator[Entry]:
        try:
            found = find_headers(sheets(data, name, self._options), self._options.columns)
            entries = read_entries(found, self._options, self._rules)
            yield from entries
        except BadInput as error:
            message = error.message
            if "columns" in error.code and not self._options.columns and (like := lookalike(data)):
                message = f"it has {like}'s fields, but is not their JSON or XML, and {message}"
            raise BadInput(error.code, f"{name}: " * self._several + message) from None
        entries.report_unread(self._unread)
        layout = entries.layout
        _extend(self._formats, [found.sheet.format])
        for role, headers in layout.taken().items():
            _extend(self._columns.setdefault(role, []), headers)
        _extend(self._ignored, [layout.name(i) for i in layout.free() if found.headers[i].strip()])
        for note in (*found.sheet.notes, *entries.notes()):
            self._notes.setdefault(note, []).append(name)

    def _once_each(self, name: str, entries: Iterable[Entry]) -> Iterator[Entry]:
        """Leaves out each coup that an earlier file has under the same number or time."""
        own: Counter[Hashable] = Counter()
        unnamed = False
        for group in _coups(entries):
            self._rows += len(group)
            check_limit(self._rows, MAX_ROWS, "rows")
            if group[0].coup or group[0].time:
                own[key := tuple(map(_content, group))] += 1
                if own[key] <= self._seen[key]:
                    self._repeats += len(group)
                    continue
            else:
                unnamed = True
            for entry in group:
                # Two files may each have a shoe 1.
                entry.file, entry.shoe = name, entry.shoe and f"{entry.shoe} in {name}"
                yield entry
        self._seen |= own
        if unnamed:
            note = "Rows with no coup number or time are all counted, even if two files list them."
            self._notes.setdefault(note, []).append(name)

    def _about(self, names: list[str]) -> str:
        if len(names) == len(self._files.names):
            return ""
        more = len(names) - _FILES_NAMED
        return ", ".join(names[:_FILES_NAMED]) + f" and {more:,} more" * (more > 0) + ": "


def _extend(known: list[str], more: list[str]) -> None:
    known += [name for name in more if name not in known]


def _coups(entries: Iterable[Entry]) -> Iterator[list[Entry]]:
    """Each row that opens a coup or has cards, with the wagers below it that have none."""
    group: list[Entry] = []
    for entry in entries:
        if not group:
            entry.continues = False  # The coup above it is another file's.
        elif entry.had_cards or not entry.continues:
            yield group
            group = []
        group.append(entry)
    if group:
        yield group


def _content(entry: Entry) -> Hashable:
    place = (entry.table, entry.shoe, entry.coup, entry.time)
    result = (entry.player, entry.banker, entry.winner, entry.player_total, entry.banker_total)
    money = (entry.customer, entry.currency, entry.wager, entry.unchecked)
    return *place, *result, *money, entry.void, tuple([fault.message for fault in entry.faults])
