"""A dispute's file, its copy for the customer, and the notices of a correction, on paper."""

from collections.abc import Mapping, Sequence
from decimal import Decimal

from ...application.context import Context
from ...application.replies.disputes import CorrectionNotice, DisputeStatement, InternalPart
from ...application.reports.report import Column
from . import dispute_words as say
from .paper import SECTION_ROOM, Paper
from .pdf_pages import CAPTION

_RIGHT_TO_ASK = "If you disagree, you may ask the gaming regulator to investigate."


def statement_pdf(context: Context, statement: DisputeStatement, names: Mapping[str, str]) -> bytes:
    paper = Paper(context, f"Dispute {statement['dispute']}", names)
    customer, internal = statement["customer"], statement["internal"]
    table, at = statement["table"], statement["at"]
    place = [table and f"Table {table}", at and f"about {say.moment(at)}"]
    paper.head(
        [
            ("Customer", paper.who(customer) if customer else "None is named"),
            *([("Reported at", ", ".join(filter(None, place)))] if any(place) else []),
            ("Coups", ", ".join(statement["coups"]) or "None has been identified"),
            ("Opened", say.moment(statement["opened"])),
            ("Deadline", say.deadline(statement)),
            ("Regulator", say.regulator(statement)),
        ]
    )
    _decision(paper, statement)
    paper.section("Money", [])
    paper.pages.paragraph(say.money_note(statement))
    paper.pages.facts(say.money_facts(statement))
    for coup in statement["played"]:
        paper.section(f"Coup {coup['coup']}", say.coup_facts(coup))
        paper.table(
            [Column("customer"), Column("bet"), Column("stake", "money"), Column("net", "money")],
            [
                [w["customer"], say.words(w["spot"]), say.amount(w["stake"]), say.gain(w["net"])]
                for w in coup["wagers"]
            ],
        )
    paper.section("Corrections of the customer's money", [])
    for notice in statement["notices"]:
        paper.pages.facts(say.notice_facts(notice))
    if not statement["notices"]:
        paper.pages.paragraph("There has been none.")
    if internal:
        _internal(paper, internal, statement["status"])
    return paper.finish("INTERNAL" if internal else "CUSTOMER'S COPY")


def _decision(paper: Paper, statement: DisputeStatement) -> None:
    facts = [("Outcome", "Not decided yet")]
    if decided := statement["decided"]:
        facts = [("Outcome", f"{say.words(statement['status'])}, on {say.moment(decided)}")]
    if statement["explanation"]:
        facts.append(("Explanation", statement["explanation"]))
    if not statement["internal"] and statement["report_from"] is not None:
        facts.append(("Your right", _RIGHT_TO_ASK))
    paper.section("Decision", facts)


def _internal(paper: Paper, internal: InternalPart, status: str) -> None:
    if internal["corrections"]:
        paper.section("Every correction asked for", [])
    for one in internal["corrections"]:
        verdict = f" by {paper.who(one['decided_by'])}" if one["decided_by"] else ""
        changes = (f"{say.party(c['party'])} {say.gain(c['amount'])}" for c in one["changes"])
        paper.pages.facts(
            [
                ("Correction", f"{one['correction']}: {say.words(one['action']).lower()}"),
                ("Asked", f"{say.moment(one['requested'])}, by {paper.who(one['requested_by'])}"),
                ("Status", say.words(one["status"]) + verdict),
                ("Reason", one["reason"]),
                ("Changes", "; ".join(changes) or "No money moves"),
            ]
        )
    paper.section("Notes", [])
    for entry in internal["entries"]:
        when, who = say.moment(entry["time"]), paper.who(entry["actor"])
        paper.pages.keep_together(SECTION_ROOM / 2)
        paper.pages.heading(f"{say.entry_label(entry, status)} · {when} · {who}", CAPTION)
        paper.pages.paragraph(entry["note"])


def notices_pdf(
    context: Context, notices: Sequence[CorrectionNotice], names: Mapping[str, str]
) -> bytes:
    """Each notice starts a page, so that they can be handed out."""
    paper = Paper(context, "Notice of a correction", names)
    for number, notice in enumerate(notices):
        if number:
            paper.pages.new_page()
        paper.head([("To", paper.who(notice["customer"]))])
        paper.section("What changed in your account", say.notice_facts(notice))
        paper.table(
            [Column("coup"), Column("change", "money")],
            [[one["coup"], say.gain(one["change"])] for one in notice["coups"]],
        )
        if Decimal(notice["debt_after"]) > Decimal(notice["debt_before"]):
            paper.pages.paragraph(
                "What your account could not cover is a debt to the house. Until it is repaid, "
                "that much of your balance cannot be withdrawn or taken to a table."
            )
        paper.pages.paragraph(
            f"If you disagree, ask a supervisor to open a dispute about {notice['correction']}."
        )
    return paper.finish()
