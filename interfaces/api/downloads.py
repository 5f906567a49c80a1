"""Files for the caller to save."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from tempfile import SpooledTemporaryFile
from typing import Any, BinaryIO, cast

from fastapi import Response
from fastapi.responses import StreamingResponse

from ...application import BadInput, Session
from ...application.queries.filters import CoupFilters, ReportFilters
from ...application.reports.catalogue import definition_of
from ..exports.coups import export_coups
from ..exports.formats import FORMATS, as_text
from ..service.service import Service

#: The OpenAPI schema of a file that is not text.
BINARY = {"type": "string", "format": "binary"}

_IN_MEMORY_BYTES = 4 * 2**20
_CHUNK_BYTES = 2**16


def attachment(name: str) -> dict[str, str]:
    """``name`` is made of ids and dates alone, and never of a user's text."""
    return {"Content-Disposition": f'attachment; filename="{name}"'}


def file_name(name: str, filters: ReportFilters | CoupFilters, extension: str) -> str:
    """With the period: ``tables-2026-03-14.pdf``, ``ledger-2026-03-01-to-2026-03-31.csv``."""
    if filters.first_day == filters.last_day:
        period = str(filters.first_day)
    elif filters.since:
        period = f"{filters.since}-to-{filters.until}" if filters.until else f"from-{filters.since}"
    else:
        period = f"to-{filters.until}" if filters.until else "all-days"
    return f"{name}-{period}.{extension}"


def report_file(
    service: Service, session: Session, name: str, form: str, filters: dict[str, Any]
) -> Response:
    if form not in FORMATS:
        raise BadInput("unknown_format", f"the formats are {', '.join(FORMATS)}")
    chosen = FORMATS[form]
    with service.heavy(), draft_file() as file:
        chosen.check(definition_of(name))
        report = session.report(name, export=True, **filters)
        chosen.write(report, file)
    headers = attachment(file_name(report.definition.name, report.filters, chosen.extension)) | {
        "Croupier-Position": str(report.position),
        "Croupier-Provisional": str(report.provisional).lower(),
    }
    return sent_file(file, chosen.media_type, headers)


def coups_file(service: Service, session: Session, filters: CoupFilters) -> Response:
    with service.heavy(), draft_file() as file, as_text(file) as text:
        export_coups(session, filters, text)
    return sent_file(
        file, FORMATS["csv"].media_type, attachment(file_name("coups", filters, "csv"))
    )


@contextmanager
def draft_file() -> Iterator[BinaryIO]:
    """A file to write whole before it is sent, so a failure is an error and never half a file.

    It stays open unless the writing fails.
    """
    with ExitStack() as unless_written:
        yield cast(BinaryIO, unless_written.enter_context(SpooledTemporaryFile(_IN_MEMORY_BYTES)))
        unless_written.pop_all()


def sent_file(file: BinaryIO, media_type: str, headers: dict[str, str]) -> Response:
    length = {"Content-Length": str(file.seek(0, 2))}
    return StreamingResponse(_chunks(file), media_type=media_type, headers=headers | length)


def _chunks(file: BinaryIO) -> Iterator[bytes]:
    with file:
        file.seek(0)
        while chunk := file.read(_CHUNK_BYTES):
            yield chunk
