"""One form for many commands. Its boxes are made from the command's fields."""

from typing import Any, NamedTuple

from fastapi import APIRouter, Request, Response

from ...application import CroupierError, Denied, NotFound, Session
from ...application import commands as c
from ...application.commands.command import Answer
from .acting import may_send, send, show_waiting, staff_names
from .errors import refusal
from .forms import Posted
from .pages import SignedIn, go_to, query_of, render
from .wording import source, words

router = APIRouter()


class Form(NamedTuple):
    command: type[c.Command]
    #: The heading, and the words on the button.
    title: str
    #: Where to go when it is done. It may name the form's fields, and those of the reply.
    then: str


_CUSTOMER, _ENTRY = "/customers/{customer}", "/exclusions/{entry}"
_MISPAYS = "/coups/{coup}#mispays"
_GUEST = "/guests/{guest}"
FORMS = {
    form.command.name: form
    for form in (
        Form(c.OpenAccount, "Open an account", _CUSTOMER),
        Form(c.AmendIdentity, "Change the details", _CUSTOMER),
        Form(c.BringForward, "Bring a balance forward", _CUSTOMER),
        Form(c.Exclude, "Exclude the customer", _CUSTOMER),
        Form(c.LiftExclusion, "Lift the exclusion", _CUSTOMER),
        Form(c.Forfeit, "Ask to forfeit winnings", _CUSTOMER),
        Form(c.Reopen, "Reopen the account", _CUSTOMER),
        Form(c.SetCreditLine, "Ask to set the credit line", _CUSTOMER),
        Form(c.IssueMarker, "Issue a marker at the cage", _CUSTOMER),
        Form(c.IssueTableMarker, "Issue a marker at a table", _CUSTOMER),
        Form(c.RepayMarker, "Take a payment on a marker", _CUSTOMER),
        Form(c.ReverseMarker, "Ask to void a marker", _CUSTOMER),
        Form(c.ReverseMarkerPayment, "Ask to reverse a marker's payment", _CUSTOMER),
        Form(c.RedeemChips, "Redeem chips", _CUSTOMER),
        Form(c.SellChips, "Sell chips", _CUSTOMER),
        Form(c.IdentifyGuest, "Identify the guest", _GUEST),
        Form(c.UndoIdentification, "Undo the identification", _GUEST),
        Form(c.EraseDescription, "Erase the description", _GUEST),
        Form(c.AddExclusion, "Add to the register", _ENTRY),
        Form(c.LiftEntry, "Lift the entry", _ENTRY),
        Form(c.KeepEntry, "Keep excluding", _ENTRY),
        Form(c.EraseEntry, "Erase the details", _ENTRY),
        Form(c.Fill, "Fill a table's bank", "/reports/ledger?kind=fill&table={table}"),
        Form(c.Credit, "Send a credit to the vault", "/reports/ledger?kind=credit&table={table}"),
        Form(c.RecordMispay, "Record a mispay", _MISPAYS),
        Form(c.PutMispayRight, "Put the mispay right", _MISPAYS),
        Form(c.WriteOffMispay, "Ask to write the mispay off", _MISPAYS),
        Form(c.TakeBackMispay, "Take the mispay back", _MISPAYS),
        Form(c.ReopenMispay, "Reopen the mispay", _MISPAYS),
        Form(c.AddStaff, "Add a member of staff", "/staff"),
        Form(c.GrantRole, "Grant a role", "/staff"),
        Form(c.RevokeRole, "Revoke a role", "/staff"),
        Form(c.RemoveStaff, "Remove from the staff", "/staff"),
    )
}
_LABELS = {
    "staff": "Member of staff",
    "grant": "Roles",
    "document": "ID document",
    "reference": "Slip or reference",
    "proceeds": "Paid out as",
    "aliases": "Other names",
    "source": "Asked for by",
    "term_years": "Term in years",
    "start": "Starts on",
    "ends": "Ends on",
}
#: A longer text than this gets a box of several lines.
_LONGEST_LINE = 500


class Box(NamedTuple):
    name: str
    label: str
    hint: str
    is_required: bool
    #: text, date, prose, lines (a list, with one item on each), choice, tick,
    #: or ticks (a list, with a tick for each item that it may hold).
    kind: str
    #: The words for each value of a choice, or of ticks.
    options: dict[str, str]


def _box(command: type[c.Command], name: str, schema: dict[str, Any]) -> Box:
    shape, kind = schema.get("anyOf", [schema])[0], "text"
    if "enum" in shape.get("items", ()):
        shape, kind = shape["items"], "ticks"
    elif "enum" in shape:
        kind = "choice"
    elif shape.get("format") == "date":
        kind = "date"
    elif shape.get("maxLength", 0) > _LONGEST_LINE:
        kind = "prose"
    return Box(
        name=name,
        label=_LABELS.get(name) or words(name),
        hint=command.describe(name).removeprefix("YYYY-MM-DD.").strip(),
        is_required=(kind == "choice" and "anyOf" not in schema)
        or command.model_fields[name].is_required(),
        kind={"array": "lines", "boolean": "tick"}.get(shape.get("type"), kind),
        options={
            one: (source if name == "source" else words)(one) for one in shape.get("enum", ())
        },
    )


def _boxes(command: type[c.Command]) -> list[Box]:
    """What the command is about comes first."""
    fields = command.model_json_schema()["properties"]
    boxes = [_box(command, name, schema) for name, schema in fields.items()]
    return sorted(
        boxes, key=lambda box: box.name not in ("guest", "customer", "entry", "table", "staff")
    )


def _form(name: str) -> Form:
    if name not in FORMS:
        raise NotFound("no_such_page", "there is no such form")
    return FORMS[name]


def _page(request: Request, form: Form, typed: dict[str, str], **values: Any) -> Response:
    boxes = _boxes(form.command)
    return render(request, "command_form.html", form=form, boxes=boxes, typed=typed, **values)


def _present_details(session: Session, customer: str) -> dict[str, str]:
    """An amendment replaces every detail, so its form starts from those that the account has."""
    wanted = session.account(customer)["customer"]
    found = [one for one in session.customers(wanted) if one["customer"] == wanted]
    return {name: str(value) for one in found for name, value in one.items() if value}


def _lists(form: Form, typed: dict[str, str]) -> dict[str, list[str]]:
    lists = {}
    for box in _boxes(form.command):
        if box.kind == "ticks":
            lists[box.name] = [one for one in box.options if f"{box.name}.{one}" in typed]
        elif box.kind == "lines" and box.name in typed:
            lists[box.name] = [line for line in typed[box.name].splitlines() if line.strip()]
    return lists


@router.get("/forms/{command}")
def show_form(request: Request, session: SignedIn, command: str) -> Response:
    form, typed = _form(command), query_of(request)
    if not may_send(request, form.command):
        raise Denied("forbidden", f"this needs the role {' or '.join(sorted(form.command.roles))}")
    if form.command is c.AmendIdentity and "customer" in typed:
        typed = _present_details(session, typed["customer"]) | typed
    member = staff_names(request, session).get(typed["staff"].upper()) if "staff" in typed else None
    return _page(request, form, typed, member=member)


@router.post("/forms/{command}")
def send_form(request: Request, session: SignedIn, typed: Posted, command: str) -> Response:
    form = _form(command)
    try:
        answer: Answer = send(session, form.command, typed, **_lists(form, typed))
    except CroupierError as error:
        return _page(request, form, typed, **refusal(error))
    if form.command is c.AddStaff:
        # Shown in this reply, since an address to go on to would put the token in a history.
        return render(request, "staff_added.html", added=answer, full_name=typed["full_name"])
    return show_waiting(request, form.command, answer) or go_to(
        form.then.format_map(typed | answer)
    )
