"""Importing a spreadsheet: upload it, see its dry run, and confirm."""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any, cast, get_args

from fastapi import APIRouter, Depends, Query, Request, Response
from starlette.datastructures import UploadFile

from ...application import BadInput, CroupierError, Denied, NotFound, Session
from ...application.commands import Command, ImportCounts
from ...application.commands.exclusions import ImportExclusions
from ...application.commands.imports import ImportAccounts
from ..imports.counts import COUNTS, import_counts
from ..imports.customers import CUSTOMERS, import_customers
from ..imports.exclusions import EXCLUSIONS, import_exclusions
from ..spreadsheets.list_kinds import DateOrder, ListKind, ListOptions
from ..spreadsheets.sheet import MAX_BYTES
from .acting import may_send
from .errors import refusal
from .forms import Posted, read_form, texts_of
from .pages import Served, SignedIn, go_to, query_of, render
from .typed_amounts import read_amount
from .uploads import Upload
from .wording import address

PAGE_ROWS = 200
_WRAPPING_BYTES = 16 * 1024
_FIRST_BOXES = ("control_total", "list_name", "day")
#: What the form calls each option that the reader's messages name.
_BOXES = {
    r"(give|choose with) --column \w+=HEADER": "name its header",
    r"give --column .*": "give it a role, or leave it out,",
    r"give --date-order.*": "choose the order of dates",
    r"give --decimal-mark": "choose the decimal mark",
    r"give --encoding": "give the encoding",
    r"(choose|name) one with --sheet": "name the sheet",
}

router = APIRouter()


@dataclass(frozen=True)
class _Import:
    command: type[Command]
    kind: ListKind
    template: str
    #: Takes the file and the form. Without an idempotency key it is a dry run.
    run: Callable[[Session, bytes, dict[str, str], str | None], dict[str, Any]]


def _options(kind: ListKind, typed: dict[str, str]) -> ListOptions:
    if typed.get("date_order", "dmy") not in get_args(DateOrder):
        raise BadInput("bad_request", "choose the order of dates from the list")
    roles = [column.role for column in kind.columns]
    return ListOptions(
        columns=[(role, typed[f"column_{role}"]) for role in roles if f"column_{role}" in typed],
        ignore=[typed["ignore"]] if "ignore" in typed else [],
        date_order=cast(DateOrder | None, typed.get("date_order")),
        decimal_mark=typed.get("decimal_mark"),
        encoding=typed.get("encoding"),
        sheet=typed.get("sheet"),
    )


def _exclusions(
    session: Session, data: bytes, typed: dict[str, str], key: str | None
) -> dict[str, Any]:
    options, list_name = _options(EXCLUSIONS, typed), typed.get("list_name")
    return import_exclusions(
        session, data, options, list_name=list_name, dry_run=key is None, key=key
    )


def _customers(
    session: Session, data: bytes, typed: dict[str, str], key: str | None
) -> dict[str, Any]:
    total, options = typed.get("control_total", ""), _options(CUSTOMERS, typed)
    total = total and read_amount(total, session.context.money)
    return import_customers(session, data, total, options, dry_run=key is None, key=key)


def _counts(
    session: Session, data: bytes, typed: dict[str, str], key: str | None
) -> dict[str, Any]:
    options = _options(COUNTS, typed)
    return import_counts(session, data, typed.get("day"), options, dry_run=key is None, key=key)


_IMPORTS = {
    "counts": _Import(ImportCounts, COUNTS, "import_counts.html", _counts),
    "customers": _Import(ImportAccounts, CUSTOMERS, "import_customers.html", _customers),
    "exclusions": _Import(ImportExclusions, EXCLUSIONS, "import_exclusions.html", _exclusions),
}


def _chosen(request: Request, session: SignedIn, what: str) -> _Import:
    if what not in _IMPORTS:
        raise NotFound("no_such_page", "there is no page at this address")
    command = _IMPORTS[what].command
    if not may_send(request, command):
        raise Denied(
            "forbidden", f"this import needs the role {' or '.join(sorted(command.roles))}"
        )
    return _IMPORTS[what]


Chosen = Annotated[_Import, Depends(_chosen)]


@router.get("/imports/{what}")
def choose_list(request: Request, chosen: Chosen) -> Response:
    return render(request, chosen.template, typed={}, megabytes=MAX_BYTES // 10**6)


@router.post("/imports/{what}")
async def upload_list(request: Request, service: Served, chosen: Chosen, what: str) -> Response:
    visit = request.state.visit
    with service.heavy():
        form = await read_form(request, visit.csrf, MAX_BYTES + _WRAPPING_BYTES, files=1)
    try:
        given = form.get("file")
        if not isinstance(given, UploadFile) or not given.filename:
            raise BadInput("no_file", "choose a file first")
        copy = os.dup(given.file.fileno())
        given.file.flush()
        name = "".join(filter(str.isprintable, given.filename[-200:]))
        key = request.app.state.uploads.keep(Upload(visit, name, os.fdopen(copy, "rb")))
        typed = texts_of(form)
    finally:
        await form.close()
    return go_to(address(f"/imports/{what}/{key}", **{box: typed.get(box) for box in _FIRST_BOXES}))


@router.get("/imports/{what}/{key}")
def show_dry_run(
    request: Request,
    service: Served,
    session: SignedIn,
    chosen: Chosen,
    what: str,
    key: str,
    skip: Annotated[int, Query(ge=0)] = 0,
) -> Response:
    upload, typed = request.app.state.uploads.find(key, request.state.visit), query_of(request)
    typed.pop("skip", None)
    asked, latest = typed | {"import": what}, upload.latest
    if not skip or not latest or latest[0] != asked:
        with service.heavy():
            upload.latest = latest = asked, _outcome(chosen, session, upload, typed, None)
    return _page(request, chosen, upload, typed, latest[1], skip)


@router.post("/imports/{what}/{key}")
def confirm_import(
    request: Request, service: Served, session: SignedIn, chosen: Chosen, key: str, form: Posted
) -> Response:
    upload = request.app.state.uploads.find(key, request.state.visit)
    if "key" not in form:
        raise BadInput("bad_key", "this form is incomplete; reload it and send it again")
    typed = query_of(request)
    with service.heavy():
        outcome = _outcome(chosen, session, upload, typed, f"console-{form['key']}")
    return _page(request, chosen, upload, typed, outcome, 0, key=form["key"])


def _outcome(
    chosen: _Import, session: Session, upload: Upload, typed: dict[str, str], key: str | None
) -> dict[str, Any]:
    try:
        return {"told": chosen.run(session, upload.read(), typed, key)}
    except CroupierError as error:
        error.message = _without_flags(error.message)
        return {"told": None} | refusal(error)


def _without_flags(message: str) -> str:
    for flag, box in _BOXES.items():
        message = re.sub(flag, f"{box} under “How to read the file”", message)
    return message


def _page(
    request: Request,
    chosen: _Import,
    upload: Upload,
    typed: dict[str, str],
    outcome: dict[str, Any],
    skip: int,
    **sent: str,
) -> Response:
    values: dict[str, Any] = {
        "name": upload.name,
        "choices": typed,
        "typed": {"key": ""} | typed | sent,
        "column_roles": [column.role for column in chosen.kind.columns],
        "without_flags": _without_flags,
        "skip": skip,
        "page": PAGE_ROWS,
    }
    return render(request, chosen.template, **values, **outcome)
