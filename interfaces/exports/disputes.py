"""Taking a dispute's file, or a correction's notices, as a PDF."""

from collections.abc import Collection
from typing import NamedTuple

from ...application import NotFound
from ...application.queries.reader import Reader


class PdfFile(NamedTuple):
    name: str
    content: bytes


def export_dispute(reader: Reader, dispute: str, *, for_customer: bool = False) -> PdfFile:
    """From a Casino or a Session. Taking it is recorded."""
    from .dispute_pdf import statement_pdf  # Here, so that other commands start without fpdf.

    statement = reader.dispute_statement(dispute, for_customer=for_customer)
    names = full_names(reader, [statement["customer"]] if statement["customer"] else [])
    if not for_customer:
        names |= {member["staff"]: member["full_name"] for member in reader.staff()}
    content = statement_pdf(reader.context, statement, names)
    name = f"dispute-{statement['dispute']}" + ("-customer-copy" if for_customer else "")
    reader.guard.note("export", name)
    return PdfFile(f"{name}.pdf", content)


def export_notices(reader: Reader, correction: str, customer: str | None = None) -> PdfFile:
    """One customer's notice, or everyone's, each from a new page. Taking it is recorded."""
    from .dispute_pdf import notices_pdf

    notices = reader.correction_notices(correction, customer)
    if not notices:
        raise NotFound("no_notice", "this correction has moved no customer's money")
    customers = [notice["customer"] for notice in notices]
    content = notices_pdf(reader.context, notices, full_names(reader, customers))
    name = f"notice-{notices[0]['correction']}" + (f"-{customers[0]}" if customer else "")
    reader.guard.note("export", name)
    return PdfFile(f"{name}.pdf", content)


def full_names(reader: Reader, customers: Collection[str]) -> dict[str, str]:
    """None for a reader who may not know who a customer is."""
    texts = reader.context.texts
    if not (customers and reader.guard.allows("identities") and texts.shows_identities()):
        return {}
    reader.guard.note("identity_lookup", " ".join(customers))
    return {customer: str(found["full_name"]) for customer, found in texts.identities(customers)}
