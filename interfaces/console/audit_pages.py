"""Checking another system's hand log."""

import os
from collections import Counter
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Query, Request, Response
from starlette.datastructures import UploadFile

from ...application import BadInput
from ..hand_logs.hand_log import audit_log, explain_row
from ..spreadsheets.sheet import MAX_BYTES
from .errors import refusal
from .forms import read_form
from .log_choices import CHOICES, options_of, outline, without_flags
from .pages import Served, SignedIn, go_to, query_of, render
from .uploads import Upload, Uploads

PAGE_FINDINGS = 200
_WRAPPING_BYTES = 16 * 1024


def _permitted(session: SignedIn) -> None:
    session.guard.permit("reports")


router = APIRouter(dependencies=[Depends(_permitted)])


def _upload(request: Request, session: SignedIn, key: str) -> Upload:
    uploads: Uploads = request.app.state.uploads
    return uploads.find(key, request.state.visit)


Uploaded = Annotated[Upload, Depends(_upload)]


@router.get("/audit")
def choose_log(request: Request) -> Response:
    return render(request, "audit_upload.html", megabytes=MAX_BYTES // 10**6)


@router.post("/audit")
async def upload_log(request: Request, service: Served) -> Response:
    visit = request.state.visit
    with service.heavy():
        form = await read_form(request, visit.csrf, MAX_BYTES + _WRAPPING_BYTES, files=1)
    try:
        given = form.get("file")
        if not isinstance(given, UploadFile) or not given.filename:
            raise BadInput("no_file", "choose a file first")
        descriptor = given.file.fileno()
        given.file.flush()
        name = "".join(filter(str.isprintable, given.filename[-200:]))
        upload = Upload(visit, name, os.fdopen(os.dup(descriptor), "rb"))
    finally:
        await form.close()
    return go_to(f"/audit/{request.app.state.uploads.keep(upload)}")


def _audit(upload: Upload, typed: dict[str, str]) -> dict[str, Any]:
    data = upload.read()
    found = outline(data, upload.name, typed)
    try:
        told = audit_log(data, upload.name, options_of(typed))
    except BadInput as error:
        return found | {"told": None} | refusal(BadInput(error.code, without_flags(error.message)))
    return found | {
        "told": told | {"notes": [without_flags(note) for note in told["notes"]]},
        "by_rule": Counter(finding["rule"] for finding in told["findings"]),
        "taken": {name: role for role, names in told["columns"].items() for name in names},
    }


@router.get("/audit/{key}")
def show_findings(
    request: Request, service: Served, upload: Uploaded, skip: Annotated[int, Query(ge=0)] = 0
) -> Response:
    typed, latest = query_of(request), upload.latest
    typed.pop("skip", None)
    if not latest or latest[0] != typed:
        with service.heavy():
            upload.latest = latest = typed, _audit(upload, typed)
    page: dict[str, Any] = {
        "name": upload.name,
        "typed": typed,
        "skip": skip,
        "page": PAGE_FINDINGS,
    }
    return render(request, "audit.html", **page, **CHOICES, **latest[1])


@router.get("/audit/{key}/row")
def explain(request: Request, service: Served, upload: Uploaded, key: str, row: int) -> Response:
    typed = query_of(request)
    del typed["row"]
    with service.heavy():
        told = explain_row(upload.read(), upload.name, row, options_of(typed))
    return render(request, "audit_row.html", name=upload.name, key=key, typed=typed, told=told)
