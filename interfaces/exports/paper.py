"""An upright A4 document of sections, facts and tables, headed with the venue's name."""

from collections.abc import Mapping

from ...application.context import SOFTWARE, Context
from ...application.reports.report import Column
from .dispute_words import Facts
from .pdf_layout import A4_WIDE, lay_out
from .pdf_pages import HEADING, Grid, Pages

_A4 = A4_WIDE[1], A4_WIDE[0]
#: In points: what must be left of a page to start a section.
SECTION_ROOM = 90


class Paper:
    """``names`` holds the full names that may be printed, by id."""

    def __init__(self, context: Context, title: str, names: Mapping[str, str]) -> None:
        self._charter, self._title, self._names = context.charter, title, names
        self._made = context.calendar.local(context.now())
        simulated = " (a simulation: no real money)" if self._charter.simulation else ""
        self._venue = self._charter.name + simulated
        self.pages = Pages(title, SOFTWARE, self._made)
        self.pages.start(_A4)

    def who(self, person: str) -> str:
        return f"{self._names[person]} ({person})" if person in self._names else person

    def head(self, facts: Facts) -> None:
        units = [("Currency", self._charter.currency), ("Times", self._charter.time_zone)]
        self.pages.heading(self._title)
        self.pages.facts([("Venue", self._venue), *facts, *units], of_file=True)

    def section(self, title: str, facts: Facts) -> None:
        self.pages.keep_together(SECTION_ROOM)
        self.pages.heading(title, HEADING)
        if facts:
            self.pages.facts(facts)

    def table(self, columns: list[Column], rows: list[list[str]]) -> None:
        if rows:
            cells = [[self.pages.setter.printable(cell) for cell in row] for row in rows]
            self.pages.keep_together(SECTION_ROOM / 2)
            layout = lay_out(self.pages.setter, columns, cells, only=_A4)
            self.pages.table(Grid(columns, cells, layout))

    def finish(self, stamp: str = "") -> bytes:
        made = f"generated {self._made.isoformat(' ', 'seconds')} by Croupier {SOFTWARE}"
        return self.pages.finish(f"{self._title} · {self._venue} · {made}", stamp)
