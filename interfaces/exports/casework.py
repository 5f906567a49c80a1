"""Taking a compliance case as a PDF."""

from collections.abc import Collection
from datetime import date

from ...application.casework.case_money import case_money
from ...application.casework.case_views import case_file
from ...application.casework.session import Casework
from .disputes import PdfFile, full_names


def names_for(officer: Casework, people: Collection[str]) -> dict[str, str]:
    """The names of these people and of all staff. The look-up goes to the casework log."""
    staff = {member["staff"]: member["full_name"] for member in officer.venue.staff()}
    return staff | full_names(officer.venue, people)


def export_case(
    officer: Casework, case: str, since: date | str | None = None, until: date | str | None = None
) -> PdfFile:
    """The days are those of its money. Taking it is recorded in the casework log alone."""
    from .case_pdf import case_pdf  # Here, so that other commands start without fpdf.

    file, money = case_file(officer, case), case_money(officer, case, since=since, until=until)
    content = case_pdf(officer.context, file, money, names_for(officer, file["people"]))
    name = f"case-{file['case']}"
    officer.guard.note("export", name)
    return PdfFile(f"{name}.pdf", content)
