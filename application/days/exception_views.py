"""A day's exceptions in words, each with the rows that it leads to."""

from datetime import date

from ...domain.days.record import Flag, FlagKind
from ...domain.money import Currency
from ...domain.venue.witnesses import REFUSALS
from ..replies.days import DayException, ExceptionRows, Explanation

_TITLES: dict[FlagKind, str] = {
    "not_counted": "Table not counted",
    "variance": "Over or short",
    "opener_differs": "Opener is not the closer before",
    "opener_not_counted": "Opener not counted",
    "tray_reopened": "Table reopened between counts",
    "drop_below_record": "Drop is less than was recorded",
    "missing_slip": "Missing slip",
    "repeated_slip": "Repeated slip",
    "void": "Void coup",
    "mispay": "Mispay",
    "mispay_changed": "Mispay closed or reopened",
    "shoe_result_differs": "Shoe's result differs",
    "forbidden_draw": "Forbidden draw",
    "correction": "Correction",
    "coup_left_open": "Coup left open",
    "rules_changed": "Change of rules",
    "controls_changed": "Change of controls",
    "access_changed": "Change of access",
    "unusual_hold": "Unusual hold",
    "quarantine": "Quarantined row",
    "signed_day_amended": "Signed day amended",
    "verify_finding": "Found by verifying",
    "witness_refused": "Refused by a witness",
}
_SENTENCES: dict[FlagKind, str] = {
    "not_counted": "Table {table} has no count that two people agree on.",
    "opener_differs": "Table {table} opened with {opener}, but closed with {closer} on {subject}.",
    "opener_not_counted": "Table {table} tracks no bets, and its closer of {subject} is not "
    "counted, so its win is unknown.",
    "tray_reopened": "Table {table} tracked no bets, closed, and opened again with {opener}. "
    "Its win is right only if that is what its tray held when it closed.",
    "drop_below_record": "Table {table}'s drop was counted as {counted}, "
    "but {recorded} was recorded.",
    "void": "Coup {subject} was voided.",
    "shoe_result_differs": "The shoe's own result for coup {subject} differs from the table's.",
    "forbidden_draw": "Coup {subject} had a draw or stand that the rules forbid, "
    "or a natural that was not shown.",
    "correction": "Correction {subject} was approved.",
    "coup_left_open": "Coup {subject} was still in play at the cut-off.",
    "rules_changed": "The rules of table {table} were changed.",
    "controls_changed": "The venue's controls were set.",
    "access_changed": "The roles, tokens or sign-in of {subject} were changed.",
    "unusual_hold": "The house's result at table {table} was {win}. "
    "Its stakes would usually give between {least} and {most}.",
    "quarantine": "Row {subject} of the log was set aside.",
    "verify_finding": "{subject}",
}
#: The subject of each of these starts with a coup.
_ABOUT_A_COUP = (
    *("void", "forbidden_draw", "coup_left_open"),
    *("mispay", "mispay_changed", "shoe_result_differs"),
)
_REPORTS: dict[FlagKind, str] = {
    "not_counted": "tables",
    "variance": "tables",
    "opener_differs": "tables",
    "opener_not_counted": "tables",
    "tray_reopened": "tables",
    "drop_below_record": "tables",
    "unusual_hold": "tables",
    "missing_slip": "ledger",
    "repeated_slip": "ledger",
    "signed_day_amended": "tables",
    "void": "voids",
    "mispay": "mispays",
    "rules_changed": "changes",
    "controls_changed": "changes",
    "access_changed": "changes",
}


def exception_view(
    money: Currency, day: date, flag: Flag, explanation: Explanation | None
) -> DayException:
    return {
        "id": flag.id,
        "kind": flag.kind,
        "title": _TITLES[flag.kind],
        "message": _sentence(money, flag),
        "explained": explanation is not None,
        "explanation": explanation,
        "leads_to": _rows(day, flag),
    }


def _sentence(money: Currency, flag: Flag) -> str:
    numbers, table, subject = flag.numbers, flag.table, flag.subject
    match flag.kind:
        case "variance":
            return f"Table {table} is {_over_or_short(money, numbers['over_short'])}."
        case "mispay":
            coup, customer = str(subject).split()
            owed, paid = numbers["owed"], numbers["paid"]
            way = f"{money.show(abs(owed - paid))} too {'little' if paid < owed else 'much'}"
            return (
                f"On coup {coup}, {customer} was owed {money.show(owed)} "
                f"and paid {money.show(paid)}: {way}."
            )
        case "mispay_changed":
            coup, customer, status = str(subject).split()
            done = "reopened" if status == "open" else status.replace("_", " ")
            return f"The mispay of {customer} on coup {coup} was {done}."
        case "witness_refused":
            return f"Witness {subject} refused to cosign: {REFUSALS[numbers['status']]}."
        case "signed_day_amended" if win := numbers.get("win"):
            change = f"{money.show(abs(win))} {'more' if win > 0 else 'less'}"
            return f"A count after signing made table {table}'s win for {subject} {change}."
        case "signed_day_amended":
            difference = numbers["difference"]
            posted = _over_or_short(money, difference) if difference else "nothing"
            return f"Table {table}'s count for {subject} changed after signing, posting {posted}."
        case "missing_slip" if not numbers:
            return f"Transfer {subject} at table {table} has no slip."
        case "missing_slip" if numbers["first"] == numbers["last"]:
            return f"Slip {subject}{numbers['first']} is missing."
        case "missing_slip":
            return f"Slips {subject}{numbers['first']} to {subject}{numbers['last']} are missing."
        case "repeated_slip" if numbers:
            reached = f"its series had reached {numbers['reached']} on an earlier day"
            return f"Slip {subject} is repeated or out of order: {reached}."
        case "repeated_slip":
            return f"Slip {subject} was posted more than once."
    amounts = {name: money.show(amount) for name, amount in numbers.items()}
    return _SENTENCES[flag.kind].format(table=table, subject=subject, **amounts)


def _over_or_short(money: Currency, amount: int) -> str:
    return f"{money.show(abs(amount))} {'over' if amount > 0 else 'short'}"


def _rows(day: date, flag: Flag) -> ExceptionRows:
    report = _REPORTS.get(flag.kind)
    filters = {"day": str(day)} if report else {}
    if flag.kind in ("opener_differs", "opener_not_counted"):
        filters = {"since": flag.subject or "", "until": str(day)}
    elif flag.kind == "signed_day_amended":
        filters = {"day": flag.subject or ""}
    if report == "ledger":
        filters["kind"] = "fill,credit,fill_reversal,credit_reversal"
    elif report and flag.table:
        filters["table"] = flag.table
    return {
        "report": report,
        "filters": filters,
        "coup": str(flag.subject).partition(" ")[0] if flag.kind in _ABOUT_A_COUP else None,
        "correction": flag.subject if flag.kind == "correction" else None,
        "table": flag.table,
        "event": flag.event,
    }
