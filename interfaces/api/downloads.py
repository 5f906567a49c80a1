"""Files for the caller to save."""

from collections.abc import Iterator
from contextlib import ExitStack
from tempfile import SpooledTemporaryFile
from typing import Any, BinaryIO, cast

from fastapi import Response
from fastapi.responses import StreamingResponse

from ...application import BadInput, Session
from ...application.reports.catalogue import definition_of
from ..exports.formats import FORMATS
from ..service.service import Service

#: The OpenAPI schema of a file that is not text.
BINARY = {"type": "string", "format": "binary"}

_IN_MEMORY_BYTES = 4 * 2**20
_CHUNK_BYTES = 2**16


def attachment(name: str) -> dict[str, str]:
    """``name`` is made of ids alone, and never of a user's text."""
    return {"Content-Disposition": f'attachment; filename="{name}"'}


def report_file(
    service: Service, session: Session, name: str, form: str, filters: dict[str, Any]
) -> Response:
    """Written whole before it is sent, so a failure is an error and never half a file."""
    if form not in FORMATS:
        raise BadInput("unknown_format", f"the formats are {', '.join(FORMATS)}")
    chosen = FORMATS[form]
    with service.heavy(), ExitStack() as unless_written:
        chosen.check(definition_of(name))
        report = session.report(name, export=True, **filters)
        file = cast(BinaryIO, unless_written.enter_context(SpooledTemporaryFile(_IN_MEMORY_BYTES)))
        chosen.write(report, file)
        unless_written.pop_all()
    headers = attachment(f"{report.definition.name}.{chosen.extension}") | {
        "Content-Length": str(file.seek(0, 2)),
        "Croupier-Position": str(report.position),
        "Croupier-Provisional": str(report.provisional).lower(),
    }
    return StreamingResponse(_chunks(file), media_type=chosen.media_type, headers=headers)


def _chunks(file: BinaryIO) -> Iterator[bytes]:
    with file:
        file.seek(0)
        while chunk := file.read(_CHUNK_BYTES):
            yield chunk
