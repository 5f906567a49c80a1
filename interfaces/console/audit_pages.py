"""Checking another system's hand log."""

from collections import Counter
from pathlib import PurePosixPath
from shutil import copyfileobj
from tempfile import TemporaryFile
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Query, Request, Response
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import FormData, UploadFile

from ...application import BadInput, NotFound
from ..api.downloads import attachment, draft_file, sent_file
from ..exports.findings import amount, coverage_facts, reading_facts, sums_mispaid
from ..exports.findings_file import write_findings
from ..exports.formats import FORMATS
from ..hand_logs.hand_log import audit_files, explain_in_files
from ..hand_logs.options import AuditOptions
from ..hand_logs.profiles.loading import MAX_PROFILE_BYTES, load_profile, profile_text, with_profile
from ..service.service import Service
from ..spreadsheets.sheet import MAX_BYTES
from .errors import refusal
from .forms import read_form
from .log_choices import CHOICES, choices_in, options_of, outline, without_flags
from .pages import Served, SignedIn, go_to, query_of, render
from .uploads import Upload, Uploads
from .visits import Visit
from .wording import address

PAGE_FINDINGS = 200
MOST_FILES = 200
_PAGE_CUSTOMERS = 50
_WRAPPING_BYTES = 16 * 1024
#: The fields of a finding that say where it came from, with their labels.
_SOURCES = {"file": "File", "round_id": "Round", "bet_id": "Bet", "customer": "Customer"}


def _permitted(session: SignedIn) -> None:
    session.guard.permit("reports")


router = APIRouter(dependencies=[Depends(_permitted)])


def _upload(request: Request, session: SignedIn, key: str) -> Upload:
    uploads: Uploads = request.app.state.uploads
    upload = uploads.find(key, request.state.visit)
    if not upload.parts:
        raise NotFound("upload_gone", "that upload is a list to import, not a log")
    return upload


Uploaded = Annotated[Upload, Depends(_upload)]
Skip = Annotated[int, Query(ge=0)]


@router.get("/audit")
def choose_log(request: Request) -> Response:
    return _upload_page(request)


def _upload_page(request: Request, **values: Any) -> Response:
    limits = {"megabytes": MAX_BYTES // 10**6, "most_files": MOST_FILES}
    return render(request, "audit_upload.html", **limits, **values, typed={})


@router.post("/audit")
async def upload_log(request: Request, service: Served) -> Response:
    visit = request.state.visit
    with service.heavy():
        form = await read_form(request, visit.csrf, MAX_BYTES + _WRAPPING_BYTES, MOST_FILES + 1)
    try:
        upload = await run_in_threadpool(_received, visit, form)
    except BadInput as error:
        return _upload_page(request, **refusal(error))
    finally:
        await form.close()
    return go_to(f"/audit/{request.app.state.uploads.keep(upload)}")


def _received(visit: Visit, form: FormData) -> Upload:
    logs, profile = _files_in(form, "file"), None
    if not logs:
        raise BadInput("no_file", "choose a file first")
    for name, given in _files_in(form, "profile")[:1]:
        profile = load_profile(given.file.read(MAX_PROFILE_BYTES + 1), name)
    title = logs[0][0] + (f" and {len(logs) - 1} more" if len(logs) > 1 else "")
    parts = [(name, given.size or 0) for name, given in logs]
    upload = Upload(visit, title, TemporaryFile(), parts=parts, profile=profile)  # noqa: SIM115
    for _, given in logs:
        copyfileobj(given.file, upload.file)
    upload.file.flush()
    return upload


def _files_in(form: FormData, box: str) -> list[tuple[str, UploadFile]]:
    return [
        ("".join(filter(str.isprintable, given.filename[-200:])), given)
        for given in form.getlist(box)
        if isinstance(given, UploadFile) and given.filename
    ]


def _options(upload: Upload, typed: dict[str, str]) -> AuditOptions:
    columns = outline(upload.files(), typed, upload.profile)["columns"]
    return options_of(typed, columns, upload.profile)


def _plainly(error: BadInput) -> BadInput:
    return BadInput(error.code, without_flags(error.message))


def _audit(upload: Upload, typed: dict[str, str]) -> dict[str, Any]:
    files = upload.files()
    found = outline(files, typed, upload.profile)
    try:
        options = options_of(typed, found["columns"], upload.profile)
        told, rules = audit_files(files, options), with_profile(options).rules
    except BadInput as error:
        return found | {"told": None} | refusal(_plainly(error))
    notes = [without_flags(note) for note in told["notes"]]
    told["notes"] = [without_flags(note, advice=".") for note in told["notes"]]  # For paper.
    for part in told["checked"].values():
        for why in part["why"]:
            part["text"] = part["text"].replace(why, without_flags(why, advice=""))
    return found | {
        "told": told,
        "notes": notes,
        "coverage": coverage_facts(told),
        "reading": reading_facts(told, rules),
        "rules": rules,
        "sums": sums_mispaid(told["findings"]),
        "by_rule": Counter(finding["rule"] for finding in told["findings"]),
        "taken": {name: role for role, names in told["columns"].items() for name in names},
    }


def _latest_audit(service: Service, upload: Upload, typed: dict[str, str]) -> dict[str, Any]:
    latest = upload.latest
    if not latest or latest[0] != typed:
        with service.heavy():
            upload.latest = latest = typed, _audit(upload, typed)
    return latest[1]


@router.get("/audit/{key}")
def show_findings(
    request: Request, service: Served, upload: Uploaded, skip: Skip = 0, rule: str = ""
) -> Response:
    typed = choices_in(query_of(request))
    audit = _latest_audit(service, upload, typed)
    findings = audit["told"]["findings"] if audit["told"] else []
    listed = [finding for finding in findings if rule in ("", finding["rule"])]
    page: dict[str, Any] = {
        "name": upload.name,
        "profile": upload.profile,
        "typed": typed,
        "rule": rule,
        "listed": listed,
        "skip": skip if skip < len(listed) else 0,
        "page": PAGE_FINDINGS,
        "most_customers": _PAGE_CUSTOMERS,
        "sources": _SOURCES,
        "amount": amount,
    }
    return render(request, "audit.html", **page, **CHOICES, **audit)


@router.get("/audit/{key}/row")
def explain(
    request: Request, service: Served, upload: Uploaded, key: str, row: int, file: str = ""
) -> Response:
    query = query_of(request)
    typed = choices_in(query)
    back = address(f"/audit/{key}", rule=query.get("rule"), skip=query.get("skip"), **typed)
    page: dict[str, Any] = {
        "name": file or upload.name,
        "row": row,
        "sources": _SOURCES,
        "back": f"{back}#finding-{query['finding']}" if "finding" in query else f"{back}#findings",
    }
    try:
        with service.heavy():
            told = explain_in_files(upload.files(), file, row, _options(upload, typed))
    except (BadInput, NotFound) as error:
        return render(request, "audit_row.html", **page, told=None, **refusal(error))
    return render(request, "audit_row.html", **page, told=told)


@router.get("/audit/{key}/file")
def download_findings(
    request: Request, service: Served, upload: Uploaded, form: Annotated[str, Query(alias="format")]
) -> Response:
    audit = _latest_audit(service, upload, choices_in(query_of(request)))
    if not audit["told"]:
        raise BadInput(audit["problem"]["code"], audit["problem"]["message"])
    with service.heavy(), draft_file() as file:
        write_findings(
            audit["told"], [name for name, _ in upload.parts], form, file, audit["rules"]
        )
    return sent_file(file, FORMATS[form].media_type, attachment(f"audit-findings.{form}"))


@router.get("/audit/{key}/profile")
def download_profile(request: Request, service: Served, upload: Uploaded) -> Response:
    query = query_of(request)
    usual = upload.profile.name if upload.profile else PurePosixPath(upload.parts[0][0]).stem
    with service.heavy():
        options = _options(upload, choices_in(query))
    text = profile_text(query.get("profile_name", usual or "My log")[:100], options).encode()
    load_profile(text, "these choices")  # Refuses a profile that could not be used later.
    return Response(text, media_type="application/toml", headers=attachment("audit-profile.toml"))
